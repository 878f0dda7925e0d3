"""A round's evidence, in order of time. It is all kept, so that any of it can be explained anew."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.referee.contract import Answer, Ask
from companion.rules.moves import Card
from vision.cards import Point
from vision.observation import Arm, Observation, Touch, shifted

# In card widths from the fingertips
LAYS, AT_DECK = 1.5, 1.6
DECK_SPREAD = 0.6

READ_WITHIN_S = 8.0  # after a card is laid, if the hand stays on it
ONE_VISIT_S = 1.0  # between touches of the deck by one hand
COARSE_S = 0.3  # with more between frames, a visit to the deck can fall between two
MISSED_IN_VIEW = 0.04  # the share of draws that are missed although arms and deck are seen
CARDS_JUDGED = 8  # the latest ones, by which is told whether arms are seen at all
CARRIED = 0.12  # card widths squared of a card's back, from which it is plain that one left with the hand


@dataclass(frozen=True)
class Laid:
    """A card on the table."""

    key: int  # stays the same when it is read anew
    card: Card
    since: float  # when it was first read
    places: tuple[Point, ...] = field(default=(), compare=False)  # of its characters
    ids: tuple[int, ...] = ()  # of those on the map
    cleared: int = 0  # how many of the round's cards had left the table when it came
    doubt: float = 0.0  # that it is another card, with another score
    lifted: float = math.inf


@dataclass(frozen=True)
class Sighting:
    name: str  # the log's entries are named after these
    time: float
    arm: Arm | None = None
    hand: int = 0
    missed: float = MISSED_IN_VIEW  # the chance that a draw just before it would not have been seen


@dataclass(frozen=True)
class CardLaid(Sighting):
    card: Card = field(default_factory=lambda: Card(""))
    cleared: int = 0
    untimed: bool = False  # it was found with the card before, after a time in which nothing was seen
    by: str = ""  # the player, if people have said so


@dataclass(frozen=True)
class DeckVisit(Sighting):
    if_drawing: float = 0.0  # how likely such a visit is when a card is taken
    if_not: float = 1.0  # and when the deck is squared, or a hand stops beside it


@dataclass(frozen=True)
class TakenBack(Sighting):
    cards: tuple[Card, ...] = ()
    seconds: float = 0.0  # for which they lay there


@dataclass(frozen=True)
class Said(Sighting):
    ask: Ask = Ask.TURN
    answer: Answer = ""


class Evidence:
    def __init__(self) -> None:
        self.visits: list[DeckVisit] = []
        self.said: list[Said] = []
        self.players: dict[int, str] = {}  # who laid a card, by its key, where people have said so
        self._touches: dict[int, Touch] = {}
        self._laid: dict[int, CardLaid] = {}
        self._with_arms: list[bool] = []
        self._gaps: list[tuple[float, float]] = []  # from and until
        self._seen = Observation(0.0, (0, 0))

    def see(self, seen: Observation) -> None:
        self._seen = seen
        if seen.missed:
            self._gaps.append((seen.time - seen.missed, seen.time))
        recent = {key: touch for key, touch in self._touches.items() if touch.end > seen.time - 5 * READ_WITHIN_S}
        if shift := seen.shift:
            places = {key: shifted(touch.place, shift) for key, touch in recent.items()}
            recent = {key: replace(touch, x=places[key][0], y=places[key][1]) for key, touch in recent.items()}
        self._touches = recent | {touch.id: touch for touch in seen.touches}
        for touch in seen.touches:
            if touch.over:
                self._note_visit(touch)

    def sightings(self, laid: Sequence[Laid], taken_back: Sequence[Sequence[Laid]], after: float) -> list[Sighting]:
        """All the cards given, and what else was seen or said after that time."""
        cards: list[Sighting] = []
        for card in laid:
            seen = replace(self.how_laid(card), card=card.card, cleared=card.cleared, by=self.players.get(card.key, ""))
            cards.append(replace(seen, time=max(seen.time, cards[-1].time)) if cards else seen)
        lifts = [
            TakenBack(
                f"b{first.name}",
                first.time,
                first.arm,
                first.hand,
                cards=tuple(card.card for card in group),
                seconds=group[-1].lifted - group[-1].since,
            )
            for group in taken_back
            for first in [self.how_laid(group[0])]
        ]
        others = [sighting for sighting in (*lifts, *self.visits, *self.said) if sighting.time > after]
        return sorted([*cards, *others], key=lambda sighting: sighting.time)

    def forget(self, until: float) -> None:
        self.visits = [visit for visit in self.visits if visit.time > until]
        self.said = [said for said in self.said if said.time > until]

    def how_laid(self, laid: Laid) -> CardLaid:
        """By the touch that came nearest to it, just before it was read."""
        if laid.key not in self._laid:
            width = self._seen.card_width

            def misfit(touch: Touch) -> float:
                distance = min((math.dist(touch.place, place) for place in laid.places), default=math.inf) / width
                return distance / LAYS + max(0.0, laid.since - touch.end) / READ_WITHIN_S * touch.over

            touch = min(
                (touch for touch in self._touches.values() if touch.start <= laid.since), key=misfit, default=None
            )
            name = f"c{round(10 * self._seen.time)}-{laid.key}"
            if touch and misfit(touch) < 1:
                seen = CardLaid(name, max(touch.start, laid.since - READ_WITHIN_S), touch.arm, touch.hand)
            else:
                together = any(other.time == laid.since and not other.hand for other in self._laid.values())
                seen = CardLaid(name, laid.since, untimed=together)
            self._with_arms.append(bool(seen.hand))
            self._laid[laid.key] = replace(seen, missed=self.missed(seen.time))
        return self._laid[laid.key]

    def missed(self, time: float) -> float:
        latest = max((seen.time for seen in (*self.visits[-1:], *list(self._laid.values())[-1:])), default=-math.inf)
        if any(start < time and end > latest for start, end in self._gaps):
            return 1.0
        judged = self._with_arms[1:][-CARDS_JUDGED:]  # the first card was there before the film began
        unseen = ((judged.count(False) + 0.1) / (len(judged) + 0.5)) ** 2
        hard_to_see = self._seen.interval > COARSE_S or self._seen.deck is None
        return min(1.0, max(unseen, 0.3 if hard_to_see else MISSED_IN_VIEW))

    def _note_visit(self, touch: Touch) -> None:
        seen, width = self._seen, self._seen.card_width
        to_card = min((math.dist(touch.place, lying.card.centre) / width for lying in seen.cards), default=math.inf)
        if seen.deck:
            distance = math.dist(touch.place, seen.deck.centre) / width
            if distance > AT_DECK:
                return
            on_deck = math.exp(-((distance / DECK_SPREAD) ** 2) / 2) * (1 if distance < to_card else 0.3)
        elif 0.8 < to_card < 4 and seen.off_centre(touch.place) < 0.6:
            on_deck = 0.2
        else:
            return
        if touch.carried is None:
            drawing, idle = 0.5, 0.5
        else:
            drawing, idle = (0.75, 0.06) if touch.carried > CARRIED else (0.25, 0.94)
        name = f"d{round(10 * touch.start)}-{touch.id}"
        visit = DeckVisit(name, touch.start, touch.arm, touch.hand, self.missed(touch.start), on_deck * drawing, idle)
        last = self.visits[-1] if self.visits else None
        if last and last.hand == touch.hand and touch.start - self._visit_ended < ONE_VISIT_S:
            self.visits.pop()
            if last.if_drawing / last.if_not > visit.if_drawing / visit.if_not:
                visit = last
            visit = replace(visit, name=last.name, time=last.time, arm=last.arm or visit.arm, missed=last.missed)
        self.visits.append(visit)
        self._visit_ended = touch.end
