"""What following a table costs: `python -m tools.benchmarks.following [FILM...]`."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from companion.rules.setup import new_header
from companion.session.replay import replay
from tools.following.recording import header_of
from tools.simulator import tables
from tools.simulator.decks import Deck
from tools.simulator.films.calm import act_out
from tools.simulator.films.plans import NAMES, Round, Turn, some_letter
from tools.simulator.films.projector import RATE, Projector
from tools.simulator.films.stage import Stage
from tools.simulator.layouts import spiral_places
from tools.simulator.scenes import fitting_camera
from vision.sources.source import Frame, frames
from vision.sources.video import VideoFile


@click.command()
@click.argument("films", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(films: Sequence[Path]) -> None:
    """Each film needs the .json beside it that `tools.simulator.films` writes. With none, a long round is timed."""
    cv2.setNumThreads(1)
    for film in films:
        _replay_against_decoding(film)
    if not films:
        _long_round()


def _long_round() -> None:
    """One 1080p round through the whole session, in which the chain grows past 100 cards."""
    rng = np.random.default_rng(1000)
    turns = tuple(Turn(number % 6, "play", "".join(some_letter(rng) for _ in range(3))) for number in range(36))
    deck = Deck(np.random.default_rng(56))
    spiral = spiral_places(rng, 112, deck.width, deck.height, shape="oval", facing="out", spacing=0.95)
    camera = fitting_camera([(deck.back(), 1.15 * x, 1.15 * y, 0.0) for x, y, _ in spiral], (1920, 1080), 5)
    stage = Stage(rng, camera, tables.wood(rng, 768), 6)
    done, spent = act_out(stage, deck, Round("S", turns, ()), spiral, pace=0.5), list[float]()

    def timed() -> Iterator[Frame]:
        for at, image in Projector(stage).frames():
            began = time.process_time()
            yield Frame(at, image)
            spent.append(time.process_time() - began)

    session = replay(timed(), new_header("wordspiel", NAMES, hand=19, deck=200))
    costs = [sum(spent[round(start * RATE) : round(end * RATE)]) for start, end in pairwise(done)]
    few, many = median(costs[1:6]), median(costs[-5:])
    print(f"A live 1080p table, capture aside: {sum(spent) / stage.now:.1%} of one core")
    print(f"A turn with 100 cards down costs {many / few:.2f} times one with about 10")
    print(f"Cards followed in that round: {session.game.position.laid} of {1 + 3 * len(turns)}")


def _replay_against_decoding(file: Path) -> None:
    truth, spent = json.loads(file.with_suffix(".json").read_text(encoding="utf-8")), []
    for follow in (False, True):
        began = time.process_time()
        with closing(VideoFile(file)) as film:
            film.open()
            replay(frames(film), header_of(truth)) if follow else sum(1 for _ in frames(film))
        spent.append(time.process_time() - began)
    print(f"{file.name}: replay takes {spent[1] / spent[0]:.2f} times the processor of decoding alone")


if __name__ == "__main__":
    main()
