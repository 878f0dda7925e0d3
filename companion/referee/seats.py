"""Who sits where, learned from the side that each player's arm comes from. Bearings are in degrees."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vision.observation import apart

SPREAD = 13.0  # of one player's reaches with one hand
NEW = 0.3  # a reach from somewhere new, as with the other hand, counts for this many remembered ones
OTHER_HAND = 30.0
ROUND_THE_TABLE = 55.0  # how far from evenly spaced people sit
MEMORY = 6  # reaches; older ones are forgotten, since people move their chairs


@dataclass(frozen=True)
class Seats:
    reaches: tuple[tuple[str, float], ...] = ()

    def likelihoods(self, players: Sequence[str], bearing: float) -> dict[str, float]:
        """For each player, the density of an arm from there, against one from anywhere."""
        return {player: self._density(player, players, bearing) for player in players}

    def knows(self, player: str) -> bool:
        return any(name == player for name, _ in self.reaches)

    @property
    def roughly(self) -> frozenset[tuple[str, int]]:
        return frozenset({player: round(bearing / (2 * SPREAD)) for player, bearing in self.reaches}.items())

    def learned(self, player: str, bearing: float) -> "Seats":
        own = [reach for reach in self.reaches if reach[0] == player][1 - MEMORY :]
        return Seats((*(reach for reach in self.reaches if reach[0] != player), *own, (player, bearing)))

    def renamed(self, names: Mapping[str, str]) -> "Seats":
        return Seats(tuple((names.get(player, player), bearing) for player, bearing in self.reaches))

    def turned(self, degrees: float) -> "Seats":
        """For a picture that has turned clockwise."""
        return Seats(tuple((player, bearing + degrees) for player, bearing in self.reaches))

    def _density(self, player: str, players: Sequence[str], bearing: float) -> float:
        if own := [known for name, known in self.reaches if name == player]:
            wider = sum(_bell(bearing - known, OTHER_HAND) for known in own) / len(own)
            return (sum(_bell(bearing - known, SPREAD) for known in own) + NEW * (0.1 + wider)) / (len(own) + NEW)
        others = [(name, known) for name, known in self.reaches if name in players]
        if not others:
            return 1.0
        # Someone not yet seen sits in nobody else's place, and more or less where the order of play has them.
        taken = max(_bell(bearing - known, SPREAD) for _, known in others) / _bell(0, SPREAD)
        seats_on = ((players.index(player) - players.index(name), known) for name, known in others)
        due = sum(_bell(bearing - known - 360 * on / len(players), ROUND_THE_TABLE) for on, known in seats_on)
        return (1 - 0.85 * taken) * (0.6 + 0.6 * due / len(others))


def _bell(gap: float, spread: float) -> float:
    return 360 * math.exp(-((apart(gap, 0) / spread) ** 2) / 2) / (spread * math.sqrt(math.tau))
