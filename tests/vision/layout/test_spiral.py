import math
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pytest

from tools.simulator.layouts import FACINGS, SHAPES, spiral_places
from tools.simulator.sightings import sighted_chain
from vision.cards import NO_LETTER, FoundCard, FoundPile, Reading
from vision.layout import SPIRAL

DECK = (FoundPile(0, 0, 57, 0.9),)


def cards_at(places):
    letters = ascii_uppercase * 4
    return [
        FoundCard(((letter, 0.99),), x, y, 30, angle) for letter, (x, y, angle) in zip(letters, places, strict=False)
    ]


def spiral(count=40, **style):
    style = {"shape": "round", "facing": "out", "clockwise": True, "spacing": 1.05, "sloppy": 1} | style
    return cards_at(spiral_places(np.random.default_rng(5), count, 57, 88, **style))


def spelled(cards):
    return "".join(card.letter for card in cards)


def arranged(cards, reread=None, **reading):
    return SPIRAL.arrange(Reading(tuple(sorted(cards, key=lambda card: card.x)), **reading), reread)


@pytest.mark.parametrize("clockwise", [True, False])
@pytest.mark.parametrize("facing", FACINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_hundred_cards_are_ordered_with_no_deck_in_view(shape, facing, clockwise):
    cards = spiral(100, shape=shape, facing=facing, clockwise=clockwise)
    assert arranged(cards).sequence == spelled(cards)


@pytest.mark.parametrize("spacing", [0.65, 1.0, 1.35])
def test_cards_may_overlap_touch_or_lie_apart(spacing):
    cards = spiral(60, spacing=spacing)
    assert arranged(cards).sequence == spelled(cards)


@pytest.mark.parametrize("trouble", [{"tilt": 50}, {"hints": False}, {"strays": 4}, {"false": 2}, {"line": True}])
def test_nearly_every_random_chain_is_exact(trouble):
    rng = np.random.default_rng(11)
    chains = [sighted_chain(rng, int(rng.integers(8, 16 if "line" in trouble else 50)), **trouble) for _ in range(20)]
    assert sum(SPIRAL.arrange(reading).sequence == sequence for reading, sequence in chains) >= 18


@pytest.mark.parametrize("degrees", [0, 90, 180, 250])
@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_a_straight_row_reads_as_its_letters_stand(count, degrees):
    x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    cards = cards_at([(60 * k * x, 60 * k * y, degrees) for k in range(count)])
    assert arranged(cards).sequence == spelled(cards)


def test_a_mirrored_row_reads_from_the_right():
    cards = cards_at([(-60 * k, 0, 0) for k in range(5)])
    assert arranged(cards, mirrored=True).sequence == "ABCDE"


def test_a_short_arc_of_upright_cards_begins_nearest_the_deck():
    cards = spiral(8, facing="up", clockwise=False)
    assert arranged(cards, piles=DECK).sequence == spelled(cards)


def test_a_chain_may_bend_back_to_stay_on_the_table():
    turn = [(420 + 80 * math.sin(k * math.pi / 4), 80 - 80 * math.cos(k * math.pi / 4), -0 + 45 * k) for k in range(5)]
    cards = cards_at([(60 * k, 0, 0) for k in range(7)] + turn + [(360 - 60 * k, 160, 180) for k in range(3)])
    assert arranged(cards).sequence == spelled(cards)


def test_strays_are_reported_but_are_not_in_the_sequence():
    cards, hand = spiral(), cards_at([(700 + 25 * k, 500, 0) for k in range(5)])
    arrangement = arranged(cards + hand)
    assert arrangement.sequence == spelled(cards)
    assert set(arrangement.cards) == {*cards, *hand}
    assert arrangement.marks is None


def test_an_unread_card_and_one_that_was_not_found_keep_their_places():
    cards = spiral(26)
    unread = replace(cards[4], ranked=((NO_LETTER, 0.8),))
    arrangement = arranged([*cards[:4], unread, *cards[5:20], *cards[21:]])
    assert arrangement.sequence == "ABCD_FGHIJKLMNOPQRST_VWXYZ"
    assert len(arrangement.cards) == 25


def test_a_second_look_finds_the_cards_that_were_missed():
    cards = spiral(26, sloppy=0.3)

    def reread(places):
        near = (next((card for card in cards if math.dist(card.centre, at.centre) < 15), at) for at in places)
        return tuple(near)

    arrangement = arranged(cards[:12] + cards[13:25], reread)
    assert arrangement.sequence == ascii_uppercase
    assert list(arrangement.cards) == cards


@pytest.mark.parametrize("count", [0, 2, 6])
def test_nothing_or_cards_in_one_spot_raise_no_error(count):
    assert len(arranged(cards_at([(5, 5, 0)] * count)).cards) == count
