"""Where the camera and a person both have a say about an entry."""

import pytest

from companion.rules.commands import (
    Amend,
    Enter,
    Misfit,
    NameWord,
    Remove,
    Reseat,
    SetCard,
    SetPlayer,
    Undo,
)
from companion.rules.events import Source
from companion.rules.moves import Card, Challenge, Confirm, Draw, Flip, Place, Play, Start
from tests.support.games import Table
from tests.support.score_sheets import CAMERA, reported, seen, words


@pytest.fixture
def table():
    table = Table()
    table.start("C", id="start", **CAMERA)
    return table


def test_a_corrected_letter_gives_later_plays_fresh_verdicts_and_keeps_what_the_camera_read(table):
    table.enter(Play("", seen("AZ")), id="one", **CAMERA)
    table.play("CH")
    table.do(SetCard("one", 1, "t"))
    assert words(table) == ["CAT", "CATCH"]
    assert table.restarted().find("one").cards[1] == Card("T", place=Place(1, 0), read="Z")
    table.do(SetCard("start", 0, "M"))
    assert words(table) == ["MAT", "MATCH"]


def test_cards_that_the_camera_saw_go_back_stay_back_when_a_letter_is_corrected(table):
    play = table.play("AZ", **CAMERA)
    table.enter(Challenge(stands=False), **CAMERA)
    table.do(SetCard(play, 1, "T"))
    assert (table.sequence, table.hands) == ("C", [11, 10, 10])


def test_the_camera_does_not_move_back_the_turns_that_a_missed_one_moved_on(table):
    play = table.play("AT", "Ida", **CAMERA)
    table.enter(Draw(), before=play)
    table.do(Amend(play, Play("Ida", seen("ATS")), **CAMERA))
    assert (table.hands, table.game.flagged) == ([11, 7, 10], ())


def test_reordering_the_seats_moves_the_cameras_turns_with_them(table):
    table.play("AT", "Ida", **CAMERA)
    table.do(Reseat(("Jo", "Kim", "Ida")))
    assert (reported(table, 0)["player"], table.game.position.turn, table.game.flagged) == ("Jo", "Kim", ())
    table.do(Undo())
    assert (reported(table, 0)["player"], table.game.position.turn) == ("Ida", "Jo")


def test_the_camera_may_extend_a_corrected_turn_but_not_undo_the_correction(table):
    table.enter(Play("", seen("V")), id="one", **CAMERA)
    table.do(SetCard("one", 0, "A"))
    table.do(SetPlayer("one", "Ida"))
    table.do(Amend("one", Play("Jo", seen("VT")), **CAMERA))
    assert (table.sequence, table.hands) == ("CAT", [8, 10, 10])
    assert table.do(Amend("one", Draw(), **CAMERA)) == ()
    assert table.do(Remove("one", **CAMERA)) == ()


def test_a_tapped_turn_only_gets_its_places_from_the_camera(table):
    play = table.play("AT")
    table.do(Amend(play, Play("Jo", seen("AI")), **CAMERA))
    assert table.find(play).move == Play("Ida", (seen("A")[0], Card("T", place=Place(1, 0), read="I")))
    assert table.do(Amend(play, Play("Ida", seen("ATS")), **CAMERA)) == ()


@pytest.mark.parametrize("removal", [Undo(), Remove("one")])
def test_the_camera_does_not_bring_back_what_a_person_removed(table, removal):
    table.play("AT", id="one", **CAMERA)
    table.do(removal)
    assert table.do(Enter(Play("", seen("AT")), id="one", **CAMERA)) == ()
    assert table.do(Amend("one", Play("", seen("ATS")), **CAMERA)) == ()
    assert [entry.id for entry in table.game.dismissed] == ["one"]


def test_the_camera_adds_nothing_to_a_tapped_challenge_or_to_confirmed_counts(table):
    table.play("ZX", **CAMERA)
    table.enter(Challenge("Jo"))
    assert table.do(Enter(Challenge(stands=False), **CAMERA)) == ()
    table.enter(Confirm())
    assert table.do(Enter(Draw("Jo"), misfit=Misfit.FLAG, **CAMERA)) == ()


