"""What teaching a deck gains: on simulated decks that training never saw, and on a folder of real photographs."""

import argparse
import json
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import cv2
import numpy as np

from calibration.decks import Decks
from calibration.lens import project
from calibration.lesson import Lesson
from calibration.survey import survey
from tools.simulator import typefaces
from tools.simulator.boxed import BoxedDeck
from tools.simulator.camera import shift, turn
from tools.simulator.canvas import SQUARE
from tools.simulator.decks import Deck, Kind
from tools.simulator.scenes import fitting_camera, photograph
from tools.simulator.sprites import Sprite
from vision.cards import FoundCard, Image
from vision.reading.reader import Reader
from vision.sources.pictures import load_picture

KINDS = (None, Kind.CARDS, None, Kind.TILES, None, Kind.ORNATE)  # None is a boxed deck
HARD = 0.90
TRIALS = 2  # tables on which each deck is tried


@dataclass(frozen=True, eq=False)
class Table:
    picture: Image
    letters: Sequence[str]
    letter_at: Callable[
        [FoundCard], str | None
    ]  # what a person sees at the place of a card; None where there is no card
    by_place: bool = True


@dataclass(frozen=True)
class Score:
    true: int = 0
    right: int = 0
    reported: int = 0
    errors: int = 0  # a misread card counts once, as does a missed or a false one

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def recall(self) -> float:
        return self.right / max(1, self.true)

    def __str__(self) -> str:
        return f"recall {self.recall:.3f}, precision {self.right / max(1, self.reported):.3f}, {self.errors} errors"


def score(reader: Reader, tables: Sequence[Table]) -> Score:
    total = Score()
    for table in tables:
        cards = [card for card in survey(reader, table.picture).cards if card.letter]
        placed = [card.letter for card in cards if not table.by_place or table.letter_at(card) == card.letter]
        right = (Counter(placed) & Counter(table.letters)).total()
        total += Score(len(table.letters), right, len(cards), max(len(table.letters), len(cards)) - right)
    return total


def teach(reader: Reader, tables: Sequence[Table]) -> Decks:
    """As a person would on the page: look at each table, fix every card that is shown, save."""
    decks, examples = Decks(reader, None), []
    for table in tables:
        lesson, seen = Lesson(), survey(reader, table.picture)
        lesson.add(reader, seen)
        for key, shown in list(lesson.cards.items()):
            letter = table.letter_at(seen.to_picture(shown.read))
            lesson.fix(key, letter or "", is_card=letter is not None)
        examples += lesson.examples
    if any(example.letter for example in examples):
        decks.teach("deck", examples)
    return decks


def simulated_table(rng: np.random.Generator, deck: Deck, faces: Mapping[str, Sprite], *, tidy: bool) -> Table:
    """One card of each letter, on a table and under a light of its own. Laid out to teach, they are upright."""
    letters, things = list(rng.permutation(list(ascii_uppercase))), []
    across, down = (1.2 * deck.width, 1.15 * deck.height) if tidy else (0.9 * math.hypot(deck.width, deck.height),) * 2
    for index, letter in enumerate(letters):
        angle = rng.normal(0, 4) if tidy else rng.uniform(0, 360)
        things.append((faces[letter], (index % 7 - 3) * across, (index // 7 - 1.5) * down, angle))
    camera = fitting_camera(things, (1920, 1080), rng.uniform(0, 25))
    corners = SQUARE * (deck.width, deck.height)
    outlines = [project(camera.homography() @ shift(x, y) @ turn(angle), corners) for _, x, y, angle in things]

    def letter_at(card: FoundCard) -> str | None:
        depths = [cv2.pointPolygonTest(outline.astype(np.float32), card.centre, True) for outline in outlines]
        return str(letters[int(np.argmax(depths))]) if max(depths) > 0 else None

    return Table(photograph(rng, things, camera).picture, [str(letter) for letter in letters], letter_at)


def simulated(reader: Reader, count: int, first_seed: int) -> Iterator[tuple[Kind, Score, Score]]:
    families = typefaces.installed(held_out=True)
    for seed in range(first_seed, first_seed + count):
        rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
        deck = Deck(rng, kind, families, held_out=True) if kind else BoxedDeck(rng, families, held_out=True)
        reader.taught, kind = None, deck.kind
        faces = {letter: deck.face(letter) for letter in ascii_uppercase}
        trials = [simulated_table(rng, deck, faces, tidy=False) for _ in range(TRIALS)]
        before = score(reader, trials)
        teach(reader, [simulated_table(rng, deck, faces, tidy=True)])
        after = score(reader, trials)
        print(f"deck {seed}, {kind.value}: {before} -> {after}", file=sys.stderr)
        yield kind, before, after


def photographs(folder: Path, group: str) -> list[Table]:
    def table(label: dict) -> Table:
        def letter_at(card: FoundCard) -> str | None:
            if len(label["letters"]) == 1:  # the picture is one card, and its label may be on any of its letters
                return str(label["letters"][0])
            distances = [math.dist(centre, card.centre) for centre in label["centres"]]
            return label["letters"][int(np.argmin(distances))] if min(distances) < 1.5 * card.size else ""

        return Table(load_picture(folder / label["file"]), label["letters"], letter_at, by_place=False)

    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    return [table(label) for label in sorted(labels, key=lambda label: label["file"]) if label.get("group") == group]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=32)
    parser.add_argument("--seed", type=int, default=5000)
    parser.add_argument("--photos", type=Path, help="a folder with a labels.json")
    parser.add_argument("--group", default="ornate")
    options, reader = parser.parse_args(), Reader()
    results = list(simulated(reader, options.decks, options.seed))
    groups = {
        f"{kind.value} below {HARD}": [r for r in results if r[0] is kind and r[1].recall < HARD] for kind in Kind
    }
    groups[f"all below {HARD}"] = [result for result in results if result[1].recall < HARD]
    groups["the others"] = [result for result in results if result[1].recall >= HARD]
    for name, members in groups.items():
        if members:
            before, after = sum((r[1] for r in members), Score()), sum((r[2] for r in members), Score())
            removed = 1 - after.errors / max(1, before.errors)
            print(f"{name}, {len(members)} decks: {before} -> {after}; {removed:.0%} of the errors removed")
    if options.photos:
        tables = photographs(options.photos, options.group)
        for name, lessons, trials in (("odd", tables[::2], tables[1::2]), ("even", tables[1::2], tables[::2])):
            reader.taught = None
            before = score(reader, trials)
            teach(reader, lessons)
            print(f"taught from the {name} photographs, {before.true} other cards: {before} -> {score(reader, trials)}")


if __name__ == "__main__":
    main()
