"""The players at a table, who know where every card lies. A spot on the table is a complex number of millimetres."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from calibration.lens import project
from tools.simulator.films.packs import Pack
from tools.simulator.films.stage import Stage, Stop, Thing
from tools.simulator.layouts import Place
from tools.simulator.sprites import Sprite


def spot(thing: Thing) -> complex:
    return complex(thing.x, thing.y)


def stop_at(where: complex, brings: Sprite | None = None, seconds: float | None = None) -> Stop:
    return Stop(where.real, where.imag, brings=brings, seconds=seconds)


def laying(thing: Thing) -> Stop:
    return Stop(thing.x, thing.y, lay=[thing], brings=thing.sprite)


def lifting(*things: Thing) -> Stop:
    return Stop(things[0].x, things[0].y, take=things, angle=things[0].angle)


def shifted(thing: Thing, by: complex, degrees: float = 0) -> Thing:
    return replace(thing, x=thing.x + by.real, y=thing.y + by.imag, angle=thing.angle + degrees)


class People:
    def __init__(self, stage: Stage, pack: Pack, chance: Callable[[str], bool]) -> None:
        self.stage, self.rng, self.pack, self._chance = stage, stage.rng, pack, chance
        self.habits: list[tuple[float, str]] = []
        self.pile = Thing(pack.back, 0, 0, is_deck=True)
        self.cards: list[Thing] = []  # the chain or the row
        self.places: list[Place] = []  # of those cards, and of the ones to come
        self.props: list[Thing] = []  # a mug, a phone and others
        self.timer: Thing | None = None
        self.bowl: Thing | None = None
        self.lying: list[Thing] = []  # everything

    def happens(self, habit: str) -> bool:
        if happens := self._chance(habit):
            self.note(habit)
        return happens

    def note(self, habit: str) -> None:
        self.habits.append((self.stage.now, habit))

    def pause(self, least: float, most: float) -> None:
        """Short pauses are the commonest."""
        self.stage.wait(least + (most - least) * self.rng.random() ** 2)

    def think(self) -> None:
        self.stage.wait(0.5 + self.rng.gamma(2, 0.5))

    def about(self, spread: float) -> complex:
        return complex(*self.rng.normal(0, spread, 2))

    def anyone(self) -> int:
        return int(self.rng.integers(self.stage.players))

    def neighbour(self, seat: int, near: complex) -> int:
        either = [(seat + step) % self.stage.players for step in (1, -1)]
        return min(either, key=lambda other: abs(complex(*self.stage.seats[other].shoulder) - near))

    def way(self, seat: int) -> complex:
        """From the middle of the table to that player."""
        home = complex(*self.stage.seats[seat].home)
        return home / abs(home)

    def at_edge(self, way: complex, inset: float) -> complex:
        return way * (self.stage.edge(np.array([way.real, way.imag])) - inset)

    def put(self, *things: Thing) -> None:
        self.lying += things
        self.stage.put(*things)

    def reach(self, seat: int, stops: Sequence[Stop], leaves_with: Sprite | None = None, pose: str = "") -> None:
        """What is picked up at a stop shows in the hand at once."""
        onward = [*(stop.brings for stop in stops[1:]), leaves_with]
        stops = [stop if stop.lay else replace(stop, keeps=held) for stop, held in zip(stops, onward, strict=True)]
        for stop in stops:
            self.lying = [thing for thing in self.lying if thing not in stop.take] + list(stop.lay)
        home = self.at_edge(self.way(seat), 0)
        far = max(abs(complex(stop.x, stop.y) - home) for stop in stops) > abs(home) + 60
        lean = self.rng.uniform(330, 520) if far and self.happens("long-reach") else math.inf
        free = leaves_with is None or leaves_with is self.pack.back
        rest = self._beside_cards(seat) if free and self.happens("lingering") else None
        other_arm = self.happens("either-hand")
        self.stage.reach(seat, stops, leaves_with, pose=pose, other_arm=other_arm, lean=lean, stays_at=rest)

    def _beside_cards(self, seat: int) -> tuple[float, float]:
        """Just short of the cards, on that player's side."""
        way = self.way(seat) * cmath.rect(1, self.rng.normal(0, 0.25))
        coming = [complex(x, y) for x, y, _ in self.places[: len(self.cards) + 4]]
        seen_from_seat = [where / way for where in (spot(self.pile), *coming)]
        nearest = max((where.real for where in seen_from_seat if abs(where.imag) < 130), default=0)
        rest = way * (nearest + self.pack.radius + self.rng.uniform(5, 80))
        return rest.real, rest.imag

    def hand_over(self, giver: int, first: Sequence[Stop], held: Sprite, taker: int, then: Sequence[Stop]) -> None:
        """The giver makes the first stops, the two hands meet, and the taker makes the others."""
        stage, rng = self.stage, self.rng
        between = self.way(taker) + self.way(giver) * rng.uniform(0.1, 0.9)
        meeting = self.at_edge(between / abs(between), rng.uniform(-20, 120))
        self.reach(giver, [*first, stop_at(meeting, held, 0.9)])
        given = stage.now
        stage.now = stage.motions[-1].path[-4].time - 0.35
        self.reach(taker, [stop_at(meeting + 25 * self.way(taker), seconds=0.5), *then], None if then else held)
        stage.now = max(stage.now, given)

    def at_deck(self, last_card: bool = False) -> Stop:
        return Stop(self.pile.x, self.pile.y, take=[self.pile] * last_card, at_deck=True, angle=self.pile.angle)

    def drawn(self) -> Sprite | None:
        """What shows of a card that leaves the deck."""
        return None if self.happens("hidden-draw") else self.pack.back

    def draw(self, seat: int, then: Sequence[Stop] = (), last_card: bool = False) -> None:
        if self.happens("handed"):
            self.hand_over(self.neighbour(seat, spot(self.pile)), [self.at_deck(last_card)], self.pack.back, seat, then)
        else:
            self.reach(seat, [self.at_deck(last_card), *then], None if then else self.drawn())

    def next_cards(self, faces: Sequence[str]) -> list[Thing]:
        """These cards where they would come to lie."""
        places = self.places[len(self.cards) :]
        return [Thing(self.pack.face(face), *place) for face, place in zip(faces, places, strict=False)]

    def rearrange(self, seat: int, first: int, places: Sequence[Place]) -> None:
        """The cards from `first` on go to these places, in one stroke. Those to come follow on from there."""
        old = self.cards[first:]
        self.places[first:] = places
        self.cards[first:] = new = [Thing(card.sprite, *place) for card, place in zip(old, places, strict=False)]
        stroke = Stop(new[0].x, new[0].y, lay=new, take=old)
        self.reach(seat, [stop_at(spot(old[-1]), seconds=0.2), stroke], pose="flat")

    def push(self, seat: int, first: int, by: complex, degrees: float) -> None:
        """Turns the cards from `first` on around that one, and shifts them."""
        pivot, turn = spot(self.cards[first]), cmath.rect(1, math.radians(degrees))
        moved = [((complex(x, y) - pivot) * turn + pivot + by, angle) for x, y, angle in self.places[first:]]
        self.rearrange(seat, first, [(where.real, where.imag, angle + degrees) for where, angle in moved])

    def gather(self, things: Sequence[Thing], seats: Sequence[int]) -> None:
        while things:
            count = int(self.rng.integers(5, 14))
            handful, things = things[-count:], things[:-count]
            stops = [lifting(*part) for part in (handful[-2:], handful[:-2]) if part]
            self.reach(int(self.rng.choice(seats)), stops, self.pack.back, "spread")
            self.stage.wait(self.rng.uniform(-0.3, 0.3))
        self.stage.wait(0.3)

    def row_before(self, seat: int, count: int, step: float, runs_off: bool = False) -> list[Place]:
        """Free places in front of a player, along the picture's edge. `step` is in card widths."""
        camera, pack = self.stage.camera, self.pack
        view, size = camera.homography(), np.array([camera.width, camera.height])
        edge = self.at_edge(self.way(seat), 0)
        x, y = project(view, np.array([(edge.real, edge.imag)]))[0] / size - 0.5
        outward = complex(np.sign(x)) if abs(x) > abs(y) else 1j * np.sign(y)
        along = outward * -1j * cmath.rect(1, self.rng.normal(0, 0.04) + (0.4 if runs_off else 0))
        inset = pack.height * (0.35 if runs_off else self.rng.uniform(0.75, 1))
        taken = np.array([*map(spot, self.lying), *(complex(x, y) for x, y, _ in self.places)])

        def trouble(row: np.ndarray) -> float:
            gaps = (row[:, None] - taken) / along
            hits = ((abs(gaps.real) < 1.2 * pack.width) & (abs(gaps.imag) < 1.15 * pack.height)).sum()
            ends = row[[0, -1], None] + along * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * pack.width * 0.55
            seen = project(view, np.column_stack([ends.real.ravel(), ends.imag.ravel()]))
            outside = 0 if runs_off else (abs(seen - size / 2) - size / 2).clip(0).max()
            return float(200 * hits + 20 * outside + abs(row.mean() - edge))

        offsets = (np.arange(count) - (count - 1) / 2) * step * pack.width
        middles = [edge - outward * (inset + deeper) for deeper in (0, 40, 90, 150)]
        row = min((at + along * (offsets + aside) for at in middles for aside in range(-280, 281, 40)), key=trouble)
        angle = math.degrees(cmath.phase(along))
        return [(at.real, at.imag + self.rng.normal(0, 2), angle + self.rng.normal(0, 3)) for at in row.tolist()]
