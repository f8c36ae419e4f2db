"""The window that input is meant for, and whether an event sent now would reach its app."""

import asyncio

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.protocol import Ref, state_names
from deskhand.drivers.linux.atspi.toolkits import CHROMIUM, GTK3, GTK4
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.tree.geometry import Point

_NOTICE_SECONDS = 0.2


class Target:
    """Each question is asked afresh."""

    def __init__(self, census: WindowList, window: Window) -> None:
        self.window = window
        self.xwayland = census.xwayland_of(window)
        self._census = census
        self._stacking: list[Ref] | None = None
        self._link = census.roll.link(window.pid)
        self._is_withheld = census.roll.is_withheld(window.pid)

    @property
    def takes_numbered_characters(self) -> bool:
        """GTK and Chromium have Ctrl+Shift+U built in."""
        return bool(self._link and self._link.toolkit in (GTK3, GTK4, CHROMIUM))

    async def has_keyboard(self) -> bool:
        census, pid = self._census, self.window.pid
        if self._is_withheld or await self._is_overtaken():
            return False
        if self.xwayland:
            return self.xwayland.has_keyboard(pid)
        calls = [top.ref.call("Accessible", "GetState") for top in census.tops(pid)]
        if self._link and any("active" in state_names(s) for s in await self._link.ask(calls)):
            return True
        await census.refresh(pid)
        return census.active() in {window.handle for window in census.windows(pid)}

    async def _is_overtaken(self) -> bool:
        """The shell knows at once, where a busy app says that it is active for a while yet."""
        if not (shell := self._census.roll.shell):
            return False
        before, self._stacking = self._stacking, await shell.stacking()
        if self._stacking is None:
            return True
        if before is None or before[-1:] == self._stacking[-1:]:
            return False
        await self._census.refresh(self.window.pid)
        top = next((sheet.window for sheet in self._census.sheets()), None)
        if not top:
            # It may be a tooltip. If not, the app is given time to notice.
            await asyncio.sleep(_NOTICE_SECONDS)
        return bool(top and top.pid != self.window.pid)

    async def is_at(self, point: Point, *, but_for_tooltips: bool = False) -> bool:
        """Whether the window is where it was, and nothing of another app's is over that point."""
        census, window = self._census, self.window
        if self._is_withheld:
            return False
        if self.xwayland:
            return self.xwayland.is_on_top_at(point, window.pid)
        await census.refresh(window.pid)
        places = {(w.handle, w.bounds) for w in census.windows(window.pid) if w.placed}
        if not (census.scene.is_free and (window.handle, window.bounds) in places):
            return False
        if any(overlay.holds(point) for overlay in await census.roll.overlays()):
            return False
        for surface, owner in census.sheets():
            is_own = owner and owner.pid == window.pid
            if owner and is_own and owner.frame.holds(point):
                return True
            if surface.holds(point) and not is_own and (owner or not but_for_tooltips):
                return False
        return False

    async def caught_up(self) -> None:
        """Return once the app has had a turn since the events that were sent."""
        if self.xwayland:
            await self.xwayland.drained(self.window.pid)
        elif self._link:
            await self._link.ping()
