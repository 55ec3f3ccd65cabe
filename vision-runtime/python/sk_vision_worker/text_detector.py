"""PP-OCR's detector: where a photograph has text."""

from pathlib import Path

import numpy as np

from sk_vision_worker.call import Call
from sk_vision_worker.onnx_tools import open_session, paddle_input, read_rows


class Network:
    device = "cpu"

    def __init__(self, folder: str) -> None:
        self.session = open_session(Path(folder, "inference.onnx"))

    def find_text(self, _: Call, file: str, width: int, height: int) -> None:
        """Replaces the RGB picture in `file` with each pixel's chance of being text, as a byte."""
        picture = paddle_input(read_rows(file, height, [width], 3)[0], [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
        chances = self.session.run(None, {self.session.get_inputs()[0].name: picture})[0]
        (chances * 255).astype(np.uint8).tofile(file)
