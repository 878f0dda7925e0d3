"""Turns what SQLite and the file system report into a cause that a person can mend."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.errors import BadInput

NEARLY_FULL = 1_000_000  # bytes; SQLite reports some writes to a full disk as plain I/O errors

SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "store.full",
    sqlite3.SQLITE_READONLY_DBMOVED: "store.replaced",
    sqlite3.SQLITE_READONLY: "store.read_only",
    sqlite3.SQLITE_PERM: "store.read_only",
    sqlite3.SQLITE_CANTOPEN: "store.read_only",
    sqlite3.SQLITE_BUSY: "store.held",
    sqlite3.SQLITE_LOCKED: "store.held",
    sqlite3.SQLITE_CORRUPT: "store.damaged",
    sqlite3.SQLITE_NOTADB: "store.damaged",
    sqlite3.SQLITE_ERROR: "store.damaged",  # our statements are fixed, so a table or column has gone
}
SYSTEM_CAUSES = {
    errno.ENOSPC: "store.full",
    errno.EDQUOT: "store.full",
    errno.EACCES: "store.read_only",
    errno.EPERM: "store.read_only",
    errno.EROFS: "store.read_only",
    errno.EEXIST: "store.not_a_folder",
    errno.ENOTDIR: "store.not_a_folder",
}


class StoreError(BadInput):
    """The data folder cannot be used as it is. Unlike other bad input, the same request may work later."""


@contextmanager
def explained(folder: Path, file: Path | None = None) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        # Python itself raises, with no code, on text that is not UTF-8.
        number = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
        code = SQLITE_CAUSES.get(number) or SQLITE_CAUSES.get(number & 0xFF)
        if code == "store.held" and file is None:  # the folder's lock, which only this program takes
            code = "store.in_use"
        if code in (None, "store.read_only") and is_full(folder):
            code = "store.full"
        raise StoreError(code or "store.failed", folder=folder, file=file or folder, cause=error) from error
    except UnicodeDecodeError as error:  # SQLite quoted the damage in its own message
        raise StoreError("store.damaged", file=file or folder, cause=error.reason) from error
    except OSError as error:
        code = SYSTEM_CAUSES.get(error.errno or 0, "store.failed")
        raise StoreError(code, folder=folder, file=file or folder, cause=error.strerror or error) from error


def is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < NEARLY_FULL
    except OSError:
        return False
