"""What a film shows, in pixels, worked out without drawing a frame. Knocks and wobble are left out."""

import cmath
import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

import numpy as np

from calibration.lens import project
from tools.simulator.camera import Camera
from tools.simulator.films.packs import CardSprite
from tools.simulator.films.stage import Stage, Thing

Point = tuple[float, float]
Kind = Literal["face-up", "face-down", "deck", "object"]
CORNERS = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)


@dataclass(frozen=True)
class Lying:
    kind: Kind
    face: str  # as in a record: F, or AB3-ST. Empty unless it lies face up
    x: float  # of its middle
    y: float
    angle: float  # in degrees, clockwise from upright
    zoom: float  # pixels a millimetre, just there
    outline: tuple[Point, ...]  # from its top left corner, by way of its top right
    thing: Thing  # the same one for as long as nobody moves it


@dataclass(frozen=True)
class HandStop:
    seat: int
    shoulder: Point  # mostly outside the picture
    start: float
    until: float
    x: float  # of the fingertips
    y: float
    draws: bool  # a card, or several, is taken from the deck
    lingers: bool  # the hand only rests and fidgets
    lays: tuple[Thing, ...]
    takes: tuple[Thing, ...]


class Overview:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        changes = sorted(stage.changes, key=lambda change: change.time)
        self.times = [change.time for change in changes]  # at which the table changes
        self._tables: list[tuple[Thing, ...]] = [()]
        for change in changes:
            self._tables.append((*(thing for thing in self._tables[-1] if thing not in change.take), *change.lay))
        self._seen: dict[tuple[Thing, Camera], Lying] = {}

    def things(self, time: float) -> tuple[Thing, ...]:
        """In millimetres, lowest first."""
        return self._tables[bisect_right(self.times, time)]

    def table(self, time: float) -> list[Lying]:
        """Everything that lies there, lowest first, covered or not. What hands hold is no part of it."""
        camera, things = self._stage.camera_at(time), self.things(time)
        for thing in things:
            if (thing, camera) not in self._seen:
                self._seen[thing, camera] = self._lying(thing, camera)
        return [self._seen[thing, camera] for thing in things]

    def hand_stops(self) -> list[HandStop]:
        """In order of time. Someone who only leans into view makes none."""
        stage, stops = self._stage, []
        if "armless" in stage.faults:
            return []
        for lingers, motions in ((False, stage.motions), (True, stage.lingering)):
            for motion in (motion for motion in motions if motion.lean and motion.halts):
                arm = complex(*stage.seats[motion.seat].arm_shoulder(motion.other_arm))
                shoulder, *places = self._pixels(
                    [arm, *(complex(halt.x, halt.y) for halt in motion.halts)], stage.camera
                )
                for halt, (x, y) in zip(motion.halts, places, strict=True):
                    what = halt.stop.at_deck, lingers, tuple(halt.stop.lay), tuple(halt.stop.take)
                    stops.append(HandStop(motion.seat, shoulder, halt.start, halt.until, x, y, *what))
        return sorted(stops, key=lambda stop: stop.start)

    def _lying(self, thing: Thing, camera: Camera) -> Lying:
        sprite, middle = thing.sprite, complex(thing.x, thing.y)
        height, width = (side / sprite.scale / 2 for side in sprite.image.shape[:2])
        offsets = [0, 1, -1j, *(complex(corner.real * width, corner.imag * height) for corner in CORNERS)]
        seen = self._pixels([middle + offset * thing.across for offset in offsets], camera)
        right, up = (complex(*point) - complex(*seen[0]) for point in seen[1:3])
        face, zoom = sprite.face if isinstance(sprite, CardSprite) else "", abs((right.conjugate() * up).imag) ** 0.5
        angle = math.degrees(cmath.phase(up * 1j)) % 360
        return Lying(_kind(thing), face, *seen[0], angle, zoom, tuple(seen[3:]), thing)

    def _pixels(self, spots: list[complex], camera: Camera) -> list[Point]:
        seen = project(camera.homography(), np.array([(spot.real, spot.imag) for spot in spots])).tolist()
        return [(camera.width - 1 - x if "mirrored" in self._stage.faults else x, y) for x, y in seen]


def _kind(thing: Thing) -> Kind:
    if not isinstance(thing.sprite, CardSprite):
        return "object"
    return "deck" if thing.is_deck else "face-up" if thing.sprite.face else "face-down"
