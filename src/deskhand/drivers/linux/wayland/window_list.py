"""Which windows there are, whose and where, put together from the apps, the shell and XWayland.

Asking apps takes a round trip, so `refresh` does that and the rest answers from what it found.
"""

import dataclasses
import itertools
import math
import time
from typing import NamedTuple

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.native import NativeWindow
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.gnome.shell import Scene
from deskhand.drivers.linux.portal.polling import until
from deskhand.drivers.linux.portal.xwayland import XWayland
from deskhand.drivers.linux.wayland.app_registry import AppRegistry
from deskhand.drivers.linux.wayland.matching import Layer, hugs, match, uncovered
from deskhand.drivers.linux.wayland.toplevels import Toplevel
from deskhand.tree.geometry import Rect

# Above the handles of X11's windows and of popups.
_FIRST_HANDLE = 1 << 34
# A window that opens or is resized has one size in its app and another in the shell for a moment.
_CATCHING_UP_SECONDS = 1.5
# The most that the compositor adds to an X11 window's frame, to resize it by.
_WIDEST_BORDER = 32
# The most padding and shadow around what a popup holds, and its farthest from what opened it.
_WIDEST_POPUP_MARGIN = 48
_POPUP_REACH = 24


class StackedWindow(NamedTuple):
    """Something that is on the screen."""

    surface: Rect
    window: Window | None
    """None if it cannot be told whose it is."""


