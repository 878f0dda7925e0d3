"""What lies on the table at one moment, and what arms have just done there. None of it says what that means.

Places are in pixels of the current frame, times in seconds of the source's clock.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.cards import FoundCard, Point

Colour = tuple[float, float, float]  # the logarithms of blue, green and red, less those of the table
Polygon = tuple[Point, ...]
Shift = tuple[float, float, float, float, float, float]  # an affine map: x' = ax + by + c, y' = dx + ey + f


@dataclass(frozen=True)
class TableCard:
    """A card that has come to rest. Its id is a hint: it lasts for as long as the same print lies in the same place."""

    id: int
    card: FoundCard  # the reading of all looks together
    covered: bool = False
    looks: int = 1
    slot: int = 0  # where the layout has slots; the numbers stay, unless the whole layout is moved
    factors: tuple[int, ...] = ()  # where the layout has marks: the one that each of the latest looks saw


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
    """One visit of an arm."""

    bearing: float | None  # where it came from, in degrees clockwise from the top
    start: float
    end: float
    pauses: tuple[Pause, ...] = ()
    at_deck: float = 0.0  # the probability that the fingers came to rest on the deck
    deck_seconds: float = 0.0  # for how long
    carried: float | None = None  # the probability that a card's back then went with them; None if nobody could tell
    takes: int = 1  # how often they came to the deck, or how many backs went with them
    laid: tuple[int, ...] = ()  # the cards that appeared under this arm, and not under another
    interval: float = 0.1  # between its frames
    stirred: tuple[float, ...] = ()  # the sides on which arms moved, just before it or meanwhile, or to which it went
    stayed: bool = False  # it came to rest there, so what it seems to have laid may still be in its fingers
    colours: tuple[Colour | None, ...] = ()  # from the hand up the sleeve; None for a part that was not seen


@dataclass(frozen=True)
class Deck:
    x: float
    y: float
    width: float  # of the short side
    empty: bool = False  # it lay there, and the table shows now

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
    read: bool = False  # some of the table was read in this step
    covered: tuple[Polygon, ...] = ()  # whatever is not settled table: arms, people, things put down on cards
    arm_in_view: bool = False  # an arm is reaching; one that rests does not count
    shift: Shift | None = None  # the camera or the cloth moved: takes earlier places to present ones
    shown: Polygon = ()  # the convex part of the frame that is table, where that is not all of it
    whole: bool = False  # the whole table was read afresh
    moved: bool = False  # places in earlier observations have nothing to do with these
    blind: bool = False  # the table cannot be seen now
    missed: float = 0.0  # seconds for which it could not, just before
    interval: float = 0.1  # between frames, of late

    @property
    def has_news(self) -> bool:
        return bool(self.reaches or self.read or self.missed)


def shifted(point: Point, shift: Shift) -> Point:
    a, b, c, d, e, f = shift
    return a * point[0] + b * point[1] + c, d * point[0] + e * point[1] + f


def bearing_of(place: Point, size: Sequence[int]) -> float:
    """From the picture's middle, in degrees clockwise from the top."""
    return math.degrees(math.atan2(place[0] - size[0] / 2, size[1] / 2 - place[1])) % 360


def apart(bearing: float, other: float) -> float:
    """From -180 to 180."""
    return (bearing - other + 180) % 360 - 180
