"""The chain of cards that winds out around a deck."""

import math

from vision.cards import Reading
from vision.layout.arrangement import Arrangement, Reread


def arrange_spiral(reading: Reading, reread: Reread | None = None) -> Arrangement:
    left = list(reading.cards)
    if not left:
        return Arrangement()
    middle = sum(card.x for card in left) / len(left), sum(card.y for card in left) / len(left)
    chain = []
    while left:
        chain.append(min(left, key=lambda card: math.dist(card.centre, chain[-1].centre if chain else middle)))
        left.remove(chain[-1])
    return Arrangement(tuple(chain), tuple(chain))
