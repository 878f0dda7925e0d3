"""Data folders, and the mishaps that can befall them."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from vision.errors import CodedError

NOBODY = 65534

RECORD = """game wordspiel
players Ann, Bob
rounds 1
hand 3
start F
Ann play UN
Bob draw
Ann play O
"""


@contextmanager
def refused(code):
    with pytest.raises(CodedError) as caught:
        yield caught
    assert caught.value.code == code


@contextmanager
def full_disk(store):
    """SQLite itself refuses to grow the file, with the error that a full disk gives."""
    with store._database.reading() as connection:
        connection.execute("CREATE TABLE ballast (weight)")
        for table in ("events", "games", "house_words", "settings"):
            connection.execute(
                f"CREATE TEMP TRIGGER grow_{table} BEFORE INSERT ON {table} "
                "BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END"
            )
        connection.execute("PRAGMA max_page_count = 1")
    yield
    with store._database.reading() as connection:
        connection.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def folder_of_an_ordinary_user():
    """Permissions do not bind root, so root becomes somebody else for the while."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root:
        os.seteuid(NOBODY)
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        if is_root:
            os.seteuid(0)


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
