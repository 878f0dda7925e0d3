"""The recent states of the cards in play, so that what showed only while hands were busy leaves no trace.

Each view is explained from the present state and, if anything odd has happened, from the earlier ones too. That is a
Viterbi pass in which views may be skipped at a price. Costs are negative log odds.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

State = TypeVar("State")

SKIPPED = 0.5  # the cost of a state having been no more than a passing view
ODD_A_SECOND, PLAIN_A_SECOND = 0.7, 2.5  # and for each second that it lasted
REMEMBERED_S = 60.0
ODD, STEADY_S = 3.0, 0.9  # a change with so much oddity has to last for so long


@dataclass(frozen=True)
class Change(Generic[State]):
    """How a view follows from an earlier state."""

    state: State
    summary: Hashable  # equal for states with the same cards in play
    cost: float = 0.0
    oddity: float = 0.0  # the part of the cost that is not for laying cards


class History(Generic[State]):
    def __init__(self, state: State, summary: Hashable) -> None:
        self._changes = [(-math.inf, Change(state, summary))]
        self._proposed: tuple[Hashable, float] = None, 0.0  # a summary, and since when
        self.waits = False  # for a change to last

    @property
    def state(self) -> State:
        return self._changes[-1][1].state

    def amend(self, state: State) -> None:
        since, change = self._changes[-1]
        self._changes[-1] = since, replace(change, state=state)

    def amend_all(self, amended: Callable[[State], State]) -> None:
        self._changes = [(since, replace(change, state=amended(change.state))) for since, change in self._changes]

    def see(self, time: float, explain: Callable[[State], Change[State]]) -> Change[State]:
        """Returns the best explanation of the view, which may have to wait before it becomes the state."""
        while len(self._changes) > 1 and self._changes[1][0] < time - REMEMBERED_S:
            del self._changes[0]
        best = self._cheapest(time, explain)
        if best.summary != self._proposed[0]:
            self._proposed = best.summary, time
        is_new = best.summary != self._changes[-1][1].summary
        self.waits = is_new and best.oddity >= ODD and time < self._proposed[1] + STEADY_S
        if not is_new:
            self.amend(best.state)
        elif not self.waits:
            self._changes.append((time, best))
        return best

    def _cheapest(self, time: float, explain: Callable[[State], Change[State]]) -> Change[State]:
        best = explain(self.state)
        is_odd, skipping = best.oddity > 0, 0.0
        for (_, earlier), (since, skipped) in zip(self._changes[-2::-1], self._changes[:0:-1], strict=True):
            skipping += SKIPPED + (ODD_A_SECOND if skipped.oddity else PLAIN_A_SECOND) * (time - since) - skipped.oddity
            is_odd, time = is_odd or skipped.oddity > 0, since
            if is_odd and skipping < best.cost:
                change = explain(earlier.state)
                if change.cost + skipping < best.cost:
                    best = replace(change, cost=change.cost + skipping, oddity=max(0.0, change.oddity + skipping))
        return best
