"""Every printed card is rendered, cut out, laid on a simulated table and read."""

from string import ascii_uppercase

import numpy as np
import pytest

from calibration.survey import read_picture
from companion.games.otto.printed_card import SLOT
from companion.games.otto.row import showing, spelled
from companion.games.wordspiel.deck import CARD_HEIGHT, CARD_WIDTH
from companion.rules.moves import Card
from tools.simulator.layouts import spiral_places
from tools.simulator.printed import letter_cards, otto_cards
from tools.simulator.scenes import fitting_camera, photograph
from vision.layout import ROW, SPIRAL
from vision.reading.reader import Reader

ROWS = 10  # of six cards each: the whole deck
OVERLAPPING = (0, 2, 8, 10, 16, 18)  # each odd card fills the window before it, so every pair shows


@pytest.fixture(scope="module")
def reader():
    return Reader()


def picture_of(things, rng):
    camera = fitting_camera(things, (1920, 1080), tilt=15, pan=rng.choice([0, 180]) + rng.uniform(-15, 15))
    return photograph(rng, things, camera, harshness=0.4).picture


def test_the_letter_cards_are_read_in_order(reader):
    rng = np.random.default_rng(0)
    letters = "".join(rng.permutation(list(ascii_uppercase)))
    places = spiral_places(rng, len(letters), CARD_WIDTH, CARD_HEIGHT, spacing=1.05)
    things = [(letter_cards()[letter], *place) for letter, place in zip(letters, places, strict=True)]
    assert read_picture(reader, picture_of(things, rng), SPIRAL).sequence == letters


def test_ottos_cards_are_read_with_their_butterflies_and_marks(reader):
    rng, sprites = np.random.default_rng(0), otto_cards()
    misread = []
    for first in range(ROWS):
        cards = list(map(Card, list(sprites)[first::ROWS], OVERLAPPING))
        places = rng.normal([((card.slot - 9) * SLOT, 0, 0) for card in cards], 0.5)
        things = [(sprites[card.face], *place) for card, place in zip(cards, places, strict=True)]
        row, read = showing(cards), read_picture(reader, picture_of(things, rng), ROW)
        if (read.sequence, read.marks) != (spelled(row), "".join(str(row[slot].mark) for slot in sorted(row))):
            misread.append((spelled(row), read.sequence, read.marks))
    assert len(misread) <= 0.15 * ROWS, misread
