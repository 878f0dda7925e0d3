"""What one look at the map says, with no history to go by: a photograph, or the table at a challenge."""

from vision.cards import FoundCard, FoundPile, Reading
from vision.layout.spiral import arrange_spiral
from vision.observation import Observation


def chain_in(seen: Observation) -> list[FoundCard]:
    deck = seen.deck
    piles = (FoundPile(deck.x, deck.y, deck.width, 1.0),) if deck else ()
    order = arrange_spiral(Reading(tuple(lying.card for lying in seen.cards), piles=piles)).order
    return [card for card in order if card]
