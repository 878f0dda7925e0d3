"""What hands do at an Otto table, and what the log makes of it."""

from dataclasses import replace

import pytest

from companion.games.otto.row import parse_cards
from companion.rules.commands import Amend, NameWord, SetCard
from companion.rules.moves import Pass, Play
from tests.support.watched import RowTable

BLOW, BLOWN, NOTE = "OD-OW@-2", "NO-US@4", "TE-RS@6"


@pytest.fixture
def table():
    table = RowTable()
    table.play("Ann", BLOW)
    return table


def test_a_play_shows_at_once_with_its_points(table):
    assert table.turns == [f"Ann play {BLOW}"]
    assert (table.game.last_turn.word.text, table.game.scores["Ann"], table.game.provisional) == ("BLOW", 4, False)


def test_a_card_that_the_next_one_half_hides_is_known_from_between_the_reaches(table):
    table.play("Bob", "UG-ER2@0", "NG-WE@4")
    assert (table.turns[1:], table.game.last_turn.word.text) == (["Bob play UG-ER2@0 NG-WE@4"], "GOWN")


def test_cards_laid_in_one_reach_are_ordered_by_the_word_and_what_they_hide_stays_unread(table):
    table.play("Bob", "UG-ER2@0 NG-WE@4")
    assert (table.turns[1:], table.game.last_turn.points) == (["Bob play UG-__@0 NG-WE@4"], 8)


def test_with_the_printed_deck_hidden_characters_and_unseen_marks_follow_from_the_list():
    table = RowTable("MO-AL")
    table.play("Ann", "DE-ND@2")
    table.play("Bob", "LO-ED@4")
    table.play("Cy", "AD-NC2@-5 BE2-ME@-7", unseen_marks=range(-7, 1))
    table.wait(7)
    assert (table.turns[2], table.game.last_turn.points) == ("Cy play AD-NC2@-5 BE2-ME@-7", 24)


def test_with_the_printed_deck_two_cards_one_slot_apart_are_two_cards():
    table = RowTable("MO-AL")
    table.play("Ann", "DE-ND@2")
    table.play("Bob", "LA-ER@5 TH-LL@6")
    table.finish()
    assert ([card.slot for card in table.game.last_turn.cards], table.sequence) == ([5, 6], "MODEALTH.ELL")


@pytest.mark.parametrize("slot", range(-8, 7))
def test_a_card_is_found_at_any_slot_even_if_it_makes_no_word(table, slot):
    table.play("Bob", f"Q?3-XZ@{slot}")
    table.wait(7)
    assert table.turns[1:] == [f"Bob play Q?3-XZ@{slot}"]


def test_a_card_that_repeats_three_of_the_letters_under_it_is_seen(table):
    table.play("Bob", "OD-OT@-2")
    table.wait(7)
    assert table.turns[1:] == ["Bob play OD-OT@-2"]


def test_a_word_through_a_pair_whose_mark_may_be_half_covered_is_provisional(table):
    table.play("Bob", "UN-ST@3 ED-RA@5")
    table.finish()
    assert table.game.provisional


def test_a_rare_word_is_provisional(table):
    table.play("Bob", "RY-LL@-4")
    table.wait(1)
    assert (table.game.last_turn.word.text, table.game.provisional) == ("YOD", True)


def test_a_draw_with_no_card_is_a_pass_once_the_next_player_draws(table):
    table.draw("Bob")
    assert len(table.turns) == 1
    table.draw("Cy")
    assert table.turns[1:] == ["Bob pass"]


@pytest.mark.parametrize("player", ["Ann", "Bob", "Cy"])
def test_squaring_the_pile_is_no_turn(table, player):
    table.square(player)
    table.play("Bob", BLOWN)
    table.play("Cy", NOTE)
    assert table.turns[1:] == [f"Bob play {BLOWN}", f"Cy play {NOTE}"]


@pytest.mark.parametrize("deck", [12, 60])
def test_the_game_ends_when_the_pile_is_seen_to_run_out(deck):
    table = RowTable(deck=deck)
    table.play("Ann", BLOW)
    table.deck = replace(table.deck, empty=True)
    table.draw("Bob")
    assert not table.game.finished
    table.wait(65, read=True)
    assert (table.game.finished, table.game.scores) == (True, {"Ann": 1, "Bob": -4, "Cy": -3})
    assert table.referee._transcript.outlook.best.pile == 0


