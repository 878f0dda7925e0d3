"""The same people next week."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.rules.commands import Doubt, Enter
from companion.rules.encoding import encode
from companion.rules.events import Source
from companion.rules.moves import Leave
from companion.rules.setup import new_header
from companion.store import DATABASE, Store
from companion.web.looks import badges
from tests.support.dashboard import Dashboard
from tests.support.phone import Phone

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"


def finish(dashboard, players, **house):
    """The first player goes out on FUN."""
    return dashboard.begin("F", "UN", players=players, rounds=1, hand=2, **house)


def colours(phone):
    return {player.bdi.text: player.span["class"][1] for player in phone.look().page.select("#scores .player")}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Mum,Mia,Dad", "Mu Mi D"),
        ("Mia,Mila", "Ma Ml"),
        ("Jan B,Jan K,J,Jo", "JB JK J1 Jo"),
    ],
)
def test_badges_tell_people_apart(names, expected):
    assert list(badges(names.split(",")).values()) == expected.split()


def test_colours_stay_when_people_join_and_from_game_to_game(dashboard):
    phone = Phone(dashboard.begin("F", players=("Mum", "Mia")))
    phone.tap("More").tap("Someone joins").tap("Done", player="Zed")
    before = colours(phone)
    phone.tap("More").tap("Someone joins").tap("Done", player="Abe")
    assert colours(phone).items() > before.items() and len(set(colours(phone).values())) == 4
    dashboard.begin("F", players=("Zed", "Mia", "Mum"))
    assert colours(phone) == before


def test_same_as_last_time_is_the_line_up_that_the_game_ended_with(dashboard):
    phone = Phone(dashboard.begin("F"))
    phone.tap("More").tap("Someone joins").tap("Done", player="Di")
    dashboard.service.submit(Enter(Leave("Ann")))
    assert sorted(dashboard.service.archive.last_header().players) == ["Bob", "Cy", "Di"]


def test_wins_head_to_head_best_words_and_tonight(dashboard):
    old = b"game wordspiel\ndate 2020-01-01 20:00\nplayers mia, Mum\nrounds 1\nhand 4\nstart S\nmia play TONE\n"
    finish(finish(dashboard, ("Mum", "Mia")), ("Mia", "Mum"))
    dashboard.service.archive.import_record(old, "old.txt")
    finish(dashboard, ("Mum", "Mia")).service.submit(Doubt(dashboard.game.last_turn.id, source=Source.CAMERA))
    phone = Phone(dashboard, "/players")
    assert phone.says("#tonight") == "Wins tonight Mi Mia 1 Mu Mum 1"
    assert phone.says(".panel") == "Mi Mia Won 2 of 3 Against Mum 2 – 1 Best word in WordSpiel STONE"


def test_a_renamed_player_keeps_her_wins_and_own_cards_and_is_in_the_rematch(dashboard):
    first = finish(dashboard, ("Mia", "Mum"), own_seconds=(("Mia", 90),)).id
    finish(dashboard, ("Mum", "Dad"))
    phone = Phone(dashboard, "/players").tap("Change Mia").tap("Done", new_name="Mimi", colour=7)
    assert "Mimi Won 1 of 1" in phone.says() and "Own seconds in WordSpiel 90" in phone.says()
    assert "need different names" in phone.tap("Change Mimi").tap("Done", new_name="mum").refusal
    phone.look(f"/games/{first}").tap("Rematch")
    phone.send("/new", phone.filled_in(phone.page.select_one("#new-game")))
    header = dashboard.game.header
    assert (header.players, header.house.seconds_for("Mimi")) == (("Mum", "Mimi"), 90)
    assert colours(phone)["Mimi"] == "seat-7"


def test_past_games_and_their_exports_take_a_players_new_name(dashboard):
    record = (
        "game wordspiel\nplayers Mia, Mum\nhand Mia 4\nstart F\nMia play UN\nMia trade 1\nMum play ZQ\n"
        "Mia challenge\nDad join\nMia play NY\n"
    )
    archive = dashboard.service.archive
    game = archive.import_record(record.encode(), "old.txt")
    before, exported = dashboard.read(f"/games/{game}"), archive.export(game, "txt").data
    assert "Mia" in dashboard.read("/games")
    Phone(dashboard, "/players").tap("Change Mia").tap("Done", new_name="Milou")
    assert dashboard.read(f"/games/{game}") == before.replace("Mia", "Milou")
    assert "Milou" in dashboard.read("/games") and "Mia" not in dashboard.read("/games")
    assert archive.export(game, "txt").data == exported.replace(b"Mia", b"Milou")
    assert archive.import_record(exported, "again.txt") == game


def won(dashboard):
    return re.findall(r"(\w+(?: B)?) Won (\d of \d)", dashboard.read("/players"))


def test_a_misspelt_player_is_joined_to_the_right_one_only_when_asked_and_can_be_parted_again(dashboard):
    finish(finish(dashboard, ("Mia", "Mum")), ("Mai", "Mum")).service.games.put_away()
    phone, apart = Phone(dashboard, "/players"), won(dashboard)
    assert "Is Mai the same person as Mia?" in phone.tap("Change Mai").tap("Done", new_name="Mia").says()
    assert won(dashboard) == apart
    phone.tap("Yes, the same person")
    assert won(dashboard) == [("Mia", "2 of 2"), ("Mum", "0 of 2")]
    phone.tap("Change Mia").tap("Mai is someone else after all")
    assert won(dashboard) == apart


def test_two_who_sat_at_one_table_are_never_merged_even_if_one_joined_late(dashboard):
    Phone(dashboard.begin("F")).tap("More").tap("Someone joins").tap("Done", player="Di")
    assert "different names" in dashboard.post("/players/edit", 400, name="Di", new_name="Ann", merge=1).text


def test_a_newcomer_with_a_players_old_name_is_another_person(dashboard):
    finish(dashboard, ("Sam", "Mum"))
    Phone(dashboard, "/players").tap("Change Sam").tap("Done", new_name="Sam B")
    Phone(finish(dashboard, ("Sam", "Sam B"))).tap("That’s right").tap("Play again")
    assert dashboard.game.header.players == ("Sam B", "Sam")
    assert won(dashboard) == [("Sam B", "1 of 2"), ("Sam", "1 of 1"), ("Mum", "0 of 1")]


def test_a_new_name_reaches_the_table_and_its_owners_phone_and_frees_the_old_one(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        dashboard.begin("F", "UN", own_hands=(("Ann", 4),)).post("/players/me", player="Ann")
        phone = Phone(dashboard, "/players").tap("Change Ann").tap("Done", new_name="Anna").look()
        assert dashboard.game.position.hands == {"Anna": 2, "Bob": 10, "Cy": 10}
        assert phone.page.select_one("#table")["data-owner"] == "Anna"
        phone.tap("More").tap("Someone joins").tap("Done", player="Ann")
    with Dashboard(tmp_path) as dashboard:
        dashboard.service.games.resume_unfinished()
        assert dashboard.game.position.players == ("Anna", "Bob", "Cy", "Ann")
        assert [person.name for person in dashboard.service.archive.players.all()] == ["Anna", "Bob", "Cy", "Ann"]


def test_neither_the_demo_nor_a_guest_puts_anyone_on_the_list(dashboard):
    dashboard.service.games.start_demo()
    assert "Demo" in dashboard.read("/games")
    guest = dashboard.guest()
    guest.post("/new", data={"game": "wordspiel", "key": [0, 1], "name": ["Tom", "Tim"]})
    guest.post("/table/moves/join", data={"player": "Tam"})
    assert dashboard.game.position.players == ("Tom", "Tim", "Tam") and not dashboard.service.archive.players.all()
    assert Phone(dashboard, "/players").tap("Tim").tap("Done").says("h2") == "T Tim"


def test_an_export_with_no_date_of_a_game_played_here_is_asked_about(dashboard):
    stored = finish(dashboard, ("Mia", "Mum")).id
    undated = re.sub(rb"date .*\n", b"", dashboard.service.archive.export(stored, "txt").data)
    phone = Phone(dashboard).upload("/games/import", "record", undated)
    assert "had these very moves" in phone.says() and len(dashboard.service.archive.page().games) == 1
    phone.upload("/games/import", "record", undated, twin=1)
    assert len(dashboard.service.archive.page().games) == 2


def test_a_name_goes_with_its_last_game_and_a_guest_changes_nobody(dashboard):
    finish(finish(dashboard, ("Mia", "Mum")), ("Gwendolyn", "Mum"))
    assert (
        dashboard.guest().post("/players/edit", data={"name": "Mia", "new_name": "X", "colour": 0}).status_code == 403
    )
    dashboard.service.games.delete(dashboard.id)
    assert b"wendolyn" not in (dashboard.service.data_dir / DATABASE).read_bytes()
    assert "Mia" not in Phone(dashboard, "/players").tap("Change Mia").tap("Hide until they play again").says("h2")
    assert [player.name for player in dashboard.service.archive.players.all()] == ["Mum"]


def test_her_hints_appear_on_her_own_phone_only(dashboard):
    dashboard.begin("F", players=("Mia Zoë", "Mum"), hints=True)
    hers = dashboard.guest()
    dashboard.post("/words/hints", letters="UN")
    hers.post("/players/me", data={"player": "Mia Zoë"})
    assert "I am Mia Zoë" in hers.get("/table").text and hers.get("/table/live").json["turn"] == "Mia Zoë"
    assert "FUN" in hers.post("/words/hints", data={"letters": "UN"}).text
    assert "own phone" in dashboard.post("/words/hints", 400, letters="UN").text


def test_the_games_of_format_1_join_in_by_their_names(tmp_path):
    folder = shutil.copytree(SAMPLES / "data-1", tmp_path / "data")

    def events():
        with closing(sqlite3.connect(folder / DATABASE)) as connection:
            return connection.execute("SELECT * FROM events").fetchall()

    before = events()
    with Store(folder) as store:
        assert {"Zoë", "Bob"} <= {player.name for player in store.players.all()}
    assert events() == before


@pytest.mark.parametrize("sample", ["data-2", "data-3"])
def test_a_later_data_folder_opens_with_its_renamed_player(tmp_path, sample):
    with Dashboard(shutil.copytree(SAMPLES / sample, tmp_path / "data")) as dashboard:
        assert "Mimi Won 1 of 1" in dashboard.read("/players")
        assert dashboard.service.archive.players.find("Mimi").colour == 7


def test_two_seats_of_one_game_that_format_2_took_for_one_person_are_parted(tmp_path):
    folder = shutil.copytree(SAMPLES / "data-2", tmp_path / "data")
    with closing(sqlite3.connect(folder / DATABASE)) as connection, connection:
        header = json.dumps(encode(new_header("wordspiel", ("Mia", "Mimi"))))
        connection.execute("INSERT INTO games VALUES (NULL, 'both', 2e9, 'table', NULL, ?)", (header,))
    with Store(folder) as store:
        assert store.archive.open("both").game.header.players == ("Mia", "Mimi")
        assert store.players.at("both", "Mia") != store.players.at("both", "Mimi") == store.players.find("Mimi")
