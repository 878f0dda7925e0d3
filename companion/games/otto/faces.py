"""Which card it is, from what was read of its four characters. Costs are negative log odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.games.otto.row import Pair, Strip, strip_of
from vision.cards import FoundCard
from vision.observation import TableCard
from vision.signs import UNREAD

ANY_CHARACTER = 2.7  # the cost of a home-made card having this very one
MISREAD = 9.0  # at most
UNLISTED_SHARE = 0.05  # of a reading's doubt, for any one other character
MARK_SHARES = {1: 0.8, 2: 0.14, 3: 0.06}  # how often a pair has each
# How often a mark is missed: in a look, in a look at half of its pair, and in every look, if it is large or small
MARK_MISSED, HALF_MARK_MISSED, ALWAYS_MISSED = 0.1, 0.4, (0.002, 0.03)
MARK_IMAGINED = 0.03
SMALL_PX = 14  # of a letter; its marks are less than half as tall
LOOKS_KEPT = 6  # the first ones, before another card can have come to lie across the mark


@dataclass(frozen=True)
class Print:
    """What was read of one character, and of the mark beneath it. It is false while nothing was."""

    lying: TableCard | None = None
    marks: tuple[tuple[float, int, bool], ...] = ()  # when, which, and whether the whole pair showed

    def __bool__(self) -> bool:
        return self.lying is not None

    def with_look(self, lying: TableCard, since: float, *, is_whole: bool) -> "Print":
        """Another letter there is another card's, unless this one was never read well."""
        old = self.lying
        if old and old.id != lying.id and old.card.letter not in (lying.card.letter, "") and old.card.confidence > 0.7:
            return self
        latest = max((time for time, *_ in self.marks), default=since - 0.01)
        marks = self.marks + tuple((time, factor, is_whole) for time, factor in lying.marks if time > latest)
        return Print(lying, marks[:LOOKS_KEPT])


def misread_cost(card: FoundCard, character: str) -> float:
    """Of this character having been read as that."""
    if character == UNREAD or not card.letter:
        return ANY_CHARACTER
    return -math.log(
        dict(card.ranked).get(character, 0.0) + UNLISTED_SHARE * (1 - card.confidence) + math.exp(-MISREAD)
    )


def best_face(prints: Sequence[Print], deck: tuple[Sequence[str], float]) -> tuple[str, float, float]:
    """The face, its cost, and the chance that it is another one. `deck` has the printed faces, and their chance."""
    pairs, (faces, printed) = (prints[:2], prints[2:]), deck
    marks = [{mark: _mark_chance(pair, mark) for mark in MARK_SHARES} for pair in pairs]
    cards = [known.lying.card for known in prints if known.lying]
    read = ["".join(known.lying.card.letter or UNREAD if known.lying else UNREAD for known in pair) for pair in pairs]
    home_made = (1 - printed) * math.exp(-ANY_CHARACTER * len(cards))
    sure = math.prod(card.confidence for card in cards if card.letter)
    chances = {
        str(Strip(Pair(read[0], left), Pair(read[1], right))): home_made
        * sure
        * MARK_SHARES[left]
        * marks[0][left]
        * MARK_SHARES[right]
        * marks[1][right]
        for left in (MARK_SHARES if any(pairs[0]) else [1])
        for right in (MARK_SHARES if any(pairs[1]) else [1])
    }
    misread = sum(chances.values()) * (1 / sure - 1) / 3  # the reader doubts more often than it errs
    for face in faces:
        strip = strip_of(face)
        characters = zip(prints, strip.left.characters + strip.right.characters, strict=True)
        if (
            cost := sum(misread_cost(known.lying.card, character) for known, character in characters if known.lying)
        ) < 2 * MISREAD:
            chance = printed / len(faces) * math.exp(-cost) * marks[0][strip.left.mark] * marks[1][strip.right.mark]
            chances[face] = chances.get(face, 0.0) + chance
    best, total = max(chances, key=chances.__getitem__), sum(chances.values()) + misread
    # Faces that differ only where nothing shows make the same row.
    alike = sum(chance for face, chance in chances.items() if _showing(face, prints) == _showing(best, prints))
    if chances[best] < 0.9 * alike:
        strip = strip_of(best)
        best = str(
            Strip(
                *(
                    Pair(
                        "".join(c if known else UNREAD for c, known in zip(own.characters, pair, strict=True)),
                        own.mark if any(pair) else 1,
                    )
                    for own, pair in zip((strip.left, strip.right), pairs, strict=True)
                )
            )
        )
    return best, -math.log(total), 1 - alike / total


def _showing(face: str, prints: Sequence[Print]) -> list[tuple[str, int]]:
    strip = strip_of(face)
    characters = [(character, pair.mark) for pair in (strip.left, strip.right) for character in pair.characters]
    return [character for character, known in zip(characters, prints, strict=True) if known]


def _mark_chance(pair: Sequence[Print], mark: int) -> float:
    """Of these looks, against the likeliest mark for them. Looks at one mark err together, so they count for less."""
    looks = [(factor, is_whole) for known in pair for _, factor, is_whole in known.marks]

    def chance(mark: int) -> float:
        missed = {True: MARK_MISSED, False: HALF_MARK_MISSED}
        each = (
            (1 - missed[is_whole] if mark > 1 else 1.0)
            if factor == mark
            else missed[is_whole]
            if factor == 1
            else MARK_IMAGINED
            for factor, is_whole in looks
        )
        return math.prod(each) ** (max(len(looks), 1) ** -0.4)

    is_small = any(known.lying and known.lying.card.size < SMALL_PX for known in pair)
    is_unseen = all(factor == 1 for factor, _ in looks)
    return max(chance(mark) / max(map(chance, MARK_SHARES)), ALWAYS_MISSED[is_small] * (1 if is_unseen else 0.02))
