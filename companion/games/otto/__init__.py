"""Otto: strips with a window are stacked in one row, and the words that show score."""

from pathlib import Path

from companion.games import Plugin

GAME = Plugin(Path(__file__).parent, "Otto", abbreviations=False, deck_name="otto", rank=2)
