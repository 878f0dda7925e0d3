"""Follows the stack from one look at the row to the next."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import count

from companion.games.otto.faces import best_face
from companion.games.otto.row import Pair, Strip, strip_of
from companion.games.otto.stack import Stack, Stacked, letters_of
from companion.games.otto.stack_search import MISSED, MOST_LIFTED, RIVAL, Explanation, StackSearch
from companion.rules.moves import Card
from vision.table.history import Change, History
from vision.table.row import RowView

UNEXPLAINED, UNEXPLAINED_S = 9.0, 6.0  # with so much more misfit than before, a view has to last for so long
HALF_SEEN_S = 0.7  # between a card's first characters and its last coming on the map
GATHERING_S = 4.0  # for which the row looks the same while it is being gathered up, at most
PUT_AWAY_S = 25.0  # from the first card that goes to the last
CARDS_JUDGED = 8  # the latest ones, by which is told whether the deck is the one that we print


class StackTracker:
    def __init__(self, deck: Sequence[str], points_of: Callable[[tuple[Card, ...], tuple[Card, ...]], int]) -> None:
        """`deck` has the faces of the deck that we print."""
        self._faces, self._points_of = Counter(deck), points_of
        self._printed = set(map(letters_of, deck))
        self.vouched: set[int] = set()  # ids of characters that people have spoken for
        self.misfit = 0.0  # of the latest view, also while that has changed nothing
        self._keys: dict[Hashable, int] = {}  # by the ids of a card's characters
        self._changes: dict[Hashable, Change[Stack]] = {}  # for the present look, by the stack that each starts from
        self._new_cards: dict[Hashable, tuple[Stacked, float]] = {}
        self._numbers = count(1)
        self._look: object = None
        self._settle(Stack())

    @property
    def stack(self) -> Stack:
        return self._history.state

    def see(self, view: RowView, time: float, *, may_lift: bool = True, at_once: bool = False) -> None:
        if not view.slots:
            self._put_away(time)
            return
        look = [(slot, lying.id, lying.card.letter) for slot, lying in view.slots.items()], view.hidden
        if is_new := look != self._look:
            self._look = look
            self._changes.clear()
            self._new_cards.clear()

        def change(stack: Stack) -> Change[Stack]:
            if stack.summary not in self._changes:
                self._changes[stack.summary] = self._change(stack, view, time, may_lift)
            return self._changes[stack.summary]

        if is_new or self._history.waits:
            self.misfit = self._history.see(time, change, at_once=at_once).state.misfit
        if not self._history.waits and self.misfit < UNEXPLAINED:
            self._history.amend(self._reread(self.stack, view))

    def hear(self, view: RowView, time: float) -> None:
        """People say that this is the row."""
        self.vouched, self._look = set(), None
        self._history.amend_all(lambda stack: replace(stack, slot_of={}))
        self.see(view, time, at_once=True)
        stack = self.stack
        if absent := {shown.card for slot, shown in stack.row.items() if slot - stack.offset not in view.slots}:
            left = tuple(stacked for index, stacked in enumerate(stack.cards) if index not in absent)
            if min(absent) >= stack.fixed and len(left) > stack.cleared:
                self._settle(replace(stack, cards=left))
                self.hear(view, time)
                return
        cards = list(stack.cards)
        for index, own in stack.in_view(view).items():
            strip, pairs = strip_of(cards[index].card.face), []
            for pair, told in zip((strip.left, strip.right), (own[:2], own[2:]), strict=True):
                letters = (
                    lying.card.letter if lying else old for lying, old in zip(told, pair.characters, strict=True)
                )
                pairs.append(Pair("".join(letters), next((lying.marks[0][1] for lying in told if lying), pair.mark)))
            cards[index] = replace(cards[index], card=replace(cards[index].card, face=str(Strip(*pairs))), told=True)
        self._settle(replace(self.stack, cards=tuple(cards), slot_of={}))

    def correct(self, key: int, card: Card) -> None:
        def corrected(stack: Stack) -> Stack:
            cards = (replace(old, card=card, told=True) if old.key == key else old for old in stack.cards)
            return replace(stack, cards=tuple(cards))

        self._history.amend_all(corrected)
        self._look = None

    def adopt(self, cards: Sequence[Card], cleared: int, time: float) -> None:
        """The log's cards become the bottom of the stack, and whatever else shows is explained anew."""
        own = {(stacked.card.face, stacked.card.slot): stacked for stacked in self.stack.cards}
        adopted = (own.get((card.face, card.slot)) or Stacked(next(self._numbers), card, time) for card in cards)
        told = tuple(replace(stacked, told=True, doubt=0.0) for stacked in adopted)
        self._settle(replace(self.stack, cards=told, cleared=cleared, fixed=len(told)))

    def _put_away(self, time: float) -> None:
        """Cards that went just before all the rest were not taken back."""
        keys = [stacked.key for stacked in self.stack.cards]
        recent = self._history.since(time - PUT_AWAY_S)
        fuller = (stack for stack in recent if [stacked.key for stacked in stack.cards[: len(keys)]] == keys)
        if len((fullest := max(fuller, key=lambda stack: len(stack.cards))).cards) > len(keys):
            self._settle(fullest)

    def _settle(self, stack: Stack) -> None:
        self._history = History(stack, stack.summary, HALF_SEEN_S, GATHERING_S)
        self._look = None

    def _change(self, stack: Stack, view: RowView, time: float, may_lift: bool) -> Change[Stack]:
        search = StackSearch(stack, view, time, self._deck(stack.cards), self._points_of, self.vouched, self._new_cards)
        if not (found := search.explanations(may_lift=may_lift)):
            return Change(stack, stack.summary, math.inf)
        best = found[0]
        if best.kept.stop < stack.fixed:  # a tapped card has yet to be laid
            best = replace(best, kept=range(stack.cleared, len(stack.cards)), laid=())
        cards = stack.cards[: best.kept.stop] + self._keyed(stack, best, _misplaced(found))
        offset = best.offset
        if cards and not best.kept.stop:  # the first card is at slot 0
            first, offset = cards[0].card.slot, offset - cards[0].card.slot
            cards = tuple(replace(new, card=replace(new.card, slot=new.card.slot - first)) for new in cards)
        slot_of = {lying.id: slot + offset for slot, lying in view.slots.items()}
        after = Stack(cards, best.kept.start, stack.fixed, best.misfit, offset, slot_of)
        worse = best.misfit - stack.misfit
        is_unexplained = best.misfit >= UNEXPLAINED and worse > 0
        patience = math.inf if best.is_hidden else UNEXPLAINED_S if is_unexplained else 0.0
        return Change(after, after.summary, best.cost, best.oddity + (worse if worse > MISSED / 2 else 0.0), patience)

    def _keyed(self, stack: Stack, best: Explanation, misplaced: float) -> tuple[Stacked, ...]:
        """A card gets the same key in every explanation, and keeps it when it is only slid along."""
        lifted, laid = {letters_of(old.card.face): old for old in stack.cards[best.kept.stop :]}, list[Stacked]()
        for new in best.laid:
            ids = tuple(known.lying and known.lying.id for known in new.prints)
            if old := lifted.pop(letters_of(new.card.face), None):
                has_stayed = old.card.slot == new.card.slot and old.doubt < new.doubt  # and is half under the next
                self._keys[ids], new = old.key, old if has_stayed else replace(new, since=old.since)
            elif ids not in self._keys or any(other.key == self._keys[ids] for other in (*stack.cards, *laid)):
                self._keys[ids] = next(self._numbers)
            laid.append(replace(new, key=self._keys[ids], cleared=best.kept.start, misplaced=misplaced))
        return tuple(laid)

    def _reread(self, stack: Stack, view: RowView) -> Stack:
        """Later looks at the characters that show add to what is known of their cards."""
        cards = list(stack.cards)
        for index, own in stack.in_view(view).items():
            old = cards[index]
            prints = tuple(
                known.with_look(lying, old.since, is_whole=own[at ^ 1] is not None) if lying else known
                for at, (known, lying) in enumerate(zip(old.prints, own, strict=True))
            )
            if any(new is not known for new, known in zip(prints, old.prints, strict=True)):
                cards[index] = replace(old, prints=prints)
                if not old.told:
                    face, _, doubt = best_face(prints, self._deck(cards[:index] + cards[index + 1 :]))
                    cards[index] = replace(old, prints=prints, card=Card(face, old.card.slot, read=face), doubt=doubt)
        return stack if tuple(cards) == stack.cards else replace(stack, cards=tuple(cards))

    def _deck(self, known: Sequence[Stacked]) -> tuple[tuple[str, ...], float]:
        """The printed faces that are left, and the chance that the table plays with that deck."""
        whole = (stacked.card.face for stacked in known[-CARDS_JUDGED:] if all(stacked.prints))
        votes = sum(1 if letters_of(face) in self._printed else -1 for face in whole)
        left = self._faces - Counter(stacked.card.face for stacked in known[:-MOST_LIFTED])  # others may be moved
        return tuple(left), 0.98 if votes > 0 else 0.5 if not votes else 0.001


def _misplaced(found: Sequence[Explanation]) -> float:
    """The chance that another number of cards was laid than in the first of these, or cards that score otherwise."""
    best, cards = found[0], len(found[0].laid) + found[0].kept.stop
    rivals = [(math.exp(best.cost - other.cost), other) for other in found if other.cost < best.cost + RIVAL]
    differing = (
        weight
        for weight, other in rivals
        if other.laid and not other.is_hidden
        if len(other.laid) + other.kept.stop != cards or other.points not in (best.points, None, 0)
    )
    return sum(differing) / sum(weight for weight, _ in rivals)
