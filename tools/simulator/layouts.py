"""Where people put the cards of a chain. The y axis points down, and angles are degrees clockwise from upright."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

Place = tuple[float, float, float]  # x, y, angle

SHAPES = ("round", "oval", "boxy")
FACINGS = ("in", "out", "up")  # where the letters' tops point


def spiral_places(
    rng: np.random.Generator,
    count: int,
    card_width: float,
    card_height: float,
    *,
    shape: str | None = None,
    facing: str | None = None,
    clockwise: bool | None = None,
    spacing: float | None = None,
    sloppy: float | None = None,
) -> list[Place]:
    """A chain around a deck at the origin, first card first. Whatever is not given is drawn at random.

    `spacing` is the step between cards over the step at which they touch; `sloppy` is 0 for a machine, 1 for a tidy
    family and 2 for children.
    """
    shape = shape or str(rng.choice(SHAPES))
    facing = facing or str(rng.choice(FACINGS))
    clockwise = bool(rng.random() < 0.5) if clockwise is None else clockwise
    spacing = spacing or rng.uniform(1.0 if facing == "up" else 0.68, 1.3)
    sloppy = rng.uniform(0.4, 2.0) if sloppy is None else sloppy
    upright = rng.choice([0, 0, 0, 90, 180, 270]) + rng.normal(0, 6)

    def stride(heading: float) -> float:
        if facing != "up":
            return card_width * spacing
        slant = math.radians(heading - upright)
        return spacing / max(abs(math.cos(slant)) / card_width, abs(math.sin(slant)) / card_height)

    places = []
    track = _track(rng, card_height, shape, clockwise, sloppy)
    x, y, heading = next(track)
    for _ in range(count):
        outward = heading if clockwise else heading + 180
        angle = {"out": outward, "in": outward + 180, "up": upright}[facing] + rng.normal(0, 3.5 * sloppy)
        slip = rng.normal(0, 0.035 * sloppy * card_width, 2)
        places.append((x + slip[0], y + slip[1], angle % 360))
        step, last = stride(heading) * (1 + rng.normal(0, 0.025 * sloppy)), (x, y)
        while math.dist(last, (x, y)) < step:
            x, y, heading = next(track)
    return places


def line_places(rng: np.random.Generator, count: int, card_width: float, *, bend: float = 0.0) -> list[Place]:
    """Cards side by side from the origin, reading left to right; `bend` is the degrees turned at each card."""
    heading, step = rng.uniform(0, 360), card_width * rng.uniform(0.7, 1.4)

    def walk(x: float, y: float, heading: float) -> Iterator[Place]:
        while True:
            slip = rng.normal(0, 0.05 * card_width, 2)
            yield x + slip[0], y + slip[1], (heading + rng.normal(0, 5)) % 360
            way = math.radians(heading + bend / 2)
            x, y, heading = x + step * math.cos(way), y + step * math.sin(way), heading + bend

    return list(islice(walk(0, 0, heading), count))


def _track(rng: np.random.Generator, height: float, shape: str, clockwise: bool, sloppy: float) -> Iterator[Place]:
    """The chain's middle line in small steps, each with its heading."""
    start, lie = rng.uniform(0, math.tau), rng.normal(0, 0.15) if rng.random() < 0.6 else rng.uniform(0, math.pi)
    stretch = rng.uniform(1.2, 1.55) if shape == "oval" else rng.uniform(1.0, 1.12)
    squareness = rng.uniform(3, 6) if shape == "boxy" else 2.0
    first, pitch = height * rng.uniform(1.15, 1.8), height * rng.uniform(1.05, 1.5)
    lumps, phases = rng.normal(0, 0.012 * sloppy, 3), rng.uniform(0, math.tau, 3)

    def point(turned: float) -> complex:
        bearing = start + (turned if clockwise else -turned)
        box = (abs(math.cos(bearing)) ** squareness + abs(math.sin(bearing)) ** squareness) ** (-1 / squareness)
        lump = 1 + sum(lumps[k] * math.sin((k + 1) * bearing + phases[k]) for k in range(3))
        radius = (first + pitch * turned / math.tau) * box * lump
        flat = complex(radius * math.cos(bearing) * stretch, radius * math.sin(bearing))
        return flat * complex(math.cos(lie), math.sin(lie))

    turned, here = 0.0, point(0.0)
    while True:
        turned += 0.02 * height / abs(here)
        ahead = point(turned)
        yield here.real, here.imag, math.degrees(math.atan2((ahead - here).imag, (ahead - here).real))
        here = ahead
