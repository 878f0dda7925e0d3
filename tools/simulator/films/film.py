"""A film, and the truth about it."""

import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from companion.rules.report import report
from companion.rules.state import Game
from tools.simulator.films import album
from tools.simulator.films.habits import SEATING
from tools.simulator.films.labels import true_turns
from tools.simulator.films.overview import Overview
from tools.simulator.films.projector import Projector
from tools.simulator.films.stage import Stage
from vision.cards import Image


@dataclass(frozen=True)
class Film:
    stage: Stage
    game: Game  # what was played
    began: Mapping[str, float]  # when the arm set out for a turn, by entry id
    done: Mapping[str, float]  # when the arm had left the cards, by entry id
    habits: Sequence[tuple[float, str]]  # when each began
    deck: str  # plain, busy or printed
    letter_height: float  # in pixels, in the middle of the table
    rate: float

    @property
    def camera(self) -> Collection[str]:
        return self.stage.faults

    @cached_property
    def overview(self) -> Overview:
        return Overview(self.stage)

    def frames(self) -> Iterator[tuple[float, Image]]:
        if self.stage.photographs:
            return album.frames(self.stage, self.rate)
        grain = 5.0 if "grain" in self.camera else 3.0 if "dusk" in self.camera else 1.5
        return Projector(self.stage, grain, self.rate).frames()

    def labels(self) -> dict[str, Any]:
        """The true game, with the arguments that `companion replay` needs to follow it."""
        game, told = self.game, report(self.game)
        header, house = game.header, game.header.house
        arguments = ["--game", header.game, "--players", ",".join(header.players)]
        for flag, name in (("--rounds", "rounds"), ("--deck-size", "deck")):
            if getattr(house, name) != getattr(game.rules.defaults, name):
                arguments += [flag, str(getattr(house, name))]
        return {
            "game": header.game,
            "seconds": round(self.stage.now, 1),
            "deck": self.deck,
            "camera": sorted(self.camera),
            "seating": sorted({name for _, name in self.habits} & SEATING),
            "habits": [[round(time, 1), name] for time, name in self.habits],
            "finished": told["finished"],
            "sequence": told["rounds"][-1]["sequence"],
            "hands": told["rounds"][-1]["hands"],
            "scores": told["scores"],
            "arguments": arguments,
            "turns": true_turns(game, self.began, self.done),
        }


def write_video(frames: Iterable[tuple[float, Image]], size: tuple[int, int], rate: float, file: Path) -> None:
    """It needs ffmpeg."""
    source = f"-f rawvideo -pix_fmt bgr24 -s {size[0]}x{size[1]} -r {rate} -i -"
    coding = "-c:v libx264 -preset veryfast -crf 27 -g 300 -pix_fmt yuv420p -threads 1"
    command = ["ffmpeg", "-v", "error", "-y", *source.split(), *coding.split(), str(file)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as coder:
        assert coder.stdin is not None
        for _, image in frames:
            coder.stdin.write(image.tobytes())
    if coder.returncode:
        raise SystemExit(coder.returncode)
