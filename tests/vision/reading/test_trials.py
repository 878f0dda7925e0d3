"""Tables taken in order from number 0, against stated shares. docs/figures.md has the figures for many more."""

from collections import Counter

import pytest

from calibration.survey import read_picture
from tools.benchmarks.reader import tally
from tools.simulator import trials
from vision.layout import ROW, SPIRAL
from vision.reading.reader import Reader

SIZE = (1280, 720)


def total(tables, layout=SPIRAL):
    reader = Reader()
    return sum((tally(table, read_picture(reader, table.picture, layout)) for table in tables), Counter())


@pytest.mark.parametrize(("boxed", "share"), [(False, 0.99), (True, 0.97)], ids=["plain", "boxed"])
def test_letters_are_found_and_read(boxed, share):
    counts = total(trials.spiral(number, boxed=boxed, size=SIZE) for number in range(10))
    assert counts["right"] >= share * max(counts["letters"], counts["read"])


def test_a_share_of_the_cards_that_cannot_be_read_is_found_by_shape():
    counts = total(trials.spiral(number, spoiled=0.2, size=SIZE) for number in range(6))
    assert counts["placed"] >= counts["letters"] + 0.7 * (counts["cards"] - counts["letters"])
    assert counts["phantoms"] <= 0.02 * counts["cards"]


def test_a_table_full_of_printed_words_gives_under_one_card():
    assert total(map(trials.printed_words, range(8)))["phantoms"] < 8


def test_small_rows_are_read_with_their_marks():
    counts = total(map(trials.small_row, range(8)), ROW)
    assert counts["right"] >= 0.97 * counts["letters"]
    assert counts["marked"] >= 0.6 * counts["pictures"]
