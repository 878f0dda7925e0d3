"""The seam between the watcher, which knows when and where to look, and what knows the cards of one layout."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vision.cards import Box, Image, Pile, Point
from vision.observation import PILE_RADIUS, Shift, TableCard
from vision.watching.row_view import RowView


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
    time: float
    boxes: tuple[Box, ...]  # around what changed or was touched, without margin; the frame itself when `whole`
    changed: Region  # differs from how it last settled
    covered: Region  # lies under an arm, or still moves
    whole: bool = False
    moving: Region = NOWHERE


@dataclass(frozen=True)
class Contents:
    """What lies on the table after a look, and how that differs from before."""

    cards: tuple[TableCard, ...] = ()
    piles: tuple[Pile, ...] = ()  # those seen in this look
    card_width: float | None = None  # of a card's short side
    laid: tuple[int, ...] = ()
    lifted: tuple[int, ...] = ()
    moved: tuple[int, ...] = ()
    doubtful: tuple[Box, ...] = ()  # worth another look in a later frame
    row: RowView | None = None
    pile_radius: float = PILE_RADIUS


class Tracker(Protocol):
    def update(self, look: Look) -> Contents: ...

    def follow(self, shift: Shift) -> Contents:
        """Moves everything that is remembered, because the camera or the cloth moved."""
        ...
