"""What a correction does to its own turn and to the later ones."""

from dataclasses import replace

import pytest

from companion.errors import BadInput
from companion.rules.commands import (
    Amend,
    ChangeHouseRules,
    Misfit,
    NameWord,
    Redo,
    Remove,
    Reseat,
    SetCard,
    SetPlayer,
    Undo,
)
from companion.rules.errors import IllegalMove
from companion.rules.judging import judge_for
from companion.rules.moves import Challenge, Confirm, Count, Draw, Flip, Join, Out, Place, Play, Start
from tests.support.games import Table
from tests.support.score_sheets import CAMERA, reported, seen, words


@pytest.fixture
def table():
    table = Table()
    table.start("C", id="start", **CAMERA)
    return table


def test_a_word_that_a_person_settled_survives_a_correction(table):
    table.play("AR")
    table.do(NameWord(table.play("E"), "ARE"))
    table.do(SetCard("start", 0, "B"))
    assert words(table) == ["BAR", "ARE"]


def test_a_named_word_lapses_when_the_cards_no_longer_spell_it(table):
    table.play("AR", named="CAR")
    table.do(SetCard("start", 0, "B"))
    assert (words(table), table.game.flagged) == (["BAR"], ())


def test_an_overruling_lasts_while_its_word_does(table):
    table.play("AT")
    play = table.play("ZX")
    table.do(NameWord(play, "TZX", accepted=True))
    table.do(SetCard("start", 0, "B"))
    assert table.find(play).valid
    table.do(SetCard(play, 1, "Q"))
    assert not table.find(play).valid


def test_a_newer_word_list_changes_no_verdict_that_a_correction_does_not_touch(table):
    table.play("AP")
    table.play("IG")
    table.judge = judge_for(table.game.header, banned=["PIG"])
    table.do(SetCard("start", 0, "M"))
    assert words(table) == ["MAP", "PIG"]


def test_a_turn_that_was_seen_is_flagged_until_the_missed_turn_is_inserted(table):
    table.play("AT")
    draw = table.enter(Draw())
    last = table.play("S", **CAMERA)
    table.do(Remove(draw))
    assert ([step.id for step in table.game.flagged], table.sequence) == ([last], "CATS")
    table.enter(Flip("", table.cards("I")), before=last)
    assert (table.game.flagged, table.sequence, table.find(last).word.text[-2:]) == ((), "CATIS", "IS")


def test_the_player_and_the_action_can_be_corrected(table):
    turn = table.play("A", **CAMERA)
    table.do(Amend(turn, Flip("", table.cards("A"))))
    assert table.hands == [10, 10, 10]
    table.do(Amend(turn, Draw()))
    table.do(SetPlayer(turn, "kim"))
    assert (table.hands, table.sequence, table.game.position.turn) == ([10, 10, 11], "C", "Ida")


def test_editing_or_removing_a_challenge_keeps_the_later_turns(table):
    table.play("AT")
    challenge = table.enter(Challenge("Jo", stands=False))
    table.play("OW")
    assert words(table) == ["CAT", "COW"]
    table.do(Amend(challenge, Challenge("Jo", stands=True)))
    assert (table.sequence, table.hands, words(table)) == ("CATOW", [8, 8, 10], ["CAT", "TOW"])
    table.do(Undo())
    table.do(Remove(challenge))
    assert (table.sequence, reported(table, 0)["valid"]) == ("CATOW", True)


def test_a_play_takes_its_challenge_with_it(table):
    play = table.play("ZX")
    table.enter(Challenge("Jo"))
    table.do(Amend(play, Draw()))
    assert (len(table.game.steps), table.hands) == (2, [11, 10, 10])
    table.do(Undo())
    table.do(Remove(play))
    assert (len(table.game.steps), table.hands) == (1, [10, 10, 10])


def test_counts_that_a_person_gave_outlast_a_correction_of_an_earlier_turn(table):
    draw = table.enter(Draw())
    table.enter(Out("Jo"))
    table.enter(Confirm((("Ida", 13),)))
    table.do(Remove(draw))
    assert table.game.scores == {"Ida": 13, "Jo": 0, "Kim": 10}


def test_a_correction_cannot_orphan_turns(table):
    join = table.enter(Join("Lou"))
    table.enter(Count((("Lou", 3),)))
    for entry in ("start", join):
        with pytest.raises(IllegalMove):
            table.do(Remove(entry))


def test_house_rules_can_change_during_the_game(table):
    table.do(ChangeHouseRules(replace(table.game.header.house, hints=True, hand=7)))
    assert (table.game.header.house.hints, table.hands) == (True, [7, 7, 7])


def test_a_second_reach_extends_the_turn_and_one_undo_takes_it_back(table):
    table.enter(Play("", seen("A")), id="one", at=1.0, **CAMERA)
    table.do(Amend("one", Play("", seen("AT")), at=3.0, **CAMERA))
    table.do(Amend("one", Play("", tuple(replace(card, place=Place(9, 9)) for card in seen("AT"))), at=8.0, **CAMERA))
    assert (reported(table, 0)["at"], words(table), table.hands) == (3.0, ["CAT"], [8, 10, 10])
    table.do(Undo())
    assert table.sequence == "C"
    table.do(Redo())
    assert table.sequence == "CAT"


