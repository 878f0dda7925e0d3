"""How written words look on cards, which have no case, accents or punctuation."""

import unicodedata

LANGUAGES = ("en", "nl", "fr")

# Letters that Unicode does not take apart into a plain letter and an accent, and the marks that cards leave out.
_PLAIN = str.maketrans({"Œ": "OE", "Æ": "AE", "Ø": "O", "Ł": "L", "Đ": "D"} | dict.fromkeys("'’‘`ʼ.-‐‑–"))


def spell(written: str) -> str:
    """The cards for a word: "cœur" is COEUR and "don't" is DONT. What no card shows, such as a digit, is kept."""
    if written.isascii() and written.isalpha():
        return written.upper()
    parts = unicodedata.normalize("NFKD", written.strip().replace("´", "")).upper().translate(_PLAIN)
    return "".join(part for part in parts if not unicodedata.combining(part))


def fits_on_cards(spelling: str) -> bool:
    return spelling.isascii() and spelling.isalpha()
