"""Notices that the whole picture has moved, and finds by how much."""

import cv2
import numpy as np

from vision.cards import Image
from vision.observation import Shift
from vision.watching.backdrop import above, contrast, grey

CELL = 20  # pixels
FEWEST_POINTS = 8
STILL = np.eye(3)
UNMOVED = 0.12  # pixels
WOBBLE_ZOOM = 0.01  # the most by which a wobble changes the scale
LEAST_UPSET = 0.01  # of the picture
CELL_DETAIL = 8  # of 255: the share of a cell that has to be edges
CELL_UPSET = 0.1  # of a cell's edges
MUCH_BETTER = 0.7  # of the misfit of standing still
KNOCK_ZOOMS = (0.7, 1.4)  # the least and the most
POINTS_FOR_A_TILT = 40


def moved(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.astype(np.float32).reshape(1, -1, 2), homography)[0]


def travel(one: np.ndarray, other: np.ndarray, size: tuple[int, int]) -> float:
    """By how many pixels two maps differ, in the middle part of the picture."""
    points = np.array([(0.25, 0.25), (0.75, 0.75)]) * size
    return float(np.abs(moved(points, one) - moved(points, other)).max())


def find_wobble(table: np.ndarray, seen: np.ndarray, corners: np.ndarray | None, last: np.ndarray) -> np.ndarray | None:
    """The small shift and turn from one grey picture to the other, if most of its corners agree."""
    if corners is None or len(corners) < FEWEST_POINTS:
        return None
    old = corners.reshape(-1, 2)
    new, found, _ = cv2.calcOpticalFlowPyrLK(
        table,
        seen,
        old,
        moved(old, last),
        winSize=(9, 9),
        maxLevel=1,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        criteria=(3, 8, 0.03),
    )
    kept = found.ravel() > 0
    if np.count_nonzero(np.abs(new - old).max(axis=1)[kept] < UNMOVED) > len(old) / 2:
        return STILL
    if np.count_nonzero(kept) < FEWEST_POINTS:
        return None
    affine, agree = cv2.estimateAffinePartial2D(old[kept], new[kept], ransacReprojThreshold=0.4, maxIters=50)
    if affine is None or agree.sum() < max(6, 0.4 * len(old)) or abs(np.hypot(*affine[0, :2]) - 1) > WOBBLE_ZOOM:
        return None
    return np.vstack([affine, (0, 0, 1)])


def upset_share(expected: Image, rough: np.ndarray) -> float:
    """Of the parts of the picture that show any detail, the share that differs from the settled table."""
    if cv2.countNonZero(rough) < LEAST_UPSET * rough.size:
        return 0.0
    cells = max(1, rough.shape[1] // CELL), max(1, rough.shape[0] // CELL)
    edges = above(contrast(expected), 25)
    detail, upset = (cv2.resize(mask, cells, interpolation=cv2.INTER_AREA) for mask in (edges, edges & rough))
    detailed = detail > CELL_DETAIL
    return int(np.count_nonzero(detailed & (upset > CELL_UPSET * detail))) / max(4, int(np.count_nonzero(detailed)))


def find_drift(expected: Image, small: Image) -> np.ndarray | None:
    """The homography from the settled table to this frame, if it explains the frame much better than standing still."""
    before, after = _levelled(expected), _levelled(small)
    corners = cv2.goodFeaturesToTrack(before, 150, 0.03, 5)
    if corners is None or len(corners) < FEWEST_POINTS:
        return None
    corners = corners.reshape(-1, 2)
    # A patterned cloth fits itself in many places, so several starts compete.
    leap, _ = cv2.phaseCorrelate(before.astype(np.float32), after.astype(np.float32))
    starts = [corners, corners + np.array(leap, np.float32), _by_features(before, after, corners)]
    fits = [
        fit for start in starts if start is not None and (fit := _refine(before, after, corners, start)) is not None
    ]
    best = min(fits, key=lambda fit: _misfit(before, after, fit), default=None)
    return (
        best
        if best is not None and _misfit(before, after, best) < MUCH_BETTER * _misfit(before, after, np.eye(3))
        else None
    )


def as_shift(homography: np.ndarray, size: tuple[int, int], scale: float) -> Shift:
    """The affine map in frame pixels that agrees with it around the middle of the picture."""
    points = np.array([(0.3, 0.3), (0.7, 0.3), (0.5, 0.75)], np.float32) * np.array(size, np.float32)
    before, after = points * np.float32(scale), moved(points, homography) * np.float32(scale)
    a, b, c, d, e, f = cv2.getAffineTransform(before, after).ravel().tolist()
    return a, b, c, d, e, f


def _levelled(picture: Image) -> np.ndarray:
    """Without the light, which may have changed as well."""
    plain = cv2.add(grey(picture), 8)
    return cv2.divide(plain, cv2.blur(plain, (25, 25)), scale=110)


def _by_features(before: np.ndarray, after: np.ndarray, corners: np.ndarray) -> np.ndarray | None:
    finder = cv2.ORB.create(400, nlevels=1, edgeThreshold=16, patchSize=23, fastThreshold=10)
    (old, old_looks), (new, new_looks) = (finder.detectAndCompute(picture, None) for picture in (before, after))
    if len(old) < FEWEST_POINTS or len(new) < FEWEST_POINTS:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
    if len(matches) < FEWEST_POINTS:
        return None
    pairs = np.array([(old[match.queryIdx].pt, new[match.trainIdx].pt) for match in matches], np.float32)
    affine, _ = cv2.estimateAffinePartial2D(pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=2)
    return None if affine is None else (corners @ affine[:, :2].T + affine[:, 2]).astype(np.float32)


def _refine(before: np.ndarray, after: np.ndarray, corners: np.ndarray, start: np.ndarray) -> np.ndarray | None:
    tracked, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, start.copy(), winSize=(11, 11), maxLevel=1, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
    )
    old, new = corners[found.ravel() > 0], tracked.reshape(-1, 2)[found.ravel() > 0]
    if len(old) < FEWEST_POINTS:
        return None
    affine, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=1.0)
    if affine is None or agree.sum() < max(FEWEST_POINTS, 0.25 * len(corners)):
        return None
    if not KNOCK_ZOOMS[0] < np.hypot(*affine[0, :2]) < KNOCK_ZOOMS[1]:
        return None
    if agree.sum() >= POINTS_FOR_A_TILT:
        homography, _ = cv2.findHomography(old, new, cv2.RANSAC, 1.0)
        if homography is not None:
            return homography
    return np.vstack([affine, (0, 0, 1)])


def _misfit(before: np.ndarray, after: np.ndarray, homography: np.ndarray) -> float:
    size = before.shape[1], before.shape[0]
    warped = cv2.warpPerspective(before, homography, size, borderMode=cv2.BORDER_REPLICATE)
    return float(cv2.absdiff(cv2.blur(warped, (2, 2)), cv2.blur(after, (2, 2))).clip(3, 30).mean()) - 2.9
