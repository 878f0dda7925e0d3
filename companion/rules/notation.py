"""Evens out how people and their keyboards write cards."""

import unicodedata

_PLAIN_SIGNS = str.maketrans({"×": "X", "−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "Œ": "OE", "Æ": "AE"})


def capitals(text: str) -> str:
    """Upper case with no accents and plain hyphens; other signs stay."""
    decomposed = unicodedata.normalize("NFKD", text).upper().translate(_PLAIN_SIGNS)
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))
