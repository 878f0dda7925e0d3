"""The only writer of a game's log. A change is on disk before anyone can see it."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from companion.errors import BadInput
from companion.rules.commands import (
    Amend,
    CatchUp,
    Command,
    Doubt,
    Enter,
    Lift,
    Merge,
    Recount,
    Redo,
    Remove,
    Retell,
    SetCard,
    Split,
    Tally,
    Undo,
)
from companion.rules.decide import decide
from companion.rules.events import Amended, Entered, Event, Source
from companion.rules.fold import fold, keeps_the_move
from companion.rules.header import Header
from companion.rules.moves import Finish, Trade
from companion.rules.seating import Seating
from companion.rules.state import Game
from companion.session.snapshot import News
from companion.session.timer import turn_of
from companion.words import Judge

Write = Callable[[int, Sequence[Event]], None]  # given the number of events that came before

TAPS_KEPT = 20
NEWS_KEPT = 5


@dataclass(frozen=True)
class Outcome:
    """What a command would do to one state of the game."""

    before: Game
    events: tuple[Event, ...]
    after: Game


def nowhere(position: int, events: Sequence[Event]) -> None:
    """For a game that is not kept."""


class Scorekeeper:
    """For one thread at a time, but for `game`, `news`, `turn_since` and `work_out`."""

    def __init__(
        self, game: Game, judge: Callable[[Header], Judge], write: Write = nowhere, requests: Iterable[str] = ()
    ) -> None:
        self.game = game
        self.news: tuple[News, ...] = ()
        self._judge = judge
        self._write = write
        self._requests = set(filter(None, requests))
        self._taps: deque[tuple[int, Command]] = deque(maxlen=TAPS_KEPT)  # each with the revision that it met
        self._shown_since = self.game.revision  # screens have looked the same from this revision on
        self.turn_since = self.game.revision  # it has been this turn from this revision on
        self._amended: dict[str, int] = {}  # at which revision an entry last changed

    @property
    def judge(self) -> Judge:
        return self._judge(self.game.header)

    def has_logged(self, request: str) -> bool:
        return request in self._requests

    def work_out(self, command: Command) -> Outcome:
        """The slow part of `submit`. It changes nothing."""
        before = self.game
        events = decide(before, command, self.judge)
        return Outcome(before, events, fold(before, events))

    def submit(self, command: Command, outcome: Outcome | None = None) -> tuple[Event, ...]:
        """Gives the events that were logged: none for a repeat. If it raises, nothing has changed."""
        if self.has_logged(command.request) or self._was_just_tapped(command):
            return ()
        if (
            command.revision is not None
            and not self._unchanged_since(command) <= command.revision <= self.game.revision
        ):
            raise BadInput("games.stale")
        if outcome is None or outcome.before is not self.game:
            outcome = self.work_out(command)
        before, events, after = outcome.before, outcome.events, outcome.after
        if not events:
            return ()
        self._write(before.revision, events)
        self.game = after
        if command.request:
            self._requests.add(command.request)
        if command.source is Source.PERSON and not isinstance(command, Recount):  # a count may well go up and down
            self._taps.append((before.revision, intent_of(command)))
        if seen := [event for event in events if not keeps_the_move(before, event)]:
            self._shown_since = after.revision
            self._amended |= {event.entry.id: after.revision for event in seen if isinstance(event, Amended)}
            self._announce(events, before)
        if turn_of(after) != turn_of(before):
            self.turn_since = after.revision
        return events

    def _was_just_tapped(self, command: Command) -> bool:
        """Somebody else, looking at the same screen, asked for the same thing a moment earlier."""
        seen = command.revision
        return seen is not None and any(met >= seen and tap == intent_of(command) for met, tap in self._taps)

    def _unchanged_since(self, command: Command) -> int:
        """From which revision on screens have shown what this tap is about. On an older one it meant something else."""
        match command:
            case Undo() | Redo() | Merge():
                return self._shown_since
            case Enter(move, before="") if not isinstance(move, Seating | Trade | Finish):
                return self.turn_since
            case Recount(before="") | CatchUp() | Tally() | Retell():
                return self.turn_since
            case Amend(entry) | Remove(entry) | Lift(entry) | SetCard(entry) | Doubt(entry) | Split(entry):
                return self._amended.get(entry, 0)
        return 0

    def _announce(self, events: Sequence[Event], before: Game) -> None:
        for event in events:
            if isinstance(event, Entered) and not event.before:
                self._add_news(event.entry.id)
            elif isinstance(event, Amended) and event.source is not Source.PERSON and not keeps_the_move(before, event):
                last = self.game.last_turn
                if last and last.id == event.entry.id:  # the camera saw the rest of the turn
                    self._add_news(last.id)

    def _add_news(self, entry: str) -> None:
        serial = max(self.game.revision, self.news[-1].serial + 1 if self.news else 0)
        self.news = (*self.news, News(serial, entry))[-NEWS_KEPT:]


def intent_of(command: Command) -> Command:
    """The same for two people who tap the same thing."""
    return replace(command, request="", at=None, revision=None)
