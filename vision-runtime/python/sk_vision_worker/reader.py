"""Runs the embedded screen reader over rows of line strips."""

import os
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

MODEL = Path(__file__).parents[2] / "models" / "reader.onnx"
CERTAIN = 0.99
CANDIDATES = 3
MOST_THREADS = 6


class Reader:
    def __init__(self) -> None:
        # Rows run side by side on one thread each, which scales better than threads inside so small a network.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self.session = onnxruntime.InferenceSession(MODEL.read_bytes(), options, ["CPUExecutionProvider"])
        self.pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))

    def read_row(self, cancelled: Event, row: NDArray[np.uint8]) -> dict[str, Any]:
        if cancelled.is_set():
            raise CancelledError
        steps = self.session.run(None, {"ink": row[None, None] * np.float32(1 / 255)})[0][0]
        best = steps.argmax(axis=1)
        doubtful = np.flatnonzero(steps[np.arange(len(best)), best] < CERTAIN)
        classes = np.argsort(-steps[doubtful], axis=1)[:, :CANDIDATES]
        chances = steps[doubtful[:, None], classes].astype(np.float64).round(3)
        doubts = zip(doubtful.tolist(), classes.tolist(), chances.tolist(), strict=True)
        return {"best": best.tolist(), "doubts": list(doubts)}

    def read(self, cancelled: Event, file: str, height: int, widths: list[int]) -> list[dict[str, Any]]:
        rows = np.split(np.fromfile(file, np.uint8), np.cumsum(widths)[:-1] * height)
        return list(self.pool.map(lambda row: self.read_row(cancelled, row.reshape(height, -1)), rows))
