"""What the generative engines share: their input picture, and the rule for when an answer has ended."""

from pathlib import Path
from typing import TypedDict

from PIL import Image

from sk_vision_worker.call import Refusal

LONGEST_LOOP = 64
FEWEST_REPEATS = 4
SHORTEST_LOOPING_TAIL = 24


class RawImage(TypedDict):
    file: str
    width: int
    height: int


class Answer(TypedDict):
    text: str
    ending: str


class Place(TypedDict):
    """A box from 0 to 1; a point is a box without size."""

    box: list[float]
    confidence: float | None


def open_image(image: RawImage) -> Image.Image:
    return Image.frombytes("RGB", (image["width"], image["height"]), Path(image["file"]).read_bytes())


def repeated_tail(tokens: list[int]) -> int:
    """How many tokens at the end only repeat what came just before them, once that is plainly a loop."""
    for period in range(1, LONGEST_LOOP + 1):
        repeats = max(FEWEST_REPEATS, -(-SHORTEST_LOOPING_TAIL // period))
        if tokens[-period * repeats :] == tokens[-period:] * repeats:
            return period * (repeats - 1)
    return 0


def ended(tokens: list[int], most: int) -> tuple[list[int], str]:
    """The tokens worth keeping, and why they stop."""
    if tokens and (surplus := repeated_tail(tokens)):
        return tokens[:-surplus], "loop"
    return tokens, "length" if len(tokens) >= most else "complete"


def room_for_answer(prompt_length: int, context: int) -> int:
    if prompt_length >= context:
        cause = f"The picture and the prompt take {prompt_length} tokens, and the model's context holds {context}."
        raise Refusal("INVALID_INPUT", f"{cause} Shorten the prompt.")
    return context - prompt_length
