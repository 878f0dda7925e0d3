"""Print that is on no letter card: logos, leaflets, box lids, cloths with words, and the backs of cards."""

from string import ascii_uppercase

import cv2
import numpy as np

from tools.simulator import artwork, patterns, photographs, typefaces
from tools.simulator.sprites import (
    Colour,
    Imprint,
    Role,
    Sprite,
    any_colour,
    blend,
    cut_out,
    ink_for,
    mixed,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import CAP_HEIGHT, PORTABLE, Families, Typeface
from vision.reading.labels import PILE_WIDTHS

LETTERS = list(ascii_uppercase + "AAEEEIOOTRNSL")
MOST_DECOYS = 14  # of one sprite; more would only crowd out other lessons


def any_word(rng: np.random.Generator, longest: int = 9) -> str:
    word = "".join(rng.choice(LETTERS, rng.integers(3, max(4, longest + 1))))
    return str(rng.choice([word, word.capitalize(), word.lower()], p=[0.68, 0.2, 0.12]))


def typeset(
    paper: np.ndarray,
    face: Typeface,
    text: str,
    centre: tuple[float, float],
    size: float,
    ink: Colour,
    *,
    tracking: float = 0.1,
    bend: float = 0,
    edge: Colour | None = None,
) -> list[Imprint]:
    """Prints a line, and gives a decoy for each letter. `tracking` is in letter heights and `bend` in their inverse."""
    masks = [sized(face.ink("n" if letter == " " else letter), size) for letter in text]
    steps = np.array([mask.shape[1] + tracking * size for mask in masks])
    decoys = []
    for letter, mask, along in zip(text, masks, np.cumsum(steps) - steps / 2 - steps.sum() / 2, strict=True):
        x, y = centre[0] + along, centre[1] + bend * along**2 / size / 2
        if letter == " " or not 0 < x < paper.shape[1]:
            continue
        height = mask.shape[0]
        y += (size - height) / 2 + 0.28 * size * (letter in "gjpqy")
        shape = np.pad(mask, round(size / 4)) if bend or edge else mask
        if bend:
            middle = (shape.shape[1] / 2, shape.shape[0] / 2)
            lean = cv2.getRotationMatrix2D(middle, -np.degrees(np.arctan(bend * along / size)), 1)
            shape = cv2.warpAffine(shape, lean, shape.shape[::-1])
        if edge:
            stamp(paper, cv2.dilate(shape, np.ones((3, 3), np.uint8), iterations=1 + int(size / 20)), x, y, edge)
        decoys.append(Imprint(letter, Role.DECOY, x, y, height, 0, stamp(paper, shape, x, y, ink)))
    return decoys


def some_of(rng: np.random.Generator, decoys: list[Imprint]) -> tuple[Imprint, ...]:
    """The large ones sooner, since the small ones are many and seldom mislead."""
    return tuple(sorted(decoys, key=lambda decoy: -decoy.size * rng.uniform(0.3, 1))[:MOST_DECOYS])


def logo(
    rng: np.random.Generator, paper: np.ndarray, families: Families, centre: tuple[float, float], size: float
) -> list[Imprint]:
    """A name in display letters, perhaps on a plaque."""
    ground: Colour = tuple(paper[int(centre[1]), int(centre[0])].tolist())
    word = any_word(rng, min(9, int(paper.shape[1] / size)))
    tracking = rng.uniform(-0.03, 0.2) if rng.random() < 0.8 else rng.uniform(0.2, 0.5)
    if rng.random() < 0.45:
        ground = any_colour(rng) if rng.random() < 0.6 else pale_colour(rng)
        shape = artwork.ring(40)
        shape = np.sign(shape) * abs(shape) ** rng.choice([0.05, 0.2, 0.8])
        plaque = centre + shape * size * (len(word) * (0.45 + tracking / 2) + 0.3, rng.uniform(0.75, 1.4))
        artwork.patch(paper, plaque, ground)
        if rng.random() < 0.5:
            artwork.line(paper, plaque, ink_for(rng, ground, True), size * rng.uniform(0.03, 0.12), closed=True)
    ink, bend = ink_for(rng, ground, rng.random() < 0.6), rng.normal(0, 0.1) * (rng.random() < 0.2)
    edge = ink_for(rng, ink, True) if rng.random() < 0.3 else None
    return typeset(
        paper, typefaces.pick(rng, families), word, centre, size, ink, tracking=tracking, bend=bend, edge=edge
    )


def lid(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Of a game's box; or a book, or a packet of crisps."""
    paper = sheet(
        rng.uniform(240, 420), rng.uniform(130, 300), any_colour(rng) if rng.random() < 0.7 else pale_colour(rng)
    )
    width, height = artwork.extent(paper)
    if rng.random() < 0.3:
        paper[:] = photographs.snapshot(rng, int(width), int(height))
    elif rng.random() < 0.4:
        artwork.MOTIFS[rng.integers(len(artwork.MOTIFS))](rng, paper, any_colour(rng))
    decoys = logo(rng, paper, families, (width / 2, height * rng.uniform(0.25, 0.45)), rng.uniform(26, 56))
    for y in (0.7, 0.88)[: rng.integers(3)]:
        decoys += logo(rng, paper, families, (width * rng.uniform(0.3, 0.7), height * y), rng.uniform(11, 22))
    return Sprite(cut_out(paper, 3), rng.uniform(1.2, 3), some_of(rng, decoys), rng.choice([0.3, 8, 25]))


def leaflet(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Rules, a newspaper, or a list of letters with their values."""
    paper = sheet(rng.uniform(220, 340), rng.uniform(160, 260), colour := pale_colour(rng))
    face, ink, size = typefaces.pick(rng, families), ink_for(rng, colour, rng.random() < 0.2), rng.uniform(11, 22)
    middle, is_list = paper.shape[1] / 2, rng.random() < 0.2
    decoys = logo(rng, paper, families, (middle, 30), size * rng.uniform(1, 1.8))
    for y in np.arange(70, paper.shape[0] - size, size * rng.uniform(1.45, 2.2)):
        words = [f"{rng.choice(LETTERS)}-{rng.integers(1, 13)}" if is_list else any_word(rng, 6) for _ in range(5)]
        decoys += typeset(paper, face, " ".join(words)[: int(2.2 * middle / size)], (middle, y), size, ink)
    return Sprite(cut_out(paper, 1), rng.uniform(1.2, 3), some_of(rng, decoys))


def slogan(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Words with nothing beneath them, as on a cloth, a mat or a shirt."""
    mask, face, size = sheet(420, 200, (0, 0, 0)), typefaces.pick(rng, families), rng.uniform(0.4, 0.8) * CAP_HEIGHT
    decoys, bend = [], rng.normal(0, 0.08) * (rng.random() < 0.3)
    for y in (60, 60 + 1.5 * size)[: rng.integers(1, 3)]:
        word, tracking = any_word(rng, int(380 / size)), rng.uniform(0, 0.3)
        decoys += typeset(mask, face, word, (210, y), size, (255, 255, 255), tracking=tracking, bend=bend)
    ink = sheet(420, 200, any_colour(rng) if rng.random() < 0.7 else pale_colour(rng))
    return Sprite(np.dstack([ink, mask[..., 0]]), rng.uniform(1.2, 3), some_of(rng, decoys), 0)


def patterned_back(
    rng: np.random.Generator, width: float, height: float, families: Families, *, window: bool
) -> Sprite:
    """A face-down card with a pattern from edge to edge. A strip with a `window` may be bare paper."""
    scale, white = 120 / min(width, height), pale_colour(rng)
    paper, decoys = sheet(width * scale, height * scale, white), []
    size = artwork.extent(paper)
    if not window or rng.random() < 0.7:
        paper[:] = any_colour(rng) if rng.random() < 0.8 else mixed(white, (0, 0, 0), rng.uniform(0.3, 0.9))
        dye = white if rng.random() < 0.5 else any_colour(rng)
        if rng.random() < 0.4:
            patterns.wallpaper(rng, paper, dye)
        else:
            pattern = patterns.PATTERNS[rng.integers(len(patterns.PATTERNS))]
            blend(paper, dye, patterns.printed(rng, pattern, *paper.shape[1::-1]), 0, 0)
        if rng.random() < 0.5:
            cv2.rectangle(paper, (0, 0), paper.shape[1::-1], white, round(120 * rng.uniform(0.04, 0.16)))
        if rng.random() < 0.6 and not window:
            decoys = logo(rng, paper, families, (size[0] / 2, size[1] / 2), rng.uniform(14, 30))
    image = cut_out(paper, 120 * rng.uniform(0, 0.07))
    if window:
        (left, top), (right, bottom) = (
            size * [(1 / 3, rng.uniform(0.08, 0.16)), (2 / 3, rng.uniform(0.8, 0.92))]
        ).astype(int)
        image[top:bottom, left:right, 3] = 0
    ring = artwork.ring(20)
    points = (size / 2 + (ring * 0.1 + np.sign(ring) * (0.25, 0.1)) * size).astype(np.float32)
    pile = Imprint("", Role.PILE, size[0] / 2, size[1] / 2, size.min() / PILE_WIDTHS, 0, points)
    return Sprite(image, scale, (pile, *decoys[:3]))
