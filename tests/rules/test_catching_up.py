import pytest

from companion.errors import BadInput
from companion.rules.commands import Amend, CatchUp, Lift, Merge, Recount, Split, Tally
from companion.rules.events import Source
from companion.rules.moves import Challenge, Confirm, Count, Draw, Finish, Out, Play, Trade
from tests.support.games import Table, typed


@pytest.fixture
def table():
    table = Table()
    table.start("C")
    return table


@pytest.fixture
def otto():
    table = Table("otto")
    table.start("AN-ED")
    return table


def turns(table):
    return [(turn.player, table.game.rules.write_cards(turn.cards)) for turn in table.game.rounds[-1].turns]


def test_a_play_is_split_at_each_cut_and_every_part_is_judged(table):
    play = table.play("ATCHY", source=Source.CAMERA, doubted=True)
    table.do(Split(play, (4, 2)))
    assert turns(table) == [("Ida", "AT"), ("Jo", "CH"), ("Kim", "Y")]
    assert [turn.word.text for turn in table.game.rounds[0].turns] == ["CAT", "CATCH", "CATCHY"]
    assert not table.game.provisional
    assert table.do(Amend(play, Play("Ida", table.cards("ATCHY")), source=Source.CAMERA)) == ()


@pytest.mark.parametrize("cuts", [(), (0,), (2,), (1, 2)])
def test_a_cut_lies_between_two_cards(table, cuts):
    with pytest.raises(BadInput, match="no_cut"):
        table.do(Split(table.play("AT"), cuts))


def test_two_plays_are_joined_across_a_trade_and_the_later_turns_move_up(table):
    first = table.play("A")
    table.enter(Trade("Kim"))
    table.play("T")
    table.play("S", source=Source.CAMERA)
    table.do(Merge(first))
    assert (turns(table), table.hands) == ([("Ida", "AT"), ("Jo", "S")], [8, 9, 10])


@pytest.mark.parametrize("between", [Draw(), Challenge(stands=True)])
def test_plays_with_a_turn_or_a_challenge_between_them_are_not_joined(table, between):
    first = table.play("AT")
    table.enter(between)
    last = table.play("S")
    for play in (first, last):
        with pytest.raises(BadInput, match="no_next_play"):
            table.do(Merge(play))


def test_lifted_cards_come_on_top_of_a_count_that_was_given_since(table):
    play = table.play("AT")
    table.enter(Count((("Ida", 5), ("Jo", 7))))
    table.do(Lift(play))
    assert (table.sequence, table.hands, table.game.position.turn) == ("C", [7, 7, 10], "Ida")


def test_only_the_open_play_is_lifted_and_it_leaves_nothing(table):
    first, second = table.play("AT"), table.play("S")
    with pytest.raises(BadInput, match="stale"):
        table.do(Lift(first))
    table.do(Lift(second))
    assert table.game.steps[-1].id == first


def test_counts_join_one_entry_and_an_agreed_round_stays_agreed(table):
    table.enter(Out("Ida"))
    table.do(Recount((("Jo", 4),), agreed=False))
    table.enter(Trade("Kim"))
    table.do(Recount((("Kim", 6),), agreed=False))
    assert (table.hands, table.game.position.confirmed) == ([0, 4, 6], False)
    table.do(Recount((("Ida", 0),)))
    table.do(Recount((("Jo", 5),), agreed=False))
    assert (table.hands, table.game.position.confirmed) == ([0, 5, 6], True)
    assert [step.action for step in table.game.steps] == ["start", "out", "confirm", "trade"]


def test_a_person_recounts_an_earlier_round_over_the_cameras_count(table):
    table.enter(Confirm((("Ida", 0), ("Jo", 4), ("Kim", 7))), source=Source.CAMERA)
    table.do(Recount((("Jo", 3),), before=table.start("B")))
    assert (table.game.scores, table.hands) == ({"Ida": 0, "Jo": 3, "Kim": 7}, [10, 10, 10])


def test_a_chain_catches_up_with_its_cards_its_hands_and_its_turn(table):
    table.do(CatchUp("Kim", (("Ida", 9), ("Jo", 8)), table.cards("ATS")))
    assert (table.sequence, table.hands, table.game.position.turn) == ("CATS", [9, 8, 10], "Kim")
    assert (table.game.rounds[0].turns, table.game.provisional) == ((), False)


@pytest.mark.parametrize(
    ("turn", "points", "scores", "doubted"),
    [
        ("Kim", (12, 0), [12, 0, 0], []),
        ("Kim", (12,), [12, 0, 0], [("Jo", "pass")]),
        ("Kim", (), [0, 0, 0], [("Ida", "pass"), ("Jo", "pass")]),
        ("", (), [0, 0, 0], [("", "count")]),
    ],
)
def test_missed_otto_turns_are_doubted_unless_their_points_are_given(otto, turn, points, scores, doubted):
    otto.do(CatchUp(turn, (), points=points))
    assert (list(otto.game.scores.values()), otto.game.position.turn) == (scores, turn or "Ida")
    assert [(step.player, step.action) for step in otto.game.unsettled] == doubted


@pytest.mark.parametrize("ending", [Confirm((("Ida", 0),)), Finish()])
def test_nothing_catches_up_with_a_round_that_is_settled(table, ending):
    table.enter(ending)
    with pytest.raises(BadInput, match="round_over"):
        table.do(CatchUp("Jo", ()))


def test_bare_numbers_are_a_whole_round_of_wordspiel():
    table = Table()
    for points in ((("Ida", 0), ("Jo", 2), ("Kim", 3)), (("Ida", 4), ("Jo", 0), ("Kim", 1))):
        table.do(Tally(points))
    assert (table.game.scores, len(table.game.rounds)) == ({"Ida": 4, "Jo": 2, "Kim": 4}, 2)
    with pytest.raises(BadInput, match="no_counts"):
        table.do(Tally(()))


def test_bare_numbers_are_turns_of_otto_and_use_up_the_pile_as_cards_do():
    table = Table("otto", ["Ida", "Jo"])
    table.do(Tally((("Ida", 12),)))
    table.do(Tally((("Jo", 0),)))
    with_cards = typed("game otto / players Ida, Jo / start AN-ED / Ida play PL2-ET@-2 / Jo pass")
    assert (table.game.scores, table.game.position.pile) == (with_cards.scores, with_cards.position.pile)
    assert table.hands == [3, 4]
