"""The reader's accuracy, calibration, speed and memory beside its peers.

python -m tools.benchmarks.reader [FOLDER...]

A folder has pictures and a `labels.json` that gives each one's `file`, `letters`, `centres` and `group` or `game`.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import chain, pairwise, product
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from calibration.survey import read_picture
from tools.benchmarks import peers
from tools.simulator import trials, typefaces
from tools.simulator.trials import Trial
from vision.cards import FoundCard, Image
from vision.layout import ROW, SPIRAL, Arrangement
from vision.reading.reader import Reader
from vision.reading.tesseract import with_second_opinion
from vision.signs import UNREAD
from vision.sources.pictures import load_picture

BANDS = (0.0, 0.6, 0.9, 0.99, 1.001)
POOR = 0.95  # a picture's recall
ROUNDS, REPEATS = 3, 3  # of timing, and of the pictures in one call
PEAK = """
import sys
from companion.cli.read import command
command.main(sys.argv[1:], standalone_mode=False)
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) >> 10)
"""


def labelled(folder: Path) -> Iterator[tuple[str, Trial]]:
    for label in json.loads((folder / "labels.json").read_text(encoding="utf-8")):
        group, picture = label.get("group") or label["game"], load_picture(folder / label["file"])
        centres = None if group == "ornate" else label.get("centres")
        marks = label["marks"].replace("*", ".") if "marks" in label else None
        yield group, Trial(picture, label["letters"], centres, label.get("sequence"), marks)


def simulated(first: int, count: int) -> Iterator[tuple[str, Trial]]:
    """In typefaces that training never saw, and with artwork that it never saw unless the group says so."""
    families = typefaces.installed(held_out=True)
    for number in range(first, first + count):
        yield "own, plain", trials.spiral(number, families, held_out=True)
        yield "own, boxed", trials.spiral(number, families, held_out=True, boxed=True)
        yield "own, boxed, known art", trials.spiral(count + number, families, boxed=True)
        yield "own, some spoiled", trials.spiral(number, families, held_out=True, boxed=number % 2 == 1, spoiled=0.1)
        yield "own, small rows", trials.small_row(number, families)
        yield "own, printed words", trials.printed_words(number, families)
        yield "own, no cards", trials.no_cards(number, families)
        yield "own, board", trials.board(number, families)
        yield "own, blocks", trials.blocks(number, families)
        yield "own, on video", trials.on_video(number, families)


def hits(trial: Trial, cards: Sequence[FoundCard], *, any_letter: bool = False) -> list[bool]:
    """For each card, whether it is a true letter in its place; a true letter counts once."""
    free, right = list(range(len(trial.letters))), []
    for card in cards:
        matches = [k for k in free if (any_letter or trial.letters[k] == card.letter) and _is_at(trial, k, card)]
        right.append(bool(matches))
        if matches:
            free.remove(matches[0])
    return right


def _is_at(trial: Trial, k: int, card: FoundCard) -> bool:
    if trial.centres is None:
        return True
    others = [math.dist(trial.centres[k], other) for j, other in enumerate(trial.centres) if j != k]
    return math.dist(trial.centres[k], card.centre) <= 0.6 * min(others, default=math.inf)


def tally(trial: Trial, found: Arrangement) -> Counter[str]:
    read, placed = [card for card in found.cards if card.letter], sum(hits(trial, found.cards, any_letter=True))
    right, letters = sum(hits(trial, read)), sum(map(bool, trial.letters))
    marked = trial.marks is None or bool(re.fullmatch(trial.marks, found.marks or ""))
    exact = right == letters == len(read) and trial.sequence in (None, found.sequence) and marked
    counts = {"right": right, "letters": letters, "read": len(read), "cards": len(trial.letters), "placed": placed}
    unlisted = (trial.sequence or "").count(UNREAD) - trial.letters.count("")  # labels may leave out blank cards
    counts |= {
        "phantoms": max(0, len(found.cards) - placed - unlisted),
        "pictures": 1,
        "exact": exact,
        "marked": marked,
    }
    return Counter(counts | {"poor": right < POOR * letters})


def figures(total: Counter[str]) -> str:
    shares = (("recall", "right", "letters"), ("precision", "right", "read"), ("reported", "placed", "cards"))
    return (
        "  ".join(f"{name} {total[part] / max(total[whole], 1):.3f}" for name, part, whole in shares)
        + f"  of {total['cards']} cards, {total['phantoms']} false; of {total['pictures']} pictures {total['exact']}"
        + f" exact, {total['poor']} under {POOR}, {total['pictures'] - total['marked']} with a wrong mark"
    )


def _command(files: list[Path]) -> tuple[float, int]:
    """The seconds by the clock that `companion read` takes, and its peak memory in MB."""
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", PEAK, *files], capture_output=True, text=True, check=True)
    return time.perf_counter() - began, int(done.stdout.split()[-1])


def _waiting(pictures: list[Image]) -> None:
    """What one more picture adds for someone who calls the command, and for someone who calls RapidOCR."""
    rapid, ours, theirs = peers.rapidocr(threads=2) if find_spec("rapidocr") else None, [], []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{k}.jpg" for k in range(len(pictures))]
        for file, picture in zip(files, pictures, strict=True):
            cv2.imwrite(str(file), picture)
        for _ in range(ROUNDS):
            (first, _), (many, peak) = _command(files[:1]), _command(files[:1] + files * REPEATS)
            ours.append((many - first) / len(files) / REPEATS)
            if rapid:
                began = time.perf_counter()
                for file in files:
                    rapid(load_picture(file))
                theirs.append((time.perf_counter() - began) / len(files))
    print(f"`companion read`: {first:.2f} s for one 1080p picture, {median(ours):.3f} s for one more, {peak} MB")
    if theirs:
        print(f"RapidOCR on two threads: {median(theirs):.3f} s, {median(theirs) / median(ours):.1f} times as long")


def _following(reader: Reader, pictures: list[Image]) -> None:
    """The processor time of the calls that a game makes."""
    seconds: dict[str, list[float]] = defaultdict(list)
    for picture in pictures:
        if not (cards := reader.read(picture).cards):
            continue
        size, (x, y) = median(card.size for card in cards), cards[0].centre
        region = round(x - 3 * size), round(y - 3 * size), round(x + 3 * size), round(y + 3 * size)
        calls: dict[str, Callable[[], object]] = {
            "all of it": partial(reader.read, picture),
            "all of it, at a known size": partial(reader.read, picture, letter_size=size),
            "around one card": partial(reader.read, picture, region=region, letter_size=size),
            "one card again": partial(reader.reread, picture, cards[:1]),
        }
        for name, call in calls.items():
            began = time.process_time()
            call()
            seconds[name].append(time.process_time() - began)
    for name, times in seconds.items():
        print(f"1080p on one thread, {name}: {1000 * median(times):.1f} ms")


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--decks", default=25, show_default=True, help="Simulated tables of each kind.")
@click.option("--first", default=0, show_default=True, help="The number of the first of them.")
@click.option(
    "--peers", "with_peers", is_flag=True, help="Also the peers' accuracy and Tesseract's vote, which take minutes."
)
def main(folders: tuple[Path, ...], decks: int, first: int, with_peers: bool) -> None:
    cv2.setNumThreads(1)
    reader = Reader()
    rivals = (
        {"RapidOCR": peers.rapidocr(), "outlines and Tesseract": peers.outlines_and_tesseract} if with_peers else {}
    )
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    judged: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    full_hd: list[Image] = []
    for group, trial in chain(*map(labelled, folders), simulated(first, decks)):
        found = read_picture(reader, trial.picture, SPIRAL if trial.marks is None else ROW)
        answers = {"networks": found}
        if with_peers:
            crops = reader.crops(trial.picture, found.cards)
            answers["with Tesseract"] = found.with_cards(with_second_opinion(found.cards, crops))
        for name, answer in answers.items():
            read = [card for card in answer.cards if card.letter]
            judged[name] += [(card.confidence, hit) for card, hit in zip(read, hits(trial, read), strict=True)]
        if not group.startswith("own"):
            answers |= {name: Arrangement(tuple(method(trial.picture))) for name, method in rivals.items()}
        for name, answer in answers.items():
            tallies[group, name] += tally(trial, answer)
        if trial.picture.shape[:2] == (1080, 1920) and len(full_hd) < 8:
            full_hd.append(trial.picture)
    for (group, name), total in tallies.items():
        print(f"{group:22} {name:15} {figures(total)}")
    for (name, pairs), (low, high) in product(judged.items(), pairwise(BANDS)):
        if band := [pair for pair in pairs if low <= pair[0] < high]:
            claimed, wrong = np.mean(band, axis=0)[0], sum(not hit for _, hit in band)
            print(f"{name}, confidence {low:.2f} to {high:.2f}: {len(band)} cards, mean {claimed:.3f}, {wrong} wrong")
    if full_hd:
        _following(reader, full_hd)
    if full_hd and sys.platform == "linux":
        _waiting(full_hd)


if __name__ == "__main__":
    main()
