"""Keeps the frames lined up with the settled table, through wobbles and knocks, and knows when it cannot be seen."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import Backdrop, Difference, grey
from vision.watching.drift import STILL, find_drift, find_wobble, travel, upset_share

UPSET = 0.4  # of the picture's detail
BLINDING = 0.6  # of the picture
RETRY_S = 0.5
NEW_VIEW_S = 1.2  # another picture that stays for this long is the table now
BLIND_AT_MOST_S = 6.0
ADAPT_S = 0.4
# Pixels of the small frame by which the picture is out of place
TREMBLING, ASIDE, KNOCKED = 0.15, 1.0, 6.0
ASIDE_S = 1.0  # for this long, and the camera has come to rest there
RESTLESS = 5  # grey levels of mean change from one frame to the next
UNLIT = 30  # grey level of the lightest place
FEATURELESS = 10  # grey levels from the darkest place to the lightest


@dataclass(frozen=True)
class Aligned:
    small: Image  # moved to where the settled table lies
    difference: Difference | None  # None while the table cannot be seen
    drift: np.ndarray | None = None  # the settled table itself was moved, by this homography in the small frame
    afresh: bool = False  # nothing could be compared, so this frame is taken for the settled table


class Viewpoint:
    def __init__(self, small: Image) -> None:
        self.backdrop = Backdrop(small)
        self.wobble = STILL  # from the settled table to the latest frame
        self._corners: np.ndarray | None = None
        self._fresh = True
        self._next_search = self._adapted = self._in_place = self._calm_since = 0.0
        self._blind_since: float | None = None
        self._before = small

    def see(self, small: Image, time: float) -> Aligned:
        before, self._before = self._before, small
        if _is_blank(small):
            self._blind_since, self._calm_since = self._blind_since or time, time
            return Aligned(small, None)
        if self._fresh:
            return self._afresh(small, time)
        steady, drift = self._steadied(small, time)
        difference = self.backdrop.compare(steady)
        if time >= self._next_search and upset_share(self.backdrop.expected, difference.solid) > UPSET:
            self._next_search = time + RETRY_S
            if (knock := find_drift(self.backdrop.expected, small)) is not None:
                self._move(knock, small)
                steady, drift, self._next_search = small, knock if drift is None else knock @ drift, time
                difference = self.backdrop.compare(small)
        if cv2.countNonZero(difference.solid) < BLINDING * difference.solid.size:
            self._blind_since, self._calm_since = None, time
            return Aligned(steady, difference, drift)
        self._blind_since = self._blind_since or time
        if cv2.mean(cv2.absdiff(small, before))[1] > RESTLESS:
            self._calm_since = time
        if time - self._calm_since > NEW_VIEW_S or time - self._blind_since > BLIND_AT_MOST_S:
            return self._afresh(small, time)
        return Aligned(steady, None, drift)

    def adapt(self, small: Image, hidden: np.ndarray, time: float) -> None:
        if time - self._adapted >= ADAPT_S:
            self.backdrop.adapt(small, hidden, round(10 * (time - self._adapted)))
            self._adapted, self._corners = time, self._corners if int(time) % 4 else None

    def steadied(self, image: Image, scale: float) -> Image:
        """A whole frame, moved as its small one was. Pixels are not blended, which would blur small print."""
        if self.wobble is STILL:
            return image
        return _warped(image, self.wobble[:2] * (1, 1, scale), cv2.INTER_NEAREST)

    def _steadied(self, small: Image, time: float) -> tuple[Image, np.ndarray | None]:
        table = grey(self.backdrop.expected)
        if self._corners is None:
            middle = np.zeros_like(table)  # people sit around the edge
            middle[len(table) // 7 : -len(table) // 7, table.shape[1] // 7 : -table.shape[1] // 7] = 1
            self._corners = cv2.goodFeaturesToTrack(table, 24, 0.03, 8, mask=middle)
        before, found = self.wobble, find_wobble(table, grey(small), self._corners, self.wobble)
        wobble = before if found is None else found
        far = travel(wobble, STILL, self.backdrop.size)
        if far < ASIDE or travel(wobble, before, self.backdrop.size) > 2 * TREMBLING:
            self._in_place = time
        if far > KNOCKED or time - self._in_place > ASIDE_S:
            self._move(wobble, small)
            return small, wobble
        self.wobble = wobble if far > TREMBLING else STILL
        return small if self.wobble is STILL else _warped(small, wobble[:2], cv2.INTER_LINEAR), None

    def _move(self, homography: np.ndarray, small: Image) -> None:
        self.backdrop.warp(homography, small)
        self.wobble, self._corners = STILL, None

    def _afresh(self, small: Image, time: float) -> Aligned:
        self.backdrop, self.wobble, self._corners = Backdrop(small), STILL, None
        self._fresh, self._blind_since, self._adapted, self._in_place = False, None, time, time
        return Aligned(small, self.backdrop.compare(small), afresh=True)


def _warped(image: Image, affine: np.ndarray, how: int) -> Image:
    flags = how | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, affine, image.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _is_blank(small: Image) -> bool:
    """The lights are off, or something lies over the lens."""
    darkest, lightest, _, _ = cv2.minMaxLoc(cv2.blur(grey(small), (3, 3)))
    return lightest < UNLIT or lightest - darkest < FEATURELESS
