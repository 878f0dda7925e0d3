"""Each game's header and events. Nothing here is ever changed: a game grows, or is deleted whole."""

import json
import secrets
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.encoding import decode, encode
from companion.rules.events import Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.state import Game
from companion.store.database import NAMES_IN_GAMES, Database
from companion.store.faults import StoreError


class Origin(StrEnum):
    TABLE = "table"
    DEMO = "demo"
    IMPORT = "import"


@dataclass(frozen=True)
class Listing:
    id: str
    started: float  # seconds since 1970
    origin: Origin
    length: int  # in events


@dataclass(frozen=True)
class StoredGame:
    listing: Listing
    header: Header  # as the game began
    events: tuple[Event, ...]
    game: Game


LISTINGS = """SELECT id, started, origin, (SELECT coalesce(max(position) + 1, 0) FROM events WHERE game = number)
    FROM games"""


class GameLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        header: Header,
        origin: Origin,
        events: Sequence[Event] = (),
        request: str = "",
        started: float | None = None,
    ) -> str:
        """Returns the game's id; for a request that is sent again, that of the game which it made the first time.

        A game that is to be played is on the table from this moment.
        """
        game, started = secrets.token_hex(6), time.time() if started is None else started
        with self._database.writing() as connection:
            if earlier := self.created_by(request):
                return earlier
            connection.execute(
                "INSERT INTO games (id, started, origin, request, header) VALUES (?, ?, ?, ?, ?)",
                (game, started, origin.value, as_json(request) if request else None, as_json(encode(header))),
            )
            self._insert(connection, game, 0, events)
            if origin is not Origin.IMPORT:
                connection.execute("UPDATE on_the_table SET game = ?", (self._number(connection, game),))
        return game

    def on_the_table(self) -> str | None:
        return next((listing.id for listing in self._listings("WHERE number = (SELECT game FROM on_the_table)")), None)

    def put_on_the_table(self, game: str | None) -> None:
        if game != self.on_the_table():
            with self._database.writing() as connection:
                connection.execute("UPDATE on_the_table SET game = ?", (game and self._number(connection, game),))

    def created_by(self, request: str) -> str | None:
        with self._database.reading() as connection:
            row = connection.execute("SELECT id FROM games WHERE request = ?", (as_json(request),)).fetchone()
        return row[0] if row else None

    def append(self, game: str, position: int, events: Sequence[Event]) -> None:
        """The events are all on disk when this returns, and none of them is if it raises."""
        with self._database.writing() as connection:
            self._insert(connection, game, position, events)

    def load(self, game: str) -> StoredGame:
        with self._database.reading() as connection:
            number = self._number(connection, game)
            listings = self._listings("WHERE number = ?", number)
            headers = connection.execute("SELECT header FROM games WHERE number = ?", (number,)).fetchall()
            rows = connection.execute("SELECT event FROM events WHERE game = ? ORDER BY position", (number,)).fetchall()
        try:
            (listing,), ((header,),) = listings, headers
            if len(rows) != listing.length:
                raise ValueError("an event is missing")
            first, events = decode(json.loads(header), Header), tuple(decode(json.loads(row), Event) for (row,) in rows)
            catalog.find(first.game)
            return StoredGame(listing, first, events, fold(Game(first), events))
        except Exception as error:  # the rules trust their log, so a spoilt one may fail in any way
            raise StoreError("store.damaged_game", file=self._database.file) from error

    def listing(self, game: str) -> Listing:
        with self._database.reading() as connection:
            return self._listings("WHERE number = ?", self._number(connection, game))[0]

    def newest(self, count: int, skip: int = 0) -> list[Listing]:
        return self._listings("ORDER BY started DESC, number DESC LIMIT ? OFFSET ?", count, skip)

    def started_at(self, moment: float) -> list[Listing]:
        """In that very second."""
        return self._listings("WHERE started >= ? AND started < ?", int(moment), int(moment) + 1)

    def played_by(self, header: Header) -> list[Listing]:
        """The games of this kind that these players began."""
        wanted = header.game, sorted(header.players)
        games = (game for game, first in self.headers() if (first.game, sorted(first.players)) == wanted)
        return [listing for game in games for listing in self._listings("WHERE id = ?", game)]

    def newest_of(self, origin: Origin) -> Listing | None:
        return next(iter(self._listings("WHERE origin = ? ORDER BY number DESC LIMIT 1", origin.value)), None)

    def headers(self) -> Iterator[tuple[str, Header]]:
        """As each game but the demo began, newest first. Much quicker than loading the games."""
        with self._database.reading() as connection:
            query = "SELECT id, header FROM games WHERE origin != 'demo' ORDER BY started DESC, number DESC"
            rows = connection.execute(query).fetchall()
        for game, header in rows:
            with suppress(BadInput, ValueError):  # a damaged game is reported where it is opened
                yield game, decode(json.loads(header), Header)

    def names(self) -> dict[str, list[str]]:
        """By game, oldest first and but for the demo: those who began it, and then those who joined."""
        names: dict[str, list[str]] = defaultdict(list)
        with self._database.reading() as connection:
            for game, name, *_ in connection.execute(f"{NAMES_IN_GAMES} ORDER BY started, number, joined"):
                names[game] += [name] if isinstance(name, str) else []
        return names

    def count(self) -> int:
        with self._database.reading() as connection:
            return connection.execute("SELECT count(*) FROM games").fetchone()[0]

    def delete(self, game: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM games WHERE number = ?", (self._number(connection, game),))

    def _listings(self, which: str, *values: object) -> list[Listing]:
        with self._database.reading() as connection:
            rows = connection.execute(f"{LISTINGS} {which}", values).fetchall()
        try:
            return [Listing(game, float(started), Origin(origin), length) for game, started, origin, length in rows]
        except (ValueError, TypeError) as error:
            raise self._database.damaged(error) from error

    def _insert(self, connection: sqlite3.Connection, game: str, first: int, events: Sequence[Event]) -> None:
        number, now = self._number(connection, game), time.time()
        rows = [(number, position, now, as_json(encode(event))) for position, event in enumerate(events, first)]
        connection.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)

    @staticmethod
    def _number(connection: sqlite3.Connection, game: str) -> int:
        row = game.isascii() and connection.execute("SELECT number FROM games WHERE id = ?", (game,)).fetchone()
        if not row:
            raise BadInput("store.no_such_game")
        return row[0]


def as_json(value: object) -> str:
    """In ASCII, so that any text at all can be stored."""
    return json.dumps(value, separators=(",", ":"))
