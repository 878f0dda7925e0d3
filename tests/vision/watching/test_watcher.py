import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.referee.evidence import Evidence
from companion.referee.seats import SeatBearings
from tests.support.filmed_table import FilmedTable
from tools.simulator import props, tables
from tools.simulator.films.stage import Stop, Thing
from vision.observation import apart

DRAW = ("", True)


@pytest.mark.parametrize("surface", [tables.wood, tables.gingham, tables.laminate])
def test_a_play_a_draw_and_a_flip_are_told_apart_and_reported_as_the_arm_leaves(surface):
    table = FilmedTable(surface=surface)
    left = []
    for seat, stops in enumerate((table.laying("IT"), [table.drawing], [table.drawing, *table.laying("E")])):
        left.append(table.stage.reach(seat, stops))
        table.stage.wait(0.6)
    assert table.watch() == [("IT", False), DRAW, ("E", True)]
    reported = [seen.time for seen in table.observations[1:] if seen.reaches]
    assert all(time <= gone + 0.6 for time, gone in zip(reported, left, strict=True))
    for reach, seat in zip(table.reaches, table.stage.seats, strict=True):
        assert abs(apart(reach.bearing, math.degrees(math.atan2(seat.shoulder[0], -seat.shoulder[1])))) < 20


def test_the_deck_is_found_when_the_reader_sees_no_pile():
    table = FilmedTable("F")
    table.stage.reach(0, [table.drawing, *table.laying("U")])
    assert table.watch(sees_piles=False) == [("U", True)]


def test_an_arm_that_passes_over_the_deck_or_straightens_a_card_takes_nothing():
    table = FilmedTable()
    x, y = table.stage.seats[0].shoulder
    table.stage.reach(0, [Stop(-0.3 * x, -0.3 * y)])
    card = table.chain[-1]
    table.stage.reach(1, [Stop(card.x, card.y, take=[card], lay=[replace(card, x=card.x + 8, angle=card.angle + 12)])])
    assert not any(at_deck for _, at_deck in table.watch())
    assert table.letters == "FNU"


@pytest.mark.parametrize("missed", "TE")
def test_a_card_that_the_finder_misses_is_looked_for_where_the_table_changed(missed):
    table = FilmedTable()
    table.stage.reach(0, table.laying("ITE"))
    assert table.watch(misses=missed) == [("EIT", False)]


def test_cards_taken_back_are_lifted():
    table = FilmedTable("FUNZQ")
    table.stage.reach(0, [*(Stop(card.x, card.y, take=[card]) for card in table.chain[:2:-1]), table.drawing])
    assert (table.watch(), table.letters) == ([DRAW], "FNU")


def test_two_arms_at_once_each_get_their_own_deed():
    table = FilmedTable()
    table.stage.reach(0, table.laying("IT"))
    table.stage.wait(-0.9)
    table.stage.reach(1, [table.drawing])
    assert table.watch() == [("IT", False), DRAW]


def test_lamps_shadows_and_exposure_make_no_event():
    table = FilmedTable(roughness=1.0)
    table.stage.pass_shadow()
    for _ in range(3):
        table.stage.switch_lamp()
        table.stage.wait(1.5)
    table.stage.reach(0, [table.drawing])
    assert table.watch() == [DRAW]
    assert table.kept_its_ids


@pytest.mark.parametrize("surface", [tables.wood, tables.gingham])
def test_a_knocked_camera_is_followed_without_a_phantom_turn(surface):
    table = FilmedTable(surface=surface)
    table.stage.knock()
    table.stage.wait(1.5)
    table.stage.reach(0, [table.drawing, *table.laying("K")])
    assert table.watch() == [("K", True)]
    assert table.kept_its_ids


def test_a_chain_that_is_slid_leaves_no_ghosts():
    table = FilmedTable("FUNNY")
    slid = [replace(card, x=card.x + 35, y=card.y + 10) for card in table.chain]
    table.stage.reach(0, [Stop(slid[2].x, slid[2].y, take=table.chain, lay=slid)])
    table.watch()
    assert table.letters == "FNNUY"


