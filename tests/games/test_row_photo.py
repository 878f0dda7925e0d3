import numpy as np
import pytest

from companion.errors import BadInput
from companion.games.otto.camera import move_in_photo
from companion.games.otto.row import parse_cards, showing
from companion.rules.moves import Start
from tests.support.games import Table
from vision.cards import FoundCard
from vision.layout import Arrangement


def photo(text):
    row = showing(parse_cards(text))
    slots = np.arange(min(row), max(row) + 1)
    order = tuple(
        FoundCard(((row[slot].character, 0.99),), 20.0 * slot, 0, 18, 0) if slot in row else None for slot in slots
    )
    return Arrangement(tuple(filter(None, order)), order, tuple(row[n].mark if n in row else 1 for n in slots))


def test_photographs_enter_the_cards():
    table = Table("otto")
    start = move_in_photo(table.game, photo("BL-AS"))
    assert isinstance(start, Start)
    table.enter(start)
    table.enter(move_in_photo(table.game, photo("BL-AS OD-OW2@-2")))
    table.enter(move_in_photo(table.game, photo("BL-AS OD-OW2@-2 UG-ER@0 NG-WE@4")))
    assert [(step.word.text, step.points) for step in table.game.steps[1:]] == [("BLOW", 8), ("GOWN", 16)]


@pytest.mark.parametrize(
    ("arrangement", "code"),
    [(Arrangement(), "photo_empty"), (photo("BL-AS"), "photo_nothing_new"), (photo("QU-IZ XY-JK@2"), "photo_differs")],
)
def test_a_photograph_with_no_play_says_why(arrangement, code):
    table = Table("otto")
    table.start("BL-AS")
    with pytest.raises(BadInput, match=code):
        move_in_photo(table.game, arrangement)
