"""The displays, and the physical pixels in which xa11y counts."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import POINTER, byref, c_int, c_long
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPARAM, LPVOID, POINT, RECT, UINT

from deskhand.drivers.base import Monitor
from deskhand.tree.geometry import Point, Rect
from deskhand.win32.api import function

PLAIN_DPI = 96
_PER_MONITOR_AWARE = -3
_MONITOR_DEFAULTTONEAREST, _MONITORINFOF_PRIMARY, _MDT_EFFECTIVE_DPI = 2, 1, 0
_SM_XVIRTUALSCREEN = 76

_Visitor = ctypes.WINFUNCTYPE(BOOL, HANDLE, HANDLE, LPVOID, LPARAM)
_set_awareness = function("user32.SetThreadDpiAwarenessContext", HANDLE, HANDLE)
_enumerate = function("user32.EnumDisplayMonitors", BOOL, HANDLE, LPVOID, _Visitor, LPARAM)
_describe = function("user32.GetMonitorInfoW", BOOL, HANDLE, LPVOID)
_nearest = function("user32.MonitorFromPoint", HANDLE, POINT, DWORD)
_dpi = function("shcore.GetDpiForMonitor", c_long, HANDLE, c_int, POINTER(UINT), POINTER(UINT))
metric = function("user32.GetSystemMetrics", c_int, c_int)


class _MonitorInfo(ctypes.Structure):
    _fields_ = (("size", DWORD), ("bounds", RECT), ("work_area", RECT), ("flags", DWORD))


@contextlib.contextmanager
def physical() -> Iterator[None]:
    """Stop Windows from scaling coordinates. Put it round every call that has one.

    It is set for the thread, since the process may be a user's program with windows of its own.
    """
    before = _set_awareness(_PER_MONITOR_AWARE)
    try:
        yield
    finally:
        _set_awareness(before)


def as_rect(box: RECT) -> Rect:
    return Rect(box.left, box.top, box.right - box.left, box.bottom - box.top)


@physical()
def monitors() -> list[Monitor]:
    found: list[tuple[Rect, bool, float]] = []

    def visit(handle: int, *_: object) -> bool:
        if _describe(handle, byref(info := _MonitorInfo(ctypes.sizeof(_MonitorInfo)))):
            is_primary = bool(info.flags & _MONITORINFOF_PRIMARY)
            found.append((as_rect(info.bounds), is_primary, _scale(handle)))
        return True

    _enumerate(None, None, _Visitor(visit), 0)
    return [Monitor(number, *facts) for number, facts in enumerate(sorted(found), start=1)]


@physical()
def whole() -> Rect:
    """The box around all displays."""
    return Rect(*(metric(_SM_XVIRTUALSCREEN + index) for index in range(4)))


@physical()
def scale_at(point: Point) -> float:
    return _scale(_nearest(POINT(*point), _MONITOR_DEFAULTTONEAREST))


def _scale(monitor: int) -> float:
    across, down = UINT(), UINT()
    _dpi(monitor, _MDT_EFFECTIVE_DPI, byref(across), byref(down))
    return across.value / PLAIN_DPI or 1
