"""The tracker's judgement of readings, which are given here as a reader might err."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.cards import NO_LETTER, FoundCard, Reading
from vision.watching.loose import LooseCards
from vision.watching.tracker import NOWHERE, Look, Region

EVERYWHERE = Region(np.full((1, 1), 255, np.uint8), 1000)


class Readings:
    cards = ()

    def read(self, image, **where):
        return Reading(tuple(self.cards))

    def reread(self, image, cards):
        return tuple(replace(card, ranked=((NO_LETTER, 0.9),)) for card in cards)

    def second_opinion(self, image, cards):
        return [replace(card, ranked=((card.letter, 0.95),)) for card in cards]


def looker():
    reader = Readings()
    tracker = LooseCards(reader)

    def look(letters, confidence=0.99, left=100, printed=None, covered=NOWHERE):
        """The reader makes `letters` of what is `printed` on the table."""
        reader.cards = [FoundCard(((one, confidence),), left + 70 * k, 200, 30, 0) for k, one in enumerate(letters)]
        table = np.full((400, 800, 3), 120, np.uint8)
        for k, one in enumerate(letters if printed is None else printed):
            cv2.putText(table, one, (left + 70 * k - 14, 215), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3)
        contents = tracker.update(Look(table, ((0, 0, 800, 400),), covered=covered))
        return [(one.id, one.card.letter) for one in contents.cards]

    return look


def test_a_settled_card_changes_only_on_strong_repeated_evidence():
    look = looker()
    look("M")
    assert [look("W", 0.7, printed="M") for _ in range(5)][-1] == [(0, "M")]
    assert [look(letter, printed="M") for letter in "WWMWW"][-1] == [(0, "M")]
    assert look("W", printed="M") == [(0, "W")]


def test_a_doubtful_card_is_settled_by_a_second_look():
    look = looker()
    look("M", 0.55)
    assert look("W", printed="M") == [(0, "W")]


def test_a_card_that_the_reader_misses_once_stays():
    look = looker()
    before = look("FUN")
    assert look("FU", printed="FUN") == before


def test_covered_is_not_removed():
    look = looker()
    before = look("FUN")
    assert [look("", covered=EVERYWHERE) for _ in range(5)][-1] == before
    assert look("F") == before[:1]


def test_another_card_in_the_same_place_is_a_new_card():
    look = looker()
    look("FUN")
    assert look("FUR") == [(0, "F"), (1, "U"), (3, "R")]


@pytest.mark.parametrize("by", [25, 45, 70])
def test_a_row_that_is_slid_leaves_no_ghosts_however_little_the_small_frame_changed(by):
    look = looker()
    look("FUNNY")
    assert sorted(letter for _, letter in look("FUNNY", left=100 + by)) == sorted("FUNNY")


@pytest.mark.parametrize(("fingers_at", "letters"), [(240, "FUI"), (600, "FU")])
def test_a_card_too_faint_to_show_as_a_change_is_read_where_fingers_were_beside_the_chain(fingers_at, letters):
    reader, table = Readings(), np.full((400, 800, 3), 250, np.uint8)
    tracker = LooseCards(reader)
    cards = [FoundCard(((one, 0.99),), 100 + 70 * k, 200, 30, 0) for k, one in enumerate("FUI")]
    for card in cards[:2]:
        cv2.putText(table, card.letter, (card.x - 14, 215), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3)
    reader.cards = cards[:2]
    tracker.update(Look(table, ((0, 0, 800, 400),)))
    reader.cards = cards
    contents = tracker.update(Look(table, (), touched=((fingers_at, 205),)))
    assert "".join(one.card.letter for one in contents.cards) == letters


@pytest.mark.parametrize(("in_play", "confidence"), [({0}, 0.95), (set(), 0.6)])
def test_a_card_in_play_that_stays_doubtful_gets_a_second_opinion(in_play, confidence):
    reader, table = Readings(), np.full((400, 800, 3), 120, np.uint8)
    cv2.putText(table, "M", (86, 215), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3)
    reader.cards, tracker = [FoundCard((("M", 0.6),), 100, 200, 30, 0)], LooseCards(reader)
    looks = [tracker.update(Look(table, ((0, 0, 800, 400),), in_play=frozenset(in_play))) for _ in range(3)]
    assert [look.cards[0].card.confidence for look in looks] == pytest.approx([0.6, 0.6, confidence])


def test_the_writing_on_a_score_sheet_does_not_set_the_size_of_the_decks_letters():
    reader, table = Readings(), np.random.default_rng(1).integers(0, 255, (400, 800, 3), np.uint8)
    first, second = (FoundCard(((letter, 0.99),), x, 200, 30, 0) for letter, x in (("F", 300), ("U", 370)))
    writing = [FoundCard(((letter, 0.99),), 700 + 25 * k, 380, 10, 0) for k, letter in enumerate("BOB")]
    reader.cards, tracker = [first, *writing], LooseCards(reader)
    tracker.update(Look(table, (), whole=True))
    reader.cards = [first, second]
    contents = tracker.update(Look(table, ((340, 170, 400, 230),), in_play=frozenset({0})))
    assert "U" in [one.card.letter for one in contents.cards]
