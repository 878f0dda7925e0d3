"""Reads SCOWL, the English spelling lists. A lower level means a better-known word."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from companion.words.spelling import fits_on_cards, spell

EVERYDAY, DICTIONARY, LARGE_DICTIONARY = 50, 70, 80

# Second and third variants are seldom seen, so they count only as far as the largest dictionaries do.
_STANDARD = re.compile(r"(english|american|british|british_z|canadian|australian|(\w+_)?variant_1|variant_2)")
_FILE = re.compile(r"(\w+)-(words|upper|proper-names|abbreviations|contractions)\.(\d\d)")


@dataclass(frozen=True, order=True)
class Form:
    level: int
    written: str
    category: str


def read_scowl(folder: Path) -> dict[str, list[Form]]:
    """Every form up to level 80, by its spelling on cards, the best known first. Possessives are left out."""
    forms = defaultdict(set)
    for path in folder.iterdir():
        name = _FILE.fullmatch(path.name)
        if not name or int(name[3]) > LARGE_DICTIONARY:
            continue
        level = int(name[3]) if _STANDARD.fullmatch(name[1]) else LARGE_DICTIONARY
        for written in path.read_text(encoding="utf-8").split():
            if not written.endswith("'s") and fits_on_cards(spelling := spell(written)):
                forms[spelling].add(Form(level, written, name[2]))
    return {spelling: sorted(found) for spelling, found in forms.items()}
