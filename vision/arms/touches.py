"""Follows fingertips from frame to frame, and reports where they stop. Places are in pixels of the small frame."""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from statistics import median

import cv2
import numpy as np

from vision.arms.cover import Cover
from vision.arms.sides import arm_at
from vision.observation import Touch

# In card widths
STAY = 0.45  # fingertips that keep within this have stopped
REACH = 1.5  # a hand that comes less far in is only fidgeting
QUICKEST = 30.0  # a second
AT_PILE, CLEAR_OF_PILE, IN_HAND = 2.0, 1.3, 1.4

LOST_S = 0.45  # after which a hand that is not found has gone
SHORTEST_STOP_S = 0.15
CARRYING_S = 0.7  # for which a hand is watched as it comes to a pile and as it leaves
SHARP_TURN = 1.9  # radians
SAME_COLOUR = 0.25  # the logarithm of a ratio


@dataclass(frozen=True)
class Sample:
    time: float
    tip: complex
    cover: Cover


@dataclass
class Hand:
    id: int
    samples: list[Sample]  # the latest few
    stay: list[Sample]  # the first and the latest ones near one place
    came_from: complex  # its previous stop, or where it was first seen
    approach: list[Sample] = field(default_factory=list)  # before those
    touch: Touch | None = None  # at that place, once it is reported
    leaving: list[tuple[Touch, list[Sample]]] = field(default_factory=list)  # touches at a pile, with their approach


class Hands:
    def __init__(self) -> None:
        self._hands: list[Hand] = []
        self._ids = count(1)

    def moving_tips(self, time: float) -> list[complex]:
        return [hand.samples[-1].tip for hand in self._hands if hand.stay[0].time > time - 1]

    def step(self, cover: Cover, time: float, interval: float, width: float, pile: complex | None) -> list[Touch]:
        """`width` is a card's."""
        self._width, self._pile, self._interval = width, pile, interval
        touches, free, waiting = list[Touch](), list(cover.tips), list(self._hands)
        pairs = [(abs(tip - _expected(hand, time)), hand, tip) for hand in waiting for tip in free]
        for distance, hand, tip in sorted(pairs, key=lambda pair: pair[0]):
            reach = width * (1 + QUICKEST * min(time - hand.samples[-1].time, 0.25))
            if distance < reach and tip in free and any(hand is other for other in waiting):
                free.remove(tip)
                waiting = [other for other in waiting if other is not hand]
                touches += self._moved(hand, Sample(time, tip, cover))
        for tip in free:
            self._hands.append(Hand(next(self._ids), [Sample(time, tip, cover)], [Sample(time, tip, cover)], tip))
        lost = [hand for hand in waiting if time - hand.samples[-1].time > LOST_S]
        self._hands = [hand for hand in self._hands if all(hand is not other for other in lost)]
        for hand in lost:
            touches += self._stay_ended(hand, None)
            touches += [self._with_load(touch, approach, hand) for touch, approach in hand.leaving]
        return touches

    def _moved(self, hand: Hand, sample: Sample) -> Iterator[Touch]:
        if abs(sample.tip - _middle(hand.stay)) < STAY * self._width:
            hand.stay = [*hand.stay[:3], *hand.stay[3:][-5:], sample]
            if hand.touch is None and sample.time - hand.stay[0].time > SHORTEST_STOP_S:
                hand.touch = self._touch(hand)
                yield hand.touch
        else:
            yield from self._stay_ended(hand, sample)
            hand.stay, hand.approach, hand.touch = [sample], hand.samples, None
        hand.samples = [*(old for old in hand.samples if old.time > sample.time - CARRYING_S - 0.2), sample]
        while hand.leaving and sample.time - hand.leaving[0][0].end > CARRYING_S:
            yield self._with_load(*hand.leaving.pop(0), hand)

    def _stay_ended(self, hand: Hand, onward: Sample | None) -> Iterator[Touch]:
        place = _middle(hand.stay)
        if hand.touch is None:
            # With few frames a second, any of them may be the only one of a stop.
            turn = (onward.tip - place) / (place - hand.approach[-1].tip or 1) if onward and hand.approach else 1
            if not (abs(cmath.phase(turn)) > SHARP_TURN or self._interval > 2 * SHORTEST_STOP_S):
                return
        touch = replace(hand.touch or self._touch(hand), x=place.real, y=place.imag, end=hand.stay[-1].time, over=True)
        hand.came_from = place
        if self._pile is not None and abs(place - self._pile) < AT_PILE * self._width:
            hand.leaving.append((touch, hand.approach))
            if hand.touch is None:
                yield replace(touch, over=False)
        else:
            yield touch

    def _touch(self, hand: Hand) -> Touch:
        first, last = hand.stay[0], hand.stay[-1]
        arm = arm_at(last.cover, last.tip, self._width)
        middle = complex(*last.cover.frame.shape[1::-1]) / 2
        reaching = abs(hand.came_from - middle) - abs(last.tip - middle) > REACH * self._width
        x, y = last.tip.real, last.tip.imag
        return Touch(next(self._ids), hand.id, x, y, first.time, last.time, arm, over=False, reaching=reaching)

    def _with_load(self, touch: Touch, approach: Sequence[Sample], hand: Hand) -> Touch:
        """What shows of a card's back as the hand leaves, and did not as it came."""
        before, after = (
            [self._back_in_hand(sample) for sample in samples if self._is_clear_of_pile(sample)]
            for samples in (approach, [sample for sample in hand.samples if sample.time > touch.end])
        )
        return replace(touch, carried=round(max(after) - median(before or [0]), 2)) if after else touch

    def _is_clear_of_pile(self, sample: Sample) -> bool:
        return self._pile is not None and abs(sample.tip - self._pile) > CLEAR_OF_PILE * self._width

    def _back_in_hand(self, sample: Sample) -> float:
        assert self._pile is not None
        frame, remembered = sample.cover.frame, sample.cover.remembered
        back = np.log(np.median(_square(remembered, self._pile, 0.7 * self._width), axis=(0, 1)) + 16)
        now, before = (
            abs(np.log(_square(picture, sample.tip, 2 * IN_HAND * self._width) + 16.0) - back).max(axis=2) < SAME_COLOUR
            for picture in (frame, remembered)
        )
        return float((now & ~before).sum()) / self._width**2


def _expected(hand: Hand, time: float) -> complex:
    last, before = hand.samples[-1], hand.samples[-2:][0]
    return last.tip + 0.5 * (last.tip - before.tip) if time - before.time < LOST_S else last.tip


def _middle(samples: Sequence[Sample]) -> complex:
    return sum(sample.tip for sample in samples) / len(samples)


def _square(picture: np.ndarray, middle: complex, side: float) -> np.ndarray:
    return cv2.getRectSubPix(picture, (max(2, round(side)),) * 2, (middle.real - 0.5, middle.imag - 0.5))
