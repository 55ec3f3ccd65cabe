"""The reader: a convolutional stem, residual blocks along the line, and two CTC steps per frame."""

import torch
from torch import Tensor, nn

FRAME_WIDTH = 4
STEPS_PER_FRAME = 2
CHANNELS = 192
HEAD_CHANNELS = 80
DILATIONS = (1, 1, 2, 1, 3)


def stem_layer(inputs: int, outputs: int, kernel: int, stride: tuple[int, int]) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Block(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.mix = nn.Conv2d(
            CHANNELS, CHANNELS, (1, 7), padding=(0, 3 * dilation), dilation=(1, dilation), groups=CHANNELS, bias=False
        )
        self.norm = nn.BatchNorm2d(CHANNELS)
        self.widen = nn.Conv2d(CHANNELS, 2 * CHANNELS, 1)
        self.narrow = nn.Conv2d(2 * CHANNELS, CHANNELS, 1)

    def forward(self, frames: Tensor) -> Tensor:
        return frames + self.narrow(torch.relu(self.widen(self.norm(self.mix(frames)))))


class Reader(nn.Module):
    """Ink in 0-1, shaped [batch, 1, height, width], to logits shaped [batch, width / 2, classes]."""

    def __init__(self, height: int, classes: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            stem_layer(1, 32, 4, (2, 2)),
            stem_layer(32, 64, 3, (2, 2)),
            stem_layer(64, 80, 3, (2, 1)),
            nn.Conv2d(80, CHANNELS, (height // 8, 1)),
        )
        self.blocks = nn.Sequential(*(Block(dilation) for dilation in DILATIONS))
        self.split = nn.Sequential(nn.BatchNorm2d(CHANNELS), nn.Conv2d(CHANNELS, STEPS_PER_FRAME * HEAD_CHANNELS, 1))
        self.classify = nn.Linear(HEAD_CHANNELS, classes)

    def forward(self, ink: Tensor) -> Tensor:
        steps = self.split(self.blocks(self.stem(ink))).permute(0, 2, 3, 1)
        return self.classify(steps.reshape(ink.shape[0], -1, HEAD_CHANNELS))
