import cv2
import numpy as np
import pytest

from tests.support.filmed_row import FilmedRow
from tools.simulator.strips import StripDeck
from vision.cards import FoundCard, Reading
from vision.watching.row import row_in_play
from vision.watching.tracker import Region
from vision.watching.window_piles import window_piles

DECK = StripDeck(np.random.default_rng(2))


def spelled(contents):
    return dict(sorted((one.slot, one.card.letter) for one in contents.cards))


@pytest.fixture
def row():
    row = FilmedRow(DECK.slot)
    row.lay(DECK.face("BLAS"), 0)
    row.look()
    return row


def test_slots_keep_their_numbers_and_ids_as_the_row_grows_to_the_left(row):
    row.lay(DECK.face("REGT", (1, 3)), -2)
    contents = row.look()
    assert spelled(contents) == dict(enumerate("REBLGTAS", -2))
    assert row.new == [-2, -1, 2, 3]
    assert sorted(one.slot for one in contents.cards if one.factors[-1] == 3) == [2, 3]
    assert contents.doubtful


def test_a_letter_laid_on_the_same_letter_is_new_print(row):
    row.lay(DECK.face("REGT"), -2)
    row.look()
    row.lay(DECK.face("ASKE"), 4.1, down=0.05)
    row.look()
    assert row.new == [4, 5, 8, 9]


def test_other_light_and_a_knocked_camera_change_nothing(row):
    row.tracker.follow((1, 0, 21, 0, 1, 12))
    contents = row.look((np.roll(row.picture(), (12, 21), (0, 1)) * 0.6).astype(np.uint8))
    assert (row.new, len(contents.cards)) == ([], 4)
    assert max(one.looks for one in contents.cards) == 2


def test_what_a_hand_covers_is_remembered(row):
    picture, mask = row.picture(), np.zeros(row.SIZE[::-1], np.uint8)
    picture[:, 500:], mask[:, 500:] = (90, 120, 190), 255
    contents = row.look(picture, Region(mask, 1))
    assert "".join(spelled(contents).values()) == "BLAS"
    assert row.new == []


def test_a_longer_row_that_somebody_holds_at_the_edge_is_not_the_row_in_play():
    row = FilmedRow(DECK.slot)
    row.lay(DECK.face("TEAR"), -3, down=7.8)
    row.lay(DECK.face("GLUE"), -1, down=7.8)
    assert not row.look().cards
    row.lay(DECK.face("BLAS"), 0)
    assert "".join(spelled(row.look()).values()) == "BLAS"


def test_a_row_that_is_swept_away_leaves_an_empty_view(row):
    row.things = []
    assert not row.look().cards


def test_print_at_the_edge_is_no_row_even_while_no_other_is_in_view():
    cards = tuple(FoundCard(((letter, 0.99),), 20 + 24 * k, 40, 18, 0) for k, letter in enumerate("THEY"))
    assert not row_in_play(Reading(cards), np.zeros((720, 1280, 3), np.uint8)).cards


def test_the_pile_of_the_printed_deck_is_found_by_its_window():
    table = np.full((720, 1280, 3), (60, 110, 50), np.uint8)
    for x in (400, 800):
        for size, colour in (((170, 70), (235, 235, 235)), ((52, 50), (60, 110, 50))):
            cv2.fillConvexPoly(table, cv2.boxPoints(((x, 300), size, 20)).astype(np.int32), colour)
    face_up = [FoundCard((("A", 0.99),), 750, 282, 22, 20)]
    assert [(round(pile.x, -1), round(pile.y, -1)) for pile in window_piles(table, face_up)] == [(400, 300)]
