import json
import subprocess
import sys

import pytest

RECORD = "game otto\nplayers Zoë, Jo\ndeck 9\nstart AN3-XQ\nZoë play PL-TS@-2\nJo pass\n"


def score(path, *flags, python=()):
    command = [sys.executable, *python, "-m", "companion", "score", str(path), *flags]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "partie d’été.txt"
    path.write_text(RECORD, encoding="utf-16")
    return path


def test_the_report_is_json_and_needs_neither_opencv_nor_flask(record):
    done = score(record, "--json", python=("-X", "importtime"))
    result = json.loads(done.stdout)
    assert (result["scores"], result["winners"]) == ({"Zoë": 15, "Jo": -4}, ["Zoë"])
    assert result["rounds"][0]["turns"] == [
        {"player": "Zoë", "action": "play", "cards": "PL-TS@-2", "word": "PLANTS", "valid": True, "points": 18},
        {"player": "Jo", "action": "pass"},
    ]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"cv2", "flask", "numpy"}


def test_the_score_sheet_gives_each_sum_and_the_winner(record):
    printed = score(record).stdout
    assert "PLANTS, 6 letters x3 = 18" in printed
    assert "Won by Zoë." in printed


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RECORD + "Zoë pass", "line 7: The game is over"),
        ("Hello", "not a game record"),
        ("", "empty"),
        (None, "no such file"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_file(tmp_path, content, cause):
    path = tmp_path / "game.txt"
    if content is not None:
        path.write_text(content, encoding="utf-8")
    done = score(path, "--json")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "game.txt" in done.stderr
    assert cause in done.stderr
