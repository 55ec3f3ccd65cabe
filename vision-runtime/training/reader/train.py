"""Trains the reader, resuming from its checkpoint, and exports it to ONNX."""

import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from muon import Muon
from reader.alphabet import ALPHABET, HEIGHT, MODELS
from reader.network import Reader
from reader.strips import Row, StripMaker

FRESH_ROWS = 24
REPLAYED_ROWS = 8
# Pulls each character's spike to its centre, since the decoder measures columns from it.
CENTRE_WEIGHT = 0.05
WARM_UP_STEPS = 200
DECAY_SHARE = 0.6
REPORT_EVERY = 1000


class Batches(IterableDataset[list[Row]]):
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.seed = root, seed

    def __iter__(self) -> Iterator[list[Row]]:
        cv2.setNumThreads(0)
        rows = StripMaker(self.root, "fonts", self.seed).rows()
        while True:
            yield list(islice(rows, FRESH_ROWS))


def run(model: nn.Module, rows: list[Row]) -> Tensor:
    ink = torch.from_numpy(np.stack([row.ink for row in rows])).unsqueeze(1) / 255
    with torch.autocast("cpu", torch.bfloat16):
        return model(ink.contiguous(memory_format=torch.channels_last)).float().log_softmax(-1)


def losses(log_probs: Tensor, rows: list[Row]) -> tuple[Tensor, Tensor]:
    """Each row's CTC loss, and the batch's whole objective."""
    pad = nn.utils.rnn.pad_sequence
    used = [np.unique([0, *row.classes], return_inverse=True) for row in rows]
    targets = pad([torch.from_numpy(inverse[1:]) for _, inverse in used], batch_first=True)
    columns = pad([torch.from_numpy(classes) for classes, _ in used], batch_first=True)
    lengths = torch.tensor([len(row.classes) for row in rows])
    # CTC is slow per class, so it sees only the classes of each row. Its gradient adds exp(input), as if
    # it saw them all; `surplus` takes that out again.
    chosen = log_probs.gather(2, columns.unsqueeze(1).expand(-1, log_probs.shape[1], -1))
    steps = torch.full_like(lengths, log_probs.shape[1])
    ctc = functional.ctc_loss(chosen.transpose(0, 1), targets, steps, lengths, reduction="none", zero_infinity=True)
    surplus = (chosen.exp().sum((1, 2)) * (ctc > 0)).sum()
    centres = pad([torch.tensor(row.centres) for row in rows], batch_first=True)
    at_centres = chosen[torch.arange(len(rows)).unsqueeze(1), centres, targets] * (targets > 0)
    return ctc.detach(), (ctc.sum() - surplus - CENTRE_WEIGHT * at_centres.sum()) / lengths.sum()


def exact_rows(model: nn.Module, rows: list[Row]) -> float:
    model.eval()
    with torch.no_grad():
        paths = torch.cat([run(model, rows[at : at + 32]).argmax(-1) for at in range(0, len(rows), 32)])
    model.train()
    read = [[each for each in path.unique_consecutive().tolist() if each] for path in paths]
    return sum(classes == row.classes for classes, row in zip(read, rows, strict=True)) / len(rows)


def export(model: nn.Module) -> None:
    probabilities = nn.Sequential(model, nn.Softmax(-1)).eval()
    torch.onnx.export(
        probabilities,
        (torch.zeros(1, 1, HEIGHT, 64),),
        MODELS / "reader.onnx",
        input_names=["ink"],
        output_names=["probabilities"],
        dynamic_axes={"ink": {3: "width"}, "probabilities": {1: "steps"}},
        opset_version=17,
        dynamo=False,
    )


def train(root: Path, steps: int) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = Reader(HEIGHT, len(ALPHABET) + 1).to(memory_format=torch.channels_last)
    matrices = [each for each in model.parameters() if each.ndim == 4 and each.shape[1] > 1]
    others = [each for each in model.parameters() if all(each is not matrix for matrix in matrices)]
    optimisers = [Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)]
    parts: list[nn.Module | torch.optim.Optimizer] = [model, *optimisers]
    checkpoint, done = root / "reader.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    held_out = list(islice(StripMaker(root, "held-out", 0).rows(), 640))
    batches = DataLoader(Batches(root, done + 1), batch_size=None, num_workers=1, prefetch_factor=200, collate_fn=list)
    hard: deque[Row] = deque()
    total, started = 0.0, time.monotonic()
    for step, fresh in zip(range(done + 1, steps + 1), batches, strict=False):
        # The hardest rows come round once more, a few hundred steps later.
        rows = fresh + [hard.popleft() for _ in range(REPLAYED_ROWS if len(hard) > 2000 else 0)]
        per_row, objective = losses(run(model, rows), rows)
        objective.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 2e-3 * min(step / WARM_UP_STEPS, 1, (1.005 - step / steps) / DECAY_SHARE)
            optimiser.step()
            optimiser.zero_grad()
        hard += [fresh[at] for at in per_row[:FRESH_ROWS].topk(REPLAYED_ROWS).indices.tolist()]
        total += float(per_row[:FRESH_ROWS].mean())
        if step % REPORT_EVERY == 0 or step == steps:
            torch.save((step, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            exact, seconds = exact_rows(model, held_out), time.monotonic() - started
            print(
                f"step {step}: loss {total / REPORT_EVERY:.3f}, held-out rows {exact:.1%}, {seconds:.0f} s", flush=True
            )
            total = 0.0
    export(model)
