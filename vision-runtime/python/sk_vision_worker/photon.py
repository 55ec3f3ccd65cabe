"""Moondream on its vendor's engine."""

import os
import sys

import moondream

from sk_vision_worker.answers import Answer, Place, RawImage, open_image
from sk_vision_worker.call import Call


class Network:
    device = "mps" if sys.platform == "darwin" else "cuda"

    def __init__(self, name: str) -> None:
        pages = os.environ.get("SK_VISION_KV_CACHE_PAGES")
        # Never `moondream.vl()`, which by default is the vendor's cloud.
        self.model = moondream.photon(name, **({"kv_cache_pages": int(pages)} if pages else {}))

    def answer(self, call: Call, image: RawImage, question: str, temperature: float, most: int, **_: str) -> Answer:
        options = {"stream": True, "settings": {"temperature": temperature, "max_tokens": most}}
        if question:
            pieces = self.model.query(open_image(image), question, **options)["answer"]
        else:
            pieces = self.model.caption(open_image(image), **options)["caption"]
        text = ""
        for piece in pieces:
            call.checkpoint("Answering")
            text += piece
        return {"text": text, "ending": "complete"}

    def locate(self, _: Call, image: RawImage, task: str, target: str, **__: str) -> list[Place]:
        if task == "point":
            boxes = [[each["x"], each["y"]] * 2 for each in self.model.point(open_image(image), target)["points"]]
        else:
            objects = self.model.detect(open_image(image), target)["objects"]
            boxes = [[each[edge] for edge in ("x_min", "y_min", "x_max", "y_max")] for each in objects]
        return [{"box": box, "confidence": None} for box in boxes]

    def close(self) -> None:
        self.model.close()
