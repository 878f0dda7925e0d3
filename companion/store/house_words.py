"""The words that this household allows or bans, whatever the word lists say."""

import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from companion.errors import BadInput
from companion.rules.header import Header
from companion.rules.judging import abbreviations_count
from companion.store.database import Database
from companion.words import Judge, spell
from companion.words.spelling import fits_on_cards

LONGEST_HOUSE_WORD = 110  # letters: a whole deck
JUDGES_KEPT = 8


@dataclass(frozen=True)
class HouseList:
    allowed: tuple[str, ...] = ()  # in capitals, sorted
    banned: tuple[str, ...] = ()


@dataclass(frozen=True)
class LastImport:
    allowed: int  # words
    banned: int
    before: dict[str, bool | None]  # each word's earlier verdict, or None if it had none


class HouseWords:
    def __init__(self, database: Database) -> None:
        self.last_import: LastImport | None = None
        self._database = database
        self._lock = threading.RLock()
        self._judges: dict[tuple[tuple[str, ...], bool], Judge] = {}

    def all(self) -> HouseList:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT spelling, allowed FROM house_words ORDER BY spelling").fetchall()
        return HouseList(
            allowed=tuple(word for word, allowed in rows if allowed),
            banned=tuple(word for word, allowed in rows if not allowed),
        )

    def add(self, allowed: Iterable[str] = (), banned: Iterable[str] = ()) -> None:
        """A word that is already listed takes its new verdict."""
        self._set(dict.fromkeys(map(checked_word, allowed), True) | dict.fromkeys(map(checked_word, banned), False))

    def remove(self, words: Iterable[str]) -> None:
        self._set(dict.fromkeys(map(checked_word, words)))

    def import_list(self, allowed: Collection[str], banned: Collection[str]) -> None:
        with self._lock:
            house = self.all()
            earlier = dict.fromkeys(house.allowed, True) | dict.fromkeys(house.banned, False)
            self.add(allowed, banned)
            before = {word: earlier.get(word) for word in (*allowed, *banned)}
            self.last_import = LastImport(len(allowed), len(banned), before)

    def undo_import(self) -> None:
        """Words that were changed by hand since then stay as they are."""
        with self._lock:
            if self.last_import:
                self._set(dict(self.last_import.before))
            self.last_import = None

    def judge(self, languages: Sequence[str] = ("en",), abbreviations: bool = True) -> Judge:
        """A judge that knows the house words. It is the same object until they change."""
        key = tuple(languages), abbreviations
        with self._lock:
            if key not in self._judges:
                if len(self._judges) == JUDGES_KEPT:
                    self._judges.clear()
                house = self.all()
                self._judges[key] = Judge(
                    languages, abbreviations=abbreviations, allowed=house.allowed, banned=house.banned
                )
            return self._judges[key]

    def judge_for(self, header: Header) -> Judge:
        return self.judge(header.house.languages, abbreviations_count(header))

    def _set(self, verdicts: Mapping[str, bool | None]) -> None:
        """None takes a word off the list."""
        with self._lock:
            with self._database.writing() as connection:
                connection.executemany("DELETE FROM house_words WHERE spelling = ?", zip(verdicts))
                kept = (row for row in verdicts.items() if row[1] is not None)
                connection.executemany("INSERT INTO house_words VALUES (?, ?)", kept)
            self._judges.clear()
            if self.last_import:
                for word in verdicts:
                    self.last_import.before.pop(word, None)


def checked_word(word: str) -> str:
    spelling = spell(word)
    if not fits_on_cards(spelling) or len(spelling) > LONGEST_HOUSE_WORD:
        raise BadInput("store.not_a_word", word=word[:LONGEST_HOUSE_WORD])
    return spelling
