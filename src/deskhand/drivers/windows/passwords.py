"""Finds an app's password fields, which xa11y does not tell from others."""

import ctypes
import math
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from ctypes import c_int, c_short, c_size_t, pointer
from ctypes.wintypes import DWORD, HWND, RECT, WORD

from deskhand.drivers.windows import controls, displays, handles, listing
from deskhand.tree.geometry import Rect
from deskhand.win32.com import Interface, apartment

_ES_PASSWORD = 0x20
_CUIAUTOMATION8 = "E22AD333-B25F-460C-83D0-0581107395C9"
_IUIAUTOMATION2 = "34723AFF-0C9D-49D0-9896-7AB52DF8CD8A"
# The methods' places, from uiautomationclient.idl.
_ELEMENT_FROM_HANDLE, _CREATE_PROPERTY_CONDITION, _PUT_TRANSACTION_TIMEOUT = 6, 23, 63
_FIND_ALL, _CURRENT_BOUNDING_RECTANGLE = 6, 43
_LENGTH, _GET_ELEMENT = 3, 4
_IS_PASSWORD, _DESCENDANTS, _VT_BOOL, _VARIANT_TRUE = 30019, 4, 11, -1
_ANSWER_MS = 3000
_READ_SECONDS = 0.25


class _Variant(ctypes.Structure):
    _fields_ = (("kind", WORD), ("_", WORD * 3), ("flag", c_short), ("__", c_size_t))


class Passwords:
    """Tells which fields are for passwords. One search of an app serves all those of one read."""

    def __init__(self) -> None:
        self._pid, self._searched_at = 0, -math.inf
        self._found: list[Rect] | None = None
        self._asked: set[Rect] = set()
        self._mutex = threading.Lock()

    def holds(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        if raw.get("class_name") == "PasswordBox":
            return True
        if not bounds:
            return False
        if controls.is_edit(str(raw.get("class_name"))) and (edits := _edits_at(pid, bounds)):
            return any(handles.style(edit) & _ES_PASSWORD for edit in edits)
        # UI Automation gives out no password, so the app is searched only for an empty field.
        if raw.get("has_value"):
            return False
        with self._mutex:
            return self._is_found(pid, bounds)

    def _is_found(self, pid: int, bounds: Rect) -> bool:
        is_old = time.monotonic() - self._searched_at > _READ_SECONDS
        if is_old or pid != self._pid or bounds in self._asked:
            try:
                self._found = list(_search(pid))
            except OSError:
                self._found = None
            self._pid, self._searched_at, self._asked = pid, time.monotonic(), set()
        self._asked.add(bounds)
        # Where the app gives no answer, it is safer to hide a field than to show it.
        return self._found is None or any(box.holds(bounds.centre) for box in self._found)


def has_automation() -> bool:
    try:
        with apartment(), Interface.create(_CUIAUTOMATION8, _IUIAUTOMATION2):
            return True
    except OSError:
        return False


def _edits_at(pid: int, bounds: Rect) -> list[int]:
    shown = (c for window in listing.windows(pid) for c in handles.showing(window.handle))
    edits = (control for control in shown if controls.is_edit(handles.class_name(control)))
    return [edit for edit in edits if handles.surface(edit) == bounds]


def _search(pid: int) -> Iterator[Rect]:
    with apartment(), displays.physical(), ExitStack() as stack:
        keep = stack.enter_context
        automation = keep(Interface.create(_CUIAUTOMATION8, _IUIAUTOMATION2))
        automation.call(_PUT_TRANSACTION_TIMEOUT, DWORD(_ANSWER_MS))
        yes = _Variant(_VT_BOOL, flag=_VARIANT_TRUE)
        condition = keep(automation.get(_CREATE_PROPERTY_CONDITION, c_int(_IS_PASSWORD), yes))
        for window in listing.windows(pid):
            top = keep(automation.get(_ELEMENT_FROM_HANDLE, HWND(window.handle)))
            if fields := keep(top.get(_FIND_ALL, c_int(_DESCENDANTS), condition.pointer)):
                fields.call(_LENGTH, pointer(count := c_int()))
                for index in range(count.value):
                    field = keep(fields.get(_GET_ELEMENT, c_int(index)))
                    field.call(_CURRENT_BOUNDING_RECTANGLE, pointer(box := RECT()))
                    yield displays.as_rect(box)
