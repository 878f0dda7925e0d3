"""Follows recorded frames with nobody to ask, and keeps nothing but the game."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from companion.camera.pipeline import Pipeline
from companion.games import catalog
from companion.rules.events import Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.judging import judge_for, rare_word_choices
from companion.rules.state import Game
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from vision.sources.source import Frame

HELD_S = 4


@dataclass(frozen=True)
class Replayed:
    game: Game
    asked: frozenset[str]  # a name for each thing that the dashboard would have asked


def replay(frames: Iterable[Frame], header: Header, events: Sequence[Event] = (), *, ends: bool = True) -> Replayed:
    """Unless the game `ends` with the frames, a turn that they break off is left undecided."""
    catalog.find(header.game).part("camera")  # refuses a game that cannot be followed
    pipeline, asked = Pipeline(), set[str]()
    with pipeline.calibrator():  # loads the models now: a session would only show a notice if they are missing
        session = Session(Scorekeeper(fold(Game(header), events), cache(judge_for)), pipeline)
    for frame in held(frames) if ends else frames:
        session.step(frame)
        asked.update(open_questions(session))
    if ends:
        session.finish()
    return Replayed(session.game, frozenset((*asked, *open_questions(session))))


def held(frames: Iterable[Frame]) -> Iterator[Frame]:
    """With the last one standing for a while, so that a last card with a hand still beside it is read too."""
    frame = None
    for frame in frames:
        yield frame
    if frame is not None:
        yield from (replace(frame, time=frame.time + 0.5 * half) for half in range(1, 2 * HELD_S + 1))


def open_questions(session: Session) -> Iterator[str]:
    """The referee's, and those that the log raises by itself: a turn that breaks a rule, and a rare word."""
    game = session.game
    if session.question:
        yield f"referee {session.question.id}"
    else:
        yield from (f"rule {step.id}" for step in game.flagged[:1])
    if (last := game.last_turn) and rare_word_choices(game, last):
        yield f"word {last.id}"
