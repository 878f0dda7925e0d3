"""A film's observations with the truth about it, in a file, so that tests and fitting need no frames."""

import json
import lzma
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from companion.camera.pipeline import Pipeline, SeenFrame
from companion.games import Plugin
from companion.rules.header import Header
from companion.rules.judging import judge_for
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.session.replay import held
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from tools.simulator.films import Film
from vision.cards import FoundCard
from vision.observation import Deck, Observation, Pause, Reach, TableCard
from vision.sources.source import Frame

TICK_S = 0.5  # between the observations with no news that a replay is given


@dataclass(frozen=True)
class Recording:
    truth: dict[str, Any]  # `Film.labels`, with the house rules, and the tally after each move
    observations: tuple[Observation, ...]

    @property
    def header(self) -> Header:
        return new_header(self.truth["game"], self.truth["hands"], **self.truth["house"])

    def __iter__(self) -> Iterator[Observation]:
        for seen, until in zip(
            self.observations, [*(one.time for one in self.observations[1:]), self.truth["seconds"]], strict=True
        ):
            yield seen
            quiet = replace(seen, reaches=(), read=False, whole=False, shift=None, moved=False, missed=0.0)
            for tick in range(1, int((until - seen.time) / TICK_S - 0.01) + 1):
                yield replace(quiet, time=seen.time + tick * TICK_S)

    def save(self, file: Path) -> None:
        data = {"truth": self.truth, "observations": _rounded([asdict(seen) for seen in self.observations])}
        file.write_bytes(lzma.compress(json.dumps(data, separators=(",", ":")).encode()))


class RecordingPipeline(Pipeline):
    def __init__(self) -> None:
        super().__init__()
        self.observations: list[Observation] = []

    def follow(
        self, frame: Frame, game: Plugin, in_play: Collection[int], *, wide: bool, missed: bool = False
    ) -> SeenFrame:
        seen_frame = super().follow(frame, game, in_play, wide=wide, missed=missed)
        seen = seen_frame.observation
        if (
            seen.has_news
            or seen.shift
            or seen.moved
            or not self.observations
            or seen.blind != self.observations[-1].blind
        ):
            cards = tuple(replace(one, card=replace(one.card, outline=())) for one in seen.cards)
            self.observations.append(replace(seen, cards=cards))
        return seen_frame


def recorded(frames: Iterable[Frame], header: Header) -> tuple[Observation, ...]:
    pipeline = RecordingPipeline()
    session = Session(Scorekeeper(Game(header), cache(judge_for)), pipeline)
    for frame in held(frames):
        session.step(frame)
    return tuple(pipeline.observations)


def record(film: Film) -> Recording:
    game, house = film.game, film.game.header.house
    tallies = [
        [film.done[step.id], step.position.round, dict(step.position.hands), dict(step.position.points)]
        for step in game.steps
        if step.id in film.done
    ]
    settings = {name: getattr(house, name) for name in ("rounds", "hand", "deck")}
    truth = film.labels() | {"house": settings, "tallies": tallies}
    return Recording(truth, recorded((Frame(time, image) for time, image in film.frames()), game.header))


def load(file: Path) -> Recording:
    data = json.loads(lzma.decompress(file.read_bytes()))
    return Recording(data["truth"], tuple(map(_observation, data["observations"])))


def _observation(fields: dict[str, Any]) -> Observation:
    fields = _tuples(fields)
    cards = tuple(TableCard(**one | {"card": FoundCard(**one["card"])}) for one in fields["cards"])
    reaches = tuple(
        Reach(**one | {"pauses": tuple(Pause(**pause) for pause in one["pauses"])}) for one in fields["reaches"]
    )
    return Observation(
        **fields | {"cards": cards, "reaches": reaches, "deck": fields["deck"] and Deck(**fields["deck"])}
    )


def _tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _tuples(one) for name, one in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    if hasattr(value, "item"):
        value = value.item()
    return round(value, 3 if abs(value) < 2 else 1) if isinstance(value, float) else value
