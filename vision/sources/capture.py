"""What the sources that rest on OpenCV's VideoCapture share."""

import os

import cv2

from vision.errors import VisionError
from vision.sources.source import Frame

MOST_FRAME_PIXELS = 40_000_000  # 8K video has 33 million


def silence_backends() -> None:
    """Keeps FFmpeg and OpenCV off standard error, since every fault reaches the user as one sentence of ours."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # OpenCV 4 has it at the top


class CaptureSource:
    name: str
    live = True
    needs_main_thread = False
    ended = False

    def __init__(self) -> None:
        silence_backends()
        self._capture = cv2.VideoCapture()
        self._time = 0.0

    def grab(self, now: float) -> float | None:
        if not self._capture.grab():
            raise VisionError("sources.lost", name=self.name)
        self._time = max(self._time, now)
        return self._time

    def decode(self) -> Frame:
        try:
            decoded, image = self._capture.retrieve()
        except cv2.error:
            decoded = False
        if not decoded:
            raise VisionError("sources.bad_frame", name=self.name)
        return Frame(self._time, image)

    def close(self) -> None:
        self._capture.release()

    def _refuse_huge_frames(self) -> None:
        width, height = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if width * height > MOST_FRAME_PIXELS:
            self.close()
            limit = MOST_FRAME_PIXELS // 10**6
            raise VisionError("sources.too_many_pixels", name=self.name, width=width, height=height, limit=limit)
