"""The namer's view of a letter: sharp in the middle, and squeezed towards the rim so that the card's edges fit in."""

import math

import cv2
import numpy as np

from vision.cards import Image

SIDE = 47  # odd, so that a quarter turn of a crop meets the namer's strides in the same way
LETTER_PIXELS = 21  # a letter's height in the middle of the crop
RIM = 2.3  # letter heights from the middle to the crop's edge
CROP_SIDE, CROP_LETTER = 120, 24  # pixels, of a plain crop; profiles store those, so these never change
SHARPEST = 44  # a letter taller than this is taken from a smaller copy of the picture


_ACROSS = (np.arange(2 * SIDE, dtype=np.float32) + 0.5) / SIDE - 1
_LINEAR = SIDE / 2 / LETTER_PIXELS
_REACH = _ACROSS * (_LINEAR + (RIM - _LINEAR) * _ACROSS**4)
GRID = np.dstack(np.meshgrid(_REACH, _REACH))  # where each pixel of a crop of twice the size looks, in letter heights
_STEPS = (np.arange(CROP_SIDE, dtype=np.float32) - (CROP_SIDE - 1) / 2) / CROP_LETTER
PLAIN_GRID = np.dstack(np.meshgrid(_STEPS, _STEPS))
_MIDDLE = slice(SIDE // 2 - 14, SIDE // 2 + 15)


def axes(size: float, angle: float) -> np.ndarray:
    """From letter heights along an upright letter's axes, to pixels."""
    cosine, sine = size * math.cos(math.radians(angle)), size * math.sin(math.radians(angle))
    return np.array([[cosine, -sine], [sine, cosine]])


class Pyramid:
    """A picture with its halvings, made when first needed."""

    def __init__(self, image: Image) -> None:
        self.image, self._levels = image, [image]

    def sample(self, centre: np.ndarray, frame: np.ndarray, grid: np.ndarray) -> Image:
        """The picture at `centre + frame @ point` for each point of the grid."""
        (x, y), ((a, b), (c, d)) = centre.tolist(), frame.tolist()
        level = _level(a * d - b * c)
        places = cv2.transform(grid, np.array([[a, b, x], [c, d, y]]) / 2**level)
        return cv2.remap(self._halved(level), places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def crops(self, centres: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """The namer's views, in few calls: each call lets another thread take Python's lock."""
        crops = np.empty((len(centres), SIDE, SIDE, 3), np.uint8)
        levels = np.array([_level(a * d - b * c) for (a, b), (c, d) in frames.tolist()])
        for level in set(levels.tolist()):
            chosen = levels == level
            across, down, middle = (np.dstack([frames, centres])[chosen].T / 2**level).astype(np.float32)[..., None]
            places = (across * _REACH)[:, :, None] + (down * _REACH + middle)[..., None]
            xs, ys = places.reshape(2, -1, 2 * SIDE)
            large = cv2.remap(self._halved(level), xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            crops[chosen] = shrunk(large).reshape(-1, SIDE, SIDE, 3)
        return crops

    def _halved(self, times: int) -> Image:
        while len(self._levels) <= times:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return self._levels[times]


def _level(area: float) -> int:
    """The halvings after which a letter of that area is no taller than SHARPEST."""
    return math.ceil(math.log2(max(1, abs(area) ** 0.5 / SHARPEST)))


def shrunk(samples: Image) -> Image:
    """From samples on GRID to a crop."""
    return cv2.resize(samples, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def tones(picture: Image) -> list[np.ndarray]:
    """Each pixel's brightest channel, its grey and its darkest channel.

    Coloured artwork fades from the first, which leaves a dark letter clear; the last does that for a pale one.
    """
    blue, green, red = cv2.split(picture)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return [cv2.max(cv2.max(blue, green), red), grey, cv2.min(cv2.min(blue, green), red)]


def levelled(crops: np.ndarray) -> np.ndarray:
    """Crops as the namer takes them: tones first, and with the same contrast around every letter."""
    planes = np.empty((len(crops), 3, SIDE, SIDE), np.float32)
    for k, tone in enumerate(tones(crops.reshape(-1, SIDE * SIDE, 3))):
        planes[:, k] = tone.reshape(-1, SIDE, SIDE)
    middles = planes[..., _MIDDLE, _MIDDLE].reshape(len(crops), 3, -1)
    means = middles.mean(axis=2, keepdims=True)
    middles = (middles - means).reshape(len(crops), -1)
    planes -= means[..., None]
    planes *= (1 / (np.sqrt(np.einsum("ij,ij->i", middles, middles) / middles.shape[1]) + 4))[:, None, None, None]
    return np.clip(planes, -4, 4, out=planes)
