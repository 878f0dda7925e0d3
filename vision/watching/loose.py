"""Keeps track of single cards: reads what changed, and gives each card an id that lasts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Protocol

from vision.cards import UNREAD, Box, Card, Image, Pile, Reading
from vision.observation import Shift, TableCard, shifted
from vision.watching.boxes import overlap
from vision.watching.overlooked import overlooked
from vision.watching.pairing import IN_PLACE, pair_up
from vision.watching.surface import shows_table
from vision.watching.tracker import Contents, Look

SURE = 0.9
LOOKS_WHEN_UNSURE = 3
CONTRADICTIONS = 3  # sure readings in a row that it takes to change a settled letter
REMEMBERED_S = 30.0  # a card that comes back within this time is the same card


class CardReader(Protocol):
    def read(self, image: Image, *, region: Box | None = None, letter_size: float | None = None) -> Reading: ...

    def reread(self, image: Image, cards: Sequence[Card]) -> tuple[Card, ...]: ...


@dataclass
class Tracked:
    card: Card
    looks: int = 1
    contradicted: int = 0
    missed: int = 0

    def see(self, card: Card) -> None:
        """Doubtful readings add up. A sure one stays, since the next card may come to lie over part of its letter."""
        ranked = self.card.ranked
        against = card.letter != self.card.letter and card.confidence >= SURE
        self.contradicted = self.contradicted + 1 if against else 0
        if self.contradicted >= CONTRADICTIONS:
            ranked, self.contradicted = card.ranked, 0
        elif self.card.confidence < SURE:
            votes: dict[str, float] = {}
            for readings, weight in ((ranked, self.looks), (card.ranked, 1)):
                for letter, chance in readings:
                    votes[letter] = votes.get(letter, 0.0) + chance * weight / (self.looks + 1)
            ranked = tuple(sorted(votes.items(), key=lambda vote: -vote[1])[:5])
        self.card, self.looks, self.missed = replace(card, ranked=ranked), self.looks + 1, 0


class LooseCards:
    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._cards: dict[int, Tracked] = {}
        self._departed: dict[int, tuple[Tracked, float]] = {}
        self._next_id = 0
        self._letter_size: float | None = None  # once enough cards agree on it
        self._width: float | None = None

    def update(self, look: Look) -> Contents:
        self._departed = {key: gone for key, gone in self._departed.items() if look.time - gone[1] < REMEMBERED_S}
        regions = self._regions(look)
        found, piles = self._read(look, regions)
        width = self._width or (_width_of(found) if found else min(look.image.shape[:2]) / 12)
        in_view = {key: one.card for key, one in self._cards.items() if _within(one.card, regions, 0.45 * width)}
        loose = {key for key, card in in_view.items() if look.whole or look.changed.share(card.centre, width / 3) > 0.1}
        loose = {key for key in loose if look.covered.share(in_view[key].centre, width / 4) < 0.3}
        known = {key: one.card for key, one in self._cards.items()}
        known |= {key: gone.card for key, (gone, _) in self._departed.items()}
        pairs = pair_up(known, loose | set(self._departed), found, width)

        laid, moved = [], []
        for index, key in pairs.items():
            if key in self._departed:
                self._cards[key] = self._departed.pop(key)[0]
                laid.append(key)
            elif key in loose and _has_moved(known[key], found[index], width):
                moved.append(key)
            if look.covered.share(found[index].centre, width / 4) < 0.3:
                self._cards[key].see(found[index])
        strangers = [card for index, card in enumerate(found) if index not in pairs]
        missing = {key: card for key, card in in_view.items() if key not in pairs.values()}
        lifted = self._drop(look, missing, loose, strangers, width)
        if not lifted and not moved:
            lying = [*strangers, *(one.card for one in self._cards.values())]
            strangers += overlooked(look.changed, lying, width, lambda cards: self._reader.reread(look.image, cards))
        laid += self._admit(look, strangers, width)
        self._measure()
        return self._contents(piles, laid, lifted, moved)

    def follow(self, shift: Shift) -> Contents:
        for one in (*self._cards.values(), *(gone for gone, _ in self._departed.values())):
            one.card = _carried(one.card, shift)
        self._measure()
        return self._contents()

    def _regions(self, look: Look) -> list[Box]:
        height, width = look.image.shape[:2]
        if look.whole:
            return [(0, 0, width, height)]
        margin = round(1.1 * (self._width or min(width, height) / 8))
        regions: list[Box] = []
        for left, top, right, bottom in look.boxes:
            box = max(0, left - margin), max(0, top - margin), min(width, right + margin), min(height, bottom + margin)
            while other := next((other for other in regions if overlap(box, other)), None):
                regions.remove(other)
                box = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
            regions.append(box)
        return regions

    def _read(self, look: Look, regions: list[Box]) -> tuple[list[Card], list[Pile]]:
        if look.whole:
            readings = [self._reader.read(look.image)]
        else:
            readings = [self._reader.read(look.image, region=box, letter_size=self._letter_size) for box in regions]
        cards = [card for reading in readings for card in reading.cards]
        if self._letter_size and not look.whole:
            cards = [card for card in cards if 0.55 < card.size / self._letter_size < 1.8]
        return cards, [pile for reading in readings for pile in reading.piles]

    def _drop(
        self, look: Look, missing: dict[int, Card], loose: set[int], strangers: list[Card], width: float
    ) -> list[int]:
        """Covered is not removed: a card has gone only if its place changed, lies open, and shows no such letter."""
        bare = {key: card for key, card in missing.items() if look.covered.share(card.centre, width / 4) < 0.3}
        again = self._reader.reread(look.image, list(bare.values())) if bare else ()
        lifted, places = [], [one.card.centre for key, one in self._cards.items() if key not in bare]
        for (key, card), now in zip(bare.items(), again, strict=True):
            one = self._cards[key]
            gaps = sorted(
                (math.dist(card.centre, other.centre) / width, index) for index, other in enumerate(strangers)
            )
            rival = strangers[gaps[0][1]] if gaps and gaps[0][0] < IN_PLACE else None
            neighbour = any(IN_PLACE <= gap < 1.1 for gap, _ in gaps)
            if now.letter == card.letter and now.letter != UNREAD and not rival:
                one.missed = 0
            elif rival and not (key in loose and _replaces(card, rival, neighbour, width)):
                one.see(rival)
                strangers.remove(rival)
            elif key in loose and (rival or now.letter == UNREAD or not neighbour):
                if rival or shows_table(look.image, card.centre, places, width):
                    lifted.append(key)
            elif now.letter == UNREAD and not neighbour:
                one.missed += 1
                if one.missed >= CONTRADICTIONS and shows_table(look.image, card.centre, places, width):
                    lifted.append(key)
        self._departed |= {key: (self._cards.pop(key), look.time) for key in lifted}
        return lifted

    def _admit(self, look: Look, strangers: list[Card], width: float) -> list[int]:
        laid = []
        for card in strangers:
            taken = any(math.dist(card.centre, one.card.centre) < 0.3 * width for one in self._cards.values())
            in_hand = look.covered.share(card.centre, width / 4) > 0.3
            if taken or (in_hand and (look.moving.share(card.centre, width / 3) > 0.05 or card.confidence < SURE)):
                continue
            self._cards[self._next_id] = Tracked(card)
            laid.append(self._next_id)
            self._next_id += 1
        return laid

    def _measure(self) -> None:
        cards = [one.card for one in self._cards.values()]
        sure = [card for card in cards if card.confidence >= SURE]
        if len(sure) >= 3:
            size = median(card.size for card in sure)
            if sum(0.8 < card.size / size < 1.25 for card in sure) >= 3:
                self._letter_size, self._width = size, _width_of(sure)
        elif cards and not self._letter_size:
            self._width = _width_of(sure or cards)

    def _contents(
        self,
        piles: Iterable[Pile] = (),
        laid: Iterable[int] = (),
        lifted: Iterable[int] = (),
        moved: Iterable[int] = (),
    ) -> Contents:
        unsure = [
            one.card
            for one in self._cards.values()
            if one.card.confidence < SURE and one.looks + one.missed < LOOKS_WHEN_UNSURE
        ]
        return Contents(
            cards=tuple(TableCard(key, one.card) for key, one in sorted(self._cards.items())),
            piles=tuple(piles),
            card_width=self._width,
            laid=tuple(laid),
            lifted=tuple(lifted),
            moved=tuple(moved),
            doubtful=tuple((int(card.x), int(card.y), int(card.x), int(card.y)) for card in unsure),
        )


def _width_of(cards: Sequence[Card]) -> float:
    def width(card: Card) -> float:
        if len(card.outline) != 4:
            return 2 * card.size
        a, b, c, d = card.outline
        short = min(math.dist(a, b) + math.dist(c, d), math.dist(b, c) + math.dist(d, a)) / 2
        return min(max(short, 1.1 * card.size), 4.5 * card.size)

    return median(width(card) for card in cards)


def _has_moved(old: Card, new: Card, width: float) -> bool:
    return math.dist(old.centre, new.centre) > 0.08 * width or 7 < (old.angle - new.angle) % 180 < 173


def _replaces(old: Card, new: Card, neighbour: bool, width: float) -> bool:
    """Another letter in one place is another card, unless a new neighbour hides part of the old one."""
    return new.confidence >= 0.7 and (not neighbour or math.dist(old.centre, new.centre) > 0.15 * width)


def _carried(card: Card, shift: Shift) -> Card:
    x, y = shifted(card.centre, shift)
    zoom, turn = math.hypot(shift[0], shift[3]), math.degrees(math.atan2(shift[3], shift[0]))
    outline = tuple(shifted(corner, shift) for corner in card.outline)
    return replace(card, x=x, y=y, size=card.size * zoom, angle=(card.angle + turn) % 360, outline=outline)


def _within(card: Card, regions: Sequence[Box], inset: float) -> bool:
    """Well inside one of the regions. A side at the picture's left or top edge needs no inset."""
    return any(
        (left + inset if left else 0) <= card.x <= right - inset
        and (top + inset if top else 0) <= card.y <= bottom - inset
        for left, top, right, bottom in regions
    )
