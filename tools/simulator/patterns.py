"""Bold artwork that fills a card from edge to edge, as the decks of boxed games have."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.simulator import artwork, photographs
from tools.simulator.sprites import Colour, blend, noise, sheet

# From places on the card, in card widths from its middle, to a wave between -1 and 1.
Pattern = Callable[[np.random.Generator, np.ndarray, np.ndarray], np.ndarray]


def _leaning(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lean = rng.choice([0, np.pi / 2, np.pi / 4, -np.pi / 4, rng.uniform(0, np.pi), rng.uniform(0, np.pi)])
    return xs * np.cos(lean) + ys * np.sin(lean), ys * np.cos(lean) - xs * np.sin(lean)


def sunburst(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    ys = ys - rng.choice([0, 0, 0, rng.uniform(-0.8, 0.8)])
    twist = rng.choice([0, 0, rng.normal(0, 18)])
    return np.sin(np.arctan2(ys, xs) * rng.integers(5, 22) + np.hypot(xs, ys) * twist + rng.uniform(0, 6))


def whirl(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Rings, or a spiral with some arms."""
    return np.sin(np.hypot(xs, ys) * rng.uniform(18, 70) + np.arctan2(ys, xs) * rng.integers(-4, 5) + rng.uniform(0, 6))


def stripes(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    across, along = _leaning(rng, xs, ys)
    bend = np.arcsin(np.sin(along * rng.uniform(10, 30))) * rng.choice([0, 0, 0, rng.uniform(0.5, 2.5)])
    return np.sin(across * rng.uniform(16, 75) + bend + rng.uniform(0, 6))


def checks(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    first, second = np.sin(np.array(_leaning(rng, xs, ys)) * rng.uniform(12, 45) + rng.uniform(0, 6))
    return (first * second, (first + second) * 0.8 - 0.5, np.maximum(first, second) - 0.7)[rng.integers(3)]


def marbling(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    bumps = int(rng.integers(3, 10))
    return np.sin(noise(rng, xs.shape[1], xs.shape[0], bumps, bumps * 3 // 2) * rng.uniform(1, 5))


def frames(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Squares, diamonds or petals, one within another."""
    across, along = _leaning(rng, xs, ys)
    petals = np.hypot(xs, ys) * (1 + rng.uniform(0.08, 0.3) * np.sin(np.arctan2(ys, xs) * rng.integers(4, 10)))
    return np.sin((petals if rng.random() < 0.5 else np.maximum(abs(across), abs(along))) * rng.uniform(18, 60))


def picture(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    grey = photographs.snapshot(rng, xs.shape[1], xs.shape[0])[..., 1].astype(np.float32)
    return (grey - grey.mean()) / (grey.std() + 5) * 0.25


def honeycomb(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    pitch = rng.uniform(20, 45)
    waves = [np.cos((xs * np.cos(lean) + ys * np.sin(lean)) * pitch) for lean in np.arange(3) * np.pi / 3]
    return np.sum(waves, axis=0) / 2 + 0.2


def of_motifs(motifs: tuple[artwork.Motif, ...]) -> Pattern:
    def pattern(rng: np.random.Generator, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        paper = sheet(xs.shape[1], xs.shape[0], (0, 0, 0))
        motifs[rng.integers(len(motifs))](rng, paper, (255, 255, 255))
        return paper[..., 0] / 127.5 - 1

    return pattern


PATTERNS: tuple[Pattern, ...] = (
    *(sunburst, sunburst, sunburst, whirl, whirl, whirl, stripes, stripes, stripes),
    *(checks, checks, marbling, frames, picture, of_motifs(artwork.MOTIFS), of_motifs(artwork.MOTIFS)),
)
HELD_OUT_PATTERNS: tuple[Pattern, ...] = (honeycomb, of_motifs(artwork.HELD_OUT_MOTIFS))


def printed(rng: np.random.Generator, pattern: Pattern, width: int, height: int) -> np.ndarray:
    """The mask through which a pattern is printed."""
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    wave = pattern(rng, xs / width - 0.5, (ys - height / 2) / width)
    level = rng.choice([0, 0, rng.uniform(-0.4, 0.6)])
    return cv2.convertScaleAbs(np.clip((wave - level) * 2 + 0.5, 0, 1).astype(np.float32), alpha=255)


def wallpaper(rng: np.random.Generator, paper: np.ndarray, colour: Colour) -> None:
    """One small random figure, repeated on a slanting lattice."""
    height, width = paper.shape[:2]
    side, figure = 48, np.zeros((48, 48), np.uint8)
    for _ in range(rng.integers(1, 4)):
        outline = artwork.ring(rng.choice([2, 3, 4, 5, 20, 20]), phase=rng.choice([0, np.pi / 4, rng.uniform(0, 6)]))
        outline = side * (rng.normal(0.5, rng.choice([0, 0.2]), 2) + outline * rng.uniform(0.15, 0.6))
        if len(outline) > 2 and rng.random() < 0.45:
            artwork.patch(figure, outline, (255, 255, 255))
        else:
            artwork.line(figure, outline, (255, 255, 255), rng.uniform(2, 8), closed=True)
    step = max(4, round(min(width, height) / rng.uniform(3, 13)))
    figure = cv2.resize(figure, (step, step), interpolation=cv2.INTER_AREA).astype(np.uint8)
    lattice = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 45, rng.uniform(0, 90)]), 1)
    lattice[0] += lattice[1] * rng.choice([0, 0, rng.uniform(-0.4, 0.4)])
    mask = cv2.warpAffine(figure, lattice, (width, height), borderMode=cv2.BORDER_WRAP)
    blend(paper, colour, 255 - mask if rng.random() < 0.25 else mask, 0, 0)
