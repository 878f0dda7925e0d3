"""The referee and the people at the table: what it asks them, and what it makes of their taps."""

import random
from contextlib import suppress

import pytest

from companion.errors import BadInput
from companion.rules.commands import Amend, Enter, Redo, Remove, Reseat, SetCard, SetPlayer, Undo
from companion.rules.moves import Challenge, Clear, Draw, Join, Leave, Pile, Play, Start
from tests.support.watched import PLAYERS, RowTable, SpiralTable, after_a_lap

FLIPPED, PLAYED = "Ann turned up Y from the deck", "Ann played Y from the hand"


@pytest.fixture
def table():
    return after_a_lap()


def cards(table, text):
    return table.game.rules.parse_cards(text)


@pytest.mark.parametrize(("answer", "turn", "held"), [(FLIPPED, "Ann flip Y", 8), (PLAYED, "Ann play Y", 7)])
def test_a_card_that_may_have_come_from_the_deck_is_asked_about_while_play_goes_on(table, answer, turn, held):
    table.play("Ann", "Y", at_deck=0.6)
    assert (table.game.provisional, table.question) == (True, None)
    table.play("Bob", "ES")
    table.play("Cy", "O")
    assert (table.question, table.call.question.entry) == ("What happened after Cy laid ST?", table.game.steps[4].id)
    table.answer(answer)
    assert (table.turns[3], table.hands[0], table.game.provisional) == (turn, held, False)


def test_a_question_is_asked_however_many_came_before(table):
    for player in ("Ann", "Bob", "Cy"):
        table.reach(player, table.put("O") + table.put("N", confidence=0.45))
        table.wait(7)
        table.answer("N")
    table.play("Ann", "E", at_deck=0.6)
    table.wait(30)
    assert {"Ann turned up E from the deck", "Ann played E from the hand"} <= set(table.choices)


@pytest.mark.parametrize("meanwhile", ["a tap", "many turns", "the next round"])
def test_a_question_is_never_dropped(meanwhile):
    table = after_a_lap(hand=7, rounds=2)
    table.play("Ann", "Y", at_deck=0.6)
    other = FLIPPED if table.turns[3] == "Ann play Y" else PLAYED
    table.play("Bob", "ES")
    if meanwhile == "a tap":
        table.tap(Draw("Cy"))
    elif meanwhile == "many turns":
        for player in ("Cy", "Ann", "Bob") * 6:
            table.draw(player)
    else:
        table.play("Cy", "TRAND")
        table.sweep()
        table.flip("Ann", "C")
        for player, letters in (("Bob", "AT"), ("Cy", "S"), ("Ann", "IT")):
            table.play(player, letters)
    table.wait(30)
    assert table.game.provisional
    table.answer(other)
    assert (table.game.steps[4].action, table.game.provisional) == ("flip" if other == FLIPPED else "play", False)


def test_a_doubt_that_the_table_cannot_answer_keeps_the_score_provisional(table):
    table.play("Ann", "Y", at_deck=0.6)
    table.wait(30)
    table.answer("Something else: I will correct it")
    assert (table.question, table.game.provisional) == (None, True)


def test_a_skipped_player_is_asked_about(table):
    table.play("Bob", "OP", seconds=10)
    table.play("Cy", "EN")
    table.play("Ann", "D")
    assert table.game.provisional
    table.answer("Ann drew")
    assert (table.turns[3:], table.game.flagged) == (["Ann draw?", "Bob play OP", "Cy play EN", "Ann play D"], ())


def test_more_cards_than_the_hand_holds_are_asked_about():
    table = after_a_lap(hand=4)
    table.play("Ann", "RAND")
    table.wait(30)
    assert (table.sequence, table.game.provisional, bool(table.question)) == ("FUNITESTRAND", True, True)


def test_a_doubtful_letter_is_asked_about_and_never_repaired_by_spelling(table):
    table.reach("Ann", table.put("E") + table.put("Q", confidence=0.49))
    table.wait(10)
    assert table.turns[3:] == ["Ann play EQ"]
    table.answer("W")
    assert table.turns[3:] == ["Ann play EW"]


def test_turns_taken_under_a_covered_lens_are_proposed_and_leave_the_earlier_ones_alone(table):
    before = table.game.steps
    table.wait(3, blind=True)
    assert table.warnings == ["referee.cannot_see"]
    table.look_away()
    for player, letters in (("Ann", "OY"), ("Bob", "OUR"), ("Cy", "IPS")):
        table.play(player, letters, seconds=7)
    table.look_back()
    table.play("Ann", "O")
    table.wait(30)
    assert table.turns[3:] == ["Ann play OY?", "Bob play OUR?", "Cy play IPS?", "Ann play O"]
    assert [step.move for step in table.game.steps[:4]] == [step.move for step in before]
    assert table.game.provisional and table.question


def test_a_draw_in_a_gap_is_inferred_from_the_next_arm(table):
    table.look_away()
    table.draw("Ann", seconds=6)
    table.look_back()
    table.play("Bob", "OP")
    assert (table.turns[3:], table.hands) == (["Ann draw?", "Bob play OP"], [9, 5, 8])


