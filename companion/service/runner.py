"""Gives the service its clock and its frames. Apart from the web server, nothing else starts threads.

The main thread supervises, so Ctrl-C is heard. On macOS it also opens cameras, since permission is asked there only.
One thread opens the source and grabs frames, one follows the newest of them, and one keeps the time.
A further one sums up past games at the start.
Taps run on the server's threads.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from companion.camera.capture import Capture, Mailbox
from companion.camera.feed import SourceChoice
from companion.camera.state import Status
from companion.service.awake import StayAwake
from companion.service.service import Service
from companion.store.faults import StoreError
from vision.errors import VisionError
from vision.sources.cameras import notice_plugging

BEAT = 0.1  # seconds
REOPEN_SECONDS = 2.0
HANG_SECONDS = 12.0  # longer than any source's own timeout
SLEEP_SECONDS = 10.0  # a gap between beats that only a sleeping computer explains
PARTING_SECONDS = 2.0

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        service: Service,
        *,
        reopen_seconds: float = REOPEN_SECONDS,
        hang_seconds: float = HANG_SECONDS,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._service = service
        self._reopen_seconds, self._hang_seconds, self._wall_clock = reopen_seconds, hang_seconds, wall_clock
        self._mailbox = Mailbox()
        self._stopping = threading.Event()
        self._capture: Capture | None = None
        self._capturing: threading.Thread | None = None

    def run(self) -> None:
        """Call it on the main thread. It returns after `stop`, and lets KeyboardInterrupt through."""
        helpers = [started(self._follow, "follow"), started(self._keep_time, "time"), started(self._sum_up, "sums")]
        awake = StayAwake()
        try:
            while not self._stopping.is_set():
                notice_plugging()
                self._supervise()
                awake.follow(self._service.current, self._service.clock())
                time.sleep(BEAT)  # on Windows, Ctrl-C breaks into a sleep but not into a wait for an event
        finally:
            self.stop()
            awake.release()
            self._end_capture()
            for helper in helpers:
                helper.join(PARTING_SECONDS)

    def stop(self) -> None:
        self._stopping.set()

    def _supervise(self) -> None:
        feed, capture = self._service.feed, self._capture
        choice = feed.choice
        if capture is None or capture.choice is not choice:
            self._end_capture()
        elif capture.is_hanging(self._hang_seconds):
            capture.cancel()
            feed.report(capture.choice, Status.LOST, VisionError("session.hung", name=capture.choice.source.name))
            feed.abandon(capture.choice)
            return
        elif not capture.is_worth_reopening(self._reopen_seconds):
            return
        if choice:
            self._begin_capture(choice)

    def _begin_capture(self, choice: SourceChoice) -> None:
        capture = self._capture = Capture(self._service.camera, choice, self._mailbox)
        self._capturing = None
        if not choice.source.needs_main_thread or capture.open():
            self._capturing = started(capture.run, "capture")

    def _end_capture(self) -> None:
        """Waits a little, because a camera that is still open cannot be opened again."""
        if self._capture:
            self._capture.cancel()
        if self._capturing:
            self._capturing.join(min(PARTING_SECONDS, self._hang_seconds))
        self._capture = self._capturing = None

    def _follow(self) -> None:
        failed = False
        while not self._stopping.is_set():
            if job := self._mailbox.take(BEAT):
                try:
                    job()
                    failed = False
                except Exception:  # taps must go on working, and the next frame may be fine
                    if not failed:
                        log.exception("A frame could not be followed")
                    failed = True

    def _sum_up(self) -> None:
        with suppress(StoreError):  # the pages report a fault of the folder
            self._service.archive.sum_up(lambda: not self._stopping.is_set())

    def _keep_time(self) -> None:
        service = self._service
        awake, wall = service.clock(), self._wall_clock()
        while not self._stopping.wait(BEAT):
            # Some systems stop the monotonic clock in their sleep, and some do not.
            slept = max(service.clock() - awake, self._wall_clock() - wall) > SLEEP_SECONDS
            if slept and (capture := self._capture) and capture.choice.source.live:
                capture.cancel()
            if current := service.current:
                if slept:
                    current.wake(awake)
                current.tick()
            awake, wall = service.clock(), self._wall_clock()


def started(work: Callable[[], None], name: str) -> threading.Thread:
    """A daemon, so that a driver which never returns cannot keep the program alive."""
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread
