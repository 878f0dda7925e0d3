"""What is on the cards of each printed deck. `python -m tools.otto_deck` chooses it."""

from pathlib import Path

from companion.errors import BadInput
from companion.games import catalog
from companion.words import LANGUAGES


def deck_file(game: str, language: str) -> Path:
    if language not in LANGUAGES:
        raise BadInput("words.no_such_language", language=language, known=", ".join(LANGUAGES))
    return catalog.find(game).folder / "decks" / f"{language}.txt"


def faces(game: str, language: str) -> list[str]:
    """Each card as a record writes it: "E", or "AB3-ST"."""
    return deck_file(game, language).read_text(encoding="ascii").split()
