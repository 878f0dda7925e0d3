"""Which card it is, from what was read of its four characters. Costs are negative log odds."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from operator import eq
from statistics import mode

from companion.games.otto.row import Pair, Strip, strip_of
from vision.cards import FoundCard
from vision.observation import TableCard
from vision.signs import UNREAD

ANY_CHARACTER = 2.7  # the cost of a home-made card having this very one
MISREAD = 9.0  # at most
MOST_MISREAD = 2  # characters of one card
ERRS_FOR_A_DOUBT = 0.2  # the reader doubts more often than it errs
UNLISTED_SHARE = 0.05  # of a reading's doubt, for any one other character
MARK_SHARES = {1: 0.8, 2: 0.14, 3: 0.06}  # how often a pair has each
# How often a mark is missed: in a look, in a look at half of its pair, and in every look, if it is large or small
MARK_MISSED, HALF_MARK_MISSED, ALWAYS_MISSED = 0.1, 0.4, (0.002, 0.03)
MARK_IMAGINED = 0.03
SPLIT_MARK = 2.0  # the cost of a mark that is seen under only one of its characters
# The odds of a pair's mark that only ever shows under one character. It is mostly a neighbour's, half covered.
ONE_SIDED, LOOKS_TO_TELL = 0.5, 4
SMALL_PX = 14  # of a letter; its marks are less than half as tall
NUDGED_S = 6.0  # for which a card that was just laid may yet be put straight
MOST_LOOKS = 12  # at a mark; half as many once another card lies across it

Face = tuple[str, int, int]  # the four characters, and the marks of the two pairs


@dataclass(frozen=True)
class Print:
    """What was read of one character, and of the mark beneath it. It is false while nothing was."""

    lying: TableCard | None = None
    marks: tuple[tuple[float, int, bool], ...] = ()  # when, which, and whether the whole pair showed

    def __bool__(self) -> bool:
        return self.lying is not None

    def lately_shows_other(self, mark: int) -> bool:
        latest = {factor for _, factor in self.lying.marks[-2:]} if self.lying and len(self.lying.marks) > 1 else set()
        return len(latest) == 1 and max(latest) not in (1, mark)

    def with_look(self, lying: TableCard, since: float, *, is_whole: bool) -> "Print":
        """Another letter there is another card's, unless this one has only just come and was never read well."""
        old, is_late = self.lying, lying.seen > since + NUDGED_S
        if old and old.card.letter not in (lying.card.letter, ""):
            signs_of_another_card = (is_late, old.card.confidence > 0.7, old.id != lying.id)
            if sum(signs_of_another_card) > 1:
                return self
        latest = max((time for time, *_ in self.marks), default=since - 0.01)
        looks = tuple((time, factor, is_whole) for time, factor in lying.marks if time > latest)
        marks = (self.marks + looks)[: MOST_LOOKS if is_whole else max(len(self.marks), MOST_LOOKS // 2)]
        return self if old and (old.id, old.card, self.marks) == (lying.id, lying.card, marks) else Print(lying, marks)


def misread_cost(card: FoundCard, character: str) -> float:
    """Of this character having been read as that."""
    if character == UNREAD or not card.letter:
        return ANY_CHARACTER
    return -math.log(
        dict(card.ranked).get(character, 0.0) + UNLISTED_SHARE * (1 - card.confidence) + math.exp(-MISREAD)
    )


def best_face(prints: Sequence[Print], deck: tuple[tuple[str, ...], float]) -> tuple[str, float, float]:
    """The face, its cost, and the chance that it is another one. `deck` has the printed faces, and their chance."""
    faces, printed = deck
    left, right = _mark_odds(prints[:2]), _mark_odds(prints[2:])
    cards = {at: known.lying.card for at, known in enumerate(prints) if known.lying}
    read = "".join(cards[at].letter or UNREAD if at in cards else UNREAD for at in range(4))
    sure = math.prod(card.confidence for card in cards.values() if card.letter)
    home_made = (1 - printed) * math.exp(-ANY_CHARACTER * len(cards)) * sure
    chances: dict[Face, float] = defaultdict(float)
    for first, second in product(*(MARK_SHARES if any(pair) else [1] for pair in (prints[:2], prints[2:]))):
        chances[read, first, second] = (
            home_made * MARK_SHARES[first] * left[first] * MARK_SHARES[second] * right[second]
        )
    misread = sum(chances.values()) * (1 / sure - 1) * ERRS_FOR_A_DOUBT
    for characters, first, second in _alike(faces, read, max(1, len(cards) - MOST_MISREAD)):
        cost = sum(misread_cost(card, characters[at]) for at, card in cards.items())
        chances[characters, first, second] += printed / len(faces) * math.exp(-cost) * left[first] * right[second]

    def showing(face: Face) -> Face:
        characters = "".join(character if at in cards else UNREAD for at, character in enumerate(face[0]))
        return characters, face[1] if any(prints[:2]) else 1, face[2] if any(prints[2:]) else 1

    best, total = max(chances, key=chances.__getitem__), sum(chances.values()) + misread
    # Faces that differ only where nothing shows make the same row.
    shown = showing(best)
    alike = sum(chance for face, chance in chances.items() if chance > 1e-4 * total and showing(face) == shown)
    characters, first, second = best if chances[best] > 0.9 * alike else shown
    cost = -math.log(total) + SPLIT_MARK * sum(map(_is_split, (prints[:2], prints[2:])))
    return str(Strip(Pair(characters[:2], first), Pair(characters[2:], second))), cost, 1 - alike / total


def _is_split(pair: Sequence[Print]) -> bool:
    """Whether the two characters have different marks, and so are more likely those of two cards."""
    return len({mode(factor for _, factor, _ in known.marks) for known in pair if known.marks}) > 1


@lru_cache(maxsize=1024)
def _alike(faces: tuple[str, ...], read: str, agreeing: int) -> list[Face]:
    return [face for face in map(_parts, faces) if sum(map(eq, face[0], read)) >= agreeing]


@lru_cache(maxsize=1024)
def _parts(face: str) -> Face:
    strip = strip_of(face)
    return strip.left.characters + strip.right.characters, strip.left.mark, strip.right.mark


def _mark_odds(pair: Sequence[Print]) -> dict[int, float]:
    whole = [{factor for _, factor, is_whole in known.marks[:LOOKS_TO_TELL] if is_whole} for known in pair]
    if {1} in whole and (other := set.union(*whole) - {1}) in whole and other:
        return {mark: ONE_SIDED if mark in other else float(mark == 1) for mark in MARK_SHARES}
    looks = tuple((factor, is_whole) for known in pair for _, factor, is_whole in known.marks)
    return _odds_of(looks, any(known.lying and known.lying.card.size < SMALL_PX for known in pair))


@lru_cache(maxsize=1024)
def _odds_of(looks: tuple[tuple[int, bool], ...], is_small: bool) -> dict[int, float]:
    """Of these looks under each mark, against the likeliest. Looks at one mark err together, so they count for less."""

    def chance(mark: int, seen: int, is_whole: bool) -> float:
        missed = MARK_MISSED if is_whole else HALF_MARK_MISSED
        if seen == mark:
            return 1 - missed if mark > 1 else 1.0
        return missed if seen == 1 else MARK_IMAGINED

    weight = max(len(looks), 1) ** -0.4
    chances = {mark: math.prod(chance(mark, *look) for look in looks) ** weight for mark in MARK_SHARES}
    least = ALWAYS_MISSED[is_small] * (1 if all(factor == 1 for factor, _ in looks) else 0.02)
    return {mark: max(chances[mark] / max(chances.values()), least) for mark in MARK_SHARES}
