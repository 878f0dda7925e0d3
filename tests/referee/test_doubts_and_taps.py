"""The referee and the people at the table: what it asks them, and what it makes of their taps."""

import random
from contextlib import suppress

import pytest

from companion.errors import BadInput
from companion.rules.commands import Amend, Enter, Redo, Remove, Reseat, SetCard, SetPlayer, Undo
from companion.rules.moves import Challenge, Clear, Draw, Join, Leave, Pile, Play, Start
from tests.support.watched import PLAYERS, RowTable, SpiralTable, after_a_lap


@pytest.fixture
def table():
    return after_a_lap()


def cards(table, text):
    return table.game.rules.parse_cards(text)


def test_more_cards_than_the_hand_holds_are_asked_about():
    table = after_a_lap(hand=4)
    table.play("Ann", "RAND")
    table.wait(30)
    assert (table.sequence, table.game.provisional, bool(table.question)) == ("FUNITESTRAND", True, True)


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
    assert table.turns[3:] == ["Ann play RAND", "Bob play ED"]


def test_few_frames_a_second_give_a_warning(table):
    table.wait(1, read=True, interval=1.0)
    assert table.warnings == ["referee.too_few_frames"]


def test_after_a_challenge_on_the_dashboard_the_lift_and_the_penalty_log_nothing_more(table):
    table.play("Ann", "ZQ")
    table.tap(Challenge("Bob"))
    entries = len(table.game.steps)
    table.wait(15)
    table.lift("Ann", 2)
    table.draw("Ann", seconds=1)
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
    assert (table.game.position.round, table.sequence, table.turns) == (1, "FUN", ["Ann play UN"])


def test_a_corrected_letter_stays_and_is_no_mismatch(table):
    table.play("Ann", "Q")
    table.tap(SetCard(table.game.last_turn.id, 0, "O"))
    table.play("Ann", "P")
    table.wait(30)
    assert (table.turns[3:], table.asked) == (["Ann play OP"], [])
    table.restart()
    table.play("Bob", "EN")
    assert table.sequence == "FUNITESTOPEN"


def test_seats_keep_their_place_when_the_names_are_put_in_order(table):
    table.tap(Reseat(("Bob", "Cy", "Ann")))
    table.play("Ann", "OP")
    table.play("Bob", "EN")
    assert table.turns == ["Bob play UN", "Cy play ITE", "Ann play ST", "Bob play OP", "Cy play EN"]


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
            table.answer(table.question[1])
    table.wait(70)
    revision = table.game.revision
    table.wait(30)
    assert table.game.revision == revision


@pytest.mark.parametrize(("held", "turn"), [(8, "Ann flip Y"), (7, "Ann play Y")])
def test_a_card_that_may_have_come_from_the_deck_is_settled_by_what_its_player_holds_now(table, held, turn):
    table.look_away()
    table.play("Ann", "Y")
    table.look_back()
    table.play("Bob", "ES")
    table.wait(3)
    assert (table.game.provisional, table.question[0]) == (True, "hands")
    table.answer({"Ann": held, "Bob": 5, "Cy": 8})
    assert (table.turns[3], table.hands[0], table.game.provisional, table.question) == (turn, held, False, None)


@pytest.mark.parametrize("meanwhile", [lambda table: table.tap(Draw("Cy")), lambda table: table.play("Cy", "O")])
def test_a_doubt_that_nobody_settles_outlasts_taps_and_turns(table, meanwhile):
    table.play("Ann", "Y", at_deck=1.58)
    table.play("Bob", "ES")
    meanwhile(table)
    table.wait(30)
    assert table.game.provisional


def test_a_draw_that_a_person_strikes_is_gone_for_the_referee_too(table):
    table.draw("Ann")
    table.tap(Remove(table.game.last_turn.id))
    table.play("Ann", "OP")
    table.play("Bob", "EN")
    assert (table.turns[3:], table.hands, table.game.flagged) == (["Ann play OP", "Bob play EN"], [6, 5, 8], ())


def test_one_answer_gives_every_turn_back_to_its_player_after_a_false_draw_at_the_start():
    table = SpiralTable()
    table.reach("Cy", at_deck=0.2, carried=0.6)
    for player, letters in (("Ann", "UN"), ("Bob", "ITE")):
        table.play(player, letters)
    table.wait(3)
    assert table.turns == ["Ann draw", "Bob play UN", "Cy play ITE"]
    table.tap(SetPlayer(table.game.last_turn.id, "Bob"))
    table.play("Cy", "ST")
    table.play("Ann", "OP")
    assert table.turns[-3:] == ["Bob play ITE", "Cy play ST", "Ann play OP"]


def test_a_turn_that_nobody_saw_is_inferred_from_the_next_arms(table):
    table.play("Bob", "OP", seconds=14)
    table.play("Cy", "EN")
    assert (table.turns[3:], table.game.flagged) == (["Ann draw?", "Bob play OP", "Cy play EN"], ())


def test_a_doubtful_letter_is_asked_about_and_never_repaired_by_spelling(table):
    table.reach("Ann", table.put("E") + table.put("Q", confidence=0.55))
    table.wait(5, read=True)
    assert (table.turns[3:], table.question) == (["Ann play EQ"], ("table", {"sequence": "NITESTEQ"}))
    assert table.call.question.unsure == (7,)
    table.answer({"sequence": "NITESTEW"})
    assert (table.turns[3:], table.question) == (["Ann play EW"], None)


def test_cards_laid_under_a_covered_lens_are_shown_and_two_answers_share_them_out(table):
    before = table.turns
    table.wait(3, blind=True)
    assert table.warnings == ["referee.cannot_see"]
    table.look_away()
    for player, letters in (("Ann", "OY"), ("Bob", "OUR"), ("Cy", "IPS")):
        table.play(player, letters)
    table.look_back()
    table.wait(3)
    assert (table.sequence, table.turns[:3], table.game.provisional) == ("FUNITESTOYOURIPS", before, True)
    truth = {"player": "Cy", "turn": "Ann", "hands": {"Ann": 6, "Bob": 4, "Cy": 5}}
    for _ in range(2):
        ask, shown = table.question or ("", None)
        if ask:
            table.answer({name: truth[ask][name] for name in shown} if ask == "hands" else truth[ask])
    assert table.hands == [6, 4, 5]


def test_a_play_that_a_person_undid_stays_away_until_play_goes_on_from_it(table):
    table.play("Ann", "OP")
    table.tap(Remove(table.game.last_turn.id))
    table.wait(25, read=True)
    assert table.turns[3:] == []
    table.play("Bob", "EN")
    assert table.sequence == "FUNITESTOPEN"


def test_an_answer_that_begins_at_a_later_card_strikes_none_before_it(table):
    table.play("Ann", "OP")
    table.reach("Bob", table.put("E", confidence=0.4))
    table.wait(5, read=True)
    assert table.question == ("table", {"sequence": "ITESTOPE"})
    table.answer({"sequence": "XSTOPE"})
    assert table.sequence == "FUNITXSTOPE"
