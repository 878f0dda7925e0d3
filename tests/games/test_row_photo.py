import pytest

from companion.rules.moves import Clear, Play, Start
from tests.support.folders import refused
from tests.support.games import Table
from tests.support.photographs import in_line, row_of, turn_in


def after(*photographs):
    table = Table("otto")
    for cards in photographs:
        found = turn_in(table.game, row_of(cards))
        for move in found.moves:
            table.enter(move)
    return table.game, found


def test_photographs_enter_the_cards():
    game, _ = after("BL-AS", "BL-AS OD-OW2@-2", "BL-AS OD-OW2@-2 UG-ER@0 NG-WE@4")
    assert [(step.word.text, step.points) for step in game.steps[1:]] == [("BLOW", 8), ("GOWN", 16)]


def test_one_plain_card_is_not_doubted_and_two_turns_in_one_photograph_are():
    assert not after("AN-ED", "AN-ED PL-ET@-2")[1].doubted
    assert after("AN-ED", "AN-ED PL-ET@-2 SO-QQ@4")[1].doubted


def test_a_first_photograph_that_comes_a_turn_late_has_that_turn():
    game, found = after("BL-AS OD-OW2@-2")
    assert [type(move) for move in found.moves] == [Start, Play] and found.doubted
    assert (game.last_turn.word.text, game.last_turn.points) == ("BLOW", 8)


def test_a_row_that_was_cleared_meanwhile_is_cleared_first():
    long_row = "AN-ED QU-IZ@6 BL-AS@12"
    game, found = after("AN-ED", "AN-ED QU-IZ@6", long_row, "BL-AS OD-OW2@-2")
    assert [type(move) for move in found.moves] == [Clear, Play] and game.last_turn.word.text == "BLOW"


def test_the_same_row_again_has_no_move():
    assert after("BL-AS", "BL-AS")[1].moves == ()


@pytest.mark.parametrize(("seen", "code"), [(in_line(""), "empty"), (row_of("QU-IZ XY-JK@2"), "differs")])
def test_a_photograph_of_no_such_row_says_why(seen, code):
    with refused(f"session.photo_{code}"):
        turn_in(after("BL-AS")[0], seen)


def test_a_mark_that_two_photographs_disagree_on_makes_the_turn_doubted():
    assert after("AN2-ED", "AN-ED PL-ET@-2")[1].doubted
