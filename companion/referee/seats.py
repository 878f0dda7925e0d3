"""Who sits where and wears what, learned from each player's arm. Bearings are in degrees."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from vision.observation import Colour, apart

SPREAD = 13.0  # of one player's reaches with one hand
NEW = 0.6  # a reach from somewhere new, as with the other hand, counts for this many remembered ones
OTHER_HAND = 35.0
ROUND_THE_TABLE = 55.0  # how far from evenly spaced people sit
MEMORY = 6  # reaches; older ones are forgotten, since people move their chairs
BRIGHTNESS_SPREAD, HUE_SPREAD = 0.2, 0.06  # of the logarithms, between two sightings of one sleeve
LEAST_ALIKE = 0.06  # odds; colours can mislead, and people take their jumpers off
NOT_THEIRS = 0.04  # the chance that an arm which was taken for a player's own was a neighbour's
STRANGE = 0.15  # the density of an arm that is like none of a player's own, in side or in colour
SOMEBODY = ""  # whose arm has been seen at work, but not yet on a turn of their own

Colours = tuple[Colour | None, ...]


@dataclass(frozen=True)
class KnownArm:
    player: str
    bearing: float | None  # None once the camera has moved, nobody knows how
    colours: Colours


@dataclass(frozen=True)
class SeatBearings:
    arms: tuple[KnownArm, ...] = ()

    def likelihoods(self, players: Sequence[str], bearing: float, colours: Colours = ()) -> dict[str, float]:
        """For each player, the density of such an arm, against any arm from anywhere."""
        known: dict[str, list[KnownArm]] = {}
        for arm in self.arms:
            known.setdefault(arm.player, []).append(arm)
        found = {player: _like(known[player], bearing, colours) for player in players if player in known}
        unseen = [player for player in players if player not in known]
        somebody = max((_like([arm], bearing, colours) for arm in known.get(SOMEBODY, ())), default=0.0)
        new = {player: self._newcomer(player, players, bearing, colours) for player in unseen}
        return found | {player: density * (1 + somebody / len(unseen)) for player, density in new.items()}

    def knows(self, player: str) -> bool:
        return any(arm.player == player for arm in self.arms)

    @property
    def roughly(self) -> frozenset[tuple[str, int]]:
        return frozenset({name: round(side / (2 * SPREAD)) for name, side in _sides(self.arms) if name}.items())

    def learned(self, player: str, bearing: float, colours: Colours = ()) -> "SeatBearings":
        own = [arm for arm in self.arms if arm.player == player][1 - MEMORY :]
        if player and own and _like(own, bearing, colours) < STRANGE:  # nobody is two people
            if len(own) > 1:
                return self
            own = []
        others = (arm for arm in self.arms if arm.player != player)
        # An arm that now has a name is no longer somebody's.
        others = (arm for arm in others if arm.player or _like([arm], bearing, colours) < 1)
        return SeatBearings((*others, *own, KnownArm(player, bearing, colours)))

    def renamed(self, names: Mapping[str, str]) -> "SeatBearings":
        return SeatBearings(tuple(replace(arm, player=names.get(arm.player, arm.player)) for arm in self.arms))

    def turned(self, degrees: float | None) -> "SeatBearings":
        """For a picture that has turned clockwise; with None, in any way."""
        bearings = (None if degrees is None or arm.bearing is None else arm.bearing + degrees for arm in self.arms)
        return SeatBearings(
            tuple(replace(arm, bearing=bearing) for arm, bearing in zip(self.arms, bearings, strict=True))
        )

    def _newcomer(self, player: str, players: Sequence[str], bearing: float, colours: Colours) -> float:
        """Someone not yet seen sits in nobody else's place, and more or less where the order of play has them."""
        others = [(name, known) for name, known in _sides(self.arms) if name in players]
        if not others:
            return 1.0
        taken = max(
            _bell(bearing - arm.bearing, SPREAD) / _bell(0, SPREAD) * min(1.0, 0.5 + _alike(arm.colours, colours))
            for arm in self.arms
            if arm.player in players and arm.bearing is not None
        )
        seats_on = ((players.index(player) - players.index(name), known) for name, known in others)
        due = sum(_bell(bearing - known - 360 * on / len(players), ROUND_THE_TABLE) for on, known in seats_on)
        return (1 - 0.85 * taken) * (0.6 + 0.6 * due / len(others))


def _sides(arms: Sequence[KnownArm]) -> list[tuple[str, float]]:
    return [(arm.player, arm.bearing) for arm in arms if arm.bearing is not None]


def _like(arms: Sequence[KnownArm], bearing: float, colours: Colours) -> float:
    side = 1.0
    if gaps := [bearing - known for _, known in _sides(arms)]:
        wider = sum(_bell(gap, OTHER_HAND) for gap in gaps) / len(gaps)
        side = (sum(_bell(gap, SPREAD) for gap in gaps) + NEW * (0.1 + wider)) / (len(gaps) + NEW)
    odds = sorted(_alike(arm.colours, colours) for arm in arms)
    return side * math.sqrt(odds[-1] * odds[len(odds) // 2]) + NOT_THEIRS ** len(arms)


@lru_cache(1024)
def _alike(colours: Colours, others: Colours) -> float:
    """The odds that these are one person's. Neighbouring parts of an arm tell much the same."""
    odds = []
    for one, other in zip(colours, others, strict=False):
        if one and other:
            gaps = [a - b for a, b in zip(one, other, strict=True)]
            brightness = sum(gaps) / 3
            hue = sum((gap - brightness) ** 2 for gap in gaps)
            odds.append(0.3 + 3 * math.exp(-(brightness**2 / BRIGHTNESS_SPREAD**2 + hue / HUE_SPREAD**2 / 2) / 2))
    return max(LEAST_ALIKE, math.prod(odds) ** (1 / math.sqrt(len(odds) or 1) * 0.9))


def _bell(gap: float, spread: float) -> float:
    return 360 * math.exp(-((apart(gap, 0) / spread) ** 2) / 2) / (spread * math.sqrt(math.tau))
