"""`python -m tools.following record|measure`: the figures of following a game."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click
import cv2

from tools.following.grading import Figures, answered, unanswered
from tools.following.recording import load, record
from vision.sources.source import frames
from vision.sources.video import VideoFile

FOLDER = click.Path(file_okay=False, path_type=Path)
FILES = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def main() -> None:
    cv2.setNumThreads(1)


@main.command("record")
@click.argument("folder", type=FOLDER)
@click.argument("films", nargs=-1, type=FILES)
def record_films(folder: Path, films: Sequence[Path]) -> None:
    """Watches FILMS, each with its truth in a .json beside it. Run it again to go on after a stop."""
    folder.mkdir(parents=True, exist_ok=True)
    for film in films:
        if not (file := folder / f"{film.stem}.json.xz").exists():
            with closing(VideoFile(film)) as source:
                source.open()
                record(frames(source), json.loads(film.with_suffix(".json").read_bytes())).save(file)


@main.command()
@click.argument("recordings", nargs=-1, type=FILES)
def measure(recordings: Sequence[Path]) -> None:
    """Follows each recording twice: with nobody to ask, and with a table that answers."""
    totals: dict[str, tuple[Figures, Figures]] = defaultdict(lambda: (Figures(), Figures()))
    for file in recordings:
        recording = load(file)
        alone, helped = unanswered(recording), answered(recording)
        print(f"{file.name.partition('.')[0]:30} {described(alone, helped)}", flush=True)
        for total, figures in zip(totals[recording.truth["game"]], (alone, helped), strict=True):
            total.update(figures)
    for game, (alone, helped) in totals.items():
        print(f"{game + ', ' + str(alone['games']) + ' games':30} {described(alone, helped)}")


def described(alone: Figures, helped: Figures) -> str:
    def scores(figures: Figures) -> str:
        return f"exact {figures['exact']} provisional {figures['doubted']} silent {figures['silent']}"

    return (
        f"turns {alone['right']}/{alone['turns']} {scores(alone)} | table {helped['table']} tally {helped['tally']} "
        f"of {helped['turns']} {scores(helped)} false ends {helped['false_ends']} taps {helped['taps']}"
    )


if __name__ == "__main__":
    main()
