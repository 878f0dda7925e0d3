"""The separate things in a small frame that are not settled table, and where they meet the picture's edge."""

from functools import cached_property

import cv2
import numpy as np

from vision.watching.backdrop import Difference

RIM_PIXELS = 2
SMALLEST_THING = 4  # pixels
RIM_GAP = 3  # pixels of the edge between two places where a thing meets it
ARM_AT_RIM = 30  # pixels of the edge to either side of an arm's middle


class Foreground:
    def __init__(self, difference: Difference, moving: np.ndarray) -> None:
        self.solid, self.linked, self.moving = difference.solid, difference.linked, moving
        count, self.labels, self.stats, _ = cv2.connectedComponentsWithStats(self.linked, ltype=cv2.CV_16U)
        height, width = self.labels.shape
        across, down = np.arange(width), np.arange(height)
        near, right, bottom = (
            min(RIM_PIXELS, width - 1, height - 1),
            max(0, width - 1 - RIM_PIXELS),
            max(0, height - 1 - RIM_PIXELS),
        )
        xs = np.concatenate([across, np.full(height, right), across[::-1], np.full(height, near)])
        ys = np.concatenate([np.full(width, near), down, np.full(width, bottom), down[::-1]])
        self._rim, self._rim_labels = np.column_stack([xs, ys]), self.labels[ys, xs]
        self.attached = set(np.unique(self._rim_labels).tolist()) - {0}
        self.things = [label for label in range(1, count) if self.count(label, self.solid) >= SMALLEST_THING]
        self.attached &= set(self.things)

    @cached_property
    def _stirred(self) -> np.ndarray:
        return cv2.dilate(self.moving, np.ones((11, 11), np.uint8))

    def window(self, label: int) -> tuple[slice, slice]:
        left, top, width, height = self.stats[label, :4]
        return slice(top, top + height), slice(left, left + width)

    def count(self, label: int, mask: np.ndarray) -> int:
        window = self.window(label)
        return int(np.count_nonzero(mask[window][self.labels[window] == label]))

    def is_moving(self, label: int) -> bool:
        return self.count(label, self.moving) > 2 + 0.03 * self.stats[label, cv2.CC_STAT_AREA]

    def mask(self, labels: list[int]) -> np.ndarray:
        mask = np.zeros_like(self.solid)
        for label in labels:
            window = self.window(label)
            mask[window][self.labels[window] == label] = 255
        return mask

    def root(self, label: int, towards: np.ndarray) -> np.ndarray:
        """Of the places where a thing meets the edge, the one from which it runs straightest to that point."""
        on_rim = np.flatnonzero(self._rim_labels == label)
        runs = np.split(on_rim, np.flatnonzero(np.diff(on_rim) > RIM_GAP) + 1)
        samples = np.concatenate([run[len(run) // 2 % 12 :: 12] for run in runs])
        starts = self._rim[samples][:, None]
        xs, ys = (starts + (towards - starts) * np.linspace(0, 1, 24)[:, None]).astype(int).T
        gaps = (self.solid[ys, xs] == 0).mean(axis=0) + (self.linked[ys, xs] == 0).mean(axis=0)
        # What was there before the arm came, such as the place of a shadow that has left, does not lead to its owner.
        still = 1 - self._stirred[ys, xs].mean(axis=0) / 255
        costs = np.hypot(*(starts[:, 0] - towards).T) * (0.15 + gaps + still)
        best = samples[costs.argmin()]
        return self._rim[on_rim[abs(on_rim - best) < ARM_AT_RIM]].mean(axis=0)
