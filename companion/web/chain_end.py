"""The end of a chain as a challenge finds it, and the words that it can spell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from companion.rules.moves import Card
from companion.web.verdicts import is_known
from companion.words import Judge, Verdict
from vision.signs import UNREAD

CARDS_SHOWN = 14
LOOK_ALIKES = {"M": "W", "W": "M", "N": "Z", "Z": "N"}  # when a card is turned
POSSIBLE_RIVAL = 0.05  # the chance from which another reading is asked about, if it would make a longer word
LIKELY_RIVAL = 0.15  # the chance from which it is also asked about if it would spoil the word
NO_CARD = ""
MOST_DIFFERING, ENOUGH_TO_COMPARE = 2, 5  # cards


@dataclass(frozen=True)
class EndCard:
    face: str
    rivals: Mapping[str, float] = field(default_factory=dict)  # none once a person has said what it is

    @classmethod
    def read_as(cls, face: str, ranked: Sequence[tuple[str, float]] = ()) -> "EndCard":
        if face in ("", UNREAD):
            return cls(UNREAD, dict.fromkeys([*ascii_uppercase, NO_CARD], POSSIBLE_RIVAL))
        others = {letter: chance for letter, chance in ranked if letter not in (face, "") and chance >= POSSIBLE_RIVAL}
        return cls(face, dict.fromkeys(LOOK_ALIKES.get(face, ""), POSSIBLE_RIVAL) | others)


@dataclass
class ChainEnd:
    cards: list[EndCard]
    picture: bytes | None
    play: str = ""  # the entry that laid the last of them, if the log is in step
    new: int = 1  # how many it laid
    other: "ChainEnd | None" = None  # where nothing tells for sure which end is the last one
    language: str = ""  # of its words, if somebody has picked one between games

    def words(self, judge: Judge, cards: Sequence[EndCard] | None = None) -> list[Verdict]:
        """Those that count and then those that a rule forbids, the longest first."""
        faces = [card.face for card in (self.cards if cards is None else cards)]
        spellings = ("".join(faces[start:]) for start in range(len(faces) - 1))
        verdicts = (judge.verdict(text) for text in dict.fromkeys(spellings) if UNREAD not in text)
        return sorted(filter(is_known, verdicts), key=lambda verdict: not verdict.valid)

    def doubted(self, judge: Judge) -> int | None:
        """A card that may be another one, which would change the verdict. Spelling only says which to ask about."""

        def longest(cards: Sequence[EndCard]) -> int:
            return max((len(verdict.word) for verdict in self.words(judge, cards) if verdict.valid), default=0)

        as_read = longest(self.cards)
        for index, card in reversed(list(enumerate(self.cards))):
            if card.face == UNREAD and index >= len(self.cards) - self.new:
                return index
            for face, chance in card.rivals.items():
                otherwise = longest([*self.cards[:index], EndCard(face), *self.cards[index + 1 :]])
                if otherwise > as_read or (otherwise < as_read and chance >= LIKELY_RIVAL):
                    return index
        return None

    def correct(self, index: int, face: str) -> None:
        self.cards[index : index + 1] = [EndCard(face)] if face != NO_CARD else []

    def is_end_of(self, logged: Sequence[Card]) -> bool:
        pairs = list(zip(reversed(logged), reversed(self.cards), strict=False))
        differing = sum(card.face != seen.face for card, seen in pairs)
        is_comparable = len(logged) == len(self.cards) or len(pairs) >= ENOUGH_TO_COMPARE
        return is_comparable and differing <= min(MOST_DIFFERING, len(pairs) // 3)

    def merge_logged(self, logged: Sequence[Card]) -> None:
        """A person's letter holds. One that the camera read otherwise before is a rival."""
        for back, (card, seen) in enumerate(zip(reversed(logged), reversed(self.cards), strict=False), 1):
            if card.face not in (card.read, UNREAD):
                self.cards[-back] = EndCard(card.face)
            elif card.face not in (seen.face, UNREAD):
                self.cards[-back] = EndCard(seen.face, {**seen.rivals, card.face: LIKELY_RIVAL})
