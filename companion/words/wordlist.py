"""One language's shipped list. It is sorted text, searched in place, so that nothing has to be loaded first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from string import ascii_uppercase

from companion.words.entries import ListEntry

DATA = Path(__file__).parent / "data"


class WordList:
    def __init__(self, language: str) -> None:
        self.language = language
        # The file begins and ends with a line break, so every line lies between two.
        self._text = (DATA / language / "spellings.txt").read_bytes()
        self._common: dict[tuple[str, int], list[tuple[str, int]]] = {}
        self._beginning_with = cache(lambda start: {start, *self.extensions(start, ascii_uppercase)})

    def find(self, spelling: str) -> ListEntry | None:
        key = spelling.encode("ascii", "replace") + b"\t"
        start = self._first_line_from(key)
        if not self._text.startswith(key, start):
            return None
        return ListEntry.parse(self._text[start : self._text.index(b"\n", start)].decode())

    def listed(self, spellings: Iterable[str]) -> list[str]:
        """Those that may have an entry. For hundreds at a time, this is much quicker than `find`."""
        return [word for word in spellings if len(word) < 2 or word in self._beginning_with(word[:2])]

    def common_like(self, first: str, length: int) -> list[tuple[str, int]]:
        """The well-known words with this first letter and length, each with its `letter_bits`."""
        if (first, length) not in self._common:
            self._common[first, length] = [
                (word, letter_bits(word)) for word in self._by_shape.get((first, length), ())
            ]
        return self._common[first, length]

    def extensions(self, beginning: str, letters: str) -> Iterator[str]:
        """Every listed spelling that is `beginning` followed by some of `letters`, each used any number of times."""
        key, (start, end) = beginning.encode("ascii", "replace"), self._lines(beginning)
        if start + 1 < end and letters:
            pattern = re.compile(b"\n(%b[%b]+)\t" % (re.escape(key), re.escape(letters.encode("ascii", "replace"))))
            yield from (spelling.decode() for spelling in pattern.findall(self._text, start, end))

    def spellings(self, codes: str, flags: str = "", beginning: str = "") -> list[str]:
        """Every spelling with that beginning whose reason has one of these codes, and which has just these flags."""
        pattern = f"\n([A-Z]+)\t[{codes}]{re.escape(flags)}(?=\\s)"
        return b" ".join(re.compile(pattern.encode()).findall(self._text, *self._lines(beginning))).decode().split()

    def has_beginning(self, beginning: str, codes: str) -> bool:
        return bool(re.compile(f"\n[A-Z]+\t[{codes}]".encode()).search(self._text, *self._lines(beginning)))

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The place of each well-known word, from 0 for the commonest."""
        words = (DATA / self.language / "common.txt").read_text(encoding="ascii").split()
        return dict(zip(words, range(len(words)), strict=True))

    @cached_property
    def _by_shape(self) -> dict[tuple[str, int], list[str]]:
        shapes = defaultdict(list)
        for word in self.ranks:
            shapes[word[0], len(word)].append(word)
        return shapes

    def _lines(self, beginning: str) -> tuple[int, int]:
        """The stretch of the text with the lines that begin so, from the line break before them."""
        key = beginning.encode("ascii", "replace")
        return self._first_line_from(key) - 1, self._first_line_from(key + b"~")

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


def letter_bits(word: str) -> int:
    """A bit for each letter, and another for each time that it comes again."""
    bits = 0
    for code in word.encode():
        bit = 1 << (code & 31)
        while bits & bit:
            bit <<= 32
        bits |= bit
    return bits


@cache
def word_list(language: str) -> WordList:
    return WordList(language)
