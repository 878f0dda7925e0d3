"""A script of what happens at a table, for any game: who reaches where and when. Lengths are in millimetres."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from calibration.lens import project
from tools.simulator.arms import Person, random_person
from tools.simulator.camera import Camera
from tools.simulator.sprites import Sprite

HALF_SHOULDERS = 170
LINGERING_S = 3, 30  # unless the hand is needed sooner


@dataclass(frozen=True, eq=False)
class Thing:
    sprite: Sprite
    x: float
    y: float
    angle: float = 0.0
    is_deck: bool = False

    @property
    def across(self) -> complex:
        """The way from its left to its right."""
        return cmath.rect(1, math.radians(self.angle))


@dataclass(frozen=True)
class Stop:
    """A place where a hand stops. Halfway through the stop, `take` leaves the table and `lay` is put on top."""

    x: float
    y: float
    lay: Sequence[Thing] = ()
    take: Sequence[Thing] = ()
    brings: Sprite | None = None  # what the hand holds on its way here
    seconds: float | None = None  # by default, as long as this player takes for a card; 0 passes through
    at_deck: bool = False  # a card is taken from the deck
    keeps: Sprite | None = None  # what the hand holds from halfway on
    angle: float | None = None  # of what is held; by default that of what is laid


@dataclass(frozen=True)
class Seat:
    person: Person
    shoulder: tuple[float, float]
    home: tuple[float, float]  # where the hand lies between reaches, in view or not
    haste: float
    leans_in: bool = False  # so that head and shoulders show
    other_hand: Sequence[Sprite] = ()  # cards that the player holds at the edge of the picture

    def to_body(self, other_arm: bool) -> np.ndarray:
        """From the shoulder of the arm that reaches to the middle of the body."""
        x, y = np.array(self.shoulder) / math.hypot(*self.shoulder)
        return np.array([-y, x]) * (HALF_SHOULDERS if self.person.left_handed == other_arm else -HALF_SHOULDERS)

    def arm_shoulder(self, other_arm: bool) -> np.ndarray:
        return np.array(self.shoulder) - 2 * other_arm * self.to_body(other_arm)


@dataclass(frozen=True)
class Waypoint:
    time: float
    x: float
    y: float
    holding: Sprite | None = None  # on the way here
    angle: float = 0.0  # of what is held


@dataclass(frozen=True)
class Halt:
    """A stop as the hand made it."""

    stop: Stop
    start: float
    until: float
    x: float
    y: float


@dataclass(frozen=True)
class Motion:
    seat: int
    pose: str
    path: tuple[Waypoint, ...]
    stops: tuple[Stop, ...]
    other_arm: bool = False
    lean: float = math.inf  # the shoulders come this near to the hand; at 0 they move with no arm
    halts: tuple[Halt, ...] = ()

    def at(self, time: float) -> Waypoint:
        before, after = next((a, b) for a, b in pairwise(self.path) if a.time <= time <= b.time)
        share = (time - before.time) / (after.time - before.time)
        if any(sum(math.dist((end.x, end.y), (at.x, at.y)) < 1 for at in self.path) > 1 for end in (before, after)):
            share = share * share * (3 - 2 * share)  # it slows down towards a stop
        x, y = before.x + (after.x - before.x) * share, before.y + (after.y - before.y) * share
        return Waypoint(time, x, y, after.holding, after.angle)


@dataclass(frozen=True)
class Change:
    time: float
    lay: Sequence[Thing] = ()
    take: Sequence[Thing] = ()


@dataclass
class Stage:
    """Calls add to the script at the time `now`. `roughness` runs from 0, a studio, to 1, a family's evening."""

    rng: np.random.Generator
    camera: Camera
    surface: np.ndarray
    players: int
    roughness: float = 0.0
    now: float = 0.0
    seats: list[Seat] = field(default_factory=list)
    motions: list[Motion] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    knocks: list[float] = field(default_factory=list)
    lamps: list[float] = field(default_factory=list)
    shadows: list[float] = field(default_factory=list)
    covers: list[tuple[float, float]] = field(default_factory=list)  # of the lens, from and until
    faults: frozenset[str] = frozenset()  # of the camera
    benches: bool = False  # people sit along two opposite sides
    lingering: list[Motion] = field(default_factory=list)  # of hands that stay on the table after a reach
    photographs: list[tuple[float, Camera]] = field(
        default_factory=list
    )  # from when each is shown, if there is no stand

    def __post_init__(self) -> None:
        first = self.rng.uniform(0, math.tau)
        for index in range(self.players):
            bearing = first + (index + self.rng.uniform(-0.15, 0.15)) * math.tau / self.players
            if self.benches:
                bearing = _on_benches(index, self.players, first)
            way = np.array([math.sin(bearing), -math.cos(bearing)])
            edge = self.edge(way)
            home = edge - self.rng.uniform(30, 110) if self.rng.random() < 0.4 * self.roughness else edge + 130
            (x, y), (home_x, home_y) = way * (edge + self.rng.uniform(200, 330)), way * home
            person, odds = random_person(self.rng), np.random.default_rng([index, round(first * 1e6)]).random(2)
            if odds[0] < 0.2 * self.roughness:  # a sleeve of the table's own colour
                blue, green, red = self.surface.mean(axis=(0, 1)).tolist()
                person = replace(person, sleeve=(blue, green, red), pattern="plain")
            leans_in = bool(edge > 550 and odds[1] < 0.5 * self.roughness)
            self.seats.append(Seat(person, (x, y), (home_x, home_y), self.rng.uniform(0.7, 1.4), leans_in))

    def camera_at(self, time: float) -> Camera:
        return next((camera for start, camera in reversed(self.photographs) if start <= time), self.camera)

    def edge(self, way: np.ndarray) -> float:
        """How far from the table's middle the picture ends, in that direction."""
        steps = np.arange(50, 1500, 10)
        seen = project(self.camera.homography(), steps[:, None] * way)
        inside = (seen > 0).all(axis=1) & (seen < (self.camera.width, self.camera.height)).all(axis=1)
        return float(steps[inside.argmin()] if not inside.all() else steps[-1])

    def shows(self, where: complex) -> bool:
        return abs(where) < 50 or abs(where) < self.edge(np.array([where.real, where.imag]) / abs(where))

    def wait(self, seconds: float) -> None:
        """A negative wait lets the next arm set out before the last has left."""
        self.now += seconds

    def put(self, *things: Thing) -> None:
        self.changes.append(Change(self.now, lay=things))

    def reach(
        self,
        seat: int,
        stops: Sequence[Stop],
        leaves_with: Sprite | None = None,
        *,
        pose: str = "",
        other_arm: bool = False,
        lean: float = math.inf,
        stays_at: tuple[float, float] | None = None,
    ) -> float:
        """One arm visits these stops and goes home, or lingers at `stays_at`. Returns when it is there."""
        rng, player = self.rng, self.seats[seat]
        time = max([self.now, *(motion.path[-1].time + 0.1 for motion in self.motions[-24:] if motion.seat == seat)])
        path, halts = [Waypoint(time, *player.home)], []
        if lean and (lingered := self._stop_lingering(seat, time)):
            path, other_arm = [lingered.path[-1]], lingered.other_arm
        for stop in (*stops, Stop(*(stays_at or player.home), brings=leaves_with, seconds=0)):
            grip = rng.normal(0, 4 + 5 * self.roughness, 2) * (stop.seconds != 0)
            x, y = stop.x + grip[0], stop.y + grip[1]
            far = math.dist((x, y), (path[-1].x, path[-1].y))
            time += (
                (0.15 + 0.028 * math.sqrt(far))
                / player.haste
                * rng.uniform(0.8, 1.3)
                * (0.7 if stop.seconds == 0 else 1)
            )
            angle = stop.lay[0].angle if stop.lay else rng.uniform(0, 360)
            if stop.angle is not None or (path[-1].holding and not stop.lay):
                angle = path[-1].angle if stop.angle is None else stop.angle
            path.append(Waypoint(time, x, y, stop.brings, angle))
            seconds = (0.2 + rng.gamma(2, 0.14)) / player.haste if stop.seconds is None else stop.seconds
            if stop.lay or stop.take:
                self.changes.append(Change(time + seconds / 2, stop.lay, stop.take))
            if seconds:
                halts.append(Halt(stop, time, time + seconds, x, y))
                path.append(Waypoint(time + seconds / 2, x, y, stop.brings, angle))
                time += seconds
                path.append(Waypoint(time, x + rng.normal(0, 2), y + rng.normal(0, 2), stop.keeps, angle))
        pose = pose or str(rng.choice(["pinch", "pinch", "flat", "point"]))
        self.motions.append(Motion(seat, pose, tuple(path), tuple(stops), other_arm, lean, tuple(halts)))
        if stays_at:
            self._linger(self.motions[-1])
        self.now = time
        return time

    def _linger(self, reach: Motion) -> None:
        """The hand lies still and fidgets by turns, and then goes home."""
        rng, rest = self.rng, reach.path[-1]
        path, until = [rest], rest.time + rng.uniform(*LINGERING_S)
        while path[-1].time < until:
            path.append(replace(path[-1], time=path[-1].time + rng.uniform(0.2, 2.5)))
            for x, y in rng.normal((rest.x, rest.y), rng.uniform(4, 16), (rng.integers(1, 6), 2)).tolist():
                path.append(replace(rest, time=path[-1].time + rng.uniform(0.15, 0.5), x=x, y=y))
        stop, (x, y) = Stop(rest.x, rest.y), self.seats[reach.seat].home
        halt = Halt(stop, rest.time, path[-1].time, rest.x, rest.y)
        path.append(replace(rest, time=path[-1].time + rng.uniform(0.6, 1), x=x, y=y))
        self.lingering.append(replace(reach, path=tuple(path), stops=(stop,), lean=math.inf, halts=(halt,)))

    def _stop_lingering(self, seat: int, time: float) -> Motion | None:
        """Returns the lingering that is cut short, if the hand is still on the table."""
        for index, motion in enumerate(self.lingering):
            if motion.seat == seat and motion.path[0].time < time < motion.path[-1].time:
                path = (*(waypoint for waypoint in motion.path if waypoint.time < time), motion.at(time))
                halts = tuple(replace(halt, until=min(halt.until, time)) for halt in motion.halts)
                self.lingering[index] = replace(motion, path=path, halts=halts)
                return self.lingering[index]
        return None

    def knock(self) -> None:
        self.knocks.append(self.now)

    def switch_lamp(self) -> None:
        self.lamps.append(self.now)

    def pass_shadow(self) -> None:
        self.shadows.append(self.now)


def _on_benches(index: int, players: int, first: float) -> float:
    """A seat's bearing. The benches run along the picture's long sides."""
    near = (players + 1) // 2
    side, place, sharing = (0, index, near) if index < near else (1, index - near, players - near)
    return (side + (first > math.pi)) * math.pi + (place - (sharing - 1) / 2) * (0.6 + 0.04 * first)
