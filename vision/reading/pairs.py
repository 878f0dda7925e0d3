"""Cards that bear two letters, such as QU: told from one letter beside an ornament, and from two cards."""

from itertools import product

import numpy as np

from vision.cards import SURE
from vision.reading.labels import LABELS, PAIRS
from vision.reading.namer import MOSTLY, Glyph, Pose
from vision.reading.presence import LIKELY, distinct, presence
from vision.reading.scan import GRANTED, Scan
from vision.reading.words import line_length

# In letter heights.
PAIR_LENGTHS = (1.25, 3.8)  # in a fan, the next card's index may follow
TO_A_HALF = (0.35, 0.5, 0.65)  # from a pair's middle: where its letters are looked for
HALF_REACH = (0.3, 0.9)  # and where they may be found
TWO_CARDS = 1.05  # the letters of a pair on one card stand closer

LIKELY_HALF = 0.4  # by each network, the chance from which a letter is tried as half of a pair
SHOWN_HALF = 0.2  # the namer's chance, for each letter of such a pair
SURE_MAIN = 0.2  # the chance of being an index, below which a half may be a card of its own
_CAPITALS = np.char.upper(LABELS)


def with_pairs(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    """With those of which the finder saw only one letter."""
    letters = [glyph for glyph in distinct(glyphs) if min(glyph.chance, glyph.found) > LIKELY_HALF]
    tried = [(half, pose) for half in letters for pose in _pair_places(scan, half)]
    looks = zip(tried, scan.study([pose for _, pose in tried]), strict=True)
    pairs = [pair for (half, _), pair in looks if _is_half_of(half, pair) and _shows_both_letters(scan, pair)]
    return glyphs + [pair.but(found=GRANTED) for pair in pairs]


def is_two_cards(pair: Glyph, glyphs: list[Glyph]) -> bool:
    """A Q card that is overlapped by a U card looks like QU, but each of its halves is a sure card by itself."""
    if pair.label not in PAIRS:
        return False
    near = [glyph for glyph in glyphs if pair.distance(glyph) < HALF_REACH[1] * pair.pose.size]
    halves = [glyph for glyph in near if glyph.is_index < SURE_MAIN and presence(glyph) > LIKELY]
    first, second = ([half for half in halves if half.label == letter] for letter in pair.label)
    return any(
        (left.faced and right.faced) or left.distance(right) > TWO_CARDS * left.pose.size
        for left, right in product(first, second)
    )


def _pair_places(scan: Scan, half: Glyph) -> list[Pose]:
    sides = {0.5 - pair.index(half.label) for pair in PAIRS if half.label in tuple(pair)}
    if not sides or not PAIR_LENGTHS[0] < line_length(scan.pyramid, half) < PAIR_LENGTHS[1]:
        return []
    sides |= {-side for side in sides if half.label in tuple("HINS")}  # it may have been read upside down
    return [half.upright.along(side) for side in sorted(sides)]


def _is_half_of(half: Glyph, pair: Glyph) -> bool:
    is_beside = half.distance(pair) > HALF_REACH[0] * half.pose.size
    is_likely = pair.chance > (SURE if pair.is_main else MOSTLY)
    return is_beside and is_likely and pair.label in PAIRS and half.label in pair.label


def _shows_both_letters(scan: Scan, pair: Glyph) -> bool:
    """To the namer, an R that stands off the middle with any ornament to its left is ER."""
    for side, letter in zip((-1, 1), pair.label, strict=True):
        looks = scan.namer.look(scan.pyramid, [pair.upright.along(side * heights) for heights in TO_A_HALF])
        if max(look.chances[letter == _CAPITALS].sum() for look in looks) < SHOWN_HALF:
            return False
    return True
