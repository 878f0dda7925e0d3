"""What the namer is shown, and what it is marked on."""

import math

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.simulator.sprites import Role, noise
from tools.training.dataset import CLEAR, GLYPH, HIDDEN, Dataset
from tools.training.views import SIDE
from vision.reading import labels
from vision.reading.crops import GRID, Pyramid, axes, levelled, shrunk
from vision.reading.finder import Finder
from vision.reading.labels import ANGLE_BINS, LABELS
from vision.signs import BUTTERFLY

BATCH = 128
NONE_SHARE = 0.27
BESIDE = 5  # of a batch, places that are taken near a letter
SMALLEST = {Role.MAIN: 10, Role.INDEX: 9.5, Role.MARK: 5}  # pixels
EASY, HARDEST = 0.12, 1.0  # a glyph comes up as often as its last loss is large, between these
ILLEGIBLE = 2.5  # a practised namer has a larger loss mostly on letters that nobody could read
WARP, WARPS = 0.022, 200  # letter heights by which a crop is bent, so that no letter comes twice in one shape
GHOST = 0.35  # at most so much of a crop of nothing is laid over every third letter
ZOOMS = (0.7, 0.4, 0.55, 0.25)
_JOINT = len(LABELS) * ANGLE_BINS
_HANDED = {LABELS.index(letter) for letter in labels.HANDED}
_SYMMETRIC = {LABELS.index(letter) for letter in (labels.NOTHING, *"AHIMOTUVWXYBCDEK", BUTTERFLY)}


def false_finds(dataset: Dataset, finder: Finder, round_number: int) -> np.ndarray:
    """Where the finder fires although no letter lies there. Each round sees a view at another zoom."""
    found = []
    for view in range(len(dataset)):
        glyphs = dataset.glyphs_in(view)
        real = glyphs[(glyphs["label"] > 0) & (glyphs["showing"] > HIDDEN)]
        zoom = ZOOMS[(view + round_number) % len(ZOOMS)]
        for spot in finder.find(dataset.picture(view), [zoom], faintest=0.2):
            if spot.kind < labels.PILE and not _is_on(real, np.array([spot.x, spot.y]), spot.size):
                found.append((view, 0, Role.DECOY, (spot.x, spot.y), spot.size, 0, 1, 0))
    return np.array(found, GLYPH)


def _is_on(glyphs: np.ndarray, centre: np.ndarray, size: float) -> bool:
    near = np.linalg.norm(glyphs["centre"] - centre, axis=1) < 0.42 * glyphs["size"]
    return bool((near & (abs(np.log(glyphs["size"] / size)) < 0.6)).any())


class Pool:
    """Glyphs to draw from, those more often that the namer got wrong when it last saw them."""

    def __init__(self, glyphs: np.ndarray, weights: np.ndarray, hopeless: float = np.inf) -> None:
        """One whose loss was past `hopeless` comes up no more often than an easy one."""
        self.glyphs, self._cumulative, self._hopeless = glyphs, np.cumsum(weights) / weights.sum(), hopeless
        self.losses = np.full(len(glyphs), HARDEST / 2, np.float32)

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        offered = np.searchsorted(self._cumulative[:-1], rng.random(20 * count))
        losses = self.losses[offered].astype(float)
        odds = np.where(losses > self._hopeless, EASY, losses.clip(EASY, HARDEST))
        return rng.choice(offered, count, replace=False, p=odds / odds.sum())


