"""Brings a window to the front, and waits for an app to take its input."""

import asyncio
import ctypes
from ctypes import c_int
from ctypes.wintypes import BOOL, DWORD, HWND, LPVOID, RECT, UINT

from deskhand.drivers.base import Window
from deskhand.drivers.windows import handles, send_input
from deskhand.errors import Refused
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until
from deskhand.win32.api import function

_SW_RESTORE = 9
# SWP_NOSIZE, SWP_NOMOVE, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS.
_ONLY_RAISE = 0x4013
_ACTIVATE_SECONDS, _POLL_SECONDS = 2.0, 0.01
_ROUND_TRIPS = 4

_bring = function("user32.SetForegroundWindow", BOOL, HWND)
_show = function("user32.ShowWindowAsync", BOOL, HWND, c_int)
_place = function("user32.SetWindowPos", BOOL, HWND, HWND, *[c_int] * 4, UINT)
_last_popup = function("user32.GetLastActivePopup", HWND, HWND)
_thread_info = function("user32.GetGUIThreadInfo", BOOL, DWORD, LPVOID)


class _ThreadInfo(ctypes.Structure):
    _fields_ = (
        *(("size", DWORD), ("flags", DWORD), ("active", HWND), ("focus", HWND)),
        *(("others", HWND * 4), ("caret", RECT)),
    )


def focused_control(window: int) -> int:
    """The control with the focus in a window's thread. One in the background usually has none."""
    info = _ThreadInfo(ctypes.sizeof(_ThreadInfo))
    _thread_info(handles.thread(window), ctypes.byref(info))
    return info.focus or 0


async def activate(window: Window) -> None:
    handle = window.handle
    if handles.style(handle) & handles.WS_MINIMIZE:
        _show(handle, _SW_RESTORE)
    if handles.style(handle) & handles.WS_DISABLED:
        handle = _last_popup(handle)
    if handles.foreground() != handle and not await asyncio.to_thread(_bring, handle):
        # Windows lets a process choose the foreground if the latest input was that process's.
        send_input.send([send_input.nothing()])
        await asyncio.to_thread(_bring, handle)

    def has_come() -> bool:
        return handles.foreground() == handle and not handles.style(handle) & handles.WS_MINIMIZE

    if not await poll_until(has_come, _ACTIVATE_SECONDS, _POLL_SECONDS):
        raise Refused(
            f"Windows did not let {quoted(window.title)} come to the front: a menu, the Start "
            "menu or an app that runs as administrator may have the keyboard. Nothing was sent."
        )
    # A window can have the keyboard and yet be covered.
    _place(handle, None, 0, 0, 0, 0, _ONLY_RAISE)
    await flush(handle)


async def flush(window: int) -> None:
    """Wait for a few answers. Nothing tells when a queue is empty, but it is read between two."""
    await asyncio.to_thread(lambda: all(handles.send(window) for _ in range(_ROUND_TRIPS)))
