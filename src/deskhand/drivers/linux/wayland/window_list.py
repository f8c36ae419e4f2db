"""Which windows there are, whose and where, from the apps, a `WindowSource` and XWayland.

Asking every app takes long, so `refresh` does that and the rest answers from what it found.
"""

import dataclasses
import itertools
import math
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland import toplevels
from deskhand.drivers.linux.wayland.app import WaylandApp
from deskhand.drivers.linux.wayland.app_registry import AppRegistry
from deskhand.drivers.linux.wayland.margins import Look, Shadows, Spare
from deskhand.drivers.linux.wayland.matching import frames, hugs, match, uncovered
from deskhand.drivers.linux.wayland.toplevels import Toplevel
from deskhand.drivers.linux.wayland.window_source import Layer, Stack, WindowSource
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.tree.geometry import Rect
from deskhand.waiting import poll_until

# Above the handles of X11's windows and of popups.
_FIRST_HANDLE = 1 << 34
# A window that opens or is resized has one size in its app and another in the source for a moment.
_CATCHING_UP_SECONDS = 1.5
# The most padding and shadow around what a popup holds, and its farthest from what opened it.
_WIDEST_POPUP_MARGIN = 48
_POPUP_REACH = 24


class StackedWindow(NamedTuple):
    """Something that is on the screen."""

    surface: Rect
    window: Window | None
    """The window that the surface shows, or None if that cannot be told."""


