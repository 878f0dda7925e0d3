"""How well a stack of cards explains the row in view, and what can have been done to it to make that row."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import permutations, product

import numpy as np

from companion.games.otto.row import (
    CHARACTER_OFFSETS,
    PAIR_OFFSETS,
    Pair,
    Row,
    Strip,
    showing,
    strip_of,
    touching_slots,
)
from companion.referee.evidence import Evidence
from companion.referee.model import Cards
from companion.referee.weights import Cues, Weights, together
from companion.rules.moves import Card
from vision.cards import Point
from vision.observation import TableCard
from vision.signs import UNREAD

ANY_LETTER = 2.7  # the cost of a new card having this very character
TWIN = 7.0  # of a home-made card being the very same as the one beneath
MISREAD = 9.0  # at most, where the print has changed
UNLISTED_SHARE = 0.05  # of a reading's doubt, for any one other character
REREAD = 1.0  # where it has not
MARK_SHARES = {1: 0.8, 2: 0.14, 3: 0.06}  # how often a pair has each
# How often a look misses a mark: a plain one, a small one, and one that may be half covered. Imagining one is rarer.
MARK_MISSED, SMALL_MARK_MISSED, HALF_MARK_MISSED, MARK_IMAGINED = 0.03, 0.12, 0.45, 0.015
SMALL = 17.0  # pixels: the height of the letters above a small mark
CONVINCING_LOOKS, CONVINCING = 3, 0.6
BEAM = 10
MOST_ORDERED = 3  # more new cards than this are taken to lie left to right


@dataclass(frozen=True)
class Stack:
    cards: Cards = ()  # the round's, lowest first, as the camera read them
    ids: tuple[tuple[int, ...], ...] = field(default=(), compare=False)  # what shows of each
    offset: int | None = None  # from the view's slot numbers to the cards'; None until they have been lined up
    printed: bool | None = None  # the deck is the one that we print
    unseen: int = 0  # of the top cards, how many were tapped and have not been seen yet
    put_away: bool = False  # the game is over, and the cards are being gathered up
    absent: frozenset[int] = field(default=frozenset(), compare=False)  # slots whose character was not to be seen
    known: frozenset[int] = field(default=frozenset(), compare=False)  # the print that it has accounted for
    place: Point | None = field(default=None, compare=False)  # of the oldest of that


class RowView:
    """A view of the row, with its slots numbered as the stack's are."""

    def __init__(
        self, evidence: Evidence, offset: int, known: frozenset[int], absent: frozenset[int] = frozenset()
    ) -> None:
        # Many accounts ask the same of one view.
        self.reading, self.among = cache(self._reading), cache(self._among)
        self.offset, self._evidence, self._absent = offset, evidence, absent
        self.slots = {one.slot + offset: one for one in evidence.seen.cards}
        self.fresh = {number for number, one in self.slots.items() if one.id not in known}
        # When the row was slid or the light changed, changed print says nothing.
        self._all_new = len(self.fresh) >= max(len(self.slots) - 1, 1) or len(self.fresh) > max(
            8, 0.7 * len(self.slots)
        )
        self._covered: dict[int, bool] = {}

    def character(self, number: int) -> str:
        return (self.slots[number].card.letter or UNREAD) if number in self.slots else UNREAD

    def is_covered(self, number: int) -> bool:
        if number not in self._covered:
            one = self.slots.get(number)
            place = complex(np.polyval(self._line, number))
            self._covered[number] = one.covered if one else self._evidence.is_covered((place.real, place.imag))
        return self._covered[number]

    @cached_property
    def _line(self) -> np.ndarray:
        numbers, places = list(self.slots), [complex(*one.card.centre) for one in self.slots.values()]
        return np.polyfit(numbers, places, 1) if len(numbers) > 1 else np.array([0, *places, 0][:2])

    def _reading(self, number: int, character: str) -> float:
        """The cost of this character having been read as the slot was."""
        card = self.slots[number].card
        if UNREAD in (character, card.letter or UNREAD):
            return ANY_LETTER
        return -math.log(
            dict(card.ranked).get(character, 0.0) + UNLISTED_SHARE * (1 - card.confidence) + math.exp(-MISREAD)
        )

    def _among(self, faces: tuple[str, ...], place: int, numbers: tuple[int, ...]) -> dict[str, float]:
        """Those faces that a card at this place can have, given its slots that show, with the cost of the reading."""
        costs = dict.fromkeys(faces, 0.0)
        for number in numbers:
            index = CHARACTER_OFFSETS.index(number - place)
            costs = {
                face: total
                for face, cost in costs.items()
                if (total := cost + self.reading(number, _characters(face)[index])) < 1.5 * MISREAD
            }
        return costs

    def old(self, number: int, character: str | None, *, uncovered: bool) -> Cues:
        """That the slot shows this older character, or the table. It was `uncovered` if a card was lifted off it."""
        if number not in self.slots or (self.is_covered(number) and number not in self.fresh):
            return (
                {"character_missed": 1}
                if character and not self.is_covered(number) and number not in self._absent
                else {}
            )
        changed = number in self.fresh or uncovered
        if character is None:
            sure = self.slots[number].card.confidence if self.slots[number].card.letter else 0.3
            return {"letter": MISREAD * sure if changed else REREAD}
        if not changed:
            return {"letter": min(self.reading(number, character), REREAD)}
        cues = {"letter": self.reading(number, character)}
        if not self._all_new and number not in self._absent and (number in self.fresh) != uncovered:
            cues["print_moved" if number in self.fresh else "print_stayed"] = 1
        return cues

    def new(self, number: int) -> Cues:
        """That the slot shows a character of a card just laid, whichever that is."""
        if number not in self.slots or (self.is_covered(number) and number not in self.fresh):
            return {"laid_hidden" if self.is_covered(number) else "character_missed": 1}
        return {"print_stayed": 1} if number not in self.fresh else {}

    def mark(self, numbers: Sequence[int], mark: int, row: Row, beneath: Row) -> float:
        """The cost of a pair having this mark, given the slots in which it shows."""
        cost = 0.0
        for number in numbers:
            one = self.slots[number]
            missed = (
                HALF_MARK_MISSED if len(numbers) < 2 else SMALL_MARK_MISSED if one.card.size < SMALL else MARK_MISSED
            )
            # A neighbour's mark may be put down to this character as well, and one beneath may stick out.
            beside = {row[n].mark for n in (number - 1, number + 1) if n in row and n not in numbers}
            beneath_it = beneath[number].mark if number in beneath else 1
            for factor in one.factors:
                if factor == mark:
                    chance = 1 - (missed if mark > 1 else MARK_IMAGINED)
                else:
                    chance = (
                        missed
                        if factor == 1
                        else 0.3
                        if factor in beside
                        else 0.12
                        if factor == beneath_it
                        else MARK_IMAGINED
                    )
                cost -= math.log(chance) / len(one.factors) ** 0.5 / len(numbers) ** 0.5
        return cost

    def misfits(self, row: Row) -> int:
        """How many slots plainly show something else than this row has."""
        numbers = (number for number in {*row, *self.slots} if not self.is_covered(number))
        pairs = ((row[n].character if n in row else "", self.character(n) if n in self.slots else "") for n in numbers)
        return sum(logged != seen and UNREAD not in (logged, seen) for logged, seen in pairs)

    def own(self, row: Row, card: int, first: int) -> list[int]:
        """The slots in which the pair that begins there is seen."""
        numbers = (n for n in (first, first + 1) if n in row and row[n].card == card and n in self.slots)
        return [n for n in numbers if n in self.fresh or not self.is_covered(n)]


