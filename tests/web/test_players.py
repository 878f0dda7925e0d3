"""The same people next week."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.rules.commands import Doubt, Enter
from companion.rules.events import Source
from companion.rules.moves import Leave
from companion.store import DATABASE, Store
from companion.web.looks import badges
from tests.support.dashboard import Dashboard
from tests.support.phone import Phone

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"


def finish(dashboard, players, **house):
    """The first player goes out on FUN."""
    return dashboard.begin("F", "UN", players=players, rounds=1, hand=2, **house)


def colours(phone):
    return {one.bdi.text: one.span["class"][1] for one in phone.look().page.select("#scores .player")}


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


def test_a_misspelt_player_is_joined_to_the_right_one(dashboard):
    finish(finish(dashboard, ("Mia", "Mum")), ("Mai", "Mum"))
    assert "Mia Won 2 of 2" in Phone(dashboard, "/players").tap("Change Mai").tap("Done", new_name="Mia").says()


def test_a_name_goes_with_its_last_game_and_a_guest_changes_nobody(dashboard):
    finish(finish(dashboard, ("Mia", "Mum")), ("Gwendolyn", "Mum"))
    assert (
        dashboard.guest().post("/players/edit", data={"name": "Mia", "new_name": "X", "colour": 0}).status_code == 403
    )
    dashboard.service.delete(dashboard.id)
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


def test_a_data_folder_of_format_2_opens(tmp_path):
    with Dashboard(shutil.copytree(SAMPLES / "data-2", tmp_path / "data")) as dashboard:
        assert "Mimi Won 1 of 1" in dashboard.read("/players")
        assert dashboard.service.archive.players.find("Mia").colour == 7
