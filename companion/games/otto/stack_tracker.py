"""Follows the stack from one look at the row to the next, and takes people's word for it."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from operator import is_

from companion.games.otto.faces import Print, best_face
from companion.games.otto.row import Pair, Strip, strip_of
from companion.games.otto.stack import Stack, Stacked, letters_of
from companion.games.otto.stack_beam import StackBeam, new_key
from companion.games.otto.stack_search import MISSED, MOST_LIFTED, UNEXPLAINED, StackSearch
from companion.rules.moves import Card
from vision.table.history import ODD, STEADY_S
from vision.table.row import RowView

UNEXPLAINED_S = 6.0  # for which a stack has to be the best before it is shown, if the view does not fit it
GARBLED, GARBLED_S = 65.0, 0.4  # a view with more misfit than a new card makes has to last before it is explained
AGAIN_AFTER_S = (2.5, 5.0)  # a view that does not fit is weighed again, since it has grown surer
PUT_AWAY_S = 25.0  # from the first card that goes to the last
ONLY_TOLD = 0.025  # the doubt of a card that an answer changed: the row's letters do not say how its cards lie
CARDS_JUDGED = 8  # the latest ones, by which is told whether the deck is the one that we print


@dataclass
class _Look:
    """The row for as long as it reads the same."""

    letters: object
    since: float
    weighed: int = 0  # how many times
    new_cards: dict[Hashable, tuple[Stacked, float]] = field(default_factory=dict)

    def is_due(self, time: float) -> bool:
        return self.weighed <= sum(time >= self.since + seconds for seconds in AGAIN_AFTER_S)


class StackTracker:
    def __init__(self, deck: Sequence[str], points_of: Callable[[tuple[Card, ...], tuple[Card, ...]], int]) -> None:
        """`deck` has the faces of the deck that we print."""
        self._faces, self._points_of = Counter(deck), points_of
        self._printed = set(map(letters_of, deck))
        self.stack = Stack()  # the best one, once that has lasted
        self._beam = StackBeam(self.stack)
        self._shown: dict[Hashable, tuple[float, Stack]] = {}  # with when each last was
        self._proposed: tuple[Hashable, float] = None, 0.0  # the summary of the best one, and since when
        self._look: _Look | None = None

    @property
    def misfit(self) -> float:
        """Of the latest view, also while that has changed nothing."""
        return self._beam.best.stack.misfit

    def see(self, view: RowView, time: float, *, may_lift: bool = True, at_once: bool = False) -> None:
        """A view is taken `at_once` if no other will come to confirm it."""
        if not view.slots:
            self._put_away(time)
            return
        letters = [(slot, lying.id, lying.card.letter) for slot, lying in view.slots.items()], view.hidden
        look = self._look = self._look if self._look and self._look.letters == letters else _Look(letters, time)

        def search_from(stack: Stack) -> StackSearch:
            deck = self._deck(stack.cards)
            return StackSearch(stack, view, time, deck, self._points_of, may_lift, look.new_cards)

        is_fresh = time < look.since + GARBLED_S and not (at_once or look.weighed) and self.stack.cards
        if is_fresh and search_from(self._beam.best.stack).unchanged().cost > GARBLED:
            return
        if not look.weighed or (self.misfit > MISSED and look.is_due(time)):
            self._beam.see(search_from, time, is_sure=at_once)
            look.weighed += 1
        reread: dict[Hashable, Stacked] = {}
        self._beam.amend(lambda stack: self._reread(stack, view, reread) if stack.misfit < UNEXPLAINED else stack)
        best = self._beam.best.stack
        if best.summary != self._proposed[0]:
            self._proposed = best.summary, time
        if at_once or time >= self._proposed[1] + self._patience():
            is_cleared, self.stack = best.cleared > self.stack.cleared, best
            self._shown[best.summary] = time, best
            if is_cleared and (before := self._before_gathering(search_from, time)).summary[1] != best.summary[1]:
                self._settle(before)
                self.see(view, time, may_lift=False, at_once=True)

    def _before_gathering(self, search_from: Callable[[Stack], StackSearch], time: float) -> Stack:
        """Cards that seemed to come and go just before the row was cleared were being gathered up."""
        for stack in {stack.keys: stack for stack in self._recent(time)}.values():  # each card where it came to rest
            found = min(search_from(stack).explanations(math.inf), key=lambda other: other.cost)
            if found.kept.stop == len(stack.cards) and not found.laid and found.misfit < MISSED:
                return stack
        return self.stack

    def _recent(self, time: float) -> list[Stack]:
        """The stacks that have been shown lately, oldest first."""
        self._shown = {summary: shown for summary, shown in self._shown.items() if shown[0] > time - PUT_AWAY_S}
        return [stack for _, stack in self._shown.values()]

    def _patience(self) -> float:
        """The seconds for which the best stack has to last before it is shown."""
        best, shown = self._beam.best.stack, self.stack
        if best.summary == shown.summary:
            return 0.0 if best.misfit < UNEXPLAINED else UNEXPLAINED_S
        if best.misfit >= UNEXPLAINED and best.misfit > shown.misfit:
            return UNEXPLAINED_S
        is_odd = self._beam.best.oddity >= ODD or best.misfit - shown.misfit > MISSED / 2
        return STEADY_S if is_odd or len(best.cards) < len(shown.cards) else 0.0

    def hear(self, view: RowView, time: float) -> None:
        """People say that this is the row."""
        self._look, shown = None, {stacked.card for stacked in self.stack.cards}
        self._beam.amend(lambda stack: replace(stack, slot_of={}))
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
            prints = tuple(Print(lying) if lying else old for lying, old in zip(own, cards[index].prints, strict=True))
            card = replace(cards[index].card, face=str(Strip(*pairs)))
            misplaced = max(cards[index].misplaced, 0.0 if card in shown else ONLY_TOLD)
            cards[index] = replace(cards[index], card=card, prints=prints, told=True, misplaced=misplaced)
        self._settle(replace(self.stack, cards=tuple(cards)))

    def correct(self, key: int, card: Card) -> None:
        def corrected(stack: Stack) -> Stack:
            cards = (
                replace(old, card=card, told=True, misplaced=0.0) if old.key == key else old for old in stack.cards
            )
            return replace(stack, cards=tuple(cards))

        self._beam.amend(corrected)
        self.stack, self._look = corrected(self.stack), None

    def adopt(self, cards: Sequence[Card], cleared: int, time: float) -> None:
        """The log's cards become the bottom of the stack, and whatever else shows is explained anew."""
        own = {(stacked.card.face, stacked.card.slot): stacked for stacked in self.stack.cards}
        adopted = (own.get((card.face, card.slot)) or Stacked(new_key(), card, time) for card in cards)
        told = tuple(replace(stacked, told=True, misplaced=0.0) for stacked in adopted)
        self._settle(replace(self.stack, cards=told, cleared=cleared, fixed=len(told)))

    def _put_away(self, time: float) -> None:
        """Cards that went just before all the rest were not taken back."""
        keys = self.stack.keys
        recent = [self.stack, *(stack for stack in self._recent(time) if stack.cleared == self.stack.cleared)]
        fuller = (stack for stack in recent if stack.keys[: len(keys)] == keys)
        if len((fullest := max(fuller, key=lambda stack: len(stack.cards))).cards) > len(keys):
            self._settle(fullest)

    def _settle(self, stack: Stack) -> None:
        self.stack, self._beam, self._shown, self._look = stack, StackBeam(stack), {}, None

    def _reread(self, stack: Stack, view: RowView, reread: dict[Hashable, Stacked]) -> Stack:
        """Later looks at the characters that show add to what is known of their cards, which rival stacks share."""
        cards = list(stack.cards)
        for index, own in stack.in_view(view).items():
            if (key := (id(old := cards[index]), *map(id, own))) not in reread:
                prints = tuple(
                    known.with_look(lying, old.since, is_whole=own[at ^ 1] is not None) if lying else known
                    for at, (known, lying) in enumerate(zip(old.prints, own, strict=True))
                )
                reread[key] = old if all(map(is_, prints, old.prints)) else replace(old, prints=prints)
                if reread[key] is not old and not old.told:
                    face, _, doubt = best_face(prints, self._deck(cards[:index] + cards[index + 1 :]))
                    reread[key] = replace(old, prints=prints, card=Card(face, old.card.slot, read=face), doubt=doubt)
            cards[index] = reread[key]
        return stack if all(map(is_, cards, stack.cards)) else replace(stack, cards=tuple(cards))

    def _deck(self, known: Sequence[Stacked]) -> tuple[tuple[str, ...], float]:
        """The printed faces that are left, and the chance that the table plays with that deck."""
        whole = (stacked.card.face for stacked in known[-CARDS_JUDGED:] if all(stacked.prints))
        votes = sum(1 if letters_of(face) in self._printed else -1 for face in whole)
        left = self._faces - Counter(stacked.card.face for stacked in known[:-MOST_LIFTED])  # others may be moved
        return tuple(left), 0.98 if votes > 0 else 0.5 if not votes else 0.001
