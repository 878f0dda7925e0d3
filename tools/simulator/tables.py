"""Table tops: wood, felt, laminate, cloths and stone."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.simulator import artwork, photographs
from tools.simulator.sprites import Colour, any_colour, hsv, mixed, noise, pale_colour, sheet

Surface = Callable[[np.random.Generator, int], np.ndarray]  # a square picture of that many pixels


def _shaded(colour: Colour, shade: np.ndarray) -> np.ndarray:
    return cv2.merge([cv2.convertScaleAbs(np.maximum(shade, 0), alpha=channel) for channel in colour])


def wood(rng: np.random.Generator, side: int) -> np.ndarray:
    rings = np.linspace(0, rng.uniform(40, 260), side, dtype=np.float32)[:, None]
    rings = rings + noise(rng, side, side, 4, 9) * np.float32(rng.uniform(1, 7))
    shade = 1 + np.sin(rings) * np.float32(rng.uniform(0.01, 0.12)) + noise(rng, side, side, 14, side // 2) * 0.05
    top = _shaded(hsv(rng.uniform(0.03, 0.11), rng.uniform(0.3, 0.85), rng.uniform(0.22, 0.85)), shade)
    for y in rng.integers(side, size=rng.integers(4)):
        top[y : y + 2] //= 2
    for place in rng.random((rng.choice([0, 0, 8, 40]), 2)) * side:
        scratch = place + np.cumsum(rng.normal(0, side / 70, (4, 2)), axis=0)
        artwork.line(top, scratch, hsv(0.08, 0.3, rng.random()), rng.uniform(1, 3))
    return top


def felt(rng: np.random.Generator, side: int) -> np.ndarray:
    grain, folds = side // int(rng.integers(1, 6)), rng.integers(3, 16, 2)
    shade = 1 + noise(rng, side, side, grain, grain) * np.float32(rng.uniform(0.1, 0.5) ** 2)
    shade += noise(rng, side, side, folds[0], folds[1]) * np.float32(rng.uniform(0, 0.14))
    return _shaded(hsv(rng.choice([0.38, rng.random()]), rng.uniform(0, 0.9), rng.uniform(0.05, 0.6)), shade)


def laminate(rng: np.random.Generator, side: int) -> np.ndarray:
    return _shaded(pale_colour(rng), 0.96 + noise(rng, side, side, side // 4, side // 4) * 0.01)


def gingham(rng: np.random.Generator, side: int) -> np.ndarray:
    stripes = (np.arange(side) * 2 * rng.integers(4, 22) // side % 2).astype(np.float32)
    share = (stripes[:, None] + stripes[None, :] * rng.choice([1, 1, 1, 0])) / 2
    pale, dye = pale_colour(rng), any_colour(rng)
    return cv2.merge([(a + (b - a) * share).astype(np.uint8) for a, b in zip(pale, dye, strict=True)])


def patterned(rng: np.random.Generator, side: int) -> np.ndarray:
    top = sheet(side, side, base := pale_colour(rng) if rng.random() < 0.6 else any_colour(rng))
    colours, step = [any_colour(rng), any_colour(rng), base], side / rng.integers(5, 14)
    shape, jitter, hollow = artwork.ring(rng.choice([3, 4, 6, 24, 24, 24])), rng.choice([0, 0.2]), rng.random() < 0.6
    for x in np.arange(step / 2, side, step):
        for y in np.arange(step / 2, side, step):
            centre, radius = rng.normal((x, y), jitter * step), step * (0.3 + rng.uniform(-1, 0.5) * jitter)
            artwork.patch(top, centre + shape * radius, colours[rng.integers(2)])
            if hollow:
                inner = mixed(base, colours[rng.integers(3)], rng.random())
                artwork.patch(top, centre + shape * radius * rng.uniform(0.3, 0.8), inner)
    return top


def pictured(rng: np.random.Generator, side: int) -> np.ndarray:
    return photographs.snapshot(rng, side, side)


PORTABLE: tuple[Surface, ...] = (wood, wood, wood, felt, felt, laminate, laminate, gingham, patterned)
ALL: tuple[Surface, ...] = (*PORTABLE, pictured, pictured)
