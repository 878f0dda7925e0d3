import json
import shutil
from pathlib import Path

import pytest

from calibration.cameras import Cameras
from calibration.decks import Decks
from calibration.plane import Plane

KEPT = Path(__file__).parents[2] / "fixtures/formats/profiles-1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "profils à moi")


def test_the_first_format_of_a_camera_profile_still_opens(folder):
    (profile,) = Cameras(folder).shelf.profiles.values()
    assert (profile.camera, profile.size, profile.mirrored) == ("Table cam", (960, 540), True)
    assert (profile.plane, profile.area[0]) == (Plane(50, 5, 0.85), (0.2, 0.1))


def test_the_first_format_of_a_deck_profile_still_opens_and_its_crops_can_be_read(reader, folder):
    (deck,) = Decks(reader, folder).shelf.profiles.values()
    assert (deck.name, [(example.letter, example.corrected) for example in deck.examples]) == (
        "Zoë’s",
        [("F", False), ("G", True)],
    )
    (card,) = reader.read(deck.examples[0].crop, letter_size=24, region=(30, 30, 90, 90)).cards
    assert (card.letter, card.size, card.x) == ("F", pytest.approx(24, abs=3), pytest.approx(59.5, abs=3))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"version": 2, "plane": "of a kind not yet invented"}, "newer"),
        ({"format": "something else"}, "damaged"),
        ({"version": "1"}, "damaged"),
        ({"backdrop": "bm8gcGljdHVyZQ=="}, "damaged"),
        ({"plane": {"pitch": float("nan"), "yaw": 0, "focal": 1}}, "damaged"),
        ({"area": [[0, 0]]}, "damaged"),
        ({"height": 0}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_as_it_is(folder, change, code):
    (good,) = (folder / "cameras").iterdir()
    text = json.dumps(json.loads(good.read_bytes()) | change)
    (other := good.with_name("other.json")).write_text(text)
    shelf = Cameras(folder).shelf
    shelf.delete("other")
    assert [(fault.code, fault.values["file"]) for fault in shelf.faults] == [(f"profiles.{code}", other)]
    assert (list(shelf.profiles), other.read_text()) == ([good.stem], text)
