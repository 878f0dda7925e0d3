"""What all the accounts come to now, and how much doubt that leaves."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from companion.referee.accounts import Account, Line
from companion.rules.moves import Draw

Key = TypeVar("Key", bound=Hashable)

PROVISIONAL = 0.06  # the doubt from which a score is marked
IDLE_START = 0.1  # at least, if a visit to the deck was taken for the first turn: without it, all move up one seat


class Outlook:
    def __init__(self, accounts: Sequence[Account], *, knows_seats: bool) -> None:
        """Until an answer has shown who sits where, even cards in plain view may be a neighbour's."""
        total = sum(account.weight for account in accounts)
        self.accounts = sorted((account.times(1 / total) for account in accounts), key=lambda account: -account.weight)
        tallies = self._weights(lambda account: account.tally)
        tally = max(tallies, key=tallies.__getitem__)
        self.best = next(account for account in self.accounts if account.tally == tally)
        self.doubt = 1 - tallies[tally]  # that a hand or a score is other than the best account has it
        if self.best.unexplained and not (self.best.counted and knows_seats):
            self.doubt = max(self.doubt, 0.5)
        if not knows_seats and any(isinstance(first.move, Draw) for first in self.best.lines[:1]):
            self.doubt = max(self.doubt, IDLE_START)

    def chance(self, holds: Callable[[Account], bool]) -> float:
        return sum(account.weight for account in self.accounts if holds(account))

    def disputed(self) -> Line | None:
        """The best account's first line that its nearest rival does not have."""
        rival = next((account for account in self.accounts if account.tally != self.best.tally), None)
        agreed = {(line.name, line.move) for line in rival.lines} if rival else set()
        lines = self.best.lines
        return next((line for line in lines if (line.name, line.move) not in agreed), lines[-1] if lines else None)

    def gain(self, answer_of: Callable[[Account], Hashable]) -> float:
        """By how much the chance of having the tally right can be expected to rise with this answer."""
        likeliest: dict[Hashable, float] = defaultdict(float)
        for (answer, _), weight in self._weights(lambda account: (answer_of(account), account.tally)).items():
            likeliest[answer] = max(likeliest[answer], weight)
        return sum(likeliest.values()) - self.chance(lambda account: account.tally == self.best.tally)

    def _weights(self, key_of: Callable[[Account], Key]) -> dict[Key, float]:
        weights: dict[Key, float] = defaultdict(float)
        for account in self.accounts:
            weights[key_of(account)] += account.weight
        return weights
