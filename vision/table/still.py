"""What one look at the map says, with no history to go by: a photograph, or the table at a challenge."""

from collections.abc import Sequence

from vision.cards import FoundCard, FoundPile, Reading
from vision.layout.groups import groups_of
from vision.layout.spiral import arrange_spiral
from vision.observation import Observation, TableCard

IN_ONE_HAND = 2.0  # card widths between the cards of a hand that is laid out


def chain_in(seen: Observation) -> list[FoundCard]:
    deck = seen.deck
    piles = (FoundPile(deck.x, deck.y, deck.width, 1.0),) if deck else ()
    order = arrange_spiral(Reading(tuple(lying.card for lying in seen.cards), piles=piles)).order
    return [card for card in order if card]


def hands_among(cards: Sequence[TableCard], seen: Observation) -> list[list[TableCard]]:
    groups = groups_of([lying.card for lying in cards], IN_ONE_HAND * seen.card_width)
    return [[cards[index] for index in group] for group in groups]
