"""Finds the downloaded fonts and rasterises their glyphs as different platforms do."""

import ctypes
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import freetype
import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

Ink = NDArray[np.float32]

# Lines are drawn three times as wide, which gives subpixel positions and LCD filters.
OVERSAMPLE = 3
HINTING = {
    "none": freetype.FT_LOAD_NO_HINTING,
    "light": freetype.FT_LOAD_TARGET_LIGHT,
    "full": freetype.FT_LOAD_DEFAULT,
    "auto": freetype.FT_LOAD_FORCE_AUTOHINT,
}
NOT_FOR_LATIN = re.compile(
    r"Noto(?!Sans-|Serif-|SansMono|Mono|SansDisplay-)|Math|Smallcaps|Hairline|Thin|ExtraLight|Black|Heavy|Monoisome"
    r"|D050|Z003|Symbol|[Aa]wesome|material|debian-wine/.*/(?!tahoma)[^/]*$|wqy"
)
# Stand-ins for the fonts that most screens use. DejaVu counts most, since macOS's Menlo is drawn from it.
COMMON = re.compile(
    r"inter|roboto|open-sans|liberation|noto|dejavu|firacode|jetbrains|cascadia|source-|ubuntu|inconsolata|hack|lato"
)
WITH_LIGATURES = re.compile("firacode|jetbrains|cascadia|iosevka|victor|maple|fantasque")
COMMON_ICON = re.compile("chevron|angle|caret|close|^x$|times|circle|search|file$|folder$|menu|bars|refresh|^add$")
LETTER_LIKE_ICON = re.compile(
    r"alpha|numeric|format|roman|letter|case|currency|dollar|euro|percent|slash|pound|hash|equal|minus|dash|plus"
    r"|asterisk|dots|ellipsis|exclamation|question|^at$|help$|code|type|text|bold|italic|heading|than|blank$|^[0-9]"
)


@dataclass(frozen=True)
class Glyph:
    ink: Ink
    left: int
    top: int


class Font:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.face = freetype.Face(str(path))
        self.shaper = hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))
        self.characters = frozenset(map(chr, self.shaper.face.unicodes))
        widths = {self.shaper.get_glyph_h_advance(self.face.get_char_index(char)) for char in "iW"}
        self.monospace = len(widths) == 1

    def icons(self) -> list[int]:
        glyphs = sorted({self.face.get_char_index(char) for char in self.characters if ord(char) >= 0xE000})
        names = {glyph: self.shaper.glyph_to_string(glyph) for glyph in glyphs}
        usable = [glyph for glyph in glyphs if not LETTER_LIKE_ICON.search(names[glyph])]
        return usable + 4 * [glyph for glyph in usable if COMMON_ICON.search(names[glyph]) and len(names[glyph]) < 15]


@dataclass
class Pen:
    """One size and rendering style, with the glyphs drawn so far."""

    size: float
    hinting: str
    stretch: float = 1.0
    slant: float = 0.0
    drawn: dict[tuple[Font, int], Glyph] = field(default_factory=dict)

    def glyph(self, font: Font, index: int) -> Glyph:
        if (font, index) not in self.drawn:
            face = font.face
            face.set_char_size(0, round(self.size * 64))
            across = OVERSAMPLE * 0x10000
            matrix = freetype.Matrix(round(across * self.stretch), round(across * self.slant), 0, 0x10000)
            face.set_transform(matrix, freetype.Vector(0, 0))
            face.load_glyph(index, HINTING[self.hinting] | freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_RENDER)
            slot = face.glyph
            bitmap = slot.bitmap._FT_Bitmap  # The public `buffer` builds a Python list, many times slower.
            pixels = np.frombuffer(ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), np.uint8)
            ink = pixels.reshape(bitmap.rows, bitmap.pitch)[:, : bitmap.width] * np.float32(1 / 255)
            self.drawn[font, index] = Glyph(ink, slot.bitmap_left, slot.bitmap_top)
        return self.drawn[font, index]


def font_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.[ot]t[fc]") if path.is_file() and not path.is_symlink())


def style_weight(font: Font) -> float:
    name = font.path.name.lower()
    if re.search("italic|oblique|ita?\\.", name):
        return 0.25 if "bold" in name else 0.7
    if re.search("light|300|cond|narrow|wide|extra|medium|500", name):
        return 0.7
    return 1.3 if re.search("bold|600|700|bd|-b-", name) else 5


class FontLibrary:
    def __init__(self, root: Path, folder: str) -> None:
        load = cache(Font)
        files = font_files(root / "fonts")
        families: dict[tuple[str, bool], list[Font]] = defaultdict(list)
        for path in font_files(root / folder):
            if not NOT_FOR_LATIN.search(str(path.relative_to(root))):
                font = load(path)
                families[path.relative_to(root / folder).parts[0], font.monospace].append(font)
        self.weighted = {
            font: (7 if "dejavu-core" in name else 3 if COMMON.search(name) else 1)
            * style_weight(font)
            / sum(map(style_weight, fonts))
            for (name, _), fonts in families.items()
            for font in fonts
        }
        scripts = "Arabic|Hebrew|Thai|Devanagari|Bengali|Tamil|Georgian|Armenian|Khmer|Telugu|CJK|Symbols2?"
        fallback = re.compile(rf"Noto(Sans|Serif)({scripts})-|NotoSans-R|Symbola|wqy|DejaVuSans(Mono)?\.|FreeS\w+\.")
        self.fallbacks = [load(path) for path in files if fallback.match(path.name)]
        icon_file = re.compile("fontawesome|materialdesign|codicon|lucide")
        icon_fonts = {path.name: path for path in files + font_files(root / "text") if icon_file.match(path.name)}
        self.icons = [(font, font.icons()) for font in map(load, icon_fonts.values())]

    def pick(self, rng: random.Random, monospace: bool, sample: str, ligatures: bool = False) -> Font:
        fonts = [font for font in self.weighted if font.monospace == monospace and sample in font.characters]
        # Italic Cyrillic has the shapes of other Latin letters.
        fonts = [font for font in fonts if sample == "a" or not font.face.style_flags & freetype.FT_STYLE_FLAG_ITALIC]
        fonts = [font for font in fonts if not ligatures or WITH_LIGATURES.search(str(font.path))]
        fonts = fonts or list(self.weighted)
        return rng.choices(fonts, [self.weighted[font] for font in fonts])[0]
