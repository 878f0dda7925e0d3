"""Whether a frame shows the table from another place than the last one did, as a new photograph does."""

import cv2
import numpy as np

LEVELS, SHARE = 0.12, 0.5  # a new view may differ by this share of the brightness, in this share of its cells
STEADY, UNRELATED = 0.7, 0.15  # correlations between the patterns of two frames
PATTERN_LEVELS = 2.0  # stronger contrasts count for no more, so that the grain of wood outweighs an arm


class Cuts:
    def __init__(self) -> None:
        self._grey = self._pattern = np.zeros(0, np.float32)
        self._was_steady = False  # on a table with no pattern, frames never are

    def see(self, grey: np.ndarray) -> bool:
        """`grey` is the frame at some 64 cells across. A change of light alone is no cut."""
        before, pattern_before = self._grey, self._pattern
        detail = (grey - cv2.blur(grey, (5, 5)))[2:-2, 2:-2]  # the rim is darker in every picture
        self._grey, self._pattern = grey, detail.clip(-PATTERN_LEVELS, PATTERN_LEVELS)
        if before.shape != grey.shape:
            return True
        correlation = float(cv2.matchTemplate(self._pattern, pattern_before, cv2.TM_CCOEFF_NORMED)[0, 0])
        was_steady, self._was_steady = self._was_steady, correlation > STEADY
        differences = abs(np.log((grey + 16) / (before + 16) * (before.mean() + 16) / (grey.mean() + 16)))
        return bool((differences > LEVELS).mean() > SHARE) or (was_steady and correlation < UNRELATED)
