"""The row on the map: the character in each slot."""

from collections.abc import Collection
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


def row_on(seen: Observation, followed: Collection[int]) -> RowView:
    """`followed` has the ids of the row's characters a moment ago."""
    rest, best, most = {lying.card: lying for lying in seen.cards}, RowView(), 0.0
    for _ in range(CANDIDATES):
        order = arrange_row(Reading(tuple(rest))).order
        slots = {slot: rest.pop(card) for slot, card in enumerate(order) if card}
        if len(slots) < FEWEST:
            break
        is_followed = any(lying.id in followed for lying in slots.values())
        merit = centrality(list(slots.values()), seen) + LOYALTY * is_followed - (order.count(None) >= SPREAD_OUT)
        if merit > most:
            newest, size = max(lying.since for lying in slots.values()), next(iter(slots.values())).card.size
            places = enumerate(slot_places(order, BEYOND).tolist(), -BEYOND)
            hidden = (
                slot
                for slot, place in places
                if (slots[slot].seen < newest if slot in slots else seen.is_covered((place.real, place.imag), size))
            )
            best, most = RowView(slots, frozenset(hidden)), merit
    return best
