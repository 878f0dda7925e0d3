"""Follows a row of overlapping strips from look to look."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from vision.cards import UNREAD, Box, Card, Reading
from vision.layout.arrangement import Arrangement
from vision.layout.row import arrange_row, slot_places
from vision.observation import Shift, TableCard, shifted
from vision.watching.boxes import common, overlap
from vision.watching.row_patches import Patch, unmoved
from vision.watching.row_search import STRIP, merit, row_in_play
from vision.watching.row_view import RowView, Slot
from vision.watching.tracker import Contents, Look

if TYPE_CHECKING:
    from vision.reading.reader import Reader

LOYALTY = 1.5  # how much better another row has to be than the one that is followed
STRIP_HEIGHT = 2.5  # slots, about
PILE_RADIUS = 1.5  # strip heights: a pile of strips is long
FEWEST = 3  # characters that make a row
COVERED = 0.15  # of the square around a character
IDENTICAL = 0.96  # above this correlation, another reading is a misreading
REMEMBERED_LOOKS = 5
MARK_WEIGHT = 3.5  # a small mark is missed far more often than it is imagined
SURE = 0.9


@dataclass(frozen=True)
class _Kept:
    slot: Slot
    patch: Patch
    factors: tuple[int, ...]  # as the latest looks saw them


class RowTracker:
    """Reads the whole row again whenever something near it has changed, since a new card can lie anywhere on it."""

    def __init__(self, reader: "Reader") -> None:
        self._reader = reader
        self._kept: dict[int, _Kept] = {}
        self._covered: frozenset[int] = frozenset()
        self._ids = count(1)
        self._is_in_play = False  # until the row has grown, it may be a hand of cards or a box's lid

    def update(self, look: Look) -> Contents:
        before = {kept.slot.id for kept in self._kept.values()}
        near = [box for box in look.boxes if self._kept and overlap(box, self._surroundings())]
        searching = not self._is_in_play and (not near or any(common(b, self._surroundings()) != b for b in look.boxes))
        if not near and not searching:
            return self._contents(before)
        hidden = {number for number, kept in self._kept.items() if _is_covered(kept.slot.card, look)}
        stayed = unmoved({n: kept.patch for n, kept in self._kept.items() if n not in hidden}, look.image)
        if hidden and not searching and len(stayed) < (len(self._kept) - len(hidden)) / 3:
            # The row may have moved, and then nothing is known of its covered part.
            return replace(self._contents(before), doubtful=tuple(near))
        known = [self._kept[number].slot.card for number in (*hidden, *stayed)]
        reading = self._reader.read(look.image, row=True) if searching or look.whole else self._read_row(look, near)
        row = self._arrange(look, reading, known) if self._kept else Arrangement()
        if len(row.cards) < FEWEST and not (searching or look.whole):
            reading = self._reader.read(look.image, row=True)
        if searching or len(row.cards) < FEWEST:
            other = self._arrange(look, row_in_play(reading, look.image), [])
            if merit(other, look.image) > LOYALTY * merit(row, look.image):
                row, self._is_in_play = other, False
        self._keep(look, row if len(row.cards) >= FEWEST else Arrangement(), stayed)
        self._is_in_play = bool(self._kept) and (self._is_in_play or merit(row, look.image) > STRIP)
        return replace(self._contents(before), piles=reading.piles)

    def follow(self, shift: Shift) -> Contents:
        for number, kept in self._kept.items():
            card, patch = kept.slot.card, kept.patch
            centre = _moved(patch.centre, shift)
            across = _moved(patch.centre + patch.across, shift) - centre
            change = across / patch.across
            x, y = shifted(card.centre, shift)
            card = replace(card, x=x, y=y, size=card.size * abs(change), angle=card.angle + np.angle(change, deg=True))
            slot = replace(kept.slot, card=_outlined(card, across))
            self._kept[number] = _Kept(slot, replace(patch, centre=centre, across=across), kept.factors)
        return self._contents({kept.slot.id for kept in self._kept.values()})

    def _read_row(self, look: Look, boxes: Sequence[Box]) -> Reading:
        cards = [kept.slot.card for kept in self._kept.values()]
        size = float(np.median([card.size for card in cards]))
        corners = [corner for box in boxes for corner in (box[:2], box[2:])]
        region = common(_around([card.centre for card in cards] + corners, 3 * size), self._surroundings(3 * STRIP))
        height, width = look.image.shape[:2]
        return self._reader.read(look.image, row=True, region=common(region, (0, 0, width, height)), letter_size=size)

    def _arrange(self, look: Look, reading: Reading, known: list[Card]) -> Arrangement:
        """The row among what was read. Known characters stand in where they are covered or were overlooked."""
        cards = [card for card in reading.cards if not _is_covered(card, look)]
        if known:
            cards = [card for card in cards if self._in_line(card)]
        for old in known:
            again = [new for new in cards if math.dist(old.centre, new.centre) < 0.55 * old.size]
            if old.confidence > SURE or not again:
                cards = [new for new in cards if new not in again] + [_held_in_place(old, again)]

        def reread(places: Sequence[Card]) -> Sequence[Card]:
            if any(_is_covered(place, look) for place in places):
                return places
            return self._reader.reread(look.image, places, row=True)

        return arrange_row(replace(reading, cards=tuple(cards)), reread)

    def _in_line(self, card: Card) -> bool:
        """Keeps out the cards that somebody holds or has put down beside the row."""
        point = complex(card.x, card.y)
        patch = min((kept.patch for kept in self._kept.values()), key=lambda patch: abs(patch.centre - point))
        offset = (point - patch.centre) / patch.across
        return abs(offset.imag) < 1.2 + 0.2 * abs(offset.real)

    def _keep(self, look: Look, row: Arrangement, stayed: dict[int, float]) -> None:
        if not row.cards:
            self._kept, self._covered = {}, frozenset()
            return
        places, first = slot_places(row.order, beyond=STRIP), self._first_number(row)
        size, kept = float(np.median([card.size for card in row.cards])), {}
        for index, (card, factor) in enumerate(zip(row.order, row.factors or (), strict=True)):
            if card is None:
                continue
            number, old = first + index, self._kept.get(first + index)
            if old and card is old.slot.card:
                kept[number] = old
                continue
            across = complex(places[index + STRIP + 3] - places[index + STRIP - 3]) / 6
            patch = Patch.cut(look.image, complex(card.x, card.y), across)
            card = _outlined(card, across)
            likeness = stayed.get(number, 0) if old and abs(old.patch.centre - patch.centre) < abs(across) / 2 else 0
            if old and (likeness > IDENTICAL or (likeness and card.letter in (old.slot.card.letter, UNREAD))):
                kept[number] = _seen_again(old, card, factor, patch)
            else:
                kept[number] = _Kept(Slot(number, next(self._ids), card, factor), patch, (factor,))
        self._kept = kept
        self._covered = frozenset(
            number
            for number, place in enumerate(places, first - STRIP)
            if look.covered.share((place.real, place.imag), 0.6 * size) > COVERED
        )

    def _first_number(self, row: Arrangement) -> int:
        """The number of the row's first slot, such that characters keep the numbers of their places."""
        votes: Counter[int] = Counter()
        for index, card in enumerate(row.order):
            for number, kept in self._kept.items():
                if card and abs(complex(card.x, card.y) - kept.patch.centre) < 0.5 * abs(kept.patch.across):
                    votes[number - index] += 1 + (card.letter == kept.slot.card.letter)
        return max(votes, key=votes.__getitem__, default=0)

    def _surroundings(self, slots: int = STRIP) -> Box:
        """The box around the row and around the places where another card could touch it."""
        patches = [kept.patch for kept in self._kept.values()]
        ends = patches[0].centre - slots * patches[0].across, patches[-1].centre + slots * patches[-1].across
        points = [(point.real, point.imag) for point in (*ends, *(patch.centre for patch in patches))]
        return _around(points, 3 * abs(patches[0].across))

    def _contents(self, before: set[int]) -> Contents:
        slots = tuple(kept.slot for kept in self._kept.values())
        by_age = sorted(slots, key=lambda slot: slot.id)
        now = {slot.id for slot in slots}
        doubtful = [slot.card for slot in slots if _is_doubtful(slot) and slot.number not in self._covered]
        pitches = [abs(kept.patch.across) for kept in self._kept.values()]
        return Contents(
            cards=tuple(TableCard(slot.id, slot.card, slot.number in self._covered) for slot in by_age),
            card_width=STRIP_HEIGHT * float(np.median(pitches)) if pitches else None,
            laid=tuple(sorted(now - before)),
            lifted=tuple(sorted(before - now)),
            doubtful=(_around([card.centre for card in doubtful], doubtful[0].size),) if doubtful else (),
            row=RowView(slots, self._covered),
            pile_radius=PILE_RADIUS,
        )