class Lessons:
    def __init__(self, dataset: Dataset, mistakes: np.ndarray, *, practised: bool) -> None:
        self._dataset, glyphs = dataset, dataset.glyphs
        smallest = np.array([SMALLEST.get(role, np.inf) for role in Role])[glyphs["role"]]
        letters = glyphs[(glyphs["showing"] > CLEAR) & (glyphs["size"] >= smallest)]
        # Crowded views and small indexes would otherwise outweigh close-ups and marks.
        weights = np.bincount(letters["view"])[letters["view"]] ** -0.4 * np.array([1, 0.45, 1.3])[letters["role"]]
        decoys = glyphs[np.isin(glyphs["role"], (Role.PILE, Role.DECOY)) & (glyphs["showing"] > CLEAR)]
        kinds = (decoys[decoys["size"] > 22], decoys[(decoys["size"] > 8) & (decoys["size"] <= 22)], mistakes)
        shares = [np.full(len(kind), share / max(len(kind), 1)) for kind, share in zip(kinds, (1.5, 1, 5), strict=True)]
        self._pools = (
            Pool(letters, weights, ILLEGIBLE if practised else np.inf),
            Pool(np.concatenate(kinds), np.concatenate(shares)),
        )
        self._drawn: list[np.ndarray] = []
        rng, side = np.random.default_rng(0), len(GRID)
        bends = (np.dstack([noise(rng, side, side, 8, 8) for _ in range(2)]) for _ in range(WARPS))
        self._grids = [GRID + bend * np.float32(rng.uniform(0, 2 * WARP)) for bend in bends]

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        nothings = round(NONE_SHARE * BATCH)
        counts = (BATCH - nothings, nothings - BESIDE)
        self._drawn = [pool.draw(rng, count) for pool, count in zip(self._pools, counts, strict=True)]
        glyphs = [glyph for pool, drawn in zip(self._pools, self._drawn, strict=True) for glyph in pool.glyphs[drawn]]
        glyphs += [self._beside(rng, glyph) for glyph in glyphs[:BESIDE]]
        crops, names, angles, geometry = map(
            np.array, zip(*(self._example(rng, glyph) for glyph in glyphs), strict=True)
        )
        crops[::4], crops[1::16] = crops[::4, ..., rng.permutation(3)], 255 - crops[1::16]
        planes = levelled(crops)
        haunted = planes[: BATCH - nothings : 3]
        haunted += planes[-nothings:][: len(haunted)] * rng.uniform(0, GHOST, (len(haunted), 1, 1, 1)).astype(
            np.float32
        )
        return planes, names, angles.astype(np.float32), geometry.astype(np.float32)

    def loss(self, outputs: Tensor, names: Tensor, angles: Tensor, geometry: Tensor) -> dict[str, Tensor]:
        joint, guess = outputs[:, : _JOINT + labels.GEOMETRY].split([_JOINT, labels.GEOMETRY], 1)
        joint = joint.unflatten(1, (-1, ANGLE_BINS))
        logits = joint.logsumexp(dim=2)
        missed = functional.cross_entropy(logits.detach(), names, reduction="none").numpy()
        for pool, drawn in zip(self._pools, self._drawn, strict=True):
            pool.losses[drawn], missed = missed[: len(drawn)], missed[len(drawn) :]
        return {
            "label": functional.cross_entropy(logits, names, label_smoothing=0.002),
            "angle": 0.3 * (_angle_loss(joint[torch.arange(len(names)), names], angles) * (names > 0)).mean(),
            **_geometry_losses(guess, geometry),
        }

    def _beside(self, rng: np.random.Generator, letter: np.ndarray) -> np.ndarray:
        """Beside a letter, on a part of one, or on the bare table."""
        others = self._dataset.glyphs_in(int(letter["view"]))
        others = others[(others["label"] > 0) & (others["showing"] > HIDDEN)]
        while True:
            glyph = letter.copy()
            stray = rng.normal(0, rng.choice([0.5, 1, 4]), 2) * glyph["size"]
            glyph["centre"], glyph["label"] = np.clip(glyph["centre"] + stray, 0, SIDE - 1), 0
            glyph["size"] = max(9, glyph["size"] * np.exp(rng.normal(-0.1, 0.5)))
            if not _is_on(others, glyph["centre"], float(glyph["size"])):
                return glyph

    def _example(self, rng: np.random.Generator, glyph: np.ndarray) -> tuple[np.ndarray, int, float, np.ndarray]:
        """A first look is at any angle and roughly placed; a second is nearly square to the letter."""
        name, size, second = int(glyph["label"]), float(glyph["size"]), rng.random() < 0.62
        angle = 90 * rng.integers(4) + rng.normal(0, 5) if second else rng.uniform(0, 360)
        slack = 0.6 if second else 1
        zoom = rng.normal(0, 0.13 * slack)
        frame = axes(size * np.exp(zoom), glyph["angle"] - angle) @ (np.eye(2) + rng.normal(0, 0.05, (2, 2)))
        centre = glyph["centre"] + rng.normal(0, 0.09 * slack, 2) * size
        mirrored = (name in _HANDED or name in _SYMMETRIC) and rng.random() < (0.07 if name else 0.5)
        if mirrored:
            frame = frame * (-1, 1)
            # B, C, D, E and K in a mirror look upside down.
            angle = -angle + 180 * (LABELS[name] in tuple("BCDEK"))
            name = LABELS.index(labels.MIRRORED) if name in _HANDED else name
        geometry = np.full(labels.GEOMETRY, np.nan)
        if name:
            inverse = cv2.invert(frame)[1]
            geometry[labels.SHIFT], geometry[labels.LOG_ZOOM] = inverse @ (glyph["centre"] - centre), -zoom
            geometry[labels.IS_INDEX] = int(glyph["role"]) == Role.INDEX
            corners = (glyph["outline"] - centre) @ inverse.T
            if second and not mirrored and int(glyph["role"]) != Role.MARK and _is_card(glyph["outline"]):
                geometry[labels.CORNERS] = _from_top_left(corners).ravel()
        crop = Pyramid(self._dataset.picture(int(glyph["view"]))).sample(
            centre, frame, self._grids[rng.integers(WARPS)]
        )
        return shrunk(crop), name, angle % 360, geometry


def _from_top_left(corners: np.ndarray) -> np.ndarray:
    edges = corners[[1, 2, 3, 0]] - corners
    return corners[(np.arange(4) + (edges[:, 0] / np.hypot(*edges.T)).argmax()) % 4]


def _is_card(outline: np.ndarray) -> bool:
    """An Otto strip is too long for its outline to be told from one character."""
    return math.dist(outline[1], outline[0]) < 1.75 * math.dist(outline[3], outline[0])


def _angle_loss(turns: Tensor, angles: Tensor) -> Tensor:
    half = ANGLE_BINS / 2
    apart = (angles[:, None] / 360 * ANGLE_BINS - torch.arange(ANGLE_BINS) + half) % ANGLE_BINS - half
    return functional.cross_entropy(turns, (1 - apart.abs()).clamp(min=0), reduction="none")


def _geometry_losses(guess: Tensor, geometry: Tensor) -> dict[str, Tensor]:
    known, target = ~geometry.isnan(), geometry.nan_to_num()
    errors = functional.smooth_l1_loss(guess, target, reduction="none", beta=0.05) * known
    is_index = functional.binary_cross_entropy_with_logits(
        guess[:, labels.IS_INDEX], target[:, labels.IS_INDEX], reduction="none"
    )
    reach = target[:, labels.CORNERS].abs().mean(dim=1, keepdim=True) + 0.3
    return {
        "place": 0.6 * errors[:, : labels.IS_INDEX].sum(dim=1).mean(),
        "index": 0.3 * (is_index * known[:, labels.IS_INDEX]).mean(),
        "outline": 0.2 * (errors[:, labels.CORNERS] / reach).sum(dim=1).mean(),
    }
