"""What a reader might report of a layout, without drawing it: places seen through a tilted camera, with errors."""

import cmath
import math
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from tools.simulator.layouts import Place, line_places, spiral_places
from vision.cards import FoundCard, FoundPile, Mark, Reading

CARD_WIDTH = 57.0
SLOT = 20.0
TURN_ALIKE = "HINOSXZ"  # their angle is often half a turn out


@dataclass(frozen=True)
class View:
    """A pinhole camera that looks at the origin of the table."""

    tilt: float  # radians from vertical
    distance: float
    turn: float  # of the table under the camera
    roll: float

    @classmethod
    def random(cls, rng: np.random.Generator, extent: float, tilt: float) -> "View":
        return cls(math.radians(tilt), extent * rng.uniform(2.4, 4.5), rng.uniform(0, math.tau), rng.normal(0, 0.08))

    def project(self, point: complex) -> complex:
        point *= cmath.exp(1j * self.turn)
        depth = 1 - point.imag * math.sin(self.tilt) / self.distance
        return complex(point.real, point.imag * math.cos(self.tilt)) / depth * cmath.exp(1j * self.roll) + 1000 + 1000j

    def card(self, rng: np.random.Generator, letter: str, place: Place, size: float, shape: complex = 0j) -> FoundCard:
        """A letter as the reader gives it. `shape` is the card's width and height, where it has an outline."""
        centre, turn = complex(place[0], place[1]), cmath.exp(1j * math.radians(place[2]))
        upright = self.project(centre - 0.5j * size * turn) - self.project(centre + 0.5j * size * turn)
        seen = self.project(centre + complex(*rng.normal(0, 0.03 * size, 2)))
        angle = math.degrees(cmath.phase(upright * 1j)) + rng.normal(0, 4)
        angle += 180 * (letter in TURN_ALIKE and rng.random() < 0.4)
        corners = (-shape, shape.conjugate(), shape, -shape.conjugate()) if shape else ()
        outline = [self.project(centre + (c / 2 + complex(*rng.normal(0, 0.06 * abs(c), 2))) * turn) for c in corners]
        return FoundCard(
            ((letter, rng.uniform(0.9, 1.0)),),
            seen.real,
            seen.imag,
            abs(upright) * math.exp(rng.normal(0, 0.07)),
            angle % 360,
            tuple((corner.real, corner.imag) for corner in outline),
        )


def sighted_chain(
    rng: np.random.Generator,
    count: int,
    *,
    tilt: float = 30,
    line: bool = False,
    hints: bool = True,
    missed: int = 0,
    strays: int = 0,
    false: int = 0,
) -> tuple[Reading, str]:
    """A reading of a chain, and its true sequence. Without `hints` it has no outlines and no deck."""
    height = CARD_WIDTH * rng.uniform(1.3, 1.6)
    size, shape = CARD_WIDTH * rng.uniform(0.4, 0.6), complex(CARD_WIDTH, height) * hints
    places = line_places(rng, count, CARD_WIDTH, bend=rng.normal(0, 6)) if line else _laid_spiral(rng, count, height)
    points = np.array([complex(x, y) for x, y, _ in places])
    extent = abs(points).max() + 2 * height
    view = View.random(rng, extent, tilt)
    letters = [str(letter) for letter in rng.choice(list(ascii_uppercase), count)]
    cards = [view.card(rng, letter, place, size, shape) for letter, place in zip(letters, places, strict=True)]
    for index in sorted(rng.choice(np.arange(2, count - 2), missed, replace=False) if missed else (), reverse=True):
        letters[index] = "_"
        del cards[index]
    while len(cards) < count - missed + strays:
        spot = complex(*rng.uniform(-1.2, 1.2, 2)) * extent
        if abs(points - spot).min() > 1.5 * height and abs(points[[0, -1]] - spot).min() > 2.2 * height:
            cards.append(view.card(rng, "Q", (spot.real, spot.imag, rng.uniform(0, 360)), size, shape))
    for index in rng.choice(count, false):  # a corner index, taken for a card
        x, y, angle = places[index]
        spot = complex(x, y) - 0.38 * complex(CARD_WIDTH, height) * cmath.exp(1j * math.radians(angle))
        cards.append(view.card(rng, "Q", (spot.real, spot.imag, angle), size * rng.uniform(0.3, 0.6)))
    deck = view.project(complex(*rng.normal(0, 0.08 * height, 2)))
    piles = (FoundPile(deck.real, deck.imag, CARD_WIDTH, 0.9),) if hints and not line else ()
    return Reading(tuple(cards[index] for index in rng.permutation(len(cards))), piles=piles), "".join(letters)