def test_a_play_after_the_counted_end_counts_and_is_asked_about():
    table = RowTable(deck=11)
    table.play("Ann", BLOW)
    table.play("Bob", BLOWN)
    table.wait(10)
    assert (table.turns[1:], table.game.provisional, bool(table.question)) == ([f"Bob play {BLOWN}"], True, True)


def test_putting_the_cards_away_changes_nothing():
    table = RowTable(deck=12)
    table.play("Ann", BLOW)
    table.deck = replace(table.deck, empty=True)
    table.play("Bob", "UG-ER2@0", "NG-WE@4")
    table.lift("Cy")
    table.lift("Cy", 3)
    table.wait(35)
    assert (table.game.finished, table.turns[-1], table.asked) == (True, "Bob play UG-ER2@0 NG-WE@4", [])


def test_a_draw_after_the_play_makes_no_other_turn(table):
    table.lay("Bob", BLOWN)
    table.draw("Bob")
    table.play("Cy", NOTE)
    assert table.turns[1:] == [f"Bob play {BLOWN}", f"Cy play {NOTE}"]


@pytest.mark.parametrize(
    ("then", "turn"), [(lambda t: t.lay("Bob", BLOWN), f"Bob play {BLOWN}"), (lambda t: t.draw("Cy"), "Bob pass")]
)
def test_cards_taken_back_leave_one_turn(table, then, turn):
    table.play("Bob", "VU-KS@1")
    table.lift("Bob")
    then(table)
    assert table.turns[1:] == [turn]


def test_a_card_that_is_tried_in_one_place_and_slid_to_another_is_one_card(table):
    table.play("Bob", "NO-US@5")
    del table.stack[-1]
    table.lay("Bob", BLOWN)
    assert table.turns[1:] == [f"Bob play {BLOWN}"]


@pytest.mark.parametrize("number", [4, 8])
def test_a_nudged_card_or_a_slid_row_makes_no_turn(table, number):
    table.reach("Cy", table.renew(sorted(table.cards)[-number:]))
    table.play("Bob", BLOWN)
    assert table.turns == [f"Ann play {BLOW}", f"Bob play {BLOWN}"]


def test_characters_that_are_out_of_sight_for_a_while_change_nothing(table):
    hidden = {key: table.cards.pop(key) for key, lying in list(table.cards.items()) if lying.card.x < 980}
    table.reach("Cy")
    table.cards |= hidden
    table.reach("Cy", table.renew(hidden))
    table.play("Bob", BLOWN)
    assert (table.turns[1:], table.game.position.cleared) == ([f"Bob play {BLOWN}"], 0)


def test_a_cleared_row_is_followed(table):
    table.play("Bob", BLOWN)
    table.draw("Cy")
    del table.stack[:-1]
    table.lay("Cy", "")
    table.lay("Cy", NOTE)
    table.wait(20)
    assert (table.sequence, table.turns[2:]) == ("NOTEUSRS", [f"Cy play {NOTE}"])


def test_a_tapped_pass_or_play_is_not_counted_again(table):
    table.draw("Bob")
    table.tap(Pass("Bob"))
    table.tap(Play("Cy", parse_cards(BLOWN)))
    table.play("Cy", BLOWN)
    table.play("Ann", NOTE)
    assert table.turns[1:] == ["Bob pass", f"Cy play {BLOWN}", f"Ann play {NOTE}"]


def test_a_corrected_card_stays_corrected_and_is_no_mismatch(table):
    table.tap(SetCard(table.game.last_turn.id, 0, "AD-OW"))
    table.wait(25)
    table.play("Bob", BLOWN)
    assert (table.turns, table.asked) == (["Ann play AD-OW@-2", f"Bob play {BLOWN}"], [])


def test_take_back_and_pass_by_a_tap_logs_nothing_more(table):
    table.play("Bob", "VU-KS@1")
    table.wait(7)
    table.tap(Amend(table.game.last_turn.id, Pass("Bob")))
    table.lift("Bob")
    table.play("Cy", BLOWN)
    assert table.turns[1:] == ["Bob pass", f"Cy play {BLOWN}"]


