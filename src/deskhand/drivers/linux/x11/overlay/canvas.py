"""A top-level X window that shows Pillow's pictures."""

import io
import os
import struct

from PIL import Image
from xcffib import xproto

from deskhand.drivers.linux.x11.display import Display
from deskhand.errors import NoDesktop

_PUT_IMAGE = 72
# The core protocol's limit on a request is 256 KiB.
_MOST_PIXELS = 60_000


class Canvas:
    def __init__(
        self,
        display: Display,
        size: tuple[int, int],
        wm_class: str,
        *,
        depth: int,
        managed: bool,
        events: int = 0,
    ) -> None:
        self._display, self._depth = display, depth
        self.handle, self._pen, colours = (int(display.x.generate_id()) for _ in range(3))
        core, visual, fields = display.core, self._visual(), xproto.CW
        core.CreateColormap(xproto.ColormapAlloc._None, colours, display.root, visual)
        core.CreateWindow(
            *(depth, self.handle, display.root, 0, 0, *size, 0),
            *(xproto.WindowClass.InputOutput, visual),
            fields.BorderPixel | fields.OverrideRedirect | fields.EventMask | fields.Colormap,
            [0, not managed, events, colours],
        )
        core.CreateGC(self._pen, self.handle, 0, [])
        self.set_text("WM_CLASS", f"{wm_class}\0{wm_class}\0")
        self.set_numbers("_NET_WM_PID", "CARDINAL", os.getpid())

    def set_text(self, name: str, text: str) -> None:
        self._set(name, "STRING", 8, text.encode("latin-1"))

    def set_numbers(self, name: str, kind: str, *numbers: int) -> None:
        self._set(name, kind, 32, struct.pack(f"={len(numbers)}I", *numbers))

    def put(self, picture: Image.Image, x: int = 0, y: int = 0) -> None:
        """Show an RGBA picture. X takes its colours already multiplied by their alpha."""
        width, rows = picture.width, _MOST_PIXELS // picture.width
        pixels = picture.tobytes("raw", "BGRa")
        for top in range(0, picture.height, rows):
            band = pixels[top * width * 4 : (top + rows) * width * 4]
            header = struct.pack(
                "=xB2xIIHHhhBB2x",
                *(xproto.ImageFormat.ZPixmap, self.handle, self._pen),
                *(width, len(band) // (width * 4), x, y + top, 0, self._depth),
            )
            # xcffib's PutImage would pack each byte by itself.
            self._display.core.send_request(_PUT_IMAGE, io.BytesIO(header + band))

    def _set(self, name: str, kind: str, bits: int, data: bytes) -> None:
        atom = self._display.atom
        self._display.core.ChangeProperty(
            *(xproto.PropMode.Replace, self.handle, atom(name), atom(kind)),
            *(bits, len(data) * 8 // bits, data),
        )

    def _visual(self) -> int:
        screen = self._display.x.setup.roots[self._display.x.pref_screen]
        for depth in screen.allowed_depths:
            for visual in depth.visuals if depth.depth == self._depth else ():
                if visual._class == xproto.VisualClass.TrueColor and visual.red_mask == 0xFF0000:
                    return int(visual.visual_id)
        raise NoDesktop(f"The X server has no {self._depth}-bit colour. Start it at depth 24.")
