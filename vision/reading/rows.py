"""A closer look at the characters of a row, where tight neighbours pull the finder off their centres."""

from dataclasses import replace

import numpy as np

from vision.reading.crops import Pyramid, axes
from vision.reading.labels import PAIRS
from vision.reading.namer import Glyph, Namer, Pose

HALF = 0.48  # letter heights from the middle of a printed pair to each of its letters
NUDGES = (-0.25, 0, 0.25)  # letter heights along the row
SURE = 0.9
NEAR = 6  # letter heights from a sure character


def _along(pose: Pose, heights: float) -> Pose:
    return replace(pose, centre=pose.centre + axes(pose.size, pose.angle)[:, 0] * heights)


def with_pairs_split(namer: Namer, pyramid: Pyramid, glyphs: list[Glyph]) -> list[Glyph]:
    """Two close characters may look like one card's QU or TH."""
    pairs = [glyph for glyph in glyphs if glyph.label in PAIRS and glyph.chance > 0.3]
    parts = namer.study(pyramid, [_along(pair.upright, side) for pair in pairs for side in (-HALF, HALF)])
    return [glyph for glyph in glyphs if glyph not in pairs] + [replace(part, found=0.6) for part in parts]


def centred(namer: Namer, pyramid: Pyramid, glyphs: list[Glyph]) -> list[Glyph]:
    """Doubtful characters, read again at their sure neighbours' size and a little to either side."""
    sure = [glyph.pose for glyph in glyphs if glyph.chance > SURE and len(glyph.label) == 1]
    if not sure:
        return glyphs
    places = np.array([pose.centre for pose in sure])
    settled = []
    for glyph in glyphs:
        distances = np.linalg.norm(places - glyph.pose.centre, axis=1)
        size = float(np.median([sure[k].size for k in distances.argsort()[:3]]))
        fits = 0.7 < glyph.pose.size / size < 1.5 and 0.6 < distances.min() / size < NEAR
        if fits and glyph.chance < SURE and glyph.found > 0.4:
            looks = namer.look(pyramid, [_along(replace(glyph.upright, size=size), nudge) for nudge in NUDGES])
            best = max(looks, key=lambda look: look.chance * (len(look.label) == 1))
            glyph = replace(best, found=glyph.found) if best.chance > glyph.chance else glyph
        settled.append(glyph)
    return settled
