"""Cloths, knitwear and hair, whose folds, stitches and curls can look like letters."""

import cv2
import numpy as np

from tools.simulator import artwork
from tools.simulator.patterns import wallpaper
from tools.simulator.sprites import Sprite, any_colour, cut_out, hsv, mixed, noise, pale_colour, sheet
from tools.simulator.typefaces import PORTABLE, Families


def _creased(rng: np.random.Generator, cloth: np.ndarray, depth: float) -> np.ndarray:
    """With folds that bend its pattern and shade it."""
    height, width = cloth.shape[:2]
    folds = noise(rng, width, height, *rng.integers(3, 11, 2).tolist())
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    cloth = cv2.remap(
        cloth, xs + folds * 14 * depth, ys - folds * 9 * depth, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    shade = cv2.convertScaleAbs(1 - depth + depth * np.minimum(abs(folds) * rng.uniform(1, 4), 1), alpha=255)
    return cv2.multiply(cloth, cv2.merge([shade] * 3), scale=1 / 255)


def tablecloth(rng: np.random.Generator, side: int) -> np.ndarray:
    """In a strong colour, perhaps with a small print."""
    colour = hsv(rng.choice([0, rng.random()]), rng.uniform(0.6, 1), rng.uniform(0.35, 0.95))
    cloth = sheet(side, side, colour)
    for _ in range(rng.integers(3)):
        wallpaper(rng, cloth, mixed(colour, pale_colour(rng) if rng.random() < 0.5 else any_colour(rng), rng.random()))
    return _creased(rng, cloth, rng.uniform(0, 0.4))


def knitwear(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """A sleeve, in rows of V-shaped stitches."""
    colour, stitch = any_colour(rng) if rng.random() < 0.7 else pale_colour(rng), int(rng.integers(6, 22))
    cell = sheet(stitch, stitch, mixed(colour, (0, 0, 0), rng.uniform(0.3, 0.8)))
    for drop in (-1, 0, 1):
        artwork.line(cell, np.array([(0.1, drop), (0.5, drop + 0.8), (0.9, drop)]) * stitch, colour, stitch * 0.33)
    cloth = np.ascontiguousarray(np.tile(cell, (400 // stitch, 200 // stitch, 1)))
    if rng.random() < 0.4:
        wallpaper(rng, cloth, any_colour(rng))
    return Sprite(cut_out(_creased(rng, cloth, rng.uniform(0.2, 0.6)), 60), rng.uniform(1, 2.2))


def hair(rng: np.random.Generator, families: Families = PORTABLE) -> Sprite:
    """Of someone who leans into view, with strands that stray over the table."""
    colour = hsv(rng.uniform(0.04, 0.12), rng.uniform(0.1, 0.8), rng.uniform(0.08, 0.75))
    paper, alpha, curl = sheet(360, 360, colour), np.zeros((360, 360), np.uint8), rng.choice([0.04, 0.12, 0.4])
    artwork.patch(alpha, 180 + artwork.ring(24) * 105, (255, 255, 255))
    for way in artwork.ring(130):
        heading = np.arctan2(way[1], way[0]) + np.cumsum(np.repeat(rng.normal(0, curl, 4), 7))
        strand = 180 + way * rng.uniform(0, 70) + 4 * np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), 0)
        pen = rng.uniform(1, 4)
        artwork.line(
            paper, strand, mixed(colour, (0, 0, 0) if rng.random() < 0.6 else (200, 220, 240), rng.random() / 2), pen
        )
        artwork.line(alpha, strand, (255, 255, 255), pen)
    return Sprite(np.dstack([paper, alpha]), rng.uniform(1, 1.8))
