"""Examples of one deck's letters. They are kept as pictures, so that they outlive the reader's models."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2

from calibration.profiles import checked_picture
from vision.cards import NO_LETTER, Image
from vision.errors import VisionError
from vision.reading.crops import CROP_SIDE
from vision.reading.labels import LABELS, PAIRS
from vision.reading.prints import Prints

MOST_EXAMPLES = 200


@dataclass(frozen=True, eq=False)
class Example:
    key: str  # names it, for taking it back
    letter: str  # NO_LETTER for something that is no card
    jpeg: bytes
    game: str = ""  # in which it was corrected, if it was not taught; only profiles of release 1 store those

    @classmethod
    def of(cls, key: str, letter: str, crop: Image, game: str = "") -> "Example":
        _, jpeg = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, 95])
        return cls(key, letter, jpeg.tobytes(), game)

    @property
    def corrected(self) -> bool:
        return bool(self.game)

    @cached_property
    def crop(self) -> Image:
        return checked_picture(self.jpeg, CROP_SIDE)


def checked_letter(text: str) -> str:
    letter = text.strip().upper()
    if letter not in (NO_LETTER, *LABELS):
        raise VisionError("profiles.not_a_letter", text=text[:20], pairs=", ".join(PAIRS))
    return letter


@dataclass(frozen=True, eq=False)
class DeckProfile:
    id: str
    name: str  # empty where release 1 kept corrections without a taught deck
    examples: tuple[Example, ...] = ()

    @property
    def letters(self) -> list[str]:
        return sorted({example.letter for example in self.examples} - {NO_LETTER})

    @property
    def known_letters(self) -> set[str]:
        """Those that were laid out to be taught."""
        return {example.letter for example in self.examples if not example.corrected} - {NO_LETTER}

    @cached_property
    def prints(self) -> Prints:
        return Prints([example.crop for example in self.examples])

    def with_examples(self, examples: Sequence[Example]) -> "DeckProfile":
        """When it is full, the oldest example of the letter that has most makes way."""
        kept = list({example.key: example for example in (*self.examples, *examples)}.values())
        while len(kept) > MOST_EXAMPLES:
            letters = [example.letter for example in kept]
            del kept[letters.index(max(sorted(set(letters)), key=letters.count))]
        return DeckProfile(self.id, self.name, tuple(kept))

    def to_json(self) -> dict[str, Any]:
        examples = [
            {
                "key": example.key,
                "letter": example.letter,
                "corrected": example.corrected,
                "crop": b64encode(example.jpeg).decode(),
            }
            for example in self.examples
        ]
        return {"name": self.name, "examples": examples}

    @classmethod
    def from_json(cls, profile_id: str, stored: Mapping[str, Any]) -> "DeckProfile":
        examples = []
        for example in stored["examples"]:
            key = str(example["key"])
            game = key.partition("/")[0] if example["corrected"] else ""  # release 1 kept it nowhere else
            examples.append(Example(key, str(example["letter"]), b64decode(example["crop"]), game))
        for example in examples:
            checked_picture(example.jpeg, CROP_SIDE)
        return cls(profile_id, str(stored["name"]), tuple(examples))