def test_after_a_restart_it_catches_up_from_the_table(table):
    table.look_away()
    table.play("Ann", "RAND")
    table.restart()
    table.play("Bob", "ED")
    assert table.turns[3:] == ["Ann play RAND?", "Bob play ED"]


def test_few_frames_a_second_give_a_warning(table):
    table.wait(1, read=True, interval=1.0)
    assert table.warnings == ["referee.too_few_frames"]


def test_after_a_challenge_on_the_dashboard_the_lift_and_the_penalty_log_nothing_more(table):
    table.play("Ann", "ZQ")
    table.tap(Challenge("Bob"))
    entries = len(table.game.steps)
    table.wait(15)
    table.lift("Ann", 2)
    table.draw("Ann")
    assert (len(table.game.steps), table.hands, table.asked) == (entries, [9, 7, 8], [])
    table.play("Bob", "OP")
    assert table.turns[3:] == ["Ann play ZQ!", "Bob play OP"]


def test_what_was_tapped_is_not_counted_again(table):
    table.tap(Draw("Ann"))
    table.draw("Ann")
    table.tap(Play("Bob", cards(table, "OP")))
    table.play("Bob", "O")
    table.play("Bob", "P")
    table.play("Cy", "EN")
    assert (table.turns[3:], table.game.position.traded) == (["Ann draw", "Bob play OP", "Cy play EN"], {})


def test_a_round_that_a_person_started_is_found_on_the_table():
    table = SpiralTable("")
    table.tap(Start(cards(table, "F")))
    table.flip("Cy", "F")
    table.play("Ann", "UN")
    assert (table.game.position.round, table.sequence, table.asked) == (1, "FUN", [])


def test_a_corrected_letter_stays_and_is_no_mismatch(table):
    table.play("Ann", "Q")
    table.tap(SetCard(table.game.last_turn.id, 0, "O"))
    table.play("Ann", "P")
    table.wait(30)
    assert (table.turns[3:], table.asked) == (["Ann play OP"], [])
    table.restart()
    table.play("Bob", "EN")
    assert table.sequence == "FUNITESTOPEN"


def test_a_play_that_a_person_undid_comes_back_only_when_they_say_so(table):
    table.play("Ann", "OP")
    table.tap(Undo())
    table.wait(25)
    assert (table.turns[3:], table.question) == ([], "The camera sees NITESTOP, but the score sheet has NITEST.")
    table.answer("Use what the camera sees")
    table.play("Bob", "EN")
    assert table.turns[3:] == ["Ann play OP", "Bob play EN"]


def test_a_tapped_play_that_never_reaches_the_table_is_asked_about(table):
    table.tap(Play("Ann", cards(table, "OP")))
    table.wait(25)
    table.answer("Use what the camera sees")
    assert table.turns[3:] == []


def test_seats_keep_their_place_when_the_names_are_put_in_order(table):
    table.tap(Reseat(("Bob", "Cy", "Ann")))
    table.play("Ann", "OP")
    table.play("Bob", "EN")
    assert table.turns == ["Bob play UN", "Cy play ITE", "Ann play ST", "Bob play OP", "Cy play EN"]


def test_a_late_answer_changes_nothing(table):
    table.play("Ann", "Y", at_deck=0.6)
    table.wait(30)
    asked = table.call.question.id
    table.answer(FLIPPED)
    assert table.referee.answer(table.game, asked, 1).commands == ()


def test_a_command_that_the_rules_refused_reaches_the_table_as_a_doubt(table):
    table.carry_out(table.referee.refused(table.game, Enter(Draw("Nobody"), "lost")))
    assert (table.game.provisional, table.question) == (True, "I had to guess here. Is this right?")


@pytest.mark.parametrize("make", [SpiralTable, RowTable])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_hands_and_taps_do_the_referee_comes_to_rest(make, seed):
    pick, table = random.Random(seed), make()
    for _ in range(25):
        player, last = pick.choice(PLAYERS), next((step.id for step in reversed(table.game.steps)), "")
        text = pick.choice(["O", "EN", "ST"])
        if make is RowTable:
            text = f"{pick.choice(['ST-ER', 'A?-IN2', 'TE-ON', 'RA-ED'])}@{pick.randint(-6, 6)}"
        idle = table.game.rules.idle_turn()
        taps = [Undo(), Redo(), Remove(last), SetPlayer(last, player), SetCard(last, 0, text), Amend(last, idle)]
        taps += map(Enter, (idle, Play("", cards(table, text)), Clear(), Pile(3), Leave(player), Join(player)))
        deed = pick.choice(["draw", "play", "play", "square", "tap", "tap"])
        if deed == "tap":
            with suppress(BadInput):
                table.keeper.submit(pick.choice(taps))
            table.wait(1)
        else:
            getattr(table, deed)(player, *[text] * (deed == "play"))
        if table.question and pick.random() < 0.5:
            table.answer(pick.choice(table.choices))
    table.wait(70)
    revision = table.game.revision
    table.wait(30)
    assert table.game.revision == revision


def test_taking_the_cameras_word_for_several_turns_leaves_the_score_provisional(table):
    table.tap(Undo())
    table.tap(Undo())
    table.wait(25)
    table.answer("Use what the camera sees")
    assert table.sequence == "FUNITEST"
    assert table.game.provisional or table.hands == [8, 7, 8]
