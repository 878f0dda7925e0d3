"""Turns a stage's script into frames. The table is drawn anew only when it changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from calibration.lens import project
from tools.simulator.arms import BODY_SCALE, draw_arm, draw_body
from tools.simulator.camera import Camera, shift, turn
from tools.simulator.canvas import Canvas, Truth
from tools.simulator.films.lens import Lens
from tools.simulator.films.lighting import Lighting
from tools.simulator.films.stage import Motion, Stage, Thing, Waypoint
from tools.simulator.sprites import Role, Sprite
from vision.cards import Image

RATE = 10  # frames a second
SHAKING_S = 0.3
FIDGET_S = 0.4
ASIDE = turn(17)[:2, :2]  # from a player's one hand to the other
BAND = 128  # pixels
MARGIN = 60  # millimetres around an arm, for its shadow


@dataclass(frozen=True)
class KnockedCamera(Camera):
    knock: tuple[float, float, float] = (0, 0, 0)  # pixels across and down, and degrees

    def homography(self, elevation: float = 0) -> np.ndarray:
        x, y, degrees = self.knock
        about_middle = shift(self.width / 2 + x, self.height / 2 + y) @ turn(degrees)
        return about_middle @ shift(-self.width / 2, -self.height / 2) @ super().homography(elevation)


class Projector:
    def __init__(self, stage: Stage, grain: float = 2.0, rate: float = RATE) -> None:
        self._stage, self._rate = stage, rate
        self._rng = np.random.default_rng(len(stage.motions))
        self._lighting = Lighting(self._rng, stage, grain)
        self._arms: dict[tuple[int, str, bool], tuple[np.ndarray, tuple[float, float]]] = {}
        self._bodies = [Sprite(draw_body(seat.person), BODY_SCALE) for seat in stage.seats]
        self._lens = Lens(np.random.default_rng([len(stage.motions), 1]), stage)
        self._scale = stage.camera.zoom * 0.8  # of the arms' pictures, which are a little out of focus
        self._truths: list[Truth] | None = None
        self.things: list[Thing] = []
        self.canvas = Canvas(stage.camera, stage.surface, 900)
        self.hidden = np.zeros(self.canvas.picture.shape[:2], np.uint8)  # by arms, in the latest frame
        self._view, self._changes = stage.camera.homography(), 0
        self._sitting: tuple[object, Image, np.ndarray] = None, self.canvas.picture, self.hidden
        shoulders = [np.array(seat.shoulder) for seat in stage.seats]
        self._edges = [(stage.edge(_unit(shoulder)), stage.edge(_unit(shoulder @ ASIDE))) for shoulder in shoulders]

    def frames(self) -> Iterator[tuple[float, Image]]:
        stage = self._stage
        changes = sorted(stage.changes, key=lambda change: change.time)
        rest = np.zeros(3)
        for time in (number / self._rate for number in count()):
            if time > stage.now:
                return
            camera, stale = self.canvas.camera, False
            if since := [time - knock for knock in stage.knocks if 0 <= time - knock <= SHAKING_S + 1 / self._rate]:
                jolt = self._rng.normal(0, (0.012 * camera.width, 0.012 * camera.width, 1.2))
                rest = rest + jolt * (since[0] < 1 / self._rate)
                x, y, degrees = rest + 0.3 * jolt * (since[0] < SHAKING_S)
                camera, stale = KnockedCamera(**vars(stage.camera), knock=(x, y, degrees)), True
            laid: list[Thing] = []
            while changes and changes[0].time <= time:
                change = changes.pop(0)
                self.things = [thing for thing in self.things if thing not in change.take] + list(change.lay)
                laid, stale = laid + list(change.lay), stale or bool(change.take)
            if stale:
                self.canvas, laid = Canvas(camera, stage.surface, 900), self.things
            for thing in laid:
                self.canvas.lay(thing.sprite, thing.x, thing.y, thing.angle)
            if stale or laid:
                self._truths, self._changes, self._view = None, self._changes + 1, camera.homography()
            picture = self.canvas.picture.copy() if "armless" in stage.faults else self._with_arms(time)
            reaching = (self.hidden[::8, ::8] > self._sitting[2][::8, ::8]).mean()
            yield time, self._lighting.shine(self._lens.see(picture, time), time, float(reaching))

    def truths(self) -> list[Truth]:
        """Of the table in the latest frame, arms aside."""
        if self._truths is None:
            self._truths = [truth for truth in self.canvas.truths() if truth.role in (Role.MAIN, Role.PILE)]
        return self._truths

    def _with_arms(self, time: float) -> Image:
        motions = (*self._stage.lingering, *self._stage.motions)
        moving = [motion for motion in motions if motion.path[0].time <= time < motion.path[-1].time]
        busy = {motion.seat for motion in moving}
        # People who only sit there are drawn anew a few times a second.
        sitting = (self._changes, busy, time // FIDGET_S)
        if sitting != self._sitting[0]:
            picture, self.hidden = self.canvas.picture.copy(), np.zeros_like(self.hidden)
            for index in range(self._stage.players):
                self._sitter(picture, index, time // FIDGET_S * FIDGET_S, index in busy)
            self._sitting = sitting, picture, self.hidden
        picture, self.hidden = self._sitting[1].copy(), self._sitting[2].copy()
        for motion in moving:
            self._mover(picture, motion, motion.at(time))
        return picture

    def _mover(self, picture: Image, motion: Motion, at: Waypoint) -> None:
        seat, tip = self._stage.seats[motion.seat], np.array([at.x, at.y])
        way, shoulder = _unit(np.array(seat.shoulder)), seat.arm_shoulder(motion.other_arm)
        # The body comes in gradually, as the hand leaves its place of rest.
        out = min(1.0, *(math.dist(tip, (rest.x, rest.y)) / 300 for rest in (motion.path[0], motion.path[-1])))
        if motion.lean < math.dist(tip, shoulder):
            shoulder = shoulder + out * (tip + _unit(shoulder - tip) * motion.lean - shoulder)
        body = shoulder + seat.to_body(motion.other_arm) * bool(motion.lean)
        if self._stage.faults & {"shadows", "deep-shadows"}:
            self._lighting.cast_shadow(picture, project(self._view, np.array([tip, shoulder, body - 330 * out * way])))
        if at.holding:
            self._hold(picture, at.holding, tip, at.angle)
        if motion.lean:
            self._arm(picture, motion.seat, motion.pose, tip, shoulder, motion.other_arm)
        if motion.lean < math.inf:
            self._hold(picture, self._bodies[motion.seat], body, math.degrees(math.atan2(-way[0], way[1])))

    def _sitter(self, picture: Image, index: int, time: float, reaching: bool) -> None:
        seat = self._stage.seats[index]
        shoulder, (edge, edge_aside) = np.array(seat.shoulder), self._edges[index]
        way, aside = _unit(shoulder), _unit(shoulder @ ASIDE)
        sway = np.sin(time * np.array([0.9, 1.3]) + index * 2) * (np.sin(time * 0.23 + index) > 0) * 7
        if "deep-shadows" in self._stage.faults and not reaching:
            figure = np.array([seat.home, shoulder, shoulder + seat.to_body(False)]) + sway
            self._lighting.cast_shadow(picture, project(self._view, figure))
        if seat.leans_in:
            facing = math.degrees(math.atan2(-way[0], way[1]))
            self._hold(picture, self._bodies[index], way * (edge + 60) + 2.5 * sway, facing)
        if seat.other_hand:
            hand = aside * (edge_aside - 45) + sway
            for number, sprite in enumerate(seat.other_hand):
                self._hold(picture, sprite, hand + aside[::-1] * (18, -18) * (number - 1.5), 14 * number + 40 * index)
            self._arm(picture, index, "fist", hand + aside * 25, shoulder @ ASIDE * 1.1)
        if not reaching and math.hypot(*seat.home) < edge + 60:
            self._arm(picture, index, "pinch", seat.home + 0.4 * sway, shoulder)

    def _hold(self, picture: Image, sprite: Sprite, place: np.ndarray, angle: float) -> None:
        height, width = sprite.image.shape[:2]
        placing = shift(*place) @ turn(angle) @ shift(0, 0, 1 / sprite.scale) @ shift(-width / 2, -height / 2)
        self._overlay(picture, cv2.cvtColor(sprite.image, cv2.COLOR_RGBA2mRGBA), placing)

    def _arm(
        self, picture: Image, seat: int, pose: str, tip: np.ndarray, shoulder: np.ndarray, other: bool = False
    ) -> None:
        if (seat, pose, False) not in self._arms:
            sprite, (x, y) = self._arms[seat, pose, False] = self._shadowed_arm(seat, pose)
            self._arms[seat, pose, True] = cv2.flip(sprite, 1), (sprite.shape[1] - x, y)
        sprite, (x, y) = self._arms[seat, pose, other]
        across, down = tip - shoulder
        placing = shift(*tip) @ turn(math.degrees(math.atan2(across, -down))) @ shift(0, 0, 1 / self._scale)
        self._overlay(
            picture, sprite[: int(y + (math.hypot(across, down) + 50) * self._scale)], placing @ shift(-x, -y)
        )

    def _shadowed_arm(self, seat: int, pose: str) -> tuple[np.ndarray, tuple[float, float]]:
        shoulder = self._stage.seats[seat].shoulder
        motions = [motion for motion in self._stage.motions if motion.seat == seat]
        length = max([600, *(math.dist(shoulder, (at.x, at.y)) for reach in motions for at in reach.path)]) / 10 + 15
        arm = draw_arm(self._stage.seats[seat].person, pose, length, 10 * self._scale)
        margin = round(MARGIN * self._scale)
        sprite = cv2.cvtColor(np.pad(arm.picture, ((margin, 0), (margin, margin), (0, 0))), cv2.COLOR_RGBA2mRGBA)
        style = np.random.default_rng(self._stage.seats[seat].person.seed)
        fall = shift(*style.uniform(-25, 25, 2) * self._scale)[:2]
        shadow = cv2.warpAffine(sprite[..., 3], fall, sprite.shape[1::-1])
        softness = max(2, round(style.uniform(8, 30) * self._scale))
        shadow = cv2.blur(cv2.blur(shadow, (softness,) * 2), (softness,) * 2) * style.uniform(0.15, 0.4)
        sprite[..., 3] = 255 - (255 - sprite[..., 3]) * (1 - shadow / 255)
        left, top, width, _ = cv2.boundingRect(sprite[..., 3] // 3)
        return sprite[top:, left : left + width].copy(), (
            arm.fingertips[0] + margin - left,
            arm.fingertips[1] + margin - top,
        )

    def _overlay(self, picture: Image, sprite: np.ndarray, placing: np.ndarray) -> None:
        """`sprite` has its colours multiplied by its alpha."""
        homography = self._view @ placing
        corners = project(homography, np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sprite.shape[1::-1])
        for left, top, right, bottom in _bands(corners, *picture.shape[1::-1]):
            warped = cv2.warpPerspective(sprite, shift(-left, -top) @ homography, (right - left, bottom - top))
            alpha, window = cv2.extractChannel(warped, 3), picture[top:bottom, left:right]
            cv2.multiply(window, cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2BGR), window, 1 / 255)
            cv2.add(window, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), window)
            self.hidden[top:bottom, left:right] |= alpha > 200


def _bands(corners: np.ndarray, width: int, height: int) -> Iterator[tuple[int, int, int, int]]:
    """Boxes that cover what shows of an outline. One box around a slanting arm would be mostly empty."""
    outline = corners.astype(np.float32)
    for top in range(max(0, int(outline[:, 1].min())), min(height, int(outline[:, 1].max())), BAND):
        bottom = min(height, top + BAND)
        band = np.array([(0, top), (width, top), (width, bottom), (0, bottom)], np.float32)
        area, common = cv2.intersectConvexConvex(outline, band)
        if area >= 1:
            x, y, across, down = cv2.boundingRect(common)
            yield max(0, x), max(top, y), min(width, x + across), min(bottom, y + down)


def _unit(way: np.ndarray) -> np.ndarray:
    return way / np.hypot(*way)
