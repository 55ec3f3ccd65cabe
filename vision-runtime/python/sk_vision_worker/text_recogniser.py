"""PP-OCR's recogniser, for Chinese, Japanese and lettering in photographs."""

from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from sk_vision_worker.call import Call
from sk_vision_worker.onnx_tools import open_session, paddle_input, read_rows

CANDIDATES = 2
Candidates = list[tuple[str, float]]


class Network:
    device = "cpu"

    def __init__(self, folder: str) -> None:
        self.session = open_session(Path(folder, "inference.onnx"))
        # Some exports carry the character list inside the model.
        if embedded := self.session.get_modelmeta().custom_metadata_map.get("character"):
            listed = embedded.removesuffix("\n").split("\n")
        else:
            config = yaml.load(Path(folder, "inference.yml").read_bytes(), yaml.CBaseLoader)
            listed = config["PostProcess"]["character_dict"]
        self.characters = ["", *listed, " "]

    def read_line(self, line: NDArray[np.uint8]) -> list[tuple[float, Candidates]]:
        """Each character's place along the line, from 0 to 1, with its likeliest readings."""
        feed = {self.session.get_inputs()[0].name: paddle_input(line, [0.5], [0.5])}
        steps = self.session.run(None, feed)[0][0]
        best = steps.argmax(axis=1)
        starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        return [((int(step) + 0.5) / len(best), self.candidates(steps[step])) for step in starts]

    def candidates(self, chances: NDArray[np.float32]) -> Candidates:
        return [(self.characters[each], float(chances[each])) for each in np.argsort(-chances)[:CANDIDATES]]

    def recognise(self, call: Call, file: str, height: int, widths: list[int]) -> list[list[tuple[float, Candidates]]]:
        lines = []
        for at, line in enumerate(read_rows(file, height, widths, 3)):
            call.checkpoint(f"Reading line {at + 1} of {len(widths)} with PP-OCR")
            lines.append(self.read_line(line))
        return lines
