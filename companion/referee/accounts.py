"""One account of a round: who took which turn, what that comes to, and who sits where."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.referee.evidence import DeckVisit, Sighting, TakenBack
from companion.referee.pace import Pace
from companion.referee.seats import Seats
from companion.rules.moves import Move


class Ending(NamedTuple):
    """One thing that a turn can have been."""

    move: Move  # with no player yet
    chance: float
    held: int  # what it adds to the player's hand
    points: int = 0
    word_odds: float = 1.0  # how much likelier its letters are as this move than as any letters


class OpenTurn(NamedTuple):
    """The latest turn, which may yet go on."""

    name: str
    first: int  # its first card's index among the round's
    laid: int = 0  # how many cards
    draw: DeckVisit | None = None
    fallen: TakenBack | None = None
    helper: int | None = None  # the seat of a neighbour who is laying it
    last: Sighting | None = None  # the latest thing that was done in it
    missed: float = 1.0  # the chance that a draw for it would not have been seen


class Line(NamedTuple):
    """An entry for the score sheet, with all those before it."""

    before: "Line | None"
    name: str
    move: Move
    turn: OpenTurn | None = None  # None if nobody saw it


class Account(NamedTuple):
    weight: float
    seat: int  # whose turn is open, or else comes next
    hands: tuple[int, ...]  # before the open turn, as are the next two
    points: tuple[int, ...]
    pile: int
    seats: Seats
    time: float  # of the last thing that was done in a turn
    turn: OpenTurn | None = None
    line: Line | None = None
    unexplained: bool = False  # it needed a count that no turn leads to
    counted: bool = False  # all leftover cards lay in view
    pace: Pace = Pace()

    def times(self, chance: float) -> "Account":
        return self._replace(weight=self.weight * chance)

    def with_line(self, name: str, move: Move, turn: OpenTurn | None = None) -> "Account":
        return self._replace(line=Line(self.line, name, move, turn))

    @property
    def tally(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.hands, self.points

    @property
    def sides(self) -> tuple[int | None, ...]:
        """Where each player sits, to the hour of a clock."""
        return tuple(round(seat.arm.bearing / 30) if seat else None for seat in self.seats)

    @property
    def lines(self) -> list[Line]:
        return list(_backwards(self.line))[::-1]


def _backwards(line: Line | None) -> Iterator[Line]:
    while line:
        yield line
        line = line.before


def with_value(values: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    return (*values[:index], value, *values[index + 1 :])
