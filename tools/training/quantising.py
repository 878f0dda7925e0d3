"""Turns a trained network into one of 8 bits, which is a quarter of the size and over twice as fast."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime import quantization

from tools.training.fitting import Lessons

BATCHES = 24


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterator[np.ndarray]) -> None:
        self._batches = batches

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"input": batch} for batch in self._batches), None)


def quantise(model: Path, lessons: Lessons, target: Path) -> None:
    """The ranges are those of some training batches. The last layer keeps 32 bits, for exact places."""
    graph = onnx.load(model).graph
    heads = [node.name for node in graph.node if node.op_type == "Conv" and node.output[0] == graph.output[0].name]
    batches = (lessons.batch(np.random.default_rng(k))[0][:32] for k in range(BATCHES))
    if graph.input[0].type.tensor_type.shape.dim[0].dim_value:  # it takes one picture, of any size
        batches = (np.concatenate(batch, axis=2)[None] for batch in batches)
    with TemporaryDirectory() as scratch:
        quantization.quant_pre_process(model, folded := Path(scratch) / model.name, skip_symbolic_shape=True)
        quantization.quantize_static(
            folded,
            target,
            _Examples(batches),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=heads,
            per_channel=True,
            reduce_range=True,  # 7-bit weights, or sums would saturate on a processor without VNNI
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True},
        )
