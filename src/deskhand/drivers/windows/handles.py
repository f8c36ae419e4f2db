"""What Windows knows of one window. Only `send` waits for the window's app."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, byref, c_int, c_long, c_ssize_t
from ctypes.wintypes import BOOL, DWORD, HWND, LPARAM, LPVOID, LPWSTR, POINT, RECT, UINT, WPARAM

from deskhand.drivers.windows.displays import as_rect, physical
from deskhand.tree.geometry import Point, Rect
from deskhand.win32.api import function

WS_CAPTION, WS_DISABLED, WS_MINIMIZE = 0xC0_0000, 0x800_0000, 0x2000_0000
WS_MAXIMIZE = 0x100_0000
WS_EX_TRANSPARENT, WS_EX_TOOLWINDOW = 0x20, 0x80
WS_EX_LAYERED, WS_EX_NOACTIVATE = 0x8_0000, 0x800_0000
_GWL_STYLE, _GWL_EXSTYLE, _GW_OWNER, _GA_ROOT = -16, -20, 4, 2
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_SMTO_ABORTIFHUNG = 2
_ANSWER_MS = 3000
_LONGEST_TEXT = 1024

_Visitor = ctypes.WINFUNCTYPE(BOOL, HWND, LPARAM)
_enumerate = function("user32.EnumChildWindows", BOOL, HWND, _Visitor, LPARAM)
_enumerate_tops = function("user32.EnumWindows", BOOL, _Visitor, LPARAM)
_is_visible = function("user32.IsWindowVisible", BOOL, HWND)
_long = function("user32.GetWindowLongW", DWORD, HWND, c_int)
_relative = function("user32.GetWindow", HWND, HWND, UINT)
_ancestor = function("user32.GetAncestor", HWND, HWND, UINT)
_creator = function("user32.GetWindowThreadProcessId", DWORD, HWND, POINTER(DWORD))
_class_name = function("user32.GetClassNameW", c_int, HWND, LPWSTR, c_int)
_title = function("user32.InternalGetWindowText", c_int, HWND, LPWSTR, c_int)
_window_rect = function("user32.GetWindowRect", BOOL, HWND, POINTER(RECT))
_client_rect = function("user32.GetClientRect", BOOL, HWND, POINTER(RECT))
_map_points = function("user32.MapWindowPoints", c_int, HWND, HWND, LPVOID, UINT)
_from_point = function("user32.WindowFromPoint", HWND, POINT)
_attribute = function("dwmapi.DwmGetWindowAttribute", c_long, HWND, DWORD, LPVOID, DWORD)
_send = function(
    "user32.SendMessageTimeoutW", c_ssize_t, HWND, UINT, WPARAM, LPARAM, UINT, UINT, LPVOID
)
foreground = function("user32.GetForegroundWindow", HWND)
exists = function("user32.IsWindow", BOOL, HWND)


def showing(parent: int | None = None) -> list[int]:
    """The top-level windows from the top down, or all of a window's descendants."""
    found: list[int] = []

    def visit(handle: int, _: int) -> bool:
        found.append(handle)
        return True

    if parent:
        _enumerate(parent, _Visitor(visit), 0)
    else:
        _enumerate_tops(_Visitor(visit), 0)
    return [handle for handle in found if _is_visible(handle) and not _is_cloaked(handle)]


def style(handle: int) -> int:
    return int(_long(handle, _GWL_STYLE))


def extended_style(handle: int) -> int:
    return int(_long(handle, _GWL_EXSTYLE))


def owner(handle: int) -> int:
    return _relative(handle, _GW_OWNER) or 0


def thread(handle: int) -> int:
    return int(_creator(handle, None))


def pid(handle: int) -> int:
    _creator(handle, byref(number := DWORD()))
    return number.value


def class_name(handle: int) -> str:
    return _text(_class_name, handle)


def title(handle: int) -> str:
    return _text(_title, handle)


@physical()
def surface(handle: int) -> Rect:
    """A window's box, with the invisible border by which it is resized."""
    _window_rect(handle, byref(box := RECT()))
    return as_rect(box)


@physical()
def frame(handle: int) -> Rect:
    """What shows of a top-level window."""
    failed = _attribute(handle, _DWMWA_EXTENDED_FRAME_BOUNDS, byref(box := RECT()), 16)
    return surface(handle) if failed else as_rect(box)


@physical()
def client_area(handle: int) -> Rect:
    _client_rect(handle, byref(box := RECT()))
    # Given both corners at once, it also undoes a right-to-left layout.
    _map_points(handle, None, byref(box), 2)
    return as_rect(box)


@physical()
def top_at(point: Point) -> int:
    """The top-level window that a click would reach."""
    return _ancestor(_from_point(POINT(*point)), _GA_ROOT) or 0


def send(handle: int, message: int = 0, wparam: int = 0, lparam: int = 0) -> bool:
    """Send a message, by default WM_NULL, and say whether the window answered in time."""
    return bool(_send(handle, message, wparam, lparam, _SMTO_ABORTIFHUNG, _ANSWER_MS, None))


def _is_cloaked(handle: int) -> bool:
    """Whether it is hidden, as on another virtual desktop or in a suspended Store app."""
    _attribute(handle, _DWMWA_CLOAKED, byref(cloaked := DWORD()), 4)
    return bool(cloaked.value)


def _text(read: Callable[..., int], handle: int) -> str:
    read(handle, text := ctypes.create_unicode_buffer(_LONGEST_TEXT), _LONGEST_TEXT)
    # Windows allows half of a surrogate pair, which no encoding does.
    return text.value.encode(errors="replace").decode()
