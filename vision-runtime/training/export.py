"""Writes a trained network as ONNX, with 8-bit convolutions, which run over twice as fast and read as well."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

MODELS = Path(__file__).parents[1] / "models"


class Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, ink: Tensor) -> None:
        self.batches = iter((ink.unsqueeze(1) / 255).split(1))

    def get_next(self) -> dict[str, NDArray[np.float32]] | None:
        return next(({"ink": batch.numpy()} for batch in self.batches), None)


def quantise(exact: Path, name: str, ink: Tensor) -> None:
    quantization.quant_pre_process(exact, exact, skip_symbolic_shape=True)
    quantization.quantize_static(
        exact,
        MODELS / f"{name}.onnx",
        Samples(ink),
        quantization.QuantFormat.QOperator,
        # The residual sums and the last layer stay exact, so that close calls keep their probabilities.
        op_types_to_quantize=["Conv", "Relu"],
        per_channel=True,
        # Full 8-bit weights can overflow on x86 processors without VNNI.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
    )


def export(model: nn.Module, name: str, ink: Tensor, free_input_axis: int, free_output_axis: int) -> None:
    """`ink` is typical input, as bytes shaped [batch, height, width]. It sets each layer's range."""
    with TemporaryDirectory() as folder:
        torch.onnx.export(
            nn.Sequential(model, nn.Softmax(-1)).eval(),
            (ink[:1].unsqueeze(1) / 255,),
            Path(folder, "exact.onnx"),
            input_names=["ink"],
            output_names=["probabilities"],
            dynamic_axes={"ink": {free_input_axis: "inputs"}, "probabilities": {free_output_axis: "outputs"}},
            opset_version=17,
            dynamo=False,
        )
        quantise(Path(folder, "exact.onnx"), name, ink)
