"""Pixels that both GDI and Pillow can reach."""

import ctypes
import struct
from ctypes import POINTER, byref
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPVOID, UINT
from typing import Self

from PIL import Image

from deskhand.win32.api import checked, function

_new_context = checked("gdi32.CreateCompatibleDC", HANDLE, HANDLE)
_new_section = checked(
    "gdi32.CreateDIBSection", HANDLE, HANDLE, LPVOID, UINT, POINTER(LPVOID), HANDLE, DWORD
)
_select = function("gdi32.SelectObject", HANDLE, HANDLE, HANDLE)
_delete_context = function("gdi32.DeleteDC", BOOL, HANDLE)
_delete_object = function("gdi32.DeleteObject", BOOL, HANDLE)
_flush = function("gdi32.GdiFlush", BOOL)


class Bitmap:
    """A bitmap that starts black. `context` draws on it, until the end of its `with` block."""

    def __init__(self, width: int, height: int) -> None:
        self._size, self._bits = (width, height), LPVOID()
        # A BITMAPINFOHEADER. The negative height puts the top row first.
        header = struct.pack("=IiiHH24x", 40, width, -height, 1, 32)
        self._section = _new_section(None, header, 0, byref(self._bits), None, 0)
        self.context: int = _new_context(None)
        _select(self.context, self._section)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _delete_context(self.context)
        _delete_object(self._section)

    def image(self) -> Image.Image:
        _flush()
        pixels = ctypes.string_at(self._bits, self._size[0] * self._size[1] * 4)
        return Image.frombytes("RGB", self._size, pixels, "raw", "BGRX")

    def put(self, picture: Image.Image) -> None:
        """Fill it with an RGBA picture. Windows takes colours already multiplied by their alpha."""
        pixels = picture.tobytes("raw", "BGRa")
        ctypes.memmove(self._bits, pixels, len(pixels))
