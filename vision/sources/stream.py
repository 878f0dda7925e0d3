"""A network camera, or a phone app that serves its picture at an address."""

import re

import cv2

from vision.errors import VisionError
from vision.sources.capture import CaptureSource
from vision.sources.source import SILENCE_SECONDS

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")


class Stream(CaptureSource):
    def __init__(self, url: str, patience: float = SILENCE_SECONDS) -> None:
        super().__init__()
        scheme, _, rest = url.strip().partition("://")
        self._url = f"{scheme.lower()}://{rest}"
        self._patience_ms = round(patience * 1000)
        # Passwords stand before an @ or in the query, and the name is shown and stored.
        self.name = re.sub(r"(?<=://).*@", "", self._url).split("?")[0]
        if scheme.lower() not in SCHEMES:
            raise VisionError("sources.unknown_scheme", name=self.name, schemes=", ".join(SCHEMES))

    def open(self) -> None:
        self.close()
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, self._patience_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, self._patience_ms]
        # A decoder holds back one frame for each of its threads, which is delay.
        self._capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, [*limits, cv2.CAP_PROP_N_THREADS, 1])
        if not self._capture.isOpened():
            raise VisionError("sources.no_stream", name=self.name)
        self._refuse_huge_frames()
