"""One picture while it is being read, with the steps that single cards and rows share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

import numpy as np

from vision.cards import Box, Lettering
from vision.reading import labels
from vision.reading.crops import Pyramid
from vision.reading.deck import SeenDeck
from vision.reading.directions import facing_like_neighbours
from vision.reading.finder import Finder, Spot, zooms
from vision.reading.labels import ANGLE_BINS, FINDER_SIZE, LABELS
from vision.reading.namer import Glyph, Namer, Pose, plain_crops
from vision.reading.taught import TaughtLetters
from vision.signs import BUTTERFLY

HOPELESS = 0.025  # a place gets no second look if the finder and the first look together give it a smaller chance
LINE_DOUBT = 0.1  # of the namer's chance of nothing: it has learned to refuse words, and a tight row is like one
GRANTED = 0.7  # as the finder's score, to a letter that was looked for where one should be
MOST_ZOOM = 2.2
NARROWEST_PX = 8  # of a region
INDEX_BY_FINDER = 0.4  # its share in the chance that a glyph is an index; the rest is the namer's
MARK_LABELS, _MIRRORED = [LABELS.index(mark) for mark in labels.MARKS], LABELS.index(labels.MIRRORED)


@dataclass(frozen=True)
class Scan:
    pyramid: Pyramid
    lettering: Lettering
    finder: Finder
    namer: Namer
    deck: SeenDeck
    taught: TaughtLetters | None

    def spots(self, region: Box, letter_size: float | None) -> list[Spot]:
        """At the scale of letters of that height, or else at every scale."""
        left, top = max(0, int(region[0])), max(0, int(region[1]))
        part = self.pyramid.image[top : max(top, int(region[3])), left : max(left, int(region[2]))]
        if min(part.shape[:2]) < NARROWEST_PX:
            return []
        levels = [min(FINDER_SIZE / letter_size, MOST_ZOOM)] if letter_size else zooms(*part.shape[1::-1])
        return [spot._replace(x=spot.x + left, y=spot.y + top) for spot in self.finder.find(part, levels)]

    def study(self, poses: Sequence[Pose]) -> list[Glyph]:
        return self.namer.study(self.pyramid, poses)

    def named(self, spots: list[Spot], hopeless: float = HOPELESS) -> list[Glyph]:
        glances = self.namer.look(self.pyramid, [Pose(spot.centre, spot.size, 0) for spot in spots])
        hopeful = [
            (spot, glance)
            for spot, glance in zip(spots, glances, strict=True)
            if self.taught or spot.score * (1 - glance.chances[0]) > hopeless
        ]
        studied = iter(self.study([glance.upright for _, glance in hopeful if not glance.is_final]))
        named = []
        for spot, glance in hopeful:
            glyph = glance if glance.is_final else next(studied)
            is_index = (1 - INDEX_BY_FINDER) * glyph.is_index + INDEX_BY_FINDER * (spot.kind == labels.INDEX)
            named.append(glyph.but(found=spot.score, is_index=is_index))
        return named

    def settled(self, glyphs: list[Glyph], beside: Sequence[Glyph] = ()) -> list[Glyph]:
        """With what the deck, the neighbours and the taught letters add to each glyph's own looks."""
        printed = _printed(self.lettering)
        restricted = _in_line if self.lettering.in_line else _on_its_own
        glyphs = [restricted(glyph, glyph.joint * printed) for glyph in self.deck.in_one_case(glyphs)]
        glyphs = facing_like_neighbours(glyphs, beside, in_line=self.lettering.in_line, small=self.deck.is_small)
        if not self.taught or not glyphs:
            return glyphs
        crops = plain_crops(self.pyramid, [glyph.upright for glyph in glyphs])
        return self.taught.revise(glyphs, crops, self.namer.embed(crops))


def around(letters: Sequence[Pose | Spot], heights: float) -> Box:
    places, margin = (
        np.array([letter.centre for letter in letters]),
        heights * median(letter.size for letter in letters),
    )
    left, top, right, bottom = map(int, (*places.min(axis=0) - margin, *places.max(axis=0) + margin))
    return left, top, right, bottom


@cache
def _printed(lettering: Lettering) -> np.ndarray:
    """For each label, whether such a deck prints it."""
    signs = (*(() if lettering.in_line else labels.PAIRS), *[BUTTERFLY] * lettering.butterflies)
    return np.where(np.isin(LABELS, (*labels.CAPITALS, *signs)), 1, 1e-6)[:, None]


def _in_line(glyph: Glyph, printed: np.ndarray) -> Glyph:
    printed[0] = glyph.joint[0] * LINE_DOUBT + glyph.joint[MARK_LABELS].sum(axis=0)
    printed[0] += 0.02 * glyph.chances[0] * (1 - glyph.chance / glyph.chances[1:].sum())  # no letter stands out
    return glyph.with_joint(printed / printed.sum()).but(endless=0)  # a strip has no end near its characters


def _on_its_own(glyph: Glyph, printed: np.ndarray) -> Glyph:
    """What the deck does not print is no card; but a letter that looks mirrored, alone among many, is a letter."""
    printed[1:] *= 1 + 0.5 * glyph.chances[_MIRRORED] / (printed[1:].sum() + 0.02)
    printed[0] = max(1e-9, 1 - printed[1:].sum()) / ANGLE_BINS
    return glyph.with_joint(printed)
