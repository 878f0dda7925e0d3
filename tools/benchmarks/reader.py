"""The reader's accuracy, calibration, speed and memory beside its peers, on one thread.

python -m tools.benchmarks.reader [FOLDER...]

A folder has pictures and a `labels.json` that gives each one's `file`, `letters`, `centres` and `group` or `game`.
"""

import json
import math
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from string import ascii_uppercase

import click
import cv2
import numpy as np

from calibration.survey import read_picture
from tools.benchmarks import peers
from tools.simulator import typefaces
from tools.simulator.decks import Deck
from tools.simulator.scenes import spiral_scene
from vision.cards import Card, Image
from vision.layout import ROW, SPIRAL
from vision.reading import tesseract
from vision.reading.reader import Reader
from vision.sources.pictures import load_picture

BANDS = (0.0, 0.6, 0.9, 0.99, 1.001)
PEAK = """
import resource, sys
from vision.reading.reader import Reader
from vision.sources.pictures import load_picture
Reader().read(load_picture(sys.argv[1]))
status = open("/proc/self/status").read() if sys.platform == "linux" else ""
print(int(status.split("VmHWM:")[1].split()[0]) >> 10 if status else resource.getrusage(0).ru_maxrss >> 20)
"""


@dataclass(frozen=True)
class Case:
    group: str
    image: Image
    letters: list[str]
    centres: list[tuple[float, float]] | None  # None where either of a card's indexes will do
    file: Path | None = None


def labelled(folder: Path) -> Iterator[Case]:
    for label in json.loads((folder / "labels.json").read_text(encoding="utf-8")):
        group, file = label.get("group") or label["game"], folder / label["file"]
        yield Case(group, load_picture(file), label["letters"], None if group == "ornate" else label["centres"], file)


def simulated(count: int, *, held_out: bool) -> Iterator[Case]:
    families = typefaces.installed(held_out=held_out)
    for seed in range(count):
        rng = np.random.default_rng([7, seed])
        letters = "".join(rng.choice(list(ascii_uppercase), rng.integers(10, 40)))
        scene = spiral_scene(rng, Deck(rng, families=families, held_out=held_out), letters, tilt=rng.uniform(0, 45))
        group = "own, unseen designs" if held_out else "own, trained designs"
        yield Case(
            group, scene.picture, [card.text for card in scene.cards], [(card.x, card.y) for card in scene.cards]
        )


def hits(case: Case, cards: Sequence[Card]) -> list[bool]:
    """For each card, whether it is a true letter in its place; a true letter counts once."""
    free, right = list(range(len(case.letters))), []
    for card in cards:
        matches = [k for k in free if case.letters[k] == card.letter and _is_at(case, k, card)]
        right.append(bool(matches))
        if matches:
            free.remove(matches[0])
    return right


def _is_at(case: Case, k: int, card: Card) -> bool:
    if case.centres is None:
        return True
    others = [math.dist(case.centres[k], other) for j, other in enumerate(case.centres) if j != k]
    return math.dist(case.centres[k], card.centre) <= 0.6 * min(others, default=math.inf)


def _answers(reader: Reader, case: Case, rivals: dict[str, peers.Method]) -> dict[str, Sequence[Card]]:
    cards = read_picture(reader, case.image, ROW if case.group == "otto" else SPIRAL).cards
    crops = reader.crops(case.image, cards)
    answers: dict[str, Sequence[Card]] = {"networks": cards}
    answers["with second opinion"] = tesseract.with_second_opinion(cards, crops)
    if case.file:
        answers["named by Tesseract"] = tesseract.named_by_tesseract(cards, crops)
        answers |= {name: method(case.image) for name, method in rivals.items()}
    return answers


def _speed(reader: Reader, cases: list[Case], rivals: dict[str, peers.Method]) -> None:
    methods: dict[str, peers.Method] = {"networks": lambda image: list(reader.read(image).cards)}
    methods["networks, with order"] = lambda image: list(read_picture(reader, image, SPIRAL).cards)
    seconds: dict[str, list[float]] = defaultdict(list)
    for case in cases:
        for name, method in (methods | rivals).items():
            began = time.perf_counter()
            method(case.image)
            seconds[name].append(time.perf_counter() - began)
    for name, times in seconds.items():
        ratio = median(times) / median(seconds["networks"])
        print(f"1080p, {name}: {median(times):.3f} s, {ratio:.1f} times the networks")
    if sys.platform != "win32":
        peak = subprocess.run(
            [sys.executable, "-c", PEAK, str(cases[0].file)], capture_output=True, text=True, check=True
        )
        print(f"1080p, peak memory of the whole process: {peak.stdout.strip()} MB")


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--decks", default=40, show_default=True, help="Simulated spirals, of trained and of unseen designs each."
)
@click.option("--peers/--no-peers", "with_peers", default=True, help="RapidOCR comes with the `peers` extra.")
def main(folders: tuple[Path, ...], decks: int, with_peers: bool) -> None:
    cv2.setNumThreads(1)
    reader = Reader()
    rivals = (
        {"RapidOCR": peers.rapidocr(), "outlines and Tesseract": peers.outlines_and_tesseract} if with_peers else {}
    )
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    judged: list[tuple[float, bool]] = []
    full_hd: list[Case] = []
    for cases in (*map(labelled, folders), simulated(decks, held_out=False), simulated(decks, held_out=True)):
        for case in cases:
            for name, cards in _answers(reader, case, rivals).items():
                right = hits(case, cards := [card for card in cards if card.letter])
                tallies[case.group, name].update(right=sum(right), true=len(case.letters), reported=len(cards))
                if name == "networks":
                    judged += [(card.confidence, hit) for card, hit in zip(cards, right, strict=True)]
            if case.file and case.image.shape[:2] == (1080, 1920) and len(full_hd) < 8:
                full_hd.append(case)
    for (group, name), t in tallies.items():
        shares = f"recall {t['right'] / max(t['true'], 1):.3f}  precision {t['right'] / max(t['reported'], 1):.3f}"
        print(f"{group:21} {name:23} {shares}  false {t['reported'] - t['right']:3}  of {t['true']} letters")
    for low, high in pairwise(BANDS):
        if band := [pair for pair in judged if low <= pair[0] < high]:
            claimed, actual = np.mean(band, axis=0)
            print(f"confidence {low:.2f} to {high:.2f}: {len(band)} cards, claimed {claimed:.3f}, right {actual:.3f}")
    if full_hd:
        _speed(reader, full_hd, rivals)


if __name__ == "__main__":
    main()
