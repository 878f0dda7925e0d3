"""Otto for the referee: the stack as a ledger of cards, and what its turns are made of."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from companion.games.otto.row import WIDTH, spelled
from companion.games.otto.stack import Stack, Stacked
from companion.games.otto.stack_search import MISSED
from companion.games.otto.stack_tracker import StackTracker
from companion.printing.decks import faces
from companion.referee.accounts import Account, Ending, OpenTurn
from companion.referee.contract import Ask, Message, Question, message
from companion.referee.evidence import Laid
from companion.referee.model import BLUFF, Ledger, Model, shows_back
from companion.referee.outlook import PROVISIONAL
from companion.referee.pace import pause_density
from companion.rules.header import Header
from companion.rules.judging import rare_word_choices
from companion.rules.moves import Card, Pass, Pile, Play
from companion.rules.position import Position
from companion.rules.state import Game, Step
from companion.words import Judge
from vision.observation import Observation
from vision.signs import GAP, UNREAD
from vision.table.row import RowFinder, RowView

PASSES = 0.12  # the share of turns
DRAWS_OUT_OF_ORDER = 0.08  # after laying, or before the last player has laid
DRAWS_LATE = 0.4  # of those who were not seen to draw first
ANOTHER_CARD = 0.22  # the chance of one, after any
WORD_ODDS = 6.0  # against cards that are laid anywhere making a word
DOUBTFUL_S = 2.0  # the row is asked for when a card has made the score provisional for so long
CARDS_ASKED = 3  # the latest ones
MISSING_S = 3.0  # after which a pile that is not seen may have run out
PILE_OVERLOOKED, OTHER_DECK_SIZE = 0.001, 0.02  # if it has, and the count says otherwise
ROWS_KEPT = 3  # an open hand may pass for the row while that is hidden or not yet read
UNDER_WAY = 3  # cards that lie on the one before
APART, SAME_LETTERS = 2.0, 4  # card widths, and characters in a run
NEAR_THE_EDGE = 0.88  # of the way from the picture's middle


class OttoModel(Model):
    draws_a_turn, takes_out_of_turn = 1, DRAWS_OUT_OF_ORDER / 25
    asks, worth_asking = (Ask.PLAYER,), 0.03  # points that go to the wrong player show in no later count

    def __init__(self, header: Header, judge: Judge) -> None:
        super().__init__(header, judge)
        self._tracker = self.new_tracker()
        self._others: list[StackTracker] = []  # of rows in other places
        self._pile_missing: list[float] = []  # when it began to be, each time that it was for long
        self._pile_seen = 0.0
        self._rows, self._view, self._now, self._fitted = RowFinder(), RowView(), 0.0, 0.0
        self._adopted: tuple[Card, ...] = ()
        self._spoken_for: set[int] = set()  # ids of what showed when people last gave the row
        self._struck: set[int] = set()  # ids of what they said is no part of it

    def new_tracker(self) -> StackTracker:
        deck = [face for language in self.header.house.languages for face in faces("otto", language)]
        return StackTracker(deck, lambda before, cards: self.word(before, cards)[1])

    def see(self, seen: Observation, *, is_over: bool, is_settled: bool) -> Ledger:
        stack, self._now = self._tracker.stack, seen.time
        seen = replace(seen, cards=tuple(lying for lying in seen.cards if lying.id not in self._struck))
        self._view = self._rows.see(seen, stack.slot_of if len(stack.cards) > 1 else (), stack.anchors)
        if not (seen.shift or _may_be(stack, self._view, seen)):
            self._turn_to_another_row(seen)
        if not (seen.deck and seen.deck.empty):
            self._pile_seen = seen.time
        elif seen.time > self._pile_seen + MISSING_S and self._pile_seen not in self._pile_missing:
            self._pile_missing.append(self._pile_seen)
        self._tracker.see(self._view, seen.time, may_lift=not is_settled)
        if self._tracker.misfit < MISSED or self._view.hidden or seen.arm_in_view or self._is_as_told:
            self._fitted = seen.time
        return self._ledger()

    def _turn_to_another_row(self, seen: Observation) -> None:
        """Until play has shown which is the game, each row has its own stack. After that, others are people's cards."""
        stack = self._tracker.stack
        overlapping = sum(abs(upper.card.slot - lower.card.slot) < WIDTH for lower, upper in pairwise(stack.cards))
        if stack.fixed or overlapping >= UNDER_WAY:
            self._view = RowView()
            return
        self._others = [self._tracker, *self._others[:ROWS_KEPT]]
        known = (other for other in self._others if _may_be(other.stack, self._view, seen))
        self._tracker = next(known, None) or self.new_tracker()

    def _ledger(self) -> Ledger:
        stack = self._tracker.stack
        showing = {lying.id: stack.row.get(stack.slot_of.get(lying.id, 0)) for lying in self._view.slots.values()}

        def laid(index: int, stacked: Stacked) -> Laid:
            places = tuple(known.lying.card.centre for known in stacked.prints if known.lying)
            ids = tuple(key for key, shown in showing.items() if shown and shown.card == index)
            doubt = round(max(stacked.misread, stacked.misplaced), 2)
            if index == len(stack.cards) - 1 and self._now > self._fitted + DOUBTFUL_S:
                doubt = max(doubt, 0.5)  # the row has not looked as it should since this card
            return Laid(stacked.key, stacked.card, stacked.since, places, ids, stacked.cleared, doubt)

        cards = tuple(map(laid, range(len(stack.cards)), stack.cards))
        pile_gone = self._pile_missing == [self._pile_seen]  # one that was missed before may be missed again
        return Ledger(int(bool(cards)), cards, (), stack.cleared, pile_gone=pile_gone)

    def beyond(self, position: Position, since: float) -> int | None:
        if position.cards != self._adopted:
            self._adopted = position.cards
            self._tracker.adopt(position.cards, position.cleared, since)
            self._tracker.see(self._view, self._now, at_once=True)
        return len(position.cards)

    def correct(self, key: int, card: Card) -> None:
        self._tracker.correct(key, card)

    @property
    def _is_as_told(self) -> bool:
        """Whether people have spoken for all that shows."""
        return self._view.ids <= self._spoken_for

    def doubted_table(self) -> Question | None:
        cards, row = self._tracker.stack.cards, self._tracker.stack.row
        doubted = {
            shown.card
            for shown in row.values()
            if shown.card >= len(cards) - CARDS_ASKED and not cards[shown.card].told
            if cards[shown.card].misread > PROVISIONAL or UNREAD in spelled(row)
        }
        in_doubt_since = min([self._fitted, *(cards[index].since for index in doubted)])
        if not row or self._is_as_told or self._now <= in_doubt_since + DOUBTFUL_S:
            return None
        marks = "".join(str(row[slot].mark) if slot in row else "1" for slot in range(min(row), max(row) + 1))
        unsure = tuple(slot - min(row) for slot in sorted(row) if row[slot].card in doubted)
        return Question("", Ask.TABLE, {"sequence": spelled(row), "marks": marks}, unsure=unsure)

    def hear_table(self, shown: Mapping[str, str], answer: Mapping[str, str]) -> None:
        """The answer is one more view of the row, and a sure one."""
        told, ids = self._view.as_told(answer["sequence"].upper(), answer.get("marks", "")), self._view.ids
        self._tracker.hear(told, self._now)
        self._struck |= ids - told.ids
        self._spoken_for, self._fitted, self.was_misread = ids, self._now, self.was_misread or answer != shown

    def warnings(self, seen: Observation) -> tuple[Message, ...]:
        if not self._view.slots:
            return (message("otto.row_lost"),)
        at_edge = any(seen.off_centre(lying.card.centre) > NEAR_THE_EDGE for lying in self._view.slots.values())
        return (message("otto.row_near_the_edge"),) if at_edge else ()

    def draws_first(self, held: int) -> float:
        return 1 - DRAWS_OUT_OF_ORDER

    def lays_first(self, held: int, missed: float) -> float:
        return min(1.0, DRAWS_OUT_OF_ORDER + missed) * (1 - PASSES)

    def is_undecided(self, turn: OpenTurn) -> bool:
        return not turn.laid

    def is_guess(self, game: Game, step: Step) -> bool:
        is_void = isinstance(step.move, Play) and not step.valid and step.move.accepted is None
        return not game.is_secret(step) and (is_void or bool(rare_word_choices(game, step)))

    def goes_on(self, turn: OpenTurn, seconds: float | None) -> float:
        if not turn.laid:
            return (1 - PASSES) * (pause_density(seconds, 5.0, 1.0) + 1e-4)
        return ANOTHER_CARD * (0.5 * pause_density(seconds, 0.8, 0.7) + 0.5 * pause_density(seconds, 5.0, 0.7) + 1e-4)

    def draws_late(self, turn: OpenTurn, seconds: float) -> float:
        return 0.0 if turn.draw else DRAWS_LATE * pause_density(seconds, 2.0, 0.7)

    def endings(self, turn: OpenTurn, before: tuple[Card, ...], cards: tuple[Card, ...]) -> Sequence[Ending]:
        drawn = shows_back(turn.draw) if turn.draw else 1.0
        if not cards:
            return [Ending(Pass(), PASSES * drawn, 1)]
        readily, points = self.word(self.rules.within_reach(Position((), (), recent=before), cards), cards)
        odds = 1.0 if readily is None else BLUFF + readily * WORD_ODDS
        return [Ending(Play("", cards), (1 - ANOTHER_CARD) * drawn, 1 - len(cards), points, odds)]

    def is_over(self, account: Account) -> bool:
        return account.pile <= 0

    def played_on(self, account: Account, name: str, players: Sequence[str]) -> Iterator[Account]:
        """The deck was larger than the game was started with."""
        yield account.with_line(name, Pile(1))._replace(pile=1).times(1 if not account.unexplained else 300)

    def concluded(self, account: Account, ledger: Ledger, players: Sequence[str]) -> Iterator[Account]:
        if not ledger.ended or self.is_over(account) or not account.line:
            yield account
            return
        yield account.times(PILE_OVERLOOKED)
        gone = account.with_line(f"{account.line.name}-gone", Pile(0))
        yield gone.times(OTHER_DECK_SIZE)._replace(pile=0, unexplained=True)


def _may_be(stack: Stack, view: RowView, seen: Observation) -> bool:
    """Whether this row lies where that stack does, or is that stack in another place."""
    places = [lying.card.centre for lying in stack.prints.values() if lying.id > 0]
    gaps = [math.dist(place, lying.card.centre) for place in places for lying in view.slots.values()]
    if min(gaps, default=0.0) < APART * seen.card_width:
        return True
    read, known = "".join(lying.card.letter or UNREAD for lying in view.slots.values()), spelled(stack.row)
    return SequenceMatcher(None, read, known.replace(GAP, ""), False).find_longest_match().size >= SAME_LETTERS
