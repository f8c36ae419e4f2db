"""The apps on the accessibility bus, each asked for its windows, and the shell among them."""

import asyncio
import contextlib
import re
from collections.abc import Collection

import psutil

from deskhand.drivers.base import App
from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.atspi.link import Link
from deskhand.drivers.linux.gnome.shell import PROGRAM, Scene, Shell
from deskhand.drivers.linux.wayland import toplevels
from deskhand.drivers.linux.wayland.toplevels import Toplevel
from deskhand.errors import AppGone, DeskhandError, NoDesktop
from deskhand.tree.geometry import Rect

# The portal's backends show the consent dialogs, and Mutter's helper only draws title bars.
_WITHHELD = re.compile("xdg-desktop-por|mutter-x11-fram")
# One app that does not answer must not hold up a call about another.
_ROLL_CALL_SECONDS = 0.6


class AppRegistry:
    bus: AtspiBus
    """Set once it is made: it needs the screen, which needs this."""

    def __init__(self, compositor: int) -> None:
        self.shell: Shell | None = None
        self._compositor = compositor
        self.has_shell = _program(compositor) == PROGRAM
        """Whether the compositor is GNOME Shell, which `shell` is once it has answered."""
        self._links: dict[int, Link] = {}
        self._natives: dict[int, list[Toplevel]] = {}
        self._asking: dict[int, asyncio.Task[None]] = {}

    def is_withheld(self, pid: int) -> bool:
        """Whether no agent may see or touch this process, whatever the guards allow."""
        return pid == self._compositor or bool(_WITHHELD.match(_program(pid)))

    def link(self, pid: int) -> Link | None:
        return self._links.get(pid)

    def natives(self, *, but: Collection[int]) -> list[tuple[int, Toplevel]]:
        return [(pid, top) for pid, tops in self._natives.items() if pid not in but for top in tops]

    async def call(self, wanted: int | None) -> None:
        """An app that is slow to answer keeps the windows that it last had, unless it is wanted."""
        apps: dict[int, App] = {}
        with contextlib.suppress(NoDesktop):
            apps = {app.pid: app for app in await self.bus.apps()}
        for known in (self._links, self._natives):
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
            await asyncio.wait(asked.values(), timeout=_ROLL_CALL_SECONDS)

    async def scene(self) -> Scene:
        if task := self._asking.get(self._compositor):
            await asyncio.wait([task])
        with contextlib.suppress(AppGone):
            return await self.shell.scene() if self.shell else Scene()
        self.shell = None
        return Scene()

    async def overlays(self) -> list[Rect]:
        return await self.shell.overlays() if self.shell else []

    def close(self) -> None:
        for task in self._asking.values():
            task.cancel()

    async def _ask_quietly(self, app: App) -> None:
        with contextlib.suppress(DeskhandError):
            await self._ask(app)

    async def _ask(self, app: App) -> None:
        is_shell = self.has_shell and app.pid == self._compositor
        if self.is_withheld(app.pid) and not is_shell:
            return
        if not isinstance(access := await self.bus.access(app), AtspiApp):
            return
        if not is_shell:
            self._links[app.pid] = access.link
            self._natives[app.pid] = await toplevels.read(access.link)
        elif not self.shell or self.shell.link is not access.link:
            self.shell = Shell(access.link)


def _program(pid: int) -> str:
    with contextlib.suppress(psutil.Error, ValueError):
        return psutil.Process(pid).name()
    return ""
