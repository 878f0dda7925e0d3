"""Cards that lie together, as a chain does or a hand that is laid out."""

from collections.abc import Sequence

import numpy as np

from vision.cards import FoundCard
from vision.layout.perspective import centres


def groups_of(cards: Sequence[FoundCard], reach: float) -> list[list[int]]:
    """Indexes. Any card is in one group with all whose centres are within that many pixels of its own."""
    points = centres(cards)
    near = abs(points[:, None] - points[None, :]) <= reach
    groups, left = [], set(range(len(cards)))
    while left:
        group = [min(left)]
        left.remove(group[0])
        for index in group:
            joining = left.intersection(np.flatnonzero(near[index]).tolist())
            group += sorted(joining)
            left -= joining
        groups.append(sorted(group))
    return groups
