import cv2
import numpy as np
import pytest

from calibration.cameras import PATIENCE, PLACES_KEPT, Cameras
from calibration.plane import Plane
from tests.support.calibration import table
from vision.errors import VisionError

AREA = ((0.2, 0.1), (0.8, 0.1), (0.8, 0.9), (0.2, 0.9))


def room(seed, letters="FGJPRSAKE"):
    """A table with the floor and the furniture around it."""
    image = table(letters)[0]
    patches = np.random.default_rng(seed).integers(20, 230, (3, 5, 3), np.uint8)
    around = cv2.resize(patches, image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    around[100:440, 230:730] = image[100:440, 230:730]
    return around


def cameras(folder, name="Table cam"):
    found = Cameras(folder)
    found.switch(name)
    return found


@pytest.fixture
def folder(tmp_path):
    first = cameras(tmp_path)
    first.learn(room(0), Plane(50, 5), mirrored=True)
    first.mark_area(room(0), AREA)
    return tmp_path


def test_a_profile_is_picked_again_under_another_lamp_with_other_cards_and_at_another_size(folder):
    later = cameras(folder)
    later.recognise(cv2.resize((room(0, "ON") * (0.5, 0.65, 0.8)).astype(np.uint8), (1280, 720)), 0)
    assert (later.in_use.plane, later.in_use.mirrored, later.in_use.area) == (Plane(50, 5), True, AREA)


def test_another_camera_does_not_get_it(folder):
    other = cameras(folder, "Lid")
    for time in (0, 10):
        other.recognise(room(0), time)
    assert (other.in_use, other.set_aside) == (None, None)


@pytest.mark.parametrize("picture", [lambda: room(1), lambda: cv2.resize(room(0), (540, 960))])
def test_one_that_no_longer_fits_is_set_aside_but_kept_and_can_be_used_anyway(folder, picture):
    later = cameras(folder)
    later.recognise(room(0), 0)
    later.recognise(picture(), 1)
    assert later.in_use, "someone may only be leaning into the picture"
    later.recognise(picture(), 1 + PATIENCE)
    assert (later.in_use, later.set_aside.area) == (None, AREA)
    later.use_anyway(picture(), later.set_aside.id)
    later.recognise(picture(), 100)
    assert (later.in_use.area, later.set_aside) == (AREA, None)


def test_each_place_keeps_its_own_and_corners_outlast_what_was_learned_unaided(folder):
    for seed in range(1, PLACES_KEPT + 3):
        cameras(folder).learn(room(seed), Plane(30 + seed), mirrored=False)
    later = cameras(folder)
    assert len(later.shelf.profiles) == PLACES_KEPT
    later.recognise(room(0), 0)
    assert later.in_use.area == AREA
    later.recognise(room(PLACES_KEPT), 1)
    assert later.in_use.plane == Plane(30 + PLACES_KEPT)


def test_nothing_is_saved_for_a_recording(tmp_path):
    recording = cameras(tmp_path, "")
    recording.mark_area(room(0), AREA)
    assert (recording.in_use.area, list(tmp_path.iterdir())) == (AREA, [])


def test_the_corners_of_a_mat_straighten_the_picture_in_whatever_order_they_come():
    found = cameras(None)
    found.mark_area(room(0), [(0.3, 0.3), (0.9, 0.9), (0.7, 0.3), (0.1, 0.9)])
    assert found.in_use.area == ((0.3, 0.3), (0.7, 0.3), (0.9, 0.9), (0.1, 0.9))
    assert found.in_use.plane.pitch > 40


@pytest.mark.parametrize(
    "corners",
    [AREA[:3], [*AREA[:3], (2, 0)], [*AREA[:3], (np.nan, 0)], [(0.5, 0.5)] * 4, [(0, 0), (1, 0), (0.3, 0.3), (0, 1)]],
)
def test_corners_that_make_no_area_are_refused(corners):
    with pytest.raises(VisionError, match="area_"):
        cameras(None).mark_area(room(0), corners)
