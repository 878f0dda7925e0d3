"""Makes the live picture only when a screen asks, and once for all screens."""

import threading
from collections.abc import Callable

from companion.camera.pipeline import Followed, SeenFrame
from companion.camera.privacy import aiming_picture, as_jpeg, frosted, live_picture
from vision.cards import Image

PLAY_AREA = 3.0  # card widths around each card in play


class LivePicture:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._encoded: dict[str, tuple[SeenFrame, bytes]] = {}  # the latest of each kind

    def of_game(self, followed: Followed, *, play_area: bool) -> bytes:
        frame, in_play, room = followed.frame, set(followed.in_play), PLAY_AREA if play_area else 0.0
        kind = "play area" if play_area else "cards"
        return self._once(kind, frame, lambda: live_picture(frame.image, frame.observation, in_play, frame.shown, room))

    def for_aiming(self, frame: SeenFrame, *, whole: bool) -> bytes:
        if whole:
            return self._once("whole", frame, lambda: aiming_picture(frame.image, frame.shown))
        return self._once("frosted", frame, lambda: frosted(aiming_picture(frame.image, frame.shown)))

    def _once(self, kind: str, frame: SeenFrame, draw: Callable[[], Image]) -> bytes:
        with self._lock:
            if kind not in self._encoded or self._encoded[kind][0] is not frame:
                self._encoded[kind] = frame, as_jpeg(draw())
            return self._encoded[kind][1]
