"""Who sits where, learned from the side that each player's arm comes from. Bearings are in degrees."""

import math
from dataclasses import dataclass

SPREAD = 11.0  # of one player's reaches, left hand and right
STRAY = 0.01  # the share of reaches that seem to come from anywhere
MEMORY = 6  # reaches; older ones fade, since people move their chairs


@dataclass(frozen=True)
class Seat:
    player: str
    bearing: float
    reaches: int = 1


@dataclass(frozen=True)
class Seats:
    known: tuple[Seat, ...] = ()

    def cost(self, player: str, bearing: float | None) -> float:
        """The negative log odds that this player's arm comes from there, against one from anywhere."""
        if bearing is None:
            return 0.0
        if own := self._seat(player):
            spread = SPREAD * math.sqrt(1 + 1 / own.reaches)
            return -math.log(STRAY + 360 * _bell(apart(bearing, own.bearing), spread) / (spread * math.sqrt(math.tau)))
        # Someone not yet seen sits anywhere but in another's place.
        taken = max((_bell(apart(bearing, seat.bearing), 1.3 * SPREAD) ** 2 for seat in self.known), default=0.0)
        return -math.log(STRAY + (1 - taken) ** 2)

    def learned(self, player: str, bearing: float | None) -> "Seats":
        if bearing is None:
            return self
        own = self._seat(player)
        if own is None or (abs(apart(bearing, own.bearing)) > 4 * SPREAD and own.reaches == 1):
            seat = Seat(player, bearing)
        elif abs(apart(bearing, own.bearing)) > 4 * SPREAD:
            seat = Seat(player, own.bearing, own.reaches // 2)  # a few more like it, and the player has moved
        else:
            reaches = min(own.reaches + 1, MEMORY)
            seat = Seat(player, (own.bearing + apart(bearing, own.bearing) / reaches) % 360, reaches)
        return Seats(tuple(sorted((*(one for one in self.known if one is not own), seat), key=lambda one: one.player)))

    def turned(self, degrees: float) -> "Seats":
        """For a picture that has turned clockwise."""
        return Seats(tuple(Seat(one.player, (one.bearing + degrees) % 360, one.reaches) for one in self.known))

    def knows(self, player: str) -> bool:
        return self._seat(player) is not None

    def _seat(self, player: str) -> Seat | None:
        return next((seat for seat in self.known if seat.player == player), None)


def apart(bearing: float, other: float) -> float:
    """From -180 to 180."""
    return (bearing - other + 180) % 360 - 180


def _bell(gap: float, spread: float) -> float:
    return math.exp(-((gap / spread) ** 2) / 2)
