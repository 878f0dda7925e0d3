"""What a game's `photo.py` makes of a photograph of the table."""

from dataclasses import dataclass

from companion.rules.moves import Move
from vision.cards import FoundCard


@dataclass(frozen=True)
class Photographed:
    moves: tuple[Move, ...]  # that the log lacks
    cards: tuple[FoundCard, ...]  # all those in play
    doubted: bool = False  # the last move may be misread, or be several turns
