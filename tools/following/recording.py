"""A film's observations with the truth about it, in a file, so that tests and measurements need no frames."""

import json
import lzma
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cattrs
import numpy as np

from companion.camera.pipeline import Pipeline, SeenFrame
from companion.cli.game_options import GameOptions
from companion.games import catalog
from companion.rules.header import Header
from companion.session.replay import held
from vision.layout import Layout
from vision.observation import Observation
from vision.sources.source import Frame

TICK_S = 0.3  # between observations with no news
NO_IMAGE = np.zeros((1, 1, 3), np.uint8)


@dataclass(frozen=True)
class Recording:
    truth: dict[str, Any]  # as `Film.labels` gives it
    observations: tuple[Observation, ...]

    @property
    def header(self) -> Header:
        return header_of(self.truth)

    def frames(self) -> Iterator[Frame]:
        return (Frame(seen.time, NO_IMAGE) for seen in self.observations)

    def save(self, file: Path) -> None:
        text = json.dumps(_rounded(cattrs.unstructure(self)), default=np.generic.item, separators=(",", ":"))
        file.write_bytes(lzma.compress(text.encode(), preset=3))


class Playback(Pipeline):
    """Gives the recorded observations in place of the watcher's."""

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._by_time, self._last = {seen.time: seen for seen in recording.observations}, recording.observations[-1]

    def follow(self, frame: Frame, layout: Layout, *, missed: bool = False) -> SeenFrame:
        seen = self._by_time.get(frame.time) or replace(self._last, time=frame.time, touches=(), read=False, shift=None)
        return SeenFrame(frame.image, (), seen)


def header_of(truth: dict[str, Any]) -> Header:
    given = dict(zip(truth["arguments"][::2], truth["arguments"][1::2], strict=True))
    rounds, deck = (int(given[flag]) if flag in given else None for flag in ("--rounds", "--deck-size"))
    return GameOptions(given["--game"], given["--players"], rounds, given.get("--language"), deck).header("replay")


def record(frames: Iterable[Frame], truth: dict[str, Any]) -> Recording:
    pipeline, layout, kept = Pipeline(), catalog.find(truth["game"]).part("camera").LAYOUT, list[Observation]()
    for frame in held(frames):
        seen = pipeline.follow(frame, layout).observation
        if seen.has_news or not kept or seen.time >= kept[-1].time + TICK_S:
            kept.append(seen)
    return Recording(truth, tuple(kept))


def load(file: Path) -> Recording:
    return cattrs.structure(json.loads(lzma.decompress(file.read_bytes())), Recording)


def _rounded(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _rounded(part, key) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(part, name) for part in value]
    if isinstance(value, float) and name != "shift":
        return round(value, 0 if name in ("outline", "covered") else 3 if abs(value) < 2 else 2)
    return value
