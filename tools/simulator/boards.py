"""The boards and pieces of other games. Letter tiles may lie on them, but none of their own print is a letter."""

from itertools import product
from string import ascii_uppercase

import cv2
import numpy as np

from tools.simulator import artwork, typefaces
from tools.simulator.printed_matter import any_word, logo, some_of, typeset
from tools.simulator.sprites import (
    Imprint,
    Sprite,
    any_colour,
    cut_out,
    hsv,
    ink_for,
    mixed,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import PORTABLE, Families

SQUARE = 36  # pixels
MARGIN = 2  # squares
PREMIUMS = (
    ("TW",),
    ("DL",),
    ("TL",),
    ("DW",),
    ("2W",),
    ("3L",),
    ("DOUBLE", "LETTER", "SCORE"),
    ("TRIPLE", "WORD", "SCORE"),
)
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_PIPS = ((0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0))


def crossword_board(rng: np.random.Generator, families: Families, squares: int, pitch: float) -> Sprite:
    """With that many squares a side, `pitch` millimetres apart, and print on them and around them."""
    rim = any_colour(rng) if rng.random() < 0.7 else pale_colour(rng)
    ground = rim if rng.random() < 0.4 else mixed(pale_colour(rng), any_colour(rng), rng.uniform(0, 0.4))
    side, face = (squares + 2 * MARGIN) * SQUARE, typefaces.pick(rng, families)
    paper, ruling = sheet(side, side, rim), pale_colour(rng) if rng.random() < 0.6 else ink_for(rng, ground, True)
    paper[MARGIN * SQUARE - 2 : 2 - MARGIN * SQUARE, MARGIN * SQUARE - 2 : 2 - MARGIN * SQUARE] = ruling
    colours = [hsv(rng.random(), rng.uniform(0.25, 0.9), rng.uniform(0.6, 1)) for _ in range(4)]
    legends = PREMIUMS[:6] if rng.random() < 0.35 else (*PREMIUMS[6:], (any_word(rng, 5), any_word(rng, 5)))
    filled, decoys = rng.uniform(0.84, 0.97), list[Imprint]()
    for place in product(range(squares), repeat=2):
        x, y = centre = (np.array(place) + MARGIN + 0.5) * SQUARE
        colour = colours[kind] if (kind := rng.integers(16)) < len(colours) else ground
        artwork.patch(paper, centre + _CORNERS * SQUARE * filled, colour)
        if kind == 3 and rng.random() < 0.3:
            star = artwork.ring(10, phase=-np.pi / 2) * np.tile([[0.42], [0.18]], (5, 1))
            artwork.patch(paper, centre + star * SQUARE, ink_for(rng, colour, False))
        elif kind < 3:
            lines, ink = legends[kind % len(legends)], ink_for(rng, colour, False)
            size = SQUARE * (0.36 if len(lines) == 1 else 0.16)
            for k, line in enumerate(lines):
                middle = x, y + (k - (len(lines) - 1) / 2) * size * 1.5
                if len(lines) == 1:
                    decoys += typeset(paper, face, line, middle, size, ink)
                else:
                    stamp(paper, sized(face.ink(line), size, widest=SQUARE * 0.8), *middle, ink)
    if rng.random() < 0.3:
        ink, size = ink_for(rng, rim, False), SQUARE * rng.uniform(0.25, 0.4)
        for k in range(squares):
            along, out = (k + MARGIN + 0.5) * SQUARE, (MARGIN - 0.4) * SQUARE
            decoys += typeset(paper, face, ascii_uppercase[k], (along, out), size, ink)
            decoys += typeset(paper, face, str(k + 1), (out, along), size, ink)
    for y in (0.7 * SQUARE, side - SQUARE):
        decoys += logo(rng, paper, families, (side * rng.uniform(0.3, 0.7), y), SQUARE * rng.uniform(0.35, 1))
    return Sprite(cut_out(paper, 2), SQUARE / pitch, some_of(rng, decoys))


def crossword(rng: np.random.Generator, squares: int, words: int) -> np.ndarray:
    """The squares that so many words take, across and down in turn, from the middle of the board."""
    taken = np.zeros((squares, squares), bool)
    for k in range(words):
        line, start = rng.integers(squares, size=2)
        (taken.T if k % 2 else taken)[line, max(0, start - 2) : start + rng.integers(1, 5)] = True
    return np.argwhere(taken) - (squares - 1) / 2


def empty_board(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    return crossword_board(rng, families, int(rng.integers(4, 8)), rng.uniform(18, 40))


def pieces(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """A handful of dice, dominoes, counters or numbered tiles."""
    kind = rng.choice(["dice", "dominoes", "counters", "numbers"])
    colour, face = pale_colour(rng) if rng.random() < 0.7 else any_colour(rng), typefaces.pick(rng, families)
    ink, decoys = ink_for(rng, colour, kind in ("counters", "numbers")), list[Imprint]()
    paper, alpha = sheet(300, 300, colour), np.zeros((300, 300), np.uint8)
    for place in product(range(4), range(2 if kind == "dominoes" else 4)):
        if rng.random() < 0.35:
            continue
        centre = (np.array(place) + 0.5) * (75, 150 if kind == "dominoes" else 75) + rng.normal(0, 3, 2)
        if kind == "counters":
            artwork.patch(alpha, centre + artwork.ring(24) * 31, (255, 255, 255))
            artwork.line(paper, centre + artwork.ring(24) * rng.uniform(20, 29), ink, rng.uniform(1, 5), closed=True)
            continue
        artwork.patch(alpha, centre + _CORNERS * (60, 124 if kind == "dominoes" else 62), (255, 255, 255))
        if kind == "numbers":
            number = str(rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]))
            decoys += typeset(paper, face, number, (centre[0], centre[1]), 30, ink)
            continue
        if kind == "dominoes":
            artwork.line(paper, centre + np.array([[-24, 0], [24, 0]]), ink, 3)
        for drop in (-31, 31) if kind == "dominoes" else (0,):
            count = int(rng.integers(1, 7))
            for pip in _PIPS[1 - count % 2 :][:count]:
                artwork.patch(paper, centre + (0, drop) + np.array(pip) * 16 + artwork.ring(12) * 6, ink)
    return Sprite(np.dstack([paper, alpha]), rng.uniform(1.8, 3.2), some_of(rng, decoys), rng.uniform(2, 9))


def squares(rng: np.random.Generator, side: int) -> np.ndarray:
    """A table top of tiles, patchwork or a chequerboard, each of whose fields might be a blank card."""
    top = sheet(side, side, any_colour(rng) if rng.random() < 0.7 else pale_colour(rng))
    colours = [pale_colour(rng), *(any_colour(rng) for _ in range(rng.integers(4)))]
    across, filled, in_turn = int(rng.integers(3, 12)), rng.choice([1, 0.95, 0.88, 0.75]), rng.random() < 0.5
    counts = across, max(2, round(across * rng.choice([1, 1, 0.7])))
    step = side / np.array(counts)
    for place in product(*map(range, counts)):
        colour = colours[sum(place) % len(colours) if in_turn else rng.integers(len(colours))]
        artwork.patch(top, (np.array(place) + 0.5 + _CORNERS * filled) * step, colour)
    return cv2.GaussianBlur(top, (0, 0), 0.6)
