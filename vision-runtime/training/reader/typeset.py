"""Sets one line of text on a canvas of ink, with the clutter that surrounds text on real screens."""

import random
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np
import uharfbuzz as hb

from fonts import OVERSAMPLE, Font, FontLibrary, Glyph, Ink, Pen
from reader.alphabet import NOT_TEXT, SPACE, classes_of


@dataclass
class Label:
    classes: tuple[int, ...]
    left: float
    right: float


@dataclass
class Style:
    font: Font
    pen: Pen
    fallbacks: list[Font]
    ligatures: bool
    whole_pixels: bool
    tracking: float


class Line:
    """A canvas three ems high. Positions are in screen pixels, whatever the oversampling."""

    def __init__(self, style: Style, width: float, rng: random.Random) -> None:
        self.style, self.rng, self.em = style, rng, style.pen.size
        self.baseline = round(1.9 * self.em)
        self.start = self.x = float(round(self.em))
        self.limit = self.start + width
        self.ink: Ink = np.zeros((round(3 * self.em), round(self.limit + 3 * self.em) * OVERSAMPLE), np.float32)
        self.labels: list[Label] = []
        self.contrast = 1.0

    def stamp(self, glyph: Glyph, x: float, baseline: int) -> None:
        left = glyph.left + (round(x) * OVERSAMPLE if self.style.whole_pixels else round(x * OVERSAMPLE))
        top = baseline - glyph.top
        height, width = glyph.ink.shape
        if top >= 0 and left >= 0 and top + height <= self.ink.shape[0] and left + width <= self.ink.shape[1]:
            self.ink[top : top + height, left : left + width] += glyph.ink * self.contrast

    def font_for(self, char: str) -> Font | None:
        if char in self.style.font.characters:
            return self.style.font
        return next((font for font in self.style.fallbacks if char in font.characters), None)

    def write(self, text: str, colours: float) -> None:
        """`colours` is the chance that each token has a contrast of its own, as under syntax highlighting."""
        for font, characters in groupby(filter(classes_of, text), self.font_for):
            if font:
                self.write_run(font, "".join(characters), colours)

    def write_run(self, font: Font, text: str, colours: float) -> None:
        style, rng = self.style, self.rng
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(char) for char in text])
        buffer.guess_segment_properties()
        hb.shape(font.shaper, buffer, {"calt": style.ligatures, "liga": style.ligatures, "locl": False})
        scale = self.em * style.pen.stretch / font.shaper.face.upem
        shaped = list(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True))
        starts = sorted({info.cluster for info, _ in shaped})
        ends = dict(zip(starts, [*starts[1:], len(text)], strict=True))
        was_word = False
        for start, glyphs in groupby(shaped, lambda pair: pair[0].cluster):
            cluster, left = text[start : ends[start]], self.x
            is_word = cluster[0].isalnum()
            # A ligature is drawn by its last glyph, so a line never ends inside a run of punctuation.
            if self.x > self.limit + (0 if is_word or was_word else 1.3 * self.em):
                return
            if is_word != was_word and rng.random() < colours:
                self.contrast = rng.uniform(0.5, 1) if rng.random() < 0.85 else rng.uniform(0.25, 0.5)
            was_word = is_word
            for info, position in glyphs:
                glyph = style.pen.glyph(font, info.codepoint)
                self.stamp(glyph, self.x + position.x_offset * scale, self.baseline - round(position.y_offset * scale))
                advance = position.x_advance * scale + style.tracking
                self.x += round(advance) if style.whole_pixels else advance
            if cluster == " " and rng.random() < 0.06:
                self.x += (self.x - left) * rng.uniform(0, 2.5)
            letters = [char for char in cluster if char.isalpha() or ord(char) < 0x300] or [cluster[0]]
            if cluster == "…" and not font.monospace:
                letters = list("...")  # Pixels cannot tell them apart, and three dots are commoner.
            share = (self.x - left) / len(letters)
            self.labels += [
                Label(classes_of(char), left + at * share, left + (at + 1) * share) for at, char in enumerate(letters)
            ]

    def gap(self, ems: float) -> None:
        self.labels.append(Label((SPACE,), self.x, self.x + ems * self.em))
        self.x += ems * self.em

    def rectangle(self, left: float, top: float, right: float, bottom: float, level: float, filled: bool) -> None:
        """Top and bottom are in ems from the baseline."""
        y1, y2 = (max(0, round(self.baseline + ems * self.em)) for ems in (top, bottom))
        x1, x2 = (max(0, round(x)) * OVERSAMPLE for x in (left, right))
        stroke = max(1, round(self.em / 16))
        patch = self.ink[y1 : max(y2, y1 + stroke), x1 : max(x2, x1 + stroke * OVERSAMPLE)]
        cover = np.full_like(patch, level)
        if not filled:
            cover[stroke:-stroke, stroke * OVERSAMPLE : -stroke * OVERSAMPLE] = 0
        patch += cover * (1 - np.minimum(patch, 1))

    def file_badge(self, library: FontLibrary) -> float:
        """The tiny letters that stand for a file's type in an editor. Returns their width."""
        font, pen = library.pick(self.rng, False, "a"), Pen(self.em * self.rng.uniform(0.62, 0.8), "none")
        x = self.x
        for char in self.rng.choice(("TS", "TS", "JS", "JS", "{}", "{ }", "#", "<>", "M", "$", "!", "Y:", "C", "GO")):
            glyph = pen.glyph(font, font.face.get_char_index(char))
            for bolder in (0, 0.04 * self.em):
                self.stamp(glyph, x + bolder, round(self.baseline - 0.1 * self.em))
            x += glyph.ink.shape[1] / OVERSAMPLE + 0.1 * self.em
        return x - self.x

    def icon(self, library: FontLibrary, before_text: bool = False) -> None:
        """Something that is not text: an icon, a box, a cursor, or a scrap of a picture."""
        rng, em, kind = self.rng, self.em, self.rng.random()
        width = em * rng.uniform(0.5, 1.3)
        self.contrast = rng.uniform(0.4, 1.2)
        if kind < 0.1 and before_text and not self.style.font.monospace:
            width = self.file_badge(library)
        elif kind < 0.76:
            font, glyphs = rng.choice(library.icons)
            glyph = Pen(em * rng.uniform(0.75, 1.45), "none").glyph(font, rng.choice(glyphs))
            centred = Glyph(glyph.ink, 0, round(glyph.ink.shape[0] / 2 + em * rng.uniform(0.25, 0.45)))
            self.stamp(centred, self.x, self.baseline)
            width = glyph.ink.shape[1] / OVERSAMPLE
        elif kind < 0.86:
            top, bottom = rng.uniform(-1.05, -0.8), rng.uniform(0.1, 0.3)
            self.rectangle(self.x, top, self.x + width, bottom, self.contrast, rng.random() < 0.5)
        else:
            noise = np.random.default_rng(rng.getrandbits(32)).random(
                (rng.randint(2, 14), rng.randint(2, 14)), np.float32
            )
            height = round(em * rng.uniform(0.5, 1.5))
            scrap = cv2.resize(noise, (round(width * OVERSAMPLE), height), interpolation=cv2.INTER_CUBIC)
            scrap = np.clip((scrap - rng.uniform(0, 0.5)) * rng.uniform(1, 5), 0, 1).astype(np.float32)
            self.stamp(Glyph(scrap, 0, round(height / 2 + 0.35 * em)), self.x, self.baseline)
        self.labels.append(Label((NOT_TEXT,), self.x, self.x + width))
        self.x += width
        self.contrast = 1.0

    def decorate(self) -> None:
        """Underlines, squiggles, cursors, guides and highlights, which are never part of the text."""
        rng, em, kind = self.rng, self.em, self.rng.random()
        first = rng.randrange(len(self.labels))
        left, right = self.labels[first].left, rng.choice(self.labels[first:]).right
        if kind < 0.035 and len(self.labels) > 3:
            depth = rng.uniform(0.06, 0.2)
            self.rectangle(
                self.start if right - left < 2 * em else left, depth, self.x, depth, rng.uniform(0.4, 1), True
            )
        elif kind < 0.06:
            xs = np.arange(left, right, 0.5)
            wave = rng.uniform(0.06, 0.11) * em * np.sin(xs * 2 * np.pi / (em * rng.uniform(0.3, 0.55)))
            points = np.stack([xs * OVERSAMPLE, self.baseline + em * rng.uniform(0.15, 0.3) + wave], 1)
            layer = np.zeros(self.ink.shape, np.uint8)
            cv2.polylines(layer, [(points * 8).astype(np.int32)], False, (255,), max(1, round(em / 20)), cv2.LINE_AA, 3)
            np.maximum(self.ink, layer * np.float32(rng.uniform(0.4, 1) / 255), out=self.ink)
        elif kind < 0.085:
            x = rng.choice((left, self.x)) - rng.random()
            self.rectangle(
                x, -1.05, x + em * rng.uniform(0.05, 0.16), rng.uniform(0.28, 0.4), rng.uniform(0.6, 1.1), True
            )
        elif kind < 0.11:
            x = rng.choice((self.start - em * rng.uniform(0, 0.7), self.x + em * rng.uniform(0.2, 0.7)))
            self.rectangle(x, -1.9, x, 1, rng.uniform(0.1, 0.8), True)
        elif kind < 0.135:
            self.rectangle(left, rng.uniform(-1.1, -0.85), right, rng.uniform(0.2, 0.4), rng.uniform(0.08, 0.45), True)
        elif kind < 0.155:
            self.rectangle(
                left, -1.05, rng.choice((right, self.labels[first].right)), 0.32, rng.uniform(0.2, 0.7), False
            )
        elif kind < 0.175:
            depth = rng.choice((rng.uniform(-1.2, -0.9), rng.uniform(0.3, 0.5)))
            self.rectangle(0, depth, self.x + em, depth, rng.uniform(0.1, 0.9), True)
        elif kind < 0.18 and right - left > 3 * em:
            self.rectangle(left, -0.3, right, -0.3, rng.uniform(0.6, 1), True)
        elif kind < 0.19:
            pad = em * rng.uniform(0, 0.4)
            columns = slice(round(self.start - pad) * OVERSAMPLE, round(self.x + pad) * OVERSAMPLE)
            patch = self.ink[round(self.baseline - 0.95 * em) : round(self.baseline + 0.3 * em), columns]
            patch[:] = np.abs(rng.uniform(0.6, 1) - patch)

    def clip(self) -> None:
        """Cuts the line off, as the edge of a scrolled pane does. Past a point it is no longer text."""
        legible = self.rng.random() < 0.6
        if self.rng.random() < 0.6:
            self.ink[round(self.baseline - self.em * (self.rng.uniform(-0.1, 0.08) if legible else 0.35)) :] = 0
        else:
            self.ink[: round(self.baseline - self.em * (self.rng.uniform(0.6, 0.75) if legible else 0.25))] = 0
        if not legible:
            words = [list(word) for gap, word in groupby(self.labels, lambda each: each.classes == (SPACE,)) if not gap]
            self.labels = []
            for word in words:
                left, right = word[0].left, word[-1].right
                self.labels += [Label((NOT_TEXT,), left, min(right, left + self.em)), Label((SPACE,), right, right)]

    def crowd(self, neighbour: Ink) -> None:
        """Lets the lines above and below reach into this one's strip."""
        pitch = round(self.em * self.rng.uniform(1.02, 1.4))
        width = min(neighbour.shape[1], self.ink.shape[1])
        if self.rng.random() < 0.8:
            self.ink[:-pitch, :width] += neighbour[pitch:, :width]
        if self.rng.random() < 0.8:
            self.ink[pitch:, :width] += neighbour[:-pitch, -width:]
