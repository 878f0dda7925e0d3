"""Sums up a visit once it is over: where the arm came from, where its hand paused, and what it did at the deck."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from vision.cards import Image, Point
from vision.observation import Colour, Deck, Pause, Reach, apart, bearing_of
from vision.watching.arms import SMALLEST_HAND, WHOLE_HAND, Hand, Visit, fingertips, rooted
from vision.watching.backdrop import above

# In card widths
SLOW = 3.5  # a second
ONE_PAUSE = 0.55
IN_THE_FINGERS = 1.6
ARM_PARTS = (1.0, 2.5, 4.0, 5.5, 7.5, 10.0)  # their bounds, from the fingertips
ON_ITS_WAY, COLOUR_FRAMES = 3, 8  # frames
DARK = 10.0  # grey levels of noise, below which colours mean little
AT_THE_EDGE = 0.35  # of the picture, from its middle
SHORTEST_PAUSE_S = 0.2  # in which a card can be picked up
OFF_THE_DECK = 0.5  # card widths
AT_THE_DECK = 0.3  # the probability from which a pause counts as one there
TOO_LIKE_THE_BACK = 0.3  # card widths squared: a hand with more of the back's colour could hide a card
BACK_SHADE = 0.35  # the logarithm by which a back's light may differ from the deck's
BACK_HUE = 0.15  # and any one of its colours
SMALLEST_ARM_PART = 0.5  # card widths squared


def summed_up(visit: Visit, settled: Image, unit: float, scale: float, interval: float) -> tuple[Reach, list[Hand]]:
    """The reach, with nothing yet about the deck; and the hand in each frame, less the cards that it laid or lifted."""
    root = _shoulder(visit)
    hands = [bare for hand in visit.hands if (bare := _bare(hand, settled, root, unit))]
    if not hands:
        return Reach(None, visit.start, visit.end, laid=tuple(visit.laid), interval=interval), []
    pauses = _pauses(hands, root, unit, scale, interval)
    bearing = _bearing(hands, root, settled.shape[1::-1])
    reach = Reach(bearing, hands[0].time, hands[-1].time, pauses, laid=tuple(visit.laid), interval=interval)
    stayed = visit.rests and len(visit.hands[-1].points) > WHOLE_HAND * unit**2
    return replace(reach, stayed=stayed, colours=_colours(hands, root, unit)), hands


def with_deck(
    reach: Reach,
    hands: Sequence[Hand],
    deck: Deck,
    radius: float,
    back: np.ndarray,
    laid: Sequence[Point],
    scale: float,
) -> Reach:
    """`back` is the deck's colour, and `laid` is where this hand left cards."""
    middle, unit = np.array(deck.centre) / scale, deck.width / scale
    laid = [place for place in laid if math.dist(place, deck.centre) > OFF_THE_DECK * deck.width]
    stays = []
    for pause in reach.pauses:
        away = math.dist(pause.place, deck.centre) / deck.width
        rival = min((math.dist(pause.place, place) / deck.width for place in laid), default=math.inf)
        during = [hand for hand in hands if pause.start <= hand.time < pause.start + pause.seconds]
        on_it = max(
            (np.count_nonzero(np.hypot(*(one.points - middle).T) < 0.6 * radius * unit) for one in during), default=0
        )
        near = _step(radius - away, 0.15) * _step(rival - away, 0.15) * _step(on_it / unit**2 - 0.03, 0.015)
        stays.append((near, pause))
    there = [pause for near, pause in stays if near > AT_THE_DECK]
    seconds = sum(pause.seconds for pause in there)
    nearest = max((near for near, _ in stays), default=0.0)
    reach = replace(reach, at_deck=nearest * _step(seconds - SHORTEST_PAUSE_S + 0.05, 0.04) if there else nearest / 2)
    if not there:
        return reach
    away_again = sum(
        any(one.start < hand.time < other.start and math.dist(hand.tip, middle) > 2 * radius * unit for hand in hands)
        for one, other in pairwise(there)
    )
    clear = [hand for hand in hands if math.dist(hand.tip, middle) > (radius + 0.2) * unit]
    before, after = (
        [_backs(hand, back, unit) for hand in part]
        for part in (
            [one for one in clear if one.time < there[0].start],
            [one for one in clear if one.time > there[0].start],
        )
    )
    usual = float(np.median(before)) if before else 0.0
    carried = _step(max(after) - usual - 0.15, 0.04) if after and usual < TOO_LIKE_THE_BACK else None
    return replace(reach, deck_seconds=seconds / (1 + away_again), takes=1 + away_again, carried=carried)


def author_of(visits: Sequence[Visit], place: np.ndarray, settled: Image, unit: float) -> Visit:
    """The visit whose fingers came nearest to a new card before it was first seen lying there."""
    left, top, right, bottom = (max(0, round(along + side * unit / 3)) for side in (-1, 1) for along in place)
    window = np.s_[top : bottom + 1, left : right + 1]
    card = settled[window].astype(np.float32)

    def shows_it(small: Image) -> bool:
        seen = small[window].astype(np.float32)
        return bool(
            np.abs(seen * np.clip(card.mean() / (seen.mean() + 1), 0.7, 1.6) - card).mean() < 0.3 * card.std() + 2
        )

    if len(visits) == 1 or not card.size:
        return visits[0]
    hands = sorted(((hand, visit) for visit in visits for hand in visit.hands), key=lambda pair: pair[0].time)
    since = next((hand.time for hand, _ in hands if shows_it(hand.small)), math.inf)
    return min(hands, key=lambda pair: math.dist(pair[0].tip, place) + 3 * unit * (pair[0].time > since))[1]


