"""What the referee gives back. The caller submits the commands and shows the rest."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

from companion.rules.commands import Command
from companion.rules.setup import MOST_CARDS

TABLE_TEXTS = {"sequence": r"[A-Za-z?._]{1,200}", "marks": r"[123]{0,200}"}
Values = tuple[tuple[str, str | int], ...]
Answer = Mapping[str, int] | Mapping[str, str] | str | bool  # in the form of `Question.shown`


@dataclass(frozen=True)
class Message:
    """A code of `companion.messages` with its values."""

    code: str
    values: Values = ()


def message(code: str, /, **values: str | int) -> Message:
    return Message(code, tuple(values.items()))


class Ask(StrEnum):
    """All that the table is ever asked. People know each of these without remembering."""

    HANDS = "hands"  # how many cards these players hold now
    TURN = "turn"  # whose turn it is now
    PLAYER = "player"  # who laid the latest cards
    TABLE = "table"  # whether this is what lies there now
    WORD = "word"  # whether this rare word, just played, counts


@dataclass(frozen=True)
class Question:
    id: str  # the same for as long as the same thing is asked
    ask: Ask
    shown: Answer  # what the screen proposes; play goes on under it
    entry: str = ""  # the turn that it is about
    ends_round: bool = False  # it asks for a round's counts, as every round ends by doing
    unsure: tuple[int, ...] = ()  # the places in a `table` question's sequence that are in doubt

    def is_answered_by(self, answer: object, players: Collection[str]) -> bool:
        if self.ask is Ask.WORD:
            return isinstance(answer, bool)
        if self.ask in (Ask.TURN, Ask.PLAYER):
            return isinstance(answer, str) and answer in players
        if not (isinstance(answer, Mapping) and isinstance(self.shown, Mapping) and answer):
            return False
        if self.ask is Ask.HANDS:  # "still playing" speaks of one hand only
            are_counts = all(type(count) is int and 0 <= count <= MOST_CARDS for count in answer.values())
            return are_counts and answer.keys() <= self.shown.keys()
        return answer.keys() == self.shown.keys() and all(
            isinstance(text, str) and re.fullmatch(TABLE_TEXTS[name], text) for name, text in answer.items()
        )


@dataclass(frozen=True)
class TurnCards:
    """The cards to photograph for a turn. It replaces an earlier picture of that turn."""

    turn: str
    cards: tuple[int, ...]


@dataclass(frozen=True)
class Call:
    commands: tuple[Command, ...] = ()  # to submit in order
    question: Question | None = None  # the one that is open now; None closes it
    warnings: tuple[Message, ...] = ()  # those that hold now
    in_play: tuple[int, ...] = ()  # ids of the cards in play, in order; any other card may be somebody's secret
    pictures: tuple[TurnCards, ...] = ()
    has_settled: bool = True  # the latest cards have come to rest, so their word may be asked about
