"""What the namer is shown, and what it is marked on."""

from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.simulator.sprites import Role
from tools.training.dataset import CLEAR, GLYPH, HIDDEN, Dataset
from vision.cards import BUTTERFLY
from vision.reading import labels
from vision.reading.crops import Pyramid, axes, levelled
from vision.reading.finder import Finder
from vision.reading.labels import ANGLE_BINS, LABELS
from vision.reading.namer import Namer, Pose

BATCH = 192
NONE_SHARE = 0.3
SMALLEST = {Role.MAIN: 12, Role.INDEX: 11, Role.MARK: 8}  # pixels
_HANDED = {LABELS.index(letter) for letter in labels.HANDED}
_SYMMETRIC = {LABELS.index(letter) for letter in ("", *"AHIMOTUVWXYBCDEK", BUTTERFLY)}


def false_finds(dataset: Dataset, finder: Finder, views: range) -> np.ndarray:
    """Where the finder fires although no letter lies there."""
    found = []
    for view in views:
        glyphs = dataset.glyphs_in(view)
        real = glyphs[(glyphs["label"] > 0) & (glyphs["showing"] > HIDDEN)]
        for spot in finder.find(dataset.picture(view), [0.7, 0.28], faintest=0.3):
            if spot.kind != labels.PILE and not _is_on(real, np.array([spot.x, spot.y]), spot.size):
                found.append((view, 0, Role.DECOY, (spot.x, spot.y), spot.size, 0, 1, 0))
    return np.array(found, GLYPH)


def still_fooling(dataset: Dataset, namer: Namer, finds: np.ndarray) -> np.ndarray:
    """The false finds, with those that the namer takes for letters repeated so that they come up more often."""
    repeats = []
    for view, group in groupby(finds, key=lambda find: int(find["view"])):
        glyphs = namer.look(Pyramid(dataset.picture(view)), [Pose(find["centre"], find["size"], 0) for find in group])
        repeats += [1 + round(12 * (1 - glyph.chances[0]) + 20 * glyph.chance) for glyph in glyphs]
    return np.repeat(finds, repeats)


def _is_on(glyphs: np.ndarray, centre: np.ndarray, size: float) -> bool:
    near = np.linalg.norm(glyphs["centre"] - centre, axis=1) < 0.42 * glyphs["size"]
    return bool((near & (abs(np.log(glyphs["size"] / size)) < 0.6)).any())


