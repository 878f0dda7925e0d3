"""A small picture of the settled table, and what differs from it for a reason other than light."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image

PIXELS = 320 * 180
COARSE = 8  # pixels to one sample of the light
SHADE = (42, 200)  # percent: a colourless change within these bounds may be a shadow coming or going
FAINT = (86, 116)  # percent: within these it is not even that
COLOUR_STEP = 0.06  # of the brightness
MOVING = 20  # grey levels between two frames
FORGETTING = 0.05  # for each frame, of a change too slow or too faint to be noticed
SQUARE = np.ones((3, 3), np.uint8)
BLOCK_KERNEL = np.ones((5, 5), np.uint8)
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
LOG_UNIT = 60
LOGARITHM = (np.log(np.arange(256) + 3.0) * LOG_UNIT).round().astype(np.int16)
EXPONENTIAL = (np.exp((np.arange(256) - 128) / LOG_UNIT) * 64).clip(0, 255).round().astype(np.uint8)


@dataclass(frozen=True)
class Difference:
    """Masks are 0 or 255."""

    solid: np.ndarray  # no change of light explains it
    linked: np.ndarray  # with the shade beside it, which holds together an arm of the table's own colour


def shrink(image: Image) -> Image:
    height, width = image.shape[:2]
    scale = max(1.0, (height * width / PIXELS) ** 0.5)
    size = max(8, round(width / scale)), max(8, round(height / scale))
    if size == (width, height):
        return image
    # Averaging a whole 1080p frame costs more than all the rest; four samples a pixel are enough.
    return cv2.resize(cv2.resize(image, (2 * size[0], 2 * size[1])), size, interpolation=cv2.INTER_AREA)


def grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def gap(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The largest difference among the colours."""
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(blue, green), red)


def contrast(picture: Image) -> np.ndarray:
    return cv2.morphologyEx(grey(picture), cv2.MORPH_GRADIENT, SQUARE)


def above(picture: np.ndarray, limit: int) -> np.ndarray:
    return cv2.threshold(picture, limit, 255, cv2.THRESH_BINARY)[1]


def grown(mask: np.ndarray, steps: int = 1) -> np.ndarray:
    return cv2.dilate(mask, DISC, iterations=steps)


def stirring(small: Image, before: Image) -> np.ndarray:
    """What has moved between two frames. Sharp edges shimmer without going anywhere."""
    slack = cv2.convertScaleAbs(cv2.min(contrast(small), contrast(before)), alpha=0.35, beta=MOVING)
    return cv2.compare(gap(small, before), slack, cv2.CMP_GT)


def unlike(seen: Image, table: Image, slack: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where no shade cast on the table would look like this; and the shade, in percent."""
    light, bright = grey(seen), grey(table)
    ratio = cv2.medianBlur(cv2.divide(cv2.add(light, 4), cv2.add(bright, 4), scale=100), 3)
    shade = cv2.cvtColor(cv2.min(cv2.max(ratio, SHADE[0]), SHADE[1]), cv2.COLOR_GRAY2BGR)
    off = gap(seen, cv2.multiply(table, shade, scale=0.01))
    slack = cv2.multiply(slack, cv2.min(cv2.max(ratio, 70), 100), scale=0.01)
    return cv2.compare(off, cv2.addWeighted(cv2.min(bright, light), COLOUR_STEP, slack, 1, 0), cv2.CMP_GT), ratio


def solid(rough: np.ndarray) -> np.ndarray:
    """With specks dropped and small holes filled."""
    return cv2.morphologyEx(above(cv2.blur(rough, (3, 3)), 120), cv2.MORPH_CLOSE, DISC)


class Backdrop:
    def __init__(self, small: Image) -> None:
        self.size = small.shape[1], small.shape[0]
        self._coarse = max(1, self.size[0] // COARSE), max(1, self.size[1] // COARSE)
        self._hidden: np.ndarray = np.zeros(small.shape[:2], np.uint8)
        self._noise = 1.0
        self._settle(small)

    def compare(self, small: Image) -> Difference:
        self.expected = cv2.multiply(self._table, self._gain(small), scale=1 / 64)
        rough, ratio = unlike(small, self.expected, self.slack)
        found = solid(rough)
        shaded = cv2.bitwise_not(cv2.inRange(ratio, np.array(FAINT[0]), np.array(FAINT[1])))
        # The rim of a shadow that sways is thin, and must not tie a card to the edge of the picture.
        shaded = cv2.morphologyEx(shaded, cv2.MORPH_OPEN, BLOCK_KERNEL) | (shaded & grown(found))
        self._hidden = cv2.morphologyEx(found | shaded, cv2.MORPH_CLOSE, BLOCK_KERNEL)
        return Difference(found, self._hidden)

    def adapt(self, small: Image, hidden: np.ndarray, frames: int) -> None:
        """Follows what has changed slowly over so many frames, also beneath whatever hides the table."""
        target = cv2.copyTo(self.expected, grown(hidden), small.copy())
        off = cv2.absdiff(target[::7, ::7], self.expected[::7, ::7])
        self._noise += 0.3 * (min(4.0, cv2.mean(off)[1]) - self._noise)
        share = min(0.5, FORGETTING * frames)
        self._settle(cv2.addWeighted(self.expected, 1 - share, target, share, 0))

    def absorb(self, small: Image, mask: np.ndarray) -> None:
        """Takes what the mask shows for settled table."""
        self._hidden = self._hidden & ~mask
        self._settle(cv2.copyTo(small, mask, self.expected.copy()))

    def warp(self, homography: np.ndarray, small: Image) -> None:
        """Follows a moved camera. What has come into view is taken as it is."""
        self._hidden = np.zeros_like(self._hidden)
        self._settle(
            cv2.warpPerspective(
                self.expected, homography, self.size, small.copy(), cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT
            )
        )

    def _settle(self, table: Image) -> None:
        self.expected = self._table = table  # the first is under the light of the latest frame
        self._levels = LOGARITHM[self._sampled(table)]
        self._light = np.zeros_like(self._levels)
        # Edges shimmer with compression, a hunting focus and a trembling stand.
        self.slack = cv2.convertScaleAbs(contrast(table), alpha=0.22, beta=3 + 2.5 * self._noise)

    def _sampled(self, picture: np.ndarray) -> np.ndarray:
        return cv2.resize(cv2.blur(picture, (3, 3)), self._coarse, interpolation=cv2.INTER_NEAREST)

    def _gain(self, small: Image) -> np.ndarray:
        """The light on each part of the table, in 64ths: a median so wide that an arm does not sway it."""
        change = LOGARITHM[self._sampled(small)] - self._levels - self._light
        free = cv2.resize(self._hidden, self._coarse, interpolation=cv2.INTER_NEAREST) == 0
        samples = np.sort(change[free] if np.count_nonzero(free) > free.size / 4 else change.reshape(-1, 3), axis=0)
        trend = samples[len(samples) // 2]
        surprise = change - trend
        usual = cv2.inRange(surprise, (-9,) * 3, (9,) * 3)
        light = self._light + trend + surprise * (usual & free)[..., None]
        smooth = cv2.medianBlur((light + 128).clip(0, 255).astype(np.uint8), 5)
        self._light = smooth.astype(np.int16) - 128
        return cv2.resize(cv2.LUT(smooth, EXPONENTIAL), self.size)