class WindowList:
    """The windows of a compositor that lists none with their owners, and the bus that tells."""

    def __init__(
        self,
        env: Mapping[str, str],
        watchdog: Watchdog,
        compositor: int,
        open_source: Callable[[AtspiBus], WindowSource] | None = None,
        withheld: tuple[str, ...] = (),
        look: Look | None = None,
    ) -> None:
        """With no source, no Wayland window has a place."""
        self.popups = Popups(self._find_popup)
        self.bus = AtspiBus(
            env, self.windows, watchdog, popups=self.popups, open_app=self._open_app
        )
        self.apps = AppRegistry(self.bus, compositor, withheld)
        self.source = open_source(self.bus) if open_source else None
        self.xwayland = XWayland(env)
        self.stack = Stack()
        self.estimated: set[int] = set()
        """The windows that may be a few pixels off, since their shadow is yet to be measured."""
        self._shadows = Shadows(look)
        self._x_windows: list[Window] = []
        self._toplevels: dict[int, tuple[int, Toplevel]] = {}
        self._windows: list[Window] = []
        self._handles: dict[Ref, int] = {}
        self._fresh = itertools.count(_FIRST_HANDLE)
        self._layers: dict[int, str] = {}
        self._fits: dict[int, list[str]] = {}
        self._since: dict[int, float] = {}
        self._unfound: tuple[int, int, int] | None = None
        self._last_active: int | None = None

    @property
    def is_desktop_busy(self) -> bool:
        """Whether the latest `refresh` found a lock, an overview or a menu of the desktop's own."""
        return bool(self.source and self.source.is_answering and not self.stack.is_free)

    async def refresh(self, pid: int | None = None) -> None:
        """Ask the apps and the source again. With a pid, that app is waited for, or raises."""

        async def agree() -> bool:
            await self.apps.refresh(pid)
            await self._read_stack()
            return not (self.source and self.source.is_answering and self._is_catching_up(pid))

        await poll_until(agree, _CATCHING_UP_SECONDS)

    async def windows(self, pid: int | None = None) -> list[Window]:
        """The windows from the top down, as far as that is known."""
        return self._ordered(await self.xwayland.windows(pid), pid)

    async def overlays(self) -> list[Rect]:
        """What the desktop itself draws over the windows."""
        return await self.source.overlays() if self.source else []

    def close(self) -> None:
        self.apps.close()
        self.bus.close()
        self.xwayland.close()

    def stacked(self) -> list[StackedWindow]:
        """The windows on the screen from the top down, where the source tells."""
        owners = {self._layers.get(w.handle): w for w in self._ordered(self._x_windows) if w.placed}
        owners |= {self._popup_layer(popup): popup for popup in self._popups()}
        shown = (layer for layer in self.stack.layers if layer.shown)
        return [StackedWindow(layer.surface, owners.get(layer.key)) for layer in shown]

    def lost(self) -> list[Window]:
        """The windows that have no place, and are not known to be out of sight."""
        covers, in_sight = list[Rect](), set[str]()
        shown = (layer for layer in self.stack.layers if layer.shown)
        for layer, entry in zip(shown, self.stacked(), strict=True):
            if uncovered(layer.surface, covers):
                in_sight.add(layer.key)
            covers.append(entry.window.bounds if entry.window else entry.surface)
        return [
            window
            for window in self._windows
            if not window.placed
            and (not (fits := self._fits[window.handle]) or in_sight.intersection(fits))
        ]

    async def active(self) -> int | None:
        """The window that has the keyboard."""
        if self.is_desktop_busy:
            return None
        told = {layer.key for layer in self.stack.layers if layer.owner and layer.owner.is_active}
        if handle := next((h for h, key in self._layers.items() if key in told), None):
            return handle
        if handle := await self.xwayland.focused() or self._active_toplevel():
            return handle
        # GTK 3 is not active while its menu has the keyboard, and a menu closes when it loses it.
        tops = [entry.window for entry in self.stacked()]
        menus = list(itertools.takewhile(lambda window: window and window.popup, tops))
        below = tops[len(menus)] if menus and menus != tops else None
        if below and all(menu and menu.pid == below.pid for menu in menus):
            return below.handle if below.handle == self._last_active else None
        return None

    def layer_of(self, window: Window) -> str | None:
        """The source's key for a window."""
        return self._layers.get(window.handle)

    def tops(self, pid: int) -> list[Toplevel]:
        return [top for owner, top in self._toplevels.values() if owner == pid]

    def xwayland_of(self, window: Window) -> XWayland | None:
        """XWayland, if the window is one of its."""
        return None if isinstance(window, WaylandWindow) else self.xwayland

    def _open_app(self, connection: AppConnection, popups: Popups) -> WaylandApp:
        pid = connection.app.pid

        async def is_placed() -> bool:
            return all(isinstance(w, WaylandWindow) and w.placed for w in await self.windows(pid))

        return WaylandApp(connection, popups, lambda: self.refresh(pid), is_placed)

    def _ordered(self, others: list[Window], pid: int | None = None) -> list[Window]:
        natives = [window for window in self._windows if pid in {None, window.pid}]
        if pid and natives:
            natives += (
                dataclasses.replace(popup, placed=popup.placed and bool(self._popup_layer(popup)))
                for popup in self.popups.of(pid)
            )
        depths = {layer.key: depth for depth, layer in enumerate(self.stack.layers)}
        found = [w for w in (*others, *natives) if not self.apps.is_withheld(w.pid)]
        return sorted(
            found, key=lambda w: (not w.popup, depths.get(self._layers.get(w.handle, ""), -1))
        )

    def _is_catching_up(self, pid: int | None) -> bool:
        """Whether the source has yet to show something that an app has only just told of."""
        now = time.monotonic()
        odd = [window for window in self._windows if not self._fits[window.handle]]
        popups = [popup for popup in self._popups() if popup.placed]
        self._since = {w.handle: self._since.get(w.handle, now) for w in (*odd, *popups)}
        # A popup that has been shown, and is no longer, has closed.
        self._since |= {popup.handle: -math.inf for popup in popups if self._popup_layer(popup)}
        return any(
            pid in {None, window.pid} and now - self._since[window.handle] < _CATCHING_UP_SECONDS
            for window in (*odd, *popups)
        )

    def _popups(self) -> list[Window]:
        return [popup for pid in {w.pid for w in self._windows} for popup in self.popups.of(pid)]

    def _active_toplevel(self) -> int | None:
        active = [h for h, (_, top) in self._toplevels.items() if "active" in top.states]
        return active[0] if len(active) == 1 else None

    async def _read_stack(self) -> None:
        """Ask the source, and work out which of its layers is which window."""
        stack = await self.source.stack() if self.source else Stack()
        others, x_focus = await self.xwayland.windows(), await self.xwayland.focused()
        self.stack, self._x_windows = stack, others
        self._list_toplevels()
        self._match_layers(x_focus or self._active_toplevel())
        by_key = {layer.key: layer for layer in stack.layers}
        matched = [
            (handle, pid, top, by_key.get(self._layers.get(handle, "")))
            for handle, (pid, top) in self._toplevels.items()
        ]
        self.estimated = {
            handle
            for handle, _, top, layer in matched
            if layer and not layer.owner and not await self._has_margins(top, layer)
        }
        self._windows = [_describe(*facts, self._shadows.tops) for facts in matched]

    def _list_toplevels(self) -> None:
        """Give a handle to each Wayland window that an app, or else the source, tells of."""
        layers, others = self.stack.layers, self._x_windows
        on_x = {window.pid for window in others}
        tops = self.apps.toplevels(but=on_x) + [
            (owner.pid, toplevels.as_told(layer.key, owner))
            for layer in layers
            if (owner := layer.owner) and not (owner.is_popup or owner.pid in on_x)
            if owner.pid > 0 and not self.apps.connection(owner.pid)
        ]
        self._handles = {t.ref: self._handles.get(t.ref) or next(self._fresh) for _, t in tops}
        self._toplevels = {self._handles[top.ref]: (pid, top) for pid, top in tops}

    def _match_layers(self, active: int | None) -> None:
        layers, others = self.stack.layers, self._x_windows
        self._fits = {
            handle: top.fitting(pid, layers) for handle, (pid, top) in self._toplevels.items()
        } | {
            window.handle: [a.key for a in layers if frames(a.surface, window.frame)]
            for window in others
        }
        self._last_active = active or self._last_active
        for layer in layers:
            if active and layer.owner and layer.owner.is_active:
                is_open = active not in self._layers and layer.key not in self._layers.values()
                if is_open and layer.key in self._fits.get(active, ()):
                    self._layers[active] = layer.key
        self._layers = match(self._fits, layers, self._layers, active)

    async def _has_margins(self, top: Toplevel, layer: Layer) -> bool:
        """Whether a window's margins are known, after measuring its shadow if that can be done."""
        spare, scale = top.spare_in(layer.surface) or (Spare(0, 0), 1)
        if not top.toolkit.window_relative or not any(spare) or spare in self._shadows.tops:
            return True
        above = itertools.takewhile(lambda other: other is not layer, self.stack.layers)
        surfaces = [other.surface for other in above if other.shown]

        async def covers() -> list[Rect]:
            return surfaces + await self.overlays()

        if layer.shown and self.stack.is_free:
            await self._shadows.measure(spare, scale, layer.surface, covers)
        return spare in self._shadows.tops

    def _over(self, pid: int) -> list[Layer]:
        """The nameless layers that lie right on one of an app's windows, as its popups do."""
        own = {self._layers.get(w.handle) for w in self._windows if w.pid == pid}
        found, run = list[Layer](), list[Layer]()
        for layer in self.stack.layers:
            if layer.key in self._layers.values():
                found += run if layer.key in own else ()
                run = []
            elif layer.shown:
                run.append(layer)
        return found

    def _popup_layer(self, popup: Window) -> str | None:
        """A popup's layer, unless the compositor has moved it from where its toolkit says."""
        for layer in self._over(popup.pid) if popup.placed else ():
            # Chromium's entries are narrower than their popup.
            wide = popup.bounds.union(
                popup.bounds._replace(x=layer.surface.x, width=layer.surface.width)
            )
            if hugs(layer.surface, wide, _WIDEST_POPUP_MARGIN):
                return layer.key
        return None

    async def _find_popup(self, window: Window, width: int, height: int, by: Rect) -> Rect | None:
        """The box of what a popup holds, without the shadow, through which other apps show."""
        near = by.grown(*[_POPUP_REACH] * 4)

        async def fitting() -> list[Rect]:
            await self._read_stack()
            boxes = {
                layer.surface: Rect(
                    layer.surface.x + (layer.surface.width - width) // 2,
                    layer.surface.y + (layer.surface.height - height) // 2,
                    *(width, height),
                )
                for layer in self._over(window.pid)
                if layer.surface.overlap(near)
            }
            return [b for surface, b in boxes.items() if hugs(surface, b, _WIDEST_POPUP_MARGIN)]

        top = self._toplevels.get(window.handle)
        # The reader would not scale what is in it.
        if not (window.placed and top and top[1].content[2:] == window.bounds[2:]):
            return None
        sought = (window.handle, width, height)
        found = await poll_until(fitting, 0 if sought == self._unfound else _CATCHING_UP_SECONDS)
        self._unfound = None if found else sought
        return found[0] if len(found) == 1 else None


def _describe(
    handle: int, pid: int, top: Toplevel, layer: Layer | None, tops: Mapping[Spare, int]
) -> Window:
    owner = layer.owner if layer else None
    bounds = owner.content if owner else top.bounds_in(layer.surface, tops) if layer else None
    return WaylandWindow(
        handle,
        pid,
        top.title,
        bounds=bounds or top.content,
        surface=layer.surface if layer and bounds else Rect(0, 0, *top.size),
        frame=owner.frame if owner else bounds or top.content,
        modal="modal" in top.states or bool(owner and owner.is_modal),
        minimized=bool(layer and not layer.shown),
        maximized=bool(owner and owner.is_maximized),
        placed=bool(bounds),
        focused="active" in top.states,
    )
