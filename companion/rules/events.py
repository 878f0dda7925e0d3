"""The log's vocabulary. Events enter, amend and remove the entries of a score sheet; none holds a total."""

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.rules.header import Header
from companion.rules.moves import Move, Pile, Play


class Source(StrEnum):
    PERSON = "person"
    CAMERA = "camera"
    INFERRED = "inferred"  # not seen, but it must have happened


@dataclass(frozen=True)
class Word:
    """A spelling, butterflies filled in, with the verdict that it had when it was played."""

    text: str
    valid: bool
    reason: str
    rare: bool = False


@dataclass(frozen=True)
class Ruling:
    """What the judge made of a play."""

    word: Word | None = None  # the named word, or else the best allowed one
    others: tuple[Word, ...] = ()  # the other allowed words, best first


# In `Entry.pinned`
CHECKED = "checked"  # a person called the whole entry right
IN_ORDER = "order"  # a turn's player follows from a person's correction


@dataclass(frozen=True)
class Entry:
    """One line of the score sheet."""

    id: str
    move: Move
    source: Source = Source.PERSON
    at: float | None = None  # when it was first shown as it now stands
    ruling: Ruling = Ruling()
    allowed: bool = False  # the table let it stand although it breaks a rule
    pinned: tuple[str, ...] = ()  # the parts that a person set: "action", "player", "word", "cards", or "card 2"
    doubted: bool = False  # the camera is unsure of this entry, or of what happened just after it
    late: bool = False  # a turn that was taken just after the next player's, so that it does not pass the turn on

    def with_pinned(self, *parts: str) -> "Entry":
        """The camera may no longer change these parts."""
        return replace(self, pinned=tuple(sorted({*self.pinned, *parts})))

    def without_pin(self, part: str) -> "Entry":
        return replace(self, pinned=tuple(other for other in self.pinned if other != part))

    @property
    def by_person(self) -> bool:
        return self.source is Source.PERSON or bool(self.pinned)

    @property
    def awaits_counts(self) -> bool:
        """The camera's note that a round looks over, which it takes away once it is sure. It changes no count."""
        return isinstance(self.move, Pile) and self.source is Source.INFERRED and self.doubted

    @property
    def valid(self) -> bool:
        """Whether a play's word counts: by the table's verdict if it gave one, or else by the judge's."""
        if isinstance(self.move, Play) and self.move.accepted is not None:
            return self.move.accepted
        return self.ruling.word is not None and self.ruling.word.valid


Rulings = tuple[tuple[str, Ruling], ...]  # later plays' verdicts by id, in logs from before `Reworked`


@dataclass(frozen=True, kw_only=True)
class Event:
    request: str = ""  # shared by the events of one command, which are stored and undone together
    source: Source = Source.PERSON
    at: float | None = None


@dataclass(frozen=True)
class Entered(Event):
    entry: Entry
    before: str = ""  # the id of the entry that it precedes; empty at the end of the sheet
    rulings: Rulings = ()


@dataclass(frozen=True)
class Amended(Event):
    entry: Entry
    rulings: Rulings = ()


@dataclass(frozen=True)
class Removed(Event):
    id: str
    rulings: Rulings = ()


@dataclass(frozen=True)
class HeaderChanged(Event):
    header: Header
    rulings: Rulings = ()


@dataclass(frozen=True)
class Reworked(Event):
    """What an edit does to the entries after it."""

    entries: tuple[Entry, ...] = ()
    removed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Undone(Event):
    pass


@dataclass(frozen=True)
class Redone(Event):
    pass