def _laid_spiral(rng: np.random.Generator, count: int, height: float) -> list[Place]:
    """People lay a short chain left to right; only a whole turn shows the order of one that was laid otherwise."""
    facing = str(rng.choice(["in", "out", "up"]))
    natural = facing != "up" and (count < 25 or rng.random() < 0.7)
    return spiral_places(rng, count, CARD_WIDTH, height, facing=facing, clockwise=facing == "out" if natural else None)


def sighted_row(
    rng: np.random.Generator, count: int, *, tilt: float = 30, mark_each: bool = False, strays: int = 0
) -> tuple[Reading, str, str]:
    """A reading of `count` stacked strips, with its true sequence and marks. A * is a mark that is half covered."""
    size, sloppy, bend = SLOT * rng.uniform(0.7, 1.1), rng.uniform(0.3, 1.5), rng.normal(0, 0.002)
    showing: dict[int, tuple[str, Place, int, int]] = {}  # the letter, its place, its pair's number and its factor
    for strip in range(count):
        first = int(rng.integers(min(showing) - 6, max(showing) + 2)) if showing else 0
        middle = complex(first + 2.5, bend * first**2) * SLOT + complex(*rng.normal(0, 0.07 * sloppy * SLOT, 2))
        angle = math.degrees(2 * bend * first) + rng.normal(0, 1.5 * sloppy)
        for pair, left in enumerate((0, 4)):
            factor = int(rng.choice([1, 2, 3], p=[0.75, 0.17, 0.08]))
            for offset in (left, left + 1):
                spot = middle + (offset - 2.5) * SLOT * cmath.exp(1j * math.radians(angle))
                letter = str(rng.choice([*ascii_uppercase, "?"]))
                showing[first + offset] = letter, (spot.real, spot.imag, angle), 2 * strip + pair, factor
    extent = max(12, 1.2 * max(map(abs, showing))) * SLOT
    view = View.random(rng, extent, tilt)
    cards = [view.card(rng, letter, place, size) for letter, place, _, _ in showing.values()]
    marks, digits = [], {}
    for slot, (_, (x, y, angle), pair, factor) in showing.items():
        partner = next((side for side in (-1, 1) if slot + side in showing and showing[slot + side][2] == pair), 0)
        digits[slot] = str(factor) if factor == 1 or mark_each or partner else "*"
        if factor > 1 and (mark_each or partner == 1):
            below = complex(0 if mark_each else SLOT / 2, 1.2 * size) * cmath.exp(1j * math.radians(angle))
            seen = view.project(complex(x, y) + below + complex(*rng.normal(0, 0.03 * size, 2)))
            marks.append(Mark(factor, seen.real, seen.imag, 0.9))
    for _ in range(strays):
        place = rng.uniform(-extent, extent), rng.choice([-1, 1]) * rng.uniform(7, 12) * SLOT, rng.uniform(0, 360)
        cards.append(view.card(rng, "Q", place, size))
    slots = range(min(showing), max(showing) + 1)
    sequence = "".join(showing[slot][0] if slot in showing else "." for slot in slots)
    reading = Reading(tuple(cards[index] for index in rng.permutation(len(cards))), tuple(marks))
    return reading, sequence, "".join(digits.get(slot, "1") for slot in slots)
