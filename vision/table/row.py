"""The row on the map: the character in each slot."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from vision.cards import Reading
from vision.layout.row import arrange_row, slot_places
from vision.observation import Observation, TableCard
from vision.table.centrality import centrality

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

    def clear_at(self, slot: int) -> TableCard | None:
        return None if slot in self.hidden else self.slots.get(slot)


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
