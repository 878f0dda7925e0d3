"""Makes the film that `companion serve --demo` follows: `python -m tools.simulator.films.demo`. It needs ffmpeg."""

import subprocess

import numpy as np

from companion.service import demo
from tools.simulator import tables
from tools.simulator.camera import Camera
from tools.simulator.decks import Deck
from tools.simulator.films.calm import act_out
from tools.simulator.films.plans import Round, Turn
from tools.simulator.films.projector import RATE, Projector
from tools.simulator.films.stage import Stage
from tools.simulator.layouts import spiral_places

DECK_SEED, TABLE_SEED, CAST_SEED = 56, 3, 2
CAMERA = Camera(1280, 720, zoom=1.05, tilt=10)
# FUN, UNITE, TEA, a draw, a flip, MILK, a bluff that is called, KITE, TENT, TRIP, RIPEN, PENDING
ROUND = Round(
    "F",
    (
        Turn(0, "play", "UN"),
        Turn(1, "play", "ITE"),
        Turn(2, "play", "A"),
        Turn(0, "draw"),
        Turn(1, "flip", "M"),
        Turn(2, "play", "ILK"),
        Turn(0, "play", "ZV", withdrawn=True),
        Turn(1, "play", "ITE"),
        Turn(2, "play", "NT"),
        Turn(0, "play", "RIP"),
        Turn(1, "play", "EN"),
        Turn(2, "play", "DING"),
    ),
    hands=(7, 2, 0),
)


def demo_stage() -> Stage:
    rng = np.random.default_rng(CAST_SEED)
    deck = Deck(np.random.default_rng(DECK_SEED))
    spiral = spiral_places(
        rng, 32, deck.width, deck.height, shape="oval", facing="out", clockwise=True, spacing=1.08, sloppy=0.6
    )
    stage = Stage(rng, CAMERA, tables.wood(np.random.default_rng(TABLE_SEED), 768), len(ROUND.hands))
    act_out(stage, deck, ROUND, spiral, pace=1.1)
    return stage


def main() -> None:
    source = [
        "-f",
        "rawvideo",
        "-pix_fmt",
        "bgr24",
        "-s",
        f"{CAMERA.width}x{CAMERA.height}",
        "-r",
        str(RATE),
        "-i",
        "-",
    ]
    coding = [
        "-c:v",
        "libx264",
        "-preset",
        "veryfast",
        "-crf",
        "27",
        "-g",
        "300",
        "-pix_fmt",
        "yuv420p",
        "-threads",
        "1",
    ]
    with subprocess.Popen(
        ["ffmpeg", "-v", "error", "-y", *source, *coding, str(demo.FILM)], stdin=subprocess.PIPE
    ) as coder:
        assert coder.stdin is not None
        for _, image in Projector(demo_stage(), grain=0).frames():
            coder.stdin.write(image.tobytes())
    if coder.returncode:
        raise SystemExit(coder.returncode)


if __name__ == "__main__":
    main()
