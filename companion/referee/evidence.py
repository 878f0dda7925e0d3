"""Observations as the search takes them: one settled view, with at most one arm that led to it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from vision.cards import Point
from vision.observation import Observation, Reach, TableCard

TRACES_S = 3.0  # after an arm has left, cards that turn up where it paused may still be its own
SETTLED_S, MEETING_S = 20.0, 0.3
# In card widths
ON_IT, BESIDE_A_PAUSE = 0.55, 1.5  # from a pause
ADJOINING, APART = 2.6, 3.6  # from another card, or from the room around the deck
DECK_ROOM, BY_THE_EDGE = 1.2, 2.0
A_HAND = 3  # cards that turn up together


@dataclass(frozen=True, eq=False)
class Evidence:
    id: str  # entries that it gives rise to are named after it
    seen: Observation
    fresh: frozenset[int] = frozenset()  # the cards that no earlier view had
    reach: Reach | None = None
    earlier: tuple[Reach, ...] = ()  # the reaches of the last few seconds
    since: Mapping[int, float] = field(default_factory=dict)  # when each card came into view
    changed: bool = True  # cards have come or gone
    central: Mapping[int, float] = field(default_factory=dict)  # how surely each card lies among those in play
    previous: Reach | None = None  # the last one before, however long ago

    @property
    def time(self) -> float:
        return self.seen.time

    @cached_property
    def cards(self) -> Mapping[int, TableCard]:
        return {one.id: one for one in self.seen.cards}

    @cached_property
    def width(self) -> float:
        """Of a card."""
        sizes = [one.card.size for one in self.seen.cards]
        return self.seen.deck.width if self.seen.deck else 2 * float(np.median(sizes or [20]))

    @cached_property
    def arm(self) -> Reach | None:
        """The reach that can have changed the table: this one, or one whose traces were read late."""
        places = [self.cards[key].card.centre for key in self.fresh if key in self.cards]
        for reach in () if self.reach else reversed(self.earlier):
            gaps = (math.dist(pause.place, place) for pause in reach.pauses for place in places)
            if not places or min(gaps, default=math.inf) < BESIDE_A_PAUSE * self.width:
                return reach
        return self.reach

    @cached_property
    def met(self) -> Reach | None:
        """Another arm whose hand paused beside this one's at the same moment, and laid nothing: cards changed hands."""
        for other in self.earlier:
            for theirs, own in product(other.pauses, self.reach.pauses if self.reach and not other.laid else ()):
                together = min(one.start + one.seconds for one in (theirs, own)) - max(theirs.start, own.start)
                if together > MEETING_S and math.dist(theirs.place, own.place) < BESIDE_A_PAUSE * self.width:
                    return other
        return None

    def was_touched_before(self, place: Point) -> bool:
        """The arm before paused there, and this one nowhere near."""
        before, now = (
            min((math.dist(pause.place, place) for pause in (reach.pauses if reach else ())), default=math.inf)
            for reach in (self.previous, self.reach)
        )
        return before < ON_IT * self.width and now > 2 * ON_IT * self.width

    def age(self, key: int) -> float:
        """From 0 for a card that has just come, to 1 for one that has long lain there."""
        return 0.0 if key in self.fresh else min(1.0, 0.15 + (self.time - self.since.get(key, -math.inf)) / SETTLED_S)

    def is_covered(self, place: Point) -> bool:
        width, height = self.seen.size
        inside = 0 <= place[0] < width and 0 <= place[1] < height
        return not inside or any(cv2.pointPolygonTest(one, place, False) >= 0 for one in self._covered)

    def margin(self, place: Point) -> float:
        """Pixels from a place to the edge of what the camera shows."""
        width, height = self.seen.size
        shown = self.seen.shown or ((0, 0), (width, 0), (width, height), (0, height))
        return float(cv2.pointPolygonTest(np.array(shown, np.float32), place, True))

    def outlying(self, place: Point) -> float:
        """Card widths to add to its distance from the deck, for lying at the edge, where people's own cards do."""
        return 2 * max(0.0, BY_THE_EDGE - self.margin(place) / self.width)

    @cached_property
    def _covered(self) -> list[np.ndarray]:
        return [np.array(polygon, np.float32) for polygon in self.seen.covered]


def evidence_in(seen: Observation, before: Evidence | None) -> Iterator[Evidence]:
    """With several arms, each view holds back the cards that the later arms laid."""
    known, since = (set(before.cards), before.since) if before else (set(), {})
    earlier = (*before.earlier, *filter(None, [before.reach])) if before and not seen.missed else ()
    reaches = sorted(seen.reaches, key=lambda reach: reach.end)
    for number, reach in enumerate(reaches or [None]):
        later = {key for other in reaches[number + 1 :] for key in other.laid}
        cards = tuple(one for one in seen.cards if one.id not in later)
        view = replace(seen, cards=cards, missed=0.0, moved=False) if number else replace(seen, cards=cards)
        present = {one.id for one in cards}
        earlier = tuple(one for one in earlier if one.end > (reach.start if reach else seen.time) - TRACES_S)
        name = f"c{round(10 * seen.time)}-{number}"
        since = {key: since.get(key, seen.time) for key in present}
        evidence = Evidence(name, view, frozenset(present - known), reach, earlier, since, present != known)
        reaches_before = (before.reach, before.previous) if before else ()
        previous = next((one for one in reaches_before if one and one.bearing is not None), None)
        yield (before := replace(evidence, central=_central(evidence, before), previous=previous))
        known, earlier = present, (*earlier, *filter(None, [reach]))


def _central(now: Evidence, before: Evidence | None) -> dict[int, float]:
    """Play spreads from the deck, card by card. People keep cards of their own too, and those have grown elsewhere."""
    cards, deck, (width, height) = {**(before.cards if before else {}), **now.cards}, now.seen.deck, now.seen.size
    central = dict(before.central) if before else {}
    middle = deck.centre if deck else (width / 2, height / 2)

    def nearest(key: int) -> tuple[float, float]:
        place = cards[key].card.centre
        others = (other for other in central if central[other] or other in now.cards)
        gaps = [(math.dist(place, cards[other].card.centre) / now.width, central[other]) for other in others]
        outlying = now.outlying(place) if len(now.fresh) >= A_HAND else 0.0
        return min([*gaps, (math.dist(place, middle) / now.width - DECK_ROOM + outlying, 1.0)])

    new = set(now.fresh)
    while new:
        (gap, value), key = min((nearest(key), key) for key in new)
        central[key] = value * min(1.0, max(0.0, (APART - gap) / (APART - ADJOINING)))
        new.remove(key)
    return {key: central[key] for key in now.cards}
