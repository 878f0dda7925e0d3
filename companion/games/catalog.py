"""The games that there are, found by their folders."""

from importlib import import_module
from pkgutil import iter_modules

from companion import games
from companion.errors import BadInput
from companion.games import Plugin


def installed() -> tuple[Plugin, ...]:
    folders = (found.name for found in iter_modules(games.__path__, "companion.games.") if found.ispkg)
    return tuple(sorted((import_module(name).GAME for name in folders), key=lambda game: game.rank))


GAMES = installed()
NAMES = tuple(game.name for game in GAMES)


def find(name: str) -> Plugin:
    for game in GAMES:
        if game.name == name:
            return game
    raise BadInput("games.unknown_game", name=name, known=", ".join(NAMES))
