"""What people say of the chain, and what stands for a card that is not on the map."""

from dataclasses import replace

import pytest

from vision.cards import FoundCard
from vision.observation import Observation, TableCard
from vision.table.chain_tracker import ChainTracker


def look(tracker, letters, time):
    """A row in the picture's middle; a space is an empty place."""
    cards = tuple(
        TableCard(1 + place, FoundCard(((letter, 0.99),), 500 + 70 * place, 360, 24, 0), since=place, seen=time)
        for place, letter in enumerate(letters)
        if letter != " "
    )
    tracker.see(Observation(time, (1280, 720), cards, 54, read=True))
    return [(link.card.letter, round(link.card.x), round(link.card.y)) for link in tracker.chain.links]


def test_a_card_that_people_add_lies_between_its_neighbours_and_stays():
    tracker = ChainTracker()
    look(tracker, "CAT", 5)
    tracker.insert(2, "R")
    assert look(tracker, "CATS", 20) == [
        ("C", 500, 360),
        ("A", 570, 360),
        ("R", 605, 360),
        ("T", 640, 360),
        ("S", 710, 360),
    ]


def test_a_card_that_people_strike_does_not_come_back():
    tracker = ChainTracker()
    look(tracker, "CATS", 5)
    tracker.strike(tracker.chain.links[-1])
    assert [letter for letter, *_ in look(tracker, "CATS", 60)] == list("CAT")


def test_a_hole_keeps_its_key_until_its_card_is_read():
    tracker = ChainTracker()
    look(tracker, "STOR", 5)
    for time in (10, 20, 21):
        look(tracker, "STOR ES", time)
    hole = tracker.chain.links[4]
    assert (hole.card.letter, hole.id) == ("", -hole.key)
    for time in (22, 24):
        look(tracker, "STORIES", time)
    assert (tracker.chain.links[4].card.letter, tracker.chain.links[4].key) == ("I", hole.key)


@pytest.mark.parametrize(("place", "waits"), [((790, 360), 0), ((850, 360), 3), ((790, 450), 25)])
def test_a_card_joins_at_once_next_to_the_end_soon_in_line_with_it_and_late_elsewhere(place, waits):
    tracker, row = ChainTracker(), [(500 + 70 * index, 360) for index in range(4)]
    cards = [TableCard(1 + k, FoundCard((("A", 0.99),), *at, 24, 0), since=k) for k, at in enumerate([*row, place])]
    cards[-1] = replace(cards[-1], since=10)
    for time in range(5, 50):
        tracker.see(Observation(time, (1280, 720), tuple(card for card in cards if card.since <= time), 54, read=True))
        if len(tracker.chain.links) > len(row):
            break
    assert time - 10 == waits


@pytest.mark.parametrize("letters", ["LESS", "SSEL"])
def test_a_short_chain_in_a_new_photograph_runs_from_the_card_that_lay_alone(letters):
    tracker = ChainTracker()
    first = TableCard(99, FoundCard((("L", 0.99),), 640, 250, 24, 0), since=-1)
    tracker.see(Observation(0, (1280, 720), (first,), 54, read=True))
    for time in (5, 8):
        chain = look(tracker, letters, time)
    assert "".join(letter for letter, *_ in chain) == "LESS"
