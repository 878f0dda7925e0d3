"""The namer's view of a letter: sharp in the middle, and squeezed towards the rim so that the card's edges fit in."""

import cv2
import numpy as np

from vision.cards import Image

SIDE = 48
LETTER_PIXELS = 21  # a letter's height in the middle of the crop
RIM = 2.3  # letter heights from the middle to the crop's edge
SHARPEST = 44  # a letter taller than this is taken from a smaller copy of the picture


def _grid() -> np.ndarray:
    """Where each pixel of a crop of twice the size looks, in letter heights."""
    steps = (np.arange(2 * SIDE) + 0.5) / SIDE - 1
    linear = SIDE / 2 / LETTER_PIXELS
    reach = steps * (linear + (RIM - linear) * steps**4)
    return np.dstack(np.meshgrid(reach, reach)).astype(np.float32)


GRID = _grid()
_MIDDLE = slice(SIDE // 2 - 14, SIDE // 2 + 14)


def axes(size: float, angle: float) -> np.ndarray:
    """From letter heights along an upright letter's axes, to pixels."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.array([[cosine, -sine], [sine, cosine]]) * size


class Pyramid:
    """A picture with its halvings, made when first needed."""

    def __init__(self, image: Image) -> None:
        self._levels = [image]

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


def levelled(crops: np.ndarray) -> np.ndarray:
    """Crops as the namer takes them: channels first, and with the same contrast around every letter."""
    values = crops.astype(np.float32)
    middle = values[:, _MIDDLE, _MIDDLE].reshape(len(values), -1)
    mean = np.einsum("npc->nc", middle.reshape(len(values), -1, 3)) / (middle.shape[1] // 3)
    spread = np.sqrt(np.maximum(np.square(middle).mean(axis=1) - np.square(mean).mean(axis=1), 0)) + 4
    planes = values.transpose(0, 3, 1, 2) - mean[:, :, None, None]
    return np.clip(planes / spread[:, None, None, None], -4, 4)
