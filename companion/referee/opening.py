"""Where decoding begins: the part of the log that is not the camera's to change, and what is known of the seats."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from companion.referee.accounts import Account
from companion.referee.seats import Seat
from companion.rules.advance import advance
from companion.rules.events import Entry
from companion.rules.position import Position
from companion.rules.state import Game

SEATINGS_KEPT = 4
SEATS_MISTAKEN = 0.003  # the chance that all were taken for their neighbours, beyond what the accounts allowed for

Seating = tuple[Mapping[str, Seat | None], float]  # with its weight


@dataclass(frozen=True)
class Opening:
    entries: tuple[Entry, ...]
    position: Position  # after them
    time: float  # what was seen before this is in them
    round: int | None  # of the ledger that they end in; None until the table has been seen
    seatings: tuple[Seating, ...] = (({}, 1.0),)

    @classmethod
    def after(
        cls, entries: tuple[Entry, ...], game: Game, time: float, round_: int | None, seatings: tuple[Seating, ...]
    ) -> "Opening":
        position = game.position_before(0)
        for entry in entries:
            position = advance(position, entry, game.header).position
        return cls(entries, position, time, round_, seatings)

    def accounts(self, position: Position, time: float, *, others_turn: float = 0.0) -> list[Account]:
        """`others_turn` weighs each player but the one whose turn the position has it."""
        players = position.players
        hands, points = (tuple(counts.get(name, 0) for name in players) for counts in (position.hands, position.points))
        turn = players.index(position.turn) if position.turn in players else 0
        return [
            Account(
                weight * (1 if seat == turn else others_turn),
                seat,
                hands,
                points,
                position.pile,
                tuple(map(seats.get, players)),
                time,
            )
            for seats, weight in self.seatings
            for seat in (range(len(players)) if others_turn else [turn])
        ]


def seatings_of(accounts: Sequence[Account], players: Sequence[str], corrected_by: int = 0) -> tuple[Seating, ...]:
    """The likeliest few. `corrected_by` is the number of seats by which a person has just moved a turn."""
    alike: dict[tuple[int | None, ...], list[Account]] = defaultdict(list)
    for account in accounts:
        alike[account.sides].append(account)
    found = [(group[0].seats, sum(account.weight for account in group)) for group in alike.values()]
    found = sorted(found, key=lambda seating: -seating[1])[:SEATINGS_KEPT]
    best = found[0][0]
    for steps in range(1, len(players)) if any(best) else ():
        found.append((best[-steps:] + best[:-steps], 1.5 if steps == corrected_by else SEATS_MISTAKEN))
    return tuple((dict(zip(players, seats, strict=True)), weight) for seats, weight in found)
