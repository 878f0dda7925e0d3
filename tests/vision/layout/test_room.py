import numpy as np
import pytest

from calibration.lens import frame_corners
from tests.support.calibration import SIZE, deck, table
from tools.simulator.layouts import spiral_places
from vision.cards import FoundPile, Reading
from vision.layout.room import room_for_row, room_for_spiral


def room(zoom, deck_at=(480, 270)):
    return room_for_spiral(
        Reading(tuple(table(zoom=zoom)[1]), piles=(FoundPile(*deck_at, 40, 1.0),)), frame_corners(SIZE)
    )


@pytest.mark.parametrize("zoom", [0.6, 0.8, 1.0])
def test_the_count_is_near_what_real_spirals_reach(zoom):
    reached = []
    for seed in range(12):
        places = np.array(spiral_places(np.random.default_rng(seed), 160, deck().width, deck().height))[:, :2]
        reached.append((abs(places) + deck().height / 2 > np.array(SIZE) / 2 / zoom).any(axis=1).argmax())
    assert room(zoom).here == pytest.approx(np.median(reached), rel=0.3)


def test_a_deck_near_the_edge_leaves_less_room_than_there_could_be():
    assert room(0.8, (480, 100)).here < room(0.8, (480, 100)).best / 3
    assert room(0.8, (480, -50)).here == 0


def test_a_row_takes_the_long_side():
    cards = table()[1]
    assert room_for_row(Reading(cards), frame_corners((300, 900))).here == int(
        900 / 1.3 / np.median([c.size for c in cards])
    )
