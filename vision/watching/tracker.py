"""The seam between the watcher, which knows when and where to look, and what knows the cards of one layout."""

import math
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from vision.cards import Box, FoundCard, FoundPile, Image, Point
from vision.observation import Shift, TableCard, shifted


@dataclass(frozen=True)
class Region:
    """A part of the frame, kept as a small mask."""

    mask: np.ndarray
    scale: float  # frame pixels to one pixel of the mask

    def share(self, place: Point, radius: float) -> float:
        """How much of the square around a place lies in the region."""
        left, top = (max(0, int((along - radius) / self.scale)) for along in place)
        right, bottom = (max(0, int((along + radius) / self.scale) + 1) for along in place)
        window = self.mask[top:bottom, left:right]
        return np.count_nonzero(window) / window.size if window.size else 0.0


NOWHERE = Region(np.zeros((1, 1), np.uint8), 1.0)


@dataclass(frozen=True)
class Look:
    """A frame in which something has settled."""

    image: Image
    boxes: tuple[Box, ...]  # around what changed, without margin
    changed: Region = NOWHERE  # differs from how it last settled
    covered: Region = NOWHERE  # lies under an arm, or still moves
    resting: Region = NOWHERE  # has long been still, but hangs together with an arm: cards may lie there, or under it
    touched: tuple[Point, ...] = ()  # where hands paused
    whole: bool = False
    in_play: frozenset[int] = frozenset()  # ids of the cards that the game is known to be played with


@dataclass(frozen=True)
class Contents:
    """What lies on the table after a look."""

    cards: tuple[TableCard, ...] = ()
    piles: tuple[FoundPile, ...] = ()  # those seen in this look
    card_width: float | None = None  # of a card's short side
    doubtful: tuple[Box, ...] = ()  # worth another look in a later frame
    hidden: tuple[Point, ...] = ()  # where a card lay, and something else than the table shows now


class Tracker(Protocol):
    pile_radius: float  # card widths from a pile's centre within which a hand can take a card

    def update(self, look: Look) -> Contents: ...

    def follow(self, shift: Shift) -> Contents:
        """Moves everything that is remembered, because the camera or the cloth moved."""
        ...


def averaged(old: FoundCard, new: FoundCard, weight: float) -> tuple[tuple[str, float], ...]:
    """Two readings of one card together; `weight` is the newer one's share."""
    chances = {letter: chance * (1 - weight) for letter, chance in old.ranked}
    for letter, chance in new.ranked:
        chances[letter] = chances.get(letter, 0) + chance * weight
    return tuple(sorted(chances.items(), key=lambda pair: -pair[1])[:5])


def carried(card: FoundCard, shift: Shift) -> FoundCard:
    x, y = shifted(card.centre, shift)
    zoom, turn = math.hypot(shift[0], shift[3]), math.degrees(math.atan2(shift[3], shift[0]))
    outline = tuple(shifted(corner, shift) for corner in card.outline)
    return replace(card, x=x, y=y, size=card.size * zoom, angle=(card.angle + turn) % 360, outline=outline)


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def common(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def around(points: list[Point], margin: float) -> Box:
    xs, ys = zip(*points, strict=True)
    return int(min(xs) - margin), int(min(ys) - margin), int(max(xs) + margin), int(max(ys) + margin)
