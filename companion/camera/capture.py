"""One spell of reading from a source, from its opening until it is lost, ends or is no longer wanted."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Protocol

from companion.camera.feed import Feed, SourceChoice
from companion.camera.state import Status
from vision.errors import VisionError
from vision.sources.source import Frame, Pace

Job = Callable[[], None]

LONGEST_WAIT = 0.1  # seconds before looking again whether a recording is still wanted
AIMING_FRAME_SECONDS = 0.5
OPENING_PATIENCE = 3  # times that for a frame: a webcam may be started and timed thrice

log = logging.getLogger(__name__)


class FrameTaker(Protocol):
    """What takes the frames."""

    feed: Feed
    clock: Callable[[], float]

    def step(self, frame: Frame, choice: SourceChoice) -> None: ...

    def seconds_until(self, moment: float) -> float | None: ...

    def end_recording(self, choice: SourceChoice) -> None: ...


class Mailbox:
    """Holds one job for the thread that follows frames."""

    def __init__(self) -> None:
        self._job: Job | None = None
        self._changed = threading.Condition()

    def put(self, job: Job) -> None:
        """Takes the place of a job that was not yet begun: an old frame is worth nothing beside a new one."""
        with self._changed:
            self._job = job
            self._changed.notify_all()

    def wait_until_empty(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._job is None, seconds)

    def take(self, seconds: float) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._job is not None, seconds)
            job, self._job = self._job, None
            self._changed.notify_all()
            return job


class Capture:
    def __init__(self, follower: FrameTaker, choice: SourceChoice, mailbox: Mailbox) -> None:
        self.choice = choice
        self._follower, self._source, self._mailbox = follower, choice.source, mailbox
        self._cancelled = threading.Event()
        self._heard = follower.clock()  # when the source last came back from a call
        self._opened = self._over = False

    def open(self) -> bool:
        opened = self._attempt(self._source.open)
        self._heard, self._opened, self._over = self._follower.clock(), opened, not opened
        return opened

    def run(self) -> None:
        try:
            if self._source.needs_main_thread or self.open():
                self._attempt(self._watch if self._source.live else self._play)
        finally:
            self._source.close()
            self._heard, self._over = self._follower.clock(), True

    def cancel(self) -> None:
        self._cancelled.set()

    def is_hanging(self, seconds: float) -> bool:
        patience = seconds if self._opened else OPENING_PATIENCE * seconds
        return self._source.live and not self._over and self._follower.clock() - self._heard > patience

    def is_worth_reopening(self, seconds: float) -> bool:
        return self._source.live and self._over and self._follower.clock() - self._heard >= seconds

    def _attempt(self, work: Job) -> bool:
        try:
            work()
        except VisionError as error:
            self._lose(error)
        except Exception:  # drivers raise what they like
            if self._follower.feed.state.status is not Status.LOST:
                log.exception("The source failed")
            self._lose(VisionError("sources.lost", name=self._source.name))
        else:
            return True
        return False

    def _lose(self, cause: VisionError) -> None:
        self._follower.feed.report(self.choice, Status.LOST, cause)

    def _watch(self) -> None:
        """Grabs every frame, so that none grows old in a buffer, and decodes those that are due."""
        pace = Pace()
        while not self._cancelled.is_set():
            time = self._source.grab(self._follower.clock())
            self._heard = self._follower.clock()
            if time is not None and pace.due(time):
                self._hand_over(self._source.decode())

    def _play(self) -> None:
        """A recording is played at its own speed. It waits for a game and for a slow computer, and drops no frame."""
        pace = Pace()
        while not (self._cancelled.is_set() or self._source.ended):
            time = self._source.grab(0.0)
            if time is not None and time >= self.choice.skip and pace.due(time):
                frame = self._source.decode()
                self._wait_for(frame)
                self._hand_over_in_turn(partial(self._hand_over, frame))
        self._hand_over_in_turn(partial(self._mailbox.put, self._end))

    def _wait_for(self, frame: Frame) -> None:
        while not self._cancelled.is_set():
            early = self._follower.seconds_until(self.choice.begins + frame.time)
            if early is None:
                self._hand_over(frame)  # something to aim with
                self._cancelled.wait(AIMING_FRAME_SECONDS)
            elif early > 0:
                self._cancelled.wait(min(early, LONGEST_WAIT))
            else:
                return

    def _hand_over_in_turn(self, hand_over: Job) -> None:
        while not self._cancelled.is_set():
            if self._mailbox.wait_until_empty(LONGEST_WAIT):
                hand_over()
                return

    def _hand_over(self, frame: Frame) -> None:
        if not self._cancelled.is_set():
            self._follower.feed.report(self.choice, Status.WATCHING)
            self._mailbox.put(partial(self._follower.step, frame, self.choice))

    def _end(self) -> None:
        self._follower.end_recording(self.choice)
        self._follower.feed.report(self.choice, Status.ENDED)
