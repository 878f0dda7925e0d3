"""What a game has to say about itself. Seats, turn order, rounds, verdicts and corrections are shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.errors import BadInput
from companion.rules.errors import Fault
from companion.rules.events import Entry
from companion.rules.header import HouseRules
from companion.rules.moves import Card, Confirm, Counts, Draw, Move, Pass
from companion.rules.position import Hints, Position, Span
from companion.words import Judge

if TYPE_CHECKING:
    from companion.rules.state import Game, Step

LONGEST_WORD = 32  # characters


class Rules(ABC):
    defaults: HouseRules
    settings: tuple[str, ...]  # the fields of HouseRules that this game lets a table change
    moves: tuple[type[Move], ...]  # its own, beside those that every game has
    idle_turn: type[Draw] | type[Pass]  # the turn of someone who lays nothing
    shortest_word = 2
    lowest_wins: bool
    fallen_play_leaves = False  # its cards are taken back after a challenge
    clear_word = "clear"  # what a record calls `Clear`
    not_spelled: str  # the message for a named word that lies in none of the spans

    @abstractmethod
    def parse_cards(self, text: str, *, placed: bool = False) -> tuple[Card, ...]:
        """Cards as people type them; raises BadInput. With `placed`, it must be clear where each one lies."""

    @abstractmethod
    def write_cards(self, cards: tuple[Card, ...]) -> str: ...

    def retyped(self, card: Card, text: str) -> Card:
        """The card as a person says that it is, with what the camera knew of it."""
        typed, *surplus = self.parse_cards(text)
        if surplus:
            raise BadInput("games.one_card", text=text)
        return replace(card, face=typed.face, slot=typed.slot)

    def as_word(self, position: Position, typed: str) -> list[tuple[Card, ...]]:
        """Each set of cards that would complete this word, the likeliest first, in games where a word tells them."""
        return []

    @abstractmethod
    def sequence(self, position: Position) -> str:
        """The chain or row as the game report gives it."""

    def within_reach(self, position: Position, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        """The cards on the table that a word with these new ones could use. No others bear on its spans."""
        return position.table

    @abstractmethod
    def spans(self, position: Position, cards: tuple[Card, ...], house: HouseRules, lengths: range) -> list[Span]:
        """Where a word of one of these lengths could lie once the cards are laid, best first."""

    @abstractmethod
    def fault(self, position: Position, move: Move) -> Fault | None:
        """The rule of this game that the move breaks."""

    def question(self, entry: Entry) -> Fault | None:
        """What the table has to say, in this game, before a score can follow from the entry."""
        return None

    @abstractmethod
    def apply(self, position: Position, move: Move, span: Span | None, points: int, house: HouseRules) -> Position:
        """Changes hands, pile and points, also for a move that breaks a rule. Laying the cards is shared.

        A turn that is scored leaves its player in `Position.points`, even with none.
        """

    def tallied(self, position: Position, numbers: Counts, *, just_dealt: bool) -> list[Move]:
        """What the bare numbers mean that a table types in place of cards."""
        return [Confirm(numbers)]

    def missed_turn(self, player: str) -> Move | None:
        """What stands in for a turn that nobody entered. None if counting the hands makes up for it."""
        return self.idle_turn(player)

    def unsettled(self, game: "Game") -> Iterator["Step"]:
        """The entries that a score or a hand count rests on, and that nobody is sure of."""
        return (step for step in game.steps if step.fault or step.entry.doubted or step.unread)

    def hints(self, position: Position, hand: str, house: HouseRules, judge: Judge) -> Hints:
        """The best plays for a hand as people type it, never with an offensive word."""
        return Hints()

    @abstractmethod
    def round_ends(self, position: Position) -> bool: ...

    def round_counts(self, position: Position) -> bool:
        """Whether the round is scored as it stands."""
        return position.round_over

    @abstractmethod
    def round_scores(self, position: Position) -> Mapping[str, int]:
        """What each player scores if the round ends here."""
