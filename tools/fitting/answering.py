"""A simulated table that answers the referee's questions truthfully, and counts its cards after a round whose
score is provisional. It makes no corrections of its own.
"""

from typing import Any

from companion.referee.contract import Call, Message
from companion.referee.questions import moment
from companion.referee.referee import Referee
from companion.rules.commands import Enter
from companion.rules.moves import Confirm
from companion.rules.state import Game
from tools.fitting.following import Watch

AROUND_S = (-6.0, 30.0)  # from when an entry began, in which its turn can have ended
DRAWN_WITHIN_S = 4.0


def truthful(truth: dict[str, Any]) -> Watch:
    def watch(referee: Referee, game: Game, call: Call, time: float) -> Call | None:
        position = game.position
        if position.round_over and not position.confirmed and game.provisional and not game.rules.words_score:
            ends = [tally for tally in truth.get("tallies", ()) if tally[0] < time + 1 and 0 in tally[2].values()]
            if ends and ends[-1][1] == position.round:
                return Call((Enter(Confirm(tuple(ends[-1][2].items()))),))
        if (question := call.question) is None:
            return None
        when = moment(question.id) or time
        merits = [_merit(choice, truth, when) for choice in question.choices]
        return referee.answer(game, question.id, merits.index(max(merits)))

    return watch


def _merit(choice: Message, truth: dict[str, Any], when: float) -> float:
    """2 for what happened, 1 for a true denial or what is no turn, and 0.5 for "something else"."""
    code, values = choice.code.removeprefix("referee."), dict(choice.values)
    action = {"did_play_for": "play", "did_challenge": "play"}.get(code, code.removeprefix("did_"))
    if action not in ("play", "flip", "draw", "pass"):
        is_out = any(tally[2].get(values.get("player")) == 0 for tally in truth["tallies"] if tally[0] < when + 1)
        merits = {"something_else": 0.5, "use_the_camera": 2, "keep_the_sheet": 0, "letter": 0, "did_joined": 0}
        return (merits | {"did_out": 2 * is_out}).get(code, 1)
    for turn in truth["turns"]:
        if (turn["player"], turn["action"]) != (values["player"], action) or not AROUND_S[0] < turn[
            "done"
        ] - when < AROUND_S[1]:
            continue
        if code == "did_play_for":
            is_it = (turn["points"], len(turn["cards"].split())) == (
                values["points"],
                len(str(values["cards"]).split()),
            )
        elif code == "did_challenge":
            is_it = bool(turn.get("withdrawn"))
        elif action in ("play", "flip"):
            is_it = len(turn["cards"]) == len(said := str(values["cards"])) and all(
                a in (b, "_") for a, b in zip(said, turn["cards"], strict=True)
            )
        else:
            is_it = turn["done"] - when < DRAWN_WITHIN_S
        if is_it:
            return 2
    return 0
