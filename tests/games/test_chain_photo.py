import pytest

from companion.rules.moves import Card, Start
from tests.support.folders import refused
from tests.support.games import Table
from tests.support.photographs import in_line, turn_in


def photographed(chain, letters):
    table = Table("wordspiel", ["Ann", "Bob"])
    if chain:
        table.enter(Start(tuple(map(Card, chain))))
    return turn_in(table.game, in_line(letters))


def entered(chain, letters):
    (move,) = photographed(chain, letters).moves
    return type(move).__name__, "".join(card.face for card in move.cards)


@pytest.mark.parametrize(
    ("chain", "letters", "cards"),
    [
        ("F", "FUN", "UN"),
        ("F", "NUF", "UN"),
        ("FUN", "ETINUF", "ITE"),
        ("STEPRIESTRAND", "STRANDOG", "OG"),
        ("STEPRIESTRAND", "ANDOG", "OG"),
        ("STEPRIEST", "STEPR_ESTRAND", "RAND"),
        ("STEPRIEST", "STEPRESTRAND", "RAND"),
        ("FUNITE", "FUNITFN", "N"),
        ("FUN", "FUNI_E", "I_E"),
        ("BAN", "BANANA", "ANA"),
        ("N", "NOON", "OON"),
    ],
)
def test_the_cards_beyond_the_logged_chain_are_the_play(chain, letters, cards):
    assert entered(chain, letters) == ("Play", cards)


def test_the_first_photograph_starts_the_round():
    assert entered("", "F") == ("Start", "F")


@pytest.mark.parametrize(
    ("chain", "letters", "code"),
    [
        ("FUN", "", "session.photo_empty"),
        ("FUNITE", "QUARTZ", "session.photo_differs"),
        ("STEPRIESTRAND", "DOG", "session.photo_differs"),
        ("", "FUN", "wordspiel.photo_not_a_start"),
    ],
)
def test_a_photograph_that_does_not_follow_on_enters_nothing(chain, letters, code):
    with refused(code):
        entered(chain, letters)


@pytest.mark.parametrize(("chain", "letters"), [("FUN", "FUN"), ("FUN", "NUF"), ("FUNITE", "FUNIT")])
def test_a_photograph_of_the_logged_chain_has_no_move(chain, letters):
    assert photographed(chain, letters).moves == ()


def test_more_cards_than_a_turn_usually_lays_are_doubted():
    assert [photographed("TAXI", "TAXI" + cards).doubted for cards in ("S", "SKSIZE")] == [False, True]
