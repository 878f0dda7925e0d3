"""What must hold in every game, tried on seeded random ones."""

import pytest

from companion.games import catalog
from companion.rules.commands import Redo, Undo
from companion.rules.moves import Trade
from companion.rules.record.writing import write_record
from companion.rules.report import report
from tests.support.games import RandomTable, typed

SEEDS = range(25)
each_game = pytest.mark.parametrize("game", catalog.NAMES)


class NoJudge:
    def __getattr__(self, name):
        raise AssertionError("the judge was asked")


def untimed(game):
    result = report(game)
    for played in result["rounds"]:
        for turn in played["turns"]:
            turn.pop("at", None)
    return result


def turns_of(game):
    return [turn for played in game.rounds for turn in played.turns]


def played(game, seed, steps=70):
    table = RandomTable(game, seed)
    for _ in range(steps):
        table.step()
    return table


@each_game
def test_cards_are_conserved(game):
    for seed in SEEDS[:10]:
        table = RandomTable(game, seed, fair=True)
        for _ in range(80):
            table.step()
            position = table.game.position
            traded = sum(position.traded.values())
            aside = traded if Trade in table.game.rules.moves else position.cleared
            if position.round:
                in_all = sum(position.hands.values()) + len(position.table) + position.pile + aside
                assert in_all == table.game.header.house.deck, seed
        assert table.game.steps
        assert all(step.fault.asks for step in table.game.flagged)


@each_game
def test_the_stored_log_replays_to_the_live_state_after_every_command(game):
    for seed in SEEDS[:3]:
        table = RandomTable(game, seed)
        for _ in range(50):
            if table.step():
                assert table.restarted() == table.game, seed


@each_game
def test_a_record_round_trips_without_the_judge(game):
    for seed in SEEDS:
        original = played(game, seed).game
        text = write_record(original)
        again = typed(text, judge_of=lambda header: NoJudge())
        assert untimed(again) == untimed(original), (seed, text)
        assert again.header == original.header
        assert [turn.entry.ruling for turn in turns_of(again)] == [turn.entry.ruling for turn in turns_of(original)]


@each_game
def test_undo_goes_back_to_the_empty_sheet_and_redo_comes_back(game):
    for seed in SEEDS[:8]:
        table = played(game, seed)
        live, levels = table.game, len(table.game.undo)
        for _ in range(levels):
            table.do(Undo())
        assert (table.game.header, table.game.steps) == (table.first_header, ())
        for _ in range(levels):
            table.do(Redo())
        assert (table.game.header, table.game.steps) == (live.header, live.steps)
