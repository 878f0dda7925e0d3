"""What the map makes of one reading after another."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.cards import FoundCard
from vision.observation import shifted
from vision.table.map import Look, TableMap, width_of
from vision.table.registration import carried, register


def card(letter, x, y=100, confidence=0.99):
    return FoundCard(((letter, confidence),), x, y, 24, 0)


class Table:
    def __init__(self, *cards):
        self.map, self.time = TableMap(), 0.0
        self.look(cards, afresh=True)

    def look(self, read, printed=None, times=1, covered=False, afresh=False):
        """`printed` is what the picture shows, if that is not what was read."""
        image = np.full((200, 600, 3), 220, np.uint8)
        for shown in read if printed is None else printed:
            cv2.putText(image, shown.letter, (round(shown.x) - 10, round(shown.y) + 11), 0, 1.1, (0, 0, 0), 2)
        for _ in range(times):
            self.time += 0.3
            self.map.update(Look(image, self.time, read, (0, 0, 600, 200), lambda *_: covered, afresh=afresh))
        return [(lying.id, lying.card.letter) for lying in self.map.cards(lambda *_: covered)]


def test_a_new_card_has_to_lie_still_and_longer_beside_a_hand():
    assert [Table().look([card("A", 100)], times=times) for times in (1, 2)] == [[], [(1, "A")]]
    assert [Table().look([card("A", 100)], times=times, covered=True) for times in (4, 5)] == [[], [(1, "A")]]
    table = Table()
    assert not any(table.look([card("A", 100 + 6 * step)]) for step in range(6))


def test_a_card_stays_while_it_is_covered_or_its_print_shows_and_goes_when_its_place_is_bare():
    table = Table(card("A", 100))
    table.look([card("A", 100)])
    assert table.look([], times=9, covered=True) == table.look([], [card("A", 100)], times=9) == [(1, "A")]
    assert (table.look([], times=2), table.look([])) == ([(1, "A")], [])
    assert table.look([card("A", 101)], times=2) == [(1, "A")]


def test_the_same_letter_in_the_same_place_is_a_new_card_once_play_has_gone_on_there():
    table = Table(card("A", 100), card("B", 180))
    table.look([], times=3)
    table.look([card("X", 100)], times=2)
    assert table.look([card("X", 100), card("B", 180)], times=2) == [(3, "X"), (4, "B")]


def test_the_same_print_read_otherwise_changes_its_letter_only_after_several_looks():
    table = Table(card("O", 100))
    table.look([card("O", 100)], times=4)
    assert table.look([card("Q", 100)], [card("O", 100)]) == [(1, "O")]
    assert table.look([card("Q", 100)], [card("O", 100)], times=4) == [(1, "Q")]


def test_other_print_in_the_same_place_is_another_card_unless_a_hand_half_hides_it():
    assert Table(card("A", 100)).look([card("X", 100)], times=2) == [(2, "X")]
    assert Table(card("A", 100)).look([card("X", 100, confidence=0.8)], times=9, covered=True) == [(1, "A")]


@pytest.mark.parametrize("shift", [(1, 0, 40, 0, 1, -25, 0, 0, 1), (-0.8, 0.3, 500, -0.3, -0.8, 400, 0, 0, 1)])
def test_a_knock_or_another_side_of_the_table_is_found_from_the_cards(shift):
    known = [card(letter, 100 + 50 * at, 100 + 9 * at**2) for at, letter in enumerate("STREET")]
    found = register(known, [carried(old, shift) for old in known[1:]])
    assert shifted(known[0].centre, found) == pytest.approx(shifted(known[0].centre, shift), abs=1)
    assert register(known, known) is None
    assert register(known, [card(letter, 90 + 70 * at, 30) for at, letter in enumerate("MOUND")]) is None


@pytest.mark.parametrize(
    ("corners", "width"),
    [
        ([(0, 0), (70, 0), (60, 90), (10, 90)], 60),
        ([(0, 0), (90, 10), (90, 60), (0, 70)], 60),
        ([(0, 0), (5, 0), (5, 90), (0, 90)], 1.1 * 24),
        ([(0, 0), (500, 0), (500, 900), (0, 900)], 4.5 * 24),
        ([], 3.2 * 24),
    ],
)
def test_a_card_is_as_wide_as_its_short_sides_within_what_its_letter_allows(corners, width):
    assert width_of(replace(card("A", 0), outline=tuple(corners))) == pytest.approx(width)


def test_a_print_that_is_read_late_dates_from_the_first_frame_only_if_it_was_there():
    hard, table = card("A", 100), Table()
    table.look([], printed=[hard], afresh=True)
    first = table.time
    table.look([], printed=[hard], times=10)
    table.look([hard, card("B", 200)], times=2)
    assert [lying.since > first for lying in table.map.cards(lambda *_: False)] == [False, True]
