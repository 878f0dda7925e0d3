"""Ordinary slips and changes of mind, made and mended with nothing but what the pages offer."""

import pytest

from companion.rules.commands import Enter
from companion.rules.events import Source
from companion.rules.moves import Confirm, Count
from companion.rules.record.reading import read_record
from companion.rules.record.writing import write_record
from tests.support.dashboard import Dashboard
from tests.support.phone import Phone


def turns(dashboard):
    return dashboard.game.rounds[-1].turns


def reported(dashboard):
    return dashboard.client.get("/api/v1/game").json


def ann_is_out(dashboard, **house):
    """Bob has drawn, so the hands are 0, 4 and 2."""
    phone = Phone(dashboard.begin("F", "U", hand=3, **house)).tap("Draw").lay("FUN").lay("FUNNY")
    assert dashboard.hands == [0, 4, 2]
    return phone


# What follows from a move is worked out again when the move changes


def test_a_fallen_play_counts_once_its_letter_is_corrected(dashboard):
    phone = Phone(dashboard.begin("A", "PPLR")).tap("Challenge")
    assert dashboard.hands == [11, 10, 10]
    phone.correct_letter(turns(dashboard)[0].id, 3, "E")
    assert "APPLE Counts" in phone.says("#verdict")
    assert (dashboard.hands, dashboard.sequence) == ([6, 10, 10], "APPLE")


def test_a_fallen_otto_play_scores_once_its_letter_is_corrected(dashboard):
    phone = Phone(dashboard.begin("NG-XX", "QI-XX@-2", game="otto")).tap("Challenge")
    assert phone.look().numbers(".total") == [0, 0, 0]
    phone.correct_letter(turns(dashboard)[0].id, 0, "K")
    assert "KING Counts" in phone.says("#verdict")
    assert phone.numbers(".total") == [4, 0, 0]


def test_a_play_that_stood_is_judged_afresh_once_its_letter_is_corrected(dashboard):
    phone = Phone(dashboard.begin("E", "AT")).tap("Challenge").correct_letter(turns(dashboard)[0].id, 1, "Q")
    assert "Does not count" in phone.says("#verdict")
    assert "The table" not in phone.says("#verdict")
    assert dashboard.hands == [11, 10, 10]


def test_a_forgotten_draw_moves_the_later_turns_to_the_right_players(dashboard):
    dashboard.begin("F", "UN", "ITE", "AT", "ON", "ET", "IP", "EN")
    phone = Phone(dashboard).pen(turns(dashboard)[2].id).tap("A draw", -1)
    assert (phone.numbers(".held"), phone.says("#prompts")) == ([4, 3, 9], "")
    assert phone.tap("Undo").numbers(".held") == [4, 5, 6]


def test_agreed_counts_outlast_a_turn_that_is_put_in(dashboard):
    phone = ann_is_out(dashboard).tap("That’s right").pen(turns(dashboard)[1].id).tap("A draw", -1)
    assert (phone.numbers(".total"), phone.says("#prompts")) == ([0, 4, 2], "")


def test_agreed_counts_lapse_when_the_last_play_falls_after_all(dashboard):
    phone = Phone(dashboard.begin("F", "UN", hand=2)).tap("Challenge").look().tap("That’s right")
    dashboard.post(f"/table/challenges/{turns(dashboard)[0].id}/word", word="FUN", verdict="falls")
    assert (phone.look().says("h1"), dashboard.hands) == ("B Bob’s turn", [3, 2, 2])


def test_two_turns_that_were_the_other_way_round_leave_the_later_ones_alone(dashboard):
    phone = Phone(dashboard.begin("C", "AT", "OP")).tap("Draw")
    dashboard.play("EN", "ET", "EA", "NT")
    _, play, draw, *later = turns(dashboard)
    phone.pen(play.id).tap("Cy").pen(draw.id).tap("Bob")
    assert [(turn.player, turn.action) for turn in turns(dashboard)[1:3]] == [("Bob", "draw"), ("Cy", "play")]
    assert [turn.player for turn in turns(dashboard)[3:]] == [turn.player for turn in later]
    assert not dashboard.game.flagged


@pytest.mark.parametrize("players", [("Ann", "Bob"), ("Ann", "Bob", "Cy"), ("Ann", "Bob", "Cy", "Di")])
@pytest.mark.parametrize("later_plays", [(), ("ET", "EA", "NT")])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_so_do_two_turns_that_both_laid_cards(dashboard, players, later_plays, order):
    phone = Phone(dashboard.begin("C", "AT", "OP", "ENS", *later_plays, players=players))
    due, (_, *pair), later = dashboard.game.position.turn, turns(dashboard)[:3], turns(dashboard)[3:]
    for index in order:
        phone.pen(pair[index].id).tap(pair[1 - index].player)
    game = dashboard.game
    assert [turn.player for turn in turns(dashboard)[1:]] == [turn.player for turn in (*pair[::-1], *later)]
    assert (game.position.turn, game.flagged) == (due, ())
    assert game.rules.sequence(game.position).startswith("CATOPENS")
    exported = read_record(write_record(game)).game
    assert (exported.position.turn, exported.position.hands, exported.flagged) == (due, game.position.hands, ())


