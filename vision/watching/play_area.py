"""The part of the small frame in which hands are followed, and the places in it where people merely sit."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Point
from vision.watching.backdrop import grown

CORE, ZONE, NEARBY = 2.0, 3.0, 6.5  # card widths from the cards in play
FIRST_S, MEMORY_S = 2.5, 10.0  # over which unrest is averaged, at the start and later
OFTEN = 0.3  # of that time


@dataclass(frozen=True)
class PlayArea:
    """Masks around the cards and the deck, each wider than the one before."""

    core: np.ndarray  # a hand here is among the cards
    zone: np.ndarray  # an arm that reaches this far is followed
    nearby: np.ndarray  # changes here are read
    outskirts: np.ndarray  # clear of the cards, towards the picture's edge

    @classmethod
    def around(cls, places: Sequence[Point], shape: tuple[int, ...], unit: float) -> "PlayArea":
        hull = cv2.convexHull(np.array(places).round().astype(np.int32))
        outside = cv2.fillConvexPoly(np.full(shape, 255, np.uint8), hull, 0)
        inner = np.pad(np.ones_like(outside[2:, 2:]), 1)
        widths, from_edge = (cv2.distanceTransform(mask, cv2.DIST_L2, 3) / unit for mask in (outside, inner))
        masks = widths < CORE, widths < ZONE, widths < NEARBY, widths > np.maximum(1.0, 0.5 * from_edge)
        return cls(*(mask * np.uint8(255) for mask in masks))


class Sitters:
    """People who sit in the picture with their cards never settle, and are no arms at work either."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._unrest = np.zeros(shape[:2], np.float32)
        self._seconds = FIRST_S

    def left_out_of(self, area: PlayArea, unsettled: np.ndarray, seconds: float) -> PlayArea:
        self._seconds = min(MEMORY_S, self._seconds + seconds)
        cv2.accumulateWeighted(unsettled & area.outskirts, self._unrest, min(1.0, seconds / self._seconds))
        free = ~(grown(cv2.inRange(self._unrest, np.array(255 * OFTEN), np.array(255.0))) & area.outskirts)
        return PlayArea(area.core & free, area.zone & free, area.nearby & free, area.outskirts)