@lru_cache(maxsize=1024)
def _characters(face: str) -> str:
    return strip_of(face).left.characters + strip_of(face).right.characters


def offsets(row: Row, cards: Sequence[TableCard], offset: int | None) -> list[int]:
    """The numbering so far, and those under which most characters agree, in case the row was slid."""
    votes = Counter(number - one.slot for one in cards for number in row if row[number].character == one.card.letter)
    least = 1 if offset is None else max(1, votes[offset])
    better = [shift for shift, agreeing in votes.most_common(2) if agreeing > least]
    return better or [0] if offset is None else [offset, *better]


def covers(view: RowView, row: Row, now: Row, weights: Weights, most: int) -> list[tuple[int, ...]]:
    """The likely sets of places for new cards on a row. Which slots they cover does not depend on their order."""
    gains: dict[int, float] = {}

    def gain(number: int) -> float:
        if number not in gains:
            old = view.old(
                number, row[number].character if number in row else None, uncovered=row.get(number) != now.get(number)
            )
            gains[number] = weights.cost(old) - weights.cost(view.new(number)) - 0.6 * ANY_LETTER
        return gains[number]

    wanted = {number for number in view.slots if gain(number) > -0.5}
    beam: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    found = list(beam)
    for _ in range(most):
        grown = {}
        for cost, places in beam:
            taken = {place + offset for place in places for offset in CHARACTER_OFFSETS}
            for place in {number - offset for number in wanted - taken for offset in CHARACTER_OFFSETS}:
                saved = sum(gain(place + offset) for offset in CHARACTER_OFFSETS if place + offset not in taken)
                if saved > -3:
                    grown[tuple(sorted((*places, place)))] = cost + 3 - saved
        beam = sorted((cost, places) for places, cost in grown.items())[:BEAM]
        beam = [(cost, places) for cost, places in beam if cost < min(found)[0] + 8]
        found += beam
    return [places for cost, places in sorted(found)[:6] if cost < min(found)[0] + 9]


