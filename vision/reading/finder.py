"""Finds the places where a letter, a mark or a pile may lie."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vision.cards import Image
from vision.reading import labels
from vision.reading.crops import tones
from vision.reading.labels import FACE, FINDER_SIZE, FINDER_STRIDE, INDEX, KINDS, LARGEST, MAIN, MARK, PILE, SMALLEST
from vision.reading.network import MODELS, load_network

STEP = 2.5  # between the levels of the pyramid
FAINTEST_SPOT = 0.2
MOST_SPOTS_A_LEVEL = 2500  # from one level; a page of print must not take minutes
BLOCK = 32  # sides are padded to a multiple of this
WIDEST = 1600  # pixels that the finder looks at along a side
_LOG = ((np.log(np.arange(256) + 12.0) - 4.7) * 1.6).astype(np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
SIZE_MARGINS = (0.75, 1.3)  # of the smallest and the largest letter that it was trained on
AT_ONCE = 256  # spots that are compared with all the others, so that memory stays small
ONE_SPOT_SIZES = 0.7  # the logarithm of their ratio


class Spot(NamedTuple):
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
        return self.kind in (MAIN, INDEX)


def prepared(picture: Image) -> np.ndarray:
    """Tones first, in logarithms: a dimmer lamp then shifts the values and leaves their contrast alone."""
    planes = np.empty((3, *picture.shape[:2]), np.float32)
    for tone, plane in zip(tones(picture), planes, strict=True):
        cv2.LUT(tone, _LOG, plane)
    return planes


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
        planes = self._network(prepared(padded)[None])[0]
        planes = planes[:, : height // FINDER_STRIDE + 1, : width // FINDER_STRIDE + 1]
        heat = 1 / (1 + np.exp(-np.maximum(planes[: len(KINDS)], -20)))
        heat[MAIN] += heat[INDEX]  # a letter may be split between the two; it is a letter all the same
        spots: list[Spot] = []
        for kind in (MAIN, MARK, PILE, FACE):
            is_peak = heat[kind] >= np.maximum(cv2.dilate(heat[kind], _NEIGHBOURS), faintest)
            rows, columns = np.divmod(np.flatnonzero(is_peak), is_peak.shape[1])
            if not len(rows):
                continue
            log_sizes, dx, dy = planes[labels.OF_CARD if kind >= PILE else labels.OF_GLYPH, rows, columns]
            sizes, scores = FINDER_SIZE * np.exp(log_sizes), heat[kind, rows, columns]
            kinds = np.where((kind == MAIN) & (2 * heat[INDEX, rows, columns] > scores), INDEX, kind)
            xs = (columns + dx + 0.5) * FINDER_STRIDE * across - 0.5
            ys = (rows + dy + 0.5) * FINDER_STRIDE * down - 0.5
            is_known = (sizes > SIZE_MARGINS[0] * SMALLEST) & (sizes < SIZE_MARGINS[1] * LARGEST)
            kept = np.argsort(-scores * is_known)[: min(MOST_SPOTS_A_LEVEL, is_known.sum())]
            spots += map(Spot, *(part[kept].tolist() for part in (kinds, xs, ys, sizes * across, scores.clip(0, 1))))
        return spots


def _resized(image: Image, size: tuple[int, int]) -> Image:
    # Averaging is quick only when it halves, so halve first and interpolate the rest.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return image if image.shape[1::-1] == size else cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def distinct(spots: list[Spot]) -> list[Spot]:
    spots = sorted(spots, key=lambda spot: -spot.score)
    if not spots:
        return []
    kinds, xs, ys, sizes, _ = np.array(spots, np.float32).T
    families, places, scales = np.maximum(kinds, INDEX), xs + 1j * ys, np.log(sizes)
    reaches = np.where(families >= PILE, 1.5, 0.5) * sizes

    def clashes(some: slice) -> np.ndarray:
        is_near = abs(places[some, None] - places) < np.minimum(reaches[some, None], reaches)
        return is_near & (families[some, None] == families) & (abs(scales[some, None] - scales) < ONE_SPOT_SIZES)

    return [spots[k] for k in unrivalled(len(spots), clashes)]


def unrivalled(count: int, clashes: Callable[[slice], np.ndarray]) -> list[int]:
    """Non-maximum suppression of ranked things. `clashes` tells, for some of them, with which of all they clash."""
    kept, is_out = [], np.zeros(count, bool)
    for first in range(0, count, AT_ONCE):
        for k, rivals in enumerate(clashes(slice(first, first + AT_ONCE)), first):
            if not is_out[k]:
                kept.append(k)
                is_out |= rivals
    return kept
