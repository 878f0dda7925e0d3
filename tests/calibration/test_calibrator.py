import cv2
import numpy as np
import pytest

from calibration.calibrator import Calibrator
from calibration.lens import size_of
from tests.support.calibration import LETTERS, table
from vision.observation import Observation, TableCard

AREA = ((0.25, 0.1), (0.75, 0.1), (0.75, 0.9), (0.25, 0.9))


def calibrator_of(reader, folder=None):
    calibrator = Calibrator(reader, folder)
    calibrator.use_camera("Table cam")
    return calibrator


def watched(reader, view, **more):
    cards = tuple(TableCard(k, card) for k, card in enumerate(reader.read(view).cards))
    return Observation(0, size_of(view), cards, **more)


def codes(messages):
    return [message.code for message in messages]


def test_a_good_picture_passes_untouched_and_leaves_no_profile(reader, tmp_path):
    calibrator, image = calibrator_of(reader, tmp_path), table()[0]
    view = calibrator.prepare(image, 0)
    assert (view.image is image, view.changed, list(tmp_path.iterdir())) == (True, False, [])
    assert (calibrator.status.aim.cards, calibrator.status.advice) == (len(LETTERS), ())


def test_a_low_camera_is_straightened_at_once_stays_so_and_is_remembered(reader, tmp_path):
    calibrator, image = calibrator_of(reader, tmp_path), table(tilt=55, zoom=1.2)[0]
    view = calibrator.prepare(image, 0)
    from_above = {card.letter: card.size for card in reader.read(table()[0]).cards}  # a J is taller than an F
    sizes, slanted = (
        [card.size / from_above[card.letter] for card in reader.read(picture).cards if card.letter]
        for picture in (view.image, image)
    )
    assert len(sizes) == len(LETTERS)
    assert max(sizes) / min(sizes) < 1.25 < max(slanted) / min(slanted)
    assert not calibrator.prepare(image, 0.1, seen=watched(reader, view.image)).changed
    next_day = calibrator_of(reader, tmp_path).prepare(table("", tilt=55, zoom=1.2)[0], 0)
    assert next_day.shown == view.shown


def test_a_mirror_is_turned_back_and_switching_it_off_in_mid_game_changes_nothing(reader):
    calibrator, image = calibrator_of(reader), table()[0]
    assert np.array_equal(calibrator.prepare(cv2.flip(image, 1), 0).image, image)
    assert codes(calibrator.status.advice) == ["advice.mirrored"]
    view = calibrator.prepare(image, 0.1, seen=watched(reader, image))
    assert (np.array_equal(view.image, image), view.changed) == (True, False)


@pytest.mark.parametrize(("tilt", "mirrored"), [(58, False), (0, True)])
def test_what_a_bare_table_could_not_show_is_found_in_play_once_no_arm_is_in_view(reader, tilt, mirrored):
    bare, laid = (
        table(letters, tilt=tilt, zoom=1.2)[0][:, :: -1 if mirrored else 1].copy() for letters in ("", LETTERS)
    )
    calibrator = calibrator_of(reader)
    calibrator.prepare(bare, 0)
    assert not calibrator.prepare(laid, 1, seen=watched(reader, laid, arm_in_view=True)).changed
    assert calibrator.prepare(laid, 2, seen=watched(reader, laid)).changed
    learned = calibrator.cameras.in_use
    assert (learned.mirrored, learned.plane.tilt if learned.plane else 0) == (mirrored, pytest.approx(tilt, abs=12))


def test_a_game_costs_no_reading_while_the_table_stays_as_it_is(reader, monkeypatch):
    calibrator, image = calibrator_of(reader), table()[0]
    seen = watched(reader, calibrator.prepare(image, 0).image)
    calibrator.prepare(image, 0.1, seen=seen)
    monkeypatch.setattr(reader, "read", lambda *_, **__: pytest.fail("it read again"))
    for second in range(1, 60):
        calibrator.prepare(image, second, seen=seen)
    assert calibrator.status.aim is None


def test_a_marked_area_crops_the_view_and_is_set_aside_with_a_notice_when_the_phone_stands_up(reader):
    calibrator, image, upright = calibrator_of(reader), table()[0], table(size=(540, 960), table_seed=3)[0]
    seen = watched(reader, calibrator.prepare(image, 0).image)
    calibrator.cameras.mark_area(image, AREA)
    view = calibrator.prepare(image, 0.1)
    assert (view.changed, np.array_equal(view.image, image[54:486, 240:720])) == (True, True)
    view = calibrator.prepare(upright, 1, seen=seen)
    assert (view.changed, view.image is upright) == (True, True)
    assert codes(calibrator.status.notices) == ["profiles.camera_set_aside"]


def test_a_resumed_game_gets_its_profile_once_the_camera_has_woken_up(reader, tmp_path):
    image = table()[0]
    calibrator_of(reader, tmp_path).cameras.mark_area(image, AREA)
    calibrator = calibrator_of(reader, tmp_path)
    calibrator.prepare(image * 0, 0)
    view = calibrator.prepare(image, 0.5, seen=Observation(0, size_of(image)))
    assert (size_of(view.image), calibrator.status.notices) == ((480, 432), ())


def test_a_profile_that_cannot_be_saved_works_all_the_same_with_a_notice(reader, tmp_path):
    (tmp_path / "cameras").touch()
    calibrator, image = calibrator_of(reader, tmp_path), table()[0]
    assert np.array_equal(calibrator.prepare(cv2.flip(image, 1), 0).image, image)
    assert codes(calibrator.status.notices) == ["profiles.not_saved"]
