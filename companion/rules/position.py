"""The table at one moment. Positions are derived from the log and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod

from companion.rules.errors import Fault
from companion.rules.moves import Card, Counts
from vision.signs import BUTTERFLY

RECENT = 64  # cards that stay at hand before the latest turn's: more than any word reaches back


@dataclass(frozen=True)
class Sum:
    """How a word's points come about: 5 letters x3 x2 = 30."""

    letters: int
    factors: tuple[int, ...] = ()
    reasons: tuple[str, ...] = ()  # for each factor, the code of a message

    @property
    def points(self) -> int:
        return self.letters * prod(self.factors)


@dataclass(frozen=True)
class Span:
    """A run of characters that the rules would let a play use as its word."""

    pattern: str  # with BUTTERFLY for any letter
    start: int  # a card's index in the round's chain, or a slot of the row
    stop: int  # one past its last
    sum: Sum | None = None  # in games where words score

    @property
    def points(self) -> int:
        return self.sum.points if self.sum else 0

    def spells(self, word: str) -> bool:
        pairs = zip(self.pattern, word, strict=False)
        return len(word) == len(self.pattern) and all(shown in (letter, BUTTERFLY) for shown, letter in pairs)


@dataclass(frozen=True)
class Hint:
    word: str
    cards: tuple[Card, ...]  # to lay, in this order
    span: Span


class Hints(list[Hint]):
    """Best first."""

    complete = True  # False when there were too many ways to try them all


@dataclass(frozen=True)
class OpenPlay:
    """The latest play, while it can still be challenged."""

    id: str
    player: str
    count: int  # of its cards


@dataclass(frozen=True)
class RoundResult:
    scores: Mapping[str, int]
    full_players: frozenset[str]  # those who played it from start to end


@dataclass(frozen=True)
class Position:
    seats: tuple[str, ...]  # everyone who has taken part, clockwise
    players: tuple[str, ...]  # those at the table now, clockwise
    round: int = 0  # 1 from the first start card on
    dealer: str = ""
    turn: str = ""  # who moves next, while a round is on
    turns_taken: int = 0  # in this round
    hands: Mapping[str, int] = field(default_factory=dict)
    pile: int = 0
    older: tuple[Card, ...] = ()  # `cards` in two parts, so that a long round's positions share the first
    recent: tuple[Card, ...] = ()
    cleared: int = 0  # how many cards have since left the table
    end_unknown: bool = False  # turns were missed in which a hand shrank, and nobody has said which cards were laid
    put_down: Mapping[str, int] = field(default_factory=dict)  # the hands of those who left during this round
    word_starts: tuple[int, ...] = ()  # where this round's latest words begin
    points: Mapping[str, int] = field(default_factory=dict)  # scored by words in this round
    traded: Mapping[str, int] = field(default_factory=dict)
    traded_ahead: Mapping[str, int] = field(default_factory=dict)  # for the round that is yet to start
    open_play: OpenPlay | None = None
    full_players: frozenset[str] = frozenset()
    round_over: bool = False
    counted: bool = False  # the leftover cards were counted, by people or by the camera
    confirmed: bool = False  # a person agreed to the round's counts
    stopped: bool = False  # the game was finished early
    earlier: tuple[RoundResult, ...] = ()  # the rounds before this one

    @property
    def cards(self) -> tuple[Card, ...]:
        """All of this round's, in the order laid."""
        return self.older + self.recent

    @property
    def laid(self) -> int:
        return len(self.older) + len(self.recent)

    def laying(self, cards: tuple[Card, ...]) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
        """`older` and `recent` with these cards added."""
        if len(self.recent) < 2 * RECENT:
            return self.older, self.recent + cards
        return self.older + self.recent[:-RECENT], self.recent[-RECENT:] + cards

    @property
    def table(self) -> tuple[Card, ...]:
        """The face-up cards that should be lying there now."""
        return self.cards[self.cleared :]

    @property
    def playing(self) -> bool:
        return self.round > 0 and not self.round_over and not self.stopped

    def can_challenge(self, play_id: str) -> bool:
        return self.open_play is not None and self.open_play.id == play_id

    @property
    def only_challenger(self) -> str:
        """Who challenges the open play, at a table where only one player can."""
        others = [player for player in self.players if self.open_play and player != self.open_play.player]
        return others[0] if len(others) == 1 else ""

    def hands_with(self, counts: Counts) -> dict[str, int]:
        return {player: dict(counts).get(player, held) for player, held in self.hands.items()}

    def lacks(self, player: str, count: int, drawn: int = 0) -> Fault | None:
        held = self.hands.get(player, 0) + drawn
        return Fault.of("games.too_many_cards", player=player, count=count, held=held) if count > held else None

    def after(self, player: str) -> str:
        """The next player clockwise, skipping empty seats."""
        seat = self.seats.index(player) + 1 if player in self.seats else 0
        return next(name for name in self.seats[seat:] + self.seats[:seat] if name in self.players)

    def before(self, player: str) -> str:
        return self.players[self.players.index(player) - 1] if player in self.players else self.players[-1]

    @property
    def next_dealer(self) -> str:
        return self.after(self.dealer) if self.round else self.players[-1]

    @property
    def next_first(self) -> str:
        """Who will take the first turn of the next round."""
        return self.after(self.next_dealer)


def added(counts: Mapping[str, int], player: str, change: int) -> dict[str, int]:
    """A copy with one player's number changed, never to below zero."""
    return {**counts, player: max(0, counts.get(player, 0) + change)}
