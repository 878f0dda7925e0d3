"""What the finder is shown, and what it is marked on."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.simulator.sprites import Role
from tools.training.dataset import CLEAR, HIDDEN, Dataset
from tools.training.views import SIDE
from vision.reading.finder import prepared
from vision.reading.labels import BLANK, FINDER_SIZE, FINDER_STRIDE, KINDS, LABELS, LARGEST, SMALLEST

BATCH = 16
WINDOW = 128
CELLS = WINDOW // FINDER_STRIDE
_BLANK = LABELS.index(BLANK)
_ODDS = np.array([1, 0.35, 3, 2, 0, 0.3])  # by role, that a window is cut to show a glyph
_ROWS, _COLUMNS = np.mgrid[:CELLS, :CELLS].astype(np.float32)


def _window(rng: np.random.Generator, dataset: Dataset, mistakes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Part of a view, mostly at a zoom that shows one of its glyphs or an earlier mistake, and its glyphs."""
    mistake = mistakes[[rng.integers(len(mistakes))]] if len(mistakes) and rng.random() < 0.3 else None
    view = int(rng.integers(len(dataset)) if mistake is None else mistake["view"][0])
    glyphs, zoom = dataset.glyphs_in(view).copy(), np.exp(rng.uniform(np.log(0.3), 0))
    middle = rng.uniform(0, SIDE, 2)
    showing = glyphs[(glyphs["showing"] > CLEAR) & (glyphs["role"] != Role.FACE)] if mistake is None else mistake
    if len(showing) and rng.random() < 0.85:
        odds = _ODDS[showing["role"]]
        chosen = showing[rng.choice(len(showing), p=odds / odds.sum())]
        zoom = np.clip(
            np.exp(rng.uniform(np.log(SMALLEST), np.log(LARGEST))) / chosen["size"],
            0.15,
            2 if int(chosen["role"]) == Role.MARK else 1.2,
        )
        middle = chosen["centre"] + rng.uniform(-0.4, 0.4, 2) * WINDOW / zoom
    picture, side = dataset.picture(view), round(SIDE * zoom)
    while len(picture) >= 2 * side:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5)
    picture, zoom = cv2.resize(picture, (side, side)), side / SIDE
    left, top = corner = np.clip(middle * zoom - WINDOW / 2, 0, max(0, side - WINDOW)).astype(int)
    picture = picture[top : top + WINDOW, left : left + WINDOW]
    picture = cv2.copyMakeBorder(
        picture, 0, WINDOW - picture.shape[0], 0, WINDOW - picture.shape[1], cv2.BORDER_REPLICATE
    )
    glyphs["centre"] = (glyphs["centre"] + 0.5) * zoom - corner
    glyphs["size"] *= zoom
    if rng.random() < 0.15:
        picture, glyphs["centre"][:, 0] = picture[:, ::-1], WINDOW - glyphs["centre"][:, 0]
    for _ in range(rng.integers(4)):
        picture, glyphs["centre"] = np.rot90(picture), (0, WINDOW) + glyphs["centre"][:, ::-1] * (1, -1)
    if rng.random() < 0.3:
        picture = picture[..., ::-1]
    return np.ascontiguousarray(picture), glyphs


def _targets(glyphs: np.ndarray) -> np.ndarray:
    """For each kind a heat map and its weight; then, for glyphs and for whole cards, the measures and their weight."""
    planes = np.zeros((2 * len(KINDS) + 8, CELLS, CELLS), np.float32)
    heat, weight = planes[: 2 * len(KINDS)].reshape(2, -1, CELLS, CELLS)
    weight[:] = 1
    places, sizes = glyphs["centre"] / FINDER_STRIDE - 0.5, glyphs["size"]
    in_view = (places.min(axis=1) > -2) & (places.max(axis=1) < CELLS + 1) & (glyphs["showing"] > HIDDEN)
    for glyph in glyphs[in_view & (glyphs["role"] != Role.DECOY) & (sizes > 0.6 * SMALLEST) & (sizes < 1.6 * LARGEST)]:
        (x, y), size, role = (glyph["centre"] / FINDER_STRIDE - 0.5).tolist(), float(glyph["size"]), int(glyph["role"])
        is_card = role >= Role.PILE
        spread = max(0.6, size / FINDER_STRIDE * (0.35 if is_card else 0.18))
        bump = np.exp(np.maximum(((_COLUMNS - x) ** 2 + (_ROWS - y) ** 2) / (-2 * spread**2), -20))  # no denormals
        bump /= bump.max()
        inside = min(x, y) + 0.5 > size / 10 and CELLS - 0.5 - max(x, y) > size / 10
        if inside and glyph["showing"] > CLEAR and SMALLEST <= size <= LARGEST and glyph["label"] != _BLANK:
            np.maximum(heat[role], bump, out=heat[role])
        else:
            weight[slice(role, role + 1) if is_card else slice(Role.PILE), bump > 0.02] = 0
        measures = planes[-4:] if is_card else planes[-8:-4]
        near = bump > np.maximum(measures[3], 0.3)
        measures[0, near], measures[3, near] = np.log(size / FINDER_SIZE), bump[near] * inside
        measures[1, near], measures[2, near] = x - _COLUMNS[near], y - _ROWS[near]
    weight[heat > 0.3] = 1
    return planes


class Lessons:
    def __init__(self, dataset: Dataset, mistakes: np.ndarray) -> None:
        self._dataset, self._mistakes = dataset, mistakes

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        pictures, glyphs = zip(*(_window(rng, self._dataset, self._mistakes) for _ in range(BATCH)), strict=True)
        return np.stack(list(map(prepared, pictures))), np.stack(list(map(_targets, glyphs)))

    def loss(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        logits, guesses = outputs[:, : len(KINDS)], outputs[:, len(KINDS) :].unflatten(1, (2, 3))
        heat, weight, measures = targets.split([len(KINDS), len(KINDS), 8], dim=1)
        wanted, measured = measures.unflatten(1, (2, 4)).split([3, 1], dim=2)
        focus = (torch.sigmoid(logits) - heat).square() * weight
        misses = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none") * focus
        misses = misses.sum(dim=(0, 2, 3)) / (5 * BATCH)
        errors = ((guesses - wanted).abs() * measured).sum(dim=(0, 3, 4)) / (measured.sum(dim=(0, 3, 4)) + 1)
        return {
            "glyphs": 2 * misses[: Role.PILE].sum(),
            "piles": 1.5 * misses[Role.PILE],
            "faces": 0.4 * misses[Role.FACE],
            "size": 1.5 * errors[0, 0] + 0.4 * errors[1, 0],
            "offset": 0.25 * errors[0, 1:].sum() + 0.04 * errors[1, 1:].sum(),
        }
