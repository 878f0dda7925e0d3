"""What every source of frames offers. No source starts a thread, or stamps a frame by its own clock."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from vision.cards import Image
from vision.errors import VisionError

DECODES_A_SECOND = 10.0
SILENCE_SECONDS = 5.0  # a live source that gives nothing new for this long is lost


@dataclass(frozen=True, eq=False)
class Frame:
    time: float  # seconds; never goes back
    image: Image


class FrameSource(Protocol):
    """Any step may raise VisionError. To recover, `close` the source and `open` it again."""

    name: str  # for people and for profiles: the same in every run, and without any password
    live: bool  # frames carry the caller's time; otherwise their own, from zero
    needs_main_thread: bool  # for `open`: macOS asks for the camera's permission there only
    ended: bool  # a recording has given its last frame

    def open(self) -> None: ...

    def grab(self, now: float) -> float | None:
        """Moves to the next frame, cheaply, and gives its time. None if there is none yet, or it has `ended`.

        A live source waits for its frame, so a loop around this does not spin; but never for more than a few seconds.
        """

    def decode(self) -> Frame:
        """The frame that was grabbed last."""

    def close(self) -> None: ...


class FreezeCheck:
    """A sensor's noise makes every true frame differ. It outlasts reopening, or a frozen camera would seem mended."""

    def __init__(self) -> None:
        self._checksum: int | None = None
        self._changed = 0.0

    def passed(self, frame: Frame, name: str) -> Frame:
        checksum = zlib.crc32(frame.image[::8].tobytes())
        if checksum != self._checksum:
            self._checksum, self._changed = checksum, frame.time
        elif frame.time - self._changed > SILENCE_SECONDS:
            raise VisionError("sources.frozen", name=name)
        return frame


class Pace:
    """Picks the frames that are worth decoding."""

    def __init__(self, a_second: float = DECODES_A_SECOND) -> None:
        self._interval = 1 / a_second
        self._next = float("-inf")

    def due(self, time: float) -> bool:
        # The slack keeps every frame of a source that runs at just this pace, with jitter.
        if time < self._next - self._interval / 4:
            return False
        self._next = (self._next if time < self._next + self._interval else time) + self._interval
        return True


def frames(
    source: FrameSource, clock: Callable[[], float] = float, a_second: float = DECODES_A_SECOND
) -> Iterator[Frame]:
    """Grabs every frame of an open source and decodes those that are due. A recording needs no clock."""
    pace = Pace(a_second)
    while not source.ended:
        time = source.grab(clock())
        if time is not None and pace.due(time):
            yield source.decode()
