"""What a row shows for a few seconds while hands are at it, and what people say of it afterwards."""

from dataclasses import replace

import pytest

from tests.support.watched import RowTable
from vision.cards import FoundCard
from vision.observation import Observation, TableCard
from vision.table.row import RowFinder

BLOW, BLOWN = "OD-OW@-2", "NO-US@4"


@pytest.fixture
def table():
    table = RowTable()
    table.play("Ann", BLOW)
    return table


def unread(table, keys, seconds):
    """Those characters are missing from the map for so long."""
    missing = {key: table.cards.pop(key) for key in keys}
    table.wait(seconds, read=True)
    table.cards |= {key: replace(lying, since=table.time) for key, lying in missing.items()}


@pytest.mark.parametrize("seconds", [1, 3, 6])
def test_a_card_whose_far_pair_is_read_late_is_one_card(table, seconds):
    table.draw("Bob")
    unread(table, table.put("TE-RS@6")[2:], seconds)
    table.look_again()
    table.wait(2, read=True)
    assert (table.turns[1:], table.sequence) == (["Bob play TE-RS@6"], "ODBLOWASTE..RS")


def test_half_a_card_that_is_read_on_its_way_to_its_place_is_no_card(table):
    table.draw("Bob")
    for key in table.put("NO-US@6")[2:]:
        del table.cards[key]
    table.wait(3, read=True)
    del table.stack[-1]
    table.lay("Bob", BLOWN, seconds=0)
    table.wait(2, read=True)
    assert table.turns[1:] == [f"Bob play {BLOWN}"]


def test_a_card_that_has_lain_for_a_turn_is_not_lifted_by_going_unread_as_the_next_covers_it(table):
    table.play("Bob", "TE-RS@6")
    table.draw("Cy")
    for key in sorted(table.cards)[-4:]:
        del table.cards[key]
    table.wait(1, read=True)
    table.lay("Cy", "HI-NG@6", seconds=0)
    table.wait(2, read=True)
    assert table.turns[1:] == ["Bob play TE-RS@6", "Cy play HI-NG@6"]


def test_cards_that_come_into_view_while_the_row_is_gathered_up_were_not_played(table):
    table.play("Bob", BLOWN)
    table.play("Cy", "TE-RS@6")
    table.play("Ann", "HI-NG@10")
    turns = table.turns
    while len(table.stack) > 1:
        del table.stack[-2]
        table.put()
        table.wait(3, read=True)
    table.wait(3, read=True)
    assert (table.turns, table.sequence) == (turns, "HI..NG")


def test_a_card_keeps_the_place_that_it_was_slid_to_when_the_row_is_cleared_just_after(table):
    table.play("Bob", "NO-US@5")
    del table.stack[-1]
    table.lay("Bob", BLOWN, seconds=1)
    table.wait(2, read=True)
    del table.stack[:-1]
    table.lay("Cy", "")
    table.wait(3, read=True)
    assert (table.turns[1:], table.sequence) == ([f"Bob play {BLOWN}"], "NO..US")


def other_cards_in_place_of_the_row(table):
    row, table.cards = table.cards, {}
    for slot, letter in enumerate("FUCHAPEN"):
        table.cards[900 + slot] = TableCard(900 + slot, FoundCard(((letter, 0.999),), 860 + 28 * slot, 760, 22, 0))
    table.wait(8, read=True)
    return row


def test_the_game_is_taken_up_again_after_other_cards_passed_for_the_row(table):
    table.cards = other_cards_in_place_of_the_row(table)
    table.wait(2, read=True)
    table.play("Bob", BLOWN)
    assert table.turns == [f"Ann play {BLOW}", f"Bob play {BLOWN}"]


def test_a_game_under_way_is_not_given_up_for_other_cards(table):
    for player, cards in (("Bob", "UG-ER@0"), ("Cy", "NG-WE@4")):
        table.play(player, cards)
    turns = table.turns
    other_cards_in_place_of_the_row(table)
    assert (table.turns, table.warnings) == (turns, ["otto.row_lost"])


def test_a_mark_that_shows_under_one_character_of_a_whole_pair_is_taken_for_a_neighbours_and_asked_about(table):
    table.play("Bob", "NO2-US@4", unseen_marks=[4])
    table.wait(4, read=True)
    assert (table.turns[1:], table.game.provisional, table.question[0]) == ([f"Bob play {BLOWN}"], True, "table")


def test_a_card_that_only_people_can_read_counts_and_stays(table):
    table.draw("Bob")
    for key in table.put("TE-RS@6")[1:]:
        del table.cards[key]
    table.wait(9, read=True)
    assert table.question[0] == "table"
    table.answer({"sequence": "ODBLOWASTE..RS", "marks": "1" * 14})
    table.wait(30, read=True)
    assert (table.turns[1:], table.sequence) == (["Bob play TE-RS@6"], "ODBLOWASTE..RS")


@pytest.mark.parametrize(("held", "provisional"), [(3, False), (2, True)])
def test_a_game_with_a_misreading_ends_on_the_hands_and_is_provisional_if_they_show_an_unseen_card(held, provisional):
    table = RowTable(deck=12)
    table.play("Ann", BLOW)
    table.draw("Bob")
    new = table.put(BLOWN)
    table.cards[new[0]] = replace(table.cards[new[0]], card=replace(table.cards[new[0]].card, ranked=(("M", 0.4),)))
    table.reach("Bob", new)
    table.wait(4, read=True)
    table.answer({"sequence": "ODBLOWNO..US", "marks": "1" * 12})
    table.wait(4, read=True)
    assert table.question == ("hands", {"Ann": 3, "Bob": 3, "Cy": 3})
    table.answer({"Ann": 3, "Bob": held, "Cy": 3})
    table.finish()
    assert (table.game.provisional, table.question) == (provisional, None)


def test_slots_are_counted_from_known_characters_where_a_card_lies_askew():
    places = (0, 1, 2, 3, 3.9, 5.55, 6.1, 7, 8, 9)
    cards = [
        FoundCard(((letter, 0.99),), 800 + 28 * x, 540, 22, 0) for letter, x in zip("ABCDEFGHIJ", places, strict=True)
    ]
    seen = Observation(1.0, (1920, 1080), tuple(TableCard(key, card) for key, card in enumerate(cards, 1)), 70)
    anchors = {key: key - 1 for key in (1, 2, 3, 4, 7, 8, 9, 10)}
    assert max(RowFinder().see(seen, anchors, {}).slots) == 10
    assert RowFinder().see(seen, anchors, anchors).slots[9].card.letter == "J"
