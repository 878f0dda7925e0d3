"""What the reader finds in one picture. Places are in pixels, angles in degrees clockwise from upright."""

from dataclasses import dataclass

import numpy as np

Image = np.ndarray  # rows x columns x BGR, 8 bits
Point = tuple[float, float]
Box = tuple[int, int, int, int]  # left, top, right, bottom

NO_LETTER = ""  # the reading of a place where no letter can be made out
SURE = 0.9  # the confidence from which a reading needs no second look


@dataclass(frozen=True)
class Lettering:
    """What a deck prints besides A to Z, and how. A layout carries it to the reader."""

    in_line: bool = False  # several characters to a card, which make one line with those of other cards
    butterflies: bool = False
    marks: bool = False  # x2 and x3 beneath the characters


ONE_TO_A_CARD = Lettering()


@dataclass(frozen=True)
class FoundCard:
    """A face-up card or tile; in a row of overlapping strips, one showing character."""

    ranked: tuple[tuple[str, float], ...]  # readings with their probabilities, best first; never empty
    x: float  # the centre of the main letter
    y: float
    size: float  # the letter's height
    angle: float
    outline: tuple[Point, ...] = ()  # estimated corners, clockwise from the card's top left, covered ones too
    present: float = 1.0  # after a second look, the chance that any card lies there, read or not

    @property
    def letter(self) -> str:
        return self.ranked[0][0]

    @property
    def confidence(self) -> float:
        return self.ranked[0][1]

    @property
    def centre(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Mark:
    """A multiplier printed beneath a character or a pair."""

    factor: int
    x: float
    y: float
    confidence: float
    whole: bool = True  # otherwise another card covers half of it


@dataclass(frozen=True)
class FoundPile:
    """A face-down card, or a stack of them."""

    x: float
    y: float
    width: float  # of the short side
    confidence: float


@dataclass(frozen=True)
class Reading:
    cards: tuple[FoundCard, ...] = ()
    marks: tuple[Mark, ...] = ()
    piles: tuple[FoundPile, ...] = ()
    mirrored: bool = False  # the letters are mirror images; they are read correctly all the same
    complete: bool = True  # otherwise the picture has more letters than the reader looks at

    @property
    def worth(self) -> float:
        """About how many more letters are right than wrong."""
        return sum(max(0.0, 2 * card.confidence - 1) for card in self.cards if card.letter)
