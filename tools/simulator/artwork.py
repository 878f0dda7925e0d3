"""What is printed on cards besides their letters."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.simulator import photographs
from tools.simulator.sprites import Colour, any_colour, blend, hsv, mixed, noise, sheet, stamp

Motif = Callable[[np.random.Generator, np.ndarray, Colour], None]


def line(paper: np.ndarray, points: np.ndarray, colour: Colour, width: float, closed: bool = False) -> None:
    cv2.polylines(paper, [np.round(points * 8).astype(np.int32)], closed, colour, max(1, round(width)), cv2.LINE_AA, 3)


def patch(paper: np.ndarray, points: np.ndarray, colour: Colour) -> None:
    cv2.fillPoly(paper, [np.round(points * 8).astype(np.int32)], colour, cv2.LINE_AA, 3)


def ring(count: int, turns: float = 1, phase: float = 0) -> np.ndarray:
    angles = phase + np.arange(count) * 2 * np.pi * turns / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def extent(paper: np.ndarray) -> np.ndarray:
    return np.array(paper.shape[1::-1], float)


def border(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    inset = size[0] * rng.uniform(0, 0.09)
    corners = size / 2 + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (size / 2 - inset)
    line(paper, corners, colour, size[0] * rng.uniform(0.008, 0.07), closed=True)


def halo(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    radii = (size if rng.random() < 0.6 else size[[0, 0]]) * rng.uniform(0.38, 0.48)
    line(paper, size / 2 + ring(rng.choice([4, 6, 40, 40])) * radii, colour, size[0] * rng.uniform(0.01, 0.05), True)


def swirl(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    radii = np.linspace(rng.uniform(0, 0.3), rng.uniform(0.4, 0.7), 160)[:, None]
    radii = radii * (size if rng.random() < 0.5 else size[0])
    path = size / 2 + ring(160, rng.uniform(1.5, 6) * rng.choice([-1, 1]), rng.uniform(0, 6)) * radii
    line(paper, path, colour, size[0] * rng.uniform(0.01, 0.06))


def facets(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size, clear = extent(paper), rng.uniform(0, 0.36)
    step = size[0] / rng.integers(3, 8)
    base = tuple(paper[paper.shape[0] // 2, paper.shape[1] // 2].tolist())
    for x in np.arange(0, size[0], step):
        for y in np.arange(0, size[1], step):
            if abs(y + step / 2 - size[1] / 2) >= clear * size[1]:
                square = np.array([[x, y], [x + step, y], [x + step, y + step], [x, y + step]])
                patch(paper, np.delete(square, rng.integers(4), axis=0), mixed(base, colour, rng.uniform(0.3, 1)))


def ruling(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    width, height = extent(paper)
    slope, weight = rng.choice([0, 0, width]), rng.choice([1, 1, width / 25])
    for y in np.arange(-slope, height, height / rng.uniform(6, 16)):
        line(paper, np.array([[0, y], [width, y + slope]]), colour, weight)


def confetti(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    for place in rng.random((rng.integers(6, 40), 2)) * size:
        patch(paper, place + ring(rng.choice([3, 5, 12])) * size[0] * rng.uniform(0.02, 0.08), colour)


def scenery(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    height, width = paper.shape[:2]
    share = rng.uniform(0.2, 0.55)
    cv2.addWeighted(paper, 1 - share, photographs.snapshot(rng, width, height), share, 0, dst=paper)


def rays(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    tips = size / 2 + ring(2 * int(rng.integers(5, 12))) * size[1]
    for first, second in zip(tips[::2], tips[1::2], strict=True):
        patch(paper, np.array([size / 2, first, second]), colour)


def waves(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    width, height = extent(paper)
    x = np.linspace(0, width, 40)
    for y in np.arange(0, height, height / rng.uniform(4, 9)):
        line(paper, np.column_stack([x, y + np.sin(x / width * 12) * width / 20]), colour, width / 40)


def contours(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    """Bands of a random field around the centre: rings, petals, stripes, checks, marbling and all between."""
    height, width = paper.shape[:2]
    ys, xs = (np.mgrid[:height, :width] - np.array([[[height / 2]], [[width / 2]]])).astype(np.float32) / width
    lean, bearing = rng.uniform(0, np.pi), np.arctan2(ys, xs)
    fields = [
        np.hypot(xs, ys) * rng.uniform(15, 70),
        bearing * rng.integers(3, 18),
        (xs * np.cos(lean) + ys * np.sin(lean)) * rng.uniform(15, 70),
        (abs(xs) + abs(ys)) * rng.uniform(15, 50),
        noise(rng, width, height, 5, 7) * rng.uniform(1, 5),
        np.sin(bearing * rng.integers(4, 10)) * rng.uniform(1, 3),
    ]
    first, second = (np.asarray(fields[k]) for k in rng.choice(len(fields), 2, replace=False))
    wave = np.sin(first) * np.sin(second) if rng.random() < 0.3 else np.sin(first + second * rng.integers(2))
    mask = np.clip((wave - rng.uniform(-0.2, 0.85)) * rng.choice([1.5, 6]), 0, 1) * 255
    blend(paper, colour, mask.astype(np.uint8), 0, 0)


def collage(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    size = extent(paper)
    for _ in range(rng.integers(3, 12)):
        shape = rng.random(2) * size + ring(rng.choice([3, 4, 24]), phase=rng.uniform(0, 6)) * size * rng.uniform(
            0.1, 0.5
        )
        if rng.random() < 0.5:
            patch(paper, shape, mixed(colour, tuple(paper[2, 2].tolist()), rng.random()))
        else:
            line(paper, shape, colour, size[0] * rng.uniform(0.01, 0.04), closed=True)


def scales(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    width, height = extent(paper)
    step = width / rng.uniform(3, 7)
    for row, y in enumerate(np.arange(0, height, step / 2)):
        for x in np.arange(row % 2 * step / 2, width + step, step):
            line(paper, ring(12, 0.55) * step / 2 + np.array([x, y]), colour, width / 50)


def bricks(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    width, height = extent(paper)
    step = width / rng.uniform(2, 5)
    for row, y in enumerate(np.arange(0, height, step / 2)):
        for x in np.arange(-(row % 2) * step / 2, width, step):
            patch(paper, np.array([[0, 0], [0.9, 0], [0.9, 0.4], [0, 0.4]]) * step + np.array([x, y]), colour)


MOTIFS: tuple[Motif, ...] = (
    *(border, halo, halo, swirl, swirl, facets, ruling, confetti, scenery, scenery),
    *(rays, waves, contours, contours, contours, contours, collage, collage),
)
HELD_OUT_MOTIFS: tuple[Motif, ...] = (scales, bricks)


def braid(rng: np.random.Generator, paper: np.ndarray, start: np.ndarray, end: np.ndarray) -> None:
    width = paper.shape[1] * 0.028
    line(paper, np.array([start, end]), hsv(0, 0, rng.uniform(0.1, 0.3)), width * 1.3)
    colours = [any_colour(rng) for _ in range(2)]
    for k, place in enumerate(np.linspace(start, end, int(np.linalg.norm(end - start) / width / 1.5) + 2)):
        line(paper, place + np.array([[-0.3, -0.3], [0.3, 0.3]]) * width, colours[k % 2], width / 2)
    line(paper, start + ring(12) * width, hsv(0, 0, 0.2), width * 0.7, closed=True)


def illuminate(rng: np.random.Generator, paper: np.ndarray, letter: np.ndarray) -> None:
    """An initial as a medieval book has it, too overgrown to be read."""
    margin = letter.shape[0] // 3
    mask = np.pad(letter, margin)
    rows, columns = np.nonzero(mask)
    for pick in rng.integers(len(rows), size=rng.integers(2, 7) if len(rows) else 0):
        curl = ring(30, rng.uniform(0.8, 2), rng.uniform(0, 6)) * np.linspace(1, 0.1, 30)[:, None]
        curl *= margin * rng.uniform(0.2, 0.6)
        line(mask, curl - curl[0] + (columns[pick], rows[pick]), (255, 255, 255), margin * rng.uniform(0.08, 0.25))
    height, width = mask.shape
    fill = sheet(width, height, any_colour(rng))
    for place in rng.random((50, 2)) * (width, height):
        spot = place + ring(rng.choice([4, 10])) * margin * rng.uniform(0.1, 0.7)
        patch(fill, spot, any_colour(rng))
        line(fill, spot, (30, 30, 30), 1, closed=True)
    for pick in rng.integers(len(rows), size=rng.integers(5) if len(rows) else 0):
        place, radius = rng.normal((columns[pick], rows[pick]), margin * 0.3), margin * rng.uniform(0.15, 0.5)
        patch(mask, place + ring(16) * radius, (255, 255, 255))
        patch(fill, place + ring(16) * radius, any_colour(rng))
        line(fill, place + ring(40, rng.uniform(1, 3)) * np.linspace(radius, 0, 40)[:, None], (30, 30, 30), 1)
    if rng.random() < 0.5:  # old paint is duller
        fill = cv2.addWeighted(fill, 0.4, sheet(width, height, hsv(rng.random(), 0.6, rng.uniform(0.3, 0.8))), 0.6, 0)
    x, y = extent(paper) / 2
    stamp(paper, cv2.dilate(mask, np.ones((3, 3), np.uint8), iterations=1 + margin // 20), x, y, (35, 30, 30))
    stamp(paper, mask, x, y, fill)


def drawing(paper: np.ndarray, code: int, x: float, y: float, size: float) -> bool:
    """Prints an emoji, and says whether the font for it was there."""
    if (picture := photographs.emoji(code)) is None:
        return False
    small = cv2.resize(picture, (max(2, round(size)),) * 2, interpolation=cv2.INTER_AREA)
    blend(paper, np.ascontiguousarray(small[..., :3]), small[..., 3], round(x - size / 2), round(y - size / 2))
    return True


def butterfly(rng: np.random.Generator, paper: np.ndarray, x: float, y: float, size: float, ink: Colour) -> None:
    if rng.random() < 0.12 and drawing(paper, photographs.BUTTERFLY_EMOJI, x, y, size * 1.15):
        return
    centre, hollow, edged = np.array([x, y]), rng.random() < 0.2, rng.random() < 0.4
    colour = ink if rng.random() < 0.3 else hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.55, 0.95))
    hind = colour if rng.random() < 0.6 else any_colour(rng)
    wings = [
        ((0.2, 0.24), (0.2, 0.24), -rng.uniform(0, 0.9), hind),
        ((0.26, -0.17), (0.25, 0.32), rng.uniform(0, 0.9), colour),
    ]
    corners, spotted = rng.choice([3, 20, 20, 20, 20]), rng.random() < 0.5
    for place, radii, lean, paint in wings:
        turn = np.array([[np.cos(lean), np.sin(lean)], [-np.sin(lean), np.cos(lean)]])
        wing = (ring(corners, phase=np.pi) * radii * rng.uniform(0.8, 1.15, 2)) @ turn + place
        for side in (np.array([size, size]), np.array([-size, size])):
            if not hollow:
                patch(paper, centre + wing * side, paint)
            if hollow or edged:
                line(paper, centre + wing * side, paint if hollow else ink, size * 0.05, closed=True)
            if spotted:
                patch(paper, centre + (ring(10) * 0.07 + place) * side, (235, 235, 235))
    line(paper, centre + np.array([[0, -0.28], [0, 0.36]]) * size, ink, size * rng.uniform(0.04, 0.13))
    if rng.random() < 0.7:
        line(paper, centre + np.array([[-0.16, -0.56], [0, -0.25], [0.16, -0.56]]) * size, ink, size * 0.03)
