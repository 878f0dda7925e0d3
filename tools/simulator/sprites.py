"""Flat things to lay on a table, and the paint to make them with. Lengths on the table are in millimetres."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from tools.simulator.typefaces import CAP_HEIGHT

Colour = tuple[float, float, float]
INK_SAMPLES = 20


class Role(IntEnum):
    MAIN = 0
    INDEX = 1
    MARK = 2
    PILE = 3
    FACE = 4  # a face-up card as a whole
    DECOY = 5  # print that looks like a card's letter and is none


@dataclass(frozen=True)
class Imprint:
    """Something printed on a sprite, in the sprite's pixels."""

    text: str
    role: Role
    x: float
    y: float
    size: float
    angle: float
    ink: np.ndarray  # sample points, to tell how much of it shows
    part: "Imprint | None" = None  # what is left to read when the rest is covered


@dataclass(frozen=True)
class Sprite:
    image: np.ndarray  # BGRA
    scale: float  # pixels a millimetre
    glyphs: tuple[Imprint, ...] = ()
    thickness: float = 0.3
    flank: np.ndarray | None = None  # BGRA print on its sides, as a die has


def hsv(hue: float, saturation: float, value: float) -> Colour:
    pixel = np.array([[[hue % 1 * 360, saturation, value]]], np.float32)
    blue, green, red = (cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0] * 255).tolist()
    return blue, green, red


def any_colour(rng: np.random.Generator) -> Colour:
    return hsv(rng.random(), rng.uniform(0.2, 1), rng.uniform(0.2, 1))


def pale_colour(rng: np.random.Generator) -> Colour:
    return hsv(rng.choice([0.12, rng.random()]), rng.uniform(0, 0.5) ** 2, rng.uniform(0.86, 1))


def brightness(colour: Colour) -> float:
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]


def mixed(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return blue, green, red


def ink_for(rng: np.random.Generator, paper: Colour, coloured: bool) -> Colour:
    """A colour that a printer would put on that paper."""
    for _ in range(20 if coloured else 0):
        if abs(brightness(colour := any_colour(rng)) - brightness(paper)) > 65:
            return colour
    return hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0, 0.25)) if brightness(paper) > 125 else pale_colour(rng)


def sheet(width: float, height: float, colour: Colour) -> np.ndarray:
    paper = np.empty((max(2, round(height)), max(2, round(width)), 3), np.uint8)
    cv2.rectangle(paper, (0, 0), paper.shape[1::-1], colour, -1)
    return paper


def cut_out(paper: np.ndarray, radius: float) -> np.ndarray:
    """The paper as BGRA, with rounded corners."""
    height, width = paper.shape[:2]
    r = int(min(radius, (min(width, height) - 1) / 2))
    alpha = np.zeros((height, width), np.uint8)
    alpha[r : height - r] = alpha[:, r : width - r] = 255
    for centre in ((x, y) for x in (r, width - 1 - r) for y in (r, height - 1 - r)):
        cv2.circle(alpha, centre, r, 255, -1, cv2.LINE_AA)
    return np.dstack([paper, alpha])


def blend(paper: np.ndarray, paint: Colour | np.ndarray, mask: np.ndarray, left: int, top: int) -> None:
    """Paints through a mask whose top left lies at that place."""
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + mask.shape[1], paper.shape[1]), min(top + mask.shape[0], paper.shape[0])
    if x1 <= x0 or y1 <= y0:
        return
    window = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
    weight = mask[window].astype(np.float32) / 255
    coat = paint[window] if isinstance(paint, np.ndarray) else sheet(x1 - x0, y1 - y0, paint)[: y1 - y0, : x1 - x0]
    paper[y0:y1, x0:x1] = cv2.blendLinear(coat, paper[y0:y1, x0:x1], weight, 1 - weight)


def sized(ink: np.ndarray, size: float, *, stretch: float = 1, widest: float = np.inf) -> np.ndarray:
    """A typeface's ink with its capitals `size` pixels tall, squeezed where it would be too wide."""
    zoom = size / CAP_HEIGHT
    width = min(ink.shape[1] * zoom * stretch, widest)
    return cv2.resize(ink, (max(1, round(width)), max(1, round(ink.shape[0] * zoom))), interpolation=cv2.INTER_AREA)


def stamp(paper: np.ndarray, mask: np.ndarray, x: float, y: float, paint: Colour | np.ndarray) -> np.ndarray:
    """Prints a mask centred on a place, and gives sample points of its ink."""
    left, top = round(x - (mask.shape[1] - 1) / 2), round(y - (mask.shape[0] - 1) / 2)
    blend(paper, paint, mask, left, top)
    rows, columns = np.nonzero(mask >= mask.max() // 2)
    picks = np.linspace(0, len(rows) - 1, INK_SAMPLES).astype(int)
    return np.column_stack([columns[picks] + left, rows[picks] + top]).astype(np.float32)


def noise(rng: np.random.Generator, width: int, height: int, across: int, down: int) -> np.ndarray:
    """Smooth unit noise with that many bumps across and down."""
    bumps = rng.standard_normal((max(2, down), max(2, across)), np.float32)
    return cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC)
