from dataclasses import replace

import numpy as np
import pytest

from calibration.lens import Lens, frame_corners, project
from calibration.plane import Estimate, Plane, plane_of_cards, plane_of_rectangle
from calibration.survey import is_steep, revised
from tests.support.calibration import SIZE, table
from tools.simulator.camera import Camera


def roughly_seen(cards, seed=0):
    rng = np.random.default_rng(seed)
    return [replace(card, outline=tuple(card.outline + rng.normal(0, 0.06 * card.size, (4, 2)))) for card in cards]


def sides(card):
    return np.hypot(*(np.roll(card.outline, 1, axis=0) - card.outline).T)


@pytest.mark.parametrize(("tilt", "roll"), [(40, 0), (60, 0), (60, 90), (55, 200)])
def test_the_lean_is_found_whichever_side_is_far(tilt, roll):
    estimate = plane_of_cards(roughly_seen(table(tilt=tilt, roll=roll)[1]), SIZE)
    assert estimate.plane.differs_by(Plane(tilt * np.cos(np.radians(roll)), tilt * np.sin(np.radians(roll)))) < 5
    assert is_steep(estimate)


@pytest.mark.parametrize("count", [1, 2, 9])
def test_a_view_from_above_is_not_taken_for_steep_however_few_the_cards(count):
    cards = table()[1][:count]
    assert not any(is_steep(plane_of_cards(roughly_seen(cards, seed), SIZE)) for seed in range(10))


def test_one_card_never_straightens_all_the_way_nor_keeps_changing_the_view():
    guess = Estimate(Plane(70), doubt=4)
    first = revised(None, guess)
    assert 50 < first.tilt < 60
    assert revised(first, guess) is first
    assert revised(first, Estimate(Plane(70), doubt=1)).tilt == pytest.approx(70, abs=2)


def test_a_wild_outline_does_not_sway_it():
    cards = table(tilt=50)[1]
    cards[0] = replace(cards[0], outline=((0, 0), (300, 10), (320, 40), (5, 30)))
    assert plane_of_cards(cards, SIZE).plane.differs_by(Plane(50)) < 3


def test_without_outlines_nothing_is_known():
    assert plane_of_cards([replace(card, outline=()) for card in table()[1]], SIZE) is None


def test_a_mat_gives_the_plane_and_a_shape_that_is_no_rectangle_does_not():
    mat = project(Camera(*SIZE, 0.8, 55, pan=20).homography(), [(-250, -170), (250, -170), (250, 170), (-250, 170)])
    assert plane_of_rectangle(mat, SIZE).differs_by(Plane(55)) < 3
    assert plane_of_rectangle([(100, 100), (700, 100), (860, 400), (260, 400)], SIZE) is None


def test_straightened_cards_are_equal_rectangles_and_find_their_way_back():
    cards = table(tilt=60)[1]
    lens = Lens.over(SIZE, plane_of_cards(cards, SIZE).plane)
    for card in cards:
        straight = lens.to_view(card)
        assert sides(straight) == pytest.approx(sides(lens.to_view(cards[0])), rel=0.05)
        back = lens.to_picture(straight)
        assert (*back.centre, back.size) == pytest.approx((*card.centre, card.size), rel=0.01)


def test_a_mirror_turns_places_and_angles_and_keeps_outlines_clockwise():
    image, cards = table()
    lens = Lens.over(SIZE, mirrored=True)
    turned = lens.to_view(cards[1])
    assert (turned.x, turned.angle) == pytest.approx((SIZE[0] - cards[1].x, 360 - cards[1].angle))
    assert turned.outline[0] == pytest.approx((SIZE[0] - cards[1].outline[1][0], cards[1].outline[1][1]))
    assert (lens.view(image) == image[:, ::-1]).all()
    assert (lens.live_view(image) == image[:, ::-1]).all()


@pytest.mark.parametrize("plane", [Plane(60), Plane(70, 0, 0.4), Plane(-40, 45), Plane(89)])
def test_the_view_stays_small_with_the_horizon_in_the_picture(plane):
    lens = Lens.over(SIZE, plane)
    assert lens.size[0] * lens.size[1] < 1.55 * SIZE[0] * SIZE[1]


def test_an_overestimated_tilt_cuts_no_card_off():
    lens = Lens.over(SIZE, Plane(68))
    assert all(lens.to_view(card).y > card.size for card in table("ABCDEFGHIJKLMNOP", tilt=60)[1])


def test_nothing_from_outside_the_play_area_is_in_the_view():
    image = np.zeros((*SIZE[::-1], 3), np.uint8)
    image[:95], image[300:, 500:] = 255, 255
    view = Lens.over(SIZE, area=[(100, 100), (800, 100), (400, 320), (100, 500)]).live_view(image)
    assert (view.shape, view.max()) == ((400, 700, 3), 0)
    assert Lens.over(SIZE, area=frame_corners(SIZE)).live_view(image).max() == 255
