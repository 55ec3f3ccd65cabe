"""Characters to classes. The alphabet and strip geometry live in reader.json, which the decoder reads too."""

import json
import unicodedata
from functools import cache

from export import MODELS

SPEC = json.loads((MODELS / "reader.json").read_text(encoding="utf-8"))
HEIGHT: int = SPEC["height"]
BASELINE: int = SPEC["baseline"]
ASCENT: int = SPEC["ascent"]
STEP_WIDTH: int = SPEC["stepWidth"]
ALPHABET: str = SPEC["alphabet"]

# Class 0 is the CTC blank.
CLASSES = {char: index + 1 for index, char in enumerate(ALPHABET)}
SPACE = CLASSES[" "]
NOT_TEXT = CLASSES[SPEC["notText"]]
CJK = CLASSES[SPEC["cjk"]]
OTHER_SCRIPT = CLASSES[SPEC["otherScript"]]

# Shapes that pixels cannot tell apart share a class; the decoder restores the script from the word.
SAME_SHAPE = {foreign: shared for script in SPEC["lookAlikes"].values() for shared, foreign in script.items()}
SAME_SHAPE |= dict(zip("✔✘✖►▸╭╮╰╯━┃µ−\u00a0º", "✓✗×▶▶┌┐└┘─│μ- °", strict=True))
CJK_BLOCKS = ((0x3001, 0x30FF), (0x3400, 0x9FFF), (0xFF01, 0xFF60))


@cache
def classes_of(char: str) -> tuple[int, ...]:
    """An accented letter is its base plus marks. Empty for a character that the reader is not taught."""
    parts = [SAME_SHAPE.get(part, part) for part in unicodedata.normalize("NFD", char)]
    if all(part in CLASSES for part in parts):
        return tuple(CLASSES[part] for part in parts)
    if any(first <= ord(char) <= last for first, last in CJK_BLOCKS):
        return (CJK,)
    if 0x530 <= ord(char) < 0x1800 or 0xAC00 <= ord(char) <= 0xD7A3:
        return (OTHER_SCRIPT,)
    return ()
