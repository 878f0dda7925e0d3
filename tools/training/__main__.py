"""Trains both networks from nothing: `python -m tools.training FOLDER`. Run it again to go on after a stop."""

from pathlib import Path

import click
import cv2
import numpy as np
import torch

from tools.training import finding, naming, networks
from tools.training.dataset import GLYPH, Dataset, draw_shard
from tools.training.fitting import export, fit
from tools.training.quantising import quantise
from vision.reading.crops import SIDE
from vision.reading.finder import BLOCK, Finder
from vision.reading.network import MODELS

SHARDS = 48
# The steps at which each round ends. The rate is steady until the last, in which it fades.
FINDER_STEPS, NAMER_STEPS = (5000, 11000, 30000), (4000, 11000, 33000)


def _mistakes(dataset: Dataset, folder: Path, round_number: int) -> np.ndarray:
    """Where the finder of that round sees a letter that is not there."""
    if not (kept := folder / f"mistakes-{round_number}.npy").exists():
        np.save(kept, naming.false_finds(dataset, Finder(folder), round_number))
    return np.load(kept)


def _steps(ends: tuple[int, ...], round_number: int, share: float) -> range:
    return range(*(round(end * share) for end in (0, *ends)[round_number : round_number + 2]))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--share", default=1.0, help="Do only this share of the work, to try a change; installs nothing.")
def main(folder: Path, seed: int, share: float) -> None:
    """Draws the training views into FOLDER (8 GB), trains, and puts the models in the package."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(max(1, round(SHARDS * share))):
        draw_shard(folder, seed, shard)
    dataset, finder, namer = Dataset(folder), networks.Finder(), networks.Namer()
    mistakes = np.zeros(0, GLYPH)
    for k, fading in enumerate((False, False, True)):
        finds = finding.Lessons(dataset, mistakes)
        fit(finder, finds, _steps(FINDER_STEPS, k, share), fading, folder / "finder.pt", seed)
        export(finder, 2 * BLOCK, {2: "height", 3: "width"}, folder / "finder.onnx")
        mistakes = np.concatenate([mistakes, _mistakes(dataset, folder, k)])
        names = naming.Lessons(dataset, mistakes, practised=fading)
        fit(namer, names, _steps(NAMER_STEPS, k, share), fading, folder / "namer.pt", seed)
        export(namer, SIDE, {0: "crops"}, folder / "namer.onnx")
    (target := MODELS if share == 1 else folder / "8-bit").mkdir(exist_ok=True)
    quantise(folder / "finder.onnx", finds, target / "finder.onnx")
    quantise(folder / "namer.onnx", names, target / "namer.onnx")


if __name__ == "__main__":
    main()
