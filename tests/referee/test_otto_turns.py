from dataclasses import replace

import pytest

from tests.support.otto import WatchedTable
from tools.simulator.films.otto_observations import Errors
from tools.simulator.films.otto_plans import Deed

BLOW, BLOWN = "OD-OW@-2", "NO-US@4"


@pytest.fixture
def table():
    table = WatchedTable()
    table.play("Ann", BLOW)
    return table


def test_a_play_shows_at_once_with_its_points(table):
    assert table.turns == [f"Ann {BLOW}"]
    assert (table.game.last_turn.word.text, table.game.scores["Ann"]) == ("BLOW", 4)


def test_a_card_that_the_next_one_half_hides_is_known_from_between_the_reaches(table):
    table.play("Bob", "UG-ER2@0", "NG-WE@4")
    assert table.turns[1:] == ["Bob UG-ER2@0 NG-WE@4"]
    assert table.game.last_turn.word.text == "GOWN"


def test_cards_laid_in_one_reach_are_ordered_by_the_word_and_what_they_hide_stays_unread(table):
    table.play("Bob", "UG-ER2@0 NG-WE@4")
    assert table.turns[1:] == ["Bob UG-__@0 NG-WE@4"]
    assert table.game.last_turn.points == 8


@pytest.mark.parametrize("slot", range(-8, 7))
def test_a_card_is_found_at_any_slot_even_if_it_makes_no_word(table, slot):
    table.play("Bob", f"Q?3-XZ@{slot}")
    table.wait(5)
    assert table.turns[1:] == [f"Bob Q?3-XZ@{slot}"]


def test_a_card_that_repeats_three_of_the_letters_under_it_is_seen(table):
    table.play("Bob", "OD-OT@-2")
    table.wait(5)
    assert table.turns[1:] == ["Bob OD-OT@-2"]


def test_a_card_is_found_though_one_pair_repeats_and_shows_no_change():
    table = WatchedTable("BL-AS", Errors(exactly_on_top=1))
    table.play("Ann", BLOW)
    table.play("Bob", "BL-KE@0")
    assert table.turns[-1] == "Bob BL-KE@0"


def test_a_change_that_no_card_explains_is_asked_about():
    table = WatchedTable("BL-AS", Errors(exactly_on_top=1))
    table.play("Ann", BLOW)
    table.play("Bob", "BL-KS@0")
    table.wait(12)
    assert table.question == "The camera sees ODBLOWKS, but the score sheet has ODBLOWAS."


def test_a_rare_word_waits_a_moment_for_another_card(table):
    table.play("Bob", "RY-LL@-4")
    assert len(table.turns) == 1
    table.wait(5)
    assert table.game.last_turn.word.text == "YOD"


def test_a_pass_before_the_seats_are_known_needs_no_question():
    table = WatchedTable()
    table.draw("Ann", at_deck=0.85)
    table.play("Bob", BLOW)
    table.wait()
    assert table.turns == ["Ann pass", f"Bob {BLOW}"]
    assert not table.asked


def test_a_draw_with_no_card_is_a_pass_once_the_next_player_draws(table):
    table.draw("Bob")
    assert len(table.turns) == 1
    table.draw("Cy")
    assert table.turns[1:] == ["Bob pass"]


def test_the_pile_is_counted_down_to_a_last_pass():
    table = WatchedTable(deck=12)
    table.play("Ann", BLOW)
    table.draw("Bob")
    assert not table.game.finished
    table.finish()
    assert table.game.finished
    assert table.game.scores == {"Ann": 1, "Bob": -4, "Cy": -3}


def test_the_last_turn_may_gain_a_card_and_putting_the_cards_away_changes_nothing():
    table = WatchedTable(deck=12)
    table.play("Ann", BLOW)
    table.play("Bob", "UG-ER2@0", "NG-WE@4")
    table.act(Deed.LIFT, "Cy", "NG-WE@4")
    table.wait(15)
    assert table.game.finished
    assert table.turns[-1] == "Bob UG-ER2@0 NG-WE@4"
    assert not table.asked


def test_an_arm_that_only_seemed_to_draw_is_forgotten_when_the_player_before_lays(table):
    table.draw("Bob")
    table.draw("Cy", at_deck=0.7)
    table.lay("Bob", BLOWN)
    table.play("Cy", "TE-RS@6")
    assert table.turns[1:] == [f"Bob {BLOWN}", "Cy TE-RS@6"]


