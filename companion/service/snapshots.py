"""Makes the snapshots that screens read, and numbers them so that a screen can tell what is new."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from calibration.calibrator import SetupStatus
from companion.camera.pipeline import SeenFrame
from companion.camera.state import CameraState, Status, notice_of
from companion.service.current import CurrentGame
from companion.session.snapshot import CardsInView, Snapshot

Parts = tuple[CurrentGame | None, CameraState, SetupStatus, SeenFrame | None]
SHOWING = (Status.WATCHING, Status.ENDED)
PATIENCE_SECONDS = 0.05


class Snapshots:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Counting from the time of day keeps it above any revision of an earlier run.
        self._last = Snapshot(revision=time.time_ns() // 1_000_000)

    def latest(self, parts: Callable[[], Parts]) -> Snapshot:
        with self._lock:  # the parts are fetched inside, so that a higher revision is never an older state
            new = self._describe(*parts())
            self._last = replace(new, revision=self._last.revision + differs(new, self._last))
            return self._last

    def _describe(
        self, current: CurrentGame | None, camera: CameraState, setup: SetupStatus, aiming: SeenFrame | None
    ) -> Snapshot:
        notices = (*filter(None, [camera.trouble]), *map(notice_of, setup.notices))
        view = CardsInView(aiming.observation.size) if aiming else current.view if current else CardsInView()
        plain = Snapshot(status=camera.status, camera=camera, notices=notices, view=view)
        if current is None:
            return plain
        session = current.session
        with held_if_free(session.lock) as free:  # a screen rather sees a change half made than waits for it
            if free:
                current.tick()
            return replace(
                plain,
                status=status_of(current, camera),
                game_id=current.id,
                game=session.game,
                demo=current.demo,
                question=session.question,
                notices=(*session.notices, *notices, *current.pictures.notices),
                timer=session.timer.state,
                view=view if camera.status in SHOWING else CardsInView(view.size),
                news=session.keeper.news,
                pictures=current.pictures.saved,
            )


@contextmanager
def held_if_free(lock: "threading.RLock") -> Iterator[bool]:
    free = lock.acquire(timeout=PATIENCE_SECONDS)
    try:
        yield free
    finally:
        if free:
            lock.release()


def status_of(current: CurrentGame, camera: CameraState) -> Status:
    if current.session.paused:
        return Status.PAUSED
    if current.by_taps_only:
        return Status.NO_CAMERA
    if current.session.question and camera.status is not Status.LOST:
        return Status.QUESTION
    followed = current.followed
    if camera.status is Status.WATCHING and followed and followed.frame.observation.arm_in_view:
        return Status.ARM
    return camera.status


def differs(new: Snapshot, old: Snapshot) -> bool:
    """Screens count the timer down by themselves, and a game is compared by its revision."""

    def shown(snapshot: Snapshot) -> tuple[object, ...]:
        timer = snapshot.timer and replace(snapshot.timer, left=0.0)
        return replace(snapshot, revision=0, game=None, timer=timer), snapshot.game and snapshot.game.revision

    return shown(new) != shown(old)
