"""Follows recorded frames with nobody to ask, and keeps nothing but the game."""

from collections.abc import Iterable, Sequence
from functools import cache

from companion.games.events import Event
from companion.games.fold import fold
from companion.games.header import Header
from companion.games.judging import judge_for
from companion.games.state import Game
from companion.session.eyes import Eyes
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from vision.sources.source import Frame


def replay(frames: Iterable[Frame], header: Header) -> Session:
    session = follow(frames, header, ())
    session.finish()
    return session


def follow(frames: Iterable[Frame], header: Header, events: Sequence[Event]) -> Session:
    """For frames from the middle of a game: a turn that they break off is left undecided."""
    eyes = Eyes()
    with eyes.calibrator():  # a session would only show a notice if the models are missing
        session = Session(Scorekeeper(fold(Game(header), events), cache(judge_for)), eyes)
    for frame in frames:
        session.step(frame)
    return session
