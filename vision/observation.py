"""What lies on the table at one moment, and what arms have just done there.

Places are in pixels of the current frame, times in seconds of the source's clock.
"""

from dataclasses import dataclass

from vision.cards import Card, Point
from vision.watching.row_view import RowView

Polygon = tuple[Point, ...]
Shift = tuple[float, float, float, float, float, float]  # an affine map: x' = ax + by + c, y' = dx + ey + f

PILE_RADIUS = 0.95  # card widths from a pile's centre within which a hand can take a card


@dataclass(frozen=True)
class TableCard:
    """A card that has come to rest. It keeps its id while it is covered, straightened or slid."""

    id: int
    card: Card
    covered: bool = False


@dataclass(frozen=True)
class Pause:
    """Where a hand's fingertips stopped or turned back."""

    x: float
    y: float
    start: float
    seconds: float

    @property
    def place(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Reach:
    """One visit of an arm, with what it left behind."""

    bearing: float | None  # where it came from, in degrees clockwise from the top; None if only its traces were seen
    start: float
    end: float
    pauses: tuple[Pause, ...] = ()
    at_deck: float = 0.0  # the probability that the hand took a card from the deck
    laid: tuple[int, ...] = ()  # ids of the cards that appeared
    lifted: tuple[int, ...] = ()  # ids of the cards that went, or that now lie under another card
    moved: tuple[int, ...] = ()  # ids of the cards that were straightened or slid


@dataclass(frozen=True)
class Deck:
    x: float
    y: float
    width: float  # of the short side
    radius: float = PILE_RADIUS

    @property
    def centre(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Observation:
    time: float
    size: tuple[int, int]  # the frame's width and height
    cards: tuple[TableCard, ...] = ()  # every settled card in view, in play or not, oldest first
    deck: Deck | None = None
    reaches: tuple[Reach, ...] = ()  # each is reported once, when it is over and what it changed has been read
    changed: tuple[Polygon, ...] = ()  # the parts of the table that settled and were read in this step
    covered: tuple[Polygon, ...] = ()  # whatever is not settled table: arms, people, cards on their way
    arm_in_view: bool = False  # an arm is reaching; one that rests does not count
    shift: Shift | None = None  # the camera or the cloth moved: takes earlier places to present ones
    shown: Polygon = ()  # the convex part of the frame that is table, where that is not all of it
    whole: bool = False  # the whole table was read afresh: at the start, or after the view was lost
    row: RowView | None = None  # where cards overlap in a row

    @property
    def has_news(self) -> bool:
        return bool(self.reaches or self.changed or self.shift or self.whole)


def shifted(point: Point, shift: Shift) -> Point:
    a, b, c, d, e, f = shift
    return a * point[0] + b * point[1] + c, d * point[0] + e * point[1] + f
