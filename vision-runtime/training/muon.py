"""Muon for convolution kernels; torch.optim.Muon takes only two-dimensional parameters."""

import torch
from torch import Tensor

# Where the processor lacks bfloat16, it is emulated and far slower than full precision.
HALF_PRECISION: bool = torch.ops.mkldnn._is_mkldnn_bf16_supported()  # noqa: SLF001
MOMENTUM = 0.95
WEIGHT_DECAY = 0.05


def orthogonalise(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, with the quintic coefficients published for Muon."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if tall else matrix).to(torch.bfloat16 if HALF_PRECISION else torch.float32)
    wide = wide / (wide.norm() + 1e-7)
    for _ in range(5):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.T if tall else wide


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: list[torch.nn.Parameter]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        rate = self.param_groups[0]["lr"]
        for kernel in self.param_groups[0]["params"]:
            velocity = self.state[kernel].setdefault("velocity", torch.zeros_like(kernel))
            velocity.lerp_(kernel.grad, 1 - MOMENTUM)
            update = orthogonalise(kernel.grad.lerp(velocity, MOMENTUM).flatten(1))
            # Scaled to the size of an AdamW update, so that both share one learning rate.
            size = 0.2 * max(update.shape) ** 0.5
            kernel.mul_(1 - rate * WEIGHT_DECAY).add_(update.reshape(kernel.shape), alpha=-rate * size)
