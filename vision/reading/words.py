"""Tells a letter of a printed word from one on a card, by the ink beside it."""

import cv2
import numpy as np

from vision.reading.crops import CROP_LETTER, CROP_SIDE, PLAIN_GRID, Pyramid, axes
from vision.reading.namer import Glyph
from vision.reading.peers import PLAIN_FACE
from vision.reading.presence import CERTAIN, presence

# In letter heights.
LINE, CLEAR = 0.45, (0.62, 0.76)  # from the middle of a line of print to its edge, and to the blank paper along it
WIDEST_GAP = 0.34  # between the letters of a word
LONGEST_LETTER, LONGEST_PAIR = 1.85, 2.8  # a longer line of ink is a word

PRINTED_PAGE = 3  # with so many letters of one size in words, a doubtful one of that size is print too
INKED, UNINKED = 0.25, 0.22  # of the letter's own contrast

_FROM_MIDDLE = abs(np.arange(CROP_SIDE) - (CROP_SIDE - 1) / 2) / CROP_LETTER
_STRIP, _FROM_LINE = PLAIN_GRID[CLEAR[1] > _FROM_MIDDLE], _FROM_MIDDLE[CLEAR[1] > _FROM_MIDDLE]


def outside_print(pyramid: Pyramid, glyphs: list[Glyph]) -> list[Glyph]:
    """Leaves out letters of words, unless the networks are certain: cards that overlap can look like a word."""
    letters = [glyph for glyph in glyphs if glyph.is_index < 0.8]
    certain = [glyph for glyph in letters if presence(glyph) + 2 * (glyph.faced > PLAIN_FACE) > CERTAIN]
    printed = {
        glyph
        for glyph in letters
        if glyph not in certain
        and not any(_is_beside(glyph, card) for card in certain if card.faced > PLAIN_FACE)
        and line_length(pyramid, glyph) > (LONGEST_PAIR if len(glyph.label) == 2 else LONGEST_LETTER)
    }
    sizes = [np.log([glyph.pose.size for glyph in some if glyph.chance > 0.5]) for some in (printed, certain)]
    for glyph in letters:
        in_words, on_cards = ((abs(some - np.log(glyph.pose.size)) < 0.25).sum() for some in sizes)
        if in_words >= max(PRINTED_PAGE, 2 * on_cards) and (glyph not in certain or glyph.faced < PLAIN_FACE):
            printed.add(glyph)
    return [glyph for glyph in glyphs if glyph not in printed]


def _is_beside(glyph: Glyph, card: Glyph) -> bool:
    is_near = glyph.faced > PLAIN_FACE or glyph.distance(card) < 2.5 * card.size
    return bool(is_near and abs(np.log(glyph.size / card.size)) < 0.25)


def line_length(pyramid: Pyramid, glyph: Glyph) -> float:
    """Of the unbroken print through a letter, in letter heights. Artwork and cards' edges end it."""
    strip = pyramid.sample(glyph.pose.centre, axes(glyph.pose.size, glyph.upright.angle), _STRIP)
    grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY).astype(np.float32)
    margins = grey[CLEAR[0] < _FROM_LINE]
    beside = np.sort(margins[:, _FROM_MIDDLE < 0.6], axis=None)
    paper = beside[len(beside) // 2]
    ink, stray = abs(grey[_FROM_LINE < LINE] - paper).max(axis=0), abs(margins - paper)
    contrast = ink[_FROM_MIDDLE < 0.4].max()
    # A tail or the next line may touch one margin, but an edge crosses both.
    crossed = stray.reshape(2, -1, CROP_SIDE).mean(axis=1).min(axis=0) > UNINKED * contrast
    length, inked, crossed = 0, (ink > INKED * contrast).tolist(), crossed.tolist()
    for side in (slice(CROP_SIDE // 2, None), slice(CROP_SIDE // 2 - 1, None, -1)):
        end = 0
        for step, (is_inked, is_crossed) in enumerate(zip(inked[side], crossed[side], strict=True)):
            if is_crossed or step - end > WIDEST_GAP * CROP_LETTER:
                break
            end = step + 1 if is_inked else end
        length += end
    return length / CROP_LETTER
