"""Rival stacks, each with the cost of all the views so far: multiple-hypothesis tracking, in negative log odds.

What shows otherwise than a stack has it costs in full while it lasts, and little once it has proved brief. So a card
that was half read, or read on its way to its place, is explained anew by the stack that waited.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from companion.games.otto.faces import ANY_CHARACTER
from companion.games.otto.stack import Stack, Stacked, letters_of
from companion.games.otto.stack_search import RIVAL, UNEXPLAINED, Explanation, StackSearch
from vision.signs import UNREAD
from vision.table.row import RowView

GLIMPSE, LASTING_S = 0.12, 12.0  # the share of a misfit that is paid however brief it was, and when all of it is
CONFIRMED = 0.4  # of its cost, that a letter gains at most by lasting
ALL_MISSED = 12.0  # at most, once they are back: characters go unread together, as under a plate
WIDTH = 3  # stacks that fit now, and as many that will if this view passes
WAITING = 9.0  # by how much the second kind may be behind
BEHIND_S = 20.0  # after which a stack that has not been the best is dropped

_NUMBERS = count(1)


class Misfit(NamedTuple):
    cost: float
    since: float
    letter: str | None  # that shows in its slot; None if nothing does

    def weight(self, time: float) -> float:
        """While it lasts. A letter that is read again and again is surer than at first."""
        return self.cost * (1 + min(CONFIRMED, (time - self.since) / LASTING_S) * bool(self.letter))


@dataclass(frozen=True)
class Rival:
    stack: Stack
    paid: float = 0.0  # for what was done to the cards, and for misfits that are over
    cost: float = 0.0  # that, and the misfits that last
    misfits: Mapping[int, Misfit] = field(default_factory=dict)  # by slot
    led: float = math.inf  # when it, or the stack that it came of, was last the best
    oddity: float = 0.0  # of its latest change
    points: int | None = None  # the same, where another way of stacking looked alike

    def hope(self, time: float) -> float:
        """Its cost if the next view fits it."""
        return self.paid + _price(self.misfits.values(), time)


class StackBeam:
    def __init__(self, stack: Stack) -> None:
        self.rivals = [Rival(stack)]  # the best first
        self._keys: dict[int, int] = {}  # of the card that each character came with, by its id

    @property
    def best(self) -> Rival:
        return self.rivals[0]

    def see(self, search_from: Callable[[Stack], StackSearch], time: float, *, is_sure: bool) -> None:
        """A look is passed over if its best explanation is a card of which some is hidden."""
        grown, limit, best_hidden = list[Rival](), math.inf, math.inf
        for rival in [replace(self.best, led=time), *self.rivals[1:]]:
            search = search_from(rival.stack)
            for found in search.explanations(limit - rival.paid):
                after = self._grown(rival, found, search.view, time, time - is_sure * LASTING_S)
                limit = min(limit, after.cost + RIVAL)
                if found.is_hidden:
                    best_hidden = min(best_hidden, after.cost)
                else:
                    grown.append(after)
        if best_hidden < min(rival.cost for rival in grown):
            return
        grown.sort(key=lambda rival: -rival.cost)
        distinct = {(rival.stack.summary, frozenset(rival.misfits)): rival for rival in grown}
        ranked = sorted(distinct.values(), key=lambda rival: rival.cost)
        ranked = [ranked[0], *(rival for rival in ranked[1:] if rival.led > time - BEHIND_S)]
        fitting = [rival for rival in ranked[:WIDTH] if rival.cost < ranked[0].cost + RIVAL]
        waiting = sorted(ranked[len(fitting) :], key=lambda rival: rival.hope(time))[:WIDTH]
        self.rivals = fitting + [rival for rival in waiting if rival.hope(time) < ranked[0].cost + WAITING]
        self.rivals[0] = self._with_doubts(time)

    def amend(self, amended: Callable[[Stack], Stack]) -> None:
        self.rivals = [replace(rival, stack=amended(rival.stack)) for rival in self.rivals]

    def _grown(self, rival: Rival, found: Explanation, view: RowView, time: float, since: float) -> Rival:
        stack, offset = rival.stack, found.offset
        if found.kept.stop < stack.fixed:  # a tapped card has yet to be laid
            found = replace(found, cost=found.misfit + 1e-3, kept=range(stack.cleared, len(stack.cards)), laid=())
        cards = stack.cards[: found.kept.stop] + self._keyed(stack, found)
        is_same = not found.laid and (found.kept.start, len(cards)) == (stack.cleared, len(stack.cards))
        misfits = {slot: old for slot, old in rival.misfits.items() if is_same and slot - offset in view.hidden}
        for slot, cost in found.misfits.items():
            lying, old, shown = view.slots.get(slot - offset), rival.misfits.get(slot), stack.row.get(slot)
            misfits[slot] = Misfit(cost, since, lying.card.letter if lying else None)
            if old and old.letter == misfits[slot].letter:
                misfits[slot] = misfits[slot]._replace(since=min(since, old.since))
            elif is_same and lying and shown and shown.character == UNREAD:  # it will fit from now on, but is paid for
                misfits[slot] = misfits[slot]._replace(since=time - LASTING_S)
        over = [old for slot, old in rival.misfits.items() if slot not in misfits or misfits[slot].letter != old.letter]
        if cards and not found.kept.stop and (first := cards[0].card.slot):  # the first card is at slot 0
            cards = tuple(replace(new, card=replace(new.card, slot=new.card.slot - first)) for new in cards)
            offset, misfits = offset - first, {slot - first: misfit for slot, misfit in misfits.items()}
        slot_of = {lying.id: slot + offset for slot, lying in view.slots.items()}
        if is_same and found.misfit >= UNEXPLAINED:  # a garbled view does not number the characters anew
            slot_of |= {key: slot for key, slot in stack.slot_of.items() if key in slot_of}
        after = Stack(cards, found.kept.start, stack.fixed, found.misfit, offset, slot_of)
        paid = rival.paid + found.cost - found.misfit + _price(over, time)
        cost = paid + sum(misfit.weight(time) for misfit in misfits.values())
        if is_same:
            return replace(rival, stack=after, paid=paid, cost=cost, misfits=misfits)
        return Rival(after, paid, cost, misfits, min(rival.led, time), found.oddity, found.points)

    def _keyed(self, stack: Stack, found: Explanation) -> tuple[Stacked, ...]:
        """A card has the same key in every stack, and keeps it when it is only slid along."""
        lifted, laid = {letters_of(old.card.face): old for old in stack.cards[found.kept.stop :]}, list[Stacked]()
        older = {lying.id for lying in stack.prints.values()}
        for new in found.laid:
            ids = [known.lying.id for known in new.prints if known.lying and known.lying.id not in older]
            if old := lifted.pop(letters_of(new.card.face), None):
                has_stayed = old.card.slot == new.card.slot and old.doubt < new.doubt  # and is half under the next
                key, new = old.key, old if has_stayed else replace(new, since=old.since)
            else:
                taken = {None, *(other.key for other in (*stack.cards[: found.kept.stop], *lifted.values(), *laid))}
                new = replace(new, is_slight=len(ids) < 2 and bool(older))
                key = next((key for key in map(self._keys.get, ids) if key not in taken), None) or new_key()
            self._keys = dict.fromkeys(ids, key) | self._keys
            laid.append(replace(new, key=key, cleared=found.kept.start))
        return tuple(laid)

    def _with_doubts(self, time: float) -> Rival:
        """On its latest cards: the chance that more or fewer were laid, or cards that score otherwise."""
        best, cards = self.best, list(self.best.stack.cards)
        alike = [rival for rival in self.rivals if rival.stack.misfit < best.stack.misfit + ANY_CHARACTER]
        weights = [math.exp(best.cost - rival.cost) for rival in alike]
        doubts: dict[int, float] = {}
        for rival, weight in zip(alike, weights, strict=True):
            if len(rival.stack.cards) != len(cards) or rival.points not in (best.points, None, 0):
                index = min(_parting(cards, rival.stack.cards), len(cards) - 1)
                doubts[index] = doubts.get(index, 0.0) + weight / sum(weights)
        for index, stacked in enumerate(cards):
            if stacked.since > time - BEHIND_S / 2 and not stacked.told:
                cards[index] = replace(stacked, misplaced=doubts.get(index, 0.0))
        return replace(best, stack=replace(best.stack, cards=tuple(cards)))


def new_key() -> int:
    return next(_NUMBERS)


def _parting(cards: Sequence[Stacked], others: Sequence[Stacked]) -> int:
    pairs = enumerate(zip(cards, others, strict=False))
    return next((index for index, (card, other) in pairs if card.card.slot != other.card.slot), len(others))


def _price(misfits: Iterable[Misfit], time: float) -> float:
    """Of misfits that end now."""
    prices: dict[Hashable, float] = {True: 0.0, False: 0.0}
    for cost, since, letter in misfits:
        prices[letter is None] += cost * min(1 + CONFIRMED, GLIMPSE + (time - since) / LASTING_S)
    return min(prices[True] / 2, ALL_MISSED) + prices[False]
