"""What is agreed before the first card: the game, the players and the house rules."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

from companion.rules.moves import Counts, renamed_counts

EDITION = 2  # 1 dealt afresh to someone who came back, and took any counts on trust


@dataclass(frozen=True)
class HouseRules:
    rounds: int
    hand: int
    deck: int  # cards in all
    seconds: int  # for a turn; 0 is no timer
    languages: tuple[str, ...] = ("en",)  # a word of any of them counts
    challenge_penalty: bool = False
    best_mark: bool = False
    secret_bluffs: bool = False
    hints: bool = False
    no_abbreviations: bool = False
    scores_only: bool = False  # people type their points, and no cards are followed
    own_hands: Counts = ()  # players whose cards or seconds differ, such as children
    own_seconds: Counts = ()

    def hand_for(self, player: str) -> int:
        return dict(self.own_hands).get(player, self.hand)

    def seconds_for(self, player: str) -> int:
        return dict(self.own_seconds).get(player, self.seconds)


SWITCHES = tuple(field.name for field in fields(HouseRules) if field.type is bool)


@dataclass(frozen=True)
class Header:
    game: str  # its name in the catalog
    players: tuple[str, ...]  # clockwise, from whoever plays first in round one
    house: HouseRules
    edition: int = 1  # of the rules. A game keeps the one that it began with, and so its result

    def renamed(self, name_now: Callable[[str], str]) -> "Header":
        hands, seconds = (renamed_counts(own, name_now) for own in (self.house.own_hands, self.house.own_seconds))
        house = replace(self.house, own_hands=hands, own_seconds=seconds)
        return replace(self, players=tuple(map(name_now, self.players)), house=house)
