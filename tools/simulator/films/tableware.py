"""A timer and a bowl, and where such things stand."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from tools.simulator.films.people import People, spot
from tools.simulator.films.stage import Thing
from tools.simulator.layouts import Place
from tools.simulator.sprites import Sprite, any_colour, hsv, pale_colour

SCALE = 2.0  # pixels a millimetre


def timer(rng: np.random.Generator) -> Sprite:
    image = _disc(round(rng.uniform(22, 35) * SCALE), any_colour(rng))
    middle = len(image) // 2
    cv2.circle(image, (middle, middle), middle // 2, (*pale_colour(rng), 255), -1, cv2.LINE_AA)
    return Sprite(image, SCALE, thickness=18)


def bowl(rng: np.random.Generator) -> Sprite:
    radius = round(rng.uniform(55, 75) * SCALE)
    image = _disc(radius, pale_colour(rng) if rng.random() < 0.5 else any_colour(rng))
    for _ in range(70):
        where = cmath.rect(0.7 * radius * math.sqrt(rng.random()), rng.uniform(0, math.tau)) + radius * (1 + 1j)
        crisp = (*hsv(rng.uniform(0.07, 0.13), rng.uniform(0.4, 0.8), rng.uniform(0.5, 0.95)), 255)
        cv2.ellipse(image, (round(where.real), round(where.imag)), (22, 13), rng.uniform(0, 180), 0, 360, crisp, -1)
    return Sprite(image, SCALE, thickness=40)


def beside_cards(people: People, sprite: Sprite, room: Sequence[Place]) -> Thing:
    """In view, and as near to the room that the cards need as leaves them and the other things clear."""
    radius = len(sprite.image) / sprite.scale / 2
    outline = cv2.convexHull(np.array(room, np.float32)[:, :2].copy())
    clear = radius + people.pack.radius + 10

    def trouble(where: complex) -> float:
        apart = -cv2.pointPolygonTest(outline, (where.real, where.imag), measureDist=True)
        crowding = sum(max(0, radius + 90 - abs(where - spot(thing))) for thing in people.lying)
        return apart + 10 * (max(0, clear - apart) + crowding)

    ways = [cmath.rect(1, bearing) for bearing in people.rng.uniform(0, math.tau, 16)]
    where = min((people.at_edge(way, radius) * people.rng.uniform(0.7, 1) for way in ways), key=trouble)
    return Thing(sprite, where.real, where.imag, people.rng.uniform(0, 360))


def _disc(radius: int, colour: tuple[float, float, float]) -> np.ndarray:
    image = np.zeros((2 * radius + 1, 2 * radius + 1, 4), np.uint8)
    return cv2.circle(image, (radius, radius), radius - 1, (*colour, 255), -1, cv2.LINE_AA)
