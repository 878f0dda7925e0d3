"""The tracker's judgement of readings, which are given here as a reader might err."""

from dataclasses import replace

import numpy as np

from vision.cards import UNREAD, Card, Reading
from vision.watching.loose import LooseCards
from vision.watching.tracker import NOWHERE, Look, Region

TABLE = np.full((400, 800, 3), 120, np.uint8)
EVERYWHERE = Region(np.full((1, 1), 255, np.uint8), 1000)


class Readings:
    cards = ()

    def read(self, image, **where):
        return Reading(tuple(self.cards))

    def reread(self, image, cards):
        return tuple(replace(card, ranked=((UNREAD, 0.9),)) for card in cards)


def looker():
    reader = Readings()
    tracker = LooseCards(reader)

    def look(letters, confidence=0.99, left=100, changed=NOWHERE, covered=NOWHERE):
        reader.cards = [Card(((one, confidence),), left + 70 * k, 200, 30, 0) for k, one in enumerate(letters)]
        contents = tracker.update(Look(TABLE, 0.0, ((0, 0, 800, 400),), changed, covered))
        return [(one.id, one.card.letter) for one in contents.cards]

    return look


def test_a_settled_card_changes_only_on_strong_repeated_evidence():
    look = looker()
    look("M")
    assert [look("W", 0.7) for _ in range(5)][-1] == [(0, "M")]
    assert [look(letter) for letter in "WWMWW"][-1] == [(0, "M")]
    assert look("W") == [(0, "W")]


def test_a_doubtful_card_is_settled_by_a_second_look():
    look = looker()
    look("M", 0.55)
    assert look("W") == [(0, "W")]


def test_a_card_that_the_reader_misses_once_stays():
    look = looker()
    before = look("FUN")
    assert look("FU") == before


def test_covered_is_not_removed():
    look = looker()
    before = look("FUN")
    assert [look("", changed=EVERYWHERE, covered=EVERYWHERE) for _ in range(5)][-1] == before
    assert look("F", changed=EVERYWHERE) == before[:1]


def test_another_card_in_the_same_place_is_a_new_card():
    look = looker()
    look("FUN")
    assert look("FUR", changed=EVERYWHERE) == [(0, "F"), (1, "U"), (3, "R")]


def test_a_chain_slid_by_one_place_keeps_its_ids_double_letters_and_all():
    look = looker()
    before = look("FUNNY")
    assert look("FUNNY", left=170, changed=EVERYWHERE) == before
