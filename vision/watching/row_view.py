"""The row of overlapping strips as it last settled."""

from dataclasses import dataclass

from vision.cards import Card


@dataclass(frozen=True)
class Slot:
    """One showing character."""

    number: int  # stays the same from look to look, unless the whole row is moved
    id: int  # a new one whenever other print shows here, even of the same letter
    card: Card  # the reading of all looks together
    factor: int = 1
    looks: int = 1


@dataclass(frozen=True)
class RowView:
    slots: tuple[Slot, ...] = ()  # in reading order; gaps are left out
    covered: frozenset[int] = frozenset()  # slots under an arm, past the ends too; those in `slots` are remembered
