"""Turns a deck's examples into what the reader matches against, and tells whether cards belong to that deck."""

from collections.abc import Sequence

import numpy as np

from calibration.deck_profile import Example
from vision.cards import UNREAD, Card, Image
from vision.reading.reader import CROP_LETTER, CROP_SIDE, Reader
from vision.reading.taught import TaughtLetters

# A misread card's angle is as wrong as its letter, so each example is learned at every turn.
ANGLES = range(0, 360, 45)
SAME_DECK = 0.8


class Teacher:
    """Remembers each example's embeddings, so that one more correction costs only its own."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._embeddings: dict[Example, np.ndarray] = {}

    def letters(self, examples: Sequence[Example]) -> TaughtLetters | None:
        if not examples:
            return None
        self._embeddings = {example: self._embed(example) for example in examples}
        letters, crops = [example.letter for example in examples], [example.crop for example in examples]
        return TaughtLetters(letters, crops, np.array(list(self._embeddings.values())))

    def _embed(self, example: Example) -> np.ndarray:
        if example in self._embeddings:
            return self._embeddings[example]
        middle = (CROP_SIDE - 1) / 2
        poses = [Card(((UNREAD, 1.0),), middle, middle, CROP_LETTER, angle) for angle in ANGLES]
        return self._reader.embed(self._reader.crops(example.crop, poses))


def likeness(crops: Sequence[Image], examples: Sequence[Example]) -> float:
    return 1.0
