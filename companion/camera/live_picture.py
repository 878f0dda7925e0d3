"""Makes the live picture only when a screen asks, and once for all screens."""

import threading
from collections.abc import Callable

from companion.camera.pipeline import Followed, SeenFrame
from companion.camera.privacy import aiming_picture, as_jpeg, frosted, live_picture
from vision.cards import Image


class LivePicture:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._encoded: dict[str, tuple[SeenFrame, bytes]] = {}  # the latest of each kind

    def of_game(self, followed: Followed) -> bytes:
        sight, in_play = followed.sight, set(followed.in_play)
        return self._once("game", sight, lambda: live_picture(sight.image, sight.observation, in_play, sight.shown))

    def for_aiming(self, sight: SeenFrame, *, whole: bool) -> bytes:
        if whole:
            return self._once("whole", sight, lambda: aiming_picture(sight.image, sight.shown))
        return self._once("frosted", sight, lambda: frosted(aiming_picture(sight.image, sight.shown)))

    def _once(self, kind: str, sight: SeenFrame, draw: Callable[[], Image]) -> bytes:
        with self._lock:
            if kind not in self._encoded or self._encoded[kind][0] is not sight:
                self._encoded[kind] = sight, as_jpeg(draw())
            return self._encoded[kind][1]
