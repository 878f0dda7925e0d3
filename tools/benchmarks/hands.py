"""How the watcher does on real films of hands at other games: `python -m tools.benchmarks.hands FOLDER`.

The folder's `labels.json` gives each film's `reaches`, and the places of `stand_in_cards`, since none bears a letter.
"""

import json
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from companion.games.wordspiel.camera import LAYOUT
from vision.cards import FoundCard, FoundPile, Reading
from vision.observation import Touch, apart
from vision.reading.reader import Reader
from vision.sources.source import frames
from vision.sources.video import VideoFile
from vision.table.map import WIDTH_IN_LETTERS
from vision.table.watcher import Watcher

BEARINGS = {"top": 0, "right": 90, "bottom": 180, "left": 270}
LABELS_S = 0.3  # by which a label may be off
AT_THE_CARDS = 1.5  # card widths, within which the referee may take a touch for laying a card
ONE_REACH_S = 1.0  # between stops of one hand


class StandIn(Reader):
    def __init__(self, table: dict[str, Any]) -> None:
        cards = (FoundCard((("A", 1.0),), x, y, table["width"] / WIDTH_IN_LETTERS, 0) for x, y in table["cards"])
        self._reading = Reading(tuple(cards), piles=(FoundPile(table["deck"][0], table["deck"][1], table["width"], 1),))

    def read(self, *_: Any, **__: Any) -> Reading:
        return self._reading


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    for film in json.loads((folder / "labels.json").read_bytes()):
        reports = list(_reports(folder / film["file"], film["stand_in_cards"]))
        figures, delay = Counter[str](), 0.0
        for reach in film["reaches"]:
            during = [(time, touch) for time, touch in reports if _is_during(touch, reach)]
            sides = (abs(apart(touch.arm.bearing, BEARINGS[reach["side"]])) for _, touch in during if touch.arm)
            figures.update(found=bool(during), side=any(side < 90 for side in sides))
            delay = max([delay, *(time - touch.start for time, touch in during)])
        last: dict[int, float] = {}
        for _, touch in reports:
            is_new = touch.start > last.get(touch.hand, -math.inf) + ONE_REACH_S
            figures["false"] += is_new and not any(_is_during(touch, reach) for reach in film["reaches"])
            last[touch.hand] = touch.end
        print(
            f"{film['file']:16} {figures['found']} of {len(film['reaches'])} reaches found, {figures['side']} with "
            f"their side; {figures['false']} false; each stop reported within {delay:.1f} s"
        )


def _reports(file: Path, table: dict[str, Any]) -> Iterator[tuple[float, Touch]]:
    """Each touch at the cards, with the time at which it was first reported."""
    watcher, first = Watcher(StandIn(table), LAYOUT), dict[int, float]()
    with closing(VideoFile(file)) as film:
        film.open()
        for frame in (frame for frame in frames(film) if frame.time >= table["begin"]):
            for touch in watcher.step(frame.image, frame.time).touches:
                gap = min(math.dist(touch.place, place) for place in (*table["cards"], table["deck"]))
                reported = first.setdefault(touch.id, frame.time)
                if touch.over and gap < AT_THE_CARDS * table["width"]:
                    yield reported, touch


def _is_during(touch: Touch, reach: dict[str, Any]) -> bool:
    return bool(reach["start"] - LABELS_S <= touch.start <= reach["end"] + LABELS_S)


if __name__ == "__main__":
    main()
