"""Finds the hands over the cards in each frame, and joins them into visits. Places are in the small frame."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.cards import Image
from vision.watching.backdrop import grown
from vision.watching.drift import moved
from vision.watching.foreground import Foreground
from vision.watching.play_area import PlayArea

# In card widths
SMALLEST_HAND, WHOLE_HAND = 0.25, 3.2  # squared
STEADY = 0.5
BUSY = 0.6  # squared
SAME_SHOULDER, FAR_SHOULDER = 4.0, 12.0
DRAWN_BACK = 3.0
OWN_HAND, IN_A_FRAME = 2.5, 6.0  # from the fingertips in the frame before
AMONG_THE_CARDS = 2.0  # squared
SAME_ARM = 0.3  # the share of it that lies where it lay in the frame before
# How long a hand lies still before its visit is over: among the cards, and if it was never seen on its way
RESTING_S, APPEARED_S = 3.0, 1.2
LEFT_BEHIND_S = 0.9
LEAVING_FRAMES = 3
LONGEST_S = 20.0
UNSEEN_S = 0.15
VOTES = 30  # frames
FINGERS_LONG = 0.4  # card widths back from the farthest point
FINGERS_WIDE = 1.2  # card widths to either side of it
JUST_SEEN_S = 0.3
JUST_JOINED_S = 0.7
SHRUNK = 0.65  # of its pixels: with fewer, the arm has left and this is what it laid
ARRIVAL_S = 0.15  # the least for which a hand that was seen to come has moved


@dataclass(frozen=True)
class Hand:
    """An arm as far as it lies over the cards, in one frame."""

    time: float
    small: Image
    points: np.ndarray  # x and y of its pixels
    root: np.ndarray | None  # where it enters the picture; None if nothing is seen to join it to the edge
    tip: np.ndarray
    moving: bool
    busy: bool  # so much of it moves that the arm is at work


@dataclass(eq=False)
class Visit:
    """An arm's way in, until it is gone or at rest."""

    hands: list[Hand]
    swept: np.ndarray  # the mask of where it has been
    over: bool = False
    engaged: bool = False  # the hand has been among the cards
    withdrawn: int = 0  # for how many frames it has been back where it came from
    rests: bool = False  # it ended with the hand still lying there
    laid: list[int] = field(default_factory=list)

    @property
    def start(self) -> float:
        return self.hands[0].time

    @property
    def end(self) -> float:
        return self.hands[-1].time

    @property
    def root(self) -> np.ndarray | None:
        """Where the arm has mostly entered the picture. A body that leans in, or another arm, can mislead a frame."""
        roots = np.array([hand.root for hand in rooted(self.hands)[:VOTES]])
        return roots[np.abs(roots[:, None] - roots).sum(axis=(1, 2)).argmin()] if len(roots) else None

    def overlap(self, hand: Hand) -> float:
        last, mask = self.hands[-1].points, np.zeros_like(self.swept)
        mask[last[:, 1], last[:, 0]] = 255
        return np.count_nonzero(grown(mask)[hand.points[:, 1], hand.points[:, 0]]) / min(len(last), len(hand.points))

    def is_at_work(self, unit: float) -> bool:
        """Someone who sits close to the cards and sways is not."""
        first = self.hands[0]
        return any(hand.busy or (hand.root is None and math.dist(first.tip, hand.tip) > unit) for hand in self.hands)

    def steady_for(self, unit: float, *, whole_arm: bool) -> float:
        last = self.hands[-1]
        stirred = (
            hand
            for hand in reversed(self.hands)
            if (whole_arm and hand.busy) or (hand.moving and math.dist(hand.tip, last.tip) > STEADY * unit)
        )
        return last.time - next(stirred, self.hands[0]).time

    def follow(self, homography: np.ndarray) -> None:
        height, width = self.swept.shape
        self.swept = cv2.warpPerspective(self.swept, homography, (width, height), flags=cv2.INTER_NEAREST)
        self.hands = [
            replace(
                hand,
                small=cv2.warpPerspective(hand.small, homography, (width, height), borderMode=cv2.BORDER_REPLICATE),
                points=moved(hand.points, homography).round().clip(0, (width - 1, height - 1)).astype(np.int32),
                tip=moved(hand.tip, homography)[0],
            )
            for hand in self.hands
        ]


def rooted(hands: Sequence[Hand]) -> list[Hand]:
    """The frames that show where an arm comes from. A shadow can tie a card that lies still to any edge."""
    joined = [hand for hand in hands if hand.root is not None]
    return [hand for hand in joined if hand.busy] or joined


