"""Follows each arm from frame to frame, and cuts its movements into visits. Places are in the small frame."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import grown
from vision.watching.blobs import Blob

# Distances are in card widths.
SETTING_OUT = 1.5  # a hand that moves less far only fidgets
STEADY = 0.6
SAME_SHOULDER = 4.0
AWAY = 2.5  # from all cards
RESTING_S = 2.0
LONGEST_S = 15.0
UNSEEN_S = 0.15


@dataclass(frozen=True)
class Glimpse:
    time: float
    small: Image
    points: np.ndarray
    root: np.ndarray
    tip: np.ndarray


@dataclass(eq=False)
class Visit:
    """An arm's way from leaving its rest until it is gone, or at rest again."""

    start: float
    swept: np.ndarray  # where the arm moved; what it only borders on, such as a card just laid, is no part of it
    glimpses: list[Glimpse] = field(default_factory=list)
    end: float | None = None
    rests: bool = False  # it ended with the hand still lying there
    laid: list[int] = field(default_factory=list)
    lifted: list[int] = field(default_factory=list)
    moved: list[int] = field(default_factory=list)
    looked: bool = False  # the table has been read since
    told: bool = False  # it was reported before, and has now left further traces

    def follow(self, homography: np.ndarray) -> None:
        height, width = self.swept.shape
        self.swept = cv2.warpPerspective(self.swept, homography, (width, height), flags=cv2.INTER_NEAREST)
        self.glimpses = [
            Glimpse(
                glimpse.time,
                cv2.warpPerspective(glimpse.small, homography, (width, height), borderMode=cv2.BORDER_REPLICATE),
                moved(glimpse.points, homography).round().clip(0, (width - 1, height - 1)),
                *moved(np.array([glimpse.root, glimpse.tip]), homography),
            )
            for glimpse in self.glimpses
        ]

    def stops(self, unit: float) -> list[np.ndarray]:
        """Roughly where the hand may have changed something."""
        slow = [now.tip for before, now in pairwise(self.glimpses) if math.dist(before.tip, now.tip) < 0.4 * unit]
        deepest = sorted(self.glimpses, key=lambda glimpse: math.dist(glimpse.root, glimpse.tip))[-1:]
        return slow + [glimpse.tip for glimpse in deepest]


@dataclass(eq=False)
class Arm:
    root: np.ndarray  # where it enters the picture, or was first seen
    tip: np.ndarray
    anchor: np.ndarray  # where the hand last lay
    mask: np.ndarray
    seen: float
    steady_since: float
    steady_at: np.ndarray
    has_rested: bool = False
    attached: bool = False  # to the edge of the picture
    area: int = 0
    stirring: int = 0  # frames in a row in which it moved
    deepest: float = 0.0
    largest: int = 0  # its area, in this visit
    farthest_in: float = 0.0  # from the edge of the picture, in this visit
    unmoved: np.ndarray | None = None  # for each pixel, the frames in which it lay still while the arm was busy
    visit: Visit | None = None
    blobs: list[Blob] = field(default_factory=list)

    @property
    def depth(self) -> float:
        return math.dist(self.root, self.tip)

    def is_reaching(self, unit: float) -> bool:
        return self.visit is not None and self.farthest_in > AWAY * unit

    @property
    def inward(self) -> float:
        return float(min(*self.tip, *(self.mask.shape[::-1] - self.tip)))


def moved(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.astype(np.float32).reshape(1, -1, 2), homography)[0]


def fingertips(points: np.ndarray, root: np.ndarray, unit: float) -> np.ndarray:
    """The middle of the part that lies farthest from the shoulder."""
    depths = np.hypot(*(points - root).T)
    far = points[depths >= depths.max() - 0.4 * unit]
    return far[np.hypot(*(far - points[depths.argmax()]).T) <= 1.2 * unit].mean(axis=0)


def distance_to_stretch(points: np.ndarray, start: np.ndarray, end: np.ndarray, beyond: float) -> np.ndarray:
    length = math.dist(start, end)
    direction = (end - start) / max(length, 1e-6)
    along = ((points - start) @ direction).clip(0, length + beyond)
    return np.hypot(*(points - start - along[:, None] * direction).T)


