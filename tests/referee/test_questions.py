"""Which question is worth asking, given some accounts of a round."""

import pytest

from companion.games.wordspiel.model import WordSpielModel
from companion.referee.accounts import Account
from companion.referee.outlook import Outlook
from companion.referee.questions import Questions
from companion.rules.judging import judge_for
from companion.rules.setup import new_header

PLAYERS = ("Ann", "Bob", "Cy")


def asked(*accounts, may_settle=False, silence=0):
    """Each account is its weight, whose turn it is, and the hands."""
    header = new_header("wordspiel", PLAYERS)
    made = [Account(weight, seat, hands, (0, 0, 0), 50, (None,) * 3, 0) for weight, seat, hands in accounts]
    questions = Questions(
        Outlook(made, knows_seats=True), WordSpielModel(header, judge_for(header)), PLAYERS, may_settle
    )
    question = questions.after(silence, is_final=False)
    return question and (question.ask.value, question.shown)


@pytest.mark.parametrize(
    ("accounts", "question"),
    [
        ([(6, 0, (5, 4, 3)), (4, 0, (5, 5, 3))], ("hands", {"Bob": 4})),
        ([(6, 0, (5, 4, 3)), (4, 1, (6, 4, 3))], ("turn", "Ann")),
        ([(9, 0, (5, 4, 3)), (1, 0, (5, 5, 3))], None),
        ([(6, 0, (5, 4, 3)), (4, 1, (5, 4, 3))], None),
        ([(9, 0, (5, 4, 0))], ("hands", {"Ann": 5, "Bob": 4, "Cy": 0})),
    ],
)
def test_the_cheapest_question_that_settles_the_counts_is_asked(accounts, question):
    assert asked(*accounts) == question


def test_more_doubt_is_borne_while_the_next_turn_may_settle_it():
    accounts = (7, 0, (5, 4, 3)), (3, 1, (6, 4, 3))
    assert [asked(*accounts, may_settle=may) for may in (False, True)] == [("turn", "Ann"), None]


def test_a_long_silence_makes_a_small_chance_that_somebody_is_out_worth_asking():
    accounts = (9, 0, (5, 4, 1)), (1, 0, (5, 4, 0))
    assert [asked(*accounts, silence=seconds) for seconds in (5, 20)] == [None, ("hands", {"Cy": 1})]
