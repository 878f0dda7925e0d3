"""`python -m tools.following`: the figures of following a game."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from tools.following import faults
from tools.following.grading import Figures, answered, unanswered
from tools.following.recording import Recording, load, record
from tools.following.sketch import Sketch, combined, faultless
from tools.simulator.films import HABITS, random_film
from vision.sources.source import Frame, frames
from vision.sources.video import VideoFile

FOLDER = click.Path(file_okay=False, path_type=Path)
FILES = click.Path(exists=True, dir_okay=False, path_type=Path)
WHOLE_GAME: dict[str, Any] = {"rounds": 5, "turns": 53}
MOVES_THE_PICTURE = {"knock", "covered"}  # the truth in pixels leaves these out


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


@main.command("film")
@click.argument("folder", type=FOLDER)
@click.argument("game", type=click.Choice(list(HABITS)))
@click.option("--first", default=1, show_default=True, help="The first seed.")
@click.option("--games", default=20, show_default=True)
@click.option("--whole", is_flag=True, help="A whole game, and not one round of WordSpiel or ten turns of Otto.")
@click.option("--photographs", is_flag=True, help="One picture after each turn, from a phone in the hand.")
def film_games(folder: Path, game: str, first: int, games: int, whole: bool, photographs: bool) -> None:
    """Records our own simulator's films as they are drawn. Run it again to go on after a stop."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + games):
        if not (file := folder / f"{game}-{seed}.json.xz").exists():
            options: dict[str, Any] = {"game": game, "seed": seed, "photographs": photographs} | (
                WHOLE_GAME if whole else {}
            )
            film = random_film(**options)
            record((Frame(*frame) for frame in film.frames()), {"options": options} | film.labels()).save(file)


@main.command()
@click.argument("recordings", nargs=-1, type=FILES)
@click.option("--perfect", type=click.Choice(["reader", "arms", "both"]), help="Only for our own simulator's films.")
def measure(recordings: Sequence[Path], perfect: str | None) -> None:
    """Follows each recording twice: with nobody to ask, and with a table that answers."""
    named = ((file.name.partition(".")[0], load(file)) for file in recordings)
    _report((name, _mended(filmed, perfect)) for name, filmed in named if not perfect or _is_steady(filmed))


@main.command("faults")
@click.argument("recordings", nargs=-1, type=FILES)
def sample_faults(recordings: Sequence[Path]) -> None:
    """Keeps how the watcher erred on recordings of our own simulator's films, for `sketches`."""
    steady = filter(_is_steady, map(load, recordings))
    found = [faults.faults_of(random_film(**filmed.truth["options"]), filmed) for filmed in steady]
    faults.save_faults(found)


@main.command()
@click.argument("game", type=click.Choice(list(HABITS)))
@click.option("--first", default=1, show_default=True, help="The first seed.")
@click.option("--games", default=20, show_default=True)
@click.option("--short", is_flag=True, help="One round of WordSpiel or ten turns of Otto, and not a whole game.")
@click.option("--keep", type=FOLDER, help="Saves the recordings there.")
def sketches(game: str, first: int, games: int, short: bool, keep: Path | None) -> None:
    """Measures games that are made without pixels, each with the faults of one filmed game."""
    samples = [sample for sample in faults.load_faults() if sample.game == game]

    def sketched(seed: int) -> tuple[str, Recording]:
        film, rng = random_film(game, seed, camera=(), **({} if short else WHOLE_GAME)), np.random.default_rng(seed)
        recording = Sketch(film, samples[rng.integers(len(samples))], rng).recording()
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
            recording.save(keep / f"{game}-{seed}.json.xz")
        return f"{game}-{seed}", recording

    _report(map(sketched, range(first, first + games)))


def _is_steady(filmed: Recording) -> bool:
    moves = MOVES_THE_PICTURE & set(filmed.truth["camera"]) or filmed.truth["options"]["photographs"]
    return not moves and "armless" not in filmed.truth["camera"]


def _mended(filmed: Recording, perfect: str | None) -> Recording:
    if not perfect:
        return filmed
    film = random_film(**filmed.truth["options"])
    true = Sketch(film, faultless(film), np.random.default_rng(0)).recording()
    return combined(filmed if perfect == "arms" else true, filmed if perfect == "reader" else true)


def _report(recordings: Iterable[tuple[str, Recording]]) -> None:
    totals: dict[str, tuple[Figures, Figures]] = defaultdict(lambda: (Figures(), Figures()))
    for name, recording in recordings:
        alone, helped = unanswered(recording), answered(recording)
        print(f"{name:30} {_described(alone, helped)}", flush=True)
        for total, figures in zip(totals[recording.truth["game"]], (alone, helped), strict=True):
            total.update(figures)
    for game, (alone, helped) in totals.items():
        print(f"{game + ', ' + str(alone['games']) + ' games':30} {_described(alone, helped)}")
        print(
            f"{'':30} with a doubt under 1%, the tally was wrong after {alone['sure_wrong']} of {alone['sure']} turns"
        )


def _described(alone: Figures, helped: Figures) -> str:
    def scores(figures: Figures) -> str:
        return f"exact {figures['exact']} provisional {figures['doubted']} silent {figures['silent']}"

    return (
        f"turns {alone['right']}/{alone['turns']} {scores(alone)} | table {helped['table']} tally {helped['tally']} "
        f"of {helped['turns']} {scores(helped)} false ends {helped['false_ends']} taps {helped['taps']} "
        f"words {helped['words']}"
    )


if __name__ == "__main__":
    main()
