"""Keeps the settled table lined up with the frames, through knocks, and knows when the table cannot be seen."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import Backdrop, Difference, grey
from vision.watching.drift import find_drift, upset_share

UPSET = 0.4  # of the picture's detail
BLINDING = 0.45  # of the picture
RETRY_S = 0.4
NEW_VIEW_S = 1.2  # another picture that lasts this long is the table now
BLIND_AT_MOST_S = 5.0


@dataclass(frozen=True)
class Sight:
    difference: Difference | None  # None while the table cannot be seen
    drift: np.ndarray | None = None  # a homography in the small frame
    afresh: bool = False  # nothing could be compared, so this frame is taken for the settled table


class View:
    def __init__(self, small: Image) -> None:
        self.backdrop = Backdrop(small)
        self._fresh = True
        self._next_search = 0.0
        self._blind_since: float | None = None
        self._calm_since = 0.0

    def see(self, small: Image, time: float) -> Sight:
        if _is_blank(small):
            self._blind_since, self._calm_since = self._blind_since or time, time
            return Sight(None)
        if self._fresh:
            return self._afresh(small)
        difference, drift = self.backdrop.compare(small), None
        blind = _share(difference.solid) > BLINDING
        upset = cv2.countNonZero(difference.solid) and upset_share(self.backdrop.expected, difference.rough) > UPSET
        # Most of the picture's detail moving at once is worth a search in every frame; an arm over the cards is not.
        if upset and (
            time >= self._next_search or upset_share(self.backdrop.expected, difference.moving) > 1.5 * UPSET
        ):
            drift = find_drift(self.backdrop.expected, small)
            self._next_search = time + RETRY_S * (drift is None)
        if drift is not None:
            self.backdrop.warp(drift, small)
            difference = self.backdrop.compare(small)
            blind = _share(difference.solid) > BLINDING
        if not blind:
            self._blind_since, self._calm_since = None, time
            return Sight(difference, drift)
        self._blind_since = self._blind_since or time
        if _share(difference.moving) > 0.05:
            self._calm_since = time
        if time - self._calm_since > NEW_VIEW_S or time - self._blind_since > BLIND_AT_MOST_S:
            return self._afresh(small, drift)
        return Sight(None, drift)

    def _afresh(self, small: Image, drift: np.ndarray | None = None) -> Sight:
        self.backdrop, self._fresh, self._blind_since = Backdrop(small), False, None
        return Sight(self.backdrop.compare(small), drift, afresh=True)


def _share(mask: np.ndarray) -> float:
    return cv2.countNonZero(mask) / mask.size


def _is_blank(small: Image) -> bool:
    """The lights are off, or something lies over the lens."""
    darkest, lightest, _, _ = cv2.minMaxLoc(grey(small))
    return lightest < 30 or lightest - darkest < 6
