"""The process that draws the cursor: a layered window that clicks pass through."""

import ctypes
import os
from collections import deque
from ctypes import byref, c_int, c_long
from ctypes.wintypes import ATOM, BOOL, DWORD, HANDLE, HWND, LPCWSTR, LPVOID, MSG, POINT, SIZE, UINT

from deskhand.cursor.motion import Pose
from deskhand.drivers.overlay.animation import Animation
from deskhand.drivers.overlay.sprite import SIDE, area, sprite
from deskhand.drivers.windows import displays, handles
from deskhand.drivers.windows.bitmap import Bitmap
from deskhand.drivers.windows.listing import CURSOR_CLASS
from deskhand.drivers.windows.screen import wait_until_clear
from deskhand.tree.geometry import Rect
from deskhand.win32.api import checked, function

_WS_POPUP = 0x8000_0000
_STYLE = handles.WS_EX_LAYERED | handles.WS_EX_TRANSPARENT
_STYLE |= handles.WS_EX_TOOLWINDOW | handles.WS_EX_NOACTIVATE
_HWND_TOPMOST = -1
_REMEMBERED_PLACES = 120
# SWP_NOSIZE, SWP_NOMOVE, SWP_NOACTIVATE and SWP_SHOWWINDOW.
_ONLY_SHOW = 0x53
_ULW_ALPHA, _PM_REMOVE = 2, 1
# A BLENDFUNCTION: over the screen, by each pixel's own alpha.
_BLEND = bytes((0, 0, 255, 1))

_register = checked("user32.RegisterClassW", ATOM, LPVOID)
_create = checked(
    "user32.CreateWindowExW", HWND, DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, *[HANDLE] * 4
)
_update = function(
    "user32.UpdateLayeredWindow",
    *(BOOL, HWND, HANDLE, LPVOID, LPVOID, HANDLE, LPVOID, DWORD, LPVOID, DWORD),
)
_place = function("user32.SetWindowPos", BOOL, HWND, HWND, *[c_int] * 4, UINT)
_destroy = function("user32.DestroyWindow", BOOL, HWND)
_peek = function("user32.PeekMessageW", BOOL, LPVOID, HWND, UINT, UINT, UINT)
_dispatch = function("user32.DispatchMessageW", LPVOID, LPVOID)
_default_procedure = function("user32.DefWindowProcW", LPVOID)
_module = function("kernel32.GetModuleHandleW", HANDLE, LPCWSTR)
_next_composition = function("dwmapi.DwmFlush", c_long)


class _WindowClass(ctypes.Structure):
    _fields_ = (
        *(("style", UINT), ("procedure", LPVOID), ("extra_bytes", c_int * 2)),
        *(("module", HANDLE), ("looks", HANDLE * 3), ("menu", LPCWSTR), ("name", LPCWSTR)),
    )


class CursorWindow:
    """The cursor's window. It exists only while it shows: an idle one would hold up broadcasts."""

    screen = staticmethod(displays.whole)

    def __init__(self) -> None:
        procedure = ctypes.cast(_default_procedure, LPVOID)  # type: ignore[arg-type]
        _register(byref(_WindowClass(0, procedure, module=_module(None), name=CURSOR_CLASS)))
        # A desktop that lags may still show the cursor in any of its last places.
        self._places: deque[Rect] = deque(maxlen=_REMEMBERED_PLACES)
        self._handle = 0

    def draw(self, pose: Pose) -> None:
        self._handle = self._handle or _create(
            _STYLE, CURSOR_CLASS, "", _WS_POPUP, 0, 0, SIDE, SIDE, None, None, _module(None), None
        )
        tip = area(pose).centre
        side = round(SIDE * displays.scale_at(tip))
        box = Rect(tip.x - side // 2, tip.y - side // 2, side, side)
        self._places.append(box)
        with Bitmap(side, side) as bitmap:
            bitmap.put(sprite(pose).resize((side, side)))
            where = byref(POINT(box.x, box.y)), byref(SIZE(side, side))
            source = bitmap.context, byref(POINT())
            _update(self._handle, None, *where, *source, 0, _BLEND, _ULW_ALPHA)
        _place(self._handle, _HWND_TOPMOST, 0, 0, 0, 0, _ONLY_SHOW)
        self._take_messages()

    def withdraw(self) -> None:
        if self._handle:
            _destroy(self._handle)
            self._handle = 0
            self._take_messages()
            _next_composition()
            wait_until_clear(self._places[0].union(*self._places))
            self._places.clear()

    def rest(self) -> None:
        """Do nothing: it holds nothing once it has withdrawn."""

    def _take_messages(self) -> None:
        while _peek(byref(message := MSG()), None, 0, 0, _PM_REMOVE):
            _dispatch(byref(message))


if __name__ == "__main__":
    with displays.physical():
        Animation(CursorWindow(), os.environ).run()
