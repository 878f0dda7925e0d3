"""Finds the words that fit a pattern with butterflies, fast enough to try every way of laying a hand."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from heapq import merge
from itertools import product
from string import ascii_uppercase
from typing import Self

from vision.signs import BUTTERFLY

HEAD = 2  # letters; the words that begin alike are loaded together, when a pattern first needs them
END = " "

Places = Mapping[str, int]  # words, each with its place in the order of matches


class _Page:
    """Words that begin alike. A set of them is an integer whose bit n stands for the nth word."""

    def __init__(self, places: Places) -> None:
        words = sorted(sorted(places), key=places.__getitem__)
        self._places = array("I", map(places.__getitem__, words))
        self._width = width = max(map(len, words), default=0) + 1
        self._letters = "".join([word.ljust(width, END) for word in words]).encode()
        self._all = (1 << len(words)) - 1
        self.with_letter = cache(self._scan)

    def fitting(self, pattern: str) -> int:
        found = self._all
        for place, letter in enumerate(pattern[HEAD:], HEAD):
            if not (found := found & self.with_letter(place, letter)):
                break
        return found

    def matching(self, pattern: str) -> Iterator[tuple[int, str]]:
        bits, number = f"{self.fitting(pattern + END):b}"[::-1], -1
        while (number := bits.find("1", number + 1)) >= 0:
            start = number * self._width
            yield self._places[number], self._letters[start : start + len(pattern)].decode()

    def _scan(self, place: int, letter: str) -> int:
        column = self._letters[place :: self._width] if place < self._width else b""
        return int(column.translate(_to_bits(letter))[::-1] or b"0", 2)


@cache
def _to_bits(letter: str) -> bytes:
    return bytes(b"01"[chr(code) in _standing_for(letter)] for code in range(256))


def _standing_for(character: str) -> str:
    return ascii_uppercase if character == BUTTERFLY else character


def _heads(pattern: str) -> Iterator[str]:
    return map("".join, product(*map(_standing_for, pattern[:HEAD])))


class PatternIndex:
    def __init__(self, load: Callable[[str], Places], begins: Callable[[str], bool]) -> None:
        """`load` gives the words whose first HEAD letters are these; `begins`, whether any word begins so."""
        self._page, self._begins = cache(lambda head: _Page(load(head))), cache(begins)

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """Matches come out in the order in which the words go in."""
        pages = defaultdict[str, dict[str, int]](dict)
        for place, word in enumerate(words):
            pages[word[:HEAD]].setdefault(word, place)
        return cls(lambda head: pages.get(head, {}), lambda start: any(head.startswith(start) for head in pages))

    def matching(self, pattern: str) -> Iterator[str]:
        return (word for _, word in merge(*(page.matching(pattern) for page in self._pages(pattern))))

    def next_characters(self, pattern: str, among: str) -> str:
        """Those of these characters with which some word goes on from the pattern."""
        if len(pattern) < HEAD:
            return "".join([character for character in among if any(map(self._begins, _heads(pattern + character)))])
        unmet, place = list(among), len(pattern)
        for page in self._pages(pattern):
            if found := page.fitting(pattern):
                unmet = [character for character in unmet if not found & page.with_letter(place, character)]
            if not unmet:
                break
        return "".join([character for character in among if character not in unmet])

    def _pages(self, pattern: str) -> Iterator[_Page]:
        return map(self._page, filter(self._begins, _heads(pattern)))
