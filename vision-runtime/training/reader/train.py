"""Trains the reader and exports it to ONNX."""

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

from export import export
from reader.alphabet import ALPHABET, HEIGHT
from reader.network import Reader
from reader.strips import Row, StripMaker
from trainer import Trainer, log_probabilities

FRESH_ROWS = 24
REPLAYED_ROWS = 8
# Pulls each character's spike to its centre, since the decoder measures columns from it.
CENTRE_WEIGHT = 0.05


class Batches(IterableDataset[list[Row]]):
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.seed = root, seed

    def __iter__(self) -> Iterator[list[Row]]:
        cv2.setNumThreads(0)
        rows = StripMaker(self.root, "fonts", self.seed).rows()
        while True:
            yield list(islice(rows, FRESH_ROWS))


def ink_of(rows: list[Row]) -> Tensor:
    return torch.from_numpy(np.stack([row.ink for row in rows]))


def run(model: nn.Module, rows: list[Row]) -> Tensor:
    return log_probabilities(model, ink_of(rows))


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
    paths = torch.cat([run(model, rows[at : at + 32]).argmax(-1) for at in range(0, len(rows), 32)])
    read = [[each for each in path.unique_consecutive().tolist() if each] for path in paths]
    return sum(classes == row.classes for classes, row in zip(read, rows, strict=True)) / len(rows)


def train(root: Path, steps: int) -> None:
    trainer = Trainer(Reader(HEIGHT, len(ALPHABET) + 1), root / "reader.pt", steps)
    held_out = list(islice(StripMaker(root, "held-out", 0).rows(), 640))
    batches = iter(
        DataLoader(
            Batches(root, trainer.done + 1), batch_size=None, num_workers=1, prefetch_factor=200, collate_fn=list
        )
    )
    hard: deque[Row] = deque()
    while not trainer.finished:
        fresh = next(batches)
        # The hardest rows come round once more, a few hundred steps later.
        rows = fresh + [hard.popleft() for _ in range(REPLAYED_ROWS if len(hard) > 2000 else 0)]
        per_row, objective = losses(run(trainer.model, rows), rows)
        trainer.step(objective, lambda: exact_rows(trainer.model, held_out))
        hard += [fresh[at] for at in per_row[:FRESH_ROWS].topk(REPLAYED_ROWS).indices.tolist()]
    export(trainer.model, "reader", ink_of(held_out[:128]), 3, 1)
