"""Which characters of a row the multipliers belong to.

Our own deck prints a mark under each character of a pair. Home-made decks print one under the middle of the pair, and
when another card covers one character, the half that is left stands nearer to the other.
"""

from collections.abc import Sequence

import numpy as np

from vision.cards import FoundCard, Mark
from vision.layout.perspective import baselines

DEPTHS = (0.45, 2.4)  # letter heights below the characters' centres
# A mark is under both characters when it lies between these shares of the way from one to the next. The digit that is
# left of a half-covered one lies just right of the middle, and is read with less confidence.
FROM, UP_TO, UP_TO_IF_SURE = 0.28, 0.58, 0.68
FARTHEST_ASIDE = 1.2  # slots
STEEPEST_SLANT = 0.7  # radians


def factors_of(order: Sequence[FoundCard | None], places: np.ndarray, marks: Sequence[Mark]) -> tuple[int, ...]:
    """The multiplier in each slot. `places` has the centre of every slot, gaps too, as a complex number."""
    factors = [1] * len(order)
    if len(order) < 2:
        return tuple(factors)
    for mark in sorted(marks, key=lambda mark: mark.confidence):
        for slot in _slots_above(mark, order, places):
            if 0 <= slot < len(order) and order[slot] is not None:
                factors[slot] = mark.factor
    return tuple(factors)


def _slots_above(mark: Mark, order: Sequence[FoundCard | None], places: np.ndarray) -> tuple[int, ...]:
    point = complex(mark.x, mark.y)
    nearest = int(abs(places - point).argmin())
    low, high = max(0, nearest - 4), min(len(order), nearest + 5)
    cards = [card for card in order[low:high] if card]
    across = (places[high - 1] - places[low]) / (high - 1 - low)
    if not cards or not across:
        return ()
    down = _downwards(cards, across)
    beside, depth = _in_terms_of(point - places[nearest], across, down)
    if not DEPTHS[0] < depth < DEPTHS[1] or abs(beside) > FARTHEST_ASIDE:
        return ()
    # Measured between the two characters themselves, because cards never lie at exactly their slots.
    left = min(max(0, nearest + int(np.floor(beside))), len(order) - 2)
    start, stop = (_in_terms_of(places[slot] - point, across, down)[0] for slot in (left, left + 1))
    share = -start / max(stop - start, 1e-3)
    is_under_both = mark.whole and FROM < share < UP_TO + (UP_TO_IF_SURE - UP_TO) * mark.confidence**2
    return (left, left + 1) if is_under_both else (left + round(share),)


def _downwards(cards: Sequence[FoundCard], across: complex) -> complex:
    """One letter height down. Perspective slants it against the row, as it does the letters."""
    axes = baselines(cards) ** 2
    slants = np.angle(axes * np.conj(across) ** 2) / 2
    heading = (
        across
        / abs(across)
        * np.exp(1j * np.median(slants[abs(slants) < STEEPEST_SLANT] if min(abs(slants)) < STEEPEST_SLANT else 0))
    )
    upright = np.sign((baselines(cards) * np.conj(heading)).real.sum()) or 1  # negative in a mirror
    return complex(heading * 1j * upright * np.median([max(card.size, 1.0) for card in cards]))


def _in_terms_of(offset: complex, across: complex, down: complex) -> tuple[float, float]:
    area = (np.conj(across) * down).imag
    return float((np.conj(offset) * down).imag / area), float((np.conj(across) * offset).imag / area)
