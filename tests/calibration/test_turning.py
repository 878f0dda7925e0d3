import cv2
import numpy as np
import pytest

from calibration.turning import ORIENTATIONS, Steadier, turned
from tests.support.calibration import table


@pytest.mark.parametrize("turn", ORIENTATIONS[1:])
@pytest.mark.parametrize("letters", ["FGJPRSAKE", "F"])
def test_a_flip_or_turn_in_mid_game_leaves_the_picture_as_it_was(turn, letters):
    image, steadier = table(letters)[0], Steadier()
    for frame in (image, turned(image, turn), turned(image, turn), image):
        assert np.array_equal(steadier.steady(frame), image)


def test_arms_lamps_knocks_and_darkness_turn_nothing():
    image, steadier = table()[0], Steadier()
    left, right = (cv2.line(image.copy(), (x, 540), (480, 270), (120, 150, 210), 90) for x in (100, 860))
    for frame in (image, left, right, image // 2, np.roll(image, 60, axis=1), image * 0, image, table(table_seed=3)[0]):
        assert steadier.steady(frame) is frame


def test_a_phone_that_was_picked_up_and_turned_gives_its_new_picture():
    steadier, upright = Steadier(), table(size=(540, 960), table_seed=3)[0]
    steadier.steady(table()[0])
    assert steadier.steady(upright) is upright
