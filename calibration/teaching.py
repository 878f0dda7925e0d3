"""Turns a deck's examples into what the reader matches against, and tells whether cards belong to that deck."""

from collections.abc import Sequence

import numpy as np

from calibration.deck_profile import DeckProfile, Example
from vision.cards import NO_LETTER, FoundCard
from vision.reading.crops import CROP_LETTER, CROP_SIDE
from vision.reading.reader import Reader
from vision.reading.taught import TaughtLetters

# A misread card's angle is as wrong as its letter, so each example is learned at every turn.
ANGLES = range(0, 360, 45)
SAME_PRINT, OTHER_PRINT = 0.92, 0.86


class Teacher:
    """Remembers each example's embeddings, so that one more correction costs only its own."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._embeddings: dict[Example, np.ndarray] = {}

    def letters(self, deck: DeckProfile) -> TaughtLetters:
        self._embeddings = {example: self._embed(example) for example in deck.examples}
        letters, embeddings = [example.letter for example in deck.examples], np.array(list(self._embeddings.values()))
        return TaughtLetters(letters, deck.prints, embeddings, deck.known_letters)

    def _embed(self, example: Example) -> np.ndarray:
        if example in self._embeddings:
            return self._embeddings[example]
        middle = (CROP_SIDE - 1) / 2
        poses = [FoundCard(((NO_LETTER, 1.0),), middle, middle, CROP_LETTER, angle) for angle in ANGLES]
        return self._reader.embed(self._reader.crops(example.crop, poses))


def lead(deck: DeckProfile, cards: Sequence[FoundCard], crops: np.ndarray) -> int:
    """How many more of the cards bear one of the deck's prints than bear one of its letters in another print."""
    total, known = 0, deck.known_letters
    for card, crop in zip(cards, crops, strict=True):
        own = [k for k, example in enumerate(deck.examples) if example.letter == card.letter][:1]
        likeness = max((match.likeness for match in deck.prints.matches(crop, own).values()), default=0.0)
        total += (likeness > SAME_PRINT) - (likeness < OTHER_PRINT and card.letter in known)
    return total
