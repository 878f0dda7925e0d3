"""The same simulated tables from overhead and from a low camera, on decks that training never saw."""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from string import ascii_uppercase

import cv2
import numpy as np

from calibration.survey import read_picture
from companion.rules.report import report
from companion.service import demo
from companion.session.replay import replay
from tools.simulator import typefaces
from tools.simulator.canvas import Truth
from tools.simulator.decks import Deck
from tools.simulator.films.demo import CAMERA, ROUND
from tools.simulator.scenes import Scene, row_scene, spiral_scene
from tools.simulator.strips import StripDeck
from tools.simulator.typefaces import Families
from vision.cards import FoundCard
from vision.layout import ROW, SPIRAL
from vision.reading.reader import Reader
from vision.sources.source import Frame, frames
from vision.sources.video import VideoFile

SMALLEST = 14  # pixels
SIZE = (1920, 1080)


def scene(seed: int, families: Families, tilt: float, *, row: bool) -> Scene:
    """One seed gives one deck, layout, table and light, whatever the tilt."""
    rng = np.random.default_rng(seed)
    letters = "".join(rng.choice(list(ascii_uppercase), rng.integers(12, 41)))
    if not row:
        deck = Deck(rng, families=families, held_out=True)
        return spiral_scene(rng, deck, list(map(deck.face, letters)), SIZE, tilt)
    slots = np.cumsum(rng.choice([2, 4, 6], 4))
    strips = [((2 * letters)[4 * k : 4 * k + 4], (1, 1), int(slot)) for k, slot in enumerate(slots)]
    return row_scene(rng, StripDeck(rng, families), strips, SIZE, tilt)


def is_read(truth: Truth, cards: Sequence[FoundCard]) -> bool:
    return any(card.letter == truth.text and math.dist(card.centre, (truth.x, truth.y)) < truth.size for card in cards)


def demo_frames(tilt: float) -> Iterator[Frame]:
    """The demo film as a camera at that tilt would have seen it: mirrored at first, and no longer from halfway."""
    view = replace(CAMERA, tilt=tilt).homography() @ np.linalg.inv(CAMERA.homography())
    with closing(VideoFile(demo.FILM)) as film:
        film.open()
        for frame in frames(film):
            image = cv2.warpPerspective(frame.image, view, frame.image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            yield Frame(frame.time, cv2.flip(image, 1) if frame.time < film.seconds / 2 else image)


def follow_demo(tilt: float) -> None:
    followed = replay(demo_frames(tilt), header := demo.header())
    logged = [turn for played in report(followed.game)["rounds"] for turn in played["turns"]]
    got = [(turn["player"], turn["action"], turn.get("cards", "")) for turn in logged]
    wanted = [(header.players[turn.seat], turn.action, turn.cards) for turn in ROUND.turns]
    right = sum(block.size for block in SequenceMatcher(None, wanted, got).get_matching_blocks())
    print(
        f"{tilt:.0f} degrees: {right} of {len(wanted)} turns right, {len(got)} logged, {len(followed.asked)} questions"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=7000)
    parser.add_argument("--tilts", type=float, nargs="+", default=[0, 60])
    parser.add_argument("--row", action="store_true", help="rows of strips rather than spirals")
    parser.add_argument("--film", action="store_true", help="follow the demo game rather than read pictures")
    options = parser.parse_args()
    if options.film:
        for tilt in options.tilts:
            follow_demo(tilt)
        return
    reader, families = Reader(), typefaces.installed(held_out=True)
    layout = ROW if options.row else SPIRAL
    tallies: dict[tuple[float, str], Counter[str]] = defaultdict(Counter)
    for seed in range(options.seed, options.seed + options.tables):
        for tilt in options.tilts:
            table = scene(seed, families, tilt, row=options.row)
            tall = [truth for truth in table.cards if truth.size >= SMALLEST]
            reread = partial(reader.reread, table.picture, lettering=layout.lettering)
            ways = {
                "as it is": layout.arrange(reader.read(table.picture, layout.lettering), reread),
                "straightened": read_picture(reader, table.picture, layout),
            }
            for way, found in ways.items():
                tallies[tilt, way].update(
                    tall=len(tall),
                    read=sum(is_read(truth, found.cards) for truth in tall),
                    right=sum(is_read(truth, found.cards) for truth in table.cards),
                    reported=len(found.cards),
                    exact=found.sequence == "".join(truth.text for truth in table.cards),
                )
    for (tilt, way), tally in tallies.items():
        figures = f"recall {tally['read'] / tally['tall']:.3f} of {tally['tall']}"
        figures += f", precision {tally['right'] / max(1, tally['reported']):.3f}"
        if not options.row:
            figures += f", {tally['exact']} of {options.tables} chains exact"
        print(f"{tilt:.0f} degrees, {way}: {figures}")


if __name__ == "__main__":
    main()
