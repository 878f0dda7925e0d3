"""Follows recorded frames with nobody to ask, and keeps nothing but the game."""

from collections.abc import Iterable, Sequence

from companion.games.events import Event
from companion.games.header import Header
from companion.games.judging import judge_for
from companion.session.eyes import Eyes
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from vision.sources.source import Frame


def replay(frames: Iterable[Frame], header: Header, events: Sequence[Event] = ()) -> Session:
    judge = judge_for(header)
    session = Session(Scorekeeper(header, events, lambda _: judge), Eyes())
    for frame in frames:
        session.step(frame)
    session.finish()
    return session
