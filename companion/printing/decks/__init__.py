"""What is on the cards of each printed deck. `python -m tools.otto_deck` chooses it."""

from pathlib import Path

from companion.errors import BadInput
from companion.words import LANGUAGES


def deck_file(deck: str, language: str) -> Path:
    if language not in LANGUAGES:
        raise BadInput("words.no_such_language", language=language, known=", ".join(LANGUAGES))
    return Path(__file__).parent / f"{deck}-{language}.txt"


def faces(deck: str, language: str) -> list[str]:
    """Each card as a record writes it: "E", or "AB3-ST"."""
    return deck_file(deck, language).read_text(encoding="ascii").split()
