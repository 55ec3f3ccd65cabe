"""What the ONNX networks share."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray


def open_session(path: Path, threads: int = 0) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


def read_rows(file: str, height: int, widths: list[int], channels: int = 1) -> list[NDArray[np.uint8]]:
    """A file of pictures of one height, one after another, each as [height, width, channels]."""
    rows = np.split(np.fromfile(file, np.uint8), np.cumsum(widths)[:-1] * height * channels)
    return [row.reshape(height, -1, channels) for row in rows]


def likeliest(chances: NDArray[np.float32], count: int) -> tuple[list[list[int]], list[list[float]]]:
    """For each row, its `count` likeliest classes and their probabilities. Far quicker than a sort."""
    rest, rows = chances.copy(), np.arange(len(chances))
    classes = np.empty((len(chances), count), np.intp)
    for rank in range(count):
        classes[:, rank] = rest.argmax(axis=1)
        rest[rows, classes[:, rank]] = -1
    return classes.tolist(), chances[rows[:, None], classes].astype(np.float64).round(3).tolist()


def paddle_input(rgb: NDArray[np.uint8], mean: list[float], deviation: list[float]) -> NDArray[np.float32]:
    """PP-OCR takes blue first, and applies its constants in that order."""
    return ((rgb[..., ::-1] / 255 - mean) / deviation).astype(np.float32).transpose(2, 0, 1)[None]
