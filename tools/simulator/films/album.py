"""A game as photographs from a phone in the hand: one after each turn, each from another place and angle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from companion.rules.moves import Trade
from companion.rules.state import Game
from tools.simulator.camera import Camera, expose, light, shift
from tools.simulator.canvas import Canvas
from tools.simulator.films.overview import Overview
from tools.simulator.films.packs import CardSprite
from tools.simulator.films.stage import Change, Stage, Thing
from tools.simulator.scenes import fitting_camera
from vision.cards import Image

HELD_S = 4.0, 6.0
STEEPEST = 40  # degrees from straight down
TALLEST_LETTER = 1 / 12  # of the picture's height


@dataclass(frozen=True)
class AimedCamera(Camera):
    aim: tuple[float, float] = (0, 0)  # millimetres from the table's middle

    def homography(self, elevation: float = 0) -> np.ndarray:
        return super().homography(elevation) @ shift(-self.aim[0], -self.aim[1])


def photographed(
    stage: Stage, game: Game, done: Mapping[str, float], showdowns: Mapping[int, float], letter_size: float
) -> tuple[Stage, dict[str, float]]:
    """A stage with no hands, on which the table jumps from one photograph to the next, and when each entry's begins.

    `showdowns` are the times at which leftover cards lie face up, by round.
    """
    overview, shown = Overview(stage), {}
    album = Stage(stage.rng, stage.camera, stage.surface, players=0, faults=frozenset(["photographs"]))
    before: Sequence[Thing] = ()
    for number, played in enumerate(game.rounds):
        moments = [(step.id, done[step.id]) for step in played.steps if not isinstance(step.move, Trade)]
        for entry, time in moments + ([("", showdowns[number])] if number in showdowns else []):
            things = overview.things(time)
            shown[entry] = album.now
            album.changes.append(Change(album.now, lay=things, take=before))
            album.photographs.append((album.now, _aimed(stage, things, letter_size)))
            album.wait(stage.rng.uniform(*HELD_S))
            before = things
    return album, shown


def frames(album: Stage, rate: float) -> Iterator[tuple[float, Image]]:
    rng, overview = np.random.default_rng(len(album.photographs)), Overview(album)
    held, picture = None, album.surface
    for time in (number / rate for number in count()):
        if time > album.now:
            return
        if (camera := album.camera_at(time)) is not held:
            held, canvas = camera, Canvas(camera, album.surface, 900)
            for thing in overview.things(time):
                canvas.lay(thing.sprite, thing.x, thing.y, thing.angle)
            picture = expose(rng, light(rng, canvas.picture, 0.6), rng.uniform(0.5, 1.1))
        yield time, picture.copy()


def _aimed(stage: Stage, things: Sequence[Thing], letter_size: float) -> Camera:
    """At the cards that lie face up, from the better of two sides."""
    rng, size = stage.rng, (stage.camera.width, stage.camera.height)
    cards = [thing for thing in things if isinstance(thing.sprite, CardSprite) and thing.sprite.face]
    places = np.array([(card.x, card.y) for card in cards])
    x, y = ((places.min(axis=0) + places.max(axis=0)) / 2 + rng.normal(0, 20, 2)).tolist()
    around = [(card.sprite, card.x - x, card.y - y, card.angle) for card in cards]
    sides = [fitting_camera(around, size, rng.uniform(0, STEEPEST), rng.uniform(0, 360)) for _ in range(2)]
    nearest = max(sides, key=lambda camera: camera.zoom)
    zoom = min(nearest.zoom, TALLEST_LETTER * size[1] / letter_size) * rng.uniform(0.75, 1)
    return AimedCamera(**vars(replace(nearest, zoom=zoom)), aim=(x, y))
