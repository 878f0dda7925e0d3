"""Pairs of a frame and a remembered table, with what people cover of the frame and where their fingertips are.

The pair differs in all that must not count: light, shadows, cards that came or went, a wobble, and arms that are only
in the remembered picture.
"""

import cmath
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tools.simulator import photographs, props, tables
from tools.simulator.arms import BODY_SCALE, POSES, draw_arm, draw_body, random_person
from tools.simulator.decks import Deck
from tools.simulator.sprites import any_colour, noise
from tools.simulator.strips import StripDeck
from tools.simulator.typefaces import PORTABLE
from vision.arms.cover import STRIDE
from vision.cards import Image

WIDTH, HEIGHT = 160, 128
SPRITE_PX_A_CM = 3.0
FOREARM_CM, UPPER_ARM_CM = 25, 45
PX_A_CM = (0.9, 12.0)  # of the small frame: from a whole dining table to a close-up of a few cards


@dataclass(frozen=True)
class Person:
    forearm: np.ndarray  # BGRA, pointing up
    fingertips: complex  # in its pixels
    upper_arm: np.ndarray
    body: np.ndarray


@dataclass(frozen=True)
class Reach:
    person: Person
    tip: complex
    heading: complex  # from the elbow to the fingertips
    bend: float  # at the elbow, in radians
    scale: float  # pixels a centimetre
    leans: float  # 0 for someone who sits back; else how much of the upper arm shows


def _paste(
    picture: Image, sprite: np.ndarray, anchor: complex, place: complex, turn: complex, mask: Image | None = None
) -> None:
    """`turn` rotates and scales the sprite about its anchor."""
    while abs(turn) < 0.45 and min(sprite.shape[:2]) > 4:
        sprite, anchor, turn = cv2.resize(sprite, None, fx=0.5, fy=0.5), anchor / 2, turn * 2
    origin = place - anchor * turn
    matrix = np.array([[turn.real, -turn.imag, origin.real], [turn.imag, turn.real, origin.imag]])
    warped = cv2.warpAffine(sprite, matrix, (WIDTH, HEIGHT))
    left, top, width, height = cv2.boundingRect(alpha := cv2.extractChannel(warped, 3))
    if width:
        window = np.s_[top : top + height, left : left + width]
        share = alpha[window].astype(np.float32) / 255
        picture[window] = cv2.blendLinear(
            cv2.cvtColor(warped[window], cv2.COLOR_BGRA2BGR), picture[window], share, 1 - share
        )
    if mask is not None:
        cv2.max(mask, alpha, mask)


def _middle(sprite: np.ndarray) -> complex:
    return complex(sprite.shape[1], sprite.shape[0]) / 2