def test_plays_under_a_covered_lens_are_shown_and_their_player_is_asked_for(table):
    table.look_away()
    table.play("Bob", BLOWN)
    table.play("Cy", NOTE)
    table.look_back()
    table.wait(2)
    assert (table.sequence, table.game.provisional, table.question[0]) == ("ODBLOWNOTEUSRS", True, "player")
    table.answer("Cy")
    assert table.turns[-1] == f"Cy play {NOTE}"


def test_after_a_restart_it_goes_on_from_the_log(table):
    table.play("Bob", BLOWN)
    table.restart()
    table.play("Cy", NOTE)
    assert table.turns[1:] == [f"Bob play {BLOWN}", f"Cy play {NOTE}"]


def test_a_game_that_is_joined_late_is_provisional():
    table = RowTable(f"BL-AS {BLOW} {BLOWN} {NOTE}")
    table.wait(30)
    assert (table.sequence, table.game.provisional) == ("ODBLOWNOTEUSRS", True)


def test_a_row_that_was_taken_for_the_first_card_gives_way_to_the_real_one():
    table = RowTable(start="IR-ON")
    table.stack.clear()
    table.reach("Cy", table.renew(table.put("BL-AS"), (1, 0, 0, 0, 1, 250)), at_deck=0.1)
    assert (table.sequence, table.turns) == ("BL..AS", [])


def test_cards_laid_after_the_next_player_has_drawn_are_still_their_owners(table):
    table.play("Bob", BLOWN)
    table.draw("Cy")
    table.draw("Ann")
    table.lay("Cy", NOTE)
    assert table.turns[1:3] == [f"Bob play {BLOWN}", f"Cy play {NOTE}"]
    assert table.game.position.pile == table.game.steps[0].position.pile - 3


def test_two_home_made_cards_that_can_pass_for_one_are_provisional(table):
    table.play("Bob", "NN-UU@4 NO-US@5")
    table.wait(30)
    assert table.game.provisional


def test_an_open_hand_of_strips_is_not_taken_for_a_game_under_way():
    table = RowTable(start="FO-AP@0 DS-OW@6 UC-EA@12")
    table.reach("Ann")
    assert not table.game.steps


def test_a_mark_that_the_first_look_missed_is_put_right(table):
    table.draw("Bob")
    table.reach("Bob", table.put("NO3-US@4"))
    assert table.game.scores["Bob"] == 10
    table.look_again()
    assert (table.turns[1:], table.game.scores["Bob"]) == (["Bob play NO3-US@4"], 30)


def test_a_word_that_was_named_halfway_lapses_when_the_turn_goes_on(table):
    table.play("Bob", "UG-ER2@0")
    table.tap(NameWord(table.game.last_turn.id, "OWE"))
    table.lay("Bob", "NG-WE@4")
    assert (table.turns[1:], table.game.last_turn.word.text) == (["Bob play UG-ER2@0 NG-WE@4"], "GOWN")


def test_the_row_that_people_give_replaces_a_misreading(table):
    table.draw("Bob")
    new = table.put(BLOWN)
    table.cards[new[0]] = replace(table.cards[new[0]], card=replace(table.cards[new[0]].card, ranked=(("M", 0.4),)))
    table.reach("Bob", new)
    table.wait(4, read=True)
    assert table.question == ("table", {"sequence": "ODBLOWMO..US", "marks": "1" * 12})
    table.answer({"sequence": "ODBLOWNO..US", "marks": "1" * 6 + "22" + "1" * 4})
    table.wait(4, read=True)
    assert (table.turns[1:], table.question) == (["Bob play NO2-US@4"], None)


def test_half_a_card_that_shows_a_moment_before_the_rest_is_no_card_of_its_own(table):
    table.play("Bob", "UG-ER2@0", "NG-WE@4")
    table.draw("Cy")
    late = table.put("EA-IR@2")[2:]
    rest = {key: table.cards.pop(key) for key in late}
    table.see(read=True)
    table.time += 0.3
    table.cards |= rest
    table.look_again()
    assert table.turns[2:] == ["Cy play EA-IR@2"]


def test_a_word_that_was_refused_lapses_when_its_card_is_slid_along(table):
    table.play("Bob", "NO-US@5")
    table.tap(NameWord(table.game.last_turn.id, "", False))
    table.lift("Bob")
    table.lay("Bob", BLOWN)
    assert (table.turns[1:], table.game.last_turn.word.text, table.game.last_turn.valid) == (
        [f"Bob play {BLOWN}"],
        "BLOWN",
        True,
    )
