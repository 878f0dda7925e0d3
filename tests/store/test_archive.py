import csv
import io
import os
import sqlite3
from contextlib import closing

import pytest

from companion.errors import BadInput
from companion.messages import explain
from companion.rules.record.reading import read_record
from companion.rules.report import report
from companion.rules.setup import new_header
from companion.store import DATABASE, Store
from companion.store.log import Origin
from companion.store.pictures import Pictures, turn_picture
from tests.support.folders import RECORD, refused

JPEG = b"\xff\xd8" + bytes(996) + b"\xff\xd9"


def imported(store, text=RECORD, request=""):
    return store.archive.import_record(text.encode(), "game.txt", request)


def table(store, game):
    return list(csv.DictReader(io.StringIO(store.archive.export(game, "csv").data.decode("utf-8-sig"))))


def test_past_games_come_in_pages_newest_first(store):
    games = [imported(store, RECORD.replace("start", f"seconds {n}\nstart")) for n in range(5)]
    pages = [store.archive.page(number, size=2) for number in (1, 2, 3)]
    assert [summary.id for page in pages for summary in page.games] == games[::-1]
    assert (pages[0].pages, pages[0].games[0].scores, pages[0].games[0].winners) == (3, {"Ann": 0, "Bob": 4}, ("Ann",))
    assert [store.archive.page(number, size=2).number for number in (-1, 10**30)] == [1, 3]


def test_a_summary_follows_its_game(store):
    header, events, *_ = read_record(RECORD)
    game = store.log.create(header, Origin.TABLE, events[:1])
    assert not store.archive.page().games[0].finished
    store.log.append(game, 1, events[1:])
    assert store.archive.page().games[0].finished


def test_a_summary_is_kept_over_a_restart_until_its_game_grows_or_goes(tmp_path, monkeypatch):
    header, events, *_ = read_record(RECORD)
    with Store(tmp_path) as store:
        growing = store.log.create(header, Origin.TABLE, events[:1])
        store.archive.last_header()
        imported(store, RECORD.replace("Ann", "Zoë"))
        folded = list(store.archive.page().games)
    with Store(tmp_path) as store:
        with monkeypatch.context() as patch:
            patch.setattr(store.log, "load", None)
            assert store.archive.played() == folded
        store.log.append(growing, 1, events[1:])
        assert [game.finished for game in store.archive.played()] == [True, True]
        store.archive.delete(folded[0].id)
    with closing(sqlite3.connect(tmp_path / DATABASE)) as connection:
        assert connection.execute("SELECT game FROM summaries").fetchall() == [(growing,)]


@pytest.mark.parametrize("spoilt", ["", "7", "[1]", "[1,2,3,4,5,6,7,8]"])
def test_a_spoilt_summary_is_worked_out_again(tmp_path, spoilt):
    with Store(tmp_path) as store:
        imported(store)
        played = store.archive.played()
    with closing(sqlite3.connect(tmp_path / DATABASE)) as connection, connection:
        connection.execute("UPDATE summaries SET summary = ?", (spoilt,))
    with Store(tmp_path) as store:
        assert store.archive.played() == played


def test_the_last_players_are_those_who_played_here_as_they_finally_sat(store):
    assert store.archive.last_header() is None
    header, events, *_ = read_record(RECORD)
    store.log.create(header, Origin.TABLE, events)
    store.log.create(new_header("otto", ["Demo", "Players"]), Origin.DEMO)
    imported(store, RECORD.replace("Ann", "Zoë"))
    assert store.archive.last_header() == header


@pytest.mark.parametrize("suffix", ["txt", "csv", "json"])
@pytest.mark.parametrize("name", ["Zoë 李", '"Al;=1 %3B, ""Jr"""'])
def test_an_export_brings_back_a_deleted_game_with_its_date_and_makes_no_twin(store, suffix, name):
    header, events, *_ = read_record(RECORD.replace("Bob", name))
    game = store.log.create(header, Origin.TABLE, events, started=1_700_000_000.7)
    data, before = store.archive.export(game, suffix).data, store.archive.open(game).game
    assert store.archive.import_record(data, "copy") == game
    store.archive.delete(game)
    newer = imported(store)
    back = store.archive.open(store.archive.import_record(data, "copy"))
    assert (report(back.game), back.game.header, back.started) == (report(before), header, 1_700_000_000)
    assert (store.archive.import_record(data, "copy"), imported(store)) == (back.id, newer)
    assert [summary.id for summary in store.archive.page().games] == [newer, back.id]


