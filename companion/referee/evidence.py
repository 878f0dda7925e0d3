"""A round's evidence, in order of time. It is all kept, so that any of it can be explained anew."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.referee.contract import Answer, Ask
from companion.rules.moves import Card
from vision.cards import Point
from vision.observation import Arm, Observation, Touch, apart, shifted

# In card widths from the fingertips
LAYS, AT_DECK = 1.5, 1.6
DECK_SPREAD = 0.8

READ_WITHIN_S = 8.0  # after a card is laid, if the hand stays on it
FOUND_WITHIN_S = 1.5  # after a gap, a card that was laid in it
UNCOVERING_S = 0.8  # from a hand's leaving a card until that is read
ONE_VISIT_S = 1.0  # between touches of the deck by one hand
PASSING_S = 3.0  # between handing a card to a neighbour and its being laid, or taking one and handing it on
BRIEF_S, ANOTHER_SIDE = 2.0, 15.0  # a hand that passes a card stops no longer, and comes so many degrees from the other
CLEARING_S, MOST_IN_A_TURN = 9.0, 5  # more cards than this that go within so long are for the deck
COARSE_S = 0.3  # with more between frames, a visit to the deck can fall between two
MISSED_IN_VIEW = 0.04  # the share of draws that are missed although arms and deck are seen
CARDS_JUDGED = 8  # the latest ones, by which is told whether arms are seen at all
CARRIED = 0.12  # card widths squared of a card's back, from which it is plain that one left with the hand
BACK_SHOWS = (0.7, 0.82, 0.88, 0.92)  # the chance of that in a draw, by how often it has been seen lately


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
    partner: Arm | None = None  # that reached out just then and did nothing else, as when a card is passed


@dataclass(frozen=True)
class CardLaid(Sighting):
    card: Card = field(default_factory=lambda: Card(""))
    cleared: int = 0
    untimed: bool = False  # it was found after a time in which nothing was seen
    by: str = ""  # the player, if people have said so


@dataclass(frozen=True)
class DeckVisit(Sighting):
    on_deck: float = 1.0  # the chance that it was the deck that the fingers were on
    carried: bool | None = None  # a card's back left with the hand; None if that could not be seen
    back_shows: float = BACK_SHOWS[0]  # the chance of seeing that when a card is drawn
    seconds: float = 0.0  # for which the fingers were on the deck
    after_clearing: bool = False  # many cards have just left the table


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
        self._touches: dict[int, Touch] = {}  # the recent ones
        self._laid: dict[int, CardLaid] = {}
        self._recent: list[Observation] = []
        self._with_arms: list[bool] = []
        self._gaps: list[tuple[float, float]] = []  # from and until
        self._seen, self._visit_ended = Observation(0.0, (0, 0)), -math.inf

    def hear(self, ask: Ask, answer: Answer, time: float) -> None:
        name = f"said{round(10 * time)}-{len(self.said)}"
        self.said.append(Said(name, time, missed=self.missed(time), ask=ask, answer=answer))

    def see(self, seen: Observation) -> bool:
        """Whether a hand did anything that may matter."""
        self._seen, latest = seen, self.visits[-1:]
        self._recent = [*(old for old in self._recent if old.time > seen.time - 3 * READ_WITHIN_S), seen]
        if seen.missed:
            self._gaps.append((seen.time - seen.missed, seen.time))
        recent = {key: touch for key, touch in self._touches.items() if touch.end > seen.time - 5 * READ_WITHIN_S}
        if shift := seen.shift:
            places = {key: shifted(touch.place, shift) for key, touch in recent.items()}
            recent = {key: replace(touch, x=places[key][0], y=places[key][1]) for key, touch in recent.items()}
        self._touches = recent
        for touch in seen.touches:
            earlier = (
                other for other in reversed(recent.values()) if other.hand == touch.hand and other.id != touch.id
            )
            before = next(earlier, None)
            if before and not touch.arm and touch.start - before.end < ONE_VISIT_S:
                touch = replace(touch, arm=before.arm)
            recent[touch.id] = touch
            if touch.over:
                self._note_visit(touch)
        may_take_over = latest and seen.time < latest[0].time + 2 * PASSING_S
        return latest != self.visits[-1:] or bool(may_take_over and any(touch.reaching for touch in seen.touches))

    def sightings(self, laid: Sequence[Laid], taken_back: Sequence[Sequence[Laid]], after: float) -> list[Sighting]:
        """All the cards given, and what else was seen or said after that time."""
        self._find_partners([*laid, *(group[0] for group in taken_back)])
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

    def how_laid(self, laid: Laid) -> CardLaid:
        """By the touch that came nearest to it, just before it was read."""
        if laid.key not in self._laid:
            width, hidden_since = self._seen.card_width, self._hidden_since(laid)

            def misfit(touch: Touch) -> float:
                distance = min((math.dist(touch.place, place) for place in laid.places), default=math.inf) / width
                too_early = max(0.0, hidden_since - touch.end) if touch.over else 0.0
                return distance / LAYS + too_early / READ_WITHIN_S

            gap_end = max((end for _, end in self._gaps if 0 <= laid.since - end < FOUND_WITHIN_S), default=-math.inf)
            earlier = [touch for touch in self._touches.values() if gap_end <= touch.start <= laid.since]
            touch, name = min(earlier, key=misfit, default=None), f"c{round(10 * self._seen.time)}-{laid.key}"
            if touch and misfit(touch) < (2 if touch.end >= hidden_since else 1):
                seen = CardLaid(name, max(touch.start, hidden_since - READ_WITHIN_S), touch.arm, touch.hand)
            else:
                seen = CardLaid(name, hidden_since, untimed=gap_end > -math.inf)
            self._with_arms += [] if seen.untimed else [bool(seen.hand)]
            self._laid[laid.key] = replace(seen, missed=self.missed(seen.time))
        return self._laid[laid.key]

    def _hidden_since(self, laid: Laid) -> float:
        """A hand may have lain over a card from the moment that it was laid."""
        since, margin = laid.since, 0.3 * self._seen.card_width
        for seen in reversed(self._recent):
            if seen.time < laid.since - UNCOVERING_S and not any(
                seen.is_covered(place, margin) for place in laid.places
            ):
                break
            since = min(since, seen.time) if seen.time < laid.since - UNCOVERING_S else since
        return since

    def rename(self, laid: Laid) -> None:
        """The log never takes back an entry that a person has struck, so another one for this card needs a new name."""
        self._laid[laid.key] = replace(seen := self.how_laid(laid), name=f"{seen.name}r")

    def forget(self, visit: DeckVisit) -> None:
        """A person has struck the draw that it was taken for."""
        self.visits = [other for other in self.visits if other.name != visit.name]

    def missed(self, time: float) -> float:
        """The chance that a draw just before that time went unseen, by how often cards come with no arm."""
        latest = max((seen.time for seen in (*self.visits[-1:], *list(self._laid.values())[-1:])), default=-math.inf)
        if any(start < time and end + FOUND_WITHIN_S > latest for start, end in self._gaps):
            return 1.0
        judged = self._with_arms[1:][-CARDS_JUDGED:]  # the first card was there before the film began
        unseen = ((judged.count(False) + 0.1) / (len(judged) + 0.5)) ** 2
        hard_to_see = self._seen.interval > COARSE_S or self._seen.deck is None
        return min(1.0, max(unseen, 0.3 if hard_to_see else MISSED_IN_VIEW))

    def _find_partners(self, laid: Sequence[Laid]) -> None:
        """Cards are passed before they are laid, and after they are drawn."""
        since = self._seen.time - 2 * READ_WITHIN_S
        cards = {card.key: seen for card in laid if (seen := self.how_laid(card)).time > since}
        taking = (visit for visit in self.visits[-4:] if visit.carried is not False and visit.on_deck > 0.5)
        busy = [*cards.values(), *taking]
        idle = [
            touch
            for touch in self._touches.values()
            if touch.reaching and touch.over and 0 < touch.end - touch.start < BRIEF_S
            if not any(seen.hand == touch.hand and abs(seen.time - touch.start) < 0.5 for seen in busy)
        ]

        def partner(seen: Sighting, start: float) -> Arm | None:
            arms = [touch.arm for touch in idle if touch.arm and start < touch.start < start + PASSING_S]
            return next(
                (arm for arm in arms if seen.arm and abs(apart(arm.bearing, seen.arm.bearing)) > ANOTHER_SIDE), None
            )

        self._laid |= {key: replace(seen, partner=partner(seen, seen.time - PASSING_S)) for key, seen in cards.items()}
        self.visits = [
            replace(visit, partner=partner(visit, visit.time + 0.5)) if visit.time > since else visit
            for visit in self.visits
        ]

    def _note_visit(self, touch: Touch) -> None:
        seen, width = self._seen, self._seen.card_width
        to_card = min((math.dist(touch.place, lying.card.centre) / width for lying in seen.cards), default=math.inf)
        if seen.deck:
            distance = math.dist(touch.place, seen.deck.centre) / width
            if distance > AT_DECK:
                return
            on_deck = math.exp(-((distance / DECK_SPREAD) ** 2) / 2) * (1 if distance < to_card else 0.3)
        elif 0.8 < to_card < 4 and seen.off_centre(touch.place) < 0.6:
            on_deck = 0.2  # no deck has been found, but this is where one would lie
        else:
            return
        name, seconds = f"d{round(10 * touch.start)}-{touch.id}", touch.end - touch.start
        carried = None if touch.carried is None else touch.carried > CARRIED
        visit = DeckVisit(name, touch.start, touch.arm, touch.hand, self.missed(touch.start), None, on_deck, carried)
        shown = sum(bool(earlier.carried) for earlier in self.visits[-CARDS_JUDGED:])
        most = max(len(old.cards) for old in self._recent if old.time > seen.time - CLEARING_S)
        is_cleared = most - len(seen.cards) > MOST_IN_A_TURN
        back_shows = BACK_SHOWS[min(shown, len(BACK_SHOWS) - 1)]
        visit = replace(visit, back_shows=back_shows, seconds=seconds, after_clearing=is_cleared)
        if self.visits and self.visits[-1].hand == touch.hand and touch.start - self._visit_ended < ONE_VISIT_S:
            visit = _joined(self.visits.pop(), visit)
        self.visits.append(visit)
        self._visit_ended = touch.end


def _joined(first: DeckVisit, then: DeckVisit) -> DeckVisit:
    """A stop on the way to the deck or from it adds no time."""
    on_deck = max(first.on_deck, then.on_deck)
    seconds = sum(part.seconds for part in (first, then) if part.on_deck > 0.6 * on_deck)
    carried = first.carried if then.carried is None else then.carried or bool(first.carried)
    return replace(first, arm=first.arm or then.arm, on_deck=on_deck, carried=carried, seconds=seconds)
