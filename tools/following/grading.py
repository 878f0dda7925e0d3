"""Follows a recording, with or without a table that answers, and compares the screen with what was played."""

import math
import re
from collections import Counter
from difflib import SequenceMatcher
from typing import Any

from companion.referee.contract import Ask
from companion.rules.report import report
from companion.session.live import Line, LiveScreen
from companion.session.replay import replay
from companion.session.session import Session
from tools.following.recording import Playback, Recording

IN_STEP_S = 3.0  # before or after a turn is done, within which the screen has to show it
SURE = 0.01  # a doubt
REMEMBERED_S = 15.0  # for which people know what they held when a round ended

Truth = dict[str, Any]
Figures = Counter[str]


def unanswered(recording: Recording) -> Figures:
    """Nobody answers about the table or the turns. A rare word is ruled on, which is no matter for a camera."""
    truth, figures = recording.truth, Figures()
    waiting = [turn for turn in reversed(truth["turns"]) if "after" in turn]

    def look(session: Session, time: float) -> None:
        if (question := session.question) and question.ask is Ask.WORD:
            answer = _truthful(truth, {"at": time, "ask": "word", "shown": question.shown})
            if answer is not None:
                session.answer(question.id, answer)
        if waiting and time > waiting[-1]["done"] + IN_STEP_S:
            after, is_between_turns = waiting.pop()["after"], waiting and waiting[-1]["began"] > time
            if is_between_turns and session.doubt < SURE:
                figures.update(sure=1, sure_wrong=int(_tally(report(session.game), after) != _tally(after, after)))

    game = replay(recording.frames(), recording.header, onlooker=look, pipeline=Playback(recording)).game
    told = report(game)
    turns = [turn for played in told["rounds"] for turn in played["turns"]]
    wanted, got = ([_essence(turn, truth["game"]) for turn in side] for side in (truth["turns"], turns))
    right = sum(
        turns[first + at].get("at", 0) >= truth["turns"][start + at]["done"] - IN_STEP_S
        for start, first, size in SequenceMatcher(None, wanted, got, False).get_matching_blocks()
        for at in range(size)
    )
    return _scores(told, truth) + Counter(right=right, turns=max(len(wanted), len(got))) + figures


def answered(recording: Recording, screens: list[Line] | None = None) -> Figures:
    """The table answers truthfully between turns. `screens` collects the reports and the questions."""
    truth, figures, screens = recording.truth, Figures(), [] if screens is None else screens

    def ask(question: Line) -> Any:
        if (answer := _truthful(truth, question)) is not None:
            figures["words" if question["ask"] == "word" else "taps"] += _taps(question["shown"], answer)
            screens.append(question | {"answer": answer})
        return answer

    screen = LiveScreen(screens.append, ask)
    game = replay(recording.frames(), recording.header, onlooker=screen, pipeline=Playback(recording)).game
    shown = [line for line in screens if "report" in line]
    spans = list(zip(shown, [*(line["at"] for line in shown[1:]), math.inf], strict=True))
    for turn in truth["turns"]:
        after, done = turn["after"], turn["done"]
        reports = [
            line["report"] for line, until in spans if line["at"] <= done + IN_STEP_S and until > done - IN_STEP_S
        ]
        tables = [told for told in reports if told["rounds"] and told["rounds"][-1]["sequence"] == after["sequence"]]
        tallies = [_tally(told, after) for told in tables]
        figures.update(turns=1, table=int(bool(tables)), tally=int(_tally(after, after) in tallies))
    end = truth["turns"][-1]["done"] - IN_STEP_S if truth.get("finished", True) else math.inf
    early = [line["report"]["finished"] and line["at"] < end for line in shown]
    figures["false_ends"] = sum(now and not before for before, now in zip([False, *early], early, strict=False))
    return figures + _scores(report(game), truth)


def _tally(told: dict[str, Any], after: Truth) -> Any:
    """Of a report, or of the truth after a turn."""
    return told["scores"] if "scores" in after else (told.get("rounds") or [told])[-1].get("hands")


def _scores(told: dict[str, Any], truth: Truth) -> Figures:
    hands = told["rounds"][-1]["hands"] if told["rounds"] else None
    exact = (told["finished"], told["scores"], hands) == (truth.get("finished", True), truth["scores"], truth["hands"])
    doubted = told["provisional"]
    return Counter(games=1, exact=int(exact), silent=int(not exact and not doubted), doubted=int(exact and doubted))


def _essence(turn: dict[str, Any], game: str) -> tuple[Any, ...]:
    what = turn.get("points") if game == "otto" and turn["action"] == "play" else turn.get("cards")
    return turn["player"], turn["action"], what, bool(turn.get("valid")), bool(turn.get("withdrawn"))


def _truthful(truth: Truth, question: Line) -> Any:
    """None while a turn is under way, or where nobody can say."""
    now, ask, shown = question["at"], question["ask"], question["shown"]
    past = [turn for turn in truth["turns"] if turn["done"] <= now + 1]
    following = truth["turns"][len(past)] if len(past) < len(truth["turns"]) else None
    if following and following["began"] <= now:
        return None
    if ask == "turn":
        return following and following["player"]
    if not past:
        return None
    after = past[-1]["after"]
    if following and following["after"]["round"] != after["round"] and now > past[-1]["done"] + REMEMBERED_S:
        return None
    play: Truth = next((turn for turn in reversed(past) if turn.get("cards") and not turn.get("withdrawn")), {})
    if ask == "hands":
        return {player: after["hands"][player] for player in shown}
    if ask == "player":
        return play.get("player")
    if ask == "word":
        return bool(play.get("valid") and re.fullmatch(play.get("pattern", ".*").replace("?", "."), shown))
    if "marks" in after:
        return {"sequence": after["sequence"], "marks": after["marks"]}
    return {"sequence": after["sequence"][-len(shown["sequence"]) :]}


def _taps(shown: Any, answer: Any) -> int:
    """One, and one more for each count, letter or mark that is changed."""
    taps = 1
    for name, value in answer.items() if isinstance(answer, dict) else ():
        if isinstance(value, str):
            edits = SequenceMatcher(None, shown[name], value, False).get_opcodes()
            taps += sum(max(stop - start, last - first) for kind, start, stop, first, last in edits if kind != "equal")
        else:
            taps += shown[name] != value
    return taps
