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


def paddle_input(rgb: NDArray[np.uint8], mean: list[float], deviation: list[float]) -> NDArray[np.float32]:
    """PP-OCR takes blue first, and applies its constants in that order."""
    return ((rgb[..., ::-1] / 255 - mean) / deviation).astype(np.float32).transpose(2, 0, 1)[None]
