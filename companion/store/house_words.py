"""The words that this household allows or bans, whatever the word lists say."""

import threading
from collections.abc import Iterable, Sequence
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
        with self._database.reading() as connection:
            rows = connection.execute("SELECT spelling, allowed FROM house_words ORDER BY spelling").fetchall()
        return HouseList(
            allowed=tuple(word for word, allowed in rows if allowed),
            banned=tuple(word for word, allowed in rows if not allowed),
        )

    def add(self, allowed: Iterable[str] = (), banned: Iterable[str] = ()) -> None:
        """A word that is already listed takes its new verdict."""
        rows = [(checked_word(word), True) for word in allowed] + [(checked_word(word), False) for word in banned]
        self._change("INSERT OR REPLACE INTO house_words VALUES (?, ?)", rows)

    def remove(self, words: Iterable[str]) -> None:
        self._change("DELETE FROM house_words WHERE spelling = ?", [(checked_word(word),) for word in words])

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

    def _change(self, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
        with self._lock, self._database.writing() as connection:
            connection.executemany(statement, rows)
            self._judges.clear()


def checked_word(word: str) -> str:
    spelling = spell(word)
    if not fits_on_cards(spelling) or len(spelling) > LONGEST_HOUSE_WORD:
        raise BadInput("store.not_a_word", word=word[:LONGEST_HOUSE_WORD])
    return spelling
