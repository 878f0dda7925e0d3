"""Frames of simulated scenes, through the real reader and the cover network, to the map and the touches."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.referee.seats import Seat, likeness
from tests.support.filmed_table import FilmedTable
from tools.simulator import tables
from tools.simulator.films.stage import Stop
from vision.observation import apart


@pytest.mark.parametrize("surface", [tables.wood, tables.gingham])
def test_cards_come_on_the_map_and_each_reach_has_its_side(surface):
    table = FilmedTable(surface=surface)
    for seat, letters in enumerate(("IT", "E", "S")):
        table.stage.reach(seat, table.laying(letters))
        table.stage.wait(1)
    assert table.watch() == "EFINSTU"
    for letter, seat in zip("TES", table.stage.seats, strict=True):
        lying = next(lying for lying in table.observations[-1].cards if lying.card.letter == letter)
        touch = min(
            (touch for touch in table.touches if touch.arm), key=lambda touch: math.dist(touch.place, lying.card.centre)
        )
        assert abs(apart(touch.arm.bearing, math.degrees(math.atan2(seat.shoulder[0], -seat.shoulder[1])))) < 30


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize("draws", [True, False])
def test_a_draw_is_told_from_squaring_the_deck_by_the_card_that_leaves(rate, draws):
    table = FilmedTable()
    table.stage.reach(0, [table.drawing], table.deck.back() if draws else None)
    table.watch(rate=rate)
    assert table.at_the_deck
    assert any((touch.carried or 0) > 0.12 for touch in table.at_the_deck) == draws


def test_a_hand_that_stays_is_reported_within_a_second_and_hides_no_card_beside_it():
    table = FilmedTable("FUNITE")
    began, card = table.stage.now, table.chain[0]
    table.stage.reach(0, [*table.laying("S"), Stop(card.x, card.y, seconds=6)])
    table.stage.wait(-3.5)
    assert table.watch() == "EFINSTU"
    resting = [(seen.time, touch) for seen in table.observations for touch in seen.touches if not touch.over][-1]
    assert began < resting[1].start < resting[0] < resting[1].start + 1
    assert table.observations[-1].covered


def test_cards_under_a_resting_hand_stay_on_the_map_as_covered():
    table = FilmedTable("FUNITE")
    card = table.chain[2]
    table.stage.reach(0, [Stop(card.x, card.y, seconds=9)])
    table.stage.wait(-4)
    assert (table.watch(), table.kept_its_ids) == ("EFINTU", True)
    assert 0 < sum(lying.covered for lying in table.observations[-1].cards) < 6


def test_cards_that_are_taken_back_leave_the_map():
    table = FilmedTable("FUNZQ")
    table.stage.reach(0, [Stop(card.x, card.y, take=[card]) for card in table.chain[:2:-1]])
    table.stage.wait(1)
    assert table.watch() == "FNU"


def test_lamps_shadows_and_exposure_are_no_hand_and_move_no_card():
    table = FilmedTable(roughness=1.0)
    table.stage.pass_shadow()
    for _ in range(3):
        table.stage.switch_lamp()
        table.stage.wait(1.5)
    assert (table.watch(), table.at_the_deck, table.kept_its_ids) == ("FNU", [], True)


def test_a_knocked_camera_keeps_every_card():
    table = FilmedTable("FUNITE")
    table.stage.knock()
    table.stage.wait(1.5)
    table.stage.reach(0, table.laying("K"))
    assert (table.watch(), table.kept_its_ids) == ("EFIKNTU", True)


def test_a_chain_that_is_slid_leaves_no_ghosts():
    table = FilmedTable("FUNNY")
    slid = [replace(card, x=card.x + 35, y=card.y + 10) for card in table.chain]
    table.stage.reach(0, [Stop(slid[2].x, slid[2].y, take=table.chain, lay=slid)])
    table.stage.wait(1)
    assert table.watch() == "FNNUY"


def test_darkness_removes_no_card_and_those_laid_in_it_come_with_the_gap():
    table = FilmedTable()
    began, ended = table.stage.now, table.stage.reach(0, table.laying("IT"))
    table.stage.wait(2)
    assert table.watch(alter=lambda time, image: image // 40 if began < time < ended + 1 else image) == "FINTU"
    first = next(seen for seen in table.observations if len(seen.cards) > 3 or seen.missed)
    assert (len(first.cards), first.missed > ended - began, table.kept_its_ids) == (5, True, True)
    assert any(seen.blind for seen in table.observations)


def test_a_wobbling_stand_is_no_hand():
    def wobble(time, image):
        shift = np.array([[1, 0, 3 * math.sin(9 * time)], [0, 1, 2 * math.cos(7 * time)]])
        return cv2.warpAffine(image, shift, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    table = FilmedTable(surface=tables.gingham)
    table.stage.wait(3)
    assert (table.watch(alter=wobble), table.at_the_deck, table.kept_its_ids) == ("FNU", [], True)


def test_a_still_table_is_not_read_again_and_again():
    table = FilmedTable("FUNITEST")
    table.stage.wait(6)
    table.watch()
    assert not any(seen.read for seen in table.observations if seen.time > 3)


def test_one_player_has_the_same_colours_in_each_reach_and_the_next_has_others():
    table, ends = FilmedTable(), []
    for seat in (0, 0, 1):
        ends.append(table.stage.reach(seat, [table.drawing]))
        table.stage.wait(1)
    table.watch()
    first, again, other = (
        replace([touch.arm for touch in table.at_the_deck if touch.start < end][-1], bearing=0) for end in ends
    )
    assert likeness(Seat(first), again) > 3 * likeness(Seat(first), other)
