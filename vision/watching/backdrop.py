"""A small picture of the settled table, and what differs from it for a reason other than light."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image

PIXELS = 320 * 180
COARSE = 5  # pixels to one sample of the light
SHADE = (0.5, 1.4)  # a soft, colourless change within these factors is a shadow coming or going
COLOUR_STEP = 0.05  # of the brightness
EDGE_STEP = 18  # percent of brightness within three pixels: sharper than a shadow's rim
FORGETTING = 0.04
SQUARE = np.ones((3, 3), np.uint8)
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
LOG_UNIT = 60
EXPONENTIAL = np.exp((np.arange(256, dtype=np.float32) - 128) / LOG_UNIT)


@dataclass(frozen=True)
class Difference:
    """Masks are 0 or 255."""

    rough: np.ndarray  # each pixel that differs from the settled table
    solid: np.ndarray  # the same, with specks dropped and holes filled
    linked: np.ndarray  # with what may be shadow beside it, which holds together a hand of the table's own colour
    moving: np.ndarray  # differs from the frame before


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


class Backdrop:
    def __init__(self, small: Image) -> None:
        self.size = small.shape[1], small.shape[0]
        self._table = small.astype(np.float32)
        self._light = np.full_like(small[::COARSE, ::COARSE], 128)
        self._excess: np.ndarray = np.zeros(small.shape, np.int16)
        self._noise = 1.0
        self._hidden: np.ndarray = np.zeros(small.shape[:2], np.uint8)
        self._excess_before = self._excess
        self.expected = small  # the settled table under the light of the latest frame

    def compare(self, small: Image) -> Difference:
        self.expected = cv2.multiply(self._table, self._gain(small), dtype=cv2.CV_8U)
        bright, seen = grey(self.expected), grey(small)
        # Edges shimmer with compression and with a trembling stand.
        slack = cv2.addWeighted(contrast(self.expected), 0.2, bright, 0, 3 + 3 * self._noise)

        ratio = cv2.medianBlur(cv2.divide(cv2.add(seen, 8), cv2.add(bright, 8), scale=100), 5)
        shade = cv2.min(cv2.max(ratio, 100 * SHADE[0]), 100 * SHADE[1])
        shaded = cv2.multiply(self.expected, cv2.merge([shade] * 3), scale=0.01)
        off = gap(small, shaded)
        rough = cv2.compare(off, cv2.addWeighted(cv2.min(bright, seen), COLOUR_STEP, slack, 1, 0), cv2.CMP_GT)
        rim = cv2.morphologyEx(ratio, cv2.MORPH_GRADIENT, SQUARE)
        sharp = above(rim, EDGE_STEP) & cv2.compare(cv2.absdiff(seen, bright), slack, cv2.CMP_GT)
        rough = sharp | rough

        excess = cv2.subtract(small, self.expected, dtype=cv2.CV_16S)
        moving = cv2.compare(cv2.convertScaleAbs(gap(excess, self._excess)), cv2.add(slack, 6), cv2.CMP_GT)
        self._excess_before, self._excess = self._excess, excess
        self._noise += 0.1 * (min(4.0, float(np.median(off[::7, ::7]))) - self._noise)
        solid = _solid(rough)
        dim = (~above(ratio, 87) | above(ratio, 112)) & grown(solid, 2)
        self._hidden = cv2.morphologyEx(solid | dim, cv2.MORPH_CLOSE, DISC)
        return Difference(rough, solid, self._hidden, moving)

    def adapt(self, small: Image) -> None:
        """Follows slow changes of light, also beneath whatever hides the table."""
        target = cv2.copyTo(self.expected, grown(self._hidden), small.copy())
        cv2.accumulateWeighted(target, self._table, FORGETTING)

    def absorb(self, small: Image, mask: np.ndarray) -> None:
        """Takes what the mask shows for settled table."""
        self.expected = cv2.copyTo(small, mask, self.expected.copy())
        self._table = self.expected.astype(np.float32)
        self._light[:] = 128
        self._excess[mask > 0] = 0
        self._hidden = self._hidden & ~mask

    def warp(self, homography: np.ndarray, small: Image) -> None:
        """Follows a moved camera, before the frame is compared again. What has come into view is taken as it is."""
        self.expected = cv2.warpPerspective(
            self.expected, homography, self.size, small.copy(), cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT
        )
        self._excess = cv2.warpPerspective(self._excess_before, homography, self.size)
        self._hidden = np.zeros_like(self._hidden)
        self.absorb(small, self._hidden)

    def _gain(self, small: Image) -> np.ndarray:
        """The light on each part of the table: a median so wide that an arm does not sway it."""
        seen = small[::COARSE, ::COARSE].astype(np.float32)
        table = self._table[::COARSE, ::COARSE]
        light = np.log((seen + 2) / (table + 2)) * LOG_UNIT + 128
        trend = np.median((light - self._light)[::2, ::2].reshape(-1, 3), axis=0)
        surprise = light - self._light - trend
        coloured = np.ptp(surprise, axis=2, keepdims=True) > 12  # lamps change all colours nearly alike
        unknown = (self._hidden[::COARSE, ::COARSE, None] > 0) | (seen > 250) | coloured
        light = np.where(unknown & (np.abs(surprise) > 6), self._light + trend, light)
        self._light = cv2.medianBlur(light.round().clip(0, 255).astype(np.uint8), 13)
        return cv2.resize(cv2.blur(EXPONENTIAL[self._light], (3, 3)), self.size)


def _solid(rough: np.ndarray) -> np.ndarray:
    crowded = above(cv2.blur(rough, (3, 3)), 100)
    solid = cv2.morphologyEx(crowded, cv2.MORPH_CLOSE, DISC)
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(solid, outlines, -1, 255, cv2.FILLED)
