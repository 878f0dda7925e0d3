"""Otto's cards, and what shows when they are stacked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from companion.errors import BadInput
from companion.rules.moves import Card
from companion.rules.notation import capitals
from vision.signs import GAP

WIDTH = 6  # slots: two characters, a window of two, two characters
PAIR_OFFSETS = (0, 4)
CHARACTER_OFFSETS = tuple(offset + within for offset in PAIR_OFFSETS for within in (0, 1))

_PAIR = r"([A-Z?_]{2})(?:[X*]?([23]))?"
_CARD = re.compile(rf"{_PAIR}-{_PAIR}(?:@([-+]?[0-9]{{1,4}}))?")


@dataclass(frozen=True)
class Pair:
    characters: str
    mark: int = 1

    def __str__(self) -> str:
        return self.characters + (str(self.mark) if self.mark > 1 else "")


@dataclass(frozen=True)
class Strip:
    """A card's face, which is written AB3-ST."""

    left: Pair
    right: Pair

    def __str__(self) -> str:
        return f"{self.left}-{self.right}"

    @property
    def letters(self) -> str:
        """As players would call the card."""
        return f"{self.left.characters}…{self.right.characters}"


@dataclass(frozen=True)
class TopCharacter:
    """The character that shows in one slot."""

    character: str
    mark: int
    card: int  # its card's place in the stacking order
    pair: int  # the first slot of its pair


Row = Mapping[int, TopCharacter]  # by slot; gaps are left out


@lru_cache(maxsize=1024)
def strip_of(face: str) -> Strip:
    if not (found := _CARD.fullmatch(face)):
        raise BadInput("otto.bad_strip", text=face)
    return Strip(Pair(found[1], int(found[2] or 1)), Pair(found[3], int(found[4] or 1)))


def parse_cards(text: str, *, placed: bool = False) -> tuple[Card, ...]:
    cards = []
    for written in re.sub(" ?@ ?", "@", capitals(text)).replace(",", " ").split() or [""]:
        strip, slot = strip_of(written), written.partition("@")[2]
        if placed and not slot:
            raise BadInput("games.no_slot", text=written)
        cards.append(Card(str(strip), int(slot or 0)))
    return tuple(cards)


@lru_cache(maxsize=4096)
def characters(card: Card, index: int) -> Row:
    strip = strip_of(card.face)
    return {
        card.slot + offset + within: TopCharacter(character, pair.mark, index, card.slot + offset)
        for offset, pair in zip(PAIR_OFFSETS, (strip.left, strip.right), strict=True)
        for within, character in enumerate(pair.characters)
    }


def showing(cards: Iterable[Card], beneath: int = 0) -> dict[int, TopCharacter]:
    """The row that these cards make, given lowest first and numbered as if so many lay beneath them."""
    row: dict[int, TopCharacter] = {}
    for index, card in enumerate(cards, beneath):
        row |= characters(card, index)
    return row


def spelled(row: Row) -> str:
    slots = range(min(row), max(row) + 1) if row else ()
    return "".join(row[slot].character if slot in row else GAP for slot in slots)


def touching_slots(cards: Iterable[Card]) -> range:
    """Where a further card would overlap or touch the row."""
    slots = [card.slot for card in cards]
    return range(min(slots) - WIDTH, max(slots) + WIDTH + 1) if slots else range(1)


def first_apart(table: Iterable[Card], cards: Iterable[Card]) -> Card | None:
    """The first of these cards that neither overlaps nor touches the row, as it lies when that card is laid."""
    slots = touching_slots(table)
    for card in cards:
        if card.slot not in slots:
            return card
        slots = range(min(slots.start, card.slot - WIDTH), max(slots.stop, card.slot + WIDTH + 1))
    return None
