"""Names the glyph at a place: a first look finds how it lies, and a second reads it upright."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.reading import labels
from vision.reading.crops import (
    CROP_LETTER,
    CROP_SIDE,
    GRID,
    PLAIN_GRID,
    SIDE,
    Pyramid,
    axes,
    levelled,
    shrunk,
)
from vision.reading.labels import ANGLE_BINS, LABELS
from vision.reading.network import MODELS, load_network

BIN = 360 / ANGLE_BINS
BATCH = 32
MOSTLY = 0.6  # the chance that a letter needs where the finder saw none
AT_A_GLANCE = 0.997  # the chance from which a first look is enough, if it was square to the letter
BEYOND_DOUBT = 0.985  # a glyph with this chance gets no further look
AROUND = slice(10, 39, 2)  # of a crop: more paper than ink
SAME_PAPER = 0.13  # the logarithm of a ratio of colours
LONGEST_REACH = 2.0  # card widths from a card's middle to its corner
NEARLY_SQUARE, ASKEW = 10, 14  # degrees of slant: of such a look, and from which any look is taken again
_LOG = np.log(np.arange(256, dtype=np.float32) + 15)
_WITH_NEIGHBOURS = sum(np.roll(np.eye(ANGLE_BINS), shift, axis=0) for shift in (-1, 0, 0, 1))
_ALONG_SIDES = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_OF_JOINT = {"chances", "best", "chance", "chance_of_two", "turn", "upright"}  # what a glyph works out from it
# Labels that differ only in the way up or in case. Neighbours settle those, and further looks cannot.
_SHAPES = np.array([np.isin(LABELS, list(alike)) for alike in ("MWm", "NZ", "Pdp", "bq", "Unu", "Il")], float)
FURTHER = ((1, 1.1), (-1, 0.91), (2, 1.0))  # turns in bins, and zooms, of the further looks at a doubtful glyph


@dataclass(frozen=True, eq=False)
class Pose:
    centre: np.ndarray
    size: float
    angle: float

    def along(self, heights: float) -> "Pose":
        """That many letter heights to its right."""
        return replace(self, centre=self.centre + axes(self.size, self.angle)[:, 0] * heights)


@dataclass(frozen=True, eq=False)
class Glyph:
    """One look at a place."""

    pose: Pose  # the centre and size as the look corrected them, and the angle that it was taken at
    joint: np.ndarray  # the probability of each label at each angle from the pose's
    is_index: float
    corners: np.ndarray  # of its card, clockwise from the pose's top left
    middle: np.ndarray  # of its card
    paper: np.ndarray  # the logarithm of the colour around it
    endless: float  # the share of the crop's rim that has this colour too; a card ends before the rim
    found: float = 1.0  # the finder's score
    faced: float = 0.0  # the same for a face-up card around it
    short: float = 1.0  # a small letter's height over its capital's
    stroke: bool = False  # its letter is a single line, as I and l are
    odds: float = np.inf  # the log-odds that a card lies there, once the other cards have weighed in

    def but(self, **scores: float) -> "Glyph":
        """With other scores. What was worked out from the look itself is kept, which `replace` would drop."""
        changed = object.__new__(Glyph)
        vars(changed).update(vars(self), **scores)
        return changed

    def with_joint(self, joint: np.ndarray) -> "Glyph":
        changed = object.__new__(Glyph)
        vars(changed).update({name: value for name, value in vars(self).items() if name not in _OF_JOINT}, joint=joint)
        return changed

    @property
    def size(self) -> float:
        """The height of its deck's capitals."""
        return self.pose.size / self.short

    @property
    def is_main(self) -> bool:
        return self.is_index < 0.5

    @cached_property
    def width(self) -> float:
        """Of its card: the shorter sides."""
        return max(1.0, float(np.hypot(*self._sides).min()))

    @cached_property
    def reach(self) -> tuple[float, float, float]:
        """The middle and radius of a circle around its card."""
        x, y = self.middle.tolist()
        return x, y, min(LONGEST_REACH * self.width, max(math.dist((x, y), corner) for corner in self.corners.tolist()))

    @cached_property
    def across_and_down(self) -> np.ndarray:
        """From pixels to its card's widths and heights."""
        return self._sides.T / (np.square(self._sides).sum(axis=0)[:, None] + 1)

    @cached_property
    def _sides(self) -> np.ndarray:
        return self.corners.T @ _ALONG_SIDES

    @cached_property
    def chances(self) -> np.ndarray:
        return self.joint.sum(axis=1)

    @cached_property
    def best(self) -> int:
        """The likeliest label, given that something is there."""
        return int(self.chances[1:].argmax()) + 1

    @property
    def label(self) -> str:
        return LABELS[self.best]

    @cached_property
    def chance(self) -> float:
        return float(self.chances[self.best])

    @cached_property
    def chance_of_two(self) -> float:
        """Of the two likeliest labels together."""
        return min(1.0, float(np.sort(self.chances[1:])[-2:].sum()))

    @property
    def chance_of_shape(self) -> float:
        """Of the likeliest label, nothing included, together with those that it turns into."""
        return float(max(self.chances.max(), (_SHAPES @ self.chances).max()))

    @cached_property
    def turn(self) -> float:
        """From the pose to the best label's upright."""
        bins = self.joint[self.best]
        peak = int((_WITH_NEIGHBOURS @ bins).argmax())
        before, at, after = bins.take((peak - 1, peak, peak + 1), mode="wrap").tolist()
        return (peak + (after - before) / (before + at + after + 1e-12)) * BIN

    @property
    def slant(self) -> float:
        """Degrees by which the look was not square to its letter."""
        return abs((self.turn + 45) % 90 - 45)

    @property
    def is_final(self) -> bool:
        """Whether a second look would add nothing."""
        return self.chance > AT_A_GLANCE and self.slant < NEARLY_SQUARE

    @cached_property
    def upright(self) -> Pose:
        return Pose(self.pose.centre, self.pose.size, (self.pose.angle + self.turn) % 360)

    @property
    def outline(self) -> np.ndarray:
        """Clockwise from the card's own top left."""
        return self.corners[(np.arange(4) + round(self.turn / 90)) % 4]

    def distance(self, other: "Glyph") -> float:
        return math.dist(self.pose.centre.tolist(), other.pose.centre.tolist())

    def holds(self, place: np.ndarray, scale: float = 1.0) -> bool:
        """Whether that place is within its card's outline, at that scale."""
        if math.dist(place.tolist(), self.reach[:2]) > scale * self.reach[2]:
            return False
        outline = (self.middle + (self.corners - self.middle) * scale).astype(np.float32)
        return cv2.pointPolygonTest(outline, tuple(place.tolist()), False) >= 0

    def weighed(self, weights: np.ndarray) -> "Glyph":
        """With other evidence on its label or angle. Whether anything lies there stays as likely as it was."""
        joint = self.joint * weights
        joint[1:] *= self.chances[1:].sum() / (joint[1:].sum() + 1e-30)
        joint[0] = self.joint[0]
        return self.with_joint(joint)


