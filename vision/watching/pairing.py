"""Tells which of the cards just read are cards that were known before, although they may have moved."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from vision.cards import Card

IN_PLACE = 0.45  # card widths
NUDGED = 1.3


def alike(old: Card, new: Card) -> bool:
    return old.letter == new.letter or (dict(new.ranked).get(old.letter, 0) > 0.15) or old.confidence < 0.5


def pair_up(known: Mapping[int, Card], loose: set[int], found: Sequence[Card], width: float) -> dict[int, int]:
    """The id for each index of `found` that has one. Only the `loose` ids can have left their place."""
    pairs = _nearest({key: card.centre for key, card in known.items()}, known, found, {}, IN_PLACE * width)
    staying = {index: key for index, key in pairs.items() if key not in loose}
    slid = _slid({key: known[key] for key in loose}, found, staying, width)
    if len(slid) > len(pairs) + 1:
        pairs = slid
    left = {key: known[key].centre for key in loose - set(pairs.values())}
    # Several letters that all turn up elsewhere were moved; one alone, far off, is another card with that letter.
    bent = _nearest(left, known, found, pairs, 8 * width)
    return bent if len(bent) >= len(pairs) + 3 else _nearest(left, known, found, pairs, NUDGED * width)


def _nearest(
    places: Mapping[int, tuple[float, float]],
    known: Mapping[int, Card],
    found: Sequence[Card],
    taken: Mapping[int, int],
    within: float,
) -> dict[int, int]:
    pairs = dict(taken)
    gaps = [
        (gap, index, key)
        for index, card in enumerate(found)
        for key, place in places.items()
        if (gap := math.dist(place, card.centre)) <= within and alike(known[key], card)
    ]
    for _, index, key in sorted(gaps):
        if index not in pairs and key not in pairs.values():
            pairs[index] = key
    return pairs


def _slid(known: Mapping[int, Card], found: Sequence[Card], taken: Mapping[int, int], width: float) -> dict[int, int]:
    """Each two cards with one letter propose a move of the whole group; the one that most others share wins."""
    proposals = [(old, new) for old in known.values() for new in found if old.letter == new.letter]
    if len(known) < 3 or len(proposals) < 3:
        return {}
    old_places = np.array([complex(*old.centre) for old, _ in proposals])
    new_places = np.array([complex(*new.centre) for _, new in proposals])
    best = np.zeros(len(proposals), bool)
    for index, (old, new) in list(enumerate(proposals))[:: 1 + len(proposals) // 200]:
        for turn in (1, np.exp(1j * math.radians(new.angle - old.angle))):
            offsets = old_places - old_places[index]
            agree = np.abs(offsets * turn + new_places[index] - new_places) < IN_PLACE * width + 0.05 * np.abs(offsets)
            best = agree if agree.sum() > best.sum() else best
    if best.sum() < 3:
        return {}
    turn, move = np.polyfit(old_places[best], new_places[best], 1)
    places = {key: complex(*card.centre) * turn + move for key, card in known.items()}
    return _nearest({key: (at.real, at.imag) for key, at in places.items()}, known, found, taken, 0.7 * width)
