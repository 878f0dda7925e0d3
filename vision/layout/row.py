"""The row of overlapping strips: the character that shows in each slot, the gaps and the marks."""

from collections.abc import Sequence

import numpy as np

from vision.cards import NO_LETTER, FoundCard, Reading
from vision.layout.arrangement import Arrangement, Reread
from vision.layout.line import longest_row, slots_of
from vision.layout.marks import factors_of
from vision.layout.probing import card_at, second_look

MOST_CHARACTERS = 200  # past this, the least sure ones are taken for strays


def arrange_row(reading: Reading, reread: Reread | None = None) -> Arrangement:
    """Characters off the row are no part of the game, and are not reported."""
    row = longest_row(sorted(reading.cards, key=lambda card: -card.confidence)[:MOST_CHARACTERS], reading.mirrored)
    if not row:
        return Arrangement(factors=())
    showing = dict(zip(slots_of(row), row, strict=True))
    for slot in [slot for slot, card in showing.items() if card.letter == NO_LETTER]:
        if min(showing) < slot < max(showing) and not (slot - 1 in showing and slot + 1 in showing):
            del showing[slot]  # the table in a window, which looked like something
    if reread and len(row) > 1:
        _look_again(showing, reread)
    for end, inwards in ((min(showing), 1), (max(showing), -1)):
        if len(showing) > 4 and end + inwards not in showing:
            del showing[end]  # a row ends in a pair, so this is something else that lies in line with it
    order = tuple(showing.get(slot) for slot in range(min(showing), max(showing) + 1))
    cards = tuple(card for card in order if card)
    complete = reading.complete and len(reading.cards) <= MOST_CHARACTERS
    return Arrangement(cards, order, factors_of(order, slot_places(order), reading.marks), complete)


def slot_places(order: Sequence[FoundCard | None], beyond: int = 0) -> np.ndarray:
    """The centre of every slot as a complex number: gaps too, and `beyond` more slots at each end."""
    slots = np.array([slot for slot, card in enumerate(order) if card])
    points = np.array([complex(card.x, card.y) for card in order if card])
    inside = np.interp(np.arange(len(order)), slots, points)
    reach, further = min(5, len(order) - 1), np.arange(1, beyond + 1)
    back, on = ((inside[end] - inside[inner]) / max(reach, 1) for end, inner in ((0, reach), (-1, -1 - reach)))
    return np.concatenate([(inside[0] + back * further)[::-1], inside, inside[-1] + on * further])


def _look_again(showing: dict[int, FoundCard], reread: Reread) -> None:
    """Adds what a second look finds in the gaps and past the ends."""
    tried: set[int] = set()
    while True:
        first, last = min(showing), max(showing)
        places = slot_places([showing.get(slot) for slot in range(first, last + 1)], beyond=1)
        empty = [slot for slot in range(first - 1, last + 2) if slot not in showing and slot not in tried]
        if not empty or len(showing) > MOST_CHARACTERS:
            return
        for slot in empty:
            tried.add(slot)
            like = showing[min(showing, key=lambda other: abs(other - slot))]
            if found := second_look(card_at(places[slot - first + 1], like), reread, showing.values()):
                showing[slot] = found
