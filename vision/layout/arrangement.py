"""What lies on the table, in order: one shape for every layout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from vision.cards import FoundCard, Lettering, Point, Reading
from vision.layout.room import Room
from vision.signs import GAP, UNREAD

Reread = Callable[[Sequence[FoundCard]], Sequence[FoundCard]]  # names the given places of the same picture, in order


@dataclass(frozen=True)
class Arrangement:
    cards: tuple[FoundCard, ...] = ()  # every card to report: those in order first, then the strays
    order: tuple[FoundCard | None, ...] = ()  # from first to last; None is a gap
    factors: tuple[int, ...] | None = None  # the multiplier at each place of `order`; None where a layout has none
    complete: bool = True  # otherwise there were too many cards to read or to order them all

    @property
    def sequence(self) -> str:
        return "".join(GAP if card is None else card.letter or UNREAD for card in self.order)

    @property
    def marks(self) -> str | None:
        return None if self.factors is None else "".join(map(str, self.factors))

    def with_cards(self, cards: Sequence[FoundCard]) -> "Arrangement":
        """With each of these in the place of one of its own."""
        new = dict(zip(self.cards, cards, strict=True))
        return replace(self, cards=tuple(cards), order=tuple(card and new.get(card, card) for card in self.order))


class Arrange(Protocol):
    def __call__(self, reading: Reading, reread: Reread | None = None) -> Arrangement:
        """Puts the cards in order. With `reread`, places where the layout misses a card get a second look."""


@dataclass(frozen=True)
class Layout:
    """A way of laying cards."""

    name: str
    lettering: Lettering
    arrange: Arrange
    room: Callable[[Reading, Sequence[Point]], Room]  # in a straightened view, of which those corners are table
    usual_length: int  # the cards or characters that a round lays
    smallest_letter_px: float  # that is read with a margin
