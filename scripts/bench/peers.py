"""Times the Python peers. Reads one JSON request per line, and answers with the milliseconds and any text."""

import json
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from faster_paddle import OcrEngine
from PIL import Image, ImageDraw, ImageStat

engine = cache(lambda size: OcrEngine(model_size=size))


def read(path: str, size: str) -> str:
    return str(engine(size).ocr(Path(path).read_bytes())["structured_text"])


def colors(path: str) -> None:
    image = Image.open(path).convert("RGB")
    image.getcolors(1 << 24)
    image.convert("L").histogram()
    _ = ImageStat.Stat(image).mean


def crop(path: str, box: tuple[int, int, int, int], scale: int = 1) -> None:
    part = Image.open(path).crop(box)
    if scale > 1:
        part = part.resize((part.width * scale, part.height * scale), Image.Resampling.LANCZOS)
    part.save(f"{path}.pillow.png")


def annotate(path: str, box: tuple[int, int, int, int]) -> None:
    image = Image.open(path).convert("RGB")
    pen = ImageDraw.Draw(image)
    pen.rectangle(box, outline="red", width=3)
    pen.text(box[:2], "here", fill="red")
    image.save(f"{path}.pillow.png")


OPERATIONS: dict[str, Callable[..., Any]] = {"read": read, "colors": colors, "crop": crop, "annotate": annotate}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    start = time.perf_counter()
    text = OPERATIONS[name](*arguments)
    print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "text": text or ""}), flush=True)
