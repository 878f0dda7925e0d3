"""Each mishap gets its own message, and harms nothing."""

import random
import shutil
import sqlite3
import sys
from contextlib import closing, suppress

import pytest

from companion.messages import explain
from companion.rules.record.reading import read_record
from companion.store import DATABASE, Store
from companion.store.database import DATABASE_FORMAT
from companion.store.faults import StoreError
from companion.store.log import Origin
from tests.support.folders import RECORD, contents, folder_of_an_ordinary_user, full_disk, refused

HEADER, EVENTS, *_ = read_record(RECORD)


def used_folder(folder, games=1):
    with Store(folder) as store:
        return [store.log.create(HEADER, Origin.TABLE, EVENTS) for _ in range(games)]


def execute(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE, isolation_level=None)) as connection:
        connection.execute(statement)


def test_every_commit_waits_for_the_disk(store):
    with store._database.reading() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("truncate",)


def test_a_second_copy_is_turned_away_and_the_first_goes_on(store):
    game = store.log.create(HEADER, Origin.TABLE)
    with refused("store.in_use") as caught:
        Store(store.folder)
    assert str(store.folder) in explain(caught.value)
    with refused("store.in_use"):  # being turned away has not released the first copy's claim
        Store(store.folder)
    store.log.append(game, 0, EVENTS)
    assert store.log.load(game).events == EVENTS


def test_a_full_disk_keeps_no_half_of_a_command_and_works_again_once_there_is_room(store):
    game = store.log.create(HEADER, Origin.TABLE, EVENTS[:1])
    with full_disk(store):
        with refused("store.full"):
            store.log.append(game, 1, EVENTS[1:])
        with refused("store.full"):
            store.house_words.add(["ZQ"])
        assert store.log.load(game).events == EVENTS[:1]
        assert not store.house_words.judge().allows("ZQ")
    store.log.append(game, 1, EVENTS[1:])
    assert store.log.load(game).events == EVENTS


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no read-only folders")
@pytest.mark.parametrize("locked", ["empty folder", "used folder", "folder and files", "database", "parent"])
def test_a_read_only_folder_is_named_at_the_start(locked):
    with folder_of_an_ordinary_user() as parent:
        folder = parent / "data"
        if locked == "empty folder":
            folder.mkdir()
        elif locked != "parent":
            used_folder(folder)
            (folder / f"{DATABASE}-journal").unlink()
        paths = {"database": [folder / DATABASE], "parent": [parent], "folder and files": [*folder.glob("*"), folder]}
        for path in paths.get(locked, [folder]):
            path.chmod(0o500 if path.is_dir() else 0o400)
        before = contents(parent)
        with refused("store.read_only"):
            Store(folder)
        assert contents(parent) == before


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with refused("store.not_a_folder"):
        Store(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database at all" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: bytes(100) + data[100:],
        lambda data: data[:8192] + b"\xa5" * 8192 + data[16384:],
    ],
    ids=["text", "cut short", "no header", "overwritten pages"],
)
def test_a_damaged_database_is_left_as_it_is(tmp_path, damage):
    used_folder(tmp_path, games=20)
    file = tmp_path / DATABASE
    file.write_bytes(damage(file.read_bytes()))
    before = file.read_bytes()
    with refused("store.damaged") as caught:
        Store(tmp_path)
    assert str(file) in explain(caught.value)
    assert file.read_bytes() == before


def test_no_changed_byte_gives_anything_but_a_message(tmp_path):
    games = used_folder(tmp_path, games=2)
    file, rng = tmp_path / DATABASE, random.Random(1)
    sound = file.read_bytes()
    for place in rng.sample([place for place, byte in enumerate(sound) if byte], 60):
        file.write_bytes(sound[:place] + bytes([rng.randrange(256)]) + sound[place + 1 :])
        with suppress(StoreError), Store(tmp_path) as store:
            page = store.archive.page()
            assert len(page.games) + len(page.damaged) <= len(games)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET event = '{' WHERE game = 1 AND position = 2",
        "DELETE FROM events WHERE game = 1 AND position = 1",
        """UPDATE events SET event = '{"type":"removed","id":"nothing"}' WHERE game = 1 AND position = 2""",
        "UPDATE games SET header = replace(header, 'wordspiel', 'wordspien') WHERE number = 1",
    ],
)
def test_one_damaged_game_spoils_no_other_and_can_be_deleted(tmp_path, damage):
    spoilt, sound = used_folder(tmp_path, games=2)
    execute(tmp_path, damage)
    with Store(tmp_path) as store:
        page = store.archive.page()
        assert ([game.id for game in page.games], [game.id for game in page.damaged]) == ([sound], [spoilt])
        with refused("store.damaged_game"):
            store.archive.open(spoilt)
        store.archive.delete(spoilt)
        assert not store.archive.page().damaged


def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path):
    used_folder(tmp_path)
    execute(tmp_path, f"PRAGMA user_version = {DATABASE_FORMAT + 1}")
    before = (tmp_path / DATABASE).read_bytes()
    with refused("store.newer") as caught:
        Store(tmp_path)
    assert "update" in explain(caught.value)
    assert (tmp_path / DATABASE).read_bytes() == before


def test_another_programs_database_is_left_alone(tmp_path):
    execute(tmp_path, "CREATE TABLE recipes (name)")
    with refused("store.foreign"):
        Store(tmp_path)


def test_whatever_is_written_in_the_lock_file_does_no_harm(tmp_path):
    (game,) = used_folder(tmp_path)
    (tmp_path / "lock").write_bytes(b"scribbles" * 100)
    with Store(tmp_path) as store:
        assert store.log.load(game).events == EVENTS
        with refused("store.in_use"):
            Store(tmp_path)


def test_a_database_that_another_program_holds_is_not_blamed_on_a_second_copy(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.store.database.WAIT_FOR_READERS", 0)
    used_folder(tmp_path)
    with closing(sqlite3.connect(tmp_path / DATABASE)) as backup, refused("store.held"):
        backup.execute("BEGIN EXCLUSIVE")
        Store(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
def test_a_database_that_was_replaced_is_not_called_read_only(tmp_path):
    with Store(tmp_path) as store, refused("store.replaced"):
        shutil.copy(tmp_path / DATABASE, tmp_path / "copy").replace(tmp_path / DATABASE)
        store.log.create(HEADER, Origin.TABLE)
