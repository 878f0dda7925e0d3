"""One language's shipped list. It is sorted text, searched in place, so that nothing has to be loaded first."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from companion.words.entries import Entry

DATA = Path(__file__).parent / "data"


class WordList:
    def __init__(self, language: str) -> None:
        self.language = language
        # The file begins and ends with a line break, so every line lies between two.
        self._text = (DATA / language / "spellings.txt").read_bytes()

    def find(self, spelling: str) -> Entry | None:
        key = spelling.encode("ascii", "replace") + b"\t"
        start = self._first_line_from(key)
        if not self._text.startswith(key, start):
            return None
        return Entry.parse(self._text[start : self._text.index(b"\n", start)].decode())

    def extensions(self, beginning: str, letters: str) -> Iterator[str]:
        """Every listed spelling that is `beginning` followed by some of `letters`, each used any number of times."""
        key = beginning.encode("ascii", "replace")
        start, end = self._first_line_from(key), self._first_line_from(key + b"~")
        if start < end and letters:
            pattern = re.compile(b"\n(%b[%b]+)\t" % (re.escape(key), re.escape(letters.encode("ascii", "replace"))))
            yield from (spelling.decode() for spelling in pattern.findall(self._text, start - 1, end))

    def spellings(self, codes: str, flags: str = "") -> list[str]:
        """Every spelling whose reason has one of these codes, and which has just these flags."""
        pattern = f"\n([A-Z]+)\t[{codes}]{re.escape(flags)}(?=\\s)"
        return b" ".join(re.findall(pattern.encode(), self._text)).decode().split()

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The place of each well-known word, from 0 for the commonest."""
        words = (DATA / self.language / "common.txt").read_text(encoding="ascii").split()
        return dict(zip(words, range(len(words)), strict=True))

    def _first_line_from(self, key: bytes) -> int:
        text, size = self._text, len(key)
        low, high = 1, len(text)
        while low < high:
            start = text.rfind(b"\n", 0, (low + high) // 2) + 1
            if text[start : start + size] < key:
                low = text.index(b"\n", start) + 1
            else:
                high = start
        return low


@cache
def word_list(language: str) -> WordList:
    return WordList(language)
