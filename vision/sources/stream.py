"""A network camera, or a phone app that serves its picture at an address."""

import re

from vision.errors import VisionError
from vision.sources.ffmpeg import FFmpegSource
from vision.sources.pyav import av
from vision.sources.source import SILENCE_SECONDS, Frame, FreezeCheck

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
OPTIONS = {
    "tls_verify": "0",  # a camera on a home network can only have a certificate that it signed itself
    "http_proxy": "",  # nor can a proxy reach it
    "rtsp_flags": "prefer_tcp",  # over UDP, Wi-Fi smears the picture
    # By default FFmpeg studies a stream for seconds, which a slow one does not survive.
    "analyzeduration": "1000000",  # microseconds
    "fpsprobesize": "0",
}


class Stream(FFmpegSource):
    live = True

    def __init__(self, url: str, patience: float = SILENCE_SECONDS) -> None:
        super().__init__()
        scheme, _, rest = url.strip().partition("://")
        self._url = f"{scheme.lower()}://{rest}"
        self._patience = patience
        self._freeze_check = FreezeCheck()
        # Passwords stand before an @ or in the query, and the name is shown and stored.
        self.name = re.sub(r"(?<=://).*@", "", self._url).split("?")[0]
        if scheme.lower() not in SCHEMES:
            raise VisionError("sources.unknown_scheme", name=self.name, schemes=", ".join(SCHEMES))

    def open(self) -> None:
        # Older ESP32-CAMs send each boundary after its picture, which FFmpeg reads only as a bare run of JPEGs.
        if not (self._open_as(None) or self._open_as("mjpeg")):
            self.close()
            raise VisionError("sources.no_stream", name=self.name)

    def decode(self) -> Frame:
        return self._freeze_check.passed(super().decode(), self.name)

    def grab(self, now: float) -> float | None:
        if self._advance() is None:
            raise VisionError("sources.lost", name=self.name)
        self._time = max(self._time, now)
        return self._time

    def _open_as(self, kind: str | None) -> bool:
        self.close()
        try:
            container = av.open(
                self._url, "r", kind, container_options=OPTIONS, timeout=self._patience, metadata_errors="replace"
            )
        except av.InvalidDataError:
            return False
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise VisionError("sources.stream_password", name=self.name) from None
        except (av.FFmpegError, OSError):
            raise VisionError("sources.no_stream", name=self.name) from None
        video = self._begin(container)
        return video is not None and (video.width > 0 or kind is None)
