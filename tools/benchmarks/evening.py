"""Memory through a simulated three-hour evening. Linux and macOS only.

    python -m tools.benchmarks.evening [HOURS]

The demo's film, enlarged to 1080p, is played again and again into the real host, at ten frames a second of a clock that
is not waited for. Its players are quick, so each turn is followed by some thinking time. A screen asks for the table
and the live picture throughout, and each game ends with a misread report.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat
from pathlib import Path

import cv2

from companion.camera.state import Status
from companion.service import demo
from companion.service.service import Service
from companion.store import Store
from companion.web.app import create_app
from vision.cards import Image
from vision.sources.source import DECODES_A_SECOND, Frame, frames

SIZE = (1920, 1080)
THINKING_FRAMES = 300
FRAMES_BETWEEN_LOOKS = 20  # by the screen
LINES = 6


def games(service: Service) -> Iterator[Image]:
    while True:
        service.games.start(demo.header())
        heard = None
        with closing(demo.film()) as source:
            source.open()
            for frame in frames(source):
                yield (image := cv2.resize(frame.image, SIZE))
                snapshot = service.snapshot()
                if snapshot.status is not Status.ARM and snapshot.news != heard:
                    heard = snapshot.news
                    yield from repeat(image, THINKING_FRAMES)
        service.games.playing.prepare_misread().download()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def play(store: Store, hours: float) -> None:
    now = 0.0
    service = Service(store, lambda: now)
    service.sources.choose("browser")
    screen, choice = create_app(service).test_client(), service.feed.choice
    assert choice
    service.feed.report(choice, Status.WATCHING)
    total, began = round(hours * 3600 * DECODES_A_SECOND), time.process_time()
    print("minutes  games  peak memory, MB  pictures, MB  share of one core")
    for number, image in zip(range(1, total + 1), games(service), strict=False):
        now = number / DECODES_A_SECOND
        service.camera.step(Frame(now, image), choice)
        if number % FRAMES_BETWEEN_LOOKS == 0:
            assert screen.get("/table/live").status_code == 200
            assert screen.get("/picture.jpg").status_code < 300
        if number % (total // LINES) == 0:
            pictures = sum(file.stat().st_size for file in store.folder.rglob("*.jpg")) / 1e6
            share = (time.process_time() - began) / now
            print(
                f"{now / 60:7.0f}{store.log.count():7}{peak_megabytes():17.0f}{pictures:14.1f}{share:19.2f}", flush=True
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch, "data")) as store:
        play(store, float(sys.argv[1]) if sys.argv[1:] else 3.0)


if __name__ == "__main__":
    main()
