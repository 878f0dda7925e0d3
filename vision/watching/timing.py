"""How fast frames come, which of them are worth comparing, and the gaps between them."""

import math

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import MOVING, above

FASTEST_S = 0.075  # between frames that are compared; more of them tell nothing more
DOZE_S = 0.5  # between frames that are compared while nothing stirs
LONGEST_GAP_S = 1.6  # between frames; more could hide a turn
BLINK_S = 0.5  # for which the table may be unseen without a turn being missed
LONGEST_INTERVAL_S = 3.0


class FrameTiming:
    def __init__(self) -> None:
        self.interval = 0.1  # between frames, of late
        self.seen: float | None = None  # when the table last was
        self.interrupted = False  # frames were missed, whatever their times say
        self._compared = -math.inf
        self._glance: np.ndarray = np.zeros((1, 1), np.uint8)

    def is_too_soon(self, time: float) -> bool:
        return self.seen is not None and 0 < time - self.seen < FASTEST_S and not self.interrupted

    def gap_before(self, time: float, *, was_blind: bool) -> float:
        """The seconds in which a turn can have been missed: infinite if nobody knows."""
        if self.seen is None:
            return 0.0
        passed = time - self.seen
        if passed and not was_blind:
            self.interval += 0.3 * (min(passed, LONGEST_INTERVAL_S) - self.interval)
        if self.interrupted and passed < LONGEST_GAP_S:
            return math.inf
        return passed if passed > (BLINK_S if was_blind else LONGEST_GAP_S) else 0.0

    def dozes(self, around_the_cards: Image, time: float, step: int, least: float, *, may: bool) -> bool:
        """Most frames show nothing new, which every `step`th pixel can tell. `least` pixels are something."""
        glance = cv2.blur(np.ascontiguousarray(around_the_cards[::step, ::step, 1]), (2, 2))
        is_comparable = may and time - self._compared < DOZE_S and glance.shape == self._glance.shape
        if is_comparable and cv2.countNonZero(above(cv2.absdiff(glance, self._glance), MOVING)) * step**2 < least:
            self.seen = time
            return True
        self._glance = glance
        return False

    def compared(self, time: float) -> None:
        self.seen, self._compared, self.interrupted = time, time, False