def _backs(hand: Hand, back: np.ndarray, unit: float) -> float:
    """How much at the fingertips has the deck's colour, in card widths squared."""
    columns, rows = hand.points[np.hypot(*(hand.points - hand.tip).T) < IN_THE_FINGERS * unit].T
    gaps = np.log((hand.small[rows, columns] + np.float32(20)) / (back + 20))
    shade = gaps.mean(axis=1, keepdims=True)
    return (
        np.count_nonzero((np.abs(shade[:, 0]) < BACK_SHADE) & (np.abs(gaps - shade).max(axis=1) < BACK_HUE)) / unit**2
    )


def _colours(hands: Sequence[Hand], root: np.ndarray, unit: float) -> tuple[Colour | None, ...]:
    """People who share a bench, or use either hand, are still told apart by their skin and their sleeves."""
    samples: list[list[np.ndarray]] = [[] for _ in ARM_PARTS[1:]]
    moving = [hand for hand in hands if hand.busy] or hands
    for hand in moving[:: 1 + len(moving) // COLOUR_FRAMES]:
        way = complex(*((root if hand.root is None else hand.root) - hand.tip)) or 1
        places = (hand.points - hand.tip) @ (1, 1j) * abs(way) / way / unit
        table = np.log(np.median(hand.small[::9, ::9], axis=(0, 1)) + DARK)
        for part, (near, far) in zip(samples, pairwise(ARM_PARTS), strict=True):
            x, y = hand.points[(places.real > near) & (places.real < far) & (abs(places.imag) < 1)].T
            if len(x) > SMALLEST_ARM_PART * unit**2:
                part.append(np.log(np.median(hand.small[y, x], axis=0) + DARK) - table)
    return tuple(tuple(np.median(part, axis=0).tolist()) if part else None for part in samples)


def _shoulder(visit: Visit) -> np.ndarray:
    """Where the arm enters the picture. A hand that is afloat is followed back along its way in."""
    if (root := visit.root) is not None:
        return root
    first = visit.hands[0].tip
    way = max((hand.tip - first for hand in visit.hands), key=lambda way: math.hypot(*way))
    return first - way


def _bare(hand: Hand, settled: Image, shoulder: np.ndarray, unit: float) -> Hand | None:
    """What looks like the table as it has since settled is a card that was laid, or the place of one that went."""
    left, top, width, height = cv2.boundingRect(hand.points)
    window = np.s_[top : top + height, left : left + width]
    seen, table = hand.small[window], settled[window]
    light, bright = (cv2.blur(cv2.cvtColor(one, cv2.COLOR_BGR2GRAY), (3, 3)) for one in (seen, table))
    shade = cv2.divide(cv2.add(light, 4), cv2.add(bright, 4), scale=100).clip(55, 125)
    off = cv2.absdiff(seen, cv2.multiply(table, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=0.01))
    differs = cv2.blur(
        cv2.compare(cv2.cvtColor(off, cv2.COLOR_BGR2GRAY), 7 + light // 14, cv2.CMP_GT)
        | above(cv2.absdiff(off[..., 0], off[..., 2]), 10),
        (3, 3),
    )
    points = hand.points[differs[hand.points[:, 1] - top, hand.points[:, 0] - left] > 150]
    if len(points) < SMALLEST_HAND * unit**2:
        return None
    return replace(hand, points=points, tip=fingertips(points, shoulder if hand.root is None else hand.root, unit))


def _pauses(hands: Sequence[Hand], root: np.ndarray, unit: float, scale: float, interval: float) -> tuple[Pause, ...]:
    runs = [[hands[0]]]
    for before, hand in pairwise(hands):
        slow = math.dist(before.tip, hand.tip) <= SLOW * unit * (hand.time - before.time)
        if slow and math.dist(np.mean([one.tip for one in runs[-1][-10:]], axis=0), hand.tip) <= ONE_PAUSE * unit:
            runs[-1].append(hand)
        else:
            runs.append([hand])
    deepest = max(runs, key=lambda run: math.dist(run[0].tip, root))
    pauses = []
    for run in runs:
        seconds = run[-1].time - run[0].time + interval
        if seconds > 0.9 * SHORTEST_PAUSE_S or run is deepest:
            x, y = (sum(hand.tip for hand in run) / len(run) + np.full(2, 0.5)) * scale
            pauses.append(Pause(float(x), float(y), run[0].time, seconds))
    return tuple(pauses)


def _bearing(hands: Sequence[Hand], root: np.ndarray, size: Sequence[int]) -> float | None:
    """By the arm's way in and out. Meanwhile its owner may lean over the table, towards the cards."""
    joined = [(hand.root, hand.tip) for hand in rooted(hands) if hand.root is not None]
    if not joined:
        tip = max((hand.tip for hand in hands), key=lambda tip: math.dist(tip, root))
        if len(hands) > ON_ITS_WAY:
            return _seat(root, tip, size, 1.0)
        return bearing_of(tuple(tip), size) if np.abs(tip / size - 0.5).max() > AT_THE_EDGE else None
    seats = [_seat(*arm, size, 0.5) for arm in (*joined[:ON_ITS_WAY], *joined[-ON_ITS_WAY:])]
    return min(seats, key=lambda seat: sum(abs(apart(seat, other)) for other in seats))


def _seat(root: np.ndarray, tip: np.ndarray, size: Sequence[int], share: float) -> float:
    """Follows the arm back towards its shoulder, since where it enters the picture depends on its goal."""
    half = np.array(size) / 2
    start, backwards = root - half, (root - tip) / max(1e-6, math.dist(root, tip))
    radius, along = half.max(), float(start @ backwards)
    beyond = -along + math.sqrt(max(0.0, along**2 + radius**2 - float(start @ start)))
    return bearing_of(tuple(root + backwards * max(0.0, beyond) * share), size)


def _step(value: float, softness: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / softness / 2)
