"""Draws training rows: several line strips side by side, packed as the product packs them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from fonts import OVERSAMPLE, FontLibrary, Ink, Pen
from reader.alphabet import ASCENT, BASELINE, HEIGHT, NOT_TEXT, SPACE, STEP_WIDTH
from reader.texts import Texts
from reader.typeset import Label, Line, Style

ROW_WIDTH = 384
LINES_PER_STYLE = 14
SCRIPT_SHARES = {"english": 81, "latin": 10, "cyrillic": 3, "greek": 1.4, "cjk": 2.3, "other": 2.3}
SCRIPT_SAMPLE = {"cyrillic": "ж", "greek": "ξ"}
# Greyscale anti-aliasing, then the mean of the three channels under two LCD filters.
PIXEL_FILTERS = [
    np.array([taps], np.float32) / sum(taps) for taps in ([1, 1, 1], [1, 2, 3, 2, 1], [1, 3, 6, 7, 6, 3, 1])
]


@dataclass
class Strip:
    ink: Ink
    labels: list[Label]


@dataclass
class Row:
    ink: NDArray[np.uint8]
    classes: list[int]
    centres: list[int]


def to_screen(ink: Ink, rng: random.Random) -> Ink:
    """Oversampled ink to screen pixels, through one platform's anti-aliasing and text gamma."""
    pixels = cv2.filter2D(np.minimum(ink, 1.2), -1, rng.choices(PIXEL_FILTERS, (6, 3, 1))[0])[:, 1::OVERSAMPLE]
    if rng.random() < 0.01:
        return np.clip((pixels - 0.2) * 6, 0, 1).astype(np.float32)
    return np.power(np.maximum(pixels, 0), np.float32(np.exp(rng.gauss(-0.05, 0.25)))).astype(np.float32)


def degrade(ink: Ink, em: float, rng: random.Random) -> Ink:
    """What chat apps and scaled displays do to a screenshot."""
    if rng.random() < 0.14:
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.025, 0.05) * em).astype(np.float32)
    if rng.random() < 0.14:
        span = rng.uniform(90, 200)
        grey = (30 + np.minimum(ink, 1.1) * span).astype(np.uint8)
        packed = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 92)))[1]
        unpacked = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.float32)
        ink = (np.abs(unpacked - 30) / span).astype(np.float32)
        # Subsampled colour smears around the strokes.
        ink += cv2.GaussianBlur(ink, (0, 0), 1.5).astype(np.float32) * np.float32(rng.uniform(0, 0.3))
    return ink


def frame(line: Line, clean: Ink, rng: random.Random) -> tuple[float, float]:
    """The baseline and ascent as line finding would estimate them, its mistakes included."""
    rows = np.flatnonzero(clean.max(axis=1) > 0.25)
    top, bottom = (float(rows[0]), float(rows[-1] + 1)) if len(rows) else (0.0, 0.0)
    baseline, ascent, kind = float(line.baseline), line.em * rng.uniform(0.68, 0.84), rng.random()
    if all(label.classes in ((NOT_TEXT,), (SPACE,)) for label in line.labels) and kind < 0.6 and bottom - top > 4:
        baseline, ascent = bottom, bottom - top
    elif kind < 0.5 and baseline - top > 0.45 * line.em:
        ascent = baseline - top
    elif kind < 0.58 and bottom - top > 0.5 * line.em:
        baseline, ascent = bottom, bottom - top
    elif kind < 0.61:
        ascent = line.em * rng.uniform(0.54, 0.68)
    return baseline + rng.gauss(0, 0.03) * line.em, ascent * float(np.exp(rng.gauss(0, 0.05)))


def vary_x_height(strip: Ink, shift: float) -> Ink:
    """Moves the middle of the letters up or down, which makes a new font of a known one."""
    rows = np.arange(HEIGHT)
    source = rows + np.interp(rows, (BASELINE - ASCENT, BASELINE - 0.7 * ASCENT, BASELINE - 1), (0, shift, 0))
    return np.maximum(0, 1 - np.abs(source[:, None] - rows)).astype(np.float32) @ strip


def cut_strip(line: Line, clean: Ink, rng: random.Random) -> Strip:
    baseline, ascent = frame(line, clean, rng)
    scale = ASCENT / ascent
    ink = degrade(to_screen(line.ink, rng), line.em, rng)
    if scale < 0.9:
        ink = cv2.GaussianBlur(ink, (0, 0), 0.3 / scale).astype(np.float32)
    left = line.start - rng.uniform(0.1, 0.5) * line.em
    width = round((line.x + rng.uniform(0.1, 0.5) * line.em - left) * scale)
    centre = (scale - 1) / 2
    warp = np.array([[scale, 0, centre - left * scale], [0, scale, centre + BASELINE - baseline * scale]])
    strip = cv2.warpAffine(ink, warp, (width, HEIGHT), flags=cv2.INTER_LINEAR).astype(np.float32)
    if rng.random() < 0.4:
        strip = vary_x_height(strip, rng.uniform(-1.1, 1.1))
    strip = np.minimum(strip * np.float32(rng.uniform(0.9, 1.1) / max(float(strip.max()), 0.05)), 1)
    return Strip(
        strip, [Label(each.classes, (each.left - left) * scale, (each.right - left) * scale) for each in line.labels]
    )


