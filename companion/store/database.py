"""The SQLite file: its tables, its format version, and transactions that are on disk when they return."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from companion.store.faults import StoreError, explained

APPLICATION_ID = int.from_bytes(b"TbCo")
WAIT_FOR_READERS = 2.0  # seconds; a backup or a virus scanner may hold the file for a moment

FIRST_TABLES = (
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        started REAL NOT NULL,
        origin TEXT NOT NULL,
        request TEXT UNIQUE,
        header TEXT NOT NULL)""",
    """CREATE TABLE events (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        position INTEGER NOT NULL,
        written REAL NOT NULL,
        event TEXT NOT NULL,
        PRIMARY KEY (game, position)) WITHOUT ROWID""",
    "CREATE TABLE on_the_table (game INTEGER REFERENCES games ON DELETE SET NULL)",
    "INSERT INTO on_the_table VALUES (NULL)",
    "CREATE TABLE house_words (spelling TEXT PRIMARY KEY, allowed INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
)
PLAYERS_TABLE = """CREATE TABLE players (
        spelling TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        colour INTEGER NOT NULL,
        listed INTEGER NOT NULL)"""
NAMES_IN_GAMES = """SELECT games.id AS game, value AS name, started, number, 0 AS joined
        FROM games, json_each(iif(json_valid(header), header, '{}'), '$.players') WHERE origin != 'demo'
    UNION ALL SELECT id, json_extract(event, '$.entry.move.player'), started, number, 1
        FROM events JOIN games ON game = number
        WHERE origin != 'demo' AND instr(event, '"type":"join"') AND json_valid(event)"""
PEOPLE_TABLES = (
    """CREATE TABLE people (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        colour INTEGER NOT NULL,
        listed INTEGER NOT NULL,
        merged_into INTEGER)""",
    """CREATE TABLE seats (
        game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
        name TEXT NOT NULL,
        person INTEGER NOT NULL,
        PRIMARY KEY (game, name)) WITHOUT ROWID""",
    "INSERT INTO people SELECT min(rowid), name, colour, listed, NULL FROM players GROUP BY name",
    f"""INSERT OR IGNORE INTO seats SELECT game, seat.name, people.number FROM ({NAMES_IN_GAMES}) AS seat
        JOIN players ON spelling = casefold(seat.name) JOIN people ON people.name = players.name""",
    "DROP TABLE players",
)
MIGRATIONS = (FIRST_TABLES, (PLAYERS_TABLE,), PEOPLE_TABLES)  # from an empty file to format 1, from 1 to 2, and so on
DATABASE_FORMAT = len(MIGRATIONS)
# These two are no part of the format: they may be dropped, or filled by one release and ignored by another.
LAST_IMPORT_TABLE = """CREATE TABLE IF NOT EXISTS last_import (
        spelling TEXT PRIMARY KEY,
        allowed_before INTEGER) WITHOUT ROWID"""
SUMMARIES_TABLE = """CREATE TABLE IF NOT EXISTS summaries (
        game TEXT PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE,
        length INTEGER NOT NULL,
        summary TEXT NOT NULL) WITHOUT ROWID"""
PRAGMAS = (
    # Not WAL: this way the games are always one file to copy, and network folders work.
    "journal_mode = TRUNCATE",
    "synchronous = FULL",
    "fullfsync = ON",  # macOS otherwise leaves the data in the drive's cache
    "foreign_keys = ON",
    "secure_delete = ON",
)


class Database:
    """One connection that any thread may use."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = threading.RLock()
        with explained(file.parent, file):
            self._connection = sqlite3.connect(file, WAIT_FOR_READERS, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except BaseException:
            self._connection.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, explained(self.file.parent, self.file):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All that is written inside reaches the disk, or none of it does."""
        with self.reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def damaged(self, cause: object) -> StoreError:
        return StoreError("store.damaged", file=self.file, cause=cause)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _prepare(self) -> None:
        with self.reading() as connection:
            version = self._examine(connection)
            connection.create_function("casefold", 1, lambda name: str(name).casefold())
            for pragma in PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        # An old file is written to as well, so that a read-only one is found now and not at the first turn.
        with self.writing() as connection:
            for statement in chain(*MIGRATIONS[version:], [LAST_IMPORT_TABLE, SUMMARIES_TABLE]):
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {DATABASE_FORMAT}")

    def _examine(self, connection: sqlite3.Connection) -> int:
        """Its format, or 0 if it is empty. A damaged, newer or other program's file is refused unchanged."""
        application, version, tables = (
            connection.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if version > DATABASE_FORMAT:
            raise StoreError("store.newer", file=self.file, found=version, known=DATABASE_FORMAT)
        if application == version == tables == 0:
            return 0
        if application != APPLICATION_ID:
            raise StoreError("store.foreign", file=self.file)
        (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            raise self.damaged(finding.splitlines()[-1])
        return max(1, version)
