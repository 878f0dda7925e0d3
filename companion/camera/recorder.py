"""The last few turns' frames, in memory only, in case somebody wants to report a misread."""

import threading
from collections import deque

from companion.camera.pipeline import SeenFrame
from companion.camera.privacy import as_jpeg
from companion.store.misread import Shot

MOST_KEPT_BYTES = 40_000_000
MOST_SECONDS = 300.0
AFTERMATH = 0.7  # seconds of frames kept after the last movement, in which cards are read


class Recorder:
    """Encodes a frame only while something happens, since a table is still most of the time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shots: deque[Shot] = deque()
        self._bytes = 0
        self._stirred = float("-inf")

    @property
    def shots(self) -> tuple[Shot, ...]:
        """From the first calm moment on: no turn can be followed from its middle."""
        with self._lock:
            shots = tuple(self._shots)
        return shots[next((index for index, shot in enumerate(shots) if shot.calm), 0) :]

    def add(self, frame: SeenFrame, revision: int) -> None:
        seen = frame.observation
        if seen.arm_in_view or seen.has_news or frame.fresh:
            self._stirred = seen.time
        is_new = seen.time <= self._stirred + AFTERMATH or not self._shots
        jpeg = as_jpeg(frame.image) if is_new else self._shots[-1].jpeg
        with self._lock:
            if frame.fresh:
                self._shots.clear()
                self._bytes = 0
            self._shots.append(Shot(seen.time, jpeg, revision, calm=not seen.arm_in_view))
            self._bytes += len(jpeg) if is_new else 0
            while len(self._shots) > 1 and (
                self._bytes > MOST_KEPT_BYTES or seen.time - self._shots[0].time > MOST_SECONDS
            ):
                oldest = self._shots.popleft()
                self._bytes -= 0 if oldest.jpeg is self._shots[0].jpeg else len(oldest.jpeg)
