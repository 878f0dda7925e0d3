"""What lies on the table at one moment, and where hands have just been. None of it says what that means.

Places are in pixels of the current frame, times in seconds of the source's clock.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import FoundCard, Point

Colour = tuple[float, ...]  # the logarithms of blue, green and red, less those of the table
Polygon = tuple[Point, ...]
Homography = tuple[float, ...]  # nine numbers, row by row


@dataclass(frozen=True)
class TableCard:
    """A card on the map. It keeps its id for as long as the same print lies in the same place."""

    id: int
    card: FoundCard  # the reading of all looks together
    covered: bool = False
    since: float = 0.0  # when it was first read there
    seen: float = 0.0  # and when last
    marks: tuple[tuple[float, int], ...] = ()  # where cards have marks: the time and the factor of the latest looks


@dataclass(frozen=True)
class Arm:
    """What tells one person's arm from another's."""

    bearing: float  # where it comes from, in degrees clockwise from the top of the picture
    colours: tuple[Colour | None, ...] = ()  # from the hand up the sleeve; None for a part that was not seen


@dataclass(frozen=True)
class Touch:
    """Fingertips stopped or turned back. It is reported at once, and again with the same id when it is over."""

    id: int
    hand: int  # the same for as long as that hand is followed
    x: float
    y: float
    start: float
    end: float
    arm: Arm | None = None
    over: bool = True
    reaching: bool = False  # the hand came in towards the middle for it, and is not only fidgeting
    carried: float | None = None  # at a pile: how much of a card's back left with the hand, in card widths squared

    @property
    def place(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Deck:
    x: float
    y: float
    width: float  # of the short side
    empty: bool = False  # it lay there, and something else shows now

    @property
    def centre(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Observation:
    time: float
    size: tuple[int, int]  # the frame's width and height
    cards: tuple[TableCard, ...] = ()  # every card on the map, in play or not, oldest first
    card_width: float = 1.0
    deck: Deck | None = None
    touches: tuple[Touch, ...] = ()  # those that began or ended in this step
    read: bool = False  # some of the table was read in this step
    whole: bool = False  # all of it was
    covered: tuple[Polygon, ...] = ()  # by people
    arm_in_view: bool = False  # a hand is moving near the cards
    shift: Homography | None = None  # the camera or the cloth moved: takes earlier places to present ones
    blind: bool = False  # the table cannot be seen now
    missed: float = 0.0  # seconds for which it could not, just before
    interval: float = 0.1  # between frames, of late

    @property
    def has_news(self) -> bool:
        return bool(self.touches or self.read or self.missed)

    def is_covered(self, place: Point, margin: float = 0.0) -> bool:
        outlines = (np.array(polygon, np.float32) for polygon in self.covered)
        return any(cv2.pointPolygonTest(outline, place, True) >= -margin for outline in outlines)

    def off_centre(self, place: Point) -> float:
        """From 0 in the picture's middle to 1 at its edge, where people keep their own cards."""
        return 2 * max(abs(along / side - 0.5) for along, side in zip(place, self.size, strict=True))


def shifted(point: Point, shift: Homography) -> Point:
    x, y, scale = (shift[row] * point[0] + shift[row + 1] * point[1] + shift[row + 2] for row in (0, 3, 6))
    return x / scale, y / scale


def bearing_of(place: Point, size: Sequence[int]) -> float:
    """From the picture's middle, in degrees clockwise from the top."""
    return math.degrees(math.atan2(place[0] - size[0] / 2, size[1] / 2 - place[1])) % 360


def apart(bearing: float, other: float) -> float:
    """From -180 to 180."""
    return (bearing - other + 180) % 360 - 180
