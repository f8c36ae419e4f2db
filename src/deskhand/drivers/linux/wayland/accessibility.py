"""The AT-SPI reader, with the list of windows brought up to date before each look."""

from collections.abc import Callable
from typing import Any

from deskhand.drivers.base import App, AppAccess, Controls
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.atspi.native import NativeWindow
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.errors import Forbidden
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted


class WaylandAccessibility:
    def __init__(self, bus: AtspiBus, census: WindowList) -> None:
        self._bus = bus
        self._census = census
        self._opened: dict[int, _Access] = {}

    async def apps(self, *, ping: bool = False) -> list[App]:
        apps = await self._bus.apps(ping=ping)
        await self._census.refresh()
        pids = {app.pid for app in apps} | {window.pid for window in self._census.windows()}
        self._opened = {pid: access for pid, access in self._opened.items() if pid in pids}
        return [app for app in apps if not self._census.roll.is_withheld(app.pid)]

    async def access(self, app: App) -> AppAccess:
        if self._census.roll.is_withheld(app.pid):
            raise Forbidden(
                f"{quoted(app.name)} asks the person for their consent, so Deskhand neither reads "
                "nor touches it. Ask the person to answer it."
            )
        inner = await self._bus.access(app)
        if app.pid not in self._opened or self._opened[app.pid].inner is not inner:
            self._opened[app.pid] = _Access(inner, self._census, app.pid)
        return self._opened[app.pid]


class _Access:
    """The rest is the app's own."""

    def __init__(self, inner: AppAccess, census: WindowList, pid: int) -> None:
        self.inner = inner
        self._census = census
        self._pid = pid

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    async def catch_up(self) -> None:
        await self.inner.catch_up()
        await self._census.refresh(self._pid)

    @property
    def controls(self) -> Controls:
        return _Controls(self.inner.controls, self._needs_click)

    def _needs_click(self, node: Node) -> bool:
        """Mutter shows a menu only in answer to a real click or key. Chromium's ask for none."""
        is_menu = node.role is Role.MENU_ITEM and State.EXPANDABLE in node.states
        link, windows = self._census.roll.link(self._pid), self._census.windows(self._pid)
        return (
            (is_menu or node.role is Role.COMBO_BOX)
            and bool(link and not link.toolkit.is_web)
            and all(isinstance(window, NativeWindow) and window.placed for window in windows)
        )


class _Controls:
    def __init__(self, inner: Controls, needs_click: Callable[[Node], bool]) -> None:
        self._inner = inner
        self._needs_click = needs_click

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    async def press(self, node: Node) -> bool:
        return not self._needs_click(node) and await self._inner.press(node)
