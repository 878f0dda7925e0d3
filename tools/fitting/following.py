"""Gives a recording to the referee, and compares what comes of it with what was played."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from companion.errors import BadInput
from companion.referee.contract import Call
from companion.referee.referee import Referee
from companion.referee.weights import Weights
from companion.rules.commands import Command
from companion.rules.judging import judge_for, rare_word_choices
from companion.rules.report import report
from companion.rules.state import Game
from companion.session.scorekeeper import Scorekeeper
from tools.fitting.recording import Recording

EARLIEST_S = 3.0  # by which a turn may show before its player's arm has left
Watch = Callable[[Referee, Game, Call, float], Call | None]  # may answer the open question

_judge_for = cache(judge_for)


@dataclass
class Result:
    game: Game
    turns: int = 0
    right: int = 0
    scored: bool = False  # the scores and the hands are right
    asked: dict[str, float] = field(default_factory=dict)  # when each question came up
    delays: list[float] = field(default_factory=list)
    mistakes: list[tuple[list[Any], list[Any]]] = field(default_factory=list)

    @property
    def silent(self) -> bool:
        return not self.scored and not self.game.provisional


def follow(recording: Recording, weights: Weights | None = None, watch: Watch | None = None) -> Result:
    keeper, asked = Scorekeeper(Game(recording.header), _judge_for), dict[str, float]()
    referee, refused = Referee(keeper.game, keeper.judge, weights), list[Command]()

    def carry_out(call: Call | None, time: float) -> None:
        while call:
            for command in call.commands:
                try:
                    keeper.submit(replace(command, at=round(time, 2)))
                except BadInput:
                    refused.append(command)
            game = keeper.game
            if call.question:
                asked.setdefault(call.question.id, time)
            elif game.flagged:
                asked.setdefault(f"rule {game.flagged[0].id}", time)
            if game.last_turn and rare_word_choices(game, game.last_turn):
                asked.setdefault(f"word {game.last_turn.id}", time)
            call = watch(referee, game, call, time) if watch else None

    for seen in recording:
        if refused:
            carry_out(referee.refused(keeper.game, refused.pop()), seen.time)
        carry_out(referee.observe(keeper.game, seen), seen.time)
    carry_out(referee.finish(keeper.game), recording.truth["seconds"])
    return compared(keeper.game, recording.truth, asked)


def compared(game: Game, truth: dict[str, Any], asked: dict[str, float]) -> Result:
    told = report(game)
    turns = [turn for one in told["rounds"] for turn in one["turns"]]
    wanted, got = ([essence(turn, game) for turn in side] for side in (truth["turns"], turns))
    result = Result(game, max(len(wanted), len(got)), asked=asked)
    for kind, start, stop, first, last in SequenceMatcher(None, wanted, got, autojunk=False).get_opcodes():
        if kind != "equal":
            result.mistakes.append((truth["turns"][start:stop], turns[first:last]))
            continue
        for true, mine in zip(truth["turns"][start:stop], turns[first:last], strict=True):
            late = mine.get("at", -math.inf) - true["done"]
            if late < -EARLIEST_S:
                result.mistakes.append(([true], [mine]))
                continue
            result.right += 1
            result.delays += [max(0.0, late)] * (true["action"] != "pass")
    hands = told["rounds"][-1]["hands"] if told["rounds"] else None
    result.scored = (told["finished"], told["scores"], hands) == (
        truth.get("finished", True),
        truth["scores"],
        truth["hands"],
    )
    return result


def essence(turn: dict[str, Any], game: Game) -> tuple[Any, ...]:
    what = turn.get("points") if game.rules.words_score else turn.get("cards")
    return turn["player"], turn["action"], what, bool(turn.get("valid")), bool(turn.get("withdrawn"))
