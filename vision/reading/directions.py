"""Settles M or W, N or Z and their like by the way the neighbouring cards face."""

from collections.abc import Sequence

import numpy as np

from vision.cards import SURE
from vision.reading.labels import ANGLE_BINS
from vision.reading.namer import BIN, Glyph
from vision.signs import TURN_ALIKE

NEIGHBOURS = 3
AGREEING = 50  # degrees
SMALL_TURN_ALIKE = TURN_ALIKE.union("BDLPQU")  # in a deck of small letters
FLOOR = 0.004  # even at the tidiest table a card may lie the other way round
ONE_WAY = 35  # degrees to either side
AXIS_FOUND = 0.6  # the finder's score
WORTH_TURNING = 0.05  # the chance of the best letter
_ANGLES = np.arange(ANGLE_BINS) * BIN


def _is_pointer(glyph: Glyph, turn_alike: frozenset[str]) -> bool:
    """Whether it shows beyond doubt which way is up."""
    if glyph.chance < SURE or glyph.label in turn_alike:
        return False
    apart = (_ANGLES - glyph.turn + 180) % 360 - 180
    return bool(glyph.joint[glyph.best, abs(apart) < ONE_WAY].sum() > SURE)


def _shows_axis(glyph: Glyph) -> bool:
    """Whether it shows which way is up or down, as H does, or what is either M or W."""
    apart = (_ANGLES - glyph.turn + 90) % 180 - 90
    return bool(glyph.found > AXIS_FOUND and glyph.joint[1:, abs(apart) < ONE_WAY].sum() > SURE)


def facing_like_neighbours(glyphs: list[Glyph], beside: Sequence[Glyph], *, in_line: bool, small: bool) -> list[Glyph]:
    """Neighbours count as far as cards agree with theirs: fully in a spiral or row, not among spilt tiles."""
    pointers = [glyph for glyph in (*glyphs, *beside) if _is_pointer(glyph, SMALL_TURN_ALIKE if small else TURN_ALIKE)]
    period = 360 if pointers else 180  # degrees
    if not glyphs or not (pointers := pointers or [glyph for glyph in glyphs if _shows_axis(glyph)]):
        return glyphs
    places = np.array([glyph.pose.centre for glyph in pointers])
    angles = np.array([glyph.upright.angle for glyph in pointers])
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, : min(2, len(pointers))][:, -1]
    agreeing = (abs((angles - angles[nearest] + period / 2) % period - period / 2) < AGREEING).sum() * (
        len(pointers) > 1
    )
    by_chance = 2 * AGREEING / period
    order = (
        1.0 if in_line else float(np.clip(((agreeing + 0.8) / (len(pointers) + 1) - by_chance) / (1 - by_chance), 0, 1))
    )
    stray = max(FLOOR, (1 - order) ** 2)
    centres = np.array([glyph.pose.centre for glyph in glyphs])
    sizes, turns = np.array([(glyph.pose.size, glyph.pose.angle) for glyph in glyphs]).T
    distances = np.linalg.norm(centres[:, None] - places, axis=2) / sizes[:, None]
    near = distances.argsort(axis=1)[:, : NEIGHBOURS + 1]
    distances = np.take_along_axis(distances, near, axis=1)
    weights = np.where(distances > 0.5, distances, np.inf) ** -2.0  # nearer is the glyph itself
    along = np.cos(np.radians((turns[:, None] - angles[near])[..., None] + _ANGLES))
    pulls = np.exp((10 if in_line else 5) * ((along if period == 360 else abs(along)) - 1))
    priors = (weights[..., None] * pulls).sum(axis=1) + 1e-30
    priors = stray + (1 - stray) * priors / priors.mean(axis=1, keepdims=True)
    return [
        glyph.weighed(prior) if glyph.chance > WORTH_TURNING else glyph
        for glyph, prior in zip(glyphs, priors, strict=True)
    ]
