"""The row of overlapping strips."""

from vision.cards import Reading
from vision.layout.arrangement import Arrangement, Reread


def arrange_row(reading: Reading, reread: Reread | None = None) -> Arrangement:
    cards = tuple(sorted(reading.cards, key=lambda card: card.x))
    return Arrangement(cards, cards, (1,) * len(cards))
