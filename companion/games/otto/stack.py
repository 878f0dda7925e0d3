"""The stack of cards that makes the row in view, as far as it is known at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from companion.games.otto.faces import Print
from companion.games.otto.row import CHARACTER_OFFSETS, Row, showing, strip_of
from companion.rules.moves import Card
from vision.observation import TableCard
from vision.table.row import RowView

SUSPECT = 0.15  # the least doubt of a card that is slight, or whose mark has changed


@dataclass(frozen=True)
class Stacked:
    key: int  # stays the same when the card is slid along or read anew
    card: Card
    since: float
    prints: tuple[Print, ...] = (Print(),) * 4  # of its characters
    cleared: int = 0  # how many cards had left the table when it came
    doubt: float = 0.0  # that it has another face
    told: bool = False  # people have said what it is
    misplaced: float = 0.0  # the chance of other cards, or of other places, that would look the same
    is_slight: bool = False  # it changed one character of the row, as a misreading would

    @property
    def misread(self) -> float:
        """The chance of a fault that people would see in the row."""
        if self.told:
            return 0.0
        strip = strip_of(self.card.face)
        pairs = ((strip.left.mark, self.prints[:2]), (strip.right.mark, self.prints[2:]))
        has_other_mark = any(all(known.lately_shows_other(mark) for known in pair) for mark, pair in pairs)
        return max(self.doubt, SUSPECT if self.is_slight or has_other_mark else 0.0)

    def read_at(self, slot: int) -> TableCard | None:
        return self.prints[CHARACTER_OFFSETS.index(slot - self.card.slot)].lying


@dataclass(frozen=True)
class Stack:
    cards: tuple[Stacked, ...] = ()  # lowest first; also those that were cleared away
    cleared: int = 0
    fixed: int = 0  # so many of the first cards are the log's
    misfit: float = 0.0  # the cost of what the latest view showed otherwise
    offset: int = 0  # from that view's slots to the stack's
    slot_of: Mapping[int, int] = field(default_factory=dict)  # by the id of each character in that view

    @cached_property
    def row(self) -> Row:
        return self.row_of(range(self.cleared, len(self.cards)))

    @cached_property
    def prints(self) -> dict[int, TableCard]:
        """What was read of the character that shows in each slot."""
        return {slot: lying for slot, shown in self.row.items() if (lying := self.cards[shown.card].read_at(slot))}

    @property
    def anchors(self) -> dict[int, int]:
        """The slot of each character, by its id. The top card is left out, since it may yet be put straight."""
        return {lying.id: slot for slot, lying in self.prints.items() if self.row[slot].card < len(self.cards) - 1}

    def row_of(self, kept: range) -> Row:
        return showing((stacked.card for stacked in self.cards[kept.start : kept.stop]), kept.start)

    @property
    def summary(self) -> tuple[int, tuple[int, ...]]:
        return self.cleared, tuple(stacked.card.slot for stacked in self.cards)

    @property
    def keys(self) -> tuple[int, ...]:
        return tuple(stacked.key for stacked in self.cards)

    def in_view(self, view: RowView) -> dict[int, list[TableCard | None]]:
        """For each card that shows, by its index, what the view has of its four characters."""
        return {
            index: [
                view.clear_at(slot - self.offset) if self.row[slot].card == index else None
                for slot in (self.cards[index].card.slot + offset for offset in CHARACTER_OFFSETS)
            ]
            for index in sorted({shown.card for shown in self.row.values()})
        }


def letters_of(face: str) -> str:
    return (strip := strip_of(face)).left.characters + strip.right.characters
