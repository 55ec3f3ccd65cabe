"""Seeded random Moondream weights, a made-up tokenizer and test pictures.

Usage: random_moondream.py FOLDER small|full float32|bfloat16. FOLDER can then be SK_VISION_MODELS_DIR.
"""

import math
import sys
import zlib
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from sk_vision_worker.moondream.layout import Sizes, layout

SIZES = {"full": Sizes(), "small": Sizes(128, 256, 2, 51200, 32, 64, 27, 64, 64)}
PICTURES = {"one tile": (300, 200), "several tiles": (800, 600), "tall": (400, 1500), "wide": (1920, 1080)}


def tensor(name, shape):
    """Multiples of a power of two, so that bf16 and fp32 hold the same values, scaled to keep signals alive."""
    count = math.prod(shape)
    raw = np.frombuffer(np.random.RandomState(zlib.crc32(name.encode())).bytes(count), np.int8)
    uniform = torch.from_numpy(raw.copy()).view(shape).bfloat16() / 128
    if name.endswith(".bias"):
        return uniform / 8
    if len(shape) == 1:
        return 1 + uniform / 4
    if name.endswith(".weight"):
        gain = 0.25 if name.startswith("vision.blocks") and ("proj" in name or "fc2" in name) else 1
        return uniform * (4 if "_encoder" in name else gain) * 2.0 ** round(math.log2(math.sqrt(4 / shape[1])))
    return uniform * (4 if name.endswith(("_features", "wte")) else 1)


def picture(width, height):
    cells = np.random.RandomState(width).randint(0, 256, (5, 7, 3), np.uint8)
    return Image.fromarray(cells).resize((width, height), Image.Resampling.NEAREST)


def write(folder, size, dtype):
    weights, words = Path(folder, "vikhyatk/moondream2"), Path(folder, "moondream/starmie-v1")
    for place in (weights, words):
        place.mkdir(parents=True, exist_ok=True)
    tensors = {f"model.{name}": tensor(name, shape).to(dtype) for name, shape in layout(SIZES[size]).items()}
    save_file(tensors, weights / "model.safetensors", {"format": "pt"})
    # Each token reads as its own number. A leading space is a token too, so that a lost one shows.
    tokenizer = Tokenizer(models.WordLevel({" ": 10, **{f"t{at}": at for at in range(51200) if at != 10}}, "t11"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "isolated")
    tokenizer.save(str(words / "tokenizer.json"))
    return f"{weights / 'model.safetensors'}\n{words / 'tokenizer.json'}"


if __name__ == "__main__":
    write(sys.argv[1], sys.argv[2], getattr(torch, sys.argv[3]))