class Scenes:
    def __init__(self, rng: np.random.Generator) -> None:
        photographs.load_installed()
        self._rng = rng
        self._people = [self._person() for _ in range(400)]
        self._cards = [sprite for _ in range(50) for sprite in self._some_cards()]
        self._props = [
            _shrunk(sprite.image, sprite.scale)
            for _ in range(12)
            for prop in props.CLUTTER
            for sprite in [prop(rng, PORTABLE)]
        ]
        self._tables = [self._table() for _ in range(3000)]

    def draw(self, rng: np.random.Generator) -> tuple[Image, Image, np.ndarray]:
        """The frame, the remembered table, and two planes: cover and fingertips."""
        self._rng = rng
        table, scale = self._tables[rng.integers(len(self._tables))]
        table = np.ascontiguousarray(table[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])])
        frame, remembered = table.copy(), table.copy()
        reaches = [self._reach(scale) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3]))]
        for picture in (frame, remembered):
            for _ in range(rng.choice([0, 0, 1, 2, 6])):
                near = reaches[0].tip + self._about(5 * scale) if reaches and rng.random() < 0.5 else self._anywhere()
                self._lay(picture, near, scale)
        earlier = [self._earlier(reach) for reach in reaches if rng.random() < 0.15]
        earlier += [self._reach(scale) for _ in range(rng.choice([0, 0, 1]))]
        bare = remembered.copy()
        depth, cover = self._shadow_depth(), np.zeros((HEIGHT, WIDTH), np.uint8)
        for picture, arms, mask in ((frame, reaches, cover), (remembered, earlier, None)):
            for reach in [*arms, *(self._reach(scale) for _ in range(rng.choice([0, 0, 1, 2])))]:
                self._shade(picture, reach, depth)
            for reach in arms:
                self._draw_reach(picture, reach, mask)
        if rng.random() < 0.5:  # what moves is remembered only in part
            cv2.addWeighted(remembered, share := rng.uniform(0.1, 0.8), bare, 1 - share, 0, remembered)
        frame, remembered = self._photographed(frame, remembered, reaches, scale)
        return frame, remembered, _targets(cover, reaches)

    # The stock, which is drawn once

    def _person(self) -> Person:
        rng = self._rng
        person = random_person(rng)
        if rng.random() < 0.3:
            person = replace(person, sleeve=any_colour(rng))
        if rng.random() < 0.15:
            person = replace(person, sleeve=(rng.uniform(5, 40),) * 3, pattern="plain")
        arm = draw_arm(person, str(rng.choice(POSES)), FOREARM_CM + UPPER_ARM_CM, SPRITE_PX_A_CM)
        picture, body = arm.picture, draw_body(person)
        body = cv2.resize(body, None, fx=(zoom := SPRITE_PX_A_CM / 10 / BODY_SCALE), fy=zoom)
        elbow = len(picture) - round(UPPER_ARM_CM * SPRITE_PX_A_CM)
        if rng.random() < 0.35:  # clothes can look like anything
            cuff = elbow - round(rng.uniform(0, FOREARM_CM) * SPRITE_PX_A_CM)
            print_ = tables.ALL[rng.integers(len(tables.ALL))](rng, 256)
            for cloth in (picture[cuff:], body):
                cloth[..., :3] = cv2.addWeighted(cloth[..., :3], 0.3, cv2.resize(print_, cloth.shape[1::-1]), 0.7, 0)
        if rng.random() < 0.5:
            body = self._bulk(picture[elbow:][picture[elbow:, :, 3] > 250][:, :3].mean(axis=0))
        return Person(picture[: elbow + 6], complex(*arm.fingertips), picture[elbow - 6 :], body)

    def _bulk(self, cloth: np.ndarray) -> np.ndarray:
        """A back, shoulders and a head as they look from close above: a few large, rounded shapes."""
        rng, side = self._rng, round(110 * SPRITE_PX_A_CM)
        body = np.zeros((side, side, 4), np.uint8)
        hair = rng.choice([15, 40, 90, 190]) * np.array([0.6, 0.85, 1.1]) * rng.uniform(0.8, 1.2, 3)
        for colour, down, radii in ((cloth, 25, (24, 28)), (cloth, 8, (28, 13)), (hair, -6, (10, 12))):
            shape, fineness = np.zeros((side, side), np.uint8), int(rng.integers(4, 90))
            middle = (side / 2 + np.add(rng.normal(0, 4, 2), (0, down)) * SPRITE_PX_A_CM).astype(int).tolist()
            axes = (rng.uniform(0.8, 1.3, 2) * radii * SPRITE_PX_A_CM).astype(int).tolist()
            cv2.ellipse(shape, middle, axes, rng.normal(0, 15), 0, 360, 255, cv2.FILLED)
            rounded = 0.45 + 0.55 * cv2.blur(shape, (31, 31)) / 255
            shade = rounded * (1 + noise(rng, side, side, fineness, fineness) * rng.uniform(0, 0.22))
            body[shape > 0] = np.dstack([(shade[..., None] * colour).clip(0, 255), shape])[shape > 0]
        return body

    def _some_cards(self) -> list[np.ndarray]:
        deck, strips = Deck(self._rng), StripDeck(self._rng)
        letter = chr(65 + self._rng.integers(26))
        sprites = deck.face(letter), deck.face("E"), deck.back(), strips.face(f"ST{letter}R", (1, 2)), strips.back()
        return [_shrunk(sprite.image, sprite.scale) for sprite in sprites]

    def _table(self) -> tuple[Image, float]:
        rng = self._rng
        scale = PX_A_CM[0] * (PX_A_CM[1] / PX_A_CM[0]) ** rng.beta(1.5, 3.6)
        surface = tables.ALL[rng.integers(len(tables.ALL))](rng, 256)
        table = cv2.resize(surface[: int(rng.uniform(110, 256))], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.2:  # a saturated cloth
            table[:] = (table - rng.uniform(0, 220, 3) * (rng.random(3) < 0.7)).clip(0).round()
        if rng.random() < 0.4:  # the floor beyond the table's edge
            edge, way = self._anywhere(), self._heading()
            edge += way * 45
            corners = np.array([edge + way * offset for offset in (300j, -300j, 300 - 300j, 300 + 300j)])
            floor = (np.array(any_colour(rng)) * rng.uniform(0.1, 0.6)).tolist()
            cv2.fillConvexPoly(
                table, np.column_stack([corners.real, corners.imag]).astype(np.int32), floor, cv2.LINE_AA
            )
        for _ in range(rng.choice([0, 1, 2, 5])):
            prop = self._props[rng.integers(len(self._props))]
            _paste(table, prop, _middle(prop), self._anywhere(), self._heading() * scale / SPRITE_PX_A_CM)
        first, place, way = rng.integers(len(self._cards) // 5) * 5, self._anywhere(), self._heading()
        for _ in range(rng.integers(30)):
            card = self._cards[first + rng.choice([0, 0, 1, 1, 2, 3])]
            _paste(table, card, _middle(card), place, way * scale / SPRITE_PX_A_CM)
            place, way = place + way * 7 * scale, way * cmath.rect(1, rng.normal(0.3, 0.1))
        return table, scale

    # One pair

    def _anywhere(self) -> complex:
        return complex(self._rng.uniform(0, WIDTH), self._rng.uniform(0, HEIGHT))

    def _about(self, spread: float) -> complex:
        return complex(*self._rng.normal(0, spread, 2))

    def _heading(self) -> complex:
        return cmath.rect(1, self._rng.uniform(0, math.tau))

    def _lay(self, picture: Image, place: complex, scale: float) -> None:
        stock = self._cards if self._rng.random() < 0.85 else self._props
        thing = stock[self._rng.integers(len(stock))]
        shrunk = min(1.0, 16 * SPRITE_PX_A_CM / max(thing.shape))
        _paste(picture, thing, _middle(thing), place, self._heading() * shrunk * scale / SPRITE_PX_A_CM)

    def _reach(self, scale: float) -> Reach:
        rng = self._rng
        person = self._people[rng.integers(len(self._people))]
        bend, size = rng.normal(0, 0.6), scale * rng.uniform(0.9, 1.5)  # a raised hand is nearer to the camera
        return Reach(person, self._anywhere(), self._heading(), bend, size, rng.random() * (rng.random() < 0.35))

    def _earlier(self, reach: Reach) -> Reach:
        """The same arm a moment before, when it was taken for table."""
        return replace(reach, tip=reach.tip + self._about(self._rng.uniform(0.7, 6) * reach.scale))

    def _draw_reach(self, picture: Image, reach: Reach, mask: Image | None) -> None:
        person, turn = reach.person, reach.heading * 1j * reach.scale / SPRITE_PX_A_CM
        joint = complex(person.forearm.shape[1] / 2, len(person.forearm) - 6)
        elbow, bent = reach.tip + (joint - person.fingertips) * turn, turn * cmath.rect(1, reach.bend)
        _paste(picture, person.forearm, person.fingertips, reach.tip, turn, mask)
        upper_arm = person.upper_arm[: round((reach.leans * 25 + 8 if reach.leans else UPPER_ARM_CM) * SPRITE_PX_A_CM)]
        _paste(picture, upper_arm, complex(joint.real, 6), elbow, bent, mask)
        shoulder = elbow + bent * 1j * SPRITE_PX_A_CM * (reach.leans * 25 or UPPER_ARM_CM)
        body = shoulder + bent * math.copysign(14, reach.bend) * SPRITE_PX_A_CM
        _paste(picture, person.body, _middle(person.body), body, bent * cmath.rect(1, -reach.bend), mask)

    def _shadow_depth(self) -> tuple[np.ndarray, float]:
        """What a shadow leaves of each colour, and what the camera then takes off: from daylight to one bare lamp."""
        rng = self._rng
        gains = rng.uniform(0.3, 0.95) * np.exp(np.array([1, 0, -1]) * rng.normal(0, 0.15))
        return gains.clip(0.05, 1), rng.uniform(0, 40) * (rng.random() < 0.4)

    def _shade(self, picture: Image, reach: Reach, depth: tuple[np.ndarray, float]) -> None:
        rng, shadow = self._rng, np.zeros((HEIGHT, WIDTH), np.uint8)
        cast = replace(reach, tip=reach.tip + self._about(rng.uniform(1, 7) * reach.scale))
        cast = replace(cast, heading=cast.heading * cmath.rect(1, rng.normal(0, 0.2)))
        self._draw_reach(np.zeros_like(picture), cast, shadow)
        share = cv2.GaussianBlur(shadow, (0, 0), 0.4 + 4 * rng.random() ** 3).astype(np.float32) / 255
        dark = cv2.transform(picture, np.column_stack([np.diag(depth[0]), np.full(3, -depth[1])]))
        picture[:] = cv2.blendLinear(dark, picture, share, 1 - share)

    def _exposure(self, spread: float) -> np.ndarray:
        rng = self._rng
        gains = np.exp(rng.normal(0, 0.25 * spread) + rng.normal(0, 0.07 * spread, 3))
        return np.column_stack([np.diag(gains), np.full(3, rng.normal(0, 9 * spread))])

    def _photographed(self, frame: Image, remembered: Image, reaches: list[Reach], scale: float) -> list[Image]:
        rng = self._rng
        lamp = np.exp(-rng.exponential(0.3) - rng.exponential(0.35, 3) * (rng.random() < 0.4)).clip(0.15)
        frame, remembered = (cv2.transform(picture, np.diag(lamp)) for picture in (frame, remembered))
        frame = cv2.transform(frame, self._exposure(rng.choice([0.1, 0.5, 1])))
        if rng.random() < 0.3:  # flicker, or somebody's wide shadow
            uneven = 1 + noise(rng, WIDTH, HEIGHT, 3, int(rng.integers(2, 8))) * np.float32(rng.uniform(0, 0.15))
            frame = cv2.multiply(frame, cv2.merge([uneven] * 3), dtype=cv2.CV_8U)
        if rng.random() < 0.5:  # what an arm has covered is remembered in an older light
            stale = np.zeros((HEIGHT, WIDTH), np.uint8)
            reach = self._earlier(reaches[0]) if reaches and rng.random() < 0.7 else self._reach(scale)
            self._draw_reach(np.zeros_like(frame), reach, stale)
            older = cv2.transform(remembered, self._exposure(rng.choice([0.3, 1])))
            cv2.copyTo(older, cv2.dilate(stale, np.ones((rng.integers(3, 12),) * 2, np.uint8)), remembered)
        wobble = self._about(rng.choice([0, 0.3, 0.8, 6], p=[0.45, 0.3, 0.2, 0.05]))
        moved = np.array([[1, 0, wobble.real], [0, 1, wobble.imag]])
        remembered = cv2.warpAffine(remembered, moved, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        if rng.random() < 0.3:  # a quick hand is blurred, and the focus hunts
            frame = cv2.blur(frame, (int(rng.integers(1, 4)) | 1, int(rng.integers(1, 4)) | 1))
        grain = rng.uniform(0, 0.2) ** 2
        return [
            cv2.addWeighted(picture, 1, rng.integers(-128, 128, picture.shape, np.int8), grain, 0, dtype=cv2.CV_8U)
            for picture in (frame, remembered)
        ]


def _shrunk(image: np.ndarray, px_a_mm: float) -> np.ndarray:
    zoom = SPRITE_PX_A_CM / 10 / px_a_mm
    return cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def _targets(cover: Image, reaches: list[Reach]) -> np.ndarray:
    rows, columns = np.mgrid[: HEIGHT // STRIDE, : WIDTH // STRIDE]
    cells, tips = (columns + 0.5 + 1j * (rows + 0.5)) * STRIDE, np.zeros(rows.shape)
    for reach in reaches:
        tips = np.maximum(tips, np.exp(-((abs(cells - reach.tip) / (2.5 + 1.2 * reach.scale)) ** 2) / 2))
    share = cv2.resize(cover, rows.shape[::-1], interpolation=cv2.INTER_AREA) / 255
    return np.array([share, tips], np.float32)
