"""Where the picture has changed since it was last read. This only saves work: whole readings keep coming."""

import cv2
import numpy as np

from vision.cards import Image

CELL = 8  # pixels
LEAST_CHANGE = 3.5  # in levels of the logarithm below
OVER_NOISE = 3.0  # times the median cell's change, which is grain or a wobble
_LOG = (np.log(np.arange(256) + 16.0) * 60 - 100).clip(0, 255).astype(np.uint8)


class Changes:
    """Compares fine detail only, which a lamp or a soft shadow leaves as it is."""

    def __init__(self, frame: Image) -> None:
        self._detail = self._as_read = _detail(frame)
        self._cells = frame.shape[1] // CELL, frame.shape[0] // CELL
        self.touched = np.zeros(self._cells[::-1], np.uint8)  # a card on a card may change too little to notice

    def compare(self, frame: Image) -> tuple[np.ndarray, np.ndarray]:
        """The cells that have changed since they were read and are now still, and all that are still."""
        before, self._detail = self._detail, _detail(frame)
        still = ~self._differs(before)
        return self._differs(self._as_read) & still, still

    def were_read(self, cells: np.ndarray) -> None:
        pixels = cv2.resize(cells.view(np.uint8), self._detail.shape[::-1], interpolation=cv2.INTER_NEAREST)
        self._as_read = cv2.copyTo(self._detail, pixels, self._as_read.copy())
        self.touched[cells] = 0

    def _differs(self, other: np.ndarray) -> np.ndarray:
        change = cv2.resize(cv2.absdiff(self._detail, other), self._cells, interpolation=cv2.INTER_AREA)
        return change > LEAST_CHANGE + OVER_NOISE * np.median(change)


def _detail(frame: Image) -> np.ndarray:
    grey = cv2.LUT(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), _LOG)
    return cv2.addWeighted(grey, 1, cv2.blur(grey, (7, 7)), -1, 128)