def test_a_resting_hand_blocks_only_what_it_covers():
    table = FilmedTable("FUNITE")
    card = table.chain[0]
    nearest = min(range(3), key=lambda seat: math.dist(table.stage.seats[seat].shoulder, (card.x, card.y)))
    table.stage.reach(nearest, [Stop(card.x, card.y, seconds=8)])
    table.stage.wait(-5.5)
    stop = table.laying("S")[0]
    others = [seat for seat in range(3) if seat != nearest]
    left = table.stage.reach(
        min(others, key=lambda seat: math.dist(table.stage.seats[seat].shoulder, (stop.x, stop.y))), [stop]
    )
    assert table.watch() == [("S", False)]
    last = table.observations[-1]
    assert last.time < left + 1.1
    assert (table.letters, bool(last.covered)) == ("EFINSTU", True)
    assert not last.arm_in_view


def test_a_phone_on_the_last_card_is_reported_as_covering_its_place():
    table = FilmedTable(surface=tables.laminate)
    card = table.chain[-1]
    phone = Thing(props.phone(np.random.default_rng(0)), card.x, card.y)
    table.stage.reach(0, [Stop(card.x, card.y, lay=[phone], brings=phone.sprite)])
    assert table.watch() == []
    place = table.observations[0].cards[-1].card.centre
    assert Evidence("", table.observations[-1]).is_covered(place)


def test_darkness_removes_no_card():
    table = FilmedTable()
    table.stage.wait(7)
    assert table.watch(alter=lambda time, image: image // 40 if 0.5 < time < 7 else image) == []
    assert table.observations[30].blind and max(seen.missed for seen in table.observations) > 6
    assert table.kept_its_ids


def test_a_still_table_is_read_once_and_a_play_only_where_it_lies():
    table = FilmedTable("FUNITEST")
    table.stage.wait(2)
    table.stage.reach(0, table.laying("O"))
    table.watch()
    assert 640 * 360 < table.reader.pixels_read < 1.3 * 640 * 360


@pytest.mark.parametrize(("leaves_with", "carried"), [(lambda deck: deck.back(), True), (lambda deck: None, False)])
def test_a_draw_is_told_from_squaring_the_deck_by_the_card_that_leaves(leaves_with, carried):
    table = FilmedTable()
    table.stage.reach(0, [table.drawing], leaves_with(table.deck))
    assert table.watch() == [DRAW]
    assert (table.reaches[0].carried > 0.5) == carried


def test_a_wobbling_stand_makes_no_event():
    def wobble(time, image):
        shift = np.array([[1, 0, 3 * math.sin(9 * time)], [0, 1, 2 * math.cos(7 * time)]])
        return cv2.warpAffine(image, shift, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    table = FilmedTable(surface=tables.gingham)
    table.stage.wait(2)
    table.stage.reach(0, [table.drawing])
    assert table.watch(alter=wobble) == [DRAW]
    assert table.letters == "FNU"


def test_thirty_frames_a_second_tell_the_same_as_ten():
    deeds = []
    for rate in (10, 30):
        table = FilmedTable()
        table.stage.reach(0, table.laying("IT"))
        table.stage.wait(1)
        table.stage.reach(1, [table.drawing], table.deck.back())
        deeds.append(table.watch(rate=rate))
    assert deeds == [[("IT", False), ("", True)]] * 2


def test_one_player_has_the_same_colours_in_each_reach_and_the_next_has_others():
    table = FilmedTable()
    for seat in (0, 0, 1):
        table.stage.reach(seat, table.laying("I"))
        table.stage.wait(1)
    table.watch()
    first, again, other = (reach for reach in table.reaches if reach.laid)
    seats = SeatBearings().learned("Ann", 0, first.colours)
    own, another = (seats.likelihoods(["Ann"], 0, reach.colours)["Ann"] for reach in (again, other))
    assert own > 5 * another


def test_cards_laid_in_the_dark_are_reported_together_with_the_gap():
    table = FilmedTable()
    began = table.stage.now
    ended = table.stage.reach(0, table.laying("IT"))
    table.stage.wait(2)
    table.watch(alter=lambda time, image: image * (not began < time < ended + 0.5))
    first = next(seen for seen in table.observations if len(seen.cards) > 3 or seen.missed)
    assert (len(first.cards), first.missed > ended - began) == (5, True)
