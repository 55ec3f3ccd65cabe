"""Draws icons and small controls as the product cuts them out: ink, fitted to a square."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from export import MODELS
from fonts import OVERSAMPLE, Font, Ink, Pen

SPEC = json.loads((MODELS / "icons.json").read_text(encoding="utf-8"))
SIZE: int = SPEC["size"]
CLASSES: list[str] = ["unknown", *SPEC["controls"], *SPEC["icons"]]
SET_NAMES = {
    name: concept
    for concept, names in (
        line.split(": ") for line in Path(__file__).with_name("set-names.txt").read_text().splitlines()
    )
    for name in names.split()
}
# Each set's folder, the style sheet that names its glyphs, and its font files.
SETS = [
    ("fonts/debian-font-awesome", "font-awesome.css", "fontawesome-webfont.ttf"),
    ("icons/fontawesome-free@5.15.4", "all.css", "fa-*.ttf"),
    ("icons/font", "materialdesignicons.css", "*.ttf"),
    ("icons/material-icons", "_codepoints.scss", "material-icons*[!e].ttf"),
    ("icons/remixicon", "remixicon.css", "*.ttf"),
    ("icons/bootstrap-icons", "bootstrap-icons.css", "*.ttf"),
    ("icons/web", "regular/style.css", "Phosphor-*[!e].ttf"),
    ("icons/icons-webfont", "tabler-icons.css", "tabler-icons-?00.ttf"),
    ("text/codicons", "codicon.css", "*.ttf"),
    ("text/lucide-static", "lucide.css", "lucide.ttf"),
]
HELD_OUT_SETS = [("icons/boxicons", "boxicons.css", "*.ttf")]
NAMED_GLYPH = re.compile(r'\.[a-z]+-([\w-]+)::?before\s*(?=[^{}]*\{\s*content: ?["\']\\(\w+))|"(\w+)": ([0-9a-f]{4})')
STYLE = re.compile(r"-(fill|line|outline|o|alt|solid)(?=-|$)")
# Plain shapes are drawn as controls instead.
SHAPE = re.compile("circle|square|box|toggle|radio|switch|record|stop|dot|blank|crop")
# The rest may face either way, as a magnifier does from one system to the next.
ONE_WAY = re.compile("left|right|undo|reply|forward|refresh|skip|play|send|check|bold|italic|list|help|dollar|sign out")
DRAWN_AT = 64


def shrink(ink: Ink, side: float) -> Ink:
    scale = side / max(ink.shape)
    size = [max(1, round(length * scale)) for length in ink.shape[::-1]]
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR).astype(np.float32)


def rounded(canvas: Ink, left: float, top: float, right: float, bottom: float, radius: float, level: float) -> None:
    ys, xs = np.ogrid[: canvas.shape[0], : canvas.shape[1]]
    dx, dy = (
        np.maximum(0, np.maximum(low + radius - at, at - high + radius))
        for at, low, high in ((xs, left, right), (ys, top, bottom))
    )
    canvas[np.hypot(dx, dy) <= max(radius, 0.5)] = level


def control(name: str, rng: random.Random) -> Ink:
    kind, state = name.split()
    on, side = state == "on", 64
    width = round(side * rng.uniform(1.55, 2.2)) if kind == "switch" else side
    canvas = np.zeros((side, width), np.float32)
    radius, border = side * rng.uniform(0, 0.27) if kind == "checkbox" else side / 2, side * rng.uniform(0.03, 0.13)
    solid = rng.random() < (0.75 if on else 0.5 if kind == "switch" else 0.08)
    slim = side * rng.uniform(0.1, 0.2) * (kind == "switch" and rng.random() < 0.25)
    rounded(canvas, slim, slim, width - 1 - slim, side - 1 - slim, radius - slim, rng.uniform(0.3, 0.6) if slim else 1)
    if not solid and not slim:
        inside = rng.choice((0, 0, rng.uniform(0, 0.45)))
        rounded(canvas, border, border, width - 1 - border, side - 1 - border, max(0, radius - border), inside)
    mark = rng.choice((0, 0, rng.uniform(0, 0.5))) if solid else 1
    if kind == "switch":
        knob = side / 2 if slim else side * rng.uniform(0.27, 0.46)
        centre = (width - side // 2 if on else side // 2, side // 2)
        cv2.circle(canvas, centre, round(knob), (rng.choice((1, 1, 0.15)) if slim else mark,), -1)
    elif on and kind == "radio":
        cv2.circle(
            canvas, (side // 2, side // 2), round(side * rng.uniform(0.14, 0.25 if solid else 0.33)), (mark,), -1
        )
    elif on:
        tick = (np.array([(-0.25, 0.02), (-0.08, 0.2), (0.27, -0.2)]) * rng.uniform(0.7, 1.25) + 0.5) * side
        cv2.polylines(canvas, [tick.astype(np.int32)], False, (mark,), round(side * rng.uniform(0.06, 0.16)))
    return canvas


def fit(ink: Ink) -> NDArray[np.uint8]:
    rows, columns = (np.flatnonzero(ink.max(axis) > 0.25 * ink.max()) for axis in (1, 0))
    square = np.zeros((SIZE, SIZE), np.float32)
    if len(rows):
        fitted = shrink(ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], SIZE - 4)
        top, left = ((SIZE - length) // 2 for length in fitted.shape)
        square[top : top + fitted.shape[0], left : left + fitted.shape[1]] = fitted / fitted.max()
    return (square * 255).astype(np.uint8)


class IconMaker:
    def __init__(self, root: Path, sets: list[tuple[str, str, str]], seed: int) -> None:
        self.rng = random.Random(seed)
        self.glyphs: dict[str, list[tuple[Font, int]]] = defaultdict(list)
        self.pen = Pen(DRAWN_AT, "none", 1 / OVERSAMPLE)
        words = {word for name in SET_NAMES for word in name.split("-") if name == word}
        for folder, sheet, files in sets:
            named = NAMED_GLYPH.findall(next((root / folder).rglob(sheet)).read_text(encoding="utf-8"))
            for font in map(Font, sorted((root / folder).rglob(files))):
                for found in named:
                    name, code = filter(None, found)
                    name = STYLE.sub("", name.replace("_", "-"))
                    # A variant of a known icon, such as a bell with a slash, is neither that icon nor unknown.
                    stranger = not words & set(name.split("-")) and not SHAPE.search(name) and "arrow" not in name
                    concept = SET_NAMES.get(name, "unknown" if stranger else "")
                    if concept and (index := font.face.get_char_index(int(code, 16))):
                        self.glyphs[concept].append((font, index))
        self.concepts = sorted(self.glyphs.keys() - {"unknown"})

    def on_screen(self, ink: Ink, is_icon: bool) -> Ink:
        rng = self.rng
        ink = np.pad(ink, [(rng.randint(4, 9), rng.randint(4, 9)) for _ in "yx"])
        if is_icon:
            ink = cv2.resize(ink, None, fx=rng.uniform(0.88, 1.12), fy=1).astype(np.float32)
            weigh = rng.choice((cv2.dilate, cv2.erode))
            ink = np.maximum(0.3 * ink, weigh(ink, np.ones((rng.randint(1, 3),) * 2))).astype(np.float32)
            if rng.random() < 0.12:
                height, width = ink.shape
                left, bottom = width * rng.uniform(0.45, 0.7), height * rng.uniform(0.3, 0.55)
                rounded(ink, left, -10, width + 10, bottom, 8, rng.choice((0, 0, 1)))
        return shrink(ink, rng.choice((rng.uniform(13, 24), rng.uniform(16, 48)))) ** np.float32(rng.uniform(0.7, 1.3))

    def sample(self) -> tuple[NDArray[np.uint8], int]:
        kind = self.rng.random()
        name = self.rng.choice(SPEC["controls"] if kind < 0.14 else ["unknown"] if kind < 0.28 else self.concepts)
        is_icon = name in self.glyphs
        ink = self.pen.glyph(*self.rng.choice(self.glyphs[name])).ink if is_icon else control(name, self.rng)
        if is_icon and not ONE_WAY.search(name) and self.rng.random() < 0.3:
            ink = ink[:, ::-1]
        return fit(self.on_screen(ink, is_icon)), CLASSES.index(name)
