"""The namer's view of a letter: sharp in the middle, and squeezed towards the rim so that the card's edges fit in."""

import cv2
import numpy as np

from vision.cards import Image

SIDE = 47  # odd, so that a quarter turn of a crop meets the namer's strides in the same way
LETTER_PIXELS = 21  # a letter's height in the middle of the crop
RIM = 2.3  # letter heights from the middle to the crop's edge
CROP_SIDE, CROP_LETTER = 120, 24  # pixels, of a plain crop; profiles store those, so these never change
INK_REACH, PAPER_REACH = 0.55, (0.65, 1.0)  # letter heights from the middle
SHARPEST = 44  # a letter taller than this is taken from a smaller copy of the picture


def _grid() -> np.ndarray:
    """Where each pixel of a crop of twice the size looks, in letter heights."""
    steps = (np.arange(2 * SIDE) + 0.5) / SIDE - 1
    linear = SIDE / 2 / LETTER_PIXELS
    reach = steps * (linear + (RIM - linear) * steps**4)
    return np.dstack(np.meshgrid(reach, reach)).astype(np.float32)


GRID = _grid()
_STEPS = (np.arange(CROP_SIDE, dtype=np.float32) - (CROP_SIDE - 1) / 2) / CROP_LETTER
PLAIN_GRID = np.dstack(np.meshgrid(_STEPS, _STEPS))
_OUTWARDS = np.hypot(*cv2.resize(GRID, (SIDE, SIDE)).T)
_AROUND = (PAPER_REACH[0] < _OUTWARDS) & (PAPER_REACH[1] > _OUTWARDS)
_MIDDLE = slice(SIDE // 2 - 14, SIDE // 2 + 15)


def axes(size: float, angle: float) -> np.ndarray:
    """From letter heights along an upright letter's axes, to pixels."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.array([[cosine, -sine], [sine, cosine]]) * size


class Pyramid:
    """A picture with its halvings, made when first needed."""

    def __init__(self, image: Image) -> None:
        self.image, self._levels = image, [image]

    def sample(self, centre: np.ndarray, frame: np.ndarray, grid: np.ndarray = GRID) -> Image:
        """The picture at `centre + frame @ point` for each point of the grid."""
        size, level = abs(frame[0, 0] * frame[1, 1] - frame[0, 1] * frame[1, 0]) ** 0.5, 0
        while size / 2**level > SHARPEST:
            level += 1
            if level == len(self._levels):
                self._levels.append(cv2.pyrDown(self._levels[-1]))
        places = cv2.transform(grid, np.column_stack([frame, centre]) / 2**level)
        return cv2.remap(self._levels[level], places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def crop(self, centre: np.ndarray, frame: np.ndarray) -> Image:
        return cv2.resize(self.sample(centre, frame), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def ink_alone(crop: Image) -> Image:
    """Dark where it has the colour that is in its middle and not around it, so that artwork in other colours fades."""
    colours = crop.astype(np.float32)
    middle, around = colours[_OUTWARDS < INK_REACH], colours[_AROUND][::8]
    strangeness = np.sort(np.square(middle[:, None] - around).sum(axis=2))[:, len(around) // 8]
    ink = np.median(middle[strangeness >= np.percentile(strangeness, 90)], axis=0)
    apart = np.linalg.norm(colours - ink, axis=2)
    paleness = np.minimum(apart / (np.percentile(apart[_AROUND], 30) + 1), 1)
    return cv2.cvtColor((30 + 200 * paleness).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def tones(picture: Image) -> list[np.ndarray]:
    """Each pixel's brightest channel, its grey and its darkest channel.

    Coloured artwork fades from the first, which leaves a dark letter clear; the last does that for a pale one.
    """
    blue, green, red = cv2.split(picture)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return [cv2.max(cv2.max(blue, green), red), grey, cv2.min(cv2.min(blue, green), red)]


def levelled(crops: np.ndarray) -> np.ndarray:
    """Crops as the namer takes them: tones first, and with the same contrast around every letter."""
    planes = np.array(tones(crops.reshape(-1, SIDE, 3)), np.float32).reshape(3, -1, SIDE, SIDE)
    planes -= planes[..., _MIDDLE, _MIDDLE].mean(axis=(2, 3), keepdims=True)
    planes /= np.sqrt(np.square(planes[..., _MIDDLE, _MIDDLE]).mean(axis=(0, 2, 3), keepdims=True)) + 4
    return np.clip(planes, -4, 4, out=planes).transpose(1, 0, 2, 3)
