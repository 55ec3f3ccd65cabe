"""The checkpoint, and the layers that read it. Activations between layers are always fp32."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from sk_vision_worker.call import Refusal
from sk_vision_worker.hardware import half_precision, multiplies_bf16
from sk_vision_worker.moondream.layout import layout, sizes_of


class Weights:
    def __init__(self, path: Path, device: str) -> None:
        try:
            # On a CPU these stay mapped from the file, so loading copies nothing.
            stored = {name.removeprefix("model."): tensor for name, tensor in load_file(path).items()}
            shapes = {name: tuple(tensor.shape) for name, tensor in stored.items()}
            self.sizes = sizes_of(shapes)
            if shapes != layout(self.sizes):
                raise KeyError("other tensors than expected")
        except (SafetensorError, KeyError) as error:
            cause = f"{path} is damaged or is not a Moondream 2 checkpoint ({error})."
            raise Refusal("RUNTIME_UNAVAILABLE", f'{cause} Delete it and run "sk-vision setup --model".') from error
        self.device = device
        self.dtype = stored["text.wte"].dtype if device == "cpu" else half_precision(device)
        self.tensors = {name: tensor.to(device, self.dtype) for name, tensor in stored.items()}
        # From this many rows on, a layer's weights are widened to fp32 as it runs.
        self.widen_from: float = 3 if device == "cpu" and not multiplies_bf16() else float("inf")
        # Kept between layers, since fresh memory costs more than the widening itself.
        self.widened = torch.empty(0, device=device)

    def working_type(self, rows: int) -> torch.dtype:
        return torch.float32 if rows >= self.widen_from else self.dtype

    def linear(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        if self.working_type(len(x)) != weight.dtype:
            weight, bias = self.widened.resize_(weight.shape).copy_(weight), bias.float()
        return functional.linear(x.to(weight.dtype), weight, bias)

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.tensors[f"{name}.weight"].float(), self.tensors[f"{name}.bias"].float()
        return functional.layer_norm(x, bias.shape, weight, bias)

    def mlp(self, name: str, x: Tensor) -> Tensor:
        return self.linear(f"{name}.fc2", functional.gelu(self.linear(f"{name}.fc1", x), approximate="tanh"))


def split_heads(qkv: Tensor, heads: int) -> tuple[Tensor, ...]:
    """Queries, keys and values, each [heads, rows, width]."""
    return qkv.unflatten(1, (3, heads, -1)).permute(1, 2, 0, 3).unbind()


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None = None) -> Tensor:
    mixed = functional.scaled_dot_product_attention(queries[None].to(keys.dtype), keys[None], values[None], mask)
    return mixed[0].transpose(0, 1).flatten(1)
