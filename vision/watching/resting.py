"""Arms and heads that have come to rest over the cards. They are no arms at work, and no part of the table either."""

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import SQUARE, Difference, above, contrast, gap, grown

GONE = 0.6  # with less of it left, an arm has gone
EDGE_PIXELS = 2  # pixels
SHARPER = 1.8  # times
STIRRED = 30  # grey levels
FURNITURE_S = 20.0  # what lies there for this long has become part of the table


def is_ghost(mask: np.ndarray, small: Image, table: Image) -> bool:
    """Its outline is in the settled table and not in the frame: an arm was taken for table, and has gone."""
    outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, SQUARE)
    # Medians, since a real arm's outline crosses the sharp edges of some cards too.
    edges = [contrast(cv2.blur(picture, (3, 3)))[outline > 0] for picture in (table, small)]
    return bool(outline.any() and np.median(edges[0]) > SHARPER * np.median(edges[1]))


class Resting:
    """A second layer over the settled table, so that the table is still known when the arm goes."""

    def __init__(self, small: Image) -> None:
        self.mask = np.zeros(small.shape[:2], np.uint8)
        self._picture = small
        self._since, self._area = 0.0, 0

    def add(self, mask: np.ndarray, small: Image, time: float) -> None:
        self._since = self._since if self.mask.any() else time
        self.mask, self._picture = self.mask | mask, cv2.copyTo(small, mask, self._picture.copy())
        self._area = cv2.countNonZero(self.mask)

    def taken_from(self, difference: Difference, small: Image) -> Difference:
        """What differs from the table and from this layer too. What has stirred rests no longer."""
        if not cv2.countNonZero(self.mask):
            return difference
        stirred = above(cv2.blur(above(gap(small, self._picture), STIRRED), (5, 5)), 100)
        self.mask = self.mask & difference.linked & ~stirred
        if cv2.countNonZero(self.mask) < GONE * self._area:
            # What no longer hangs together with the edge of the picture was left behind.
            inner = difference.linked[EDGE_PIXELS:-EDGE_PIXELS, EDGE_PIXELS:-EDGE_PIXELS]
            attached = cv2.copyMakeBorder(
                inner, EDGE_PIXELS, EDGE_PIXELS, EDGE_PIXELS, EDGE_PIXELS, cv2.BORDER_CONSTANT, value=255
            )
            cv2.floodFill(attached, None, (0, 0), 1, flags=8)
            self.mask = self.mask * (attached == 1)
        return Difference(difference.solid & ~self.mask, difference.linked & ~self.mask)

    def furniture(self, time: float) -> np.ndarray | None:
        if time - self._since < FURNITURE_S or not cv2.countNonZero(self.mask):
            return None
        mask, self.mask = grown(self.mask), np.zeros_like(self.mask)
        return mask
