"""Which question about the turns is worth the table's trouble now, if any."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from companion.referee.accounts import Account
from companion.referee.contract import Ask, Question
from companion.referee.model import Model
from companion.referee.outlook import PROVISIONAL, Outlook
from companion.rules.moves import Flip, Play

HAND_IN_DOUBT = 0.05  # the chance of another count, from which a hand is asked for
MAYBE_OVER = 0.3  # the chance that the round is over, from which that is asked
SILENCE_S = 10.0  # after this, ever less of a chance is enough


class Questions:
    """They have no id yet."""

    def __init__(self, outlook: Outlook, model: Model, players: Sequence[str], may_settle: bool) -> None:
        """If the doubt `may_settle` by itself with the next turn, more of it is borne."""
        self._worth = model.worth_asking * (2 if may_settle else 1)
        self._outlook, self._best, self._model, self._players = outlook, outlook.best, model, players
        self._over = outlook.chance(model.is_over)

    def after(self, silence: float, *, is_final: bool) -> Question | None:
        """`silence` is the seconds since anything was done in a turn."""
        model, best = self._model, self._best
        counts = dict(zip(self._players, best.hands, strict=True))
        if model.is_over(best) and model.scores_by_counts:
            is_sure = best.counted and self._outlook.doubt < PROVISIONAL
            return None if is_sure else Question("", Ask.HANDS, counts, ends_round=True)
        if self._most_telling and not (is_final and model.scores_by_counts):
            return self._most_telling
        if is_final or model.is_over(best):
            is_suspect = best.unexplained or model.was_misread
            is_sure = not is_suspect and self._outlook.chance(self._has_other_hands) < PROVISIONAL
            return None if is_sure else Question("", Ask.HANDS, counts, ends_round=model.is_over(best))
        if model.scores_by_counts and self._over * max(1.0, silence / SILENCE_S) ** 3 > MAYBE_OVER:
            seat = max(range(len(counts)), key=lambda seat: self._outlook.chance(lambda other: not other.hands[seat]))
            return Question("", Ask.HANDS, {self._players[seat]: best.hands[seat]})
        return None

    def _has_other_hands(self, account: Account) -> bool:
        return account.hands != self._best.hands

    @cached_property
    def _most_telling(self) -> Question | None:
        """For each tap that it takes."""
        outlook, best, players = self._outlook, self._best, self._players
        if outlook.doubt < self._worth:
            return None
        doubted = [seat for seat in range(len(players)) if self._hand_doubt(seat) > HAND_IN_DOUBT]
        answers: dict[Ask, Callable[[Account], Hashable]] = {
            Ask.PLAYER: last_player,
            Ask.TURN: lambda account: players[account.seat],
            Ask.HANDS: lambda account: tuple(account.hands[seat] for seat in doubted),
        }
        taps = {Ask.HANDS: 1 + sum(map(self._hand_doubt, doubted))}
        gains = {ask: outlook.gain(answers[ask]) / taps.get(ask, 1) for ask in self._model.asks}
        ask = max(gains, key=gains.__getitem__)
        shown = {players[seat]: best.hands[seat] for seat in doubted} if ask is Ask.HANDS else str(answers[ask](best))
        return Question("", ask, shown) if shown and gains[ask] >= self._worth else None

    def _hand_doubt(self, seat: int) -> float:
        return self._outlook.chance(lambda account: account.hands[seat] != self._best.hands[seat])


def last_player(account: Account) -> str:
    """Who laid the latest cards that still lie there."""
    line = account.line
    while line and not (isinstance(line.move, Play | Flip) and line.turn and line.turn.laid):
        line = line.before
    return line.move.player if line and isinstance(line.move, Play | Flip) else ""
