"""Runs the embedded icon namer."""

from pathlib import Path

import numpy as np

from sk_vision_worker.call import Call
from sk_vision_worker.onnx_tools import likeliest, open_session

CANDIDATES = 3


class Network:
    device = "cpu"

    def __init__(self, folder: str) -> None:
        self.session = open_session(Path(folder, "icons.onnx"), threads=1)

    def name_icons(self, _: Call, file: str, size: int) -> list[list[tuple[int, float]]]:
        """For each square of ink in `file`, its likeliest classes and their probabilities."""
        ink = np.fromfile(file, np.uint8).reshape(-1, 1, size, size) * np.float32(1 / 255)
        classes, chances = likeliest(self.session.run(None, {"ink": ink})[0], CANDIDATES)
        return [list(zip(*icon, strict=True)) for icon in zip(classes, chances, strict=True)]
