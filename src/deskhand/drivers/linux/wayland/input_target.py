"""Whether an event sent now would reach a window's app."""

import asyncio

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.protocol import state_names
from deskhand.drivers.linux.atspi.toolkits import CHROMIUM, GTK3, GTK4, GTK4_8
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.errors import Refused
from deskhand.tree.geometry import Point
from deskhand.tree.text import quoted

_NOTICE_SECONDS = 0.2


class InputTarget:
    """The window that input is meant for. Each question about it is asked afresh."""

    def __init__(self, windows: WindowList, window: Window) -> None:
        self.window = window
        self.xwayland = windows.xwayland_of(window)
        self._windows = windows
        self._stacking: list[str] | None = None
        self._connection = windows.apps.connection(window.pid)
        self._is_withheld = windows.apps.is_withheld(window.pid)

    @property
    def takes_numbered_characters(self) -> bool:
        """Whether the app has Ctrl+Shift+U built in, as GTK and Chromium do."""
        return bool(self._connection and self._connection.toolkit in (GTK3, GTK4, GTK4_8, CHROMIUM))

    async def has_keyboard(self) -> bool:
        windows, pid = self._windows, self.window.pid
        if self._is_withheld:
            return False
        if windows.source and (taker := await windows.source.keyboard()) is not None:
            return taker == pid
        if await self._is_overtaken():
            return False
        if self.xwayland:
            return await self.xwayland.has_keyboard(pid)
        calls = [top.ref.call("Accessible", "GetState") for top in windows.tops(pid)]
        if self._connection and any(
            "active" in state_names(s) for s in await self._connection.ask(calls)
        ):
            return True
        await windows.refresh(pid)
        return await windows.active() in {window.handle for window in await windows.windows(pid)}

    async def _is_overtaken(self) -> bool:
        """Whether something else has come on top. A busy app says it is active for a while yet."""
        if not ((source := self._windows.source) and source.is_answering):
            return False
        before, self._stacking = self._stacking, await source.order()
        if self._stacking is None:
            return True
        if before is None or before[-1:] == self._stacking[-1:]:
            return False
        await self._windows.refresh(self.window.pid)
        top = next((entry.window for entry in self._windows.stacked()), None)
        if not top:
            # It may be a tooltip. If not, the app is given time to notice.
            await asyncio.sleep(_NOTICE_SECONDS)
        return bool(top and top.pid != self.window.pid)

    async def is_at(self, point: Point, *, but_for_tooltips: bool = False) -> bool:
        """Whether the window is where it was, and nothing of another app's is over that point."""
        windows, window = self._windows, self.window
        if self._is_withheld:
            return False
        if self.xwayland:
            if (source := windows.source) and source.is_answering and await source.order() is None:
                return False
            return await self.xwayland.is_on_top_at(point, window.pid)
        await windows.refresh(window.pid)
        places = {(w.handle, w.surface) for w in await windows.windows(window.pid) if w.placed}
        if not (windows.stack.is_free and (window.handle, window.surface) in places):
            return False
        if window.handle in windows.estimated:
            raise Refused(
                f"The edges of {quoted(window.title)} do not show, so it is not known exactly "
                "where it is, and the pointer was not used. Use a named action or keys."
            )
        if any(overlay.holds(point) for overlay in await windows.overlays()):
            return False
        for surface, owner in windows.stacked():
            is_own = owner and owner.pid == window.pid
            if owner and is_own and owner.frame.holds(point):
                return True
            if surface.holds(point) and not is_own and (owner or not but_for_tooltips):
                return False
        return False

    async def flush(self) -> None:
        """Return once the app has had a turn since the events that were sent."""
        if self.xwayland:
            await self.xwayland.flush(self.window.pid)
        elif self._connection:
            await self._connection.ping()
