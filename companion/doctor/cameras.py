"""What each camera really delivers, which is often not what its box says, and whether it will be kept going."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from calibration.advice import DARKEST
from calibration.quality import brightness
from companion.doctor.findings import Finding, Level, failure, fine, warning
from companion.service import demo
from companion.service.awake import can_stay_awake
from vision.errors import VisionError
from vision.sources.cameras import Camera, list_cameras
from vision.sources.webcam import Webcam

SECONDS = 2.0
FEWEST_LINES = 720
GOOD_RATE = 8.0


def check_video() -> Iterator[Finding]:
    try:
        with closing(demo.film()) as film:
            film.open()
            film.decode()
    except VisionError as error:
        yield failure(Level.WARNING, error, "reinstall")
    else:
        yield fine("video")


def check_sleep() -> Iterator[Finding]:
    yield fine("awake") if can_stay_awake() else warning("may_sleep", "no_sleep")


def check_cameras(
    system: str,
    cameras: Callable[[], Sequence[Camera]] = list_cameras,
    webcam: Callable[[str], Webcam] = Webcam,
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[Finding]:
    found = cameras()
    if not found:
        yield warning("no_cameras", f"find_camera_{system}")
    for camera in found:
        try:
            with closing(webcam(camera.name)) as source:
                yield _measure(source, camera.number, clock)
        except VisionError as error:
            yield failure(Level.WARNING, error)


def _measure(source: Webcam, number: int, clock: Callable[[], float]) -> Finding:
    source.open()
    start = now = clock()
    count = 0
    while now - start < SECONDS:
        source.grab(now)
        now, count = clock(), count + 1
    image, rate = source.decode().image, count / (now - start)
    height, width = image.shape[:2]
    facts = {"number": number, "name": source.name, "width": width, "height": height, "rate": round(rate)}
    facts["encoding"] = f", {source.encoding}" if source.encoding else ""
    if brightness(image, ()) < DARKEST:
        return warning("camera", "camera_dark", **facts)
    if min(width, height) < FEWEST_LINES:
        return warning("camera", "camera_coarse", **facts)
    return warning("camera", "camera_slow", **facts) if rate < GOOD_RATE else fine("camera", **facts)
