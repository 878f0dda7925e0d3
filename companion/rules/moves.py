"""What can happen at the table. In a command, an empty `player` means whoever's turn it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

Counts = tuple[tuple[str, int], ...]  # a number for each of some players


@dataclass(frozen=True)
class Place:
    """Where the camera saw a card. Only the logs of release 1 hold these."""

    x: float
    y: float
    angle: float = 0.0
    size: float = 0.0


@dataclass(frozen=True)
class Card:
    face: str  # "F" in a chain, "AB3-ST" in a row; UNREAD stands for a character that nobody has read
    slot: int = 0  # in a row, the card's leftmost slot
    place: Place | None = None
    read: str = ""  # what the camera read there, which stays when a person corrects the face


@dataclass(frozen=True)
class Start:
    """A round begins: with one card, with all that lies there if joined late, with none if only hands are counted."""

    cards: tuple[Card, ...] = ()
    first: str = ""  # who takes the next turn, when that is not the player on the dealer's left


@dataclass(frozen=True)
class Play:
    player: str
    cards: tuple[Card, ...]
    named: str = ""  # the word that the player said
    accepted: bool | None = None  # the table's verdict, or a challenge's; it outranks the judge's
    typed: str = ""  # letters that may be the whole word, whose cards then follow from the chain


@dataclass(frozen=True)
class Draw:
    player: str = ""


@dataclass(frozen=True)
class Flip:
    player: str
    cards: tuple[Card, ...]  # exactly one


@dataclass(frozen=True)
class Pass:
    player: str = ""


@dataclass(frozen=True)
class Earn:
    """A turn of which only the points are known."""

    player: str
    points: int


@dataclass(frozen=True)
class Missed:
    """Cards that were laid in turns which nobody entered. They are nobody's play, and change no hand."""

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Trade:
    player: str
    count: int = 1


@dataclass(frozen=True)
class Challenge:
    """Against the latest play. In a command, `stands=None` leaves it to the judge; the log holds the outcome."""

    player: str = ""  # the challenger; empty when nobody knows, as when it was settled aloud
    stands: bool | None = None
    named: str = ""  # the reading that the table says was meant
    play: str = ""  # the play's id; `decide` fills it in, or checks it if given


@dataclass(frozen=True)
class Clear:
    """Older cards leave the table: WordSpiel's reshuffle, Otto's cleared row."""

    keep: int | None = None  # how many cards stay, when that is not what the rules say


@dataclass(frozen=True)
class Count:
    """These players hold this many cards now, whatever the log says."""

    hands: Counts
    turn: str = ""  # given when the table gets back in step: it is this player's turn, whatever the log says


@dataclass(frozen=True)
class Pile:
    """The pile holds this many cards before the next turn. In Otto, 0 ends the game and 1 leaves a last turn."""

    count: int = 0


@dataclass(frozen=True)
class Out:
    """This player's hand is empty, whatever the log says."""

    player: str


@dataclass(frozen=True)
class Confirm:
    """The round ends on these counts. Players who are left out keep the count that the log gives them."""

    hands: Counts = ()
    agreed: bool = True  # False while the table is still counting


@dataclass(frozen=True)
class Join:
    player: str
    after: str = ""  # the neighbour who plays just before; by default the last seat, or one's old seat


@dataclass(frozen=True)
class Leave:
    player: str


@dataclass(frozen=True)
class Seats:
    """The same people sit in this clockwise order from now on."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class Finish:
    """The game ends now, on the rounds completed."""


Turn = Play | Draw | Flip | Pass | Earn
Move = Turn | Start | Missed | Trade | Challenge | Clear | Count | Pile | Out | Confirm | Join | Leave | Seats | Finish
Laying = Start | Play | Flip | Missed

# Stored logs and reports use these names, so they never change.
ACTIONS: dict[type[Move], str] = {
    Start: "start",
    Play: "play",
    Draw: "draw",
    Flip: "flip",
    Pass: "pass",
    Earn: "earn",
    Missed: "missed",
    Trade: "trade",
    Challenge: "challenge",
    Clear: "clear",
    Count: "count",
    Pile: "pile",
    Out: "out",
    Confirm: "confirm",
    Join: "join",
    Leave: "leave",
    Seats: "seats",
    Finish: "finish",
}


def action_of(move: Move) -> str:
    return ACTIONS[type(move)]


def player_of(move: Move) -> str:
    return move.player if isinstance(move, Turn | Trade | Challenge | Out | Join | Leave) else ""


def cards_of(move: Move) -> tuple[Card, ...]:
    return move.cards if isinstance(move, Laying) else ()


def counts_of(move: Move) -> Counts:
    if isinstance(move, Out):
        return ((move.player, 0),)
    return move.hands if isinstance(move, Count | Confirm) else ()


def counts_all(move: Move) -> bool:
    """Whether the table has agreed here on what everybody holds."""
    return (isinstance(move, Confirm) and move.agreed) or (isinstance(move, Count) and bool(move.turn))


def renamed(move: Move, name_now: Callable[[str], str]) -> Move:
    """The same move, with everyone in it under another name."""
    match move:
        case Start():
            return replace(move, first=name_now(move.first))
        case Join(player, after):
            return Join(name_now(player), name_now(after))
        case Seats(players):
            return Seats(tuple(map(name_now, players)))
        case Count(hands, turn):
            return Count(renamed_counts(hands, name_now), name_now(turn))
        case Confirm(hands):
            return replace(move, hands=renamed_counts(hands, name_now))
        case Missed() | Clear() | Pile() | Finish():
            return move
    return replace(move, player=name_now(move.player))


def renamed_counts(counts: Counts, name_now: Callable[[str], str]) -> Counts:
    return tuple((name_now(player), count) for player, count in counts)


def faces(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(Card(card.face, card.slot) for card in cards)


def essence(move: Move) -> Move:
    """The move without what only the camera knows."""
    if isinstance(move, Laying):
        return replace(move, cards=faces(move.cards))
    return move
