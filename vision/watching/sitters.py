"""Where people sit in the picture, with the cards in their hands. That part never settles, and is no arm at work."""

import cv2
import numpy as np

from vision.watching.backdrop import grown

FIRST_S, MEMORY_S = 2.5, 10.0  # over which it is averaged, at the start and later
OFTEN = 0.3  # of the time


class Sitters:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._share = np.zeros(shape[:2], np.float32)
        self._seconds = FIRST_S

    def see(self, unsettled: np.ndarray, seconds: float) -> np.ndarray:
        """The mask of what has lately been unsettled so often."""
        self._seconds = min(MEMORY_S, self._seconds + seconds)
        cv2.accumulateWeighted(unsettled, self._share, min(1.0, seconds / self._seconds))
        return grown(cv2.inRange(self._share, np.array(255 * OFTEN), np.array(255.0)))
