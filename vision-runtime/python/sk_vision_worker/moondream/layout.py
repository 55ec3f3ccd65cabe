"""The tensors of a Moondream 2 checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

CROP = 378
PATCH = 14
GRID = CROP // PATCH
COORDINATE_BINS = 1024
Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Sizes:
    """The defaults are the published model's."""

    text: int = 2048
    text_inner: int = 8192
    text_layers: int = 24
    vocabulary: int = 51200
    vision: int = 1152
    vision_inner: int = 4304
    vision_layers: int = 27
    projection_inner: int = 8192
    region_inner: int = 8192


def sizes_of(shapes: Mapping[str, Sequence[int]]) -> Sizes:
    def layers(tower: str) -> int:
        return len({name.split(".")[2] for name in shapes if name.startswith(f"{tower}.blocks.")})

    return Sizes(
        text=shapes["text.wte"][1],
        text_inner=shapes["text.blocks.0.mlp.fc1.bias"][0],
        text_layers=layers("text"),
        vocabulary=shapes["text.wte"][0],
        vision=shapes["vision.patch_emb.bias"][0],
        vision_inner=shapes["vision.blocks.0.mlp.fc1.bias"][0],
        vision_layers=layers("vision"),
        projection_inner=shapes["vision.proj_mlp.fc1.bias"][0],
        region_inner=shapes["region.coord_decoder.fc1.bias"][0],
    )


def layout(sizes: Sizes) -> Shapes:
    """Names as in the checkpoint, less their leading `model.`."""
    text, vision = sizes.text, sizes.vision
    shapes: Shapes = {
        "text.wte": (sizes.vocabulary, text),
        "vision.pos_emb": (1, GRID * GRID, vision),
        "region.coord_features": (1, 128),
        "region.size_features": (2, 256),
    }

    def layer(name: str, outputs: int, *inputs: int) -> None:
        shapes.update({f"{name}.weight": (outputs, *inputs), f"{name}.bias": (outputs,)})

    def mlp(name: str, inputs: int, inner: int, outputs: int) -> None:
        layer(f"{name}.fc1", inner, inputs)
        layer(f"{name}.fc2", outputs, inner)

    def tower(name: str, layers: int, width: int, inner: int, norms: list[str]) -> None:
        for block in (f"{name}.blocks.{at}" for at in range(layers)):
            for norm in norms:
                layer(f"{block}.{norm}", width)
            layer(f"{block}.attn.qkv", 3 * width, width)
            layer(f"{block}.attn.proj", width, width)
            mlp(f"{block}.mlp", width, inner, width)
        layer(f"{name}.post_ln", width)

    tower("text", sizes.text_layers, text, sizes.text_inner, ["ln"])
    tower("vision", sizes.vision_layers, vision, sizes.vision_inner, ["ln1", "ln2"])
    layer("text.lm_head", sizes.vocabulary, text)
    layer("vision.patch_emb", vision, 3 * PATCH * PATCH)
    mlp("vision.proj_mlp", 2 * vision, sizes.projection_inner, text)
    layer("region.coord_encoder", text, 256)
    layer("region.size_encoder", text, 512)
    mlp("region.coord_decoder", text, sizes.region_inner, COORDINATE_BINS)
    mlp("region.size_decoder", text, sizes.region_inner, 2 * COORDINATE_BINS)
    return shapes