def test_someone_who_stepped_out_as_the_round_ended_can_still_be_counted_and_win(dashboard):
    phone = Phone(dashboard.begin("F", rounds=2, hand=2)).tap("More").tap("Someone leaves").tap("Cy").lay("FUN")
    assert "Cy stepped out, and cannot win unless" in phone.says("#counts")
    phone.tap("Count Cy in").tap("That’s right", count=[0, 2, 1])
    assert (dashboard.game.scores, dashboard.game.contenders) == ({"Ann": 0, "Bob": 2, "Cy": 1}, ("Ann", "Bob", "Cy"))


def test_a_count_that_was_typed_outlasts_a_corrected_turn(dashboard):
    phone = ann_is_out(dashboard).tap("That’s right", count=[0, 4, 7]).pen(turns(dashboard)[1].id).lay("S", "A flip…")
    assert phone.numbers(".total") == [0, 4, 7]


@pytest.mark.parametrize("counted_by", [Source.PERSON, Source.CAMERA])
def test_taking_the_last_cards_back_opens_the_round_again(dashboard, counted_by):
    phone = ann_is_out(dashboard)
    dashboard.service.submit(Enter(Confirm((("Cy", 3),)), source=counted_by))
    phone.tap("More").tap("Ann took the cards back Free, and still their turn")
    assert (phone.says("h1"), phone.numbers(".held"), phone.numbers(".total")) == ("A Ann’s turn", [2, 4, 3], [0, 0, 0])


def test_cards_that_are_taken_back_come_on_top_of_a_later_count(dashboard):
    phone = Phone(dashboard.begin("F", "UN"))
    dashboard.service.submit(Enter(Count((("Ann", 5),))))
    assert phone.tap("More").tap("Ann took the cards back Free, and still their turn").numbers(".held") == [7, 10, 10]


def test_who_came_or_went_while_the_round_seemed_over_is_dealt_in_or_out_when_it_goes_on(dashboard):
    phone = Phone(dashboard.begin("F", "ZX", hand=2))
    phone.tap("More").tap("Someone joins").tap("Done", player="Dee").tap("More").tap("Someone leaves").tap("Cy")
    phone.tap("Challenge")
    assert dashboard.game.position.hands == {"Ann": 3, "Bob": 2, "Dee": 2}


# What a screen shows as entered is in the log


def test_a_restart_before_the_last_counts_are_agreed_keeps_the_table(tmp_path):
    for agreed in (False, True):
        with Dashboard(tmp_path / str(agreed)) as dashboard:
            phone = ann_is_out(dashboard, rounds=1)
            if agreed:
                phone.tap("That’s right")
        with Dashboard(tmp_path / str(agreed)) as dashboard:
            dashboard.service.games.resume_unfinished()
            assert ("Cards left in hand: right?" in dashboard.read("/")) is not agreed


def test_the_table_is_asked_who_challenged_until_it_says(dashboard):
    phone = Phone(dashboard.begin("F", "UN", challenge_penalty=True)).tap("Challenge").look()
    assert "Who challenged?" in phone.says("#prompts")
    assert reported(dashboard)["provisional"]
    assert (phone.tap("Cy").numbers(".held"), phone.says("#prompts")) == ([8, 10, 11], "")


def test_a_childs_cards_are_told_as_they_are_counted_and_belong_to_one_game(dashboard):
    Phone(dashboard, "/new").send(
        "/new", {"game": "wordspiel", "key": [0, 1], "name": ["Ann", "Mia"], "own_hands-1": 6}
    )
    assert "10 to Ann and 6 to Mia" in Phone(dashboard).says("#closeup")
    page = Phone(dashboard, "/new?again=1").page
    own = {game: page.select_one(f"[data-game={game}] [name=own_hands-1]")["value"] for game in ("wordspiel", "otto")}
    assert own == {"wordspiel": "6", "otto": ""}


# A tap acts on the game and the turn that its screen showed, once


@pytest.mark.parametrize("label", ["Undo", "Draw", "Challenge"])
def test_a_tap_from_a_phone_that_shows_the_previous_game_is_refused(dashboard, label):
    behind = Phone(dashboard.begin("F", "UN"))
    before = dashboard.begin("C", "AT").game
    assert "The game has just changed" in behind.tap(label).refusal
    assert dashboard.game == before


def test_a_sheet_that_was_opened_in_an_earlier_turn_enters_nothing(dashboard):
    behind = Phone(dashboard.begin("F")).tap("Play")
    Phone(dashboard).tap("Draw").tap("Draw").tap("Draw")
    assert "The game has just changed" in behind.tap("Enter", letters="UN").refusal


def test_a_trade_on_another_phone_does_not_spoil_a_play_that_is_being_typed(dashboard):
    typing = Phone(dashboard.begin("F")).tap("Play")
    Phone(dashboard).tap("More").tap("Someone traded cards").tap("Bob")
    assert typing.tap("Enter", letters="UN").numbers(".held") == [8, 10, 10]


