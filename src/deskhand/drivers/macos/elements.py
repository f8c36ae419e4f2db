"""The few questions about apps and windows that only the accessibility API answers."""

import contextlib
from collections.abc import Iterator
from typing import Any

import ApplicationServices as AX

from deskhand.drivers.macos import native
from deskhand.drivers.macos.native import pooled
from deskhand.tree.geometry import Point, Rect

# Each of these calls waits for an app, so it is made off the event loop. The system would wait
# 6 s for one that has hung.
_PATIENCE_SECONDS = 0.5
_MOST_ANCESTORS = 32


def limit_waiting(seconds: float = _PATIENCE_SECONDS) -> None:
    """Set the deadline of every call in this process. With 0, the system's own holds again."""
    AX.AXUIElementSetMessagingTimeout(AX.AXUIElementCreateSystemWide(), seconds)


@contextlib.contextmanager
def not_waiting_for_dialogs() -> Iterator[None]:
    """Shorten the deadline: some apps answer a press only once its menu or dialog has closed."""
    limit_waiting()
    try:
        yield
    finally:
        limit_waiting(0)


@pooled
def ping(pid: int) -> None:
    """Wait for an answer, which an app gives on the thread that handles its input."""
    get(application(pid), "AXRole")


@pooled
def turn_on(pid: int, attribute: str) -> None:
    if not get(app := application(pid), attribute):
        AX.AXUIElementSetAttributeValue(app, attribute, True)


@pooled
def window_numbers(pid: int) -> frozenset[int] | None:
    """An app's windows on this Space, minimized too, with no sheets. None if it is too busy."""
    error, windows = AX.AXUIElementCopyAttributeValue(application(pid), "AXWindows", None)
    if error == AX.kAXErrorCannotComplete:
        return None
    return frozenset(filter(None, map(native.window_number, windows or ())))


@pooled
def front_pid() -> int | None:
    return _pid(get(AX.AXUIElementCreateSystemWide(), "AXFocusedApplication"))


@pooled
def is_in_front(pid: int) -> bool:
    return bool(get(application(pid), "AXFrontmost"))


@pooled
def key_window(pid: int) -> int | None:
    """Where the app sends its keys, even in the background. For a sheet, the sheet's window."""
    element = get(application(pid), "AXFocusedWindow")
    for _ in range(_MOST_ANCESTORS):
        if element is None:
            break
        if get(element, "AXRole") == "AXWindow":
            return native.window_number(element)
        element = get(element, "AXParent")
    return None


@pooled
def pid_at(point: Point) -> int | None:
    """The app at a point. Unlike the list of windows, it knows what lets the pointer through."""
    _, element = AX.AXUIElementCopyElementAtPosition(AX.AXUIElementCreateSystemWide(), *point, None)
    return _pid(element)


@pooled
def make_main(pid: int, handle: int) -> None:
    if (window := _window(pid, handle)) is not None:
        AX.AXUIElementSetAttributeValue(window, "AXMain", True)


@pooled
def bring_forward(pid: int, handle: int) -> bool:
    """Show a window and bring its app to the front. False if the app turned it down."""
    app = application(pid)
    if get(app, "AXHidden"):
        AX.AXUIElementSetAttributeValue(app, "AXHidden", False)
    if (window := _window(pid, handle)) is not None:
        if get(window, "AXMinimized"):
            AX.AXUIElementSetAttributeValue(window, "AXMinimized", False)
        AX.AXUIElementSetAttributeValue(window, "AXMain", True)
        AX.AXUIElementPerformAction(window, "AXRaise")
    return not AX.AXUIElementSetAttributeValue(app, "AXFrontmost", True)


@pooled
def set_minimized(pid: int, handle: int, is_minimized: bool) -> None:
    if (window := _window(pid, handle)) is not None:
        AX.AXUIElementSetAttributeValue(window, "AXMinimized", is_minimized)


@pooled
def press_close(pid: int, handle: int) -> None:
    if (window := _window(pid, handle)) is not None:
        if (button := get(window, "AXCloseButton")) is not None:
            AX.AXUIElementPerformAction(button, "AXPress")


@pooled
def place(pid: int, handle: int, corner: Point, size: tuple[int, int]) -> None:
    if (window := _window(pid, handle)) is None:
        return
    # The size is cut to the display that the window is on, so it is moved first.
    point = AX.AXValueCreate(AX.kAXValueTypeCGPoint, tuple(corner))
    AX.AXUIElementSetAttributeValue(window, "AXPosition", point)
    AX.AXUIElementSetAttributeValue(window, "AXSize", AX.AXValueCreate(AX.kAXValueTypeCGSize, size))


@pooled
def value_at(pid: int, role: str, box: Rect) -> tuple[Any, bool] | None:
    """The value of an app's element of that role and box, and whether it can be set."""
    _, element = AX.AXUIElementCopyElementAtPosition(application(pid), *box.centre, None)
    if element is None or (get(element, "AXRole"), bounds(element)) != (role, box):
        return None
    error, is_settable = AX.AXUIElementIsAttributeSettable(element, "AXValue", None)
    return None if error else (get(element, "AXValue"), bool(is_settable))


def bounds(element: Any) -> Rect | None:
    """An element's box. None for a closed menu, which has no size."""
    place, size = get(element, "AXPosition"), get(element, "AXSize")
    if place is None or size is None:
        return None
    _, corner = AX.AXValueGetValue(place, AX.kAXValueTypeCGPoint, None)
    _, extent = AX.AXValueGetValue(size, AX.kAXValueTypeCGSize, None)
    box = Rect(*map(int, (*corner, *extent))) if corner and extent else None
    return box if box and box.area else None


def application(pid: int) -> Any:
    return AX.AXUIElementCreateApplication(pid)


def _window(pid: int, handle: int) -> Any:
    windows = get(application(pid), "AXWindows") or ()
    return next((window for window in windows if native.window_number(window) == handle), None)


def get(element: Any, attribute: str) -> Any:
    error, value = AX.AXUIElementCopyAttributeValue(element, attribute, None)
    return None if error else value


def _pid(element: Any) -> int | None:
    if element is None:
        return None
    error, pid = AX.AXUIElementGetPid(element, None)
    return None if error else int(pid)
