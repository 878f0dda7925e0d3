"""What video files and streams share. They are decoded by PyAV, since some of OpenCV's wheels hold no FFmpeg."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.errors import VisionError
from vision.sources.pyav import av
from vision.sources.source import Frame

MOST_FRAME_PIXELS = 40_000_000  # 8K video has 33 million
DAMAGED_PACKETS_SKIPPED = 100  # in a row
UNSPECIFIED = 2
ROTATIONS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class FFmpegSource:
    name: str
    needs_main_thread = False
    ended = False

    def __init__(self) -> None:
        self._container: av.container.InputContainer | None = None
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._grabbed: av.VideoFrame | None = None
        self._converter = av.video.reformatter.VideoReformatter()  # setting one up costs more than a frame does
        self._time = 0.0
        self._sound_reached = 0.0  # seconds

    def decode(self) -> Frame:
        """An HDR frame is not tone-mapped, which would cost ten times as much: letters show as well without."""
        assert self._grabbed, "nothing was grabbed"
        self._grabbed.color_trc = UNSPECIFIED  # PyAV 17 refuses a curve that it cannot undo, such as a logarithmic one
        try:
            image = self._converter.reformat(self._grabbed, format="bgr24", threads=1).to_ndarray()
        except av.FFmpegError:
            raise VisionError("sources.bad_frame", name=self.name) from None
        turn = ROTATIONS.get(self._grabbed.rotation % 360)
        return Frame(self._time, np.ascontiguousarray(image) if turn is None else cv2.rotate(image, turn))

    def close(self) -> None:
        self._frames, self._grabbed = iter(()), None
        if self._container:
            self._container.close()
        self._container = None

    def _begin(self, container: av.container.InputContainer) -> av.VideoStream | None:
        """Takes the container over, and gives its video if it has any that can be decoded."""
        self._container = container
        video = next(iter(container.streams.video), None)
        if video is None or video.codec_context is None:
            return None
        width, height = video.width, video.height
        if width * height > MOST_FRAME_PIXELS:
            self.close()
            limit = MOST_FRAME_PIXELS // 10**6
            raise VisionError("sources.too_many_pixels", name=self.name, width=width, height=height, limit=limit)
        video.codec_context.thread_count = 1  # each thread holds a frame back, and they cost more in all
        self._frames = self._frames_of(container, video)
        return video

    def _advance(self) -> av.VideoFrame | None:
        frame = next(self._frames, None)
        self._grabbed = frame or self._grabbed
        return frame

    def _frames_of(self, container: av.container.InputContainer, video: av.VideoStream) -> Iterator[av.VideoFrame]:
        """Goes on past damage, and ends where nothing more can be read."""
        damaged, self._sound_reached = 0, 0.0
        try:
            for packet in container.demux([video, *container.streams.audio]):
                if packet.stream is not video:
                    self._sound_reached = max(self._sound_reached, float((packet.pts or 0) * (packet.time_base or 0)))
                    continue
                try:
                    yield from video.decode(packet)
                    damaged = 0
                except av.FFmpegError:
                    if (damaged := damaged + 1) > DAMAGED_PACKETS_SKIPPED:
                        return
        except (av.FFmpegError, OSError):
            return
