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
from vision.reading.labels import FINDER_SIZE, FINDER_STRIDE, INDEX, KINDS, LARGEST, LOG_SIZE, MAIN, SMALLEST

BATCH = 24
WINDOW = 128
CELLS = WINDOW // FINDER_STRIDE
_ROWS, _COLUMNS = np.mgrid[:CELLS, :CELLS].astype(np.float32)


def _window(rng: np.random.Generator, dataset: Dataset, mistakes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Part of a view, mostly at a zoom that shows one of its glyphs or an earlier mistake, and its glyphs."""
    mistake = mistakes[[rng.integers(len(mistakes))]] if len(mistakes) and rng.random() < 0.3 else None
    view = int(rng.integers(len(dataset)) if mistake is None else mistake["view"][0])
    glyphs, zoom = dataset.glyphs_in(view).copy(), np.exp(rng.uniform(np.log(0.3), 0))
    middle = rng.uniform(0, SIDE, 2)
    showing = glyphs[glyphs["showing"] > CLEAR] if mistake is None else mistake
    if len(showing) and rng.random() < 0.85:
        chosen = showing[rng.integers(len(showing))]
        zoom = np.clip(np.exp(rng.uniform(np.log(SMALLEST), np.log(LARGEST))) / chosen["size"], 0.15, 1.2)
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
    if rng.random() < 0.4:
        picture = picture[..., rng.permutation(3)]
    return np.ascontiguousarray(picture), glyphs


def _targets(glyphs: np.ndarray) -> np.ndarray:
    """The heat maps; the size and offsets; their weight; and the heat maps' weight."""
    planes = np.zeros((LOG_SIZE + 5, CELLS, CELLS), np.float32)
    heat, measures, measured, weight = planes[:LOG_SIZE], planes[LOG_SIZE:-2], planes[-2], planes[-1]
    weight[:] = 1
    for glyph in glyphs[(glyphs["role"] != Role.DECOY) & (glyphs["showing"] > HIDDEN)]:
        (x, y), size = (glyph["centre"] / FINDER_STRIDE - 0.5).tolist(), float(glyph["size"])
        if not (0.6 * SMALLEST < size < 1.6 * LARGEST and min(x, y) > -2 and max(x, y) < CELLS + 1):
            continue
        spread = max(0.55, size / FINDER_STRIDE * (0.35 if int(glyph["role"]) == Role.PILE else 0.17))
        bump = np.exp(((_COLUMNS - x) ** 2 + (_ROWS - y) ** 2) / (-2 * spread**2))
        bump /= bump.max()
        inside = min(x, y) + 0.5 > size / 10 and CELLS - 0.5 - max(x, y) > size / 10
        if inside and glyph["showing"] > CLEAR and SMALLEST <= size <= LARGEST:
            np.maximum(heat[glyph["role"]], bump, out=heat[glyph["role"]])
        else:
            weight[bump > 0.02] = 0
        near = bump > np.maximum(measured, 0.3)
        measured[near] = bump[near] * inside
        measures[0, near], measures[1, near], measures[2, near] = (
            np.log(size / FINDER_SIZE),
            x - _COLUMNS[near],
            y - _ROWS[near],
        )
    weight[heat.max(axis=0) > 0.3] = 1
    return planes


def lesson(dataset: Dataset, mistakes: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    windows = [_window(rng, dataset, mistakes) for _ in range(BATCH)]
    return np.stack([prepared(picture) for picture, _ in windows]), np.stack(
        [_targets(glyphs) for _, glyphs in windows]
    )


def loss(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    logits, heat, measured, weight = (
        outputs[:, : len(KINDS)],
        targets[:, : len(KINDS)],
        targets[:, -2:-1],
        targets[:, -1:],
    )
    focus = (torch.sigmoid(logits) - heat).square() * weight
    misses = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none") * focus
    errors = (outputs[:, LOG_SIZE:] - targets[:, LOG_SIZE:-2]).abs() * measured
    letters = (heat[:, (MAIN, INDEX)] == 1).sum().clamp(min=BATCH)
    return {
        "heat": 2 * misses.sum() / letters,
        "size": 2 * errors[:, 0].sum() / measured.sum(),
        "offset": 0.3 * errors[:, 1:].sum() / measured.sum(),
    }
