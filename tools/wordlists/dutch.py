"""Reads OpenTaal's list of Dutch spellings."""

import re
from collections.abc import Iterator
from pathlib import Path

from companion.words.entries import ListEntry
from companion.words.verdict import Reason
from tools.wordlists import by_case, tables

# An apostrophe before an ending belongs to the word (auto's, baby'tje); any other stands for letters left out (zo'n).
_ENDING = re.compile(r"(.{2,}[aeiouyé]|[a-z]{2,})'(s|tjes?)")


def dutch_readings(word_list: Path) -> Iterator[ListEntry]:
    short_forms = {written for written, _ in tables.meanings("nl/short_forms").values()}
    for written in word_list.read_text(encoding="utf-8").splitlines():
        reason = by_case.reason_for(written)
        if len(written) == 1 and written not in ("u", "o", "à"):
            continue
        if reason is Reason.WORD and "'" in written:
            stem = written.split("'")[0]
            if stem in short_forms:
                yield by_case.reading(written, Reason.ACRONYM)
            elif _ENDING.fullmatch(written):
                yield by_case.reading(written, lemma=stem)
            elif len(stem) != 1 or not written.endswith(("'s", "'tje", "'tjes")):
                yield by_case.reading(written, Reason.CONTRACTION)
        else:
            yield by_case.reading(written)
