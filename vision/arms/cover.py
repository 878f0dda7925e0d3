"""What people cover of the table, and where their fingertips are, by a small network.

It compares each frame with the table as it was last seen. That picture takes in whatever is not covered, so light,
shadows and new cards need no rule of their own, and a fault in it heals once the place shows again.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.cards import Image
from vision.reading.network import load_network

MODEL = Path(__file__).parent / "models" / "cover.onnx"
SMALL_SIDE = 256  # pixels along the small frame's longer side
STRIDE = 4  # pixels of the small frame to a cell of the network's answer
BLOCK = 32  # the network takes sides that are a multiple of this
COVERED, MAYBE_COVERED = 0.5, 0.25  # chances
FAINTEST_TIP = 0.25
STILL_LEVELS = 5  # of 255: a cell that changes less has not moved
FURNITURE_S = 15.0  # what has not moved for this long is part of the table
AT_REST_S, MOVING_SHARE = 0.5, 0.1
AROUND = np.ones((3, 3), np.uint8)
_LOG = (np.log(np.arange(256) + 16.0) - 4.6).astype(np.float32)


def planes_of(frame: Image, remembered: Image) -> np.ndarray:
    """In logarithms, where a change of light is a constant."""
    now, before = (cv2.LUT(picture, _LOG) for picture in (frame, remembered))
    return np.array([[*cv2.split(now), *cv2.split(2 * (now - before))]])


@dataclass(frozen=True, eq=False)
class Cover:
    """Places are in pixels of the small frame, as complex numbers."""

    frame: Image
    remembered: Image
    chances: np.ndarray  # for each cell, that somebody covers it
    tips: tuple[complex, ...]

    @property
    def mask(self) -> np.ndarray:
        return (self.chances > COVERED).view(np.uint8)


class CoverFinder:
    def __init__(self) -> None:
        self._network = load_network(MODEL)
        self._cover: Cover | None = None
        self._found = 0.0  # when

    def begin(self, frame: Image, time: float) -> None:
        """Takes this frame for the table."""
        self._remembered, self._cover = frame.copy(), None
        self._stirred = np.full((frame.shape[0] // STRIDE, frame.shape[1] // STRIDE), time)

    def see(self, frame: Image, time: float) -> Cover:
        """The frame's sides are a multiple of STRIDE."""
        (rows, columns), last = self._stirred.shape, self._cover
        if last:
            motion = cv2.resize(cv2.absdiff(frame, last.frame), (columns, rows), interpolation=cv2.INTER_AREA)
            moving = np.maximum.reduce(cv2.split(motion)) > STILL_LEVELS
            self._stirred[cv2.dilate(moving.view(np.uint8), AROUND) > 0] = time
        if last and not moving.any() and time < self._found + AT_REST_S:
            cover = last
        else:
            padding = 0, -frame.shape[0] % BLOCK, 0, -frame.shape[1] % BLOCK, cv2.BORDER_REPLICATE
            planes = planes_of(cv2.copyMakeBorder(frame, *padding), cv2.copyMakeBorder(self._remembered, *padding))
            chances, heat = 0.5 + 0.5 * np.tanh(self._network(planes)[0, :, :rows, :columns] / 2)
            self._cover = cover = Cover(frame, self._remembered, chances, _peaks(heat))
            self._found = time
        self._remember(frame, cover, time)
        return cover

    def _remember(self, frame: Image, cover: Cover, time: float) -> None:
        """What still moves is taken in slowly, in case it is a part of somebody that the network has missed."""
        hidden = cv2.dilate((cover.chances > MAYBE_COVERED).view(np.uint8), AROUND) > 0
        still_for = time - self._stirred
        shares = np.where(hidden, still_for > FURNITURE_S, np.where(still_for > AT_REST_S, 1, MOVING_SHARE))
        shares = cv2.resize(shares.astype(np.float32), frame.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        self._remembered = cv2.blendLinear(frame, self._remembered, shares, 1 - shares)


def _peaks(heat: np.ndarray) -> tuple[complex, ...]:
    peaks = []
    for row, column in np.argwhere((heat > FAINTEST_TIP) & (heat == cv2.dilate(heat, np.ones((5, 5), np.uint8)))):
        top, left = max(0, row - 1), max(0, column - 1)
        weights = heat[top : row + 2, left : column + 2] ** 2
        downs, acrosses = np.indices(weights.shape)
        middle = complex((weights * (acrosses + 1j * downs)).sum() / weights.sum())
        peaks.append((complex(left + 0.5, top + 0.5) + middle) * STRIDE)
    return tuple(peaks)