class Arms:
    def __init__(self) -> None:
        self.arms: list[Arm] = []

    @property
    def visits(self) -> list[Visit]:
        """Those under way."""
        return [arm.visit for arm in self.arms if arm.visit]

    def step(
        self, blobs: list[Blob], small: Image, moving: np.ndarray, time: float, unit: float, zone: np.ndarray | None
    ) -> list[Visit]:
        """Returns the visits that are over. `zone` is the outline around the cards and the deck."""
        shares = self._share_out(blobs, small, time, unit)
        over = []
        for arm in list(self.arms):
            points = _locate(arm, shares[arm], moving, time, unit)
            gone = time - arm.seen > UNSEEN_S
            if points is not None:
                _extend(arm, Glimpse(time, small, points, arm.root, arm.tip), moving, unit, zone)
            if arm.visit and (gone or _is_done(arm, arm.visit, time, unit, zone)):
                arm.visit.end = arm.seen
                over.append(arm.visit)
                arm.visit, arm.anchor, arm.has_rested = None, arm.tip, True
            if gone:
                self.arms.remove(arm)
        return over

    def follow(self, homography: np.ndarray) -> None:
        self.arms = [arm for arm in self.arms if arm.visit or arm.has_rested]  # the rest may be the knock's own traces
        for arm in self.arms:
            arm.root, arm.tip, arm.anchor, arm.steady_at = moved(
                np.array([arm.root, arm.tip, arm.anchor, arm.steady_at]), homography
            )

    def drop(self) -> list[Visit]:
        """Ends every visit now."""
        for arm in self.arms:
            if arm.visit:
                arm.visit.end = arm.seen
        over, self.arms = self.visits, []
        return over

    def _share_out(
        self, blobs: list[Blob], small: Image, time: float, unit: float
    ) -> dict[Arm, list[tuple[Blob, np.ndarray]]]:
        shares: dict[Arm, list[tuple[Blob, np.ndarray]]] = {arm: [] for arm in self.arms}
        for blob in blobs:
            owners = self._owners(blob, unit)
            if not owners and blob.moving:
                root = blob.rim.mean(axis=0) if len(blob.rim) else _outermost(blob.points, small)
                owners = [Arm(root, blob.centre, root, np.zeros(small.shape[:2], np.uint8), time, time, root)]
                self.arms += owners
                shares[owners[0]] = []
            if len(owners) == 1:
                shares[owners[0]].append((blob, blob.points))
            elif owners:
                gaps = [distance_to_stretch(blob.points, arm.root, arm.tip, 2 * unit) for arm in owners]
                # A hand that only fidgets keeps what it had, and does not creep along another's arm.
                gaps = [
                    gap
                    if arm.is_reaching(unit)
                    else np.where(np.hypot(*(blob.points - arm.root).T) < SAME_SHOULDER * unit, gap, np.inf)
                    for arm, gap in zip(owners, gaps, strict=True)
                ]
                nearest = np.argmin(gaps, axis=0)
                for index in np.unique(nearest):
                    shares[owners[index]].append((blob, blob.points[nearest == index]))
        return shares

    def _owners(self, blob: Blob, unit: float) -> list[Arm]:
        """Arms that cross make one blob, which each of them enters from its own side."""
        overlapping = [arm for arm in self.arms if blob.overlap(arm.mask)]
        near = SAME_SHOULDER * unit
        entering = [arm for arm in self.arms if len(blob.rim) and np.hypot(*(blob.rim - arm.root).T).min() < near]
        owners: list[Arm] = []
        for arm in sorted(entering, key=lambda arm: (not arm.is_reaching(unit), arm not in overlapping)):
            if (arm in overlapping or blob.moving) and all(math.dist(arm.root, one.root) > near for one in owners):
                owners.append(arm)
        if owners or overlapping or not blob.moving:
            return (
                owners or sorted(overlapping, key=lambda arm: (not arm.is_reaching(unit), -blob.overlap(arm.mask)))[:1]
            )
        if len(blob.rim):
            return []
        # A sleeve of the table's colour leaves its hand afloat.
        gaps = {
            arm: distance_to_stretch(blob.points, arm.root, arm.tip, 4 * unit).min()
            for arm in self.arms
            if arm.visit or not arm.has_rested
        }
        return sorted((arm for arm in gaps if gaps[arm] < 2 * unit), key=gaps.__getitem__)[:1]