class StripMaker:
    def __init__(self, root: Path, fonts: str, seed: int) -> None:
        self.rng = random.Random(seed)
        self.library = FontLibrary(root, fonts)
        self.texts = Texts(root / "text", self.rng)

    def pick_style(self) -> tuple[Style, Callable[[], str]]:
        rng = self.rng
        script = rng.choices(list(SCRIPT_SHARES), list(SCRIPT_SHARES.values()))[0]
        monospace = rng.random() < (0.56 if script == "english" else 0.2)
        coding = monospace and script == "english" and rng.random() < 0.09
        font = self.library.pick(rng, monospace, SCRIPT_SAMPLE.get(script, "a"), coding)
        size = rng.uniform(*rng.choices(((8.5, 11), (11, 16.5), (16.5, 24), (24, 34)), (7, 58, 22, 13))[0])
        hinting = rng.choices(("none", "light", "full", "auto"), (36, 36, 20, 8))[0]
        stretch = rng.uniform(0.88, 1.1) if rng.random() < 0.35 else 1
        pen = Pen(size if hinting == "none" else round(size), hinting, stretch, 0.2 * (rng.random() < 0.02))
        tracking = rng.uniform(-0.03, 0.07) * size if rng.random() < 0.2 else 0
        fallbacks = rng.sample(self.library.fallbacks, len(self.library.fallbacks))
        style = Style(
            font,
            pen,
            fallbacks,
            rng.random() < (0.8 if coding else 0.6),
            hinting != "none" and rng.random() < 0.55,
            tracking,
        )
        if coding:
            return style, lambda: rng.choice((self.texts.operators, self.texts.code))()
        return style, self.texts.maker(monospace) if script == "english" else self.texts.foreign_maker(script)

    def set_line(self, style: Style, text: str) -> Line:
        rng = self.rng
        line = Line(style, style.pen.size * rng.choice((8, 12, 18, 18)), rng)
        if len(text) > 30 and rng.random() < 0.6:
            text = text[rng.randrange(len(text) - 20) :].strip()
        icon_chance = 0.035 if style.font.monospace else 0.17
        if rng.random() < icon_chance / 2:
            line.icon(self.library)
            for _ in range(rng.choice((0, 0, 1, 2, 3))):
                line.gap(rng.uniform(0.4, 1.5))
                line.icon(self.library)
            return line
        if rng.random() < icon_chance:
            line.icon(self.library, before_text=True)
            line.gap(rng.uniform(0.25, 1))
        line.write(text, rng.choice((0, 0.3, 0.9) if style.font.monospace else (0, 0, 0, 0.2)))
        if rng.random() < icon_chance / 2 and line.x < line.limit:
            line.gap(rng.uniform(0.25, 1))
            line.icon(self.library)
        return line

    def strips(self) -> Iterator[Strip]:
        while True:
            style, next_text = self.pick_style()
            neighbour = None
            for _ in range(LINES_PER_STYLE):
                line = self.set_line(style, next_text())
                line.ink = line.ink[:, : round(line.x + line.em) * OVERSAMPLE]
                if len(line.labels) > 8 and self.rng.random() < 0.02:
                    line.clip()
                clean = line.ink.copy()
                if not line.labels or not clean.any():
                    continue
                line.decorate()
                if neighbour is not None and self.rng.random() < 0.4:
                    line.crowd(neighbour)
                neighbour = clean
                yield cut_strip(line, clean, self.rng)

    def rows(self) -> Iterator[Row]:
        strips = self.strips()
        while True:
            waiting = [strip for _, strip in zip(range(3000), strips, strict=False) if strip.ink.shape[1] <= ROW_WIDTH]
            self.rng.shuffle(waiting)
            while len(waiting) > 20:
                yield pack(waiting, self.rng)


def pack(waiting: list[Strip], rng: random.Random) -> Row:
    """Fills a row from the end of `waiting`. The gap between two strips reads as a space."""
    ink = np.zeros((HEIGHT, ROW_WIDTH), np.float32)
    labels: list[Label] = []
    x = 0
    for at in range(len(waiting) - 1, max(-1, len(waiting) - 60), -1):
        width = waiting[at].ink.shape[1]
        if x + width <= ROW_WIDTH:
            strip = waiting.pop(at)
            ink[:, x : x + width] = strip.ink
            labels += [Label(each.classes, each.left + x, each.right + x) for each in strip.labels]
            labels.append(Label((SPACE,), x + width, x + width + 8))
            x += width + rng.randint(12, 28)
    row = Row((ink * 255).astype(np.uint8), [], [])
    for label in labels:
        if label.classes != (SPACE,) or (row.classes and row.classes[-1] != SPACE):
            row.classes += label.classes
            centre = int((label.left + label.right) / 2 / STEP_WIDTH)
            row.centres += [min(centre + at, ROW_WIDTH // STEP_WIDTH - 1) for at in range(len(label.classes))]
    if row.classes[-1] == SPACE:
        del row.classes[-1], row.centres[-1]
    return row
