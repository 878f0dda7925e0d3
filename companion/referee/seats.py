"""Whose arm is whose. Nobody is told where the players sit: each account of the game learns that for itself."""

import math
from dataclasses import dataclass
from functools import lru_cache

from vision.observation import Arm, Colour, apart

# Shares and spreads, in degrees, of where one person's arms come from: as usual, and leaning or with the other hand
SIDES = ((0.8, 10.0), (0.18, 32.0))
UNEVEN_SEATS = 33.0  # degrees from where an even spacing would put a player
ANYWHERE_BETWEEN = 0.2  # the share of players who sit further off than that, as two on a bench do
OUT_OF_ORDER = 0.05  # against an arm that comes from beyond a neighbour
# The spread of a logarithm of colour, on one person's arms and between people: of its brightness, and of its hue
OWN_SPREADS, ANYONES_SPREADS = (0.13, 0.04), (0.45, 0.15)
MISCOLOURED = 0.3  # the share of looks at an arm that show another arm, a card or a shadow
MEMORY = 6  # touches: people shift in their seats, and the light changes


@dataclass(frozen=True, eq=False)
class Seat:
    arm: Arm  # the mean of those seen
    touches: int = 1


Seats = tuple[Seat | None, ...]  # clockwise; None for a player who has not been seen


@lru_cache(maxsize=4096)
def odds_of(seats: Seats, arm: Arm) -> tuple[float, ...]:
    """For each player, how much likelier this arm is from them than from anybody at all."""
    return tuple(likeness(seat, arm) if seat else _unseen(seats, index, arm) for index, seat in enumerate(seats))


def fit_of(seats: Seats, arm: Arm | None) -> float:
    """How much likelier this arm is from one of these players than from anybody at all."""
    return sum(odds_of(seats, arm)) / len(seats) if arm else 1.0


@lru_cache(maxsize=4096)
def shares_of(seats: Seats, arm: Arm | None) -> tuple[float, ...]:
    """For each player, how much likelier this arm is from them than from the table as a whole."""
    return tuple(odds / fit_of(seats, arm) for odds in odds_of(seats, arm)) if arm else (1.0,) * len(seats)


@lru_cache(maxsize=4096)
def likeness(seat: Seat, arm: Arm) -> float:
    off, slack = apart(arm.bearing, seat.arm.bearing), math.sqrt(1 + 1 / seat.touches)
    side = sum(share * _bell(off, spread * slack) for share, spread in SIDES) + 1 - sum(share for share, _ in SIDES)
    parts = [_colour_odds(own, seen) for own, seen in zip(seat.arm.colours, arm.colours, strict=False) if own and seen]
    return side * math.prod(parts) ** (len(parts) ** -0.5 if parts else 0)  # the parts of an arm err together


def learned(seats: Seats, index: int, arm: Arm) -> Seats:
    return (*seats[:index], _with_arm(seats[index], arm), *seats[index + 1 :])


@lru_cache(maxsize=4096)
def _with_arm(seat: Seat | None, arm: Arm) -> Seat:
    if seat is None:
        return Seat(arm)
    if likeness(seat, arm) < 0.5:  # it was not seen well
        return seat
    share = 1 / (seat.touches + 1)
    colours = tuple(
        tuple(old + share * (new - old) for old, new in zip(own, seen, strict=True)) if own and seen else own or seen
        for own, seen in zip(seat.arm.colours, arm.colours, strict=False)
    )
    bearing = seat.arm.bearing + share * apart(arm.bearing, seat.arm.bearing)
    return Seat(Arm(bearing % 360, colours), min(seat.touches + 1, MEMORY))


def _unseen(seats: Seats, index: int, arm: Arm) -> float:
    """They sit between their nearest known neighbours."""
    count = len(seats)
    known = [(steps, seat) for steps in range(1, count) if (seat := seats[(index + steps) % count])]
    if not known:
        return 1.0
    (ahead, left), (behind, right) = known[0], (count - known[-1][0], known[-1][1])
    between = (left.arm.bearing - right.arm.bearing) % 360 if left is not right else 360.0
    expected = right.arm.bearing + between * behind / (ahead + behind)
    is_between = 8 < (arm.bearing - right.arm.bearing) % 360 < between - 8
    evenly = _bell(apart(arm.bearing, expected), UNEVEN_SEATS)
    odds = (1 - ANYWHERE_BETWEEN) * evenly + ANYWHERE_BETWEEN * 360 / max(between, 30)
    return (odds if is_between else OUT_OF_ORDER * odds) + 0.01


def _bell(degrees: float, spread: float) -> float:
    """A normal density, over that of any side at all."""
    return 360 / spread / math.sqrt(math.tau) * math.exp(-((degrees / spread) ** 2) / 2)


def _colour_odds(own: Colour, seen: Colour) -> float:
    differences = [new - old for old, new in zip(own, seen, strict=True)]
    brightness = sum(differences) / 3
    hue = sum((difference - brightness) ** 2 for difference in differences)
    same, other = (
        math.exp(-((brightness / by_brightness) ** 2 + hue / by_hue**2) / 2) / (by_brightness * by_hue**2)
        for by_brightness, by_hue in (OWN_SPREADS, ANYONES_SPREADS)
    )
    return MISCOLOURED + (1 - MISCOLOURED) * same / (other + 0.1 * same + 1e-9)
