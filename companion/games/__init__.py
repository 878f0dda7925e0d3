"""A game is one folder here. docs/contributors/extending.md says what it holds, and how to add one."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.errors import BadInput

if TYPE_CHECKING:
    from companion.rules.rules import Rules


@dataclass(frozen=True)
class Plugin:
    """A folder's `GAME`. Its modules are imported on first use, so that commands start quickly."""

    folder: Path
    title: str
    abbreviations: bool = True  # common ones are allowed words
    deck_name: str = ""  # what `companion print` calls its deck, if it has one
    rank: int = 100  # games are offered in this order, and the first is the default

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def rules(self) -> "Rules":
        return self.part("rules").RULES

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").exists()

    def part(self, module: str) -> Any:
        """Only `rules` is in every game."""
        if not self.has(module):
            raise BadInput("games.not_in_this_game", what=module, game=self.title)
        return import_module(f"{__name__}.{self.name}.{module}")