def _locate(
    arm: Arm, shares: list[tuple[Blob, np.ndarray]], moving: np.ndarray, time: float, unit: float
) -> np.ndarray | None:
    """What lies still while the rest of the arm moves, or when it has gone, was left behind."""
    rims = [blob.rim[np.hypot(*(blob.rim - arm.root).T) < 1.5 * SAME_SHOULDER * unit] for blob, _ in shares]
    rim = np.concatenate(rims) if rims else np.empty((0, 2))
    area = sum(len(points) for _, points in shares)
    shrinking = area < 0.88 * arm.area or (arm.visit is not None and area < 0.5 * arm.largest)
    shares = [
        (blob, points)
        for (blob, points), own in zip(shares, rims, strict=True)
        if len(own) or blob.moving or not (shrinking or _was_left(arm, points))
    ]
    area = sum(len(points) for _, points in shares)
    arm.blobs = []
    if not shares or (arm.attached and not len(rim) and area < 0.4 * arm.area):
        return None
    points = np.concatenate([points for _, points in shares])
    columns, rows = points.astype(int).T
    arm.blobs, arm.seen, arm.area, arm.attached = [blob for blob, _ in shares], time, area, bool(len(rim))
    before, arm.mask = arm.mask, np.zeros_like(arm.mask)
    arm.mask[rows, columns] = 255
    arm.stirring = arm.stirring + 1 if any(blob.moving for blob in arm.blobs) else 0
    # A patterned sleeve shimmers without going anywhere, so the outline has to change as well.
    busy = (
        min(int(np.count_nonzero(moving[rows, columns])), cv2.countNonZero(before ^ arm.mask))
        > 0.5 * unit**2 + 0.1 * area
    )
    if busy or arm.unmoved is None:
        counted = arm.mask & 1 if arm.unmoved is None else cv2.add(arm.unmoved, arm.mask & 1)
        arm.unmoved = counted & arm.mask & ~grown(moving)
    arm.unmoved &= ~moving
    own = points[arm.unmoved[rows, columns] < 2]
    if len(rim):
        arm.root = rim.mean(axis=0)
    arm.tip = fingertips(own if len(own) else points, arm.root, unit)
    if busy or math.dist(arm.tip, arm.steady_at) > STEADY * unit:
        arm.steady_at, arm.steady_since = arm.tip, time
    return points


def _was_left(arm: Arm, points: np.ndarray) -> bool:
    if arm.unmoved is None:
        return False
    columns, rows = points.astype(int).T
    beyond_the_hand = arm.depth < 0.6 * arm.deepest < np.hypot(*(points - arm.root).T).min()
    return bool(beyond_the_hand or np.count_nonzero(arm.unmoved[rows, columns]) > 0.8 * len(points))


def _extend(arm: Arm, glimpse: Glimpse, moving: np.ndarray, unit: float, zone: np.ndarray | None) -> None:
    if arm.visit is None:
        if arm.has_rested and _is_away(arm, unit, zone) and arm.depth < math.dist(arm.root, arm.anchor):
            arm.anchor = arm.tip  # still drawing back
        gone = math.dist(arm.tip, arm.anchor) / unit
        if arm.stirring < 2 or gone < SETTING_OUT or (gone < 2 * SETTING_OUT and _is_away(arm, unit / 2, zone)):
            return
        arm.visit = Visit(glimpse.time, np.zeros_like(arm.mask))
        arm.deepest, arm.farthest_in, arm.largest = 0.0, 0.0, 0
    arm.deepest, arm.farthest_in = max(arm.deepest, arm.depth), max(arm.farthest_in, arm.inward)
    arm.largest = max(arm.largest, arm.area)
    arm.visit.glimpses.append(glimpse)
    arm.visit.swept |= arm.mask & grown(moving)


def _is_done(arm: Arm, visit: Visit, time: float, unit: float, zone: np.ndarray | None) -> bool:
    visit.rests = time - max(arm.steady_since, visit.start) > RESTING_S
    latest = max(math.dist(glimpse.root, glimpse.tip) for glimpse in visit.glimpses[-2:])
    drew_back = arm.deepest - latest > AWAY * unit
    home = math.dist(arm.tip, arm.anchor) < SETTING_OUT * unit
    # An arm that leaves may hand its place to whatever else stirs at the picture's edge, such as the other hand.
    left = arm.inward < min(2 * unit, 0.4 * arm.farthest_in) and arm.depth < 0.8 * arm.deepest
    withdrawn = (left or (drew_back and (home or _is_away(arm, unit, zone)))) and arm.area < 0.7 * arm.largest
    return withdrawn or visit.rests or time - visit.start > LONGEST_S


def _is_away(arm: Arm, unit: float, zone: np.ndarray | None) -> bool:
    return zone is not None and cv2.pointPolygonTest(zone, arm.tip.tolist(), True) < -AWAY * unit


def _outermost(points: np.ndarray, small: Image) -> np.ndarray:
    half = np.array(small.shape[1::-1]) / 2
    return points[np.abs(points / half - 1).max(axis=1).argmax()]
