"""A deck on its way to being taught: the cards shown so far, each with the letter that a person has let stand."""

import math
from dataclasses import dataclass, replace
from string import ascii_uppercase

from calibration.deck_profile import MOST_EXAMPLES, Example, checked_letter
from calibration.lens import is_within
from calibration.profiles import new_id
from calibration.survey import Survey
from vision.cards import NO_LETTER, SURE, FoundCard
from vision.observation import Polygon
from vision.reading.reader import Reader

UNTOUCHED = 0.125  # letter heights by which a card that has not been touched may seem to move


@dataclass(frozen=True)
class LessonCard:
    example: Example
    read: FoundCard  # as the reader had it
    is_card: bool = True  # a card without a letter is left out; what is no card is learned as such

    @property
    def is_doubtful(self) -> bool:
        untouched = self.is_card and self.example.letter == self.read.letter
        return untouched and (self.read.confidence < SURE or not self.read.letter)


class Lesson:
    def __init__(self) -> None:
        self.cards: dict[str, LessonCard] = {}

    def add(self, reader: Reader, seen: Survey, area: Polygon | None = None) -> None:
        """Takes in the cards that are new, the most doubtful first. A second look at the same table adds none."""
        fresh: dict[str, LessonCard] = {}
        cards = [card for card in seen.reading.cards if is_within(area, seen.to_picture(card).centre)]
        for card in sorted(cards, key=lambda card: card.confidence if card.letter else 0):
            if len(self.cards) + len(fresh) < MOST_EXAMPLES and not self._has(card):
                key = new_id()
                fresh[key] = LessonCard(Example.of(key, card.letter, reader.crops(seen.view, [card])[0]), card)
        self.cards = fresh | self.cards

    def fix(self, key: str, letter: str, *, is_card: bool = True) -> None:
        shown = self.cards[key]
        example = replace(shown.example, letter=checked_letter(letter) if is_card else NO_LETTER)
        self.cards[key] = LessonCard(example, shown.read, is_card)

    @property
    def examples(self) -> list[Example]:
        return [shown.example for shown in self.cards.values() if shown.example.letter or not shown.is_card]

    @property
    def missing(self) -> list[str]:
        return sorted(set(ascii_uppercase) - {example.letter for example in self.examples})

    def _has(self, card: FoundCard) -> bool:
        earlier = (shown.read for shown in self.cards.values())
        return any(
            old.letter == card.letter and math.dist(old.centre, card.centre) < UNTOUCHED * card.size for old in earlier
        )
