import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from tests.support.calibration import deck, surface
from tools.simulator.camera import Camera
from tools.simulator.canvas import Canvas
from vision.sources.pictures import load_picture

ROOT = Path(__file__).parents[2]
SPIRAL, ROW = (ROOT / "fixtures" / "images" / name for name in ("spiral-short.jpg", "row.jpg"))


def read(*arguments):
    command = [sys.executable, "-m", "companion", "read", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=False)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.splitlines()


def test_it_goes_on_past_a_bad_picture_and_names_it(tmp_path):
    (bad := tmp_path / "notes.jpg").write_text("not a picture")
    status, (line,), (complaint,) = read(bad, SPIRAL)
    assert status == 2
    assert "notes.jpg" in complaint
    assert (line["file"], line["width"], line["height"], line["sequence"]) == (str(SPIRAL), 1280, 720, "FUNITEMWZ")
    assert set(line["cards"][0]) == {"letter", "x", "y", "angle", "confidence"}


def test_several_pictures_are_answered_in_their_order_and_each_as_if_alone():
    long = SPIRAL.with_name("spiral-long.jpg")
    status, lines, _ = read(long, SPIRAL, SPIRAL, long, SPIRAL)
    (alone_long,), (alone_short,) = read(long)[1], read(SPIRAL)[1]
    assert (status, lines) == (0, [alone_long, alone_short, alone_short, alone_long, alone_short])


def test_a_row_has_its_gaps_butterflies_and_marks_and_can_be_drawn(tmp_path):
    status, (line,), _ = read(ROW, "--game", "otto", "--annotate", out := tmp_path / "rangée lue.png")
    assert (status, line["sequence"], line["marks"]) == (0, "STAIRSXQ?O..NT", "11331111111122")
    assert 0 < (load_picture(out) != load_picture(ROW)).mean() < 0.1


def test_annotating_never_replaces_the_picture(tmp_path):
    picture = Path(shutil.copy(SPIRAL, tmp_path))
    status, lines, (complaint,) = read(picture, "--annotate", picture)
    assert (status, lines) == (2, [])
    assert "replace" in complaint
    assert picture.read_bytes() == SPIRAL.read_bytes()


@pytest.mark.needs("tesseract")
def test_tesseract_can_name_the_cards_that_were_found():
    status, (line,), _ = read(SPIRAL, "--reader", "tesseract")
    assert status == 0
    assert sum(seen == true for seen, true in zip(line["sequence"], "FUNITEMWZ", strict=True)) >= 6


def test_500_cards_are_all_read_and_it_says_that_they_are_too_many_to_order(tmp_path):
    cards, canvas = deck(), Canvas(Camera(2400, 2400, 1.05), surface(0), 700)
    for k in range(500):
        canvas.lay(cards.face("ABEFGKRT"[k % 8]), (k % 25 - 12) * 85, (k // 25 - 9.5) * 105)
    cv2.imwrite(str(picture := tmp_path / "many.jpg"), canvas.picture)
    status, (line,), (warning,) = read(picture)
    assert (status, len(line["cards"]), line["complete"]) == (0, 500, False)
    assert "many.jpg: too many cards" in warning
