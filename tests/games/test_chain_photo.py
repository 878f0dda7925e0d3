import pytest

from companion.games.wordspiel.camera import move_in_photo
from companion.rules.moves import Card, Start
from tests.support.folders import refused
from tests.support.games import Table
from vision.cards import FoundCard
from vision.layout import Arrangement


def entered(chain, photographed):
    table = Table("wordspiel", ["Ann", "Bob"])
    if chain:
        table.enter(Start(tuple(map(Card, chain))))
    cards = tuple(FoundCard(((letter.strip("_"), 0.9),), 50 * k, 0, 20, 0) for k, letter in enumerate(photographed))
    move = move_in_photo(table.game, Arrangement(cards, cards))
    return type(move).__name__, "".join(card.face for card in move.cards)


@pytest.mark.parametrize(
    ("chain", "photographed", "cards"),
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
def test_the_cards_beyond_the_logged_chain_are_the_play(chain, photographed, cards):
    assert entered(chain, photographed) == ("Play", cards)


def test_the_first_photograph_starts_the_round():
    assert entered("", "F") == ("Start", "F")


@pytest.mark.parametrize(
    ("chain", "photographed", "code"),
    [
        ("FUN", "", "session.photo_empty"),
        ("FUN", "FUN", "session.photo_nothing_new"),
        ("FUN", "NUF", "session.photo_nothing_new"),
        ("FUNITE", "QUARTZ", "session.photo_differs"),
        ("FUNITE", "FUNIT", "session.photo_nothing_new"),
        ("STEPRIESTRAND", "DOG", "session.photo_differs"),
        ("", "FUN", "wordspiel.photo_not_a_start"),
    ],
)
def test_a_photograph_that_does_not_follow_on_enters_nothing(chain, photographed, code):
    with refused(code):
        entered(chain, photographed)
