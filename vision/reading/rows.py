"""Reads characters that stand in a line, where close neighbours pull the finder off their centres, and their marks."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.cards import SURE, Mark
from vision.reading import grouping
from vision.reading.crops import axes
from vision.reading.finder import Spot
from vision.reading.labels import FINDER_SIZE, MARK, PAIRS
from vision.reading.namer import Glyph, Pose
from vision.reading.scan import HOPELESS, LINE_DOUBT, MARK_LABELS, Scan, around
from vision.reading.words import line_length

HALF = 0.48  # letter heights from the middle of a printed pair to each of its letters
NUDGES = (-0.25, 0, 0.25)  # letter heights along the row
NEAR = 6  # letter heights from a sure character
POSSIBLE = -1.0  # log-odds that a character lies there
MARK_ZOOM_PX = 27  # the height of the letters at which their marks are looked for
MARK_REACH = (0.6, 2.2)  # letter heights from the nearest character
ONE_MARK = 0.6  # letter heights within which two looks are at the same mark
HALF_MARK = 1.05  # its own heights; a mark that is no wider is half covered
LIKELY_MARK = 0.55
MAYBE_PAIR = 0.3  # its chance
ROW_SIZES = (0.7, 1.5)  # of its neighbours'
NEXT_SLOT = 0.6  # letter heights, at least
WORTH_CENTRING = 0.4  # the finder's score
PARTS_OF_A_MARK = 1.5  # their own heights apart
BETWEEN_TWO = 0.25  # letter heights from the middle of the character above


def glyphs_at(scan: Scan, spots: list[Spot]) -> list[Glyph]:
    return _centred(scan, _with_pairs_split(scan, scan.named(spots, HOPELESS * LINE_DOUBT)))


def characters_among(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    likely = [glyph for glyph in scan.settled(glyphs) if grouping.presence(glyph) > POSSIBLE]
    return grouping.of_one_deck(grouping.distinct(likely))


def _with_pairs_split(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    """Two close characters may look like one card's QU or TH."""
    pairs = [glyph for glyph in glyphs if glyph.label in PAIRS and glyph.chance > MAYBE_PAIR]
    parts = scan.study([pair.upright.along(side) for pair in pairs for side in (-HALF, HALF)])
    return [glyph for glyph in glyphs if glyph not in pairs] + [replace(part, found=0.6) for part in parts]


def _centred(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    """Doubtful characters, read again at their sure neighbours' size and a little to either side."""
    sure = [glyph.pose for glyph in glyphs if glyph.chance > SURE and len(glyph.label) == 1]
    if not sure:
        return glyphs
    places = np.array([pose.centre for pose in sure])
    settled = []
    for glyph in glyphs:
        distances = np.linalg.norm(places - glyph.pose.centre, axis=1)
        size = float(np.median([sure[k].size for k in distances.argsort()[:3]]))
        fits = ROW_SIZES[0] < glyph.pose.size / size < ROW_SIZES[1] and NEXT_SLOT < distances.min() / size < NEAR
        if fits and glyph.chance < SURE and glyph.found > WORTH_CENTRING:
            looks = scan.namer.look(scan.pyramid, [replace(glyph.upright, size=size).along(nudge) for nudge in NUDGES])
            best = max(looks, key=lambda look: look.chance * (len(look.label) == 1))
            glyph = replace(best, found=glyph.found) if best.chance > glyph.chance else glyph
        settled.append(glyph)
    return settled


def _mark_chance(look: Glyph) -> float:
    return float(look.chances[MARK_LABELS].sum())


def marks_under(scan: Scan, row: list[Glyph]) -> tuple[Mark, ...]:
    """Those that the finder saw. They show how this deck prints its marks, so every other place gets a look too."""
    places, size = np.array([glyph.pose.centre for glyph in row]), float(np.median([glyph.pose.size for glyph in row]))

    def above(place: np.ndarray) -> Pose:
        return row[np.linalg.norm(places - place, axis=1).argmin()].upright

    def is_new(place: np.ndarray, marks: list[Glyph]) -> bool:
        return all(np.linalg.norm(mark.pose.centre - place) > ONE_MARK * size for mark in marks)

    nearest, farthest = np.array(MARK_REACH) * size
    spots = scan.spots(around([glyph.pose for glyph in row], 2.5), size * FINDER_SIZE / MARK_ZOOM_PX)
    spots = [spot for spot in spots if spot.kind == MARK]
    spots = [spot for spot in spots if nearest < np.linalg.norm(above(spot.centre).centre - spot.centre) < farthest]
    poses = [Pose(spot.centre, spot.size, above(spot.centre).angle) for spot in spots]
    # The finder may take the x and the digit for a mark each.
    parts = [
        (a, b)
        for a, b in combinations(poses, 2)
        if np.linalg.norm(a.centre - b.centre) < PARTS_OF_A_MARK * max(a.size, b.size)
    ]
    poses += [Pose((a.centre + b.centre) / 2, 1.15 * max(a.size, b.size), a.angle) for a, b in parts]
    marks: list[Glyph] = []

    def add(looks: list[Glyph], *, halves_too: bool) -> None:
        for look in sorted(looks, key=lambda look: (not is_whole(look), -_mark_chance(look))):
            if _mark_chance(look) > LIKELY_MARK and is_new(look.pose.centre, marks) and (halves_too or is_whole(look)):
                marks.append(look)

    def is_whole(look: Glyph) -> bool:
        return line_length(scan.pyramid, look) > HALF_MARK

    add(scan.study(poses), halves_too=True)
    if sure := [mark.pose for mark in marks if is_whole(mark)]:
        offsets = [axes(1, mark.angle).T @ (mark.centre - above(mark.centre).centre) for mark in sure]
        (across, down), height = np.median(np.abs(offsets), axis=0), float(np.median([mark.size for mark in sure]))
        offset = (across * (across > BETWEEN_TWO * size), down)  # under the middle of a pair, or under each character
        poses = [Pose(one.centre + axes(1, one.angle) @ offset, height, one.angle) for one in map(above, places)]
        add(scan.namer.look(scan.pyramid, [pose for pose in poses if is_new(pose.centre, marks)]), halves_too=False)
    factors = [(2 + int(look.chances[MARK_LABELS].argmax()), float(look.chances[MARK_LABELS].max())) for look in marks]
    return tuple(
        Mark(factor, float(look.pose.centre[0]), float(look.pose.centre[1]), chance, is_whole(look))
        for look, (factor, chance) in zip(marks, factors, strict=True)
    )
