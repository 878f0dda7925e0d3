"""What the accounts come to now, how much doubt that leaves, and which question would settle the most of it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from companion.referee.accounts import Account, Line
from companion.referee.contract import Answer, Ask
from companion.rules.moves import Flip, Play

Key = TypeVar("Key", bound=Hashable)

HANDS_IN_DOUBT = 0.05  # the chance of another count, from which a hand is asked for


class Outlook:
    def __init__(self, accounts: Sequence[Account], players: Sequence[str]) -> None:
        total = sum(account.weight for account in accounts)
        self.accounts = sorted((account.times(1 / total) for account in accounts), key=lambda account: -account.weight)
        self._players = players
        tallies = self._weights(lambda account: account.tally)
        tally = max(tallies, key=tallies.__getitem__)
        self.best = next(account for account in self.accounts if account.tally == tally)
        self.doubt = 1 - tallies[tally]  # that a hand or a score is other than the best account has it

    def chance(self, holds: Callable[[Account], bool]) -> float:
        return sum(account.weight for account in self.accounts if holds(account))

    def disputed(self) -> Line | None:
        """The best account's first line that its nearest rival does not have."""
        rival = next((account for account in self.accounts if account.tally != self.best.tally), None)
        agreed = {(line.name, line.move) for line in rival.lines} if rival else set()
        lines = self.best.lines
        return next((line for line in lines if (line.name, line.move) not in agreed), lines[-1] if lines else None)

    def best_question(self, asks: Sequence[Ask]) -> tuple[float, Ask, Answer]:
        """By how much its answer can be expected to lessen the doubt, for each tap that it takes."""
        held = [
            seat
            for seat, count in enumerate(self.best.hands)
            if self.chance(lambda account: account.hands[seat] != count) > HANDS_IN_DOUBT  # noqa: B023
        ]
        answers: dict[Ask, Callable[[Account], Hashable]] = {
            Ask.PLAYER: last_player,
            Ask.TURN: lambda account: self._players[account.seat],
            Ask.HANDS: lambda account: tuple(account.hands[seat] for seat in held),
        }
        gains = {ask: self._gain(answers[ask]) / (1 + self.doubt * (ask is Ask.HANDS)) for ask in asks}
        ask = max(gains, key=gains.__getitem__)
        if ask is Ask.HANDS:
            return gains[ask], ask, {self._players[seat]: self.best.hands[seat] for seat in held}
        return gains[ask], ask, str(answers[ask](self.best))

    def _gain(self, answer_of: Callable[[Account], Hashable]) -> float:
        likeliest: dict[Hashable, float] = defaultdict(float)
        for (answer, _), weight in self._weights(lambda account: (answer_of(account), account.tally)).items():
            likeliest[answer] = max(likeliest[answer], weight)
        return sum(likeliest.values()) - (1 - self.doubt)

    def _weights(self, key_of: Callable[[Account], Key]) -> dict[Key, float]:
        weights: dict[Key, float] = defaultdict(float)
        for account in self.accounts:
            weights[key_of(account)] += account.weight
        return weights


def last_player(account: Account) -> str:
    """Who laid the latest cards that still lie there."""
    line = account.line
    while line and not (isinstance(line.move, Play | Flip) and line.turn and line.turn.count):
        line = line.before
    return line.move.player if line and isinstance(line.move, Play | Flip) else ""
