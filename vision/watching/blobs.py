"""The separate things in a small frame that are not settled table."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.cards import Box, Image
from vision.watching.backdrop import DISC, SQUARE, Difference, contrast

SMALLEST = 4  # pixels
MOST = 60


@dataclass(frozen=True, eq=False)
class Blob:
    box: Box
    shape: np.ndarray  # true on its pixels, as large as the box
    points: np.ndarray  # x and y of the pixels that surely belong to it
    rim: np.ndarray  # x and y of its pixels on the edge of the picture
    moving: bool
    still: bool  # in the frame before as well

    @property
    def window(self) -> tuple[slice, slice]:
        return window(self.box)

    @cached_property
    def centre(self) -> np.ndarray:
        return self.points.mean(axis=0)

    def overlap(self, mask: np.ndarray) -> int:
        return int(np.count_nonzero(mask[self.window][self.shape]))

    def paint(self, mask: np.ndarray) -> None:
        mask[self.window][self.shape] = 255

    def is_ghost(self, small: Image, expected: Image) -> bool:
        """Whether something has gone from here, not come: its outline is in the settled table, not in the frame."""
        outline = cv2.morphologyEx(self.shape.astype(np.uint8), cv2.MORPH_GRADIENT, SQUARE) > 0
        if not outline.any():
            return False
        edges = (cv2.dilate(contrast(picture[self.window]), DISC) for picture in (small, expected))
        now, before = (float(np.median(edge[outline])) for edge in edges)
        return now < 0.6 * before


def window(box: Box) -> tuple[slice, slice]:
    return slice(box[1], box[3]), slice(box[0], box[2])


def find_blobs(difference: Difference, moved_before: np.ndarray) -> list[Blob]:
    if not cv2.countNonZero(difference.solid):
        return []
    count, labels, stats, _ = cv2.connectedComponentsWithStats(difference.linked, ltype=cv2.CV_16U)
    height, width = labels.shape
    blobs = []
    for label in sorted(range(1, count), key=lambda label: -stats[label, cv2.CC_STAT_AREA])[:MOST]:
        left, top, wide, tall, area = (int(value) for value in stats[label])
        box = left, top, left + wide, top + tall
        shape = labels[window(box)] == label
        rows, columns = np.nonzero(shape & (difference.solid[window(box)] > 0))
        if len(rows) < SMALLEST:
            continue
        points = np.column_stack([columns + left, rows + top]).astype(np.float32)
        touches = min(left, top, width - box[2], height - box[3]) <= 1
        reach = np.argwhere(shape)[:, ::-1] + np.array((left, top)) if touches else points[:0]
        rim = reach[(reach.min(axis=1) <= 1) | (reach[:, 0] >= width - 2) | (reach[:, 1] >= height - 2)]
        now, before = (np.count_nonzero(mask[window(box)][shape]) for mask in (difference.moving, moved_before))
        enough = 2 + 0.015 * area
        blobs.append(Blob(box, shape, points, rim, bool(now > enough), bool(max(now, before) <= enough)))
    return blobs
