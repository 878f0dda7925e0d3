"""Trains both networks from nothing: `python -m tools.training FOLDER`. Run it again to go on after a stop."""

import shutil
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import nn

from tools.training import finding, naming, networks
from tools.training.dataset import GLYPH, MIXES, Dataset, draw_shard
from tools.training.fitting import export, fit
from vision.reading.crops import SIDE
from vision.reading.finder import BLOCK, Finder
from vision.reading.namer import Namer
from vision.reading.network import MODELS

# Each round gathers the mistakes that the networks still make, and then trains the namer and the finder on them.
ROUNDS = ((2500, 11000, 0.02), (3000, 0, 0.015), (7000, 11000, 0.012), (8000, 7000, 0.009))  # their steps; the rate
MINED_VIEWS = 16000


def _mistakes(dataset: Dataset, folder: Path, round_number: int) -> np.ndarray:
    kept = folder / f"mistakes-{round_number}.npy"
    if round_number == 1:
        return np.zeros(0, GLYPH)
    if not kept.exists():
        finds = naming.false_finds(dataset, Finder(folder), range(max(0, len(dataset) - MINED_VIEWS), len(dataset)))
        np.save(kept, naming.still_fooling(dataset, Namer(folder), finds))
    return np.load(kept)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--share", default=1.0, help="Do only this share of the work, to try a change; installs nothing.")
def main(folder: Path, seed: int, share: float) -> None:
    """Draws the training views into FOLDER (9 GB), trains, and puts the models in the package."""
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(0, len(MIXES), round(1 / share)):
        draw_shard(folder, seed, shard)
    dataset = Dataset(folder)
    finder: nn.Module = networks.Finder()
    namer: nn.Module = networks.Namer()
    for k, (namer_steps, finder_steps, rate) in enumerate(ROUNDS, start=1):
        mistakes = _mistakes(dataset, folder, k)
        names, finds = naming.Lessons(dataset, mistakes), partial(finding.lesson, dataset, mistakes)
        fit(namer, names, naming.loss, round(namer_steps * share), rate, folder / f"namer-{k}.pt", 10 * seed + k)
        export(namer, SIDE, {0: "crops"}, folder / "namer.onnx")
        fit(finder, finds, finding.loss, round(finder_steps * share), rate, folder / f"finder-{k}.pt", 10 * seed + k)
        export(finder, 2 * BLOCK, {2: "height", 3: "width"}, folder / "finder.onnx")
    if share == 1:
        for model in folder.glob("*.onnx"):
            shutil.copy(model, MODELS)


if __name__ == "__main__":
    main()
