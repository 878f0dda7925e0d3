"""The row on the map: the character in each slot."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from vision.cards import FoundCard, Reading
from vision.layout.row import arrange_row, slot_places
from vision.observation import Observation, TableCard
from vision.signs import GAP
from vision.table.centrality import centrality
from vision.table.map import MARKS_KEPT

CANDIDATES = 4  # rows: people's own cards make them too
FEWEST = 3  # characters
BEYOND = 6  # slots at each end, where a further card may lie
LOYALTY = 3.0  # for holding characters of the row that is being followed
OUT_OF_PLACE, PERSPECTIVE = 0.5, 0.15  # slots by which two anchors may be off, and more for each slot between them
SPREAD_OUT = 5  # empty slots: the cards of an open hand lie end to end, with the table in every window


@dataclass(frozen=True)
class RowView:
    slots: dict[int, TableCard] = field(default_factory=dict)  # numbered from 0
    hidden: frozenset[int] = frozenset()  # slots that may show something else by now
    is_told: bool = False  # people have said that this is what lies there

    @property
    def ids(self) -> set[int]:
        return {lying.id for lying in self.slots.values()}

    def clear_at(self, slot: int) -> TableCard | None:
        return None if slot in self.hidden else self.slots.get(slot)

    def as_told(self, sequence: str, marks: str) -> "RowView":
        """What people say lies there. Characters that are on the map keep their place and time."""
        agreeing = Counter(
            slot - at
            for slot, lying in self.slots.items()
            for at, told in enumerate(sequence)
            if told == lying.card.letter
        )
        offset, slots = max(agreeing, key=agreeing.__getitem__, default=0), {}
        own = self.slots if 2 * agreeing[offset] >= len(self.slots) else {}  # or else this is another row
        newest = max((lying.since for lying in self.slots.values()), default=0.0)
        for slot, (character, mark) in enumerate(zip(sequence, marks.ljust(len(sequence), "1"), strict=False)):
            if character != GAP:
                lying = own.get(slot + offset) or TableCard(-1 - slot, FoundCard((), 0, 0, 1, 0), since=newest)
                sure = replace(lying.card, ranked=((character, 1.0),))
                slots[slot] = replace(lying, card=sure, marks=((math.inf, int(mark)),) * MARKS_KEPT)
        return RowView(slots, is_told=True)


class RowFinder:
    def __init__(self) -> None:
        self._layout: list[tuple[int, str]] = []
        self._rows: list[list[int | None]] = []  # the id in each slot

    def see(self, seen: Observation, followed: Collection[int], anchors: Mapping[int, int]) -> RowView:
        """`followed` has the ids of the row's characters a moment ago, and `anchors` some of their slots."""
        if (layout := [(lying.id, lying.card.letter) for lying in seen.cards]) != self._layout:
            self._layout, self._rows = layout, list(_rows_among(seen.cards))
        on_map = {lying.id: lying for lying in seen.cards}

        def merit(row: list[int | None]) -> float:
            cards, is_followed = [on_map[key] for key in row if key], any(key in followed for key in row)
            if not is_followed and row.count(None) >= max(SPREAD_OUT, len(row) / 3):
                return 0.0
            return centrality(cards, seen) + (LOYALTY if is_followed else 0.0)

        row = max(self._rows, key=merit, default=[])
        if not row or merit(row) <= 0:
            return RowView()
        slots = _anchored({slot: on_map[key] for slot, key in enumerate(row) if key}, anchors)
        newest, size = max(lying.since for lying in slots.values()), slots[0].card.size
        places = slot_places([slots[slot].card if slot in slots else None for slot in range(max(slots) + 1)], BEYOND)
        hidden = (
            slot
            for slot, place in enumerate(places.tolist(), -BEYOND)
            if (slots[slot].seen < newest if slot in slots else seen.is_covered((place.real, place.imag), size))
        )
        return RowView(slots, frozenset(hidden))


def _anchored(slots: dict[int, TableCard], anchors: Mapping[int, int]) -> dict[int, TableCard]:
    """A card that lies askew throws out a count of slots along the row, so they are counted from known characters."""
    counted = np.array([slot for slot, lying in slots.items() if lying.id in anchors])
    known = np.array([anchors[slots[slot].id] for slot in counted])
    if len(set(known - counted)) < 2 or (steps := np.diff(known)).min() < 1:
        return slots
    places = {slot: complex(*lying.card.centre) for slot, lying in slots.items()}
    along = {slot: (place / (places[counted[-1]] - places[counted[0]])).real for slot, place in places.items()}
    apart = np.diff([along[slot] for slot in counted])
    if (abs(apart / np.median(apart / steps) - steps) > OUT_OF_PLACE + PERSPECTIVE * steps).any():
        return slots
    mended: dict[int, TableCard] = {}
    for slot, lying in sorted(slots.items(), key=lambda pair: (pair[1].seen, pair[1].card.confidence)):
        beyond = slot - np.clip(slot, counted[0], counted[-1])
        mended[round(np.interp(along[slot], [along[slot] for slot in counted], known) + beyond)] = lying
    return {slot - min(mended): mended[slot] for slot in sorted(mended)}


def _rows_among(cards: Iterable[TableCard]) -> Iterator[list[int | None]]:
    rest = {lying.card: lying.id for lying in cards}
    for _ in range(CANDIDATES):
        row = [rest.pop(card) if card else None for card in arrange_row(Reading(tuple(rest))).order]
        if len(row) - row.count(None) < FEWEST:
            return
        yield row
