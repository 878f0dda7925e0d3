"""The one list of games. Parts are named as "module:attribute" and imported on first use, so `score` stays quick."""

from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from companion.errors import BadInput
from companion.games.rules import Rules


@dataclass(frozen=True)
class Plugin:
    name: str
    title: str
    row: bool  # the reader looks for overlapping strips instead of single cards
    template: str  # draws the table on the dashboard
    deck_name: str  # what `companion print` calls its deck
    rules_name: str
    layout_name: str
    referee_name: str
    printer_name: str

    @cached_property
    def rules(self) -> Rules:
        return resolve_name(self.rules_name)

    @cached_property
    def layout(self) -> Any:
        """Puts the cards of one picture in order."""
        return resolve_name(self.layout_name)

    @cached_property
    def referee(self) -> Any:
        return resolve_name(self.referee_name)

    @cached_property
    def printer(self) -> Any:
        return resolve_name(self.printer_name)


GAMES = (
    Plugin(
        name="wordspiel",
        title="WordSpiel",
        row=False,
        template="games/wordspiel.html",
        deck_name="letters",
        rules_name="companion.games.wordspiel:RULES",
        layout_name="vision.layout.spiral:lay_out",
        referee_name="companion.referee.wordspiel:REFEREE",
        printer_name="companion.printing.letters:print_deck",
    ),
    Plugin(
        name="otto",
        title="Otto",
        row=True,
        template="games/otto.html",
        deck_name="otto",
        rules_name="companion.games.otto.rules:RULES",
        layout_name="vision.layout.row:lay_out",
        referee_name="companion.referee.otto:REFEREE",
        printer_name="companion.printing.otto:print_deck",
    ),
)
NAMES = tuple(game.name for game in GAMES)


def find(name: str) -> Plugin:
    for game in GAMES:
        if game.name == name:
            return game
    raise BadInput("games.unknown_game", name=name, known=", ".join(NAMES))
