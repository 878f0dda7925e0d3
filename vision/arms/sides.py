"""Where an arm comes from, and what it looks like."""

import cv2
import numpy as np

from vision.arms.cover import AROUND, STRIDE, Cover
from vision.observation import Arm, Colour, bearing_of

PARTS = ((0.4, 2.0), (3.2, 5.5), (6.5, 10.0))  # hand, forearm and upper arm, in card widths from the fingertips
SHORTEST_ARM = 2.5  # card widths that must show of an arm which does not reach the picture's edge
DETOUR = 3  # cells by which a way may be longer than the shortest, and still lie on this arm
LINKED, PLAINLY = 0.3, 0.8  # chances of cover
UNREACHED = 255


def arm_at(cover: Cover, tip: complex, card_width: float) -> Arm | None:
    """Follows the cover from the fingertips to the picture's edge. None where too little of it shows."""
    mask, (rows, columns) = (cover.chances > LINKED).view(np.uint8), cover.chances.shape
    first = min(int(tip.imag / STRIDE), rows - 1), min(int(tip.real / STRIDE), columns - 1)
    outwards = _distances(mask, first)
    at_edge = outwards.copy()
    at_edge[1:-1, 1:-1] = UNREACHED
    if at_edge.min() < UNREACHED:
        ends = np.argwhere(at_edge <= at_edge.min() + 1)
    else:
        reached = np.where(outwards < UNREACHED, outwards, 0)
        if reached.max() * STRIDE < SHORTEST_ARM * card_width:
            return None
        ends = np.argwhere(reached >= reached.max() - 1)
    row, column = ends[np.square(ends - ends.mean(axis=0)).sum(axis=1).argmin()]
    on_arm = outwards.astype(int) + _distances(mask, (row, column)) <= int(outwards[row, column]) + DETOUR
    along = np.where(on_arm & (cover.chances > PLAINLY), outwards * (STRIDE / card_width), -1)
    cells = cover.frame[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    table = np.log(np.array(cv2.mean(cover.frame, cv2.resize(1 - mask, cover.frame.shape[1::-1]))[:3]).mean() + 16)
    colours = tuple(_colour(cells[(along >= near) & (along <= far)], table) for near, far in PARTS)
    root = _at_edge(tip, complex(column + 0.5, row + 0.5) * STRIDE, columns * STRIDE, rows * STRIDE)
    return Arm(bearing_of((root.real, root.imag), cover.frame.shape[1::-1]), colours)


def _distances(mask: np.ndarray, start: tuple[int, int]) -> np.ndarray:
    """In cells, within the mask."""
    reached, distances = np.zeros_like(mask), np.full_like(mask, UNREACHED)
    reached[start], count = 1, 0
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    while (grown := cv2.countNonZero(reached)) > count and (step := int(distances[start])) > 0:
        distances -= reached
        reached, count = reached | (cv2.dilate(reached, AROUND if step % 2 else cross) & mask), grown
    return np.where(reached, distances - distances[start], UNREACHED).astype(np.uint8)


def _at_edge(tip: complex, root: complex, width: int, height: int) -> complex:
    """Where the line through both leaves the picture."""
    way = root - tip or 1
    limits = [
        ((side if step > 0 else 0) - start) / step
        for start, step, side in ((root.real, way.real, width), (root.imag, way.imag, height))
        if step
    ]
    return root + way * min(limits)


def _colour(pixels: np.ndarray, table: float) -> Colour | None:
    return tuple((np.log(pixels.mean(axis=0) + 16) - table).round(2).tolist()) if len(pixels) > 2 else None
