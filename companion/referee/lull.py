"""Whether the table is between turns, so that a question would interrupt nobody."""

import math

from vision.observation import Observation

QUIET_S = 0.8  # after the last thing that was done; twice as long with a hand near the cards
OWN_CARDS = 0.8  # of the way to the picture's edge, beyond which they lie


class Lull:
    def __init__(self) -> None:
        self.has_come = False  # the table has been still since a card last came
        self._last_change = -math.inf
        self._newest = 0  # the highest id of a card that has lain in the middle

    def see(self, seen: Observation, *, cards_changed: bool = False) -> None:
        if seen.arm_in_view and any(touch.reaching for touch in seen.touches):
            self._last_change = seen.time
        new = (lying for lying in seen.cards if lying.id > self._newest)
        newest = max((lying.id for lying in new if seen.off_centre(lying.card.centre) < OWN_CARDS), default=0)
        if cards_changed or newest:
            self._last_change, self._newest, self.has_come = seen.time, max(newest, self._newest), False

    def lasts(self, seen: Observation, active: float) -> bool:
        """`active` is when anything was last done in a turn."""
        return seen.time - max(active, self._last_change) >= QUIET_S * (2 if seen.arm_in_view else 1)