def _held_in_place(old: Card, again: Sequence[Card]) -> Card:
    """Print that has not moved keeps its place, so that one poor look cannot renumber the row."""
    nearest = min(again, key=lambda new: math.dist(old.centre, new.centre), default=None)
    if nearest is None or nearest.confidence < SURE or math.dist(old.centre, nearest.centre) > 0.25 * old.size:
        return old
    return nearest


def _seen_again(old: _Kept, card: Card, factor: int, patch: Patch) -> _Kept:
    """The same print, read once more: no single look overturns what several have agreed on."""
    weight = 1 / (min(old.slot.looks, REMEMBERED_LOOKS) + 1)
    chances = {letter: chance * (1 - weight) for letter, chance in old.slot.card.ranked}
    for letter, chance in card.ranked:
        chances[letter] = chances.get(letter, 0) + chance * weight
    ranked = tuple(sorted(chances.items(), key=lambda pair: -pair[1])[:4])
    factors = (*old.factors, factor)[-REMEMBERED_LOOKS:]
    agreed = max(factors, key=lambda one: factors.count(one) * (1 if one == 1 else MARK_WEIGHT))
    slot = replace(old.slot, card=replace(card, ranked=ranked), factor=agreed, looks=old.slot.looks + 1)
    return _Kept(slot, patch, factors)


def _is_doubtful(slot: Slot) -> bool:
    return slot.looks < (2 if slot.card.confidence > SURE else 4)


def _is_covered(card: Card, look: Look) -> bool:
    return look.covered.share(card.centre, 0.6 * card.size) > COVERED


def _outlined(card: Card, across: complex) -> Card:
    """A character's outline is its slot, with the mark beneath."""
    corners = (
        complex(card.x, card.y) + across * corner for corner in (-0.55 - 0.9j, 0.55 - 0.9j, 0.55 + 1.6j, -0.55 + 1.6j)
    )
    return replace(card, outline=tuple((corner.real, corner.imag) for corner in corners))


def _moved(point: complex, shift: Shift) -> complex:
    return complex(*shifted((point.real, point.imag), shift))


def _around(points: Iterable[tuple[float, float]], margin: float) -> Box:
    xs, ys = zip(*points, strict=True)
    return int(min(xs) - margin), int(min(ys) - margin), int(max(xs) + margin), int(max(ys) + margin)
