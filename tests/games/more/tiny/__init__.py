"""A game that exists only in the tests: lay a whole word from your hand, for a point a letter, or pass."""

from pathlib import Path

from companion.games import Plugin

GAME = Plugin(Path(__file__).parent, "Tiny")
