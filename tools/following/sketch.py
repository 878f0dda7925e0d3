"""A recording of a simulated film that is made without drawing a frame, from its truth and sampled faults."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from tools.following.faults import CardFault, Faults, TouchFault
from tools.following.recording import Recording
from tools.following.truth import TrueCard, TrueTouch, true_cards, true_touches
from tools.simulator.films.film import Film
from vision.arms.touches import CARRYING_S, REACH
from vision.cards import Point
from vision.observation import Arm, Deck, Observation, Polygon, TableCard, Touch
from vision.table.map import width_of

Sample = TypeVar("Sample")

STEP_S, IDLE_STEPS = 0.3, 3  # between observations, and between those with no news
GOING_S = 0.9  # from a card's being taken until it is off the map


def faultless(film: Film) -> Faults:
    carried = {"draw": 0.5, "flip": 0.0, "lay": 0.0, "linger": 0.0, "other": 0.0}
    touches = tuple(TouchFault(kind, carried=load) for kind, load in carried.items())
    return Faults(film.game.header.game, (CardFault(),), touches, (), 1.0, 0.0)


class Sketch:
    def __init__(self, film: Film, faults: Faults, rng: np.random.Generator) -> None:
        self._film, self._faults, self._rng = film, faults, rng
        self._size = film.stage.camera.width, film.stage.camera.height
        self._cards = true_cards(film)
        self._width = float(np.median([width_of(card.card) for card in self._cards]))
        self._ids = count(1)
        self._last_deck: Deck | None = None

    def recording(self) -> Recording:
        """Its steps are numbered, and each has the cards that came or went and the touches that were reported."""
        come, go, touches = (defaultdict[int, list](list) for _ in range(3))
        delays, under_a_hand = dict[float, float](), defaultdict[int, list[Polygon]](list)
        last_seen = dict[int, float]()
        for card in self._cards:
            fault = self._any(self._faults.cards)
            since = card.since and card.since + delays.setdefault(card.since, fault.delay)
            for step in range(math.floor(card.since / STEP_S), math.ceil(since / STEP_S)):
                under_a_hand[step].append(_square(card.card.centre, self._width / 2))
            if since < card.until:
                lying = self._as_read(card, fault, since)
                last_seen[lying.id] = card.until
                come[math.ceil(since / STEP_S)].append(lying)
                go[math.ceil(min(card.until + GOING_S, 1e9) / STEP_S)].append(lying)
        for time, touch in self._reports():
            touches[math.ceil(time / STEP_S)].append(touch)
        observations, cards = [], dict[int, TableCard]()
        for step in range(round((self._film.stage.now + 4) / STEP_S)):
            time, read = step * STEP_S, bool(come[step] or go[step] or step % (4 * IDLE_STEPS) == 0)
            if read:
                gone = [lying.id for lying in go[step]] + _beneath(cards, come[step])
                cards = {
                    key: lying
                    for key, lying in (cards | {lying.id: lying for lying in come[step]}).items()
                    if key not in gone
                }
                cards = {key: replace(lying, seen=min(time, last_seen[key])) for key, lying in cards.items()}
            if read or touches[step] or step % IDLE_STEPS == 0:
                on_map, reported = tuple(cards.values()), tuple(touches[step])
                observations.append(
                    Observation(
                        time,
                        self._size,
                        on_map,
                        self._width,
                        self._deck(time),
                        reported,
                        read,
                        covered=tuple(under_a_hand[step]),
                    )
                )
        return Recording(self._film.labels(), tuple(observations))

    def _any(self, samples: Sequence[Sample]) -> Sample:
        return samples[int(self._rng.integers(len(samples)))]

    def _deck(self, time: float) -> Deck | None:
        piles = [lying for lying in self._film.overview.table(time) if lying.kind == "deck"]
        if piles:
            self._last_deck = Deck(piles[-1].x, piles[-1].y, self._width)
        is_found = time >= self._faults.deck_found
        return replace(self._last_deck, empty=not piles) if self._last_deck and is_found else None

    def _as_read(self, card: TrueCard, fault: CardFault, since: float) -> TableCard:
        other = self._any([letter for letter in ascii_uppercase if letter != card.card.letter])
        best, second = (other, card.card.letter) if fault.misread else (card.card.letter, other)
        read = replace(card.card, ranked=((best, fault.confidence), (second, (1 - fault.confidence) / 2)))
        marks = tuple((since + look, 1 if fault.mark_missed else card.mark) for look in (0.0, 0.01, 0.02))
        return TableCard(next(self._ids), read, since=since, seen=since, marks=marks * (not card.card.outline))

    def _reports(self) -> Iterator[tuple[float, Touch]]:
        stops, rng = true_touches(self._film), self._rng
        skins = rng.normal(0, 0.25, (len(self._film.stage.seats), 1)) * all(
            name != "one-skin" for _, name in self._film.habits
        )
        sleeves = rng.normal(0, 0.45, skins.shape) + rng.normal(0, 0.2, (len(skins), 3))
        colours = np.stack([np.add(skins, (0, 0.1, 0.3)), sleeves, sleeves], axis=1)
        hands, middle = dict[int, tuple[int, float]](), (self._size[0] / 2, self._size[1] / 2)
        for stop in stops:
            alike = [fault for fault in self._faults.touches if fault.kind == stop.kind]
            if not (fault := self._any(alike or self._faults.touches)).found:
                continue
            hand, was_out = hands.get(stop.hand, (next(self._ids), math.inf))
            hand, out = hand if fault.same_hand else next(self._ids), math.dist(stop.place, middle)
            hands[stop.hand] = hand, out
            touch = self._touch(stop, fault, hand, colours[stop.seat])
            yield from self._twice(replace(touch, reaching=was_out - out > REACH * self._width))
        strays, seconds = self._faults.strays, self._film.stage.now
        for _ in range(rng.poisson(len(strays) * seconds / self._faults.seconds) if stops else 0):
            fault, near = self._any(strays), self._any(stops)
            start = near.start + rng.normal(0, 1)
            if deck := self._deck(max(start, self._faults.deck_found)):
                stray = replace(near, place=deck.centre, start=start, until=start + 0.2)
                fault = replace(fault, turned=None if fault.turned is None else 0.0)
                yield from self._twice(self._touch(stray, fault, next(self._ids), colours[near.seat]))

    def _touch(self, stop: TrueTouch, fault: TouchFault, hand: int, colours: np.ndarray) -> Touch:
        x, y = (along + off * self._width for along, off in zip(stop.place, fault.off, strict=True))
        tinted = tuple(tint and tuple((own + tint).tolist()) for own, tint in zip(colours, fault.tints, strict=False))
        arm = None if fault.turned is None else Arm((stop.bearing + fault.turned) % 360, tinted)
        return Touch(next(self._ids), hand, x, y, stop.start, stop.until, arm, carried=fault.carried)

    def _twice(self, touch: Touch) -> Iterator[tuple[float, Touch]]:
        yield touch.start + 0.2, replace(touch, end=touch.start, over=False, carried=None)
        yield touch.end + 0.2 + CARRYING_S * (touch.carried is not None), touch


def _square(middle: Point, half: float) -> Polygon:
    return tuple(
        (middle[0] + across * half, middle[1] + down * half) for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    )


def _beneath(cards: dict[int, TableCard], new: Sequence[TableCard]) -> list[int]:
    return [
        key
        for key, old in cards.items()
        for lying in new
        if math.dist(old.card.centre, lying.card.centre) < 0.6 * old.card.size
    ]


def combined(cards: Recording, arms: Recording) -> Recording:
    """The cards of one recording with the touches of another, of the same film."""
    reports = [(seen.time, touch) for seen in arms.observations for touch in seen.touches][::-1]
    observations = []
    for seen in cards.observations:
        touches = []
        while reports and reports[-1][0] <= seen.time:
            touches.append(reports.pop()[1])
        observations.append(replace(seen, touches=tuple(touches)))
    return replace(cards, observations=tuple(observations))