def is_on_any(place: np.ndarray, cards: Sequence[Glyph], scale: float = 1.0) -> bool:
    """Whether that place is within the outline of one of these cards, at that scale."""
    point = place.tolist()
    return any(card.holds(place, scale) for card in cards if math.dist(point, card.reach[:2]) < scale * card.reach[2])


def plain_crops(pyramid: Pyramid, poses: Sequence[Pose]) -> np.ndarray:
    """Upright, and not squeezed."""
    crops = [pyramid.sample(pose.centre, axes(pose.size, pose.angle), PLAIN_GRID) for pose in poses]
    return np.array(crops, np.uint8).reshape(-1, CROP_SIDE, CROP_SIDE, 3)


def _softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _papers(crops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The logarithm of the colour around each letter, and the share of its crop's rim that has that colour too."""
    around = np.sort(crops[:, AROUND, AROUND].transpose(0, 3, 1, 2).reshape(len(crops), 3, -1), kind="stable")
    papers = _LOG[around[..., around.shape[2] // 2]]
    rims = np.hstack([crops[:, 0], crops[:, -1], crops[:, :, 0], crops[:, :, -1]])
    is_like = abs(_LOG[rims] - papers[:, None]) < SAME_PAPER
    return papers, (is_like[..., 0] & is_like[..., 1] & is_like[..., 2]).mean(axis=1)


class Namer:
    def __init__(self, models: Path = MODELS) -> None:
        self._network = load_network(models / "namer.onnx")

    def embed(self, crops: np.ndarray) -> np.ndarray:
        """Of plain crops."""
        middle, frame = np.full(2, (CROP_SIDE - 1) / 2), axes(CROP_LETTER, 0)
        views = [shrunk(Pyramid(crop).sample(middle, frame, GRID)) for crop in crops]
        features = self._run(np.array(views or [np.zeros((SIDE, SIDE, 3), np.uint8)]))[2][: len(views)]
        return features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-9)

    def look(self, pyramid: Pyramid, poses: Sequence[Pose]) -> list[Glyph]:
        batches = (poses[k : k + BATCH] for k in range(0, len(poses), BATCH))
        return [glyph for batch in batches for glyph in self._look(pyramid, batch)]

    def _look(self, pyramid: Pyramid, poses: Sequence[Pose]) -> list[Glyph]:
        centres = np.array([pose.centre for pose in poses], float)
        frames = np.array([axes(pose.size, pose.angle) for pose in poses])
        crops = pyramid.crops(centres, frames)
        logits, geometry, _ = self._run(crops)
        joints = _softmax(logits.astype(float)).reshape(len(poses), len(LABELS), ANGLE_BINS)
        papers, endless = _papers(crops)
        points = np.hstack([geometry[:, labels.SHIFT].clip(-0.3, 0.3), geometry[:, labels.CORNERS]])
        points = centres[:, None] + points.reshape(-1, 5, 2) @ frames.transpose(0, 2, 1)
        middles = points[:, 1:].sum(axis=1) / 4
        zooms = np.exp(geometry[:, labels.LOG_ZOOM].clip(-0.35, 0.35)).tolist()
        is_index = (0.5 + 0.5 * np.tanh(geometry[:, labels.IS_INDEX] / 2)).tolist()
        seen = [Pose(points[k, 0], pose.size * zooms[k], pose.angle) for k, pose in enumerate(poses)]
        return list(map(Glyph, seen, joints, is_index, points[:, 1:], middles, papers, endless.tolist()))

    def study(self, pyramid: Pyramid, poses: Sequence[Pose]) -> list[Glyph]:
        """Reads glyphs that are thought to be upright in those poses, looking again wherever doubt is left."""
        glyphs = self.look(pyramid, poses)
        askew = [k for k, glyph in enumerate(glyphs) if glyph.slant > ASKEW and glyph.chance > 0.1]
        for k, glyph in zip(askew, self.look(pyramid, [glyphs[k].upright for k in askew]), strict=True):
            glyphs[k] = glyph
        doubtful = [
            k for k, glyph in enumerate(glyphs) if glyph.chance_of_shape < BEYOND_DOUBT and glyph.chances[0] < 0.75
        ]
        further = [
            Pose(pose.centre, pose.size * zoom, pose.angle + turn * BIN)
            for pose in (glyphs[k].pose for k in doubtful)
            for turn, zoom in FURTHER
        ]
        others = iter(self.look(pyramid, further))
        for k in doubtful:
            # Nearly a geometric mean, since looks that err seldom err alike.
            joints = [glyphs[k].joint, *(np.roll(next(others).joint, turn, axis=1) for turn, _ in FURTHER)]
            joint = np.mean(np.power(joints, 0.3), axis=0) ** (1 / 0.3)
            glyphs[k] = glyphs[k].with_joint(joint / joint.sum())
        return glyphs

    def _run(self, crops: np.ndarray) -> list[np.ndarray]:
        outputs = np.vstack([self._network(levelled(crops[k : k + BATCH])) for k in range(0, len(crops), BATCH)])
        joint = len(LABELS) * ANGLE_BINS
        return [outputs[:, :joint], outputs[:, joint : joint + labels.GEOMETRY], outputs[:, joint + labels.GEOMETRY :]]
