"""Finds a face-down pile of strips by its window. With a plain back, as printed at home, nothing else marks it."""

import math
from collections.abc import Iterator, Sequence

import cv2

from vision.cards import FoundCard, FoundPile, Image

SEARCH_WIDTH = 640  # pixels
LEVELS = (90, 130, 170, 200, 215, 230)  # of grey, between paper and table
STRIP_SHAPES = (1.9, 3.6)  # of a strip, in its heights
WINDOW_SHARES = (0.1, 0.35)  # of a strip's area
SQUARE_CORNERS = 0.88  # the share of its bounding rectangle that it fills
SHORTEST_PX = 25


def window_piles(image: Image, characters: Sequence[FoundCard]) -> tuple[FoundPile, ...]:
    """A strip with characters on it is face up."""
    scale = max(1.0, image.shape[1] / SEARCH_WIDTH)
    small = cv2.resize(image, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
    found: list[FoundPile] = []
    for x, y, height, length in _strips(cv2.blur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (3, 3))):
        taken = (*(card.centre for card in characters), *((pile.x, pile.y) for pile in found))
        if all(math.dist((x * scale, y * scale), place) > 0.5 * length * scale for place in taken):
            found.append(FoundPile(x * scale, y * scale, height * scale, 0.95))
    return tuple(found)


def _strips(grey: Image) -> Iterator[tuple[float, float, float, float]]:
    for level in LEVELS:
        paper = cv2.threshold(grey, level, 255, cv2.THRESH_BINARY)[1]
        outlines, family = cv2.findContours(paper, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for hole, parent in zip(outlines, family[0, :, 3] if outlines else (), strict=True):
            if parent < 0 or cv2.contourArea(hole) < SHORTEST_PX:
                continue
            middle, sides, _ = cv2.minAreaRect(outlines[parent])
            (height, length), area = sorted(sides), cv2.contourArea(outlines[parent])
            is_strip = length > SHORTEST_PX and STRIP_SHAPES[0] < length / height < STRIP_SHAPES[1]
            is_window = WINDOW_SHARES[0] < cv2.contourArea(hole) / area < WINDOW_SHARES[1]
            is_in_the_middle = math.dist(cv2.minAreaRect(hole)[0], middle) < height / 4
            if is_strip and is_window and is_in_the_middle and area > SQUARE_CORNERS * height * length:
                yield middle[0], middle[1], height, length
