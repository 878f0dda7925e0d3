"""A camera plugged into this computer. Exposure and focus are left alone: some cannot be made automatic again."""

import sys
import zlib
from collections.abc import Callable, Sequence

import cv2

from vision.errors import VisionError
from vision.sources.cameras import Camera, Route, list_cameras
from vision.sources.capture import CaptureSource
from vision.sources.source import SILENCE_SECONDS, Frame

SIZES = ((1920, 1080), (1280, 720))
MJPG = int.from_bytes(b"MJPG", "little")
SLOWEST_RATE = 4.0  # frames a second
FIRST_FRAME_TRIES = 3
BAD_FRAMES_FORGIVEN = 3
REFUSALS = {"darwin": "sources.refused_macos", "win32": "sources.refused_windows"}


class Webcam(CaptureSource):
    """Chosen by name or by number; with neither, the first. From then on it is found again by its name."""

    needs_main_thread = True

    def __init__(
        self,
        choice: str | int | None = None,
        *,
        cameras: Callable[[], Sequence[Camera]] = list_cameras,
        connect: Callable[[int, int], cv2.VideoCapture] = cv2.VideoCapture,
        platform: str = sys.platform,
    ) -> None:
        super().__init__()
        self._choice, self._cameras, self._connect, self._platform = choice, cameras, connect, platform
        self._checksum: int | None = None
        self._changed = 0.0
        self.name = "" if choice is None else str(choice)

    @property
    def encoding(self) -> str:
        """What the open camera really sends, such as MJPG; empty if the backend does not tell."""
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        return code.decode() if code.strip().isalnum() else ""

    def open(self) -> None:
        self.close()
        camera = self._find()
        self._choice = self.name = camera.name
        attempts = [(route, size) for route in camera.routes for size in SIZES]
        slow: list[tuple[Route, tuple[int, int]]] = []
        for attempt in attempts:
            if self._start(*attempt):
                if not 0 < self._capture.get(cv2.CAP_PROP_FPS) < SLOWEST_RATE:
                    return
                slow.append(attempt)
            self.close()
        if not (slow and self._start(*slow[0])):
            self.close()
            raise VisionError(REFUSALS.get(self._platform, "sources.refused_linux"), name=self.name)

    def decode(self) -> Frame:
        frame = self._decode_past_damage()
        # A sensor's noise makes every true frame differ. The checksum outlasts reopening, so a camera that is still
        # frozen is not taken for mended.
        checksum = zlib.crc32(frame.image[::8].tobytes())
        if checksum != self._checksum:
            self._checksum, self._changed = checksum, frame.time
        elif frame.time - self._changed > SILENCE_SECONDS:
            raise VisionError("sources.frozen", name=self.name)
        return frame

    def _decode_past_damage(self) -> Frame:
        """A busy USB port tears a JPEG now and then."""
        for _ in range(BAD_FRAMES_FORGIVEN):
            try:
                return super().decode()
            except VisionError:
                self.grab(self._time)
        return super().decode()

    def _find(self) -> Camera:
        cameras = self._cameras()
        for camera in cameras:
            if self._choice in (None, camera.name, camera.number):
                return camera
        if not cameras and not isinstance(self._choice, str):
            raise VisionError("sources.no_cameras")
        names = ", ".join(f"{camera.number} ({camera.name})" for camera in cameras) or "-"
        raise VisionError("sources.no_such_camera", name=self.name, cameras=names)

    def _start(self, route: Route, size: tuple[int, int]) -> bool:
        try:
            capture = self._capture = self._connect(route.index, route.backend)
            if not capture.isOpened():
                return False
            # Video4Linux wants the encoding before the size; DirectShow forgets it when the size is set.
            capture.set(cv2.CAP_PROP_FOURCC, MJPG)
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
            capture.set(cv2.CAP_PROP_FOURCC, MJPG)
            return any(capture.read()[0] for _ in range(FIRST_FRAME_TRIES))
        except cv2.error:
            return False
