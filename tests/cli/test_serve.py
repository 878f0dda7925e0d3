"""The real server, in another process."""

import signal
import sys

import pytest
from click.testing import CliRunner

from companion.cli import serve
from companion.store import DATABASE, Store
from tests.support.serving import refusal, wait_for
from tests.support.sources import write_video
from tools.benchmarks import kills
from tools.serving import Served

GAME = ("--game", "otto", "--players", "Zoë, Bob", "--language", "nl", "--deck-size", 20)


def test_a_game_starts_at_once_survives_a_crash_and_keeps_a_second_copy_out(tmp_path, monkeypatch, capsys):
    folder = tmp_path / "mes données"
    with Served(folder, "--source", "browser", *GAME) as server:
        assert server.request("/healthz")[0] == 200
        first = server.report()
        assert (first["game"], first["scores"]) == ("otto", {"Zoë": 0, "Bob": 0})
        assert "already running" in refusal(monkeypatch, capsys, "serve", "--data-dir", folder, "--demo")
    with Served(folder, "--source", "browser") as server:
        assert server.report() == first
    with Store(folder) as store:
        house = store.archive.last_header().house
        assert (house.languages, house.deck) == (("nl",), 20)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C to a whole console")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_there_is_no_report_without_a_game_and_ctrl_c_ends_it_quietly(tmp_path, stop):
    with Served(tmp_path, "--source", write_video(tmp_path / "film.mp4")) as server:
        assert server.report() is None
        wait_for(lambda: server.request("/picture.jpg")[0] == 200)
        server.process.send_signal(stop)
        assert (server.process.communicate(timeout=30)[0], server.process.returncode) == ("", 0)


def test_a_second_start_opens_the_running_dashboard_and_quit_ends_it(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with Served(tmp_path, "--source", "browser") as server:
        server.wait_until_ready()
        assert CliRunner().invoke(serve.command, ["--data-dir", str(tmp_path)]).exit_code == 0
        assert len(opened) == 1 and f"is at {opened[0]} " in server.printed
        assert b"has stopped" in server.request("/quit", {})[1]
        assert (server.process.communicate(timeout=30)[0], server.process.returncode) == ("", 0)


def test_nothing_acknowledged_is_lost_to_a_kill(tmp_path):
    tally = kills.run(tmp_path, 4)
    assert tally["restarts checked"] >= 3
    assert tally["restarts that differ"] == tally["events lost or doubled"] == 0


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--source", "no such film.mp4"], "no such film.mp4"),
        (["--source", __file__], "test_serve.py"),
        (["--source", "97"], "camera"),
        (["--source", "gopher://127.0.0.1/video"], "gopher"),
        (["--game", "wordspiel"], "--players"),
        (["--rounds", "3"], "--rounds"),
        (["--game", "chess", "--players", "A,B"], "chess"),
        (["--game", "wordspiel", "--players", "Ann,ann"], "Ann"),
        (["--demo", "--source", "0"], "--demo"),
        (["--port", "70000"], "70000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_options_get_one_line_and_touch_nothing(tmp_path, monkeypatch, capsys, arguments, named):
    assert named in refusal(monkeypatch, capsys, "serve", "--data-dir", tmp_path / "data", *arguments)
    assert not (tmp_path / "data").exists()


def test_a_damaged_database_gets_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / DATABASE).write_text("scribbles " * 100)
    assert f"{DATABASE}: the database is damaged" in refusal(monkeypatch, capsys, "serve", "--data-dir", tmp_path)


@pytest.mark.parametrize(("flags", "secret"), [((), True), (("--open-bluffs",), False)])
def test_a_game_of_wordspiel_keeps_bluffs_secret_unless_told(tmp_path, flags, secret):
    with Served(tmp_path, "--source", "browser", "--game", "wordspiel", "--players", "Ann,Bob", *flags) as server:
        server.wait_until_ready()
    with Store(tmp_path) as store:
        assert store.archive.last_header().house.secret_bluffs is secret
