"""The training loop's shared parts: optimisers, schedule and checkpoints."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from muon import HALF_PRECISION, Muon

LEARNING_RATE = 2e-3
WARM_UP_STEPS = 200
DECAY_SHARE = 0.6
REPORT_EVERY = 1000


def log_probabilities(model: nn.Module, ink: Tensor) -> Tensor:
    """`ink` is bytes shaped [batch, height, width]."""
    with torch.autocast("cpu", torch.bfloat16, HALF_PRECISION):
        return model((ink.unsqueeze(1) / 255).contiguous(memory_format=torch.channels_last)).float().log_softmax(-1)


class Trainer:
    """Resumes from `checkpoint` if there is one."""

    def __init__(self, model: nn.Module, checkpoint: Path, steps: int) -> None:
        torch.set_num_threads(1)
        self.model = model.to(memory_format=torch.channels_last)
        self.checkpoint, self.steps, self.done, self.started = checkpoint, steps, 0, time.monotonic()
        kernels = [each for each in model.parameters() if each.ndim == 4 and each.shape[1] > 1]
        others = [each for each in model.parameters() if all(each is not kernel for kernel in kernels)]
        self.optimisers = [Muon(kernels), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)]
        self.parts: list[nn.Module | torch.optim.Optimizer] = [model, *self.optimisers]
        if checkpoint.exists():
            self.done, states = torch.load(checkpoint)
            for part, state in zip(self.parts, states, strict=True):
                part.load_state_dict(state)

    @property
    def finished(self) -> bool:
        return self.done >= self.steps

    def step(self, objective: Tensor, held_out_score: Callable[[], float]) -> None:
        self.done += 1
        objective.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        pace = min(self.done / WARM_UP_STEPS, 1, (1.005 - self.done / self.steps) / DECAY_SHARE)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
            optimiser.step()
            optimiser.zero_grad()
        if self.done % REPORT_EVERY == 0 or self.finished:
            torch.save((self.done, [part.state_dict() for part in self.parts]), self.checkpoint.with_suffix(".new"))
            self.checkpoint.with_suffix(".new").replace(self.checkpoint)
            self.model.eval()
            with torch.no_grad():
                score = held_out_score()
            self.model.train()
            print(f"step {self.done}: held-out {score:.1%}, {time.monotonic() - self.started:.0f} s", flush=True)
