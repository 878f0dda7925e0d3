import cmath
import math
import re
from dataclasses import replace

import numpy as np
import pytest

from tools.simulator.sightings import sighted_row
from vision.cards import NO_LETTER, FoundCard, Mark, Reading
from vision.layout import ROW

PITCH = 30


def at(slot, depth=0.0, degrees=0):
    point = complex(slot, depth) * PITCH * cmath.exp(1j * math.radians(degrees))
    return point.real, point.imag


def characters(text, degrees=0, depth=0.0):
    letters = [(slot, NO_LETTER if letter == "_" else letter) for slot, letter in enumerate(text) if letter != "."]
    return tuple(FoundCard(((letter, 0.99),), *at(slot, depth, degrees), 26, degrees) for slot, letter in letters)


@pytest.mark.parametrize("degrees", [0, 35, 90, 180, 260])
@pytest.mark.parametrize("text", ["BL..AS", "ED..RSE?UOGS", "NA.ERG.TE", "RE_LAD"])
def test_a_row_reads_from_any_side_with_its_gaps(text, degrees):
    assert ROW.arrange(Reading(characters(text, degrees)[::-1])).sequence == text


def test_letters_that_read_upside_down_too_do_not_decide_the_direction():
    cards = [card if card.letter == "R" else replace(card, angle=180) for card in characters("SI..OR")]
    assert ROW.arrange(Reading(tuple(cards))).sequence == "SI..OR"


def test_a_mirrored_row_reads_from_the_right():
    cards = tuple(replace(card, x=-card.x) for card in characters("BL..AS"))
    arrangement = ROW.arrange(Reading(cards, (Mark(2, -15, 33, 0.99),), mirrored=True))
    assert (arrangement.sequence, arrangement.marks) == ("BL..AS", "221111")


@pytest.mark.parametrize("degrees", [0, 200])
@pytest.mark.parametrize(
    ("marks", "digits"),
    [
        ([(2, 0.5), (3, 6.5)], "22111133"),  # one under the middle of each pair
        ([(2, 0), (2, 1), (3, 5)], "22111311"),  # one under each character, and one of those covered
        ([(3, 2.72)], "11131111"),  # only the digit shows
    ],
)
def test_marks_go_to_the_characters_above_them(marks, digits, degrees):
    seen = tuple(Mark(factor, *at(slot, 1.1, degrees), 0.95) for factor, slot in marks)
    assert ROW.arrange(Reading(characters("ODBLOWAS", degrees), seen)).marks == digits


def test_a_mark_above_the_row_or_far_below_it_is_left_out():
    marks = Mark(2, *at(1.5, -1.1), 0.9), Mark(3, *at(1.5, 4), 0.9)
    assert ROW.arrange(Reading(characters("ODBLOWAS"), marks)).marks == "11111111"


def test_a_card_beside_the_row_and_a_character_found_twice_are_left_out():
    row = characters("ODBLOWAS")
    double = replace(row[3], ranked=(("I", 0.6),), x=row[3].x - 5)
    assert ROW.arrange(Reading((*characters("TE..AR", depth=3), double, *row))).cards == row


def test_the_table_in_a_window_is_no_unread_character():
    assert ROW.arrange(Reading(characters("ED_.RSEA"))).sequence == "ED..RSEA"


def test_a_second_look_finds_the_characters_that_were_missed():
    row = characters("OD..OWASTE")

    def reread(places):
        return [next((card for card in row if math.dist(card.centre, at.centre) < 10), at) for at in places]

    assert ROW.arrange(Reading(row[:3] + row[4:6]), reread).sequence == "OD..OWASTE"


@pytest.mark.parametrize("trouble", [{"tilt": 45}, {"mark_each": True}, {"strays": 4}])
def test_nearly_every_random_row_is_exact(trouble):
    rng, exact = np.random.default_rng(3), 0
    for _ in range(40):
        reading, sequence, marks = sighted_row(rng, int(rng.integers(1, 14)), **trouble)
        row = ROW.arrange(reading)
        exact += row.sequence == sequence and bool(re.fullmatch(marks.replace("*", "."), row.marks))
    assert exact >= 35


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_nothing_or_characters_in_one_spot_raise_no_error(count):
    row = ROW.arrange(Reading(characters("A") * count, (Mark(2, 0, 30, 0.9),)))
    assert len(row.sequence) == len(row.marks) <= count
