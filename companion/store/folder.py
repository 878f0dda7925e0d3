"""Where the data folder is, and the claim that keeps a second copy of the program out of it."""

import os
import re
import sqlite3
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from companion.store.faults import explained

ADDRESS = "address"  # the file that tells a second copy where the first one is
ON_THIS_COMPUTER = re.compile(r"http://(127\.0\.0\.1|\[::1\]):[0-9]{1,5}/")


def default_folder() -> Path:
    return user_data_path("table-companion", appauthor=False)


def claim(folder: Path) -> sqlite3.Connection:
    """Holds the folder until the result is closed.

    SQLite's file lock works on every system and ends with the process, so a crash leaves nothing to clear away.
    """
    with explained(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = folder / "lock"
        if file.exists() and file.stat().st_size:
            os.truncate(file, 0)
        lock = sqlite3.connect(file, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            lock.close()
            raise
        with suppress(OSError):
            (folder / ADDRESS).unlink()  # of an earlier run
    return lock


def note_address(folder: Path, url: str) -> None:
    with suppress(OSError):  # a full disk only costs a second start its shortcut
        (folder / ADDRESS).write_text(url, encoding="ascii")


def address_noted(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        if found := ON_THIS_COMPUTER.fullmatch((folder / ADDRESS).read_text(encoding="ascii")):
            return found[0]
    return None