def test_a_table_that_a_spreadsheet_saved_again_is_still_the_game(store):
    game, saved = imported(store), io.StringIO()
    rows = csv.reader(io.StringIO(store.archive.export(game, "csv").data.decode("utf-8-sig")))
    csv.writer(saved, delimiter=";").writerows(rows)
    assert store.archive.import_record(saved.getvalue().encode("cp1252"), "game.csv") == game


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        ("csv", b'"UN"', b'"UR"', "were changed after the export"),
        ("json", b'"Bob": 4', b'"Bob": 1', "were changed after the export"),
        ("csv", b'"record"', b'"notes"', "but not its moves"),
        ("json", b'"record"', b'"notes"', "but not its moves"),
        ("json", b"\n}", b"", "damaged or cut short"),
    ],
)
def test_an_export_that_is_no_longer_whole_is_refused_with_the_cause(store, suffix, old, new, cause):
    with pytest.raises(BadInput) as caught:
        store.archive.import_record(store.archive.export(imported(store), suffix).data.replace(old, new), "game")
    assert cause in explain(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_is_imported_as_people_save_it(store, encoding):
    data = RECORD.replace("Bob", "Zoë").replace("\n", "\r\n").encode(encoding)
    assert store.archive.open(store.archive.import_record(data, "game.txt")).game.scores == {"Ann": 0, "Zoë": 4}


def test_a_faulty_record_names_its_file_and_line_and_adds_nothing(store):
    with pytest.raises(BadInput) as caught:
        imported(store, RECORD.replace("Bob draw", "Ann draw"))
    assert "game.txt" in explain(caught.value)
    assert "line 7" in explain(caught.value)
    assert store.log.count() == 0


def test_an_import_sent_twice_is_one_game_and_is_not_put_on_the_table(store):
    assert imported(store, request="r1") == imported(store, request="r1")
    assert (store.log.count(), store.log.on_the_table()) == (1, None)


def test_an_import_is_judged_with_the_house_words(store):
    store.house_words.add(banned=["fun"])
    assert table(store, imported(store))[0]["word"] != "FUN"


def test_the_spreadsheet_has_turns_round_scores_and_totals(store):
    rows = [list(row.values()) for row in table(store, imported(store))]
    assert rows[0] == ["1", "1", "Ann", "play", "UN", "FUN", "yes", "", "", "", ""]
    assert [row[2:4] + row[8:9] for row in rows[3:7]] == [
        ["Ann", "score", "0"],
        ["Bob", "score", "4"],
        ["Ann", "total", "0"],
        ["Bob", "total", "4"],
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "Al;=1+1", 'Al",=1+1,"', "＝1"])
def test_no_name_becomes_a_formula_or_a_file_name(store, name):
    download = store.archive.export(store.log.create(new_header("wordspiel", [name, "Bob"]), Origin.TABLE), "csv")
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(download.data.decode("utf-8-sig")), delimiter=delimiter)
        assert not any(cell.startswith(tuple("=+-@＝")) for row in rows for cell in row)
    assert name not in download.name.removeprefix("wordspiel-").replace("-", " ")


def test_an_unknown_game_or_format_is_refused(store):
    for game in ("0" * 12, "' OR 1=1 --", "\ud800", "../.."):
        for action in (store.archive.open, store.archive.delete):
            with refused("store.no_such_game"):
                action(game)
    with refused("store.no_such_format"):
        store.archive.export(imported(store), "xls")


def test_deleting_a_game_leaves_no_trace_of_it_and_spares_the_others(store):
    gone, kept = imported(store, RECORD.replace("Bob", "Rumpelstiltskin")), imported(store)
    for game in (gone, kept):
        store.pictures.save(game, turn_picture("e2"), JPEG)
    store.archive.delete(gone)
    assert (store.archive.turn_picture(gone, "e2"), store.archive.turn_picture(kept, "e2")) == (None, JPEG)
    assert len(list(store.folder.rglob("*.jpg"))) == 1
    assert b"Rumpelstiltskin" not in (store.folder / DATABASE).read_bytes()


def test_no_picture_is_deleted_to_make_room_for_another(tmp_path):
    Pictures(tmp_path / "pictures").save("old game", "turn", JPEG)
    (old,) = tmp_path.rglob("*.jpg")
    os.truncate(old, 400_000_000)  # a hole, which takes no room
    Pictures(tmp_path / "pictures").save("new game", "turn", JPEG)
    assert sorted(file.stat().st_size for file in tmp_path.rglob("*.jpg")) == [len(JPEG), 400_000_000]
    old.unlink()


def test_a_pictures_name_is_never_a_path_and_half_a_picture_is_none(store):
    store.pictures.save("../..", "../../x", JPEG)
    (file,) = (store.folder / "pictures").rglob("*.jpg")
    file.write_bytes(JPEG[:500])
    assert store.pictures.load("../..", "../../x") is None


def test_house_words_and_settings_outlast_a_restart(tmp_path):
    with Store(tmp_path) as store:
        assert store.house_words.judge().allows("FUN")
        store.house_words.add(allowed=["blérg", "zq", "fun"], banned=["fun"])
        store.house_words.remove(["ZQ"])
        assert not store.house_words.judge().allows("FUN")
        store.settings.set("name", "Zoë'; DROP TABLE games")
    with Store(tmp_path) as store:
        assert vars(store.house_words.all()) == {"allowed": ("BLERG",), "banned": ("FUN",)}
        assert store.house_words.judge().allows("BLERG")
        assert (store.settings.get("name"), store.settings.get("other", "usual")) == ("Zoë'; DROP TABLE games", "usual")


def test_an_import_is_undone_after_a_restart_but_for_words_that_were_changed_by_hand(tmp_path):
    with Store(tmp_path) as store:
        store.house_words.add(allowed=["zq", "blerg"], banned=["fun"])
        store.house_words.import_list(allowed=["FUN", "QAZ", "YEET"], banned=["ZQ", "BLERG", "CAT"])
        store.house_words.add(banned=["yeet"])
        store.house_words.remove(["blerg"])
    with Store(tmp_path) as store:
        assert vars(store.house_words.last_import()) == {"allowed": ("FUN", "QAZ"), "banned": ("CAT", "ZQ")}
        assert store.house_words.judge().allows("FUN")
        store.house_words.undo_import()
        assert vars(store.house_words.all()) == {"allowed": ("ZQ",), "banned": ("FUN", "YEET")}
        assert not store.house_words.judge().allows("FUN")
        assert vars(store.house_words.last_import()) == {"allowed": (), "banned": ()}


@pytest.mark.parametrize("word", ["", "r2d2", "two words", "A" * 200])
def test_a_house_word_has_to_fit_on_cards(store, word):
    with refused("store.not_a_word"):
        store.house_words.add(["fine", word])
    assert store.house_words.all().allowed == ()
