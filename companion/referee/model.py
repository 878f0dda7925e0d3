"""What a game tells the referee: its moves, and its picture of the table. All the rest is the same for every game."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from companion.referee.contract import Message
from companion.referee.evidence import Evidence
from companion.referee.seats import SeatBearings
from companion.referee.weights import Cues, Weights
from companion.rules.header import Header
from companion.rules.moves import Card, Move
from companion.rules.position import Position
from companion.rules.state import Step
from companion.words import Judge
from vision.observation import Shift

Picture = TypeVar("Picture", bound=Hashable)  # where the cards of `Position.cards` lie
Cards = tuple[Card, ...]


@dataclass(frozen=True)
class Change(Generic[Picture]):
    """One way in which the table can have come to look as it does."""

    picture: Picture
    cues: Cues = field(default_factory=dict)
    revised: tuple[tuple[int, Cards], ...] = ()  # what lies in the place of the round's nth card: none, if it went
    moves: tuple[Move, ...] = ()  # those that are no turn, and follow from the cards alone: a start, a clearing
    laid: Cards = ()  # after those
    wait: float = 0.0  # seconds before it is shown, since it looks unfinished
    late: int = 0  # how many of the first cards laid lie where the arm before paused, and this one did not


@dataclass(frozen=True)
class Option:
    """A move that an arm may have made."""

    move: Move
    takes: bool = False  # the arm took a card from the deck for it
    cues: Cues = field(default_factory=dict)
    owes: bool = False  # its player has yet to take one


@dataclass(frozen=True)
class Check:
    """How the table bears a tally out, apart from the turns that led to it."""

    cues: Cues = field(default_factory=dict)
    move: Move | None = None  # what the log is to end with
    doubted: bool = False
    warnings: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Mismatch:
    seen: str
    logged: str


class Model(ABC, Generic[Picture]):
    def __init__(self, header: Header, judge: Judge, weights: Weights) -> None:
        self.header, self.judge, self.weights = header, judge, weights

    # Its picture of the table

    @abstractmethod
    def picture(self, position: Position, old: Picture | None, was: Sequence[int | None]) -> Picture:
        """For cards that the log has. `was` gives each one's index in the old picture, if it is there."""

    @abstractmethod
    def shifted(self, picture: Picture, shift: Shift | None) -> Picture:
        """For a camera that has moved; with no shift, nobody knows how."""

    @abstractmethod
    def changes(self, picture: Picture, position: Position, evidence: Evidence, loose: int) -> list[Change[Picture]]:
        """The likely ones. The last `loose` cards are the latest turn's, and may be taken back."""

    @abstractmethod
    def card_ids(self, picture: Picture) -> Sequence[tuple[int, ...]]:
        """What shows of each of the round's cards."""

    @abstractmethod
    def mismatch(self, picture: Picture, position: Position, evidence: Evidence) -> Mismatch | None:
        """What plainly lies otherwise than the picture has it."""

    @abstractmethod
    def warnings(self, picture: Picture, position: Position, evidence: Evidence) -> tuple[Message, ...]: ...

    @abstractmethod
    def check(
        self, picture: Picture, position: Position, seats: SeatBearings, evidence: Evidence, now: float
    ) -> Check: ...

    # Its moves

    @abstractmethod
    def turns(self, player: str, cards: Cards) -> Iterator[Option]:
        """The turns that lay these cards."""

    @abstractmethod
    def continued(self, move: Move, cards: Cards, seconds: float) -> Option | None:
        """The turn with further cards, laid so long after."""

    @abstractmethod
    def emptied(self, move: Move) -> Move | None:
        """What is left of a move when all its cards are taken back."""

    @abstractmethod
    def mended(self, position: Position, move: Move, evidence: Evidence) -> Move | None:
        """What the log must have missed, if this turn was taken in this position."""

    @abstractmethod
    def wait(self, step: Step, before: Position) -> float:
        """Seconds for which the latest turn may yet grow, and is not shown."""

    def asides(self, position: Position, count: int) -> Iterator[Option]:
        """What else someone can have taken so many cards from the deck for."""
        return iter(())

    def is_guess(self, step: Step, before: Position) -> bool:
        """Whether a score that rests on this entry needs a person's word, however likely it is."""
        return False
