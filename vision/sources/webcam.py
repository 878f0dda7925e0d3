"""A camera plugged into this computer. Exposure and focus are left alone: some cannot be made automatic again."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import cv2

from vision.cards import Image
from vision.errors import VisionError
from vision.sources.cameras import Camera, backend_of, list_cameras
from vision.sources.source import Frame, FreezeCheck

SIZES = ((1920, 1080), (1280, 720))
MJPG = int.from_bytes(b"MJPG", "little")
SLOWEST_RATE = 4.0  # frames a second
FRAMES_TIMED = 6
FRAME_PATIENCE = 3  # whole seconds, for one frame
READ_TRIES = 4  # a busy USB port tears a JPEG now and then, and DirectShow waits only a second for a frame
REFUSALS = {"darwin": "sources.refused_macos", "win32": "sources.refused_windows"}


class Webcam:
    """Chosen by name or by number; with neither, the first. From then on it is found again by its name."""

    live = True
    ended = False

    def __init__(
        self,
        choice: str | int | None = None,
        *,
        cameras: Callable[[], Sequence[Camera]] = list_cameras,
        connect: Callable[[int, int], cv2.VideoCapture] = cv2.VideoCapture,
        platform: str = sys.platform,
        stopwatch: Callable[[], float] = time.monotonic,
    ) -> None:
        _configure_opencv()
        self._choice, self._cameras, self._connect, self._platform = choice, cameras, connect, platform
        self._stopwatch = stopwatch  # times the camera as it opens; frames carry the caller's time
        self._capture = cv2.VideoCapture()
        self._image: Image | None = None  # of the frame that was grabbed last, once it is decoded
        self._freeze_check = FreezeCheck()
        self._time = 0.0
        self.name = "" if choice is None else str(choice)
        self.needs_main_thread = platform == "darwin"

    @property
    def encoding(self) -> str:
        """What the open camera really sends, such as MJPG; empty if the backend does not tell."""
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        return code.decode() if code.strip().isalnum() else ""

    def open(self) -> None:
        """At the largest size that does not crawl; if all do, at the largest that works."""
        self.close()
        camera = self._find()
        self._choice = self.name = camera.name
        crawling = []
        for size in SIZES:
            if (rate := self._start(camera, size)) >= SLOWEST_RATE:
                return
            if rate:
                crawling.append(size)
            self.close()
        if not (crawling and self._start(camera, crawling[0])):
            self.close()
            raise VisionError(REFUSALS.get(self._platform, "sources.refused_linux"), name=self.name)

    def grab(self, now: float) -> float | None:
        self._advance()
        self._time = max(self._time, now)
        return self._time

    def decode(self) -> Frame:
        image = self._retrieve("sources.bad_frame")
        return self._freeze_check.passed(Frame(self._time, image), self.name)

    def close(self) -> None:
        self._capture.release()

    def _advance(self) -> None:
        """Waits for the next frame. DirectShow's `grab` only says whether the camera is plugged in."""
        self._grab()
        if backend_of(self._platform) == cv2.CAP_DSHOW:
            self._retrieve("sources.lost")

    def _grab(self) -> None:
        self._image = None
        if not self._capture.grab():
            raise VisionError("sources.lost", name=self.name)

    def _retrieve(self, fault: str) -> Image:
        tries = 0
        while self._image is None:
            if tries == READ_TRIES:
                raise VisionError(fault, name=self.name)
            if tries:
                self._grab()
            with suppress(cv2.error):
                decoded, image = self._capture.retrieve()
                self._image = image if decoded else None
            tries += 1
        return self._image

    def _find(self) -> Camera:
        cameras = self._cameras()
        for camera in cameras:
            if self._choice in (None, camera.name, camera.number):
                return camera
        if not cameras and not isinstance(self._choice, str):
            raise VisionError("sources.no_cameras")
        names = ", ".join(f"{camera.number} ({camera.name})" for camera in cameras) or "-"
        raise VisionError("sources.no_such_camera", name=self.name, cameras=names)

    def _start(self, camera: Camera, size: tuple[int, int]) -> float:
        """Gives the frames a second that really come, or 0. What a backend reports is only what was asked of it."""
        try:
            capture = self._capture = self._connect(camera.number, backend_of(self._platform))
            if not capture.isOpened():
                return 0
            # Video4Linux wants the encoding before the size; DirectShow forgets it when the size is set.
            capture.set(cv2.CAP_PROP_FOURCC, MJPG)
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
            capture.set(cv2.CAP_PROP_FOURCC, MJPG)
            self._await_first_frame()
            began, count = self._stopwatch(), 0
            while count < FRAMES_TIMED and self._stopwatch() - began < FRAMES_TIMED / SLOWEST_RATE:
                self._advance()
                count += 1
        except (cv2.error, VisionError):
            return 0
        return count / max(self._stopwatch() - began, 1e-3)

    def _await_first_frame(self) -> None:
        """A camera that is waking up may miss a few reads, but one that has used up its time gets no more."""
        deadline = self._stopwatch() + FRAME_PATIENCE
        for _ in range(READ_TRIES):
            if self._capture.read()[0]:
                return
            if self._stopwatch() >= deadline:
                break
        raise VisionError("sources.lost", name=self.name)


def _configure_opencv() -> None:
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(FRAME_PATIENCE))  # read at the first wait; else 10
    if "OPENCV_LOG_LEVEL" not in os.environ:  # every fault reaches the user as one sentence of ours
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # OpenCV 4 has it at the top
