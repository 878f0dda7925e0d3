"""Trains the cover network from nothing. Run it again to go on after a stop."""

import shutil
import time
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.occlusion.scenes import HEIGHT, WIDTH, Scenes
from tools.training.fitting import Orthogonal
from vision.arms.cover import MODEL, planes_of

BATCH = 16
RATE = 0.012
CHECKPOINT_STEPS = 250


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2 * (kernel != stride), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(True))


class CoverNetwork(nn.Module):
    """A small U-Net. Its coarsest level sees a whole arm, which is what tells a sleeve from a shadow or a card."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(6, 16, 2, 2), _layer(16, 16, 2, 2)),
                nn.Sequential(_layer(16, 32, 3, 2), _layer(32, 32)),
                nn.Sequential(_layer(32, 48, 2, 2), _layer(48, 48)),
                nn.Sequential(_layer(48, 64, 2, 2), _layer(64, 64), _layer(64, 48)),
            ]
        )
        self.up = nn.ModuleList([_layer(48, 32), _layer(32, 16), _layer(16, 16)])
        self.head = nn.Conv2d(16, 2, 1)
        nn.init.constant_(self.head.bias, -3)

    def forward(self, planes: Tensor) -> Tensor:
        levels = []
        for layer in self.down:
            levels.append(planes := layer(planes))
        for layer, finer in zip(self.up, levels[-2::-1], strict=True):
            planes = layer(finer + functional.interpolate(planes, scale_factor=2.0))
        return self.head(planes)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--steps", default=18000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(folder: Path, steps: int, seed: int) -> None:
    """Keeps its checkpoints in FOLDER, and puts the model in the package."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    scenes, model = Scenes(np.random.default_rng(seed)), CoverNetwork().to(memory_format=torch.channels_last)
    hidden = [weight for weight in model.parameters() if weight.ndim == 4 and weight is not model.head.weight]
    others = [weight for weight in model.parameters() if all(weight is not own for own in hidden)]
    optimisers = [Orthogonal(hidden, RATE), torch.optim.AdamW(others, RATE, weight_decay=0.0)]
    first, checkpoint, losses = 0, folder / "cover.pt", []
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip((model, *optimisers), states, strict=True):
            part.load_state_dict(state)
    for step in range(first + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        frames, remembered, targets = zip(*(scenes.draw(rng) for _ in range(BATCH)), strict=True)
        inputs = torch.from_numpy(np.concatenate(list(map(planes_of, frames, remembered))))
        logits = model(inputs.contiguous(memory_format=torch.channels_last))
        errors = functional.binary_cross_entropy_with_logits(
            logits, torch.from_numpy(np.array(targets)), reduction="none"
        )
        losses.append(terms := errors.mean(dim=(0, 2, 3)) * torch.tensor([1.0, 8.0]))
        terms.sum().backward()
        for optimiser, share in zip(optimisers, (1, 0.3), strict=True):
            optimiser.param_groups[0]["lr"] = RATE * share * min(step / 100, 1, 2 * (1.005 - step / steps))
            optimiser.step()
            optimiser.zero_grad()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save([step, *(part.state_dict() for part in (model, *optimisers))], checkpoint)
            _export(model, folder / MODEL.name)
            print(step, torch.stack(losses).mean(dim=0).tolist(), f"{time.process_time():.0f} s", flush=True)
            losses = []
    shutil.copy(folder / MODEL.name, MODEL)


def _export(model: nn.Module, path: Path) -> None:
    sides = {2: "height", 3: "width"}
    torch.onnx.export(
        model.eval(),
        (torch.zeros(1, 6, HEIGHT, WIDTH),),
        str(path),
        input_names=["input"],
        output_names=["output"],
        dynamic_axes={"input": sides, "output": {axis: f"{name}_out" for axis, name in sides.items()}},
        opset_version=13,
        dynamo=False,
    )
    model.train()


if __name__ == "__main__":
    main()
