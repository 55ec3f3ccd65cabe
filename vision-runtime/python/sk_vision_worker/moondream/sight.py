"""A picture to the 729 embeddings that the text model starts from."""

import math

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from sk_vision_worker.call import Call
from sk_vision_worker.moondream.layout import CROP, GRID, PATCH
from sk_vision_worker.moondream.weights import Weights, attend, split_heads

HEADS = 16
MOST_TILES = 12
# Patches at a tile's edge that only give context to the rest.
MARGIN = 4
STRIDE = CROP - 2 * MARGIN * PATCH


def tiling(width: int, height: int) -> tuple[int, int]:
    """Rows and columns of tiles. The model was trained on exactly this choice."""
    inner = (height - (CROP - STRIDE), width - (CROP - STRIDE))
    if min(inner) <= STRIDE:
        return 1, 1
    needed = [math.ceil(side / STRIDE) for side in inner]
    if math.prod(needed) > MOST_TILES:
        shrink = math.sqrt(MOST_TILES / math.prod(needed))
        rows, columns = (int(count * shrink) for count in needed)
    else:
        rows, columns = (max(needed[at], int(math.sqrt(MOST_TILES * inner[at] / inner[1 - at]))) for at in (0, 1))
        if rows * columns > MOST_TILES:
            rows, columns = (rows, MOST_TILES // rows) if columns > rows else (MOST_TILES // columns, columns)
    return max(1, rows), max(1, columns)


def patches_of(image: Image.Image, rows: int, columns: int) -> Tensor:
    """The picture resized to fit the tiles, as [down, across, the values of one patch]."""
    size = (CROP + (columns - 1) * STRIDE, CROP + (rows - 1) * STRIDE)
    pixels = torch.from_numpy(np.array(image.resize(size, Image.Resampling.LANCZOS)))
    # The model saw pixels scaled in bf16, rounding and all.
    scaled = (pixels.bfloat16() / 255 - 0.5) * 2
    return scaled.unfold(0, PATCH, PATCH).unfold(1, PATCH, PATCH).flatten(2)


def encode_tile(weights: Weights, patches: Tensor, call: Call, progress: str) -> Tensor:
    x = weights.linear("vision.patch_emb", patches.flatten(0, 1).to(weights.device)).float()
    x += weights.tensors["vision.pos_emb"][0]
    for at in range(weights.sizes.vision_layers):
        call.checkpoint(progress)
        block = f"vision.blocks.{at}"
        qkv = weights.linear(f"{block}.attn.qkv", weights.norm(f"{block}.ln1", x))
        x += weights.linear(f"{block}.attn.proj", attend(*split_heads(qkv, HEADS)))
        x += weights.mlp(f"{block}.mlp", weights.norm(f"{block}.ln2", x))
    return weights.norm("vision.post_ln", x)


def encode_tiles(weights: Weights, image: Image.Image, rows: int, columns: int, call: Call) -> Tensor:
    """Every tile's features, stitched without their margins and pooled to one tile's grid."""
    patches = patches_of(image, rows, columns)
    stitched = torch.empty(*patches.shape[:2], weights.sizes.vision)
    for at in range(rows * columns):
        top, left = (index * STRIDE // PATCH for index in divmod(at, columns))
        progress = f"Looking at the picture, part {at + 2} of {rows * columns + 1}"
        tile = encode_tile(weights, patches[top : top + GRID, left : left + GRID], call, progress).view(GRID, GRID, -1)
        # Later tiles overwrite this one's far margins.
        down, across = (MARGIN if offset else 0 for offset in (top, left))
        stitched[top + down : top + GRID, left + across : left + GRID] = tile[down:, across:]
    # Pooled on the CPU, since Apple's GPU backend cannot pool sizes that do not divide.
    return functional.adaptive_avg_pool2d(stitched.permute(2, 0, 1), GRID).flatten(1).T.to(weights.device)


def embed_image(weights: Weights, image: Image.Image, call: Call) -> Tensor:
    whole = encode_tile(weights, patches_of(image, 1, 1), call, "Looking at the picture")
    rows, columns = tiling(*image.size)
    detail = whole if rows * columns == 1 else encode_tiles(weights, image, rows, columns, call)
    return weights.mlp("vision.proj_mlp", torch.cat([whole, detail], 1)).float()
