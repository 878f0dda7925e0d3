"""The row on the map: the character in each slot."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from vision.cards import Reading
from vision.layout.row import arrange_row, slot_places
from vision.observation import Observation, TableCard
from vision.table.centrality import centrality

CANDIDATES = 4  # rows: people's own cards make them too
FEWEST = 3  # characters
BEYOND = 6  # slots at each end, where a further card may lie
LOYALTY = 3.0  # for holding characters of the row that is being followed
SPREAD_OUT = 5  # empty slots: the cards of an open hand lie end to end, with the table in every window


@dataclass(frozen=True)
class RowView:
    slots: dict[int, TableCard] = field(default_factory=dict)  # numbered from 0
    hidden: frozenset[int] = frozenset()  # slots that may show something else by now


class RowFinder:
    def __init__(self) -> None:
        self._layout: list[tuple[int, str]] = []
        self._rows: list[list[int | None]] = []  # the id in each slot

    def see(self, seen: Observation, followed: Collection[int]) -> RowView:
        """`followed` has the ids of the row's characters a moment ago."""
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
        slots = {slot: on_map[key] for slot, key in enumerate(row) if key}
        newest, size = max(lying.since for lying in slots.values()), slots[0].card.size
        places = slot_places([on_map[key].card if key else None for key in row], BEYOND).tolist()
        hidden = (
            slot
            for slot, place in enumerate(places, -BEYOND)
            if (slots[slot].seen < newest if slot in slots else seen.is_covered((place.real, place.imag), size))
        )
        return RowView(slots, frozenset(hidden))


def _rows_among(cards: Iterable[TableCard]) -> Iterator[list[int | None]]:
    rest = {lying.card: lying.id for lying in cards}
    for _ in range(CANDIDATES):
        row = [rest.pop(card) if card else None for card in arrange_row(Reading(tuple(rest))).order]
        if len(row) - row.count(None) < FEWEST:
            return
        yield row
