"""The training loop, with checkpoints, and the export to ONNX."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from tools.training.networks import Turning

RATE = 0.011
CHECKPOINT_STEPS = 500


class Lessons(Protocol):
    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Inputs, and then their targets."""

    @property
    def loss(self) -> Callable[..., dict[str, Tensor]]:
        """From the last batch's outputs and targets to the terms of its loss."""


class Orthogonal(torch.optim.Optimizer):
    """Momentum with each update made orthogonal (Muon), for convolutions, which PyTorch's own does not take."""

    def __init__(self, parameters: list[Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.mul_(0.9).add_(weight.grad)
                update = weight.grad.add(momentum, alpha=0.9).reshape(len(weight), -1)
                update = (update / (update.norm() + 1e-7)).bfloat16()
                for _ in range(4):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * group["lr"]).sub_(update.reshape(weight.shape), alpha=group["lr"])


def fit(model: nn.Module, lessons: Lessons, steps: range, fading: bool, checkpoint: Path, seed: int) -> None:
    """Trains the model in place, going on from the checkpoint if there is one. The rate may fade to nothing."""
    model.train()
    hidden = [layer.weight for layer in model.modules() if isinstance(layer, Turning)]
    others = [weight for weight in model.parameters() if all(weight is not filters for filters in hidden)]
    optimisers = [Orthogonal(hidden, RATE), torch.optim.AdamW(others, RATE, weight_decay=0.0, fused=True)]
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        first = saved["step"]
        for part, state in zip((model, *optimisers), saved["states"], strict=True):
            part.load_state_dict(state)
    sums: dict[str, float] = {}
    for step in range(first + 1, steps.stop + 1):
        pace = (steps.stop - step) / len(steps) + 0.005 if fading else min(step / 100, 1)
        inputs, *targets = map(torch.from_numpy, lessons.batch(np.random.default_rng([seed, step])))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = model(inputs.contiguous(memory_format=torch.channels_last))
        terms = lessons.loss(outputs.float(), *targets)
        torch.stack(list(terms.values())).sum().backward()
        for optimiser, share in zip(optimisers, (1, 0.25), strict=True):
            optimiser.param_groups[0]["lr"] = RATE * share * pace
            optimiser.step()
            optimiser.zero_grad()
        sums = {name: sums.get(name, 0) + term.item() / CHECKPOINT_STEPS for name, term in terms.items()}
        if step % CHECKPOINT_STEPS == 0 or step == steps.stop:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"step": step, "states": [part.state_dict() for part in (model, *optimisers)]}, unfinished)
            unfinished.replace(checkpoint)
            losses = "  ".join(f"{name} {total:.4f}" for name, total in sums.items())
            print(f"{checkpoint.stem} {step}/{steps.stop}  {losses}  {time.process_time():.0f} s", flush=True)
            sums = {}


def export(model: nn.Module, side: int, free: dict[int, str], path: Path) -> None:
    """`free` names the input's axes that may have any length."""
    model.eval()
    unfinished = path.with_suffix(".part")
    torch.onnx.export(
        model,
        (torch.zeros(1, 3, side, side),),
        str(unfinished),
        input_names=["input"],
        output_names=["output"],
        dynamic_axes={"input": free, "output": {axis: f"{name}_out" for axis, name in free.items()}},
        opset_version=13,
        dynamo=False,
    )
    unfinished.replace(path)
