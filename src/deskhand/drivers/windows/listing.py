"""The windows on the desktop, and which of them are an app's own."""

import contextlib
import ctypes
import re
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPVOID, LPWSTR
from pathlib import PureWindowsPath

from deskhand.drivers.base import Window
from deskhand.drivers.windows import handles
from deskhand.drivers.windows.handles import (
    WS_CAPTION,
    WS_DISABLED,
    WS_EX_LAYERED,
    WS_EX_NOACTIVATE,
    WS_EX_TOOLWINDOW,
    WS_EX_TRANSPARENT,
    WS_MINIMIZE,
)
from deskhand.win32.api import PROCESS_QUERY_LIMITED_INFORMATION, checked, closing, open_process

CURSOR_CLASS = "DeskhandCursor"
_MENUS = {"#32768", "ComboLBox"}
# The shell's own furniture, tooltips, and the windows in which apps draw their shadows.
_SCENERY = re.compile(
    "Progman|WorkerW|Shell_(Secondary)?TrayWnd|tooltips_class32|Qt.*ToolTip.*|SysShadow"
    "|MSO_BORDEREFFECT_WINDOW_CLASS|VisualStudioGlowWindow"
)
_CLICK_THROUGH = WS_EX_LAYERED | WS_EX_TRANSPARENT
_LONGEST_PATH = 32768

_image_name = checked("kernel32.QueryFullProcessImageNameW", BOOL, HANDLE, DWORD, LPWSTR, LPVOID)


def windows(pid: int | None = None) -> list[Window]:
    chosen = (h for h in _solid() if pid in {None, handles.pid(h)})
    found = (_describe(h) for h in chosen if not _SCENERY.fullmatch(handles.class_name(h)))
    return [window for window in found if pid or not window.popup]


def everything() -> list[Window]:
    return [_describe(handle) for handle in _solid()]


def is_popup(handle: int) -> bool:
    is_bare = handles.style(handle) & WS_CAPTION != WS_CAPTION
    is_aside = handles.extended_style(handle) & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)
    return bool(is_bare and is_aside) or handles.class_name(handle) in _MENUS


def _solid() -> list[int]:
    """The windows that show, less those with no size and those that clicks pass through."""
    return [
        handle
        for handle in handles.showing()
        if handles.extended_style(handle) & _CLICK_THROUGH != _CLICK_THROUGH
        and handles.surface(handle).area > 1
    ]


def _describe(handle: int) -> Window:
    frame, owner, style = handles.frame(handle), handles.owner(handle), handles.style(handle)
    blocks_owner = bool(owner and handles.style(owner) & WS_DISABLED)
    # The title bar counts as content: it is in the app's tree, and a menu bar is part of it.
    return Window(
        handle,
        handles.pid(handle),
        handles.title(handle),
        bounds=frame,
        surface=handles.surface(handle),
        frame=frame,
        program=_program(handle),
        popup=(popup := is_popup(handle)),
        modal=blocks_owner and not (popup or style & WS_DISABLED),
        minimized=bool(style & WS_MINIMIZE),
        maximized=bool(style & handles.WS_MAXIMIZE),
    )


def _program(handle: int) -> str:
    pid = handles.pid(handle)
    # One process draws the frames of all UWP apps. A guard must go by the app in the frame.
    if handles.class_name(handle) == "ApplicationFrameWindow":
        pid = next((p for p in map(handles.pid, handles.showing(handle)) if p != pid), pid)
    path = ctypes.create_unicode_buffer(_LONGEST_PATH)
    with (
        contextlib.suppress(OSError),
        closing(open_process(PROCESS_QUERY_LIMITED_INFORMATION, False, pid)) as process,
    ):
        _image_name(process, 0, path, ctypes.byref(DWORD(_LONGEST_PATH)))
    return PureWindowsPath(path.value).stem
