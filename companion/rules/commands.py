"""What the camera, a tap or a line of a record asks for.

A command that would change nothing gives no events, as when the camera contradicts what a person set.
"""

from dataclasses import dataclass
from enum import StrEnum

from companion.rules.events import Ruling, Source
from companion.rules.header import HouseRules
from companion.rules.moves import Card, Counts, Move


class Misfit(StrEnum):
    """What to do with a move that breaks a rule."""

    REFUSE = "refuse"  # raise IllegalMove
    FLAG = "flag"  # log it, flagged until a correction makes it fit
    ALLOW = "allow"  # the table lets it stand
    SKIPPED_DREW = "skipped-drew"  # out of turn: first log a draw (in Otto, a pass) for each skipped player


@dataclass(frozen=True, kw_only=True)
class Command:
    request: str = ""  # one that is sent twice counts once
    source: Source = Source.PERSON
    at: float | None = None  # seconds on the session's clock
    revision: int | None = None  # of the screen that it came from; the scorekeeper refuses one that is out of date


@dataclass(frozen=True)
class Enter(Command):
    """Add a move, at the end or, if it was missed, before the entry `before`."""

    move: Move
    id: str = ""  # choose one in order to amend it later: up to 40 letters, digits, - and _
    before: str = ""
    misfit: Misfit = Misfit.REFUSE
    ruling: Ruling | None = None  # the verdict of an exported record, used in place of the judge
    inferred: bool = False  # an exported record says that nobody saw it
    doubted: bool = False
    checked: bool = False  # an exported record says that a person called it right
    late: bool = False  # an exported record says that it came after the next player's turn


@dataclass(frozen=True)
class Amend(Command):
    """Replace a move: more cards, another action, another outcome of a challenge, or only the cards' places."""

    id: str
    move: Move
    misfit: Misfit = Misfit.FLAG


@dataclass(frozen=True)
class Remove(Command):
    """Strike an entry. A play takes its challenge with it."""

    id: str


@dataclass(frozen=True)
class Lift(Command):
    """The open play's cards go back into the hand for free, also if hands were counted since."""

    id: str


@dataclass(frozen=True)
class Recount(Command):
    """People count a round's leftover cards, one hand at a time or all at once. Each count joins the earlier ones."""

    hands: Counts
    agreed: bool = True  # False for a count on the way, which leaves the round as agreed as it was
    before: str = ""  # for an earlier round, the next one's first entry


@dataclass(frozen=True)
class CatchUp(Command):
    """Turns were missed: it is this player's turn now, and people hold this many cards."""

    turn: str
    hands: Counts
    cards: tuple[Card, ...] = ()  # laid meanwhile, by anyone
    points: tuple[int, ...] = ()  # where words score: those of the missed turns, in order, with 0 for a pass


@dataclass(frozen=True)
class Split(Command):
    """A play was really several, by one player after another."""

    id: str
    cuts: tuple[int, ...]  # the index of each later play's first card


@dataclass(frozen=True)
class Merge(Command):
    """A play and the next one were really one, by the first one's player."""

    id: str


@dataclass(frozen=True)
class Retell(Command):
    """The latest play was this player's. Cards move between it and the turns before; whoever is skipped laid none."""

    id: str
    player: str
    count: int | None = None  # of the cards that it laid; by default as many as suit the word
    word: str = ""


@dataclass(frozen=True)
class Tally(Command):
    """Bare numbers: a turn's points where words score, or else everyone's for a whole round."""

    points: Counts


@dataclass(frozen=True)
class SetCard(Command):
    """Correct one card of a play, a flip or a start."""

    id: str
    index: int
    face: str  # as in a record: "F", "AB3-ST", or "AB3-ST@-2" to move it as well


@dataclass(frozen=True)
class SetPlayer(Command):
    id: str
    player: str


@dataclass(frozen=True)
class NameWord(Command):
    """Say which word a play meant (empty: the best one), and optionally give the table's own verdict on it."""

    id: str
    word: str
    accepted: bool | None = None


@dataclass(frozen=True)
class Resolve(Command):
    """Settle a flagged entry, by ALLOW or SKIPPED_DREW. To take it back instead, remove it."""

    id: str
    misfit: Misfit = Misfit.ALLOW


@dataclass(frozen=True)
class Doubt(Command):
    """The camera is unsure of an entry, or sure again. From a person, False says that the entry is right."""

    id: str
    doubted: bool = True


@dataclass(frozen=True)
class Reseat(Command):
    """The first players sat in this order all along. Turns that the camera gave to a seat stay with that seat."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class Rename(Command):
    """The same people, under the names that they have now."""

    names: tuple[tuple[str, str], ...]  # each old one with the new


@dataclass(frozen=True)
class ChangeHouseRules(Command):
    house: HouseRules


@dataclass(frozen=True)
class Undo(Command):
    pass


@dataclass(frozen=True)
class Redo(Command):
    pass
