"""What else lies on a games table. None of it is a letter card, though much of it looks like one."""

from collections.abc import Callable
from string import ascii_uppercase

import cv2
import numpy as np

from tools.simulator import artwork, photographs, typefaces
from tools.simulator.decks import TITLES
from tools.simulator.sprites import (
    Colour,
    Imprint,
    Role,
    Sprite,
    any_colour,
    brightness,
    cut_out,
    hsv,
    ink_for,
    mixed,
    noise,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import BOLD, PORTABLE, Families, Typeface

SCALE = 2.0
WORDS = (
    *TITLES,
    "SCORE",
    "ANN",
    "BOB",
    "TOTAL",
    "ROUND",
    "Ages 8 and up",
    "FOX",
    "JUMP",
    "VEX",
    "HOME",
    "IRON",
    "MILK",
)
Prop = Callable[[np.random.Generator, Families], Sprite]


def _decoy(paper: np.ndarray, face: Typeface, text: str, x: float, y: float, size: float, ink: Colour) -> Imprint:
    mask = sized(face.ink(text), size, widest=paper.shape[1] * 0.92)
    return Imprint(text, Role.DECOY, x, y, size, 0, stamp(paper, mask, x, y, ink))


def mug(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    image = np.zeros((250, 250, 4), np.uint8)
    china = (*(pale_colour(rng) if rng.random() < 0.6 else any_colour(rng)), 255)
    if rng.random() < 0.75:
        cv2.ellipse(image, (205, 125), (34, int(rng.integers(8, 26))), 0, 0, 360, china, 11, cv2.LINE_AA)
    cv2.circle(image, (110, 125), 82, china, -1, cv2.LINE_AA)
    drink = hsv(rng.uniform(0.03, 0.12), rng.uniform(0, 0.9), rng.uniform(0.1, 0.7))
    cv2.circle(image, (110, 125), int(rng.integers(52, 76)), (*drink, 255), -1, cv2.LINE_AA)
    return Sprite(image, SCALE, thickness=rng.uniform(1, 30))


def phone(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    paper = sheet(140, 290, hsv(0.6, 0.2, rng.uniform(0.03, 0.2)))
    if rng.random() < 0.4:
        paper[12:-12, 6:-6] = photographs.snapshot(rng, 128, 266)
    return Sprite(cut_out(paper, 18), SCALE, thickness=8)


def box(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    colour = any_colour(rng)
    paper = sheet(rng.uniform(200, 340), rng.uniform(140, 240), colour)
    if rng.random() < 0.4:
        artwork.MOTIFS[rng.integers(len(artwork.MOTIFS))](rng, paper, any_colour(rng))
    face, (width, height) = typefaces.pick(rng, families), artwork.extent(paper)
    for y, size in ((0.36, rng.uniform(20, 50)), (0.72, rng.uniform(9, 22))):
        _decoy(paper, face, str(rng.choice(WORDS)), width / 2, height * y, size, ink_for(rng, colour, True))
    return Sprite(cut_out(paper, 4), SCALE, thickness=rng.uniform(2, 20))


def score_pad(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    paper = sheet(rng.uniform(170, 260), rng.uniform(220, 320), colour := pale_colour(rng))
    if rng.random() < 0.5:
        artwork.ruling(rng, paper, (215, 190, 180))
    face, ink, size = typefaces.pick(rng, families), ink_for(rng, colour, rng.random() < 0.5), rng.uniform(11, 22)
    glyphs = []
    for y in np.arange(25, paper.shape[0] - 20, size * rng.uniform(1.6, 2.6)):
        name = str(rng.choice(["ANN", "BOB", "CY", "DI", "JO", "Max", "WE", "THEY", "A", "M"]))
        for text, x in ((name, 48), (str(rng.integers(12)), 115), (str(rng.integers(30)), 152)):
            glyphs.append(_decoy(paper, face, text, x, y, size, ink))
    return Sprite(cut_out(paper, 2), SCALE, tuple(glyphs), 2)


def keyboard(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    key = hsv(0, 0, rng.choice([0.1, 0.15, 0.22, 0.92]))
    paper = sheet(680, 300, hsv(0, 0, rng.uniform(0.05, 0.8)))
    face, ink, size, off = (
        typefaces.pick(rng, families),
        ink_for(rng, key, False),
        rng.uniform(10, 17),
        rng.choice([0, 11]),
    )
    glyphs = []
    for row, legends in enumerate(("1234567890-", "QWERTYUIOP[", "ASDFGHJKL;'", "ZXCVBNM,./ ")):
        for column, legend in enumerate(legends):
            x, y = 36 + column * 57 + (0, 28, 42, 70)[row] % 57, 36 + row * 57
            cv2.rectangle(paper, (x - 25, y - 25), (x + 25, y + 25), key, -1)
            glyphs.append(_decoy(paper, face, legend, x - off, y - off, size, ink))
    return Sprite(cut_out(paper, 10), 3, tuple(glyphs), 6)


def _shapes(rng: np.random.Generator, paper: np.ndarray, ink: Colour) -> list[Imprint]:
    size, count = artwork.extent(paper), rng.integers(1, 4)
    shape = artwork.ring(rng.choice([3, 4, 4, 32, 32, 32]))
    shape = np.sign(shape) * np.abs(shape) ** rng.choice([1, 0.6])
    if rng.random() < 0.35:
        shape[:, 1] += rng.uniform(0.3, 0.6) * np.sin(shape[:, 0] * 3.5)
    shape *= size * (rng.uniform(0.28, 0.38), rng.uniform(0.09, 0.125))
    fill, glyphs = rng.choice([0, 0, 0.3, 1]), []
    for k in range(count):
        centre = size * (0.5, 0.5 + 0.29 * (k - (count - 1) / 2))
        if fill:
            artwork.patch(paper, centre + shape, mixed((255, 255, 255), ink, fill))
        artwork.line(paper, centre + shape, ink, rng.uniform(1.5, 4), closed=True)
        glyphs.append(Imprint("", Role.DECOY, centre[0], centre[1], size[0] * 0.5, 0, centre[None].astype(np.float32)))
    return glyphs


def _number(rng: np.random.Generator, paper: np.ndarray, ink: Colour, face: Typeface) -> list[Imprint]:
    width, height = size = artwork.extent(paper)
    if rng.random() < 0.6:
        white = tuple(paper[0, 0].tolist())
        paper[8:-8, 8:-8] = ink
        lean = np.array([[1, 0], [-rng.uniform(0, 0.35), 1]])
        artwork.patch(paper, size / 2 + (artwork.ring(40) * size * (0.36, 0.38)) @ lean, white)
    # A bare 0 or 1 cannot be told from O or I, so those come in company or in a face that gives 1 its flag.
    number = str(rng.choice(["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "12", "+2", "+4"]))
    if number == "1" and face.ink("1").shape[1] < 22:
        face = BOLD
    if rng.random() < 0.4:
        _decoy(paper, face, number, width / 2 + 3, height / 2 + 3, width * 0.5, (20, 20, 20))
    glyphs = [_decoy(paper, face, number, width / 2, height / 2, width * 0.5, ink)]
    corner_ink = ink_for(rng, tuple(paper[20, 20].tolist()), False)
    for _ in range(2):
        _decoy(paper, face, number, 22, 24, width * 0.15, corner_ink)
        paper[:] = paper[::-1, ::-1].copy()
    return glyphs


def _suited(rng: np.random.Generator, paper: np.ndarray, face: Typeface) -> list[Imprint]:
    width, height = artwork.extent(paper)
    rank, red = str(rng.choice([*"AJQK23456789", "10"])), rng.random() < 0.5
    ink = (40, 30, 200) if red else (25, 25, 25)
    heart = np.array(
        [(0, 1), (-1, -0.2), (-0.85, -0.8), (-0.4, -0.95), (0, -0.5), (0.4, -0.95), (0.85, -0.8), (1, -0.2)]
    )
    pip = (heart if rng.random() < 0.6 else artwork.ring(4) * (0.75, 1)) * (1 if red else -1)
    if rank in "JQK":
        paper[24:-24, 28:-28] = photographs.snapshot(rng, paper.shape[1] - 56, paper.shape[0] - 48)
    rows = [] if rank in "JQK" else [(0.5, 0.5)] if rank == "A" else [(0.35, 0.22), (0.65, 0.22), (0.5, 0.5)]
    for _ in range(2):
        glyph = _decoy(paper, face, rank, 15, 18, 18, ink)
        artwork.patch(paper, pip * 7 + (15, 39), ink)
        for x, y in rows:
            artwork.patch(paper, pip * 12 + (x * width, y * height), ink)
        paper[:] = paper[::-1, ::-1].copy()
    return [glyph]


def word_card(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """A card or a leaflet with whole words on it."""
    paper = sheet(300, 196, colour := pale_colour(rng) if rng.random() < 0.75 else any_colour(rng))
    face, ink, size = typefaces.pick(rng, families), ink_for(rng, colour, rng.random() < 0.3), rng.uniform(14, 36)
    if rng.random() < 0.7:
        artwork.border(rng, paper, mixed(colour, any_colour(rng), rng.random()))
    if rng.random() < 0.4:
        artwork.line(
            paper, rng.uniform(25, 60, 2) + artwork.ring(20) * rng.uniform(6, 12), mixed(colour, ink, 0.4), 2, True
        )
    lines, banner = rng.choice([1, 2, 2, 3]), rng.random() < 0.5
    for y in 196 * (np.arange(lines) + 0.75) / (lines + 0.5):
        word = "".join(rng.choice(list(ascii_uppercase + "AEEIOTRNS"), rng.integers(3, max(5, int(290 / size)))))
        if banner:
            tone = mixed(colour, (255, 255, 255) if brightness(ink) < 128 else (0, 0, 0), rng.random())
            cv2.rectangle(paper, (24, round(y - size * 0.9)), (276, round(y + size * 0.9)), tone, -1)
        _decoy(paper, face, word if rng.random() < 0.85 else word.capitalize(), 150, y, size, ink)
    return Sprite(cut_out(paper, 12), 3.2)


def garment(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Folded cloth: a player's jumper, or a napkin."""
    ridges = np.abs(noise(rng, 400, 400, *rng.integers(3, 12, 2).tolist()))
    shade = 0.45 + 0.55 * np.minimum(ridges * rng.uniform(1, 4), 1) + 0.15 * noise(rng, 400, 400, 6, 6)
    cloth = cv2.merge([cv2.convertScaleAbs(shade, alpha=channel) for channel in any_colour(rng)])
    return Sprite(cut_out(cloth, 120), rng.uniform(0.8, 2))


def other_card(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """A card of a game without letter cards: shapes, numbers, suits, words or pictures."""
    colour = pale_colour(rng)
    paper, face, ink = sheet(124, 186, colour), typefaces.pick(rng, families), ink_for(rng, colour, True)
    glyphs: list[Imprint] = []
    match rng.choice(
        ["shapes", "number", "suited", "word", "picture", "blank"], p=[0.27, 0.25, 0.15, 0.17, 0.13, 0.03]
    ):
        case "shapes":
            glyphs = _shapes(rng, paper, ink)
        case "number":
            glyphs = _number(rng, paper, ink, face)
        case "suited":
            glyphs = _suited(rng, paper, face)
        case "word":
            return word_card(rng, families)
        case "picture":
            if not artwork.drawing(paper, int(rng.choice(photographs.EMOJI)), 62, 93, rng.uniform(50, 110)):
                artwork.scenery(rng, paper, colour)
    return Sprite(cut_out(paper, 9), SCALE, tuple(glyphs))


def doodle(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Scribbles on paper, or a cable with nothing beneath it."""
    colour, ink = pale_colour(rng), any_colour(rng) if rng.random() < 0.3 else (25, 25, 25)
    strokes = np.zeros((360, 360), np.uint8)
    for _ in range(rng.integers(1, 14)):
        heading = np.cumsum(np.repeat(rng.normal(0, rng.uniform(0.1, 0.6), 8), 6)) + rng.uniform(0, 6)
        steps = np.column_stack([np.cos(heading), np.sin(heading)]) * rng.uniform(1.5, 7)
        artwork.line(strokes, rng.uniform(60, 300, 2) + np.cumsum(steps, axis=0), (255, 255, 255), rng.uniform(2, 7))
    if rng.random() < 0.35:
        return Sprite(np.dstack([sheet(360, 360, ink), strokes]), SCALE)
    paper = sheet(360, 360, colour)
    stamp(paper, strokes, 180, 180, ink)
    return Sprite(cut_out(paper, 0), SCALE)


def trinket(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Snacks, toys and tokens."""
    picture = photographs.emoji(int(rng.choice(photographs.EMOJI)))
    return mug(rng) if picture is None else Sprite(picture, rng.uniform(1.5, 5), thickness=2)


HOUSEHOLD: tuple[Prop, ...] = (mug, phone, box, score_pad)
CLUTTER: tuple[Prop, ...] = (
    *HOUSEHOLD,
    box,
    score_pad,
    keyboard,
    other_card,
    word_card,
    garment,
    doodle,
    doodle,
    trinket,
)
