"""The words that this household allows or bans, whatever the word lists say."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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


class HouseWords:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.RLock()
        self._judges: dict[tuple[tuple[str, ...], bool], Judge] = {}

    def all(self) -> HouseList:
        return self._listed("house_words")

    def last_import(self) -> HouseList:
        """The words of the latest import that nobody has changed by hand since."""
        return self._listed("house_words JOIN last_import USING (spelling)")

    def add(self, allowed: Iterable[str] = (), banned: Iterable[str] = ()) -> None:
        """A word that is already listed takes its new verdict."""
        with self._changing() as connection:
            rows = _rows(allowed, banned)
            connection.executemany("DELETE FROM last_import WHERE spelling = ?", (row[:1] for row in rows))
            connection.executemany("REPLACE INTO house_words VALUES (?, ?)", rows)

    def remove(self, words: Iterable[str]) -> None:
        with self._changing() as connection:
            rows = [(checked_word(word),) for word in words]
            for table in ("house_words", "last_import"):
                connection.executemany(f"DELETE FROM {table} WHERE spelling = ?", rows)

    def import_list(self, allowed: Iterable[str], banned: Iterable[str]) -> None:
        with self._changing() as connection:
            rows, before = _rows(allowed, banned), dict(connection.execute("SELECT * FROM house_words"))
            connection.execute("DELETE FROM last_import")
            connection.executemany(
                "REPLACE INTO last_import VALUES (?, ?)", ((word, before.get(word)) for word, _ in rows)
            )
            connection.executemany("REPLACE INTO house_words VALUES (?, ?)", rows)

    def undo_import(self) -> None:
        with self._changing() as connection:
            connection.execute("DELETE FROM house_words WHERE spelling IN (SELECT spelling FROM last_import)")
            connection.execute("INSERT INTO house_words SELECT * FROM last_import WHERE allowed_before IS NOT NULL")
            connection.execute("DELETE FROM last_import")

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

    def _listed(self, table: str) -> HouseList:
        with self._database.reading() as connection:
            rows = connection.execute(f"SELECT spelling, allowed FROM {table} ORDER BY spelling").fetchall()
        return HouseList(
            allowed=tuple(word for word, allowed in rows if allowed),
            banned=tuple(word for word, allowed in rows if not allowed),
        )

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database.writing() as connection:
            yield connection
            self._judges.clear()


def _rows(allowed: Iterable[str], banned: Iterable[str]) -> list[tuple[str, bool]]:
    return [(checked_word(word), True) for word in allowed] + [(checked_word(word), False) for word in banned]


def checked_word(word: str) -> str:
    spelling = spell(word)
    if not fits_on_cards(spelling) or len(spelling) > LONGEST_HOUSE_WORD:
        raise BadInput("store.not_a_word", word=word[:LONGEST_HOUSE_WORD])
    return spelling
