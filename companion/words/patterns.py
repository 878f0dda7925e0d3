"""Finds the words that fit a pattern with butterflies, fast enough to try every way of laying a hand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from vision.signs import BUTTERFLY


class _SameLength:
    """Words of one length. A set of them is an integer whose bit n stands for the nth word."""

    def __init__(self, words: Collection[str], length: int) -> None:
        self._letters = "".join(words).encode()
        self._length = length
        self._all = (1 << len(words)) - 1
        self.with_letter = cache(self._scan)

    def fitting(self, pattern: str) -> int:
        found = self._all
        for place, letter in enumerate(pattern):
            if letter != BUTTERFLY and not (found := found & self.with_letter(place, letter)):
                break
        return found

    def words(self, chosen: int) -> Iterator[str]:
        bits = f"{chosen:b}"[::-1]
        number = -1
        while (number := bits.find("1", number + 1)) >= 0:
            yield self._letters[number * self._length : (number + 1) * self._length].decode()

    def beginnings(self, size: int) -> Iterator[str]:
        letters = self._letters.decode()
        return (letters[start : start + size] for start in range(0, len(letters), self._length))

    def _scan(self, place: int, letter: str) -> int:
        to_bits = bytes(b"01"[code == ord(letter)] for code in range(256))
        return int(self._letters[place :: self._length].translate(to_bits)[::-1] or b"0", 2)


class PatternIndex:
    def __init__(self, words: Iterable[str]) -> None:
        """Matches come out in the order in which the words go in."""
        by_length = defaultdict(list)
        for word in words:
            by_length[len(word)].append(word)
        self._by_length = {length: _SameLength(group, length) for length, group in by_length.items()}
        self._beginnings: dict[int, _SameLength] = {}

    def matching(self, pattern: str) -> Iterator[str]:
        group = self._by_length.get(len(pattern))
        return group.words(found) if group and (found := group.fitting(pattern)) else iter(())

    def next_characters(self, pattern: str, among: str) -> str:
        """Those of these characters with which some word goes on from the pattern."""
        size = len(pattern) + 1
        if size not in self._beginnings:
            longer = (group for length, group in self._by_length.items() if length >= size)
            self._beginnings[size] = _SameLength(
                sorted({one for group in longer for one in group.beginnings(size)}), size
            )
        starts = self._beginnings[size]
        if not (found := starts.fitting(pattern)):
            return ""
        return "".join([one for one in among if one == BUTTERFLY or found & starts.with_letter(size - 1, one)])
