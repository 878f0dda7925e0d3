"""Reads characters that stand in a line, where the finder takes close neighbours for one, or for a word."""

import math
from dataclasses import replace
from itertools import permutations, product
from statistics import median, median_low

from vision.cards import SURE
from vision.reading.crops import axes
from vision.reading.finder import Spot
from vision.reading.labels import PAIRS
from vision.reading.namer import MOSTLY, Glyph, Pose
from vision.reading.presence import ENOUGH, PLAUSIBLE, distinct, of_one_deck, presence
from vision.reading.scan import GRANTED, HOPELESS, LINE_DOUBT, Scan

# In letter heights.
HALF = 0.48  # from the middle of a printed pair to each of its letters
NUDGES = (-0.22, 0, 0.22)  # along the row
PITCHES = (0.8, 1.9)  # from one character to the next

# In slots.
WALKED = (1, -1, 2, -2, 3, -3)  # from a sure character; a window is two wide
ONE_SLOT = 0.65

WALKS, MOST_WALKED = 3, 60  # times, and characters that each starts from
SIZE_GIVERS = 9  # characters that give the size at a place
LIKE_SIZE = 0.38  # the logarithm of a ratio
LEVEL = 30  # degrees
LIKELY_PAIR = 0.3  # the namer's chance
POSSIBLE = -1.0  # log-odds that a character lies there


def glyphs_at(scan: Scan, spots: list[Spot]) -> list[Glyph]:
    """What looks like one card's QU or TH is split."""
    glyphs = scan.named(spots, HOPELESS * LINE_DOUBT)
    pairs = [glyph for glyph in glyphs if glyph.label in PAIRS and glyph.chance > LIKELY_PAIR]
    parts = scan.study([pair.upright.along(side) for pair in pairs for side in (-HALF, HALF)])
    return [glyph for glyph in glyphs if glyph not in pairs] + [part.but(found=GRANTED) for part in parts]


def characters_among(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    """With those that are found by walking along the row from the sure ones."""
    glyphs, tried = scan.settled(glyphs), list[Pose]()
    for _ in range(WALKS):
        if not (steps := _side_by_side(glyphs)):
            break
        sure = list(steps)
        glyphs = [glyph for glyph in glyphs if _is_of_size(glyph, _size_near(sure, glyph))]
        known = [glyph.pose for glyph in glyphs if glyph.chance > SURE and presence(glyph) > PLAUSIBLE]
        tried += (slots := _open_slots(sure, median(steps.values()), known + tried))
        looks = scan.namer.look(scan.pyramid, [slot.along(nudge) for slot in slots for nudge in NUDGES])
        looks, before = scan.settled(looks, sure), len(glyphs)
        for k in range(0, len(looks), len(NUDGES)):
            best, second, _ = sorted(looks[k : k + len(NUDGES)], key=lambda look: -look.chance)
            if best.chance > MOSTLY and second.best == best.best and _is_level(best.turn):
                glyphs.append(best.but(found=GRANTED))
        if len(glyphs) == before:
            break
    likely = [glyph for glyph in glyphs if presence(glyph) > POSSIBLE]
    return of_one_deck(distinct(likely))


def _side_by_side(glyphs: list[Glyph]) -> dict[Glyph, float]:
    """The likely characters that have another beside them, each with the step to it in letter heights."""
    likely = [glyph for glyph in glyphs if glyph.chance > MOSTLY and presence(glyph) > ENOUGH]
    steps = {}
    for glyph, other in permutations(distinct(likely)[:MOST_WALKED], 2):
        step = math.dist(glyph.pose.centre, other.pose.centre) / glyph.size
        if PITCHES[0] < step < PITCHES[1] and _is_of_size(glyph, other.size):
            along, below = axes(1, glyph.upright.angle).T @ (other.pose.centre - glyph.pose.centre)
            if _is_level(math.degrees(math.atan2(below, along))):
                steps[glyph] = step
    return steps


def _open_slots(sure: list[Glyph], pitch: float, taken: list[Pose]) -> list[Pose]:
    size, slots = median(glyph.pose.size for glyph in sure), list[Pose]()
    for away, glyph in product(WALKED, sure):
        slot = replace(glyph.upright, size=size).along(away * pitch)
        if all(math.dist(other.centre, slot.centre) > ONE_SLOT * pitch * size for other in taken + slots):
            slots.append(slot)
    return slots


def _size_near(sure: list[Glyph], glyph: Glyph) -> float:
    nearest = sorted(sure, key=lambda other: math.dist(other.pose.centre, glyph.pose.centre))
    return median_low(other.size for other in nearest[:SIZE_GIVERS])


def _is_of_size(glyph: Glyph, size: float) -> bool:
    return abs(math.log(glyph.size / size)) < LIKE_SIZE


def _is_level(degrees: float) -> bool:
    return abs((degrees + 90) % 180 - 90) < LEVEL
