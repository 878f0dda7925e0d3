"""The options that describe a game, which `replay` and `serve` share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import click

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.header import Header
from companion.rules.setup import new_header
from companion.words.spelling import LANGUAGES

Function = TypeVar("Function", bound=Callable[..., object])

GAME_OPTIONS = (
    click.option("--game", type=click.Choice(catalog.NAMES, case_sensitive=False), help="The game that is played."),
    click.option("--players", metavar="A,B,C", help="Clockwise, from whoever plays first."),
    click.option("--rounds", type=int, metavar="N", help="Rounds in the game."),
    click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), help="The language of the words."),
    click.option("--deck-size", type=int, metavar="N", help="Cards in all."),
)


def game_options(function: Function) -> Function:
    for option in reversed(GAME_OPTIONS):
        function = option(function)
    return function


@dataclass(frozen=True)
class GameOptions:
    game: str | None
    players: str | None
    rounds: int | None
    language: str | None
    deck_size: int | None

    @property
    def given(self) -> list[str]:
        return [f"--{name.replace('_', '-')}" for name, value in vars(self).items() if value is not None]

    def header(self, needed_by: str) -> Header:
        if self.game is None or self.players is None:
            raise BadInput("session.needs_game", option=needed_by)
        languages = (self.language,) if self.language else None
        players = self.players.strip(", ").split(",")
        return new_header(self.game, players, rounds=self.rounds, languages=languages, deck=self.deck_size)