class Lessons:
    def __init__(self, dataset: Dataset, mined: np.ndarray) -> None:
        self._dataset, glyphs = dataset, dataset.glyphs
        smallest = np.array([SMALLEST.get(role, np.inf) for role in Role])[glyphs["role"]]
        self._letters = glyphs[(glyphs["showing"] > CLEAR) & (glyphs["size"] >= smallest)]
        # Crowded views and small indexes would otherwise outweigh close-ups and marks.
        weights = np.bincount(self._letters["view"])[self._letters["view"]] ** -0.4
        weights *= np.array([1, 0.5, 2.2])[self._letters["role"]]
        self._cumulative = np.cumsum(weights) / weights.sum()
        decoys = glyphs[(glyphs["role"] >= Role.PILE) & (glyphs["showing"] > CLEAR) & (glyphs["size"] > 8)]
        pictorial = decoys["size"] > 22
        self._decoys = (decoys[pictorial], decoys[~pictorial], *([mined] * 6 if len(mined) else []))

    def __call__(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        glyphs = [self._nothing(rng) if rng.random() < NONE_SHARE else self._letter(rng) for _ in range(BATCH)]
        crops, names, angles, geometry = map(
            np.array, zip(*(self._example(rng, glyph) for glyph in glyphs), strict=True)
        )
        inputs = levelled(crops)
        inputs[: BATCH // 3] = inputs[: BATCH // 3, rng.permutation(3)]
        inputs[: BATCH // 12] *= -1
        return inputs, names, angles.astype(np.float32), geometry.astype(np.float32)

    def _letter(self, rng: np.random.Generator) -> np.ndarray:
        return self._letters[min(np.searchsorted(self._cumulative, rng.random()), len(self._letters) - 1)]

    def _nothing(self, rng: np.random.Generator) -> np.ndarray:
        if rng.random() < 0.85:
            pool = self._decoys[rng.integers(len(self._decoys))]
            return pool[rng.integers(len(pool))]
        while True:  # beside a letter, on a part of one, or on the bare table
            glyph = self._letter(rng).copy()
            glyph["centre"] = np.clip(
                glyph["centre"] + rng.normal(0, rng.choice([0.5, 1, 4]), 2) * glyph["size"], 0, 319
            )
            glyph["size"] = max(9, glyph["size"] * np.exp(rng.normal(-0.1, 0.5)))
            others = self._dataset.glyphs_in(int(glyph["view"]))
            if not _is_on(
                others[(others["label"] > 0) & (others["showing"] > HIDDEN)], glyph["centre"], float(glyph["size"])
            ):
                glyph["label"] = 0
                return glyph

    def _example(self, rng: np.random.Generator, glyph: np.ndarray) -> tuple[np.ndarray, int, float, np.ndarray]:
        """A first look is at any angle and roughly placed; a second is nearly square to the letter."""
        name, size, second = int(glyph["label"]), float(glyph["size"]), rng.random() < 0.55
        angle = rng.choice([0, 0, 0, 0, 0, 90, 180, 180, 270]) + rng.normal(0, 5) if second else rng.uniform(0, 360)
        slack = 0.6 if second else 1
        zoom = rng.normal(0, 0.13 * slack)
        frame = axes(size * np.exp(zoom), glyph["angle"] - angle) @ (np.eye(2) + rng.normal(0, 0.04, (2, 2)))
        centre = glyph["centre"] + rng.normal(0, 0.09 * slack, 2) * size
        mirrored = (name in _HANDED or name in _SYMMETRIC) and rng.random() < 0.1
        if mirrored:
            frame = frame * (-1, 1)
            # B, C, D, E and K in a mirror look upside down.
            angle = -angle + 180 * (LABELS[name] in tuple("BCDEK"))
            name = LABELS.index(labels.MIRRORED) if name in _HANDED else name
        geometry = np.full(labels.GEOMETRY, np.nan)
        if name:
            inverse = np.linalg.inv(frame)
            geometry[labels.SHIFT], geometry[labels.LOG_ZOOM] = inverse @ (glyph["centre"] - centre), -zoom
            geometry[labels.IS_INDEX] = int(glyph["role"]) == Role.INDEX
            corners = (glyph["outline"] - centre) @ inverse.T
            if second and not mirrored and int(glyph["role"]) != Role.MARK and _is_card(glyph["outline"]):
                geometry[labels.CORNERS] = _from_top_left(corners).ravel()
        return Pyramid(self._dataset.picture(int(glyph["view"]))).crop(centre, frame), name, angle % 360, geometry


def _from_top_left(corners: np.ndarray) -> np.ndarray:
    edges = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int((edges[:, 0] / np.hypot(*edges.T)).argmax()), axis=0)


def _is_card(outline: np.ndarray) -> bool:
    """An Otto strip is too long for its outline to be told from one character."""
    return bool(np.linalg.norm(outline[1] - outline[0]) < 1.75 * np.linalg.norm(outline[3] - outline[0]))


def loss(outputs: Tensor, names: Tensor, angles: Tensor, geometry: Tensor) -> dict[str, Tensor]:
    count = len(LABELS)
    logits, turns, guess = outputs[:, : count * (1 + ANGLE_BINS) + labels.GEOMETRY].split(
        [count, count * ANGLE_BINS, labels.GEOMETRY], 1
    )
    turns = turns.view(-1, count, ANGLE_BINS)[torch.arange(len(names)), names]
    apart = (
        angles[:, None] / 360 * ANGLE_BINS - torch.arange(ANGLE_BINS) + ANGLE_BINS / 2
    ) % ANGLE_BINS - ANGLE_BINS / 2
    wanted = (1 - apart.abs()).clamp(min=0)
    known, target = ~geometry.isnan(), geometry.nan_to_num()
    errors = functional.smooth_l1_loss(guess, target, reduction="none", beta=0.05) * known
    is_index = functional.binary_cross_entropy_with_logits(
        guess[:, labels.IS_INDEX], target[:, labels.IS_INDEX], reduction="none"
    )
    reach = target[:, labels.CORNERS].abs().mean(dim=1, keepdim=True) + 0.3
    return {
        "label": functional.cross_entropy(logits, names, label_smoothing=0.004),
        "angle": 0.3 * (functional.cross_entropy(turns, wanted, reduction="none") * (names > 0)).mean(),
        "place": 0.6 * errors[:, : labels.IS_INDEX].sum(dim=1).mean(),
        "index": 0.3 * (is_index * (names > 0)).mean(),
        "outline": 0.2 * (errors[:, labels.CORNERS] / reach).sum(dim=1).mean(),
    }
