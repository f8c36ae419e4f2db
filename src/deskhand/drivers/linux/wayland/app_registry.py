"""The apps on the accessibility bus, each asked for its windows."""

import asyncio
import contextlib
from collections.abc import Collection

import psutil

from deskhand.drivers.base import App
from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.wayland import toplevels
from deskhand.drivers.linux.wayland.toplevels import Toplevel
from deskhand.errors import DeskhandError, NoDesktop

# The portal's backends show the dialogs that ask for permission.
_PORTAL_BACKENDS = "xdg-desktop-por"
# One app that does not answer must not hold up a call about another.
_ASKING_SECONDS = 0.6


class AppRegistry:
    def __init__(self, bus: AtspiBus, compositor: int, withheld: tuple[str, ...]) -> None:
        """`withheld` has the beginnings of the names of the desktop's own programs."""
        self._bus = bus
        self._compositor = compositor
        self._withheld = (_PORTAL_BACKENDS, *withheld)
        self._connections: dict[int, AppConnection] = {}
        self._toplevels: dict[int, list[Toplevel]] = {}
        self._asking: dict[int, asyncio.Task[None]] = {}

    def is_withheld(self, pid: int) -> bool:
        """Whether no agent may see or touch this process, whatever the guards allow."""
        return pid == self._compositor or program(pid).startswith(self._withheld)

    def connection(self, pid: int) -> AppConnection | None:
        return self._connections.get(pid)

    def toplevels(self, *, but: Collection[int]) -> list[tuple[int, Toplevel]]:
        """Each window with its pid, as of the latest `refresh`."""
        return [
            (pid, top) for pid, tops in self._toplevels.items() if pid not in but for top in tops
        ]

    async def refresh(self, wanted: int | None) -> None:
        """Ask every app. One that is slow keeps the windows that it had, unless it is wanted."""
        apps: dict[int, App] = {}
        with contextlib.suppress(NoDesktop):
            apps = {app.pid: app for app in await self._bus.apps()}
        for known in (self._connections, self._toplevels):
            for pid in known.keys() - apps.keys():
                del known[pid]
        self._asking = {pid: task for pid, task in self._asking.items() if not task.done()}
        asked = {
            pid: asyncio.create_task(self._ask_quietly(app))
            for pid, app in apps.items()
            if pid != wanted and pid not in self._asking
        }
        self._asking |= asked
        if wanted in apps:
            await self._ask(apps[wanted])
        if asked:
            await asyncio.wait(asked.values(), timeout=_ASKING_SECONDS)

    def close(self) -> None:
        for task in self._asking.values():
            task.cancel()

    async def _ask_quietly(self, app: App) -> None:
        with contextlib.suppress(DeskhandError):
            await self._ask(app)

    async def _ask(self, app: App) -> None:
        if self.is_withheld(app.pid):
            return
        if isinstance(access := await self._bus.access(app), AtspiApp):
            self._connections[app.pid] = access.connection
            self._toplevels[app.pid] = await toplevels.read(access.connection)


def program(pid: int) -> str:
    """The name of a process, or nothing if it has gone."""
    with contextlib.suppress(psutil.Error, ValueError):
        return psutil.Process(pid).name()
    return ""
