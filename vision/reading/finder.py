"""Finds the places where a letter, a mark or a pile may lie."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.cards import Image
from vision.reading import labels
from vision.reading.crops import tones
from vision.reading.labels import FACE, FINDER_SIZE, FINDER_STRIDE, KINDS, LARGEST, MARK, PILE, SMALLEST
from vision.reading.network import MODELS, load_network

STEP = 2.5  # between the levels of the pyramid
FAINTEST_SPOT = 0.2
MOST_SPOTS_A_LEVEL = 2500  # from one level; a page of print must not take minutes
BLOCK = 32  # sides are padded to a multiple of this
WIDEST = 1600  # pixels that the finder looks at along a side
_LOG = ((np.log(np.arange(256) + 12.0) - 4.7) * 1.6).astype(np.float32)
SIZE_MARGINS = (0.75, 1.3)  # of the smallest and the largest letter that it was trained on
ONE_SPOT_SIZES = 0.7  # the logarithm of their ratio


@dataclass(frozen=True)
class Spot:
    kind: int
    x: float
    y: float
    size: float
    score: float

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.x, self.y])

    @property
    def is_letter(self) -> bool:
        return self.kind in (labels.MAIN, labels.INDEX)


def prepared(picture: Image) -> np.ndarray:
    """Tones first, in logarithms: a dimmer lamp then shifts the values and leaves their contrast alone."""
    return np.array([cv2.LUT(tone, _LOG) for tone in tones(picture)])


def zooms(width: int, height: int) -> list[float]:
    """The levels that cover letters from 14 pixels tall, less in a small picture, to those that fill it."""
    longest = max(width, height)
    levels = [min(max(800 / longest, 0.5), 1, WIDEST / longest)]
    while LARGEST / levels[-1] < 0.9 * min(width, height):
        levels.append(levels[-1] / STEP)
    return levels


class Finder:
    def __init__(self, models: Path = MODELS) -> None:
        self._network = load_network(models / "finder.onnx")

    def find(self, image: Image, levels: list[float], faintest: float = FAINTEST_SPOT) -> list[Spot]:
        """The spots at those zooms, strongest first, each once."""
        height, width = image.shape[:2]
        spots, smaller = [], image
        for zoom in sorted(levels, reverse=True):
            size = max(1, round(width * zoom)), max(1, round(height * zoom))
            smaller = _resized(smaller if zoom < 1 else image, size)
            spots += self._level(smaller, width / size[0], height / size[1], faintest)
        return distinct(spots)

    def _level(self, picture: Image, across: float, down: float, faintest: float) -> list[Spot]:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % BLOCK, 0, -width % BLOCK, cv2.BORDER_REPLICATE)
        planes = self._network(prepared(padded)[None])[
            0, :, : height // FINDER_STRIDE + 1, : width // FINDER_STRIDE + 1
        ]
        heat = 1 / (1 + np.exp(-np.maximum(planes[: len(KINDS)], -20)))
        spots = []
        # A letter may be split between "main" and "index"; it is a letter all the same.
        for first, plane in (
            (0, heat[0] + heat[1]),
            (MARK, heat[MARK]),
            *((kind, heat[kind]) for kind in (PILE, FACE)),
        ):
            rows, columns = np.nonzero((plane >= faintest) & (plane == cv2.dilate(plane, np.ones((3, 3), np.uint8))))
            for k in np.argsort(-plane[rows, columns])[:MOST_SPOTS_A_LEVEL]:
                row, column = rows[k], columns[k]
                log_size, dx, dy = planes[labels.OF_CARD if first >= PILE else labels.OF_GLYPH, row, column].tolist()
                if (
                    not SIZE_MARGINS[0] * SMALLEST
                    < (size := FINDER_SIZE * np.exp(log_size))
                    < SIZE_MARGINS[1] * LARGEST
                ):
                    continue
                x = (column + dx + 0.5) * FINDER_STRIDE * across - 0.5
                y = (row + dy + 0.5) * FINDER_STRIDE * down - 0.5
                kind = first or int(heat[:2, row, column].argmax())
                spots.append(Spot(kind, float(x), float(y), float(size * across), min(1, float(plane[row, column]))))
        return spots


def _resized(image: Image, size: tuple[int, int]) -> Image:
    # Averaging is quick only when it halves, so halve first and interpolate the rest.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def distinct(spots: list[Spot]) -> list[Spot]:
    spots = sorted(spots, key=lambda spot: -spot.score)
    if not spots:
        return []
    x, y, size, family = np.array([(spot.x, spot.y, spot.size, max(spot.kind, 1)) for spot in spots]).T
    alive = np.ones(len(spots), bool)
    for k in range(len(spots)):
        if alive[k]:
            reach = (1.5 if family[k] >= PILE else 0.5) * np.minimum(size, size[k])
            same = (
                (np.hypot(x - x[k], y - y[k]) < reach)
                & (family == family[k])
                & (abs(np.log(size / size[k])) < ONE_SPOT_SIZES)
            )
            alive[k + 1 :] &= ~same[k + 1 :]
    return [spot for spot, kept in zip(spots, alive, strict=True) if kept]
