"""A game is one folder: `more/tiny` has rules and messages, and nothing else knows of it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import companion.games
from companion.cli import score
from companion.errors import BadInput
from companion.games import catalog
from companion.rules.setup import new_header
from companion.session.replay import replay
from tests.support.dashboard import Dashboard, crawl


@pytest.fixture(autouse=True)
def third_folder(monkeypatch):
    monkeypatch.setattr(companion.games, "__path__", [*companion.games.__path__, str(Path(__file__).with_name("more"))])
    monkeypatch.setattr(catalog, "GAMES", catalog.installed())
    monkeypatch.setattr(catalog, "NAMES", tuple(game.name for game in catalog.GAMES))
    for module in ("companion.camera.feed", "companion.web.pages.camera"):
        monkeypatch.setattr(f"{module}.list_cameras", lambda: ())


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path / "data") as dashboard:
        dashboard.post("/new", game="tiny", key=["0", "1"], name=["Ann", "Bob"], hand=5)
        dashboard.post("/table/moves/start", letters="a")
        dashboard.post("/table/moves/play", letters="cxt")
        dashboard.post("/table/moves/pass")
        yield dashboard


def test_it_is_tapped_corrected_stored_and_exported(dashboard, tmp_path):
    assert dashboard.game.scores == {"Ann": 0, "Bob": 0}
    dashboard.post(f"/table/entries/{dashboard.game.steps[1].id}/card", card=1, face="A")
    assert dashboard.game.scores == {"Ann": 3, "Bob": 0}
    assert "holds 2, not 3" in dashboard.post("/table/moves/play", 400, letters="dog").text
    assert "“g0” is not made of letters" in dashboard.post("/table/moves/play", 400, letters="g0").text
    dashboard.post("/table/moves/play", letters="go")
    report, game_id = dashboard.client.get("/api/v1/game").json, dashboard.service.snapshot().game_id
    assert (report["scores"], report["winners"]) == ({"Ann": 5, "Bob": 0}, ["Ann"])
    dashboard.__exit__()

    with Dashboard(tmp_path / "data") as restarted:
        assert "CAT" in restarted.read(f"/games/{game_id}")
        for suffix in ("txt", "csv", "json"):
            file = tmp_path / f"game.{suffix}"
            file.write_bytes(restarted.client.get(f"/games/{game_id}/export.{suffix}").data)
            scored = json.loads(CliRunner().invoke(score.command, [str(file), "--json"]).output)
            assert (scored["game"], scored["scores"], scored["winners"]) == ("tiny", report["scores"], ["Ann"])


def test_every_page_works_and_offers_only_the_parts_that_it_has(dashboard):
    pages = dict(crawl(dashboard.client, "/", "/new", "/tv", "/photo", "/print", "/players"))
    assert {"/rules/tiny", "/table/moves/play", "/table/more"} <= pages.keys()
    assert [path for path, response in pages.items() if "tiny" in path and response.status_code >= 400] == []
    assert [path for path, response in pages.items() if response.status_code >= 500] == []
    assert "Whole words, for a point a letter" in pages["/new"].text
    assert "F-U-N makes FUN." in pages["/rules/tiny"].text
    assert "tiny" not in pages["/photo"].text + pages["/print"].text
    assert "from-photo" not in pages["/"].text


def test_a_film_of_it_is_refused():
    with pytest.raises(BadInput, match="not_in_this_game"):
        replay([], new_header("tiny", ["Ann", "Bob"]))
