"""Trains the icon namer and exports it to ONNX."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from export import export
from icons.pictures import CLASSES, HELD_OUT_SETS, SETS, SIZE, IconMaker
from reader.network import stem_layer
from trainer import Trainer, log_probabilities

BATCH = 96
# Inputs, outputs and stride of each layer.
LAYERS = ((1, 24, 2), (24, 48, 1), (48, 64, 2), (64, 64, 1), (64, 96, 2))


def namer() -> nn.Module:
    return nn.Sequential(
        *(stem_layer(inputs, outputs, 3, (stride, stride)) for inputs, outputs, stride in LAYERS),
        nn.Conv2d(LAYERS[-1][1], 128, SIZE // 8),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.1),
        nn.Linear(128, len(CLASSES)),
    )


def batch(maker: IconMaker, size: int) -> tuple[Tensor, Tensor]:
    pictures, classes = zip(*(maker.sample() for _ in range(size)), strict=True)
    return torch.from_numpy(np.stack(pictures)), torch.tensor(classes)


def train(root: Path, steps: int) -> None:
    trainer = Trainer(namer(), root / "icons.pt", steps)
    maker = IconMaker(root, SETS, trainer.done)
    pictures, classes = batch(IconMaker(root, HELD_OUT_SETS, 0), 2000)

    def held_out_score() -> float:
        is_icon = classes > CLASSES.index("switch on")
        return float((log_probabilities(trainer.model, pictures).argmax(1) == classes)[is_icon].float().mean())

    while not trainer.finished:
        ink, targets = batch(maker, BATCH)
        trainer.step(
            functional.cross_entropy(log_probabilities(trainer.model, ink), targets, label_smoothing=0.02),
            held_out_score,
        )
    export(trainer.model, "icons", pictures[:500], 0, 0)
