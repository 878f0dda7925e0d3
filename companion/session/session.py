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
from companion.referee.contract import Answer, Ask, Call, Message, Question, TurnCards, message
from companion.referee.referee import Referee
from companion.rules.commands import Command, NameWord
from companion.rules.judging import Choice, rare_word_choices
from companion.rules.state import Game, Step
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
        self.paused = False
        self._pipeline = pipeline
        self._plugin = catalog.find(keeper.game.header.game)
        self._now = now
        self._referee: Referee | None = None  # None until the first frame
        self._call = Call()
        self._evidence: list[TurnCards] = []
        self._missed = False
        self._choices: tuple[Step | None, list[Choice]] = None, []
        self._unsaved: list[Command] = []
        self._store_fault: Message | None = None
        self._stumble: tuple[float, Message] | None = None
        self._resting_until = float("-inf")

    @property
    def game(self) -> Game:
        return self.keeper.game

    @property
    def question(self) -> Question | None:
        """The one that is open. Points that hang on a rare word come first, since that is asked with no camera too."""
        last, asked = self.game.last_turn, self._call.question
        is_read = self._call.has_settled and not (asked and asked.ask is Ask.TABLE)
        may_ask = last and not self.game.is_secret(last) and is_read
        if last and may_ask and (choices := self._rare_words(last)):
            return Question(f"word-{last.id}-{choices[-1].word.text}", Ask.WORD, choices[-1].word.text, last.id)
        return asked

    @property
    def doubt(self) -> float:
        """The camera's, that the tally is wrong."""
        return self._referee.doubt if self._referee else 0.0

    def _rare_words(self, play: Step) -> list[Choice]:
        if self._choices[0] is not play:
            self._choices = play, rare_word_choices(self.game, play)
        return self._choices[1]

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
            return self._see(self._pipeline.follow(frame, self._plugin.part("camera").LAYOUT, missed=missed))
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

    def answer(self, question_id: str, answer: Answer) -> None:
        """Only the first answer to a question counts."""
        with self.lock:
            question = self.question
            if question is None or question.id != question_id:
                return
            if not question.is_answered_by(answer, self.game.position.players):
                raise BadInput("session.no_such_choice")
            if question.ask is Ask.WORD:
                meant = self._rare_words(self.game.step(question.entry))[-1 if answer else 0].word
                self.submit(NameWord(question.entry, meant.text, None if answer or not meant.rare else False))
            elif self._referee:
                with self._recovering(self._now):
                    self._carry_out(self._referee.answer(self.game, answer), self._now)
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
            self._referee, self._call = None, Call()

    def finish(self) -> None:
        """The film has ended: whatever waited for more evidence is decided now."""
        with self.lock, self._recovering(self._now):
            if self._referee is not None:
                self._carry_out(self._referee.finish(self.game), self._now)
                self._carry_out(self._referee.finish(self.game), self._now)  # marks what the judge makes of that

    def _see(self, seen_frame: SeenFrame) -> Followed:
        with self.lock:
            self._referee = self._referee or Referee(self.game, self.keeper.judge)
            seen = seen_frame.observation
            self._carry_out(self._referee.observe(self.game, seen, self.keeper.judge), seen.time)
            evidence, self._evidence = tuple(self._evidence), []
            return Followed(seen_frame, self._call.in_play, evidence)

    def _carry_out(self, call: Call, at: float) -> None:
        self._call = call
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
                self.look_away()


def stamped(commands: Sequence[Command], at: float) -> list[Command]:
    return [replace(command, at=round(at, 2)) for command in commands]
