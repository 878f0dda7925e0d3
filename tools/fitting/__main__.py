"""`python -m tools.fitting record|fit|measure FOLDER`: the referee's weights and figures, from simulated films."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from companion.games import catalog
from companion.referee import weights
from tools.fitting.answering import truthful
from tools.fitting.fit import PRIORS, calibration, contests, fit
from tools.fitting.following import follow
from tools.fitting.recording import Recording, load, record
from tools.simulator.films import CAMERA_FAULTS, random_film

LONG_EVERY = 10  # seeds; such a WordSpiel film has five rounds, with small hands
BANDS = (0.0, 0.01, 0.03, 0.15, 0.4, 1.01)
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    cv2.setNumThreads(1)


@main.command("record")
@click.argument("folder", type=FOLDER)
@click.option("--first", default=1, help="The first seed. Fitting uses those from 1, measuring those from 1001.")
@click.option("--seeds", default=18, help="How many, for each game.")
@click.option("--game", "games", multiple=True, default=catalog.NAMES, help="Only this one.")
@click.option("--rate", default=10.0, help="Frames a second.")
@click.option("--calm", is_flag=True, help="Plain decks, people without habits, and only the --camera faults.")
@click.option("--camera", multiple=True, type=click.Choice(CAMERA_FAULTS))
def record_films(
    folder: Path, first: int, seeds: int, games: Sequence[str], rate: float, calm: bool, camera: Sequence[str]
) -> None:
    """Follows simulated films with the real watcher and reader. Run it again to go on after a stop."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + seeds):
        for game in games:
            if not (file := folder / f"{game}-{seed}.json.xz").exists():
                is_long = game == "wordspiel" and seed % LONG_EVERY == 0
                rounds, hand = (5, 4) if is_long else (1, 10)
                manner: dict[str, Any] = {"habits": {}, "camera": camera, "busy": False} if calm else {}
                record(random_film(game, seed, rounds=rounds, hand=hand, rate=rate, **manner)).save(file)


@main.command("fit")
@click.argument("folder", type=FOLDER)
@click.option("--rounds", default=1, help="The weights decide what stays in the beam, so fitting is repeated.")
def fit_weights(folder: Path, rounds: int) -> None:
    """Writes the weights into the package."""
    recordings, fitted = [load(file) for file in sorted(folder.glob("*.xz"))], PRIORS
    for _ in range(rounds):
        found = [contest for recording in recordings for contest in contests(recording, fitted)]
        print(f"{np.mean([contest.right[0] for contest in found]):.3f} of {len(found)} tallies were right", flush=True)
        fitted = fit(found)
    weights.FILE.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


@main.command()
@click.argument("folder", type=FOLDER)
def measure(folder: Path) -> None:
    """Prints how well the games are followed, and how well the doubts are calibrated."""
    recordings = [load(file) for file in sorted(folder.glob("*.xz"))]
    print("| Films | Turns right | Scores exact | Silently wrong | Questions a turn | Exact with answers |")
    print("|---|---|---|---|---|---|")
    kinds: dict[str, list[Recording]] = {}
    for one in recordings:
        kinds.setdefault(f"{one.truth['game']}, {one.truth['deck']} deck", []).append(one)
    for kind, own in sorted(kinds.items()):
        results = [follow(recording) for recording in own]
        # Where nothing is in doubt, answers change nothing.
        answered = [
            follow(one, watch=truthful(one.truth)) if result.asked or result.game.provisional else result
            for one, result in zip(own, results, strict=True)
        ]
        turns, asked = sum(one.turns for one in results), [name for one in results for name in one.asked]
        exact = [one for one in results if one.scored]
        about_words = sum(name.startswith("word ") for name in asked)
        cells = (
            f"{len(own)} of {kind}",
            f"{sum(one.right for one in results)} of {turns}",
            f"{len(exact)}, of which {sum(one.game.provisional for one in exact)} provisional",
            sum(one.silent for one in results),
            f"{(len(asked) - about_words) / turns:.3f}, and {about_words / turns:.3f} about rare words",
            f"{sum(one.scored for one in answered)}, and {sum(one.silent for one in answered)} silently wrong",
        )
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print("\n| Doubt after a move | Moves | Mean doubt | Tally wrong |\n|---|---|---|---|")
    found = [contest for recording in recordings for contest in contests(recording, weights.fitted())]
    for low, high, (count, doubt, wrong) in zip(BANDS, BANDS[1:], calibration(found, BANDS), strict=False):
        print(f"| {low} to {min(high, 1)} | {count} | {doubt:.3f} | {wrong:.3f} |")


if __name__ == "__main__":
    main()
