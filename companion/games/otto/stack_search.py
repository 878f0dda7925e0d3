"""What can have been done to a stack, for the row to look as it does. Costs are negative log odds."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, permutations
from operator import attrgetter
from typing import NamedTuple

from companion.games.otto.faces import ANY_CHARACTER, Print, best_face, misread_cost
from companion.games.otto.row import CHARACTER_OFFSETS, Row, touching_slots
from companion.games.otto.stack import Stack, Stacked, letters_of
from companion.rules.moves import Card
from vision.observation import TableCard
from vision.table.row import RowView

PLACE = 3.0  # of a card being laid, and at this very slot
SLID, LIFTED, CLEARED = 4.0, 4.5, 6.0
LIFTED_LATE, SETTLED_S = 7.0, 8.0  # more, for a card that has lain for so long
CROWDED = 4  # cards; a row of fewer is seldom cleared
LAID_AGAIN = 2.0  # the most for the face of a card that was just lifted
MISSED, STRAY = 5.0, 8.0  # a character that is not found, and one where the table should show
MISTOLD = 20.0  # the same against what people say, or another letter than they gave before
OTHER_MARK = 0.01  # the least chance that a card has another mark than was read
APART, REPEATED = 8.0, 12.0  # a new card that does not touch the row, and one that looks like a card just beneath it
AT_ONCE, ONE_TURN_S = 6.0, 1.5  # for hiding all of a card that came so recently
REPRINTED, PLAIN = 6.0, 0.97  # for another character where one was read before, both with that confidence
NO_WORD = 3.0  # it chooses between ways of stacking that look the same, and never between letters
OUT_OF_TIME = 0.01  # for lying on a card that was read later; it only breaks a tie
BURIED, UNSEEN = 0.7, 1.0  # for each character of a new card that another new one hides, or that is not found
UNEXPLAINED = 9.0  # a view with so much misfit shows something that the stack has not
SLIGHT = 0.1  # a smaller misfit is none
RIVAL = 5.0  # explanations that cost this much more than the best have no weight
MOST_LIFTED, MOST_KEPT, MOST_LAID, MOST_ORDERED = 3, 4, 8, 3  # cards
BEAM, MOST_GUESSES = 6, 80  # sets of places


class Guess(NamedTuple):
    """Which cards are left, and where new ones lie."""

    cost: float  # at least
    oddity: float
    kept: range
    offset: int
    misfits: Mapping[int, float] | None = None
    places: tuple[int, ...] = ()


@dataclass(frozen=True)
class Explanation:
    cost: float
    oddity: float  # the part of the cost that is for anything but laying cards
    misfits: Mapping[int, float]  # by slot, the parts that are for what shows otherwise
    kept: range  # of the stack
    offset: int
    laid: tuple[Stacked, ...] = ()
    is_hidden: bool = False  # some of a new card cannot be seen yet
    points: int | None = None  # of the new cards, where another explanation looks the same

    @property
    def misfit(self) -> float:
        return sum(self.misfits.values())


@dataclass(frozen=True)
class StackSearch:
    stack: Stack
    view: RowView
    time: float
    deck: tuple[tuple[str, ...], float]  # as `best_face` takes it
    points_of: Callable[[tuple[Card, ...], tuple[Card, ...]], int]  # the second cards, laid on the first
    may_lift: bool
    faces: dict[Hashable, tuple[Stacked, float]]  # new cards with their costs, by the ids of their characters

    def unchanged(self) -> Explanation:
        stack = self.stack
        offset, sliding = self._offsets(stack.row)[-1]
        misfits, kept = self._misfits(stack.row, offset), range(stack.cleared, len(stack.cards))
        return Explanation(sliding + sum(misfits.values()), sliding, misfits, kept, offset)

    def explanations(self, limit: float) -> list[Explanation]:
        """That nothing was done, and what else costs less. Sets of places are tried by a lower bound of their cost."""
        stack, found = self.stack, [self.unchanged()]
        limit = min(limit, found[0].cost + RIVAL)
        if limit < PLACE or found[0].cost < ANY_CHARACTER:
            return found
        rows = ((kept, cost, stack.row_of(kept)) for kept, cost in self._what_may_be_left() if cost < limit)
        searches = (
            self._guesses(kept, row, offset, removing + sliding)
            for kept, removing, row in rows
            for offset, sliding in self._offsets(row)
        )
        for guess in islice(heapq.merge(*searches, key=lambda guess: guess.cost), MOST_GUESSES):
            if guess.cost > limit:
                break
            for explanation in self._stacked(guess, limit) if guess.kept or guess.places else ():
                found.append(explanation)
                limit = min(limit, explanation.cost + RIVAL)
        close = sorted((other for other in found[1:] if other.cost < limit), key=attrgetter("misfit", "cost"))
        alike = (list(group) for _, group in groupby(close, attrgetter("misfit")))
        return found[:1] + [other for group in alike for other in self._by_their_words(group)]

    def _by_their_words(self, alike: list[Explanation]) -> list[Explanation]:
        """Of ways of stacking that look the same, the cheapest first, those that make no word are less likely."""
        close = [other for other in alike if other.cost < alike[0].cost + NO_WORD]
        if len(close) == 1 or not any(points := list(map(self._points, close))):
            return alike
        return alike[len(close) :] + [
            replace(other, cost=other.cost + (0 if scored else NO_WORD), points=scored)
            for other, scored in zip(close, points, strict=True)
        ]

    def _points(self, found: Explanation) -> int:
        below, laid = self._below(found.kept), tuple(new.card for new in found.laid)
        return self.points_of(below, laid) if laid and below else 0

    def _below(self, kept: range) -> tuple[Card, ...]:
        return tuple(stacked.card for stacked in self.stack.cards[kept.start : kept.stop])

    def _what_may_be_left(self) -> Iterator[tuple[range, float]]:
        cards, bottom, top = self.stack.cards, self.stack.cleared, len(self.stack.cards)
        yield range(bottom, top), 0.0
        liftable = 1 if top == 1 else min(MOST_LIFTED, top - bottom - 1)
        for lifted in range(1, liftable + 1) if self.may_lift else ():
            lain = sum(min(1.0, (self.time - old.since) / SETTLED_S) ** 2 for old in cards[top - lifted :])
            yield range(bottom, top - lifted), LIFTED * lifted + LIFTED_LATE * lain
        for start in range(top - 1, max(bottom, top - 1 - MOST_KEPT), -1):
            yield range(start, top), CLEARED * (1 + (top - bottom < CROWDED)) + (top - 1 - start) * LAID_AGAIN

    def _offsets(self, row: Row) -> list[tuple[int, float]]:
        """From the view's slots to the stack's: as the characters were numbered, or as most letters agree."""
        slots, slot_of = self.view.slots, self.stack.slot_of
        staying = Counter(slot_of[lying.id] - slot for slot, lying in slots.items() if lying.id in slot_of)
        agreeing = Counter(
            number - slot
            for slot, lying in slots.items()
            for number in row
            if row[number].character == lying.card.letter
        )
        offsets = {offset: 0.0 for offset, _ in staying.most_common(1)}
        least = max((agreeing[offset] for offset in offsets), default=0)
        better = {offset: SLID if offsets else 0.0 for offset, votes in agreeing.most_common(2) if votes > least}
        return list((better | offsets or {0: 0.0}).items())

    def _misfit(self, lying: TableCard | None, row: Row, slot: int) -> float:
        """The cost of seeing this in a slot, if no new card covers it."""
        if self.view.is_told:
            return self._against_their_word(lying, row, slot)
        if lying is None:
            before = self.stack.cards[row[slot].card].read_at(slot) if slot in row else None
            return MISSED if slot in row and not (before and before.id < 0) else 0.0  # only people have ever seen it
        if slot not in row:
            return STRAY * (lying.card.confidence if lying.card.letter else 0.3)
        before = self.stack.cards[row[slot].card].read_at(slot)
        if before and before.id == lying.id:
            return 0.0
        is_plain = before and min(before.card.confidence, lying.card.confidence) > PLAIN
        is_other = is_plain and before and lying.card.letter not in (row[slot].character, before.card.letter)
        return misread_cost(lying.card, row[slot].character) + (REPRINTED if is_other else 0.0)

    def _against_their_word(self, told: TableCard | None, row: Row, slot: int) -> float:
        """The cost of the card in that slot having been misread."""
        if told is None or slot not in row:
            return MISTOLD if told or slot in row else 0.0
        owner, letter = self.stack.cards[row[slot].card], told.card.letter
        if letter == row[slot].character:
            return (
                0.0
                if told.marks[0][1] == row[slot].mark
                else -math.log(max(owner.doubt * (not owner.told), OTHER_MARK))
            )
        before = owner.read_at(slot)
        return MISTOLD if owner.told else misread_cost(before.card, letter) if before else ANY_CHARACTER

    def _misfits(self, row: Row, offset: int) -> dict[int, float]:
        slots = {*row, *(slot + offset for slot in self.view.slots)} - {slot + offset for slot in self.view.hidden}
        return {
            slot: cost
            for slot in slots
            if (cost := self._misfit(self.view.slots.get(slot - offset), row, slot)) > SLIGHT
        }

    def _guesses(self, kept: range, row: Row, offset: int, moving: float) -> Iterator[Guess]:
        yield Guess(moving, moving, range(0), offset)  # so that the work below is put off until it is needed
        hidden, misfits = {slot + offset for slot in self.view.hidden}, self._misfits(row, offset)
        seen = {slot + offset for slot in self.view.slots} - hidden
        gaps = sum(cost for slot, cost in misfits.items() if slot not in seen)
        yield Guess(moving + gaps, moving, range(0), offset)
        missed = MISTOLD if self.view.is_told else MISSED
        for estimate, places in _likely_places(misfits, seen, hidden):
            covered = _covered_by(places)
            left = {slot: cost for slot, cost in misfits.items() if slot not in covered}
            yield Guess(
                moving + estimate, moving, kept, offset, left | dict.fromkeys(covered - hidden - seen, missed), places
            )

    def _stacked(self, guess: Guess, limit: float) -> Iterator[Explanation]:
        """In each order of stacking."""
        below, places, misfits = self.stack.cards[guess.kept.start : guess.kept.stop], guess.places, guess.misfits or {}
        is_hidden = any(slot - guess.offset in self.view.hidden for slot in _covered_by(places))
        for order in permutations(places) if len(places) <= MOST_ORDERED else [places]:
            laid, cost, oddity = list[Stacked](), sum(misfits.values()), guess.oddity
            for index, place in enumerate(order):
                new, laying = self._new_card(guess, place, _covered_by(order[index + 1 :]))
                cost += laying + (OUT_OF_TIME if laid and new.since < laid[-1].since else 0.0)
                if cost + oddity + PLACE * (len(order) - 1 - index) > limit:
                    break
                oddity += self._oddity(new, [*below, *laid])
                laid.append(new)
            else:
                yield Explanation(cost + oddity, oddity, misfits, guess.kept, guess.offset, tuple(laid), is_hidden)

    def _new_card(self, guess: Guess, place: int, above: set[int]) -> tuple[Stacked, float]:
        slots = [place + offset for offset in CHARACTER_OFFSETS]
        own = [None if slot in above else self.view.clear_at(slot - guess.offset) for slot in slots]
        if (key := (place, *(lying and lying.id for lying in own))) not in self.faces:
            since = max((lying.since for lying in own if lying), default=self.time)
            prints = tuple(
                Print().with_look(lying, since, is_whole=own[at ^ 1] is not None) if lying else Print()
                for at, lying in enumerate(own)
            )
            face, cost, doubt = best_face(prints, self.deck)
            self.faces[key] = Stacked(0, Card(face, place, read=face), since, prints, doubt=doubt), cost
        new, cost = self.faces[key]
        if any(letters_of(new.card.face) == letters_of(old.card.face) for old in self.stack.cards[guess.kept.stop :]):
            cost = min(cost, LAID_AGAIN)
        return new, cost + PLACE + sum(
            BURIED if slot in above else UNSEEN for slot, lying in zip(slots, own, strict=True) if not lying
        )

    def _oddity(self, new: Stacked, beneath: Sequence[Stacked]) -> float:
        """Buried cards come into view while a row is gathered up, and a card that is slid along is no second one."""
        if not beneath:
            return 0.0
        read = {at: known.lying.card.letter for at, known in enumerate(new.prints) if known.lying}
        hidden = [old for old in beneath if old.card.slot == new.card.slot]
        alike = [*hidden, *(beneath[-MOST_LIFTED:] if all(new.prints) else ())]
        oddity = REPEATED if any(read.items() <= set(enumerate(letters_of(old.card.face))) for old in alike) else 0.0
        oddity += AT_ONCE if any(old.since > new.since - ONE_TURN_S for old in hidden) else 0.0
        return oddity + (0.0 if new.card.slot in touching_slots(old.card for old in beneath) else APART)


def _covered_by(places: Sequence[int]) -> set[int]:
    return {place + offset for place in places for offset in CHARACTER_OFFSETS}


def _likely_places(misfits: dict[int, float], seen: set[int], hidden: set[int]) -> list[tuple[float, tuple[int, ...]]]:
    """Sets of places for new cards, each with a lower bound of its cost, by a beam search."""
    beam: list[tuple[float, tuple[int, ...]]] = [(sum(misfits.values()), ())]
    found = list(beam)
    for _ in range(MOST_LAID):
        grown = {}
        for cost, places in beam:
            covered = _covered_by(places)
            wrong = sorted(slot for slot in seen - covered if misfits.get(slot, 0.0) > ANY_CHARACTER / 2)
            for place in {slot - at for slot in wrong[:3] for at in CHARACTER_OFFSETS} - set(places):
                own = _covered_by([place]) - covered - hidden
                change = sum((1.0 if slot in seen else MISSED) - misfits.get(slot, 0.0) for slot in own)
                grown[tuple(sorted((*places, place)))] = cost + PLACE + change
        beam = sorted((cost, places) for places, cost in grown.items())[:BEAM]
        found += beam
    return sorted(found)[: 2 * BEAM]
