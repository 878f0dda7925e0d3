"""Keeps the computer and its screen awake during a game. A page cannot: a hidden tab loses its wake lock."""

from contextlib import ExitStack, suppress

from wakepy import keep

from companion.service.current import CurrentGame

IDLE_SECONDS = 30 * 60  # without a turn; a game that was left on the table must not keep a laptop on all night


class StayAwake:
    """For one thread only, as wakepy is."""

    def __init__(self) -> None:
        self._held: ExitStack | None = None
        self._progress: tuple[str, int] | None = None
        self._moved = 0.0

    def follow(self, current: CurrentGame | None, now: float) -> None:
        playing = current and not (current.session.game.finished or current.session.paused)
        progress = (current.id, current.session.game.revision) if current and playing else None
        if progress != self._progress:
            self._progress, self._moved = progress, now
        if progress is None or now - self._moved > IDLE_SECONDS:
            self.release()
        elif self._held is None:
            self._held = ExitStack()
            self._held.enter_context(keep.presenting(on_fail="pass"))  # the doctor says where it cannot be done

    def release(self) -> None:
        if self._held:
            with suppress(Exception):  # the desktop's service may have ended meanwhile, and then wakepy raises anything
                self._held.close()
        self._held = None


def can_stay_awake() -> bool:
    active: bool | None = False
    with suppress(Exception), keep.presenting(on_fail="pass") as mode:
        active = mode.active
    return bool(active)
