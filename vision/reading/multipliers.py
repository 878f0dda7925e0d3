"""Finds and names the x2 and x3 beneath the characters of a row."""

from dataclasses import replace
from functools import cache

import numpy as np

from vision.cards import Mark
from vision.reading.crops import axes
from vision.reading.labels import FINDER_SIZE, MARK
from vision.reading.namer import Glyph, Pose
from vision.reading.rows import PITCHES
from vision.reading.scan import MARK_LABELS, Scan, around
from vision.reading.words import line_length

# In letter heights.
MARK_REACH = (0.6, 2.2)  # from the nearest character
USUAL_HEIGHT = 0.45
ONE_MARK = 0.6  # within which two looks are at the same mark
BETWEEN_TWO = 0.25  # a mark that is farther to the side stands under the middle of a pair

# In a mark's own heights.
HALF_MARK = 1.05  # a mark that is no wider is half covered
BESIDE_THE_MIDDLE = (0.25, 0.8)  # where the x and the digit lie, clear of a card's edge between them
TO_ITS_DIGIT = 0.35

FAINTEST = 0.3  # of the ink of the marks that were found; the namer makes marks of the grain on blank paper
BOTH_HALVES = 0.25  # of the ink in one half of a mark, which the other has unless it is covered
BETWEEN = (0.25, 0.8)  # of the way from one character to the next
ZOOM_PX = 27  # the height of the letters at which their marks are looked for
WIDER = 1.2  # the zoom of a second look
LIKELY_MARK, EXPECTED_MARK = 0.55, 0.35  # the namer's chance: where the finder saw one, and where this deck prints them
_THROUGH = slice(3, -3)  # the rows of such a patch that cross the mark; the outermost are paper
_SIDE = np.linspace(*BESIDE_THE_MIDDLE, 6)
_HALVES = np.dstack(np.meshgrid([*-_SIDE, *_SIDE], np.linspace(-0.75, 0.75, 13))).astype(np.float32)


def marks_under(scan: Scan, row: list[Glyph]) -> tuple[Mark, ...]:
    """The first that are found show where this deck prints its marks, so every other such place gets a look too."""
    places, size = np.array([glyph.pose.centre for glyph in row]), float(np.median([glyph.pose.size for glyph in row]))
    marks: list[Glyph] = []

    def above(place: np.ndarray) -> Pose:
        return row[np.linalg.norm(places - place, axis=1).argmin()].upright

    def is_new(place: np.ndarray) -> bool:
        return all(np.linalg.norm(mark.pose.centre - place) > ONE_MARK * size for mark in marks)

    is_whole = cache(lambda look: line_length(scan.pyramid, look) > HALF_MARK)

    def add(looks: list[Glyph], needed: float, *, halves_too: bool = True) -> None:
        likely = [look for look in looks if _chance(look) > needed and (halves_too or is_whole(look))]
        for look in sorted(likely, key=lambda look: (not is_whole(look), -_chance(look))):
            if is_new(look.pose.centre):
                marks.append(look)

    def under_each(offset: tuple[float, float], height: float, least_ink: float) -> list[Glyph]:
        poses = [Pose(top.centre + axes(size, top.angle) @ offset, height, top.angle) for top in map(above, places)]
        inked = [pose for pose in poses if is_new(pose.centre) and _ink(scan, pose).min() > least_ink]
        return scan.namer.look(scan.pyramid, inked)

    spots = scan.spots(
        around([glyph.pose for glyph in row], MARK_REACH[1] + USUAL_HEIGHT), size * FINDER_SIZE / ZOOM_PX
    )
    spots = [spot for spot in spots if spot.kind == MARK]
    spots = [
        spot
        for spot in spots
        if MARK_REACH[0] < np.hypot(*above(spot.centre).centre - spot.centre) / size < MARK_REACH[1]
    ]
    add(scan.study([Pose(spot.centre, spot.size, above(spot.centre).angle) for spot in spots]), LIKELY_MARK)
    if sure := [mark.pose for mark in marks if is_whole(mark)]:
        offsets = [axes(1 / size, mark.angle).T @ (mark.centre - above(mark.centre).centre) for mark in sure]
        (across, down), height = np.median(np.abs(offsets), axis=0), float(np.median([mark.size for mark in sure]))
        to_a_pair = across > BETWEEN_TWO
        least_ink = FAINTEST * min(_ink(scan, mark).min() for mark in sure)
        add(under_each((across * to_a_pair, down), height, least_ink), EXPECTED_MARK, halves_too=not to_a_pair)
    return tuple(_named(scan, mark, row, is_wide=is_whole(mark)) for mark in marks)


def _chance(look: Glyph) -> float:
    return float(look.chances[MARK_LABELS].sum())


def _middle_of_pair(mark: Pose, row: list[Glyph]) -> Pose | None:
    """Where a mark between two characters would stand if they shared it."""
    along = axes(1, mark.angle)[:, 0]
    nearest = sorted(row, key=lambda glyph: np.linalg.norm(glyph.pose.centre - mark.centre))[:2]
    offsets = sorted((glyph.pose.centre - mark.centre) @ along for glyph in nearest)
    left, right, size = offsets[0], offsets[-1], nearest[0].size
    if PITCHES[0] < (right - left) / size < PITCHES[1] and BETWEEN[0] < -left / (right - left) < BETWEEN[1]:
        return mark.along((left + right) / 2 / mark.size)
    return None


def _ink(scan: Scan, middle: Pose) -> np.ndarray:
    """How far the left half of a mark there, and the right, differ from the paper."""
    patch = scan.pyramid.sample(middle.centre, axes(middle.size, middle.angle), _HALVES).astype(float)
    paper = np.median(patch[[0, -1]], axis=(0, 1))
    return np.linalg.norm(patch[_THROUGH] - paper, axis=2).reshape(-1, 2, _HALVES.shape[1] // 2).mean(axis=(0, 2))


def _has_both_halves(scan: Scan, middle: Pose) -> bool:
    ink = _ink(scan, middle)
    return bool(ink.min() > BOTH_HALVES * ink.max())


def _named(scan: Scan, mark: Glyph, row: list[Glyph], *, is_wide: bool) -> Mark:
    """By two more looks. One that two characters share stands at their middle."""
    middle = _middle_of_pair(mark.upright, row)
    whole = middle is not None and is_wide and _has_both_halves(scan, middle)
    pose = middle if middle and whole else mark.upright
    further = [replace(pose, size=WIDER * pose.size), pose.along(TO_ITS_DIGIT * (whole or not middle))]
    looks = [mark, *scan.namer.look(scan.pyramid, further)]
    chances = np.prod([look.chances[MARK_LABELS] + 1e-9 for look in looks], axis=0) ** (1 / len(looks))
    (x, y), confidence = pose.centre.tolist(), float(_chance(mark) * chances.max() / chances.sum())
    return Mark(2 + int(chances.argmax()), x, y, confidence, whole or not middle)