def test_the_cameras_count_of_the_leftover_cards_stays_with_its_seat(table):
    table.enter(Confirm((("Ida", 0), ("Jo", 4), ("Kim", 7))), **CAMERA)
    table.do(Reseat(("Jo", "Kim", "Ida")))
    assert table.game.scores == {"Jo": 0, "Kim": 4, "Ida": 7}


def test_a_turn_that_was_let_stand_is_flagged_again_when_a_person_changes_it_but_not_when_the_camera_does(table):
    play = table.play("AT", "Jo", misfit=Misfit.ALLOW, **CAMERA)
    table.do(Amend(play, Play("Jo", seen("ATS")), **CAMERA))
    assert table.find(play).fault is None
    table.do(SetPlayer(play, "Kim"))
    assert table.find(play).fault.code == "games.out_of_turn"


def test_the_camera_names_a_word_only_where_no_person_has(table):
    table.play("AR", **CAMERA)
    play = table.play("E", **CAMERA)
    table.do(NameWord(play, "ARE", **CAMERA))
    assert (words(table)[1], table.find(play).entry.by_person) == ("ARE", False)
    table.do(NameWord(play, "CARE"))
    assert table.do(NameWord(play, "ARE", **CAMERA)) == ()
    assert table.do(NameWord(table.play("S"), "CARES", **CAMERA)) == ()


@pytest.mark.parametrize(("named", "accepted"), [("CAZ", None), ("", True)])
def test_a_persons_word_or_verdict_outlasts_the_cameras_second_thoughts(table, named, accepted):
    play = table.play("AZ", **CAMERA)
    table.do(NameWord(play, named, accepted))
    table.do(Amend(play, Play("Ida", seen("AZ"), accepted=False), **CAMERA))
    assert table.find(play).move == Play("Ida", seen("AZ"), named, accepted)


def test_the_camera_may_change_its_own_verdict(table):
    play = table.play("AT", **CAMERA)
    table.do(Amend(play, Play("Ida", seen("AT"), accepted=False), **CAMERA))
    assert not table.find(play).valid


def test_the_camera_removes_its_own_turn_but_not_once_a_person_has_challenged_it(table):
    table.do(Remove(table.play("ZX", **CAMERA), **CAMERA))
    assert len(table.game.steps) == 1
    play = table.play("AT", **CAMERA)
    table.enter(Challenge("Jo"))
    assert table.do(Remove(play, **CAMERA)) == ()


def test_the_camera_keeps_the_first_player_that_a_person_gave_to_a_start(table):
    table.do(SetPlayer("start", "Kim"))
    table.do(Amend("start", Start(seen("G"), "Jo"), **CAMERA))
    assert (table.sequence, table.game.position.turn) == ("G", "Kim")


def test_the_camera_may_change_the_action_of_a_turn_of_which_a_person_set_only_the_player(table):
    turn = table.enter(Draw("Ida"), **CAMERA)
    table.do(SetPlayer(turn, "Ida"))
    table.do(Amend(turn, Flip("Jo", seen("K")), **CAMERA))
    assert table.find(turn).move == Flip("Ida", seen("K"))


@pytest.mark.parametrize(("source", "sequence"), [(Source.PERSON, "CAT"), (Source.CAMERA, "CAR")])
def test_the_camera_reads_challenged_cards_again_only_if_no_person_gave_the_verdict(table, source, sequence):
    play = table.play("AT", **CAMERA)
    table.enter(Challenge("Jo"), source=source)
    table.do(Amend(play, Play("Ida", seen("AR")), **CAMERA))
    assert table.sequence == sequence


def test_one_undo_takes_back_all_the_cameras_second_thoughts_about_an_earlier_turn(table):
    play = table.play("AT", **CAMERA)
    table.enter(Draw())
    for letters in ("AR", "AB"):
        table.do(Amend(play, Play("Ida", seen(letters)), **CAMERA))
    table.do(Undo())
    assert (table.sequence, table.hands) == ("CAT", [8, 11, 10])