def fingertips(points: np.ndarray, root: np.ndarray, unit: float) -> np.ndarray:
    """The middle of the part that lies farthest from the shoulder."""
    places = points.astype(np.float32).view(np.complex64)[:, 0]
    depths = abs(places - np.complex64(complex(*root)))
    far = places[depths >= depths.max() - FINGERS_LONG * unit]
    tip = far[abs(far - places[depths.argmax()]) <= FINGERS_WIDE * unit].mean()
    return np.array([tip.real, tip.imag], float)


class Arms:
    def __init__(self) -> None:
        self.visits: list[Visit] = []  # under way

    def step(self, things: Foreground, area: PlayArea, small: Image, time: float, unit: float) -> list[Visit]:
        """Returns the visits that are over."""
        core = area.core
        found = self._matched(_hands(things, area, small, time, unit), things, unit)
        for visit in self.visits:
            if visit in found:
                _extend(visit, found[visit], unit)
            x, y = visit.hands[-1].tip.astype(int).clip(0, np.array(core.shape[::-1]) - 1)
            across, down = visit.hands[-1].points.T
            inside = bool(core[y, x] or np.count_nonzero(core[down, across]) > AMONG_THE_CARDS * unit**2)
            visit.engaged = visit.engaged or (inside and visit.is_at_work(unit))
            visit.withdrawn = visit.withdrawn + 1 if not core[y, x] and _has_drawn_back(visit, unit) else 0
            visit.rests = visit in found and not visit.withdrawn and _is_at_rest(visit, unit)
            visit.over = visit.rests or time - visit.end > UNSEEN_S or visit.withdrawn > LEAVING_FRAMES
        over = [visit for visit in self.visits if visit.over]
        self.visits = [visit for visit in self.visits if not visit.over]
        return over

    def drop(self) -> list[Visit]:
        """Ends every visit now."""
        over, self.visits = self.visits, []
        return over

    def _matched(self, hands: list[Hand], things: Foreground, unit: float) -> dict[Visit, list[Hand]]:
        """An arm is known by its shoulder, or else by where it just was. Two that touch are told apart."""
        found: dict[Visit, list[Hand]] = {}
        hands.sort(key=lambda hand: (hand.root is None, not hand.moving))
        by_shoulder = [self._from_there(hand, unit) for hand in hands]
        for hand, own in zip(hands, by_shoulder, strict=True):
            free = [one for one in self.visits if one not in found and one not in by_shoulder]
            is_arm = hand.moving or hand.root is not None
            there = [one for one in free if is_arm and one.overlap(hand) > SAME_ARM]
            there.sort(key=lambda one: -len(one.hands))
            visit = own or next(iter(there), None) or self._afloat(hand, found, unit)
            if visit and (other := next((one for one in there if _are_two(visit, one, things, unit)), None)):
                for one, part in _parted(hand, (visit, other), unit):
                    found.setdefault(one, []).append(part)
            elif visit:
                found.setdefault(visit, []).append(hand)
            elif is_arm:
                self.visits.append(Visit([hand], np.zeros_like(things.solid)))
                found[self.visits[-1]] = [hand]
                by_shoulder[:] = [
                    one or self._from_there(each, unit) for one, each in zip(by_shoulder, hands, strict=True)
                ]
        return found

    def _from_there(self, hand: Hand, unit: float) -> Visit | None:
        def apart(visit: Visit) -> float:
            roots = (root for root in (visit.root, visit.hands[-1].root) if root is not None and hand.root is not None)
            return min((math.dist(hand.root, root) for root in roots), default=math.inf)  # type: ignore[arg-type]

        nearest = min(self.visits, key=apart, default=None)
        return nearest if nearest and apart(nearest) < SAME_SHOULDER * unit else None

    def _afloat(self, hand: Hand, found: dict[Visit, list[Hand]], unit: float) -> Visit | None:
        """For a hand or a visit that nothing is seen to join to the edge, as under a sleeve of the table's colour."""

        def apart(visit: Visit) -> float:
            last = visit.hands[-1]
            if hand.root is not None and visit.root is not None:
                return math.inf
            if not hand.moving and hand.root is None:  # a card that was left behind, unless the hand is afloat
                followed = len(visit.hands) > 2 and (last.root is None or hand.time - last.time < JUST_SEEN_S)
                joined = [
                    one for one in visit.hands[-8:] if one.root is not None and hand.time - one.time < JUST_JOINED_S
                ]
                shrunk = any(len(hand.points) < SHRUNK * len(one.points) for one in joined)
                gap = float(np.hypot(*(hand.points - last.tip).T).min())
                return gap / (0.4 * unit) if followed and not shrunk and visit not in found else math.inf
            # An arm that has been found already takes only what can be its own hand.
            within = OWN_HAND if visit in found and hand.time - last.time < UNSEEN_S else IN_A_FRAME
            return float(np.hypot(*(hand.points[::5] - last.tip).T).min()) / (within * unit)

        nearest = min(self.visits, key=apart, default=None)
        return nearest if nearest and apart(nearest) < 1 else None