def test_a_fallen_play_is_shown_as_it_finally_stands_when_it_falls(table):
    table.play("ZX", at=1.0, **CAMERA)
    table.enter(Challenge(stands=False), at=9.0, **CAMERA)
    assert reported(table, 0) | {"cards": ""} == {
        **{"player": "Ida", "action": "play", "cards": "", "word": None},
        **{"valid": False, "withdrawn": True, "at": 9.0},
    }


def test_more_cards_than_the_hand_are_flagged_when_seen(table):
    play = table.play("ABCDEFGHIJK", misfit=Misfit.FLAG, **CAMERA)
    assert (table.find(play).fault.code, table.hands[0]) == ("games.too_many_cards", 0)


def test_a_new_move_ends_what_could_be_redone(table):
    table.enter(Draw())
    table.do(Undo())
    table.play("AT")
    assert table.do(Redo()) == ()


def test_a_turn_that_a_person_gave_to_a_player_does_not_move_with_the_seats(table):
    play = table.play("AT", "Ida", **CAMERA)
    table.do(SetPlayer(play, "Ida"))
    table.do(Reseat(("Jo", "Kim", "Ida")))
    assert table.find(play).player == "Ida"


def test_naming_the_word_asks_the_judge_of_now(table):
    play = table.play("AT")
    table.judge = judge_for(table.game.header, banned=["CAT"])
    table.do(NameWord(play, "CAT"))
    assert not table.find(play).valid


def test_naming_another_word_settles_the_challenge_again(table):
    table.play("AT")
    play = table.play("O")
    table.enter(Challenge("Kim"))
    assert (table.find(play).word.text, table.hands) == ("TO", [8, 9, 10])
    table.do(NameWord(play, "CATO"))
    assert (table.sequence, table.hands) == ("CAT", [8, 11, 10])
    table.do(NameWord(play, "CATO", accepted=True))
    assert (table.sequence, table.hands) == ("CATO", [8, 9, 10])


def test_a_challenger_stays_when_the_turns_move_on_unless_the_play_is_now_theirs(table):
    play = table.play("AT")
    challenge = table.enter(Challenge("Kim"))
    table.enter(Draw(), before=play)
    assert (table.find(play).player, table.find(challenge).player) == ("Jo", "Kim")
    table.enter(Draw(), before=play)
    assert (table.find(play).player, table.find(challenge).player, table.game.flagged) == ("Kim", "", ())


def test_retyped_cards_keep_the_places_of_those_that_stay(table):
    play = table.enter(Play("", seen("AXT")), **CAMERA)
    table.do(Amend(play, Play("", table.cards("AT"))))
    assert [card.place.x for card in table.find(play).cards] == [0, 2]
    assert table.do(Amend(play, Play("Ida", seen("AXT")), **CAMERA)) == ()


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Amend("start", Draw()), "cannot_become"),
        (Amend("play", Challenge()), "cannot_become"),
        (SetPlayer("count", "Ida"), "cannot_become"),
        (SetCard("play", 2, "A"), "no_such_card"),
        (SetCard("play", -1, "A"), "no_such_card"),
        (SetCard("count", 0, "A"), "no_such_card"),
        (SetCard("play", 0, "AB"), "one_card"),
        (NameWord("start", "CAT"), "not_a_play"),
        (NameWord("play", "DOG"), "not_in_chain"),
        (Reseat(("Ida", "Jo")), "other_players"),
        (Remove("nothing"), "no_such_entry"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused_with_its_cause(table, command, code):
    table.play("AT", id="play")
    table.enter(Count((("Jo", 9),)), id="count")
    with pytest.raises(BadInput, match=code):
        table.do(command)


@pytest.mark.parametrize(("laid", "letter", "hands"), [("AZ", "T", [8, 10, 10]), ("AT", "Z", [11, 10, 10])])
def test_a_challenge_that_the_judge_settled_is_settled_again_when_a_letter_is_corrected(table, laid, letter, hands):
    play = table.play(laid)
    table.enter(Challenge("Jo"))
    table.do(SetCard(play, 1, letter))
    assert table.hands == hands


def test_a_missed_challenge_is_entered_before_the_next_turn_but_only_once(table):
    table.play("ZX")
    later = table.enter(Draw())
    table.enter(Challenge("Kim"), before=later)
    assert (table.sequence, table.hands) == ("C", [11, 11, 10])
    with pytest.raises(IllegalMove, match="nothing_to_challenge"):
        table.enter(Challenge("Jo"), before=table.game.steps[2].id)


def test_an_agreed_round_stays_agreed_through_a_correction_that_changes_no_count(table):
    play = table.play("AT")
    table.enter(Confirm())
    table.do(SetCard(play, 1, "R"))
    assert (table.sequence, table.game.position.confirmed) == ("CAR", True)


@pytest.mark.parametrize(("set_by_a_person", "first"), [(False, "Ida"), (True, "Jo")])
def test_the_next_rounds_first_player_follows_a_corrected_deal_unless_a_person_set_it(table, set_by_a_person, first):
    table.enter(Confirm())
    second = table.enter(Start(seen("G"), "Kim" if set_by_a_person else "Jo"), **CAMERA)
    if set_by_a_person:
        table.do(SetPlayer(second, "Jo"))
    table.do(SetPlayer("start", "Kim"))
    assert table.game.position.turn == first


def test_a_card_that_a_person_adds_has_no_place(table):
    play = table.enter(Play("", seen("AT")), **CAMERA)
    table.do(Amend(play, Play("", table.cards("ART"))))
    assert [card.place and card.place.x for card in table.find(play).cards] == [0, None, 1]
