"""The stack of cards that makes the row in view, kept from look to look. Costs are negative log odds."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, permutations

from companion.games.otto.faces import ANY_CHARACTER, Print, best_face, misread_cost
from companion.games.otto.row import (
    CHARACTER_OFFSETS,
    PAIR_OFFSETS,
    Pair,
    Row,
    Strip,
    showing,
    strip_of,
    touching_slots,
)
from companion.rules.moves import Card
from vision.observation import TableCard
from vision.table.row import RowView

PLACE = 3.0  # of a card being laid, and at this very slot
SLID, LIFTED, LIFTED_AT_ONCE, CLEARED, LAID_AGAIN = 4.0, 4.5, 0.5, 6.0, 2.0
MISSED, STRAY, APART = 5.0, 8.0, 8.0  # a character that is not found, one where the table should show, a card apart
REPRINTED, PLAIN = 6.0, 0.97  # for another character where one was read before, both with that confidence
NO_WORD = 0.5  # only enough to choose between orders of stacking that look the same
BURIED = 0.7  # for each character of a new card that another new one hides
UNEXPLAINED = 9.0  # of the row, from which no explanation is taken
LAIN_S = 1.5  # for which a card has been in view, before it is more than a hand's hovering
REMEMBERED_S = 25.0  # for which cards that went may turn out to have been hidden, or the first to be put away
MOST_LIFTED, MOST_LAID, MOST_ORDERED, MOST_REMEMBERED, BEAM = 3, 8, 3, 3, 10
RIVAL = 5.0  # explanations that cost this much more than the best have no weight


@dataclass(frozen=True)
class Stacked:
    key: int
    card: Card
    since: float
    prints: tuple[Print, ...] = (Print(),) * 4  # of its characters
    cleared: int = 0  # how many cards had left the table when it came
    doubt: float = 0.0
    told: bool = False  # people have said what it is
    misplaced: float = 0.0  # the chance of other cards, or of other places, that would look the same


@dataclass(frozen=True)
class Explanation:
    cost: float
    misfit: float  # the part of that which is left unexplained
    kept: range  # of the stack
    offset: int
    laid: tuple[Stacked, ...] = ()
    is_hidden: bool = False  # some of a new card cannot be seen yet


@dataclass
class Stack:
    deck: Sequence[str]  # the faces of the deck that we print
    makes_word: Callable[[tuple[Card, ...], tuple[Card, ...]], bool]  # whether these cards do, laid on those
    cards: list[Stacked] = field(default_factory=list)
    cleared: int = 0
    fixed: int = 0  # so many of the first cards are the log's, and cannot be lifted
    misfit: float = 0.0  # of the latest row
    slot_of: dict[int, int] = field(default_factory=dict)  # by the id of each character in view
    vouched: set[int] = field(default_factory=set)  # ids of characters that people have spoken for
    _keys: Iterator[int] = field(default_factory=lambda: count(1))
    _view: object = None
    _earlier: "list[tuple[float, Stack]]" = field(default_factory=list)  # as it was each time before cards went

    @property
    def row(self) -> Row:
        return showing((stacked.card for stacked in self.cards[self.cleared :]), self.cleared)

    def see(self, view: RowView, time: float, *, may_lift: bool = True) -> None:
        self._earlier = [
            (until, stack) for until, stack in self._earlier[-MOST_REMEMBERED:] if time < until + REMEMBERED_S
        ]
        for _, earlier in self._earlier if not view.slots else ():
            if earlier._keys_of(len(self.cards)) == self._keys_of(len(self.cards)):  # all are being put away
                self._go_back(earlier)
                break
        look = [(slot, lying.id, lying.card.letter) for slot, lying in view.slots.items()], view.hidden
        if look != self._view and view.slots:
            self._view, found = look, self._explained(view, time, may_lift)
            if not found:
                return
            for _, earlier in self._earlier if found[0].cost > PLACE else ():
                again = earlier._explained(view, time, may_lift=False)
                if again and again[0].kept.start == earlier.cleared and again[0].cost < found[0].cost - PLACE:
                    self._go_back(earlier)  # what went was only hidden
                    found = again
            best = found[0]
            self.misfit, self._offset = best.misfit, best.offset
            if not best.is_hidden and best.misfit < UNEXPLAINED:
                if best.kept != range(self.cleared, len(self.cards)):
                    self._earlier = [*self._earlier, (time, replace(self))]
                self._take(best, found)
            self.slot_of = {lying.id: slot + self._offset for slot, lying in view.slots.items()}
        if self.cards and view.slots and self.misfit < UNEXPLAINED:
            self._reread(view)

    def hear(self, view: RowView, time: float) -> None:
        """People say that this is the row."""
        self.vouched, self.slot_of, self._view = set(), {}, None
        self.see(view, time)
        row = self.row
        for index in {shown.card for shown in row.values()}:
            stacked, strip = self.cards[index], strip_of(self.cards[index].card.face)
            pairs = []
            for pair, first in zip((strip.left, strip.right), PAIR_OFFSETS, strict=True):
                slots = range(stacked.card.slot + first, stacked.card.slot + first + 2)
                told = [view.slots.get(slot - self._offset) if row[slot].card == index else None for slot in slots]
                letters = "".join(
                    lying.card.letter if lying else old for lying, old in zip(told, pair.characters, strict=True)
                )
                pairs.append(Pair(letters, next((lying.marks[0][1] for lying in told if lying), pair.mark)))
            self.cards[index] = replace(stacked, card=replace(stacked.card, face=str(Strip(*pairs))), told=True)
        self.slot_of, self._view = {}, None

    def adopt(self, cards: Sequence[Card], cleared: int, time: float) -> None:
        """The log's cards become the bottom of the stack, and whatever else shows is explained anew."""
        own = {(stacked.card.face, stacked.card.slot): stacked for stacked in self.cards}
        self.cards = [
            replace(own.get((card.face, card.slot)) or Stacked(next(self._keys), card, time), told=True, doubt=0.0)
            for card in cards
        ]
        self.cleared, self.fixed, self._view, self._earlier = cleared, len(cards), None, []

    def _take(self, best: Explanation, found: Sequence[Explanation]) -> None:
        if best.kept.stop < self.fixed:
            return  # a tapped card has yet to be laid
        weights = [(math.exp(best.cost - other.cost), other) for other in found if other.cost < best.cost + RIVAL]
        others = sum(
            weight
            for weight, other in weights
            if len(other.laid) - other.kept.stop != len(best.laid) - best.kept.stop
            and other.laid
            and not other.is_hidden
        )
        lifted, laid = self.cards[best.kept.stop :], []
        for new in best.laid:
            # A card that was only slid along is the same card.
            old = next((old for old in lifted if _letters(old.card) == _letters(new.card)), None)
            lifted = [other for other in lifted if other is not old]
            key, since = (old.key, old.since) if old else (next(self._keys), new.since)
            laid.append(
                replace(
                    new,
                    key=key,
                    since=since,
                    cleared=best.kept.start,
                    misplaced=others / sum(weight for weight, _ in weights),
                )
            )
        if not best.kept.stop and laid:  # the first card is at slot 0
            first, self._offset = laid[0].card.slot, self._offset - laid[0].card.slot
            laid = [replace(new, card=replace(new.card, slot=new.card.slot - first)) for new in laid]
        self.cards, self.cleared = self.cards[: best.kept.stop] + laid, best.kept.start

    def _reread(self, view: RowView) -> None:
        """Later looks at the characters that show add to what is known of their cards."""
        row = self.row
        for index in {shown.card for shown in row.values()}:
            stacked = self.cards[index]
            slots = [stacked.card.slot + offset for offset in CHARACTER_OFFSETS]
            own = [view.slots.get(slot - self._offset) if row[slot].card == index else None for slot in slots]
            prints = tuple(
                old.with_look(lying, stacked.since, is_whole=own[at ^ 1] is not None) if lying else old
                for at, (old, lying) in enumerate(zip(stacked.prints, own, strict=True))
            )
            if prints != stacked.prints and not stacked.told:
                face, _, doubt = best_face(prints, self._deck(self.cards[:index] + self.cards[index + 1 :]))
                self.cards[index] = replace(
                    stacked, card=Card(face, stacked.card.slot, read=face), prints=prints, doubt=doubt
                )
            elif prints != stacked.prints:
                self.cards[index] = replace(stacked, prints=prints)

    def _deck(self, known: Sequence[Stacked]) -> tuple[tuple[str, ...], float]:
        """The printed faces that are left, and the chance that the table plays with that deck."""
        letters = {_letters(Card(face)) for face in self.deck}
        votes = sum(1 if _letters(stacked.card) in letters else -1 for stacked in known[-8:] if all(stacked.prints))
        left = Counter(self.deck) - Counter(stacked.card.face for stacked in known)
        return tuple(left), 0.98 if votes > 0 else 0.5 if not votes else 0.001

    # What can have been done to the stack

    def _keys_of(self, count: int) -> list[int]:
        return [stacked.key for stacked in self.cards[:count]]

    def _go_back(self, earlier: "Stack") -> None:
        self.cards, self.cleared, self._earlier = earlier.cards, earlier.cleared, earlier._earlier

    def _explained(self, view: RowView, time: float, may_lift: bool) -> list[Explanation]:
        self._time = time
        return sorted(self._explanations(view, may_lift), key=lambda explanation: explanation.cost)

    def _explanations(self, view: RowView, may_lift: bool) -> Iterator[Explanation]:
        top, bottom = len(self.cards), self.cleared
        bases, cost = [(range(bottom, top), 0.0)], 0.0
        for stop in range(top - 1, max(top - 1 - MOST_LIFTED, bottom - (top == 1)), -1) if may_lift else ():
            has_lain = self._has_lain(self.cards[stop]) and stop >= self.fixed
            bases.append((range(bottom, stop), cost := cost + (LIFTED if has_lain else LIFTED_AT_ONCE)))
        if len(view.slots) < len(self.row) - 1 or self.misfit >= MISSED:
            bases += [(range(start, top), CLEARED) for start in range(max(bottom + 1, top - 4), top)]
        least = math.inf
        for kept, cost in bases:
            row = showing((stacked.card for stacked in self.cards[kept.start : kept.stop]), kept.start)
            for offset, slid in self._offsets(view, row):
                for found in self._layings(view, kept, row, offset, least + RIVAL - cost - slid):
                    least = min(least, found.cost + cost + slid)
                    yield replace(found, cost=found.cost + cost + slid)

    def _has_lain(self, stacked: Stacked) -> bool:
        return all(known.lying.seen > known.lying.since + LAIN_S for known in stacked.prints if known.lying)

    def _offsets(self, view: RowView, row: Row) -> list[tuple[int, float]]:
        """From the view's slots to the stack's: as the characters were numbered, or as most letters agree."""
        staying = Counter(
            self.slot_of[lying.id] - slot for slot, lying in view.slots.items() if lying.id in self.slot_of
        )
        agreeing = Counter(
            number - slot
            for slot, lying in view.slots.items()
            for number in row
            if row[number].character == lying.card.letter
        )
        offsets = {offset: 0.0 for offset, _ in staying.most_common(1)}
        least = max((agreeing[offset] for offset in offsets), default=0)
        better = {offset: SLID * bool(offsets) for offset, votes in agreeing.most_common(2) if votes > least}
        return list((better | offsets or {0: 0.0}).items())

    def _old_cost(self, lying: TableCard | None, row: Row, slot: int) -> float:
        """Of the slot showing what the row has there."""
        if lying is None:
            return MISSED * (slot in row)
        if lying.id in self.vouched:
            return 0.0
        if slot not in row:
            return STRAY * (lying.card.confidence if lying.card.letter else 0.3)
        owner = self.cards[row[slot].card]
        known = owner.prints[CHARACTER_OFFSETS.index(slot - owner.card.slot)]
        if known.lying and known.lying.id == lying.id:
            return 0.0
        is_plain = known.lying and min(known.lying.card.confidence, lying.card.confidence) > PLAIN
        is_other = is_plain and lying.card.letter != row[slot].character and not owner.told
        return misread_cost(lying.card, row[slot].character) + REPRINTED * bool(is_other)

    def _layings(self, view: RowView, kept: range, row: Row, offset: int, limit: float) -> Iterator[Explanation]:
        slots = {slot + offset: lying for slot, lying in view.slots.items() if slot not in view.hidden}
        hidden = {slot + offset for slot in view.hidden}
        old = {slot: self._old_cost(slots.get(slot), row, slot) for slot in {*row, *slots} - hidden}
        below, deck = (
            [stacked.card for stacked in self.cards[kept.start : kept.stop]],
            self._deck(self.cards[: kept.stop]),
        )
        for estimate, places in _places(old, set(slots), hidden):
            if estimate > limit:
                break
            covered = {place + at for place in places for at in CHARACTER_OFFSETS}
            misfit = sum(cost for slot, cost in old.items() if slot not in covered) + MISSED * len(
                covered - hidden - slots.keys()
            )
            for order in permutations(places) if len(places) <= MOST_ORDERED else [places]:
                cost, laid = misfit, list[Stacked]()
                for index, place in enumerate(order):
                    above = {later + at for later in order[index + 1 :] for at in CHARACTER_OFFSETS}
                    own = [None if place + at in above else slots.get(place + at) for at in CHARACTER_OFFSETS]
                    since = max((lying.since for lying in own if lying), default=self._time)
                    prints = tuple(
                        Print().with_look(lying, since, is_whole=own[at ^ 1] is not None) if lying else Print()
                        for at, lying in enumerate(own)
                    )
                    face, face_cost, doubt = best_face(prints, deck)
                    card = Card(face, place, read=face)
                    if any(_letters(card) == _letters(lifted.card) for lifted in self.cards[kept.stop :]):
                        face_cost = min(face_cost, LAID_AGAIN)
                    beneath = [*below, *(new.card for new in laid)]
                    cost += PLACE + face_cost + BURIED * sum(place + at in above for at in CHARACTER_OFFSETS)
                    cost += APART * bool(beneath and place not in touching_slots(beneath)) + 0.01 * bool(
                        laid and since < laid[-1].since
                    )
                    laid.append(Stacked(0, card, since, prints, doubt=doubt))
                if len(laid) > 1 and below and cost < limit:
                    cost += NO_WORD * (not self.makes_word(tuple(below), tuple(new.card for new in laid)))
                if below or laid:
                    yield Explanation(cost, misfit, kept, offset, tuple(laid), bool(covered & hidden))


def _places(old: dict[int, float], seen: set[int], hidden: set[int]) -> list[tuple[float, tuple[int, ...]]]:
    """Likely sets of places for new cards, each with a lower bound of its cost. `old` is each slot's with none."""
    beam: list[tuple[float, tuple[int, ...]]] = [(sum(old.values()), ())]
    found = list(beam)
    for _ in range(MOST_LAID):
        grown = {}
        for cost, places in beam:
            covered = {place + at for place in places for at in CHARACTER_OFFSETS}
            wrong = sorted(slot for slot in seen - covered if old[slot] > ANY_CHARACTER / 2)
            for place in {slot - at for slot in wrong[:3] for at in CHARACTER_OFFSETS} - set(places):
                own = {place + at for at in CHARACTER_OFFSETS} - covered - hidden
                change = sum((1.0 if slot in seen else MISSED) - old.get(slot, 0.0) for slot in own)
                grown[tuple(sorted((*places, place)))] = cost + PLACE + change
        beam = sorted((cost, places) for places, cost in grown.items())[:BEAM]
        found += beam
    return sorted(found)[:BEAM]


def _letters(card: Card) -> str:
    return "".join(character for character in card.face if not character.isdigit())
