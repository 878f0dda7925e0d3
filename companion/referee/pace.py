"""How long people take over things. Some tables are quick and some are slow, so the pause before a turn is learned."""

import math
from typing import NamedTuple

USUAL_S = 7.0  # from the last thing done in a turn to the first in the next
USUAL_COUNTS_FOR = 1.5  # pauses that were seen
SPREAD = 0.6  # of the logarithm of one table's pauses
EAGER, EAGER_S = 0.12, 1.6  # the share of turns that begin before the last arm has left, and their pause
DISTRACTED, DISTRACTED_S = 0.1, 20.0


def pause_density(seconds: float | None, usual: float, spread: float) -> float:
    """Log-normal, for each second. A pause that nobody saw says nothing."""
    if seconds is None:
        return 1.0
    seconds = max(seconds, 0.25)
    return math.exp(-((math.log(seconds / usual) / spread) ** 2) / 2) / (spread * seconds * math.sqrt(math.tau))


class Pace(NamedTuple):
    mean: float = math.log(USUAL_S)  # of the logarithms of the pauses so far
    pauses: float = USUAL_COUNTS_FOR

    def density(self, seconds: float) -> float:
        own = pause_density(seconds, math.exp(self.mean), SPREAD * math.sqrt(1 + 1 / self.pauses))
        unusual = EAGER * pause_density(seconds, EAGER_S, 0.7) + DISTRACTED * pause_density(seconds, DISTRACTED_S, 1.2)
        return (1 - EAGER - DISTRACTED) * own + unusual

    def after(self, seconds: float) -> "Pace":
        logarithm = math.log(min(max(seconds, EAGER_S), DISTRACTED_S))
        return Pace(self.mean + (logarithm - self.mean) / (self.pauses + 1), self.pauses + 1)
