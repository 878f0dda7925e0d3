"""What a game has to say about itself. Seats, turn order, rounds, verdicts and corrections are shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from companion.errors import BadInput
from companion.rules.errors import Fault
from companion.rules.header import HouseRules
from companion.rules.moves import Card, Draw, Move, Pass
from companion.rules.position import Hints, Position, Span
from companion.words import Judge

LONGEST_WORD = 32  # characters


class Rules(ABC):
    defaults: HouseRules
    settings: tuple[str, ...]  # the fields of HouseRules that this game lets a table change
    moves: tuple[type[Move], ...]  # its own, beside those that every game has
    idle_turn: type[Draw] | type[Pass]  # the turn of someone who lays nothing
    shortest_word = 2
    lowest_wins: bool
    words_score: bool  # points come from words, and count before the round is over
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

    @abstractmethod
    def apply(self, position: Position, move: Move, span: Span | None, points: int, house: HouseRules) -> Position:
        """Changes hands, pile and points, also for a move that breaks a rule. Laying the cards is shared."""

    def hints(self, position: Position, hand: str, house: HouseRules, judge: Judge) -> Hints:
        """The best plays for a hand as people type it, never with an offensive word."""
        return Hints()

    @abstractmethod
    def round_ends(self, position: Position) -> bool: ...

    @abstractmethod
    def round_scores(self, position: Position) -> Mapping[str, int]:
        """What each player scores if the round ends here."""
