"""Undoes a camera's own flips and turns: a phone that swings to portrait, or a mirror switched on in mid-game."""

import cv2
import numpy as np

from vision.cards import Image

Orientation = tuple[bool, int | None]  # whether to swap the axes, then OpenCV's code for a flip
ORIENTATIONS: tuple[Orientation, ...] = tuple((swap, flip) for swap in (False, True) for flip in (None, 0, 1, -1))

GLIMPSE = 48
FAINT_CHANGE, PLAIN_CHANGE = 3, 25  # differences of grey level
CLEARLY = 8  # places that favour a turn, for each that does not


def turned(image: Image, turn: Orientation) -> Image:
    swap, flip = turn
    image = cv2.transpose(image) if swap else image
    return image if flip is None else cv2.flip(image, flip)


class Steadier:
    """Compares each frame with the last, so the picture that it gives on does not change at all."""

    def __init__(self) -> None:
        self._turn = ORIENTATIONS[0]
        self._glimpse: np.ndarray | None = None
        self._shape: tuple[int, ...] = ()

    def steady(self, image: Image) -> Image:
        samples = cv2.resize(image, (2 * GLIMPSE, 2 * GLIMPSE), interpolation=cv2.INTER_LINEAR)
        glimpse = cv2.resize(cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY), None, fx=0.5, fy=0.5)
        self._turn = self._best_turn(glimpse, image.shape[:2])
        image = turned(image, self._turn)
        self._glimpse, self._shape = turned(glimpse, self._turn), image.shape[:2]
        return image

    def _best_turn(self, glimpse: np.ndarray, shape: tuple[int, ...]) -> Orientation:
        last = self._glimpse
        fitting = [turn for turn in ORIENTATIONS if (shape[::-1] if turn[0] else shape) == self._shape]
        if last is None or not fitting:
            return ORIENTATIONS[0]

        if self._turn in fitting and cv2.norm(turned(glimpse, self._turn), last, cv2.NORM_INF) < PLAIN_CHANGE:
            return self._turn
        differences = {turn: cv2.absdiff(turned(glimpse, turn), last).astype(int) for turn in fitting}
        best, second = sorted(fitting, key=lambda turn: differences[turn].sum())[:2]
        # Counted by place, so that an arm that happens to mirror itself cannot outvote the table.
        gains = differences[self._turn if self._turn in fitting else second] - differences[best]
        better, worse = (gains > FAINT_CHANGE).sum(), (gains < -FAINT_CHANGE).sum()
        if better > CLEARLY * (worse + 1) and gains.sum() > differences[best].sum():
            return best
        return self._turn if self._turn in fitting else ORIENTATIONS[0]
