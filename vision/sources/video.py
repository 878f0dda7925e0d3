"""A video file, on its own time."""

from io import BufferedReader
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.sources.capture import CaptureSource
from vision.sources.files import open_file

USUAL_RATE = 30.0
DAMAGED_FRAMES_SKIPPED = 100
TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays a text file as a film of a terminal


class VideoFile(CaptureSource):
    live = False

    def __init__(self, path: Path | str) -> None:
        super().__init__()
        self._path = Path(path)
        self._file: BufferedReader | None = None
        self._interval = 1 / USUAL_RATE
        self._grabbed = 0
        self.name = str(path)
        self.seconds = 0.0  # the length that the file claims, for showing progress; 0 if it claims none

    @property
    def cut_short(self) -> bool:
        """It ended well before the length that it claims."""
        return self.ended and self._time < 0.95 * self.seconds - 1

    def open(self) -> None:
        self.close()
        self._file = open_file(self._path)
        has_mp4_header = self._file.peek(8)[4:8] == b"ftyp"
        self._capture = self._open_capture(self._file)
        self._refuse_huge_frames()
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC or not self._advance():
            self.close()
            raise VisionError("sources.broken_video" if has_mp4_header else "sources.not_a_video", name=self.name)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (rate if 0.1 <= rate <= 1000 else USUAL_RATE)
        self.seconds = max(0.0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT)) * self._interval
        self._time, self._grabbed, self.ended = 0.0, 0, False

    def grab(self, now: float) -> float | None:
        if self._grabbed:  # opening has grabbed the first
            if self.ended or not self._advance():
                self.ended = True
                return None
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._time = stamp if stamp > self._time else self._time + self._interval
        self._grabbed += 1
        return self._time

    def close(self) -> None:
        super().close()
        if self._file:
            self._file.close()

    def _open_capture(self, file: BufferedReader) -> cv2.VideoCapture:
        path = str(self._path.absolute())  # so that FFmpeg takes no part of it for a protocol
        if path.isascii() and "%" not in path:
            return cv2.VideoCapture(path, cv2.CAP_FFMPEG)
        return cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]

    def _advance(self) -> bool:
        return self._capture.isOpened() and any(self._capture.grab() for _ in range(DAMAGED_FRAMES_SKIPPED))
