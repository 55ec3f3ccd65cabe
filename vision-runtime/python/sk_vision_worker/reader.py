"""Runs the embedded screen reader over rows of line strips."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sk_vision_worker.call import Call
from sk_vision_worker.onnx_tools import likeliest, open_session, read_rows

CERTAIN = 0.99
CANDIDATES = 3
MOST_THREADS = 6


class Network:
    device = "cpu"

    def __init__(self, folder: str) -> None:
        # Rows run side by side on one thread each, which scales better than threads inside so small a network.
        self.session = open_session(Path(folder, "reader.onnx"), threads=1)
        self.pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))

    def read_row(self, call: Call, row: NDArray[np.uint8]) -> dict[str, Any]:
        call.checkpoint()
        steps = self.session.run(None, {"ink": row[None, None, ..., 0] * np.float32(1 / 255)})[0][0]
        best = steps.argmax(axis=1)
        doubtful = np.flatnonzero(steps[np.arange(len(best)), best] < CERTAIN)
        doubts = zip(doubtful.tolist(), *likeliest(steps[doubtful], CANDIDATES), strict=True)
        return {"best": best.tolist(), "doubts": list(doubts)}

    def read(self, call: Call, file: str, height: int, widths: list[int]) -> list[dict[str, Any]]:
        return list(self.pool.map(lambda row: self.read_row(call, row), read_rows(file, height, widths)))
