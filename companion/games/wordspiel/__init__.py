"""WordSpiel: a spiral of letter cards."""

from pathlib import Path

from companion.games import Plugin

GAME = Plugin(Path(__file__).parent, "WordSpiel", deck_name="letters", rank=1)
