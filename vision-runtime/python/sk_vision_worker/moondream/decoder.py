"""The text model, with its cache of keys and values."""

import torch
from torch import Tensor

from sk_vision_worker.call import Call
from sk_vision_worker.moondream.layout import GRID
from sk_vision_worker.moondream.weights import Weights, attend, split_heads

CONTEXT = 2048
# The start token and the picture. These positions attend both ways.
PREFIX = 1 + GRID * GRID
HEAD_WIDTH = 64
ROTATED_PAIRS = 16


class Decoder:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.heads = weights.sizes.text // HEAD_WIDTH
        shape = (weights.sizes.text_layers, 2, self.heads, CONTEXT, HEAD_WIDTH)
        # The cache may be wider, for speed, but holds only values of this type, so a stored state loses nothing.
        self.state_type = weights.working_type(1)
        self.cache = torch.empty(shape, dtype=weights.working_type(PREFIX), device=weights.device)
        self.filled = 0
        speeds = 1 / 10000 ** (torch.arange(ROTATED_PAIRS) / ROTATED_PAIRS)
        angles = torch.outer(torch.arange(CONTEXT), speeds).to(weights.device)
        self.cosines, self.sines = angles.cos(), angles.sin()

    def embed(self, tokens: list[int]) -> Tensor:
        return self.weights.tensors["text.wte"][tokens].float()

    def rotate(self, heads: Tensor, span: slice) -> Tensor:
        real, imaginary, rest = heads.split([ROTATED_PAIRS, ROTATED_PAIRS, HEAD_WIDTH - 2 * ROTATED_PAIRS], -1)
        cosine, sine = self.cosines[span], self.sines[span]
        turned = [real * cosine - imaginary * sine, real * sine + imaginary * cosine]
        return torch.cat([*(part.to(heads.dtype) for part in turned), rest], -1)

    def advance(self, x: Tensor, call: Call, progress: str = "") -> Tensor:
        """Appends embeddings and returns the last hidden state. The first call must be the whole prefix."""
        weights, span = self.weights, slice(self.filled, self.filled + len(x))
        is_prefix = span.start == 0
        causal = len(x) > 1 and not is_prefix
        mask = torch.ones(len(x), span.stop, dtype=torch.bool, device=x.device).tril(span.start) if causal else None
        for at, (keys, values) in enumerate(self.cache):
            call.checkpoint(progress)
            block = f"text.blocks.{at}"
            normed = weights.norm(f"{block}.ln", x)
            queries, new_keys, new_values = split_heads(weights.linear(f"{block}.attn.qkv", normed), self.heads)
            keys[:, span] = self.rotate(new_keys, span).to(self.state_type)
            values[:, span] = new_values.to(self.state_type)
            # Nothing reads the prefix's output, only its keys and values.
            if is_prefix and at == len(self.cache) - 1:
                break
            mixed = attend(self.rotate(queries, span), keys[:, : span.stop], values[:, : span.stop], mask)
            x = x + weights.linear(f"{block}.attn.proj", mixed) + weights.mlp(f"{block}.mlp", normed)
        self.filled = span.stop
        return x[-1:]

    def logits(self, hidden: Tensor) -> Tensor:
        logits = self.weights.linear("text.lm_head", self.weights.norm("text.post_ln", hidden))[0].float()
        if not logits.isfinite().all():
            raise OverflowError("the model's output is not finite")
        return logits

    @property
    def image_state(self) -> Tensor:
        return self.cache[..., :PREFIX, :]
