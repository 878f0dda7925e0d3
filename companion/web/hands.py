"""Tells the leftover hands in a photograph apart, by the table between them."""

import math
from collections.abc import Sequence
from statistics import median

from vision.cards import FoundCard
from vision.layout.groups import groups_of

LONG_SIDE_IN_LETTERS = 3.0  # a card's long side in letter heights, where no outline says better
BETWEEN_HANDS = 1.75  # long sides between two cards' centres, beyond which they are of different hands


def hands_in(cards: Sequence[FoundCard]) -> list[list[FoundCard]]:
    """From left to right. Any card is in one hand with all that lie close to it."""
    reach = BETWEEN_HANDS * median(map(_long_side, cards)) if cards else 0.0
    hands = ([cards[index] for index in group] for group in groups_of(cards, reach))
    return sorted((sorted(hand, key=lambda card: card.x) for hand in hands), key=lambda hand: hand[0].x)


def _long_side(card: FoundCard) -> float:
    sides = [math.dist(corner, card.outline[index - 1]) for index, corner in enumerate(card.outline)]
    return max(sides, default=LONG_SIDE_IN_LETTERS * card.size)