def test_a_letter_is_not_corrected_in_cards_that_were_retyped_meanwhile(dashboard):
    behind = Phone(dashboard.begin("F", "UM")).tap("Correct the letter M")
    Phone(dashboard).pen(turns(dashboard)[0].id).lay("LUM", "Cards laid…")
    assert "The game has just changed" in behind.tap("N").refusal


def test_words_are_checked_by_ottos_rules_during_otto(dashboard):
    dashboard.begin("ON-KA", game="otto")
    checked = Phone(dashboard).tap("Check a word").tap("Check", word="hwy", language="en")
    assert "HWY does not count" in checked.says()
    assert "WE does not count: in Otto, a word has at least 3 letters." in checked.look("/words/verdict?word=we").says()


def test_a_sheet_that_is_left_open_stops_the_timer_in_its_own_turn_only(dashboard):
    renew = Phone(dashboard.begin("F")).tap("Play").page.select_one("[data-holds-timer]")["data-holds-timer"]
    dashboard.post(renew or "/table/hold", holder="left open", hold="1")
    assert not dashboard.service.snapshot().timer.running
    Phone(dashboard).tap("Draw")
    dashboard.post(renew or "/table/hold", holder="left open", hold="1")
    assert dashboard.service.snapshot().timer.running


# A position that the rules cannot reach is asked about, never crowned


def test_more_cards_than_the_hand_win_nothing_until_the_table_has_answered(dashboard):
    phone = Phone(dashboard.begin("F", "ABCDEFGHIJ", rounds=1))
    phone.pen(turns(dashboard)[0].id).lay("ABCDEFGHIJK", "Cards laid…")
    assert "more cards than the hand" in phone.says("#prompts")
    assert "wins" not in phone.says("h1")
    assert (reported(dashboard)["finished"], reported(dashboard)["winners"]) == (False, [])
    assert phone.tap("Let it stand").tap("That’s right").says("h1") == "Ann wins!"


@pytest.mark.parametrize("counts", [[5, 2, 5], [0, 0, 5]])
def test_counts_without_exactly_one_empty_hand_are_asked_about(dashboard, counts):
    phone = ann_is_out(dashboard, rounds=1).tap("That’s right", count=counts)
    assert "Who went out?" in phone.says("#prompts")
    assert reported(dashboard)["winners"] == []
    assert phone.tap("That’s right", count=[5, 0, 5]).says("h1") == "Bob wins!"


def test_the_round_goes_on_when_nobody_went_out(dashboard):
    phone = ann_is_out(dashboard).tap("That’s right", count=[1, 4, 2]).tap("Nobody: the round goes on")
    assert (phone.says("h1"), phone.numbers(".held")) == ("B Bob’s turn", [1, 4, 2])


def test_the_rounds_cannot_be_fewer_than_have_begun(dashboard):
    phone = Phone(dashboard.begin("F", "UN", hand=2)).lay("F", "First card").lay("UN").lay("F", "First card")
    assert "Round 3 has begun" in phone.tap("More").tap("House rules").tap("Done", rounds=2).refusal
    assert "Round 3 of 3" in phone.tap("Done", rounds=3).says()


def test_who_comes_back_in_the_same_round_has_their_cards_their_seat_and_their_chance(dashboard):
    phone = Phone(dashboard.begin("F", "UNNIEST", rounds=1)).tap("More").tap("Someone leaves").tap("Ann")
    phone.tap("More").tap("Someone joins").tap("Done", player="ann")
    assert list(reported(dashboard)["rounds"][0]["hands"].items()) == [("Ann", 3), ("Bob", 10), ("Cy", 10)]
    assert phone.tap("Draw").tap("Draw").lay("EAM").tap("That’s right").says("h1") == "Ann wins!"


def test_overruling_an_otto_play_with_no_word_asks_which_was_meant(dashboard):
    phone = Phone(dashboard.begin("ZQ-KK", "XJ-VV@-2", game="otto")).tap("Challenge")
    assert "Which word did Ann mean?" in phone.says()
    phone.tap("Overrule: it counts")
    assert "Which word did Ann mean?" in phone.look().says("#prompts")
    phone.tap("Correct it").tap("Let it count", word="xjzq")
    assert (phone.numbers(".total"), phone.says("#prompts")) == ([4, 0, 0], "")


def test_the_pile_is_empty_only_on_a_second_tap(dashboard):
    phone = Phone(dashboard.begin("ON-KA", game="otto")).tap("The pile is empty")
    assert not reported(dashboard)["finished"]
    assert "50 cards are left" in phone.says()
    phone.tap("It is empty: end the game")
    assert reported(dashboard)["finished"]


def test_a_newcomer_who_empties_ottos_pile_is_asked_about(dashboard):
    phone = Phone(dashboard.begin("ON-KA", game="otto", deck=12)).tap("More").tap("Someone joins")
    assert "too few cards to deal Dee in" in phone.tap("Done", player="Dee").says("#prompts")
    assert not reported(dashboard)["finished"]