def layings(
    view: RowView, below: Cards, places: tuple[int, ...], deck: tuple[str, ...], weights: Weights, lifted: Cards = ()
) -> Iterator[tuple[Cards, Cues]]:
    """The cards that can have been laid at these places, in each order. `deck` has the faces left, if it is known."""
    for order in permutations(places) if len(places) <= MOST_ORDERED else [places]:
        blanks = tuple(Card(f"{UNREAD * 2}-{UNREAD * 2}", place) for place in order)
        row = showing([*below, *blanks])
        apart = sum(
            bool(below + blanks[:n]) and card.slot not in touching_slots(below + blanks[:n])
            for n, card in enumerate(blanks)
        )
        buried = len(CHARACTER_OFFSETS) * len(order) - sum(shown.card >= len(below) for shown in row.values())
        choices = [
            _faces(view, row, below, len(below) + n, place, deck, lifted, weights) for n, place in enumerate(order)
        ]
        found = []
        for chosen in product(*(choice[: 3 if len(order) < 3 else 1] for choice in choices)):
            cards = tuple(Card(face, place, read=face) for (face, _), place in zip(chosen, order, strict=True))
            found.append((cards, together({"apart": apart, "buried": buried}, *(cues for _, cues in chosen))))
        yield from sorted(found, key=lambda one: weights.cost(one[1]))[:4]


def _faces(
    view: RowView, row: Row, below: Cards, card: int, place: int, deck: tuple[str, ...], lifted: Cards, weights: Weights
) -> list[tuple[str, Cues]]:
    """What one new card may be, the likeliest first. What other new cards hide of it stays unread, or is looked up."""
    pairs = [view.own(row, card, place + offset) for offset in PAIR_OFFSETS]
    beneath = showing(below)
    marks = [{mark: view.mark(own, mark, row, beneath) for mark in MARK_SHARES} for own in pairs]
    read = [
        "".join(view.character(n) if n in own else UNREAD for n in (place + at, place + at + 1))
        for own, at in zip(pairs, PAIR_OFFSETS, strict=True)
    ]
    found: list[tuple[str, Cues]] = []
    for left, right in product(*([1] if not own else MARK_SHARES for own in pairs)):
        prior = -math.log(MARK_SHARES[left] * MARK_SHARES[right])
        cues = {"letter": ANY_LETTER * sum(map(len, pairs)), "mark": prior + marks[0][left] + marks[1][right]}
        found.append((str(Strip(Pair(read[0], left), Pair(read[1], right))), cues | {"not_in_deck": float(bool(deck))}))
    again = tuple(one.face for one in lifted)
    twin = () if deck else tuple(one.face for one in below if one.slot == place and UNREAD not in one.face)
    for faces, among in ((again, 0.0), (deck, math.log(len(deck) or 1)), (twin, TWIN)):
        for face, cost in view.among(faces, place, (*pairs[0], *pairs[1])).items():
            strip = strip_of(face)
            found.append(
                (face, {"letter": cost + among, "mark": marks[0][strip.left.mark] + marks[1][strip.right.mark]})
            )
    found.sort(key=lambda one: (weights.cost(one[1]), one[0]))
    likely: dict[str, Cues] = {}
    for face, assumed in found:
        if weights.cost(assumed) < weights.cost(found[0][1]) + 4:
            likely.setdefault(face, assumed)
    return list(likely.items())


