"""The training loop, with checkpoints, and the export to ONNX."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

Lesson = Callable[[np.random.Generator], tuple[np.ndarray, ...]]  # a batch of inputs, and then its targets
Loss = Callable[..., dict[str, Tensor]]
CHECKPOINT_STEPS = 500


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
                update = weight.grad.add(momentum, alpha=0.9).reshape(len(weight), -1).bfloat16()
                update /= update.norm() + 1e-7
                for _ in range(4):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * group["lr"]).sub_(update.reshape(weight.shape), alpha=group["lr"])


def fit(model: nn.Module, lesson: Lesson, loss: Loss, steps: int, rate: float, checkpoint: Path, seed: int) -> None:
    """Trains the model in place, going on from the checkpoint if there is one."""
    model.to(memory_format=torch.channels_last).train()
    hidden = [
        layer.weight for layer in model.modules() if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is None
    ]
    others = [weight for weight in model.parameters() if all(weight is not one for one in hidden)]
    optimisers = [Orthogonal(hidden, rate), torch.optim.AdamW(others, rate, weight_decay=0.0, fused=True)]
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        first = saved["step"]
        for part, state in zip((model, *optimisers), saved["states"], strict=True):
            part.load_state_dict(state)
    sums: dict[str, float] = {}
    for step in range(first + 1, steps + 1):
        pace = min(step / 100, 1, (steps - step) / (0.8 * steps) + 0.01)
        inputs, *targets = map(torch.from_numpy, lesson(np.random.default_rng([seed, step])))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = model(inputs.contiguous(memory_format=torch.channels_last))
        terms = loss(outputs.float(), *targets)
        torch.stack(list(terms.values())).sum().backward()
        for optimiser, share in zip(optimisers, (1, 0.25), strict=True):
            optimiser.param_groups[0]["lr"] = rate * share * pace
            optimiser.step()
            optimiser.zero_grad()
        sums = {name: sums.get(name, 0) + term.item() / CHECKPOINT_STEPS for name, term in terms.items()}
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"step": step, "states": [part.state_dict() for part in (model, *optimisers)]}, unfinished)
            unfinished.replace(checkpoint)
            losses = "  ".join(f"{name} {total:.4f}" for name, total in sums.items())
            print(f"{checkpoint.stem} {step}/{steps}  {losses}  {time.process_time():.0f} s", flush=True)
            sums = {}


def export(model: nn.Module, side: int, free: dict[int, str], path: Path) -> None:
    """`free` names the input's axes that may have any length."""
    model.to(memory_format=torch.contiguous_format).eval()
    unfinished = path.with_suffix(".part")
    torch.onnx.export(
        model,
        (torch.zeros(1, 3, side, side),),
        str(unfinished),
        input_names=["input"],
        output_names=["output"],
        dynamic_axes={"input": free, "output": free},
        opset_version=13,
        dynamo=False,
    )
    unfinished.replace(path)
