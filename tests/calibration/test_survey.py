import math

import numpy as np
import pytest

from calibration.survey import read_picture, survey
from tests.support.calibration import LETTERS, table
from vision.layout import SPIRAL


def assert_found(cards, truth):
    assert sorted(card.letter for card in cards if card.letter) == sorted(card.letter for card in truth)
    for true in truth:
        (card,) = (card for card in cards if card.letter == true.letter)
        assert math.dist(card.centre, true.centre) < 0.3 * true.size


def test_a_view_from_above_is_read_as_it_is(reader):
    assert survey(reader, table(tilt=15)[0]).lens is None


def test_a_steep_picture_is_straightened_and_its_places_are_those_of_the_full_picture(reader):
    image, truth = table(tilt=60, zoom=1.2)
    assert survey(reader, image).plane.tilt == pytest.approx(60, abs=8)
    found = read_picture(reader, image, SPIRAL)
    assert_found(found.cards, truth)
    assert set(found.order) <= set(found.cards)


def test_a_mirrored_picture_gives_the_chain_that_lies_on_the_table(reader):
    image, truth = table(LETTERS[:6], ring=9)
    mirrored = read_picture(reader, image[:, ::-1].copy(), SPIRAL)
    assert mirrored.sequence == read_picture(reader, image, SPIRAL).sequence == LETTERS[:6]
    assert mirrored.order[1].x == pytest.approx(image.shape[1] - truth[1].x, abs=5)


@pytest.mark.parametrize("shape", [(540, 960), (1, 1), (2, 500)])
def test_a_black_frame_gives_nothing(reader, shape):
    assert read_picture(reader, np.zeros((*shape, 3), np.uint8), SPIRAL).cards == ()
