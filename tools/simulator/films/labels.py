"""The true turns of a film, in the form of a game report's, with when each was taken and what it left."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from companion.games.otto.row import showing
from companion.rules.report import report
from companion.rules.state import Game, Step

Json = dict[str, Any]


def true_turns(game: Game, began: Mapping[str, float], done: Mapping[str, float]) -> list[Json]:
    """A play that is challenged lasts until the challenge is settled."""
    reported = [turn for told in report(game)["rounds"] for turn in told["turns"]]
    steps = [step for played in game.rounds for step in played.turns]
    turns = []
    for turn, step in zip(reported, steps, strict=True):
        settled = game.challenge_of(step) or step
        if game.header.game == "otto" and step.valid and step.span:
            turn["pattern"] = step.span.pattern
        times = {"began": round(began[step.id], 1), "done": round(done[settled.id], 1)}
        turns.append(turn | {"after": _after(game, settled)} | times)
    return turns


def _after(game: Game, step: Step) -> Json:
    position = step.position
    after = {"round": position.round - 1, "sequence": game.rules.sequence(position), "hands": dict(position.hands)}
    if game.header.game != "otto":
        return after
    row = showing(position.table)
    marks = "".join(str(row[slot].mark if slot in row else 1) for slot in range(min(row), max(row) + 1))
    return after | {"marks": marks, "scores": replace(game, steps=game.steps[: game.index(step.id) + 1]).scores}
