"""Frames that someone else hands in, as a phone's browser does."""

from queue import Empty, Full, Queue

from vision.errors import VisionError
from vision.sources.pictures import check_picture, decode_picture
from vision.sources.source import SILENCE_SECONDS, Frame

WAIT_SECONDS = 0.1


class PushedFrames:
    """Keeps the newest frame only, undecoded. `push` may be called from any thread, open or not."""

    live = True
    needs_main_thread = False
    ended = False

    def __init__(self, name: str = "browser") -> None:
        self.name = name
        self._newest: Queue[bytes] = Queue(maxsize=1)
        self._grabbed = b""
        self._time = 0.0
        self._flowing = False

    def push(self, picture: bytes) -> None:
        """Raises VisionError, to the sender, for what is no picture."""
        check_picture(picture, self.name)
        while True:
            try:
                return self._newest.put_nowait(picture)
            except Full:
                self._take(wait=0)

    def open(self) -> None:
        self._flowing = False

    def grab(self, now: float) -> float | None:
        """Waits for the first frame for ever, since the phone may not have joined yet."""
        picture = self._take(WAIT_SECONDS)
        if picture is not None:
            self._grabbed, self._time, self._flowing = picture, max(self._time, now), True
            return self._time
        if self._flowing and now - self._time > SILENCE_SECONDS:
            raise VisionError("sources.phone_silent")
        return None

    def decode(self) -> Frame:
        return Frame(self._time, decode_picture(self._grabbed, self.name).image)

    def close(self) -> None:
        self._grabbed = b""

    def _take(self, wait: float) -> bytes | None:
        try:
            return self._newest.get(timeout=wait)
        except Empty:
            return None