def test_a_draw_after_the_play_or_none_at_all_makes_no_other_turn(table):
    table.lay("Bob", BLOWN)
    table.draw("Bob")
    table.lay("Cy", "TE-RS@6")
    assert table.turns[1:] == [f"Bob {BLOWN}", "Cy TE-RS@6"]


def test_cards_taken_back_leave_one_turn(table):
    table.play("Bob", "VU-KS@1")
    table.act(Deed.LIFT, "Bob", "VU-KS@1")
    assert len(table.turns) == 1
    table.lay("Bob", BLOWN)
    assert table.turns[1:] == [f"Bob {BLOWN}"]


def test_cards_taken_back_for_good_are_a_pass(table):
    table.play("Bob", "VU-KS@1")
    table.act(Deed.LIFT, "Bob", "VU-KS@1")
    table.draw("Cy")
    assert table.turns[1:] == ["Bob pass"]


def test_a_card_moved_along_the_row_in_one_reach_is_one_card(table):
    table.play("Bob", "NO-US@5")
    table.show(f"BL-AS {BLOW} {BLOWN}")
    assert table.turns[1:] == [f"Bob {BLOWN}"]


@pytest.mark.parametrize("deed", [Deed.TIDY, Deed.SLIDE, Deed.PASS_OVER, Deed.REST])
def test_fidgeting_makes_no_turn(table, deed):
    for _ in range(3):
        table.act(deed, "Cy")
    table.play("Bob", BLOWN)
    assert table.turns == [f"Ann {BLOW}", f"Bob {BLOWN}"]


def test_a_cleared_row_is_followed(table):
    table.play("Bob", BLOWN)
    table.draw("Cy")
    table.act(Deed.CLEAR, "Cy")
    table.lay("Cy", "TE-RS@6")
    assert table.game.rules.sequence(table.game.position) == "NOTEUSRS"
    assert table.turns[2:] == ["Cy TE-RS@6"]


def test_the_last_card_may_be_held_aside_while_the_row_is_cleared(table):
    table.play("Bob", BLOWN)
    table.act(Deed.LIFT, "Bob", BLOWN)
    table.show(BLOWN)
    assert table.turns == [f"Ann {BLOW}", f"Bob {BLOWN}"]
    assert table.game.rules.sequence(table.game.position) == "NO..US"


def test_a_card_under_a_hand_waits_until_all_of_it_shows(table):
    def under_hand(seen):
        last = [slot.number for slot in seen.row.slots[-2:]]
        return replace(seen, row=replace(seen.row, slots=seen.row.slots[:-2], covered=frozenset(last)))

    table.draw("Bob")
    table.see(table.onlooker.opening(table.game.rules.parse_cards(f"BL-AS {BLOW} {BLOWN}")), under_hand)
    assert len(table.turns) == 1
    table.wait()
    assert table.turns[1:] == [f"Bob {BLOWN}"]


def test_first_looks_that_were_wrong_are_put_right():
    table = WatchedTable(errors=Errors(misread=0.3, mark_missed=1))
    table.play("Ann", "OD-OW3@-2")
    table.play("Bob", BLOWN)
    assert table.turns == ["Ann OD-OW3@-2", f"Bob {BLOWN}"]
    assert table.game.scores == {"Ann": 12, "Bob": 30, "Cy": 0}


def test_a_first_card_that_reads_from_either_side_is_settled_by_the_first_play():
    table = WatchedTable("SI-NO")
    table.draw("Ann")
    table.show("ON-IS TE-RA@2")
    table.wait()
    assert table.game.rules.sequence(table.game.position) == "ONTEISRA"
    assert table.turns == ["Ann TE-RA@2"]


def test_older_turns_settle_and_the_memory_stays_small():
    table = WatchedTable()
    for player in ("Ann", "Bob", "Cy") * 8:
        table.draw(player)
    table.lay("Cy", BLOW)
    assert table.turns == [*(["Ann pass", "Bob pass", "Cy pass"] * 8)[:-1], f"Cy {BLOW}"]
    assert len(table.ruling.memory.events) < 10