def _are_two(visit: Visit, other: Visit, things: Foreground, unit: float) -> bool:
    """They come from different shoulders, and both arms are still there."""
    if visit.root is None or other.root is None or math.dist(visit.root, other.root) < 1.5 * SAME_SHOULDER * unit:
        return False
    lines = (np.linspace(one.root, one.hands[-1].tip, 12)[2:9].astype(int).T for one in (visit, other))  # type: ignore[arg-type]
    return min(len(visit.hands), len(other.hands)) > 1 and all(things.linked[ys, xs].mean() > 127 for xs, ys in lines)


def _parted(hand: Hand, visits: Sequence[Visit], unit: float) -> Iterator[tuple[Visit, Hand]]:
    """Each point goes to the arm that lay nearest to it."""
    gaps = []
    for visit in visits:
        way, offsets = visit.hands[-1].tip - visit.root, hand.points - visit.root
        along = (offsets @ way / max(way @ way, 1.0)).clip(0, 1)
        gaps.append(np.hypot(*(offsets - along[:, None] * way).T))
    nearest = np.argmin(gaps, axis=0)
    for number, visit in enumerate(visits):
        points, root = hand.points[nearest == number], visit.root
        if len(points) > SMALLEST_HAND * unit**2 and root is not None:
            yield visit, replace(hand, points=points, root=root, tip=fingertips(points, root, unit))


def _hands(things: Foreground, area: PlayArea, small: Image, time: float, unit: float) -> list[Hand]:
    if cv2.countNonZero(things.solid & area.zone) < 0.5 * SMALLEST_HAND * unit**2:
        return []
    count, labels, stats, _ = cv2.connectedComponentsWithStats(things.linked & area.nearby, ltype=cv2.CV_16U)
    hands = []
    for piece in range(1, count):
        left, top, width, height, pixels = stats[piece]
        if pixels < SMALLEST_HAND * unit**2:
            continue
        window = np.s_[top : top + height, left : left + width]
        own = (labels[window] == piece) * things.solid[window]
        if (
            cv2.countNonZero(own) < SMALLEST_HAND * unit**2
            or not (inside := cv2.moments(own & area.zone[window]))["m00"]
        ):
            continue
        points = cv2.findNonZero(own).reshape(-1, 2) + np.array([left, top], np.int32)
        middle = np.array([left + inside["m10"] / inside["m00"], top + inside["m01"] / inside["m00"]])
        label = int(things.labels[points[0, 1], points[0, 0]])
        root = things.root(label, middle) if label in things.attached else None
        stirring = cv2.countNonZero(own & things.moving[window])
        moving, busy = stirring > 2 + 0.08 * len(points), stirring > BUSY * unit**2
        tip = middle if root is None else fingertips(points, root, unit)
        hands.append(Hand(time, small, points, root, tip, moving, busy))
    return hands


def _extend(visit: Visit, parts: list[Hand], unit: float) -> None:
    """An arm may show in several parts: a head and a hand, or a hand and what it has just let go of."""
    points, first = np.concatenate([part.points for part in parts]), parts[0]
    if visit.end == first.time:
        visit.hands.pop()
    known = visit.root
    is_misled = first.root is not None and known is not None and math.dist(first.root, known) > FAR_SHOULDER * unit
    root = known if first.root is None or is_misled else first.root
    tip = first.tip if root is None or (root is first.root and len(parts) == 1) else fingertips(points, root, unit)
    busy = any(part.busy for part in parts)
    visit.hands.append(replace(first, points=points, root=root if is_misled else first.root, tip=tip, busy=busy))
    visit.swept[points[:, 1], points[:, 0]] = 255


def _has_drawn_back(visit: Visit, unit: float) -> bool:
    root = visit.root
    depths = [math.dist(hand.tip, root) for hand in visit.hands] if visit.engaged and root is not None else [0.0]
    return max(depths) - depths[-1] > DRAWN_BACK * unit and depths[-1] < depths[0] + 2 * unit


def _is_at_rest(visit: Visit, unit: float) -> bool:
    # A card that it has laid may pass for its fingertips, so the rest of an arm at work has to be still as well.
    steady = visit.steady_for(unit, whole_arm=visit.engaged and visit.hands[-1].root is not None)
    came = steady < visit.end - visit.start - ARRIVAL_S
    if visit.engaged and steady > LEFT_BEHIND_S and len(visit.hands[-1].points) < WHOLE_HAND * unit**2:
        return True  # only what it laid is there, tied to someone by a shadow
    return steady > (RESTING_S if came and visit.engaged else APPEARED_S) or visit.end - visit.start > LONGEST_S
