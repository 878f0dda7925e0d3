"""Tells the cards in play from a child's open hand or the print on a box, before the game has shown which they are."""

import math
from collections.abc import Sequence

from vision.cards import FoundCard
from vision.layout.groups import groups_of
from vision.observation import Observation, TableCard

MIDDLE = 0.52  # of the way to the picture's edge: play begins within this
BESIDE_THE_DECK = 3.5  # card widths
TOGETHER = 2.5  # card widths
ONE_VISIT_S = 4.0
SCRATCH = 5.0  # against cards that are all in doubt, as marks on the table are


def centrality(cards: Sequence[TableCard], seen: Observation) -> float:
    """About the log-odds that these are the cards in play: they lie in the middle, by the deck, and come one by one."""
    if not cards:
        return -math.inf
    off_centre = min(seen.off_centre(lying.card.centre) for lying in cards)
    deck = seen.deck if seen.deck and not seen.deck.empty else None
    to_deck = min(math.dist(deck.centre, lying.card.centre) for lying in cards) / seen.card_width if deck else math.inf
    visits = len({round(lying.since / ONE_VISIT_S) for lying in cards})
    by_the_deck = 1.5 if to_deck < BESIDE_THE_DECK else 0.0
    doubt = 1 - max(lying.card.confidence for lying in cards)
    return 6 * (MIDDLE - off_centre) + by_the_deck + 0.5 * min(visits - 1, 3) - SCRATCH * doubt


def likely_in_play(seen: Observation) -> list[FoundCard]:
    """The cards of every group that may be the one in play."""
    indexes = groups_of([lying.card for lying in seen.cards], TOGETHER * seen.card_width)
    groups = [[seen.cards[index] for index in group] for group in indexes]
    merits = [centrality(group, seen) for group in groups]
    enough = min(0.0, max(merits, default=0.0))
    return [lying.card for group, merit in zip(groups, merits, strict=True) if merit >= enough for lying in group]
