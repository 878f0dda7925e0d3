"""What each step after the networks earns: the errors that appear when it alone is left out.

python -m tools.benchmarks.steps [FOLDER...]
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import click
import cv2

from calibration.survey import read_picture
from tools.benchmarks.reader import labelled, simulated, tally
from tools.simulator.trials import Trial
from vision.layout import ROW, SPIRAL
from vision.reading.reader import Reader

# What takes a step's place, by its name in `vision.reading`.
ON_BOTH = {
    "reader._with_closer_look": lambda _scan, _region, spots: spots,
    "namer.BEYOND_DOUBT": 0,
    "scan.facing_like_neighbours": lambda glyphs, *_, **__: glyphs,
    "peers.Peers.support": lambda *_: 0.0,
}
ON_CARDS = {
    "reader.in_their_hue": lambda *_: None,
    "single_cards._is_made_of_cards": lambda *_: False,
    "words.outside_print": lambda _pyramid, glyphs: glyphs,
    "pairs.with_pairs": lambda _scan, glyphs: glyphs,
    "pairs.is_two_cards": lambda *_: False,
    "faces.overlooked": lambda *_: ([], []),
    "indexes._with_vote": lambda card, _index: card,
    "presence.AGAINST_ENDLESS": 0,
    "presence.ONE_STROKE": 0,
}
ON_ROWS = {"rows.WALKS": 0}


def errors(reader: Reader, trial: Trial) -> Counter[str]:
    counts = tally(trial, read_picture(reader, trial.picture, SPIRAL if trial.marks is None else ROW))
    return Counter(
        unread=counts["letters"] - counts["right"],
        unreported=counts["cards"] - counts["placed"],
        false=counts["phantoms"],
        inexact=1 - counts["exact"],
    )


def earnings(reader: Reader, trials: Iterable[tuple[str, Trial]]) -> None:
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for group, trial in trials:
        source, with_all = "own" if group.startswith("own") else "given", errors(reader, trial)
        totals[source, "errors with every step"].update(with_all)
        for name, nothing in (ON_BOTH | (ON_CARDS if trial.marks is None else ON_ROWS)).items():
            with patch(f"vision.reading.{name}", nothing):
                totals[source, name].update(errors(reader, trial))
            totals[source, name].subtract(with_all)
    for (source, name), total in totals.items():
        print(f"{source:6}{name:34}", "  ".join(f"{kind} {count:+4}" for kind, count in total.items()))


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--decks", default=25, show_default=True, help="Simulated tables of each kind.")
@click.option("--first", default=0, show_default=True, help="The number of the first of them.")
def main(folders: tuple[Path, ...], decks: int, first: int) -> None:
    cv2.setNumThreads(1)
    earnings(Reader(), chain(*map(labelled, folders), simulated(first, decks)))


if __name__ == "__main__":
    main()
