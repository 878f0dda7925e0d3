"""What can have been done to a stack, for the row to look as it does. Costs are negative log odds."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations
from typing import NamedTuple

from companion.games.otto.faces import ANY_CHARACTER, Print, best_face, misread_cost
from companion.games.otto.row import CHARACTER_OFFSETS, Row, touching_slots
from companion.games.otto.stack import Stack, Stacked, letters_of
from companion.rules.moves import Card
from vision.observation import TableCard
from vision.table.row import RowView

PLACE = 3.0  # of a card being laid, and at this very slot
SLID, LIFTED, CLEARED = 4.0, 4.5, 6.0
LAID_AGAIN = 2.0  # the most for the face of a card that was just lifted
MISSED, STRAY = 5.0, 8.0  # a character that is not found, and one where the table should show
APART, REPEATED = 8.0, 12.0  # a new card that does not touch the row, and one that looks like a card just beneath it
REPRINTED, PLAIN = 6.0, 0.97  # for another character where one was read before, both with that confidence
NO_WORD = 3.0  # it chooses between ways of stacking that look the same, and never between letters
OUT_OF_TIME = 0.01  # for lying on a card that was read later; it only breaks a tie
BURIED = 0.7  # for each character of a new card that another new one hides
RIVAL = 5.0  # explanations that cost this much more than the best have no weight
MOST_LIFTED, MOST_KEPT, MOST_LAID, MOST_ORDERED = 3, 4, 8, 3  # cards
BEAM, MOST_GUESSES = 6, 80  # sets of places


class Guess(NamedTuple):
    """Which cards are left, and where new ones lie."""

    cost: float  # at least
    oddity: float
    misfit: float
    kept: range
    offset: int
    places: tuple[int, ...] = ()


@dataclass(frozen=True)
class Explanation:
    cost: float
    oddity: float  # the part of the cost that is for anything but laying cards
    misfit: float  # the part that is for what shows otherwise
    kept: range  # of the stack
    offset: int
    laid: tuple[Stacked, ...] = ()
    is_hidden: bool = False  # some of a new card cannot be seen yet
    points: int | None = None  # of the new cards, where another explanation looks the same


@dataclass(frozen=True)
class StackSearch:
    stack: Stack
    view: RowView
    time: float
    deck: tuple[Sequence[str], float]  # as `best_face` takes it
    points_of: Callable[[tuple[Card, ...], tuple[Card, ...]], int]  # the second cards, laid on the first
    vouched: Collection[int]  # ids of characters that people have spoken for
    faces: dict[Hashable, tuple[Stacked, float]]  # new cards with their costs, by the ids of their characters

    def explanations(self, *, may_lift: bool) -> list[Explanation]:
        """The cheapest first. Each set of places is tried in the order of a lower bound of its cost."""
        rows = ((kept, cost, self.stack.row_of(kept)) for kept, cost in self._what_may_be_left(may_lift))
        searches = (
            self._guesses(kept, row, offset, removing + sliding)
            for kept, removing, row in rows
            for offset, sliding in self._offsets(row)
        )
        found, limit = list[Explanation](), math.inf
        for guess in islice(heapq.merge(*searches, key=lambda guess: guess.cost), MOST_GUESSES):
            if guess.cost > limit:
                break
            for explanation in self._stacked(guess) if guess.kept or guess.places else ():
                found.append(explanation)
                limit = min(limit, explanation.cost + RIVAL)
        close = limit - RIVAL + NO_WORD
        found = [other for other in found if other.cost < limit]
        misfit = min(found, key=lambda other: other.cost).misfit if found else 0.0
        alike = [other for other in found if other.cost < close and other.misfit == misfit]
        found = [self._with_word(other) if len(alike) > 1 and other in alike else other for other in found]
        return sorted(found, key=lambda explanation: explanation.cost)

    def _with_word(self, found: Explanation) -> Explanation:
        below, laid = self._below(found.kept), tuple(new.card for new in found.laid)
        points = self.points_of(below, laid) if laid and below else 0
        return replace(found, cost=found.cost - (NO_WORD if points else 0), points=points)

    def _below(self, kept: range) -> tuple[Card, ...]:
        return tuple(stacked.card for stacked in self.stack.cards[kept.start : kept.stop])

    def _what_may_be_left(self, may_lift: bool) -> Iterator[tuple[range, float]]:
        bottom, top = self.stack.cleared, len(self.stack.cards)
        yield range(bottom, top), 0.0
        liftable = 1 if top == 1 else min(MOST_LIFTED, top - bottom - 1)
        for lifted in range(1, liftable + 1) if may_lift else ():
            yield range(bottom, top - lifted), LIFTED * lifted
        for start in range(top - 1, max(bottom, top - 1 - MOST_KEPT), -1):
            yield range(start, top), CLEARED + (top - 1 - start) * LAID_AGAIN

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
        if lying is None:
            return MISSED if slot in row else 0.0
        if lying.id in self.vouched:
            return 0.0
        if slot not in row:
            return STRAY * (lying.card.confidence if lying.card.letter else 0.3)
        owner = self.stack.cards[row[slot].card]
        before = owner.prints[CHARACTER_OFFSETS.index(slot - owner.card.slot)].lying
        if before and before.id == lying.id:
            return 0.0
        is_plain = before and min(before.card.confidence, lying.card.confidence) > PLAIN
        is_other = is_plain and before and lying.card.letter not in (row[slot].character, before.card.letter)
        return misread_cost(lying.card, row[slot].character) + (REPRINTED if is_other else 0.0)

    def _guesses(self, kept: range, row: Row, offset: int, moving: float) -> Iterator[Guess]:
        yield Guess(moving, moving, math.inf, range(0), offset)  # so that the work below is put off until it is needed
        hidden = {slot + offset for slot in self.view.hidden}
        slots = {slot + offset: lying for slot, lying in self.view.slots.items() if slot + offset not in hidden}
        misfits = {slot: self._misfit(slots.get(slot), row, slot) for slot in {*row, *slots} - hidden}
        gaps = sum(cost for slot, cost in misfits.items() if slot not in slots)
        yield Guess(moving + gaps, moving, math.inf, range(0), offset)
        for estimate, places in _likely_places(misfits, set(slots), hidden):
            covered = _covered_by(places)
            misfit = sum(cost for slot, cost in misfits.items() if slot not in covered)
            misfit += MISSED * len(covered - hidden - slots.keys())
            yield Guess(moving + estimate, moving, misfit, kept, offset, places)

    def _stacked(self, guess: Guess) -> Iterator[Explanation]:
        """In each order of stacking."""
        below, places = self._below(guess.kept), guess.places
        is_hidden = any(slot - guess.offset in self.view.hidden for slot in _covered_by(places))
        for order in permutations(places) if len(places) <= MOST_ORDERED else [places]:
            laid, cost, oddity = list[Stacked](), guess.misfit, guess.oddity
            for index, place in enumerate(order):
                new, laying = self._new_card(guess, place, _covered_by(order[index + 1 :]))
                cost += laying + (OUT_OF_TIME if laid and new.since < laid[-1].since else 0.0)
                oddity += self._oddity(new, [*below, *(other.card for other in laid)])
                laid.append(new)
            yield Explanation(cost + oddity, oddity, guess.misfit, guess.kept, guess.offset, tuple(laid), is_hidden)

    def _new_card(self, guess: Guess, place: int, above: set[int]) -> tuple[Stacked, float]:
        slots = [place + offset for offset in CHARACTER_OFFSETS]
        own = [
            None
            if slot in above or slot - guess.offset in self.view.hidden
            else self.view.slots.get(slot - guess.offset)
            for slot in slots
        ]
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
        return new, cost + PLACE + BURIED * len(above.intersection(slots))

    def _oddity(self, new: Stacked, beneath: Sequence[Card]) -> float:
        """Buried cards come into view while a row is gathered up, and a card that is slid along is no second one."""
        if not beneath:
            return 0.0
        read = {at: known.lying.card.letter for at, known in enumerate(new.prints) if known.lying}
        rivals = [card for card in beneath if card.slot == new.card.slot]
        rivals += beneath[-MOST_LIFTED:] if all(new.prints) else ()
        is_repeated = any(read.items() <= set(enumerate(letters_of(card.face))) for card in rivals)
        return (0.0 if new.card.slot in touching_slots(beneath) else APART) + (REPEATED if is_repeated else 0.0)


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
            wrong = sorted(slot for slot in seen - covered if misfits[slot] > ANY_CHARACTER / 2)
            for place in {slot - at for slot in wrong[:3] for at in CHARACTER_OFFSETS} - set(places):
                own = _covered_by([place]) - covered - hidden
                change = sum((1.0 if slot in seen else MISSED) - misfits.get(slot, 0.0) for slot in own)
                grown[tuple(sorted((*places, place)))] = cost + PLACE + change
        beam = sorted((cost, places) for places, cost in grown.items())[:BEAM]
        found += beam
    return sorted(found)[: 2 * BEAM]
