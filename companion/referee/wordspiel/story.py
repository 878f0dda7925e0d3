"""One way of telling the round so far. Its cost is the negative log of how likely that telling is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from companion.referee.seats import Seats


class Kind(Enum):
    START = auto()
    PLAY = auto()
    FLIP = auto()
    DRAW = auto()
    TRADE = auto()
    FELL = auto()  # a challenge that the play before it lost
    STOOD = auto()
    CLEAR = auto()
    COUNT = auto()
    OTHER = auto()  # only people enter these


TURNS = (Kind.PLAY, Kind.FLIP, Kind.DRAW)


@dataclass(frozen=True, eq=False)  # stories share their deeds, and tell them apart by identity
class Deed:
    id: str  # of its entry in the log
    kind: Kind
    player: str = ""  # for a start, who begins if that is not as the rules say
    cards: tuple[int, ...] = ()  # keys of the chain
    time: float = 0.0
    count: int = 0  # the cards that stay, or that a player holds
    inferred: bool = False
    withdrawn: bool = False
    spells: bool = True  # a play makes a word
    skipped: str = ""  # whose turn it really was
    tapped: bool = False  # a person entered it
    unseen: tuple[str, ...] = ()  # faces in the log that the camera has yet to find


@dataclass(frozen=True)
class Story:
    deeds: tuple[Deed, ...]
    players: tuple[str, ...]
    turn: str
    hands: Mapping[str, int]
    seats: Seats
    cost: float = 0.0
    raised: frozenset[int] = frozenset()  # cards of the latest play that are off the table again
    raised_at: float = 0.0
    owed: tuple[str, ...] = ()  # players whose draw is logged, but not yet seen
    stirred: bool = False  # cards were gathered since the last play, so hands at the deck may be shuffling
    closed: bool = False  # a person ended the round

    @property
    def over(self) -> bool:
        return self.closed or 0 in self.hands.values()

    @property
    def last_turn(self) -> Deed | None:
        return next((deed for deed in reversed(self.deeds) if deed.kind in TURNS), None)

    @property
    def last_laid(self) -> Deed | None:
        """The turn whose cards end the chain."""
        laying = (deed for deed in reversed(self.deeds) if deed.kind in (Kind.PLAY, Kind.FLIP))
        return next((deed for deed in laying if not deed.withdrawn), None)

    @property
    def taken_up(self) -> Deed | None:
        """The latest play, if all its cards were lifted and it is not yet known why."""
        last = self.last_laid
        return last if last and self.raised and self.raised.issuperset(last.cards) else None

    @property
    def keys(self) -> set[int]:
        """The cards that should be part of the chain."""
        return {key for deed in self.deeds if not deed.withdrawn for key in deed.cards} - self.raised

    def after(self, player: str) -> str:
        return (
            self.players[(self.players.index(player) + 1) % len(self.players)] if player in self.players else self.turn
        )

    def but(self, **changes: object) -> "Story":
        """As `dataclasses.replace`, which is too slow for the hundreds of stories that one act gives."""
        story = object.__new__(Story)
        story.__dict__.update(self.__dict__, **changes)
        return story

    def paying(self, cost: float) -> "Story":
        return self.but(cost=self.cost + cost)

    def holding(self, player: str, more: int) -> "Story":
        return self.but(hands={**self.hands, player: self.hands.get(player, 0) + more})

    def adding(self, deed: Deed) -> "Story":
        story = self.but(deeds=(*self.deeds, deed))
        if deed.kind not in TURNS:
            return story
        change = {Kind.PLAY: -len(deed.cards), Kind.DRAW: 1}.get(deed.kind, 0)
        story = story.but(turn=self.after(deed.player), owed=(), stirred=self.stirred and not deed.cards)
        return story.holding(deed.player, change)

    def changing(self, old: Deed, *new: Deed) -> "Story":
        index = self.deeds.index(old)
        return self.but(deeds=(*self.deeds[:index], *new, *self.deeds[index + 1 :]))

    def without(self, deed: Deed) -> "Story":
        """As if that turn had not been taken. Cards that were lifted are back in the hand already."""
        change = {Kind.PLAY: len(set(deed.cards) - self.raised), Kind.DRAW: -1}.get(deed.kind, 0)
        turn = (deed.skipped or deed.player) if deed == self.last_turn else self.turn
        return replace(self.changing(deed).holding(deed.player, change), turn=turn, raised=frozenset())

    def settled(self) -> "Story":
        """With the lifted cards struck from the latest play, since it goes on without them."""
        last = self.last_laid
        if not self.raised or last is None:
            return self
        if self.taken_up:
            return self.without(last)
        kept = tuple(key for key in last.cards if key not in self.raised)
        return replace(self.changing(last, replace(last, cards=kept)), raised=frozenset())

    def fallen(self, play: Deed, inferred: bool = False) -> "Story":
        """The lifted play lost a challenge, and its player drew the penalty."""
        challenge = Deed(f"{play.id}-fell", Kind.FELL, inferred=inferred)
        story = self.changing(play, replace(play, withdrawn=True), challenge).holding(play.player, 1)
        return story.but(raised=frozenset())
