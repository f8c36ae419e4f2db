"""What KWin tells of its windows, and what it does with them on request."""

from collections.abc import Awaitable, Callable
from typing import Any

from dbus_fast import MessageType

from deskhand.drivers.base import Window
from deskhand.drivers.linux.kde.scripting import KWIN, Script
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.window_source import Layer, Owner, Stack
from deskhand.errors import NoDesktop, Refused
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.text import quoted

_LOCKER = ("org.freedesktop.ScreenSaver", "/ScreenSaver", "org.freedesktop.ScreenSaver")
_ABSENT = {f"org.freedesktop.DBus.Error.{name}" for name in ("ServiceUnknown", "NameHasNoOwner")}
_COMPOSITOR = (KWIN, "/Compositor", "org.freedesktop.DBus.Properties", "Get")


class KWin:
    """KWin as a `WindowSource`."""

    name = "KWin"

    def __init__(self, script: Script) -> None:
        self._script = script
        self.is_answering = True

    async def stack(self) -> Stack:
        windows, is_free = await self._look()
        return Stack(tuple(_layer(w) for w in reversed(windows) if not w["overlay"]), is_free)

    async def order(self) -> list[str] | None:
        stack = await self.stack()
        return [layer.key for layer in reversed(stack.layers)] if stack.is_free else None

    async def keyboard(self) -> int:
        windows, is_free = await self._look()
        # A menu takes the keys while another window stays active.
        menus = (w for w in windows if w["popup"] and w["shown"] and not w["tooltip"])
        takers = [w for w in windows if w["active"]] + [w for w in menus if not w["overlay"]]
        return takers[-1]["pid"] if takers and is_free else 0

    async def overlays(self) -> list[Rect]:
        windows, _ = await self._look()
        return [Rect(*w["surface"]) for w in windows if w["overlay"] and w["shown"]]

    async def pointer(self) -> Point:
        return Point(*(await self._script.run())["pointer"])

    async def why_no_pixels(self) -> str:
        asked = ("org.kde.kwin.Compositing", "compositingType")
        reply = await self._script.call(*_COMPOSITOR, signature="ss", body=asked)
        is_software = reply.signature == "v" and not reply.body[0].value.startswith("gl")
        return "KWin runs without OpenGL, which its screen casts need" if is_software else ""

    async def _look(self) -> tuple[list[dict[str, Any]], bool]:
        """The windows from the bottom up, and whether KWin leaves the screen to them."""
        try:
            state = await self._script.run()
            lock = await self._script.call(*_LOCKER, "GetActive")
        except NoDesktop:
            self.is_answering = False
            return [], False
        self.is_answering = True
        # The locker is a part of KWin, so where it is absent nothing can be locked.
        is_error = lock.message_type is MessageType.ERROR
        is_open = lock.error_name in _ABSENT if is_error else not lock.body[0]
        has_own = any(w["shown"] and w["pid"] == self._script.kwin_pid for w in state["windows"])
        return state["windows"], is_open and not (has_own or state["effect"])


class KWinWindowManager:
    """KWin as an `Activator` and a `WindowManager`."""

    def __init__(self, script: Script, windows: WindowList) -> None:
        self._script = script
        self._windows = windows

    async def activate(self, window: Window, has_worked: Callable[[], Awaitable[bool]]) -> bool:
        await self._run("activate", window)
        return await has_worked()

    async def maximize(self, window: Window) -> None:
        await self._run("maximize", window)

    async def minimize(self, window: Window) -> None:
        await self._run("minimize", window)

    async def close(self, window: Window) -> None:
        await self._run("close", window)

    async def restore(self, window: Window) -> None:
        await self._run("restore", window)

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        await self._run("place", window, box=[*corner, *size])

    async def _run(self, verb: str, window: Window, **details: Any) -> None:
        await self._windows.refresh(window.pid)
        if not self._windows.stack.is_free:
            raise Refused("The desktop is locked, or is showing its overview or a menu. Try later.")
        if not (key := self._windows.layer_of(window)):
            raise Refused(
                f"It is not known which of KWin's windows {quoted(window.title)} is. Read the "
                "state and try again."
            )
        await self._script.run(verb, key=key, **details)


def _layer(window: dict[str, Any]) -> Layer:
    content, frame = Rect(*window["content"]), Rect(*window["frame"])
    facts = (window["active"], window["modal"], window["maximized"], window["popup"])
    owner = Owner(window["pid"], window["title"], content, frame, *facts)
    return Layer(window["key"], Rect(*window["surface"]), window["shown"], owner)
