"""Examples of one deck's letters. They are kept as pictures, so that they outlive the reader's models."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration.profiles import picture_from_text, picture_to_text
from vision.cards import UNREAD, Card, Image
from vision.errors import VisionError

# Both are part of the stored format.
SIDE = 96
LETTER_HEIGHT = 28.0

MOST_EXAMPLES = 300


@dataclass(frozen=True, eq=False)
class Example:
    key: str  # names it, for taking it back
    letter: str  # UNREAD for something that is no card
    crop: Image
    corrected: bool = False  # it comes from a correction made in play


def crop_of(image: Image, card: Card) -> Image:
    """The card's letter, upright as the reader saw it, with enough around it to be turned and shifted."""
    fine = max(1, min(4, round(card.size / LETTER_HEIGHT)))  # sampled finely and then averaged, against aliasing
    matrix = cv2.getRotationMatrix2D(card.centre, card.angle, fine * LETTER_HEIGHT / card.size)
    matrix[:, 2] += (fine * SIDE - 1) / 2 - np.array(card.centre)
    crop = cv2.warpAffine(image, matrix, (fine * SIDE, fine * SIDE), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def checked_letter(text: str) -> str:
    letter = text.strip().upper()
    if letter != UNREAD and not re.fullmatch(r"[A-Z]{1,2}|\?", letter):
        raise VisionError("profiles.not_a_letter", text=text[:20])
    return letter


@dataclass(frozen=True, eq=False)
class DeckProfile:
    id: str
    name: str  # empty for a deck that only corrections have taught
    examples: tuple[Example, ...] = ()

    @property
    def letters(self) -> list[str]:
        return sorted({example.letter for example in self.examples} - {UNREAD})

    def with_examples(self, examples: Sequence[Example]) -> "DeckProfile":
        """When it is full, the oldest example of the letter that has most makes way."""
        kept = list({example.key: example for example in (*self.examples, *examples)}.values())
        while len(kept) > MOST_EXAMPLES:
            letters = [example.letter for example in kept]
            del kept[letters.index(max(sorted(set(letters)), key=letters.count))]
        return DeckProfile(self.id, self.name, tuple(kept))

    def without(self, key: str) -> "DeckProfile":
        return DeckProfile(self.id, self.name, tuple(example for example in self.examples if example.key != key))

    def to_json(self) -> dict[str, Any]:
        examples = [
            {"key": one.key, "letter": one.letter, "corrected": one.corrected, "crop": picture_to_text(one.crop)}
            for one in self.examples
        ]
        return {"name": self.name, "examples": examples}

    @classmethod
    def from_json(cls, profile_id: str, stored: Mapping[str, Any]) -> "DeckProfile":
        examples = [
            Example(str(one["key"]), str(one["letter"]), picture_from_text(one["crop"], SIDE), bool(one["corrected"]))
            for one in stored["examples"]
        ]
        return cls(profile_id, str(stored["name"]), tuple(examples))
