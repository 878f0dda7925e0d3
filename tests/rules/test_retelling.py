import pytest

from companion.rules.commands import Retell, Undo
from tests.support.folders import refused
from tests.support.games import Table


def played(*plays):
    table = Table("wordspiel", ["Ann", "Bob", "Cy"])
    table.start("F")
    for cards in plays:
        table.play(cards) if cards else table.enter(table.game.rules.idle_turn())
    return table


def sheet(table):
    turns = table.game.rounds[-1].turns
    return " ".join(f"{turn.player[0]}:{''.join(card.face for card in turn.cards)}" for turn in turns)


@pytest.mark.parametrize(
    ("plays", "said", "after"),
    [
        (["UNI", "TE"], {"player": "Bob", "word": "unite"}, "A:UN B:ITE"),
        (["U", "NITE"], {"player": "Bob", "word": "UNITE"}, "A:UN B:ITE"),
        (["UNITE"], {"player": "Bob", "word": "UNITE"}, "A:UN B:ITE"),
        (["UN", "NY"], {"player": "Ann", "word": "FUNNY"}, "A:UNNY"),
        (["UN", "I", "TE"], {"player": "Bob", "count": 3}, "A:UN B:ITE"),
        (["UN", "ITE"], {"player": "Cy"}, "A:UN B: C:ITE"),
        (["UN", "", "ITE"], {"player": "Bob"}, "A:UN B:ITE"),
        (["", "UNITE"], {"player": "Bob", "count": 3}, "A:UN B:ITE"),
    ],
)
def test_saying_who_played_what_moves_the_cards_in_one_step(plays, said, after):
    table = played(*plays)
    before = sheet(table)
    table.do(Retell(table.game.last_turn.id, **said))
    assert (sheet(table), table.game.flagged) == (after, ())
    assert all(turn.valid for turn in table.game.rounds[-1].turns if turn.cards)
    table.do(Undo())
    assert sheet(table) == before


@pytest.mark.parametrize(
    ("turn", "said", "code"),
    [
        (-1, {"word": "TOAD"}, "wordspiel.not_in_chain"),
        (-1, {"count": 6}, "games.no_cut"),
        (-1, {"count": 0}, "games.no_cut"),
        (-2, {}, "games.stale"),
    ],
)
def test_what_the_cards_do_not_allow_is_refused(turn, said, code):
    table = played("UN", "ITE")
    with refused(code):
        table.do(Retell(table.game.steps[turn].id, "Bob", **said))
