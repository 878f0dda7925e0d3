"""One game being played. It has no thread and reads no clock: all times are seconds of play, passed in."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from companion.camera.pipeline import Followed, Pipeline, SeenFrame
from companion.camera.state import notice_of
from companion.errors import BadInput
from companion.games import catalog
from companion.referee.contract import Call, Message, Question, TurnCards, message
from companion.referee.referee import Referee
from companion.rules.commands import Command
from companion.rules.state import Game
from companion.session.scorekeeper import Outcome, Scorekeeper
from companion.session.timer import TurnTimer
from companion.store.faults import StoreError
from vision.errors import VisionError
from vision.sources.source import Frame

RETRY_SECONDS = 2.0  # after a fault in following, or a write that failed
STUMBLE_SHOWN_SECONDS = 20.0
TRIES = 3  # a tap that is overtaken this often makes the others wait

log = logging.getLogger(__name__)


class Session:
    """`step` is for one thread. Any thread may call the rest, and never waits for a frame to be read."""

    def __init__(self, keeper: Scorekeeper, pipeline: Pipeline, now: float = 0.0) -> None:
        self.keeper = keeper
        self.lock = threading.RLock()  # hold it to read several attributes as they were at one moment
        self.timer = TurnTimer(keeper.game, now)
        self.question: Question | None = None
        self.paused = False
        self._pipeline = pipeline
        self._plugin = catalog.find(keeper.game.header.game)
        self._now = now
        self._referee: Referee | None = None  # None until the first frame
        self._call = Call()
        self._evidence: list[TurnCards] = []
        self._missed = False
        self._unsaved: list[Command] = []
        self._refused: list[Command] = []
        self._store_fault: Message | None = None
        self._stumble: tuple[float, Message] | None = None
        self._resting_until = float("-inf")

    @property
    def game(self) -> Game:
        return self.keeper.game

    @property
    def notices(self) -> tuple[Message, ...]:
        stumbled = self._stumble and self._now < self._stumble[0] + STUMBLE_SHOWN_SECONDS
        faults = (self._store_fault, self._stumble[1] if self._stumble and stumbled else None)
        return (*filter(None, faults), *self._call.warnings)

    def step(self, frame: Frame) -> Followed | None:
        """Follows the table by one frame. None if it was passed over, as in a pause."""
        with self.lock:
            self.tick(frame.time)
            if self.paused or self._unsaved or frame.time < self._resting_until:
                self._missed = True
                return None
            missed, self._missed = self._missed, False
        with self._recovering(frame.time):
            if self._referee is None:
                self._pipeline.forget()
            position = self.game.position  # leftover cards are laid out, and a round begins, anywhere in the picture
            seen_frame = self._pipeline.follow(
                frame, self._plugin, self._call.in_play, wide=not position.playing, missed=missed
            )
            return self._see(seen_frame)
        return None

    def submit(self, command: Command) -> None:
        """Raises BadInput, with nothing changed, if the rules refuse the command or the disk does."""
        command = replace(command, at=round(self._now, 2))
        for tries_left in reversed(range(TRIES)):
            outcome = None
            with suppress(BadInput):  # the keeper refuses it again, unless it is a repeat or the game has moved on
                outcome = self.keeper.work_out(command)  # with no lock, so that nobody waits for a slow correction
            with self.lock:
                self._save_backlog()
                if outcome is None or outcome.before is self.game or not tries_left:
                    self._log(command, outcome)
                    return

    def answer(self, question: str, choice: int) -> None:
        """Only the first answer to a question counts."""
        with self.lock:
            if self._referee is None or self.question is None or self.question.id != question:
                return
            if not 0 <= choice < len(self.question.choices):
                raise BadInput("session.no_such_choice")
            with self._recovering(self._now):
                self._carry_out(self._referee.answer(self.game, question, choice), self._now)
            self._save_backlog()

    def tick(self, now: float) -> None:
        with self.lock:
            self._now = max(self._now, now)
            self.timer.tick(self._now)
            if self._unsaved and self._now >= self._resting_until:
                with self._recovering(self._now):
                    self._try_backlog()

    def pause(self, *, paused: bool) -> None:
        with self.lock:
            self._missed |= paused
            self.paused = self.timer.paused = paused

    def interrupt(self) -> None:
        """Frames were missed, so the next one is checked against the log."""
        with self.lock:
            self._missed = True

    def look_away(self) -> None:
        """The table is no longer followed, so its question and warnings lapse. The next frame is a first one."""
        with self.lock:
            self._referee, self.question, self._call = None, None, Call()

    def finish(self) -> None:
        """The film has ended: whatever waited for more evidence is decided now."""
        with self.lock, self._recovering(self._now):
            if self._referee is not None:
                self._carry_out(self._referee.finish(self.game), self._now)

    def _see(self, seen_frame: SeenFrame) -> Followed:
        with self.lock:
            self._referee = self._referee or Referee(self.game, self.keeper.judge)
            self._referee.judge = self.keeper.judge  # another one once the house words or the languages change
            if self._refused:
                self._carry_out(self._referee.refused(self.game, self._refused.pop()), seen_frame.observation.time)
            self._carry_out(self._referee.observe(self.game, seen_frame.observation), seen_frame.observation.time)
            evidence, self._evidence = tuple(self._evidence), []
            return Followed(seen_frame, self._call.in_play, evidence)

    def _carry_out(self, call: Call, at: float) -> None:
        self._call, self.question = call, call.question
        self._evidence += call.pictures
        self._unsaved += stamped(call.commands, at)
        self._try_backlog()

    def _try_backlog(self) -> None:
        try:
            self._save_backlog()
        except StoreError:
            self._resting_until = self._now + RETRY_SECONDS

    def _save_backlog(self) -> None:
        """What the camera saw waits here, unshown, for as long as the disk refuses it."""
        while self._unsaved:
            command = self._unsaved.pop(0)
            try:
                self._log(command)
            except StoreError:
                self._unsaved.insert(0, command)
                raise
            except BadInput as refusal:
                log.warning("The rules refused %s: %s", command, refusal)
                self._refused.append(command)

    def _log(self, command: Command, outcome: Outcome | None = None) -> None:
        try:
            if self.keeper.submit(command, outcome):
                self._store_fault = None
                self.timer.follow(self.game)
        except StoreError as error:
            self._store_fault = notice_of(error)
            raise

    @contextmanager
    def _recovering(self, time: float) -> Iterator[None]:
        """Whatever goes wrong in following the table, the game goes on."""
        try:
            yield
        except Exception as error:
            notice = notice_of(error) if isinstance(error, VisionError) else message("session.stumbled")
            with self.lock:
                if notice not in self.notices and not isinstance(error, VisionError):
                    log.exception("Following the table failed; starting again from what lies there")
                self._stumble, self._resting_until = (self._now, notice), time + RETRY_SECONDS
                self._unsaved.clear()
                self._refused.clear()
                self.look_away()


def stamped(commands: Sequence[Command], at: float) -> list[Command]:
    return [replace(command, at=round(at, 2)) for command in commands]
