"""The fonts that are installed, and their characters as FreeType draws them."""

import functools
import os
import re
import string
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np

from deskhand.sight.worker.surfaces import Pixels

_FOLDERS = (
    *("~/.local/share/fonts", "~/.fonts", "/usr/local/share/fonts", "/usr/share/fonts"),
    *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
    *("$LOCALAPPDATA/Microsoft/Windows/Fonts", "$WINDIR/Fonts"),
)
# X11 has each of its bitmap fonts in many encodings.
_FONT_FILE = re.compile(r"(?i)\.(?:[ot]tf|ttc|otb|pfb)$|ISO8859-1\.pcf\.gz$")
_MOST_FACES, _MOST_OPEN, _MOST_GLYPHS = 8, 24, 4000
FAINTEST = 20
"""Ink that is no stronger than this is no part of a character."""
UNHINTED = freetype.FT_LOAD_NO_HINTING
HINTINGS = (freetype.FT_LOAD_TARGET_LIGHT, UNHINTED, freetype.FT_LOAD_DEFAULT)
_UPRIGHT = freetype.Matrix(0x10000, 0, 0, 0x10000)
UNSMOOTHED = freetype.FT_LOAD_TARGET_MONO


class Font(NamedTuple):
    path: str
    number: int
    """Which of the file's faces it is, and which named style of a variable one."""


class Style(NamedTuple):
    """One way in which a font is drawn."""

    font: Font
    size: float
    """In pixels. It is 0 for a bitmap font, which has only one."""
    hinting: int


class Glyph(NamedTuple):
    pixels: Pixels
    left: int
    top: int
    """How far it rises over the baseline."""
    advance: float


@functools.cache
def installed(*, are_bitmaps: bool) -> tuple[Font, ...]:
    """The outline fonts, or else the bitmap fonts."""
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _FOLDERS)
    paths = (str(path) for folder in folders if folder.is_absolute() for path in folder.rglob("*"))
    files = (p for p in paths if _FONT_FILE.search(p) and p.endswith(("gz", "otb")) == are_bitmaps)
    return tuple(font for path in sorted(files) for font in _fonts_in(path))


@functools.lru_cache(maxsize=_MOST_GLYPHS)
def glyph(style: Style, character: str, shift: float = 0) -> Glyph | None:
    """A character's picture, a fraction of a pixel to the right. None if it has no ink."""
    try:
        face = _face(style.font)
        if not face.get_char_index(character):
            return None
        if style.size:
            face.set_char_size(round(style.size * 64))
        else:
            face.select_size(0)
        face.set_transform(_UPRIGHT, freetype.Vector(round(shift * 64), 0))
        face.load_char(character, freetype.FT_LOAD_RENDER | style.hinting)
    except freetype.FT_Exception:
        return None
    slot, bitmap = face.glyph, face.glyph.bitmap
    if not bitmap.rows:
        return None
    # The library's own `buffer` makes a list, which takes longer than the drawing.
    pixels = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch)).copy()
    if bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
        pixels = np.unpackbits(pixels, axis=1) * 255
    pixels = pixels[:, : bitmap.width]
    place = slot.bitmap_left, slot.bitmap_top
    return Glyph(pixels, *place, slot.advance.x / 64) if pixels.max(initial=0) > FAINTEST else None


def is_fixed_pitch(font: Font) -> bool:
    """Whether it is a typewriter font, or a bitmap one."""
    face = _face(font)
    return bool(face.is_fixed_width or not face.is_scalable)


@functools.lru_cache(maxsize=_MOST_OPEN)
def _face(font: Font) -> freetype.Face:
    return freetype.Face(font.path, font.number)


def _fonts_in(path: str) -> Iterator[Font]:
    try:
        face = _face(Font(path, 0))
    except freetype.FT_Exception:
        return
    if all(map(face.get_char_index, string.digits + "Ol")):
        yield from (Font(path, number) for number in range(min(face.num_faces, _MOST_FACES)))
        named_styles = face.style_flags >> 16
        yield from (Font(path, number << 16) for number in range(1, named_styles + 1))
