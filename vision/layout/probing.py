"""A second look at places where a layout expects a card and the finder gave none."""

import math
from collections.abc import Iterable

from vision.cards import NO_LETTER, SURE, FoundCard
from vision.layout.arrangement import Reread

PROBE_NUDGES = (0, 0.2, -0.2, 0.2j, -0.2j)  # in letter heights: nobody lays a card exactly where it is expected


def card_at(point: complex, like: FoundCard) -> FoundCard:
    """An unread card of the same size and angle as another."""
    return FoundCard(((NO_LETTER, 1.0),), float(point.real), float(point.imag), like.size, like.angle)


def second_look(guess: FoundCard, reread: Reread | None, known: Iterable[FoundCard]) -> FoundCard | None:
    """The letter at about this place, if most looks agree on it and it is none of the known cards."""
    if reread is None:
        return None
    looks = reread([card_at(complex(guess.x, guess.y) + nudge * guess.size, guess) for nudge in PROBE_NUDGES])
    best = max(looks, key=lambda card: card.confidence * (card.letter != NO_LETTER))
    agreed = sum(card.letter == best.letter for card in looks) > len(looks) / 2
    apart = all(math.dist(best.centre, card.centre) > 0.6 * guess.size for card in known)
    return best if best.letter != NO_LETTER and best.confidence >= SURE and agreed and apart else None


def chance_of_a_card(guess: FoundCard, reread: Reread | None, known: Iterable[FoundCard]) -> float:
    """That another card lies at this place, though its letter may not be legible."""
    if reread is None or any(math.dist(guess.centre, card.centre) < guess.size for card in known):
        return 0.0
    return reread([guess])[0].present
