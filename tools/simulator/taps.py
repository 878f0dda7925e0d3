"""A WordSpiel game played by taps: each as its command, with the events that the rules make of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from companion.rules.commands import Command, Enter, Redo, Undo
from companion.rules.decide import decide
from companion.rules.events import Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.judging import judge_for
from companion.rules.moves import Card, Challenge, Confirm, Draw, Flip, Play, Start
from companion.rules.state import Game
from tools.simulator.films.plans import Turn, plan_round

UNDO_CHANCE = 0.08


@dataclass(frozen=True)
class Tap:
    command: Command
    events: tuple[Event, ...]


def tapped_game(header: Header, seed: int) -> Iterator[tuple[Tap, Game]]:
    """Each tap, with the game that it leaves."""
    rng, judge, game, requests = np.random.default_rng(seed), judge_for(header), Game(header), count()

    def made(command: Command) -> tuple[Tap, Game]:
        nonlocal game
        command = replace(command, request=f"tap-{next(requests)}")
        events = decide(game, command, judge)
        game = fold(game, events)
        return Tap(command, events), game

    for number in range(header.house.rounds):
        plan = plan_round(rng, judge, len(header.players), number % len(header.players), header.house.hand)
        yield made(Enter(Start((Card(plan.start),))))
        for turn in plan.turns:
            if turn.withdrawn:  # a planned bluff that happens to be a word becomes a draw, which leaves the same hand
                yield made(_command_for(turn, header.players[turn.seat]))
                play = game.steps[-1]
                if not play.valid:
                    yield made(Enter(Challenge(play=play.id)))
                    continue
                yield made(Undo())
                turn = Turn(turn.seat, "draw")
            yield made(_command_for(turn, header.players[turn.seat]))
            if rng.random() < UNDO_CHANCE:
                yield made(Undo())
                yield made(Redo())
        yield made(Enter(Confirm()))


def _command_for(turn: Turn, player: str) -> Command:
    cards = tuple(map(Card, turn.cards))
    move = Draw(player) if turn.action == "draw" else (Play if turn.action == "play" else Flip)(player, cards)
    return Enter(move)