def fit(view: RowView, cards: Cards, laid: int, now: Row, *, cleared: bool) -> Cues:
    """Of the whole row, apart from which characters the `laid` top cards have."""
    row, cues, nudged = showing(cards), dict[str, float](), Counter[int]()
    for number in {*row, *view.slots}:
        shown = row.get(number)
        if shown and shown.card >= len(cards) - laid:
            found = dict(view.new(number))
        else:
            uncovered = not cleared and shown != now.get(number)
            found = dict(view.old(number, shown.character if shown else None, uncovered=uncovered))
            if cleared and not shown and number in view.slots and not view.is_covered(number):
                found = {"letter": MISREAD}
        if shown and "print_moved" in found:  # a card that is straightened moves all its characters at once
            found["print_moved"] = 0.25 if nudged[shown.card] else 1.0
            nudged[shown.card] += 1
        cues = together(cues, found)
    # Whatever hides one character, a blur or a phone, hides its neighbours too.
    missed = cues.get("character_missed", 0.0)
    return cues | {"character_missed": min(missed, 0.85 + 0.15 * missed) if not laid else missed}


def reread(view: RowView, cards: Cards, deck: Mapping[str, int]) -> Cards:
    """The same cards, with the characters and marks on which later looks have agreed. A known deck's are sure."""
    row, revised = showing(cards), []
    in_view = {shown.card for shown in row.values()}
    for index, card in enumerate(cards):
        strip = strip_of(card.face)
        pairs = zip((strip.left, strip.right), PAIR_OFFSETS, strict=True)
        face = (
            card.face
            if card.face in deck or index not in in_view
            else str(
                Strip(*(_again(view, row, showing(cards[:index]), index, card.slot + at, pair) for pair, at in pairs))
            )
        )
        revised.append(card if face == card.face else replace(card, face=face, read=face))
    return tuple(revised)


def _again(view: RowView, row: Row, beneath: Row, card: int, first: int, pair: Pair) -> Pair:
    plain = [number for number in view.own(row, card, first) if not view.is_covered(number)]
    characters = ""
    for number, old in enumerate(pair.characters, first):
        one = view.slots[number] if number in plain else None
        sure = one is not None and bool(one.card.letter) and one.card.confidence > CONVINCING
        convinced = one is not None and (old == UNREAD or (one.looks >= CONVINCING_LOOKS and number not in view.fresh))
        characters += view.character(number) if sure and convinced else old
    if not plain or any(len(view.slots[number].factors) < 2 for number in plain):
        return Pair(characters, pair.mark)
    costs = {mark: view.mark(plain, mark, row, beneath) for mark in MARK_SHARES}
    best = min(costs, key=costs.__getitem__)
    # Another card may have come to lie over a mark, and over neither of its characters.
    # And a mark that turns up late is a buried card's, which sticks out.
    above = max(one.card for one in row.values()) - card
    is_sure = costs[pair.mark] - costs[best] > 3 and above <= (best > 1)
    return Pair(characters, best if is_sure else pair.mark)
