"""Expands Grammalecte's Hunspell dictionary into every French form, with its lemma."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from companion.words.entries import ListEntry
from companion.words.verdict import Reason
from tools.wordlists import by_case, tables

NEEDS_A_SUFFIX, FORBIDDEN, SYMBOL, UNIT = "()", "{}", "||", "Um"
MULTIPLES = ("", "giga", "méga", "kilo", "hecto", "déca", "déci", "centi", "milli", "micro", "nano")
_NO_WORD = re.compile(r"po:(nbro|err|pfx|sfx|sign|ponc)\b")
_SHORTEST_JOINED_WORD = 9  # aujourd'hui and presqu'île are words; m'en and p'tit are contractions


class Suffix(NamedTuple):
    strip: str
    add: str
    condition: re.Pattern[str]


def french_readings(affixes: Path, dictionary: Path) -> Iterator[ListEntry]:
    """Of its prefixes, which make elisions and the multiples of units, only the usual multiples are taken."""
    suffixes = _read_suffixes(affixes)
    for line in dictionary.read_text(encoding="utf-8").splitlines()[1:]:
        stem, _, packed_flags = line.split()[0].replace("’", "'").partition("/")
        flags = re.findall("..", packed_flags)
        if {FORBIDDEN, SYMBOL} & set(flags) or _NO_WORD.search(line):
            continue
        lemma = named[1] if (named := re.search(r"st:(\S+)", line)) else stem
        forms = set() if NEEDS_A_SUFFIX in flags else {stem}
        for suffix in (suffix for flag in flags for suffix in suffixes.get(flag, ())):
            if stem.endswith(suffix.strip) and suffix.condition.search(stem):
                forms.add(stem.removesuffix(suffix.strip) + suffix.add)
        if UNIT in flags:
            plural = stem if stem.endswith(("s", "x", "z")) else f"{stem}s"
            forms |= {multiple + form for multiple in MULTIPLES for form in (stem, plural)}
        for written in forms:
            reason = by_case.reason_for(written)
            if reason is Reason.WORD and "'" in written and len(written) < _SHORTEST_JOINED_WORD:
                reason = Reason.CONTRACTION
            if (len(written) > 1 or written in "aày") and not set(written) & set("·ᵉʳˢˡᵐᵍᵛ"):
                yield by_case.reading(written, reason, lemma if reason is Reason.WORD else "")
    yield from (by_case.reading(written, Reason.CONTRACTION) for written in tables.forms("fr/contractions").values())


def _read_suffixes(affixes: Path) -> dict[str, list[Suffix]]:
    suffixes = defaultdict(list)
    for fields in map(str.split, affixes.read_text(encoding="utf-8").splitlines()):
        if len(fields) > 4 and fields[0] == "SFX":
            strip, add = ("" if part == "0" else part for part in (fields[2], fields[3].split("/")[0]))
            suffixes[fields[1]].append(Suffix(strip, add, re.compile(f"{fields[4]}$")))
    return suffixes
