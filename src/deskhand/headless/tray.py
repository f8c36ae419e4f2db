"""The tray of a private X11 desktop: a row of icons in its bottom right corner.

It follows the freedesktop.org System Tray Protocol. An empty tray has no window on the screen.
"""

import contextlib
import struct
import threading

import xcffib
from xcffib import xproto

from deskhand.settings import TRAY_ICONS_PROPERTY

_SIDE = 24
_GREY = 0xDDDDDD
_REQUEST_DOCK = _EMBEDDED_NOTIFY = 0
_CLIENT_MESSAGE = 33
_ATOMS = ("_NET_SYSTEM_TRAY_S0", "_NET_SYSTEM_TRAY_OPCODE", "_XEMBED", TRAY_ICONS_PROPERTY)


class Tray:
    """It takes icons on a thread of its own, which ends when the X server does."""

    def __init__(self, display: str, authority: bytes) -> None:
        self._x = x = xcffib.connect(display, auth=authority)
        self._screen = x.setup.roots[0]
        cookies = [x.core.InternAtom(False, len(name), name) for name in _ATOMS]
        selection, self._opcode, self._xembed, self._listing = (c.reply().atom for c in cookies)
        self._icons: list[int] = []
        self._window = x.generate_id()
        x.core.CreateWindow(
            *(0, self._window, self._screen.root, 0, 0, _SIDE, _SIDE, 0),
            *(xproto.WindowClass.InputOutput, 0),
            xproto.CW.BackPixel | xproto.CW.OverrideRedirect | xproto.CW.EventMask,
            [_GREY, 1, xproto.EventMask.SubstructureNotify | xproto.EventMask.SubstructureRedirect],
        )
        x.core.SetSelectionOwnerChecked(self._window, selection, 0).check()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        with contextlib.suppress(xcffib.ConnectionException):
            while True:
                # Any request about an icon fails if its app has just quit.
                with contextlib.suppress(xcffib.Error):
                    self._answer(self._x.wait_for_event())
                self._x.flush()
        self._x.disconnect()

    def _answer(self, event: object) -> None:
        match event:
            case xproto.ClientMessageEvent(type=self._opcode, data=data):
                if data.data32[1] == _REQUEST_DOCK and data.data32[2] not in self._icons:
                    self._embed(data.data32[2])
            case xproto.ReparentNotifyEvent(parent=self._window):
                pass
            case xproto.DestroyNotifyEvent(window=icon) | xproto.ReparentNotifyEvent(window=icon):
                self._icons = [other for other in self._icons if other != icon]
                self._lay_out()

    def _embed(self, icon: int) -> None:
        core = self._x.core
        core.ReparentWindowChecked(icon, self._window, 0, 0).check()
        self._icons.append(icon)
        self._lay_out()
        data = (0, _EMBEDDED_NOTIFY, 0, self._window, 0)
        message = struct.pack("=BBHII5I", _CLIENT_MESSAGE, 32, 0, icon, self._xembed, *data)
        core.SendEvent(False, icon, 0, message)
        core.MapWindow(icon)

    def _lay_out(self) -> None:
        core, screen, icons = self._x.core, self._screen, self._icons
        sides = xproto.ConfigWindow
        box = sides.X | sides.Y | sides.Width | sides.Height
        for number, icon in enumerate(icons):
            core.ConfigureWindow(icon, box, [number * _SIDE, 0, _SIDE, _SIDE])
        if width := len(icons) * _SIDE:
            corner = max(screen.width_in_pixels - width, 0), screen.height_in_pixels - _SIDE
            on_top = xproto.StackMode.Above
            core.ConfigureWindow(
                self._window, box | sides.StackMode, [*corner, width, _SIDE, on_top]
            )
            core.MapWindow(self._window)
        else:
            core.UnmapWindow(self._window)
        core.ChangeProperty(
            xproto.PropMode.Replace,
            *(screen.root, self._listing, xproto.Atom.WINDOW, 32, len(icons)),
            struct.pack(f"={len(icons)}I", *icons),
        )
