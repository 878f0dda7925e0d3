"""Corner indexes: they vote on their card's letter, and stand for a card whose main letter cannot be read."""

import math

import numpy as np

from vision.reading.crops import axes
from vision.reading.namer import Glyph
from vision.reading.peers import SAME_SIZE
from vision.reading.presence import ENOUGH, MAYBE_INDEX, PLAUSIBLE, of_one_deck, presence

SURE_INDEX = 0.8  # the chance of being one
MAY_BE = 0.02  # the chance from which a card may bear the letter of an index
VOTING = -2.0  # log-odds that it is there
SHORT_OUTLINE = 1.3  # times the outline, within which an index of the same letter is its card's

# In heights of its card's main letter.
FARTHEST_INDEX = 3.8
LARGEST_INDEX = 0.85
PLAINLY_SMALLER = 0.6  # for what the namer did not take for an index

# Of the two indexes of one card.
TWIN_LETTERS = 0.25  # the overlap of their chances
TWIN_SIZES = 0.5  # the logarithm of their ratio
TWINS_APART = 2.2  # letter heights, at least
TWIN_MIDDLES = 0.3  # of that distance, between the middles that they give for their card
TWIN_TURN = 30  # degrees from half a turn
TWIN_DOWN = (3, 17)  # letter heights
TWIN_ACROSS = (0.12, 1.2)  # of that


def parted(glyphs: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The main letters, and the indexes."""
    large = [glyph for glyph in glyphs if glyph.is_main and presence(glyph) > ENOUGH]
    possible = [glyph for glyph in glyphs if glyph.is_index > MAYBE_INDEX and presence(glyph) > PLAUSIBLE]

    def is_index(glyph: Glyph) -> bool:
        owners = (big for big in large if glyph.pose.size < PLAINLY_SMALLER * big.pose.size and _is_owner(big, glyph))
        if not glyph.is_main or any(owners):
            return True
        alike = (other for other in possible if abs(math.log(other.size / glyph.size)) < SAME_SIZE)
        return glyph.is_index > MAYBE_INDEX and (
            any(other.is_index > SURE_INDEX for other in alike) or any(_are_twins(other, glyph) for other in possible)
        )

    indexes = list(filter(is_index, glyphs))
    mains = [glyph for glyph in glyphs if glyph not in indexes]
    return mains, [index.but(is_index=max(index.is_index, 0.5)) for index in indexes]


def with_votes(cards: list[Glyph], indexes: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The cards once their indexes have voted, and one index for each other card."""
    cards, alone = list(cards), list[Glyph]()
    for index in (index for index in indexes if presence(index) > VOTING):
        if owners := [k for k, card in enumerate(cards) if _is_owner(card, index)]:
            if len(owners) == 1:
                cards[owners[0]] = _with_vote(cards[owners[0]], index)
        elif twins := [k for k, other in enumerate(alone) if _are_twins(other, index)]:
            alone[twins[0]] = _with_vote(alone[twins[0]], index).but(found=1.0)
        else:
            alone.append(index)
    return cards, of_one_deck([index for index in alone if presence(index) > ENOUGH])


def _with_vote(card: Glyph, index: Glyph) -> Glyph:
    return card.weighed(np.sqrt(index.chances[:, None] + 0.01))


def _is_owner(card: Glyph, index: Glyph) -> bool:
    if index.pose.size > LARGEST_INDEX * card.pose.size:
        return False
    # The outline falls short where a small letter stands on a large card.
    is_near = card.best == index.best and card.distance(index) < FARTHEST_INDEX * card.size
    alike = max(card.chances[index.best], index.chances[card.best]) > MAY_BE
    return is_near or card.holds(index.pose.centre, SHORT_OUTLINE if alike else 1)


def _are_twins(first: Glyph, second: Glyph) -> bool:
    overlap, apart = np.sqrt(first.chances[1:] * second.chances[1:]).sum(), first.distance(second)
    misfit = abs(math.log(first.pose.size / second.pose.size))
    if overlap < TWIN_LETTERS or misfit > TWIN_SIZES or apart < TWINS_APART * first.pose.size:
        return False
    if math.dist(first.middle, second.middle) < TWIN_MIDDLES * apart:
        return True
    across, down = np.linalg.solve(axes(first.pose.size, first.upright.angle), second.pose.centre - first.pose.centre)
    turn = (first.upright.angle - second.upright.angle) % 360
    if first.label in tuple("HINOSXZ"):  # the same either way up
        turn, across, down = (turn - 90) % 180 + 90, across * np.sign(down), abs(down)
    is_opposite = TWIN_DOWN[0] < down < TWIN_DOWN[1] and TWIN_ACROSS[0] < across / down < TWIN_ACROSS[1]
    return bool(is_opposite and abs(turn - 180) < TWIN_TURN)