class WindowList:
    def __init__(self, roll: AppRegistry, xwayland: XWayland | None) -> None:
        self.roll = roll
        self.xwayland = xwayland
        self.scene = Scene()
        self.popups = Popups(self._find_popup)
        self._natives: dict[int, tuple[int, Toplevel]] = {}
        self._windows: list[Window] = []
        self._handles: dict[Ref, int] = {}
        self._fresh = itertools.count(_FIRST_HANDLE)
        self._layers: dict[int, str] = {}
        self._fits: dict[int, list[str]] = {}
        self._since: dict[int, float] = {}
        self._unfound: tuple[int, int, int] | None = None
        self._last_active: int | None = None

    async def refresh(self, pid: int | None = None) -> None:
        """With a pid, that app is waited for, and its failure is raised."""

        async def agree() -> bool:
            await self.roll.call(pid)
            self._work_out(await self.roll.scene())
            return not (self.roll.shell and self._is_catching_up(pid))

        await until(agree, _CATCHING_UP_SECONDS)

    def windows(self, pid: int | None = None) -> list[Window]:
        """From the top down, as far as that is known."""
        others = self.xwayland.windows.all(pid) if self.xwayland else []
        natives = [window for window in self._windows if pid in {None, window.pid}]
        if pid and natives:
            natives += (
                dataclasses.replace(popup, placed=popup.placed and bool(self._layer_of(popup)))
                for popup in self.popups.of(pid)
            )
        depths = {layer.key: depth for depth, layer in enumerate(self.scene.layers)}
        found = [w for w in (*others, *natives) if not self.roll.is_withheld(w.pid)]
        return sorted(
            found, key=lambda w: (not w.popup, depths.get(self._layers.get(w.handle, ""), -1))
        )

    def sheets(self) -> list[StackedWindow]:
        """The windows on the screen from the top down, where the shell tells."""
        owners = {self._layers.get(w.handle): w for w in self.windows() if w.placed}
        owners |= {self._layer_of(popup): popup for popup in self._popups()}
        shown = (layer for layer in self.scene.layers if layer.shown)
        return [StackedWindow(layer.surface, owners.get(layer.key)) for layer in shown]

    def lost(self) -> list[Window]:
        """Those that have no place, and are not known to be out of sight."""
        covers, in_sight = list[Rect](), set[str]()
        shown = (layer for layer in self.scene.layers if layer.shown)
        for layer, sheet in zip(shown, self.sheets(), strict=True):
            if uncovered(layer.surface, covers):
                in_sight.add(layer.key)
            covers.append(sheet.window.bounds if sheet.window else sheet.surface)
        return [
            window
            for window in self._windows
            if not window.placed
            and (not (fits := self._fits[window.handle]) or in_sight.intersection(fits))
        ]

    def active(self) -> int | None:
        if handle := self._claims_keyboard():
            return handle
        # GTK 3 is not active while its menu has the keyboard, and a menu closes when it loses it.
        tops = [sheet.window for sheet in self.sheets()]
        menus = list(itertools.takewhile(lambda window: window and window.popup, tops))
        below = tops[len(menus)] if menus and menus != tops else None
        if below and all(menu and menu.pid == below.pid for menu in menus):
            return below.handle if below.handle == self._last_active else None
        return None

    def tops(self, pid: int) -> list[Toplevel]:
        return [top for owner, top in self._natives.values() if owner == pid]

    def xwayland_of(self, window: Window) -> XWayland | None:
        return None if isinstance(window, NativeWindow) else self.xwayland

    def _is_catching_up(self, pid: int | None) -> bool:
        """Whether the shell has yet to show something that an app has only just told of."""
        now = time.monotonic()
        odd = [window for window in self._windows if not self._fits[window.handle]]
        popups = [popup for popup in self._popups() if popup.placed]
        self._since = {w.handle: self._since.get(w.handle, now) for w in (*odd, *popups)}
        # A popup that has been shown, and is no longer, has closed.
        self._since |= {popup.handle: -math.inf for popup in popups if self._layer_of(popup)}
        return any(
            pid in {None, window.pid} and now - self._since[window.handle] < _CATCHING_UP_SECONDS
            for window in (*odd, *popups)
        )

    def _popups(self) -> list[Window]:
        return [popup for pid in {w.pid for w in self._windows} for popup in self.popups.of(pid)]

    def _claims_keyboard(self) -> int | None:
        if self.xwayland and (handle := self.xwayland.windows.focused()):
            return handle
        active = [h for h, (_, top) in self._natives.items() if "active" in top.states]
        return active[0] if len(active) == 1 else None

    def _work_out(self, scene: Scene) -> None:
        self.scene, layers = scene, scene.layers
        others = self.xwayland.windows.all() if self.xwayland else []
        tops = self.roll.natives(but={window.pid for window in others})
        self._handles = {t.ref: self._handles.get(t.ref) or next(self._fresh) for _, t in tops}
        self._natives = {self._handles[top.ref]: (pid, top) for pid, top in tops}
        self._fits = {
            handle: [layer.key for layer in layers if top.bounds_in(layer.surface)]
            for handle, (_, top) in self._natives.items()
        } | {
            window.handle: [a.key for a in layers if hugs(a.surface, window.frame, _WIDEST_BORDER)]
            for window in others
        }
        active = self._claims_keyboard()
        self._last_active = active or self._last_active
        self._layers = match(self._fits, layers, self._layers, active)
        by_key = {layer.key: layer for layer in layers}
        self._windows = [
            _describe(handle, pid, top, by_key.get(self._layers.get(handle, "")))
            for handle, (pid, top) in self._natives.items()
        ]

    def _over(self, pid: int) -> list[Layer]:
        """The nameless layers that lie right on one of an app's windows, as its popups do."""
        own = {self._layers.get(w.handle) for w in self._windows if w.pid == pid}
        found, run = list[Layer](), list[Layer]()
        for layer in self.scene.layers:
            if layer.key in self._layers.values():
                found += run if layer.key in own else ()
                run = []
            elif layer.shown:
                run.append(layer)
        return found

    def _layer_of(self, popup: Window) -> str | None:
        """The compositor may have moved a popup from where its toolkit believes it is."""
        for layer in self._over(popup.pid) if popup.placed else ():
            # Chromium's entries are narrower than their popup.
            wide = popup.bounds.union(
                popup.bounds._replace(x=layer.surface.x, width=layer.surface.width)
            )
            if hugs(layer.surface, wide, _WIDEST_POPUP_MARGIN):
                return layer.key
        return None

    async def _find_popup(self, window: Window, width: int, height: int, by: Rect) -> Rect | None:
        """What it holds, without the shadow, through which other apps would show."""
        near = by.grown(*[_POPUP_REACH] * 4)

        async def fitting() -> list[Rect]:
            self._work_out(await self.roll.scene())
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

        top = self._natives.get(window.handle)
        # The reader would not scale what is in it.
        if not (window.placed and top and top[1].content[2:] == window.bounds[2:]):
            return None
        sought = (window.handle, width, height)
        found = await until(fitting, 0 if sought == self._unfound else _CATCHING_UP_SECONDS)
        self._unfound = None if found else sought
        return found[0] if len(found) == 1 else None


def _describe(handle: int, pid: int, top: Toplevel, layer: Layer | None) -> Window:
    bounds = layer and top.bounds_in(layer.surface)
    return NativeWindow(
        handle,
        pid,
        top.title,
        bounds=bounds or top.content,
        surface=layer.surface if layer and bounds else Rect(0, 0, *top.size),
        frame=bounds or top.content,
        modal="modal" in top.states,
        minimized=bool(layer and not layer.shown),
        placed=bool(bounds),
        focused="active" in top.states,
    )
