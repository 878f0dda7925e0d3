"""A video file, on its own time."""

from io import BufferedReader
from pathlib import Path

from vision.errors import VisionError
from vision.sources.ffmpeg import FFmpegSource
from vision.sources.files import open_file
from vision.sources.pyav import av

USUAL_RATE = 30.0
LEAST_RATE, GREATEST_RATE = 0.1, 1000  # frames a second; a file that claims another rate is mistaken
PIXELS_FOR_ONE_CORE = 70_000_000  # a second; 1080p at 30 frames is 62 million
TEXT_CODEC = "ansi"  # FFmpeg plays a text file as a film of a terminal
NO_NETWORK = {"protocol_whitelist": "file"}  # a playlist may name addresses


class VideoFile(FFmpegSource):
    live = False

    def __init__(self, path: Path | str) -> None:
        super().__init__()
        self._path = Path(path)
        self._file: BufferedReader | None = None
        self._interval = 1 / USUAL_RATE
        self._origin = 0.0  # the first frame's stamp
        self._begun = False
        self.name = str(path)
        self.seconds = 0.0  # the length that the file claims, for showing progress; 0 if it claims none

    @property
    def cut_short(self) -> bool:
        """It ended well before the length that it claims."""
        return self.ended and max(self._time + self._interval, self._sound_reached) < 0.95 * self.seconds - 1

    def open(self) -> None:
        self.close()
        self._file = open_file(self._path)
        has_mp4_header = self._file.peek(8)[4:8] == b"ftyp"
        video = self._open_video(self._file)
        if video is None or (first := self._advance()) is None:
            self.close()
            raise VisionError("sources.broken_video" if has_mp4_header else "sources.not_a_video", name=self.name)
        self._origin, self._time, self._begun, self.ended = first.time or 0.0, 0.0, False, False

    def grab(self, now: float) -> float | None:
        if self._begun:  # opening has grabbed the first
            if self.ended or (frame := self._advance()) is None:
                self.ended = True
                return None
            stamp = (frame.time or 0.0) - self._origin
            self._time = stamp if stamp > self._time else self._time + self._interval
        self._begun = True
        return self._time

    def close(self) -> None:
        super().close()
        if self._file:
            self._file.close()

    def _open_video(self, file: BufferedReader) -> av.VideoStream | None:
        try:
            container = av.open(file, "r", container_options=NO_NETWORK, metadata_errors="replace")
        except (av.FFmpegError, OSError):
            return None
        video = self._begin(container)
        if video is None or video.codec_context.name == TEXT_CODEC:
            return None
        rate = float(video.average_rate or 0)
        self._interval = 1 / (rate if LEAST_RATE <= rate <= GREATEST_RATE else USUAL_RATE)
        # A trimmed MP4 keeps frames that it does not show, and a file's own length may be that of its sound.
        if container.format.name == "avi":  # FFmpeg fits its duration to what is left of the file
            self.seconds = video.frames * self._interval
        elif video.duration and video.time_base:
            self.seconds = float(video.duration * video.time_base)
        else:
            self.seconds = (container.duration or 0) / av.time_base
        if video.width * video.height / self._interval > PIXELS_FOR_ONE_CORE:
            video.codec_context.thread_type, video.codec_context.thread_count = "AUTO", 0
        return video
