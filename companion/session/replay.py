"""Follows recorded frames as if they were live, and keeps nothing but the game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from companion.camera.pipeline import Pipeline
from companion.games import catalog
from companion.rules.events import Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.judging import judge_for
from companion.rules.state import Game
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from vision.sources.source import Frame

HELD_S = 4
HELD_INTERVAL_S = 0.25  # or the film's own, if longer: with fewer frames than that, draws may go unseen

Onlooker = Callable[[Session, float], None]  # sees the session after each frame, with its time, and may answer


@dataclass(frozen=True)
class Replayed:
    game: Game
    asked: frozenset[str]  # the id of each question that the dashboard would have asked


def replay(
    frames: Iterable[Frame],
    header: Header,
    events: Sequence[Event] = (),
    *,
    ends: bool = True,
    onlooker: Onlooker | None = None,
    pipeline: Pipeline | None = None,
) -> Replayed:
    """Unless the game `ends` with the frames, a turn that they break off is left undecided."""
    catalog.find(header.game).part("camera")  # refuses a game that cannot be followed
    if pipeline is None:
        with (pipeline := Pipeline()).calibrator():  # loads the models now: a session would only show a notice
            pass
    session, asked = Session(Scorekeeper(fold(Game(header), events), cache(judge_for)), pipeline), set[str]()
    time = 0.0
    for frame in held(frames) if ends else frames:
        session.step(frame)
        time = frame.time
        if (question := session.question) and not question.ends_round:
            asked.add(question.id)
        if onlooker:
            onlooker(session, time)
    if ends:
        session.finish()
        if onlooker:
            onlooker(session, time)
    return Replayed(session.game, frozenset(asked))


def held(frames: Iterable[Frame]) -> Iterator[Frame]:
    """With the last one standing for a while, so that a last card with a hand still beside it is read too."""
    last, interval = None, HELD_INTERVAL_S
    for frame in frames:
        interval, last = min(max(frame.time - (last or frame).time, HELD_INTERVAL_S), 1.0), frame
        yield frame
    if last is not None:
        yield from (replace(last, time=last.time + step * interval) for step in range(1, round(HELD_S / interval) + 1))
