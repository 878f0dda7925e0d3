"""The turn timer. It only prompts: running out of time logs nothing."""

from companion.rules.state import Game
from companion.session.snapshot import TimerState

HOLD_SECONDS = 15.0  # a screen renews its hold, so one that has gone away cannot stop the timer for good
MOST_HOLDS = 32


class TurnTimer:
    """Starts afresh with each turn, and stops for a pause or while any screen holds it in that turn."""

    def __init__(self, game: Game, now: float) -> None:
        self.paused = False
        self._game = game
        self._now = now
        self._used, self._by_hand = 0.0, False
        self._holds: dict[str, float] = {}  # until when, by holder

    def follow(self, game: Game) -> None:
        if turn_of(game) != turn_of(self._game):
            self._used, self._holds, self._by_hand = 0.0, {}, False
        self._game = game

    def restart(self) -> None:
        """For a table that enters no turns, and taps the timer as it would the one in the box."""
        self._used, self._by_hand = 0.0, True

    def tick(self, now: float) -> None:
        if not self.paused:
            self._used += max(0.0, now - max([self._now, *self._holds.values()]))
        self._now = max(self._now, now)
        self._holds = {holder: until for holder, until in self._holds.items() if until > now}

    def hold(self, holder: str) -> None:
        if holder in self._holds or len(self._holds) < MOST_HOLDS:
            self._holds[holder] = self._now + HOLD_SECONDS

    def release(self, holder: str) -> None:
        self._holds.pop(holder, None)

    @property
    def state(self) -> TimerState | None:
        position = self._game.position
        player = position.turn if position.playing else ""
        seconds = self._game.header.house.seconds_for(player)
        if not ((position.playing or self._by_hand) and seconds):
            return None
        running = not (self.paused or self._holds)
        return TimerState(player, seconds, max(0.0, seconds - self._used), running)


def turn_of(game: Game) -> tuple[object, ...]:
    """Changes when a player has a new table to think about: also after a longer play, or one that fell."""
    position, last = game.position, game.last_turn
    return position.round, position.turn, last and (last.id, len(last.cards), game.withdrawn(last))
