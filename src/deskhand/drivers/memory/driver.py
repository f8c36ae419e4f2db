"""The driver of a desktop in memory: its windows, pixels, devices and person."""

import contextlib
import dataclasses
import math
import time
import zlib
from collections.abc import AsyncIterator, Sequence

from PIL import Image

from deskhand.drivers.base import (
    App,
    AppUse,
    Arrangement,
    BeforeKey,
    Button,
    Devices,
    Direction,
    Monitor,
    NoCursor,
    Quirks,
    Window,
)
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.memory.access import MemoryAccess
from deskhand.drivers.memory.app import MemoryApp, handle_of
from deskhand.drivers.memory.clipboard import MemoryClipboard
from deskhand.drivers.memory.widgets import WIDTH, Widget
from deskhand.drivers.pictures import ImagePicture
from deskhand.errors import AppGone, NoDesktop
from deskhand.keys import NAMED_KEYS, Chord, Modifier, unknown_key
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

SCREEN = Rect(0, 0, 2000, 1000)
BACKGROUND_INPUT = Quirks(window_keys=True, window_clicks=True, window_wheel=True)
"""The quirks of an app that takes events addressed to its window."""


class MemoryDriver:
    """A desktop, and every interface of its driver. Its apps lie side by side."""

    name = "memory"
    no_tree_advice = ""
    window_manager = None

    def __init__(self) -> None:
        self.unsupported = {Capability.WINDOW_CONTROL: "its windows lie where they are put"}
        self.clipboard = MemoryClipboard()
        self.uses: list[AppUse] = []
        self.cursor = NoCursor()
        self.accessibility = self.input = self.activity = self.screen = self
        self.is_connected = True
        """A test sets it to False to stop the desktop."""
        self.active: int | None = None
        self.pointer = Point(0, 0)
        self.person_busy_until = self.person_clicked_at = -math.inf
        self._apps: dict[MemoryApp, MemoryAccess] = {}

    def start(self, name: str, *children: Widget, quirks: Quirks = BACKGROUND_INPUT) -> MemoryApp:
        """Start an app with one window, which takes the focus."""
        window = Widget(Role.WINDOW, name, list(children))
        origin = Point(10 + len(self._running()) * 2 * WIDTH, 10)
        app = MemoryApp(name, [window], origin, quirks, self._set_active)
        self._set_active(handle_of(window.key))
        self._apps[app] = MemoryAccess(app, lambda: self.active)
        return app

    async def connect(self) -> "MemoryDriver":
        """Stands in for `open_driver`."""
        self._running()
        return self

    async def findings(self) -> Sequence[Finding]:
        return ()

    async def recent_apps(self) -> Sequence[AppUse]:
        return self.uses

    async def is_composing(self) -> bool:
        return False

    async def close(self) -> None:
        """There is no connection to close."""

    # Accessibility

    async def apps(self, *, ping: bool = False) -> list[App]:
        return [
            dataclasses.replace(app.identity, responding=not (ping and app.is_hung))
            for app in self._running()
        ]

    async def access(self, app: App) -> MemoryAccess:
        return self._apps[self._app(app.pid)]

    # Screen

    async def windows(self, pid: int | None = None) -> list[Window]:
        return [w for w in await self.everything() if w.pid == pid or not (pid or w.popup)]

    async def everything(self) -> list[Window]:
        return [window for app in reversed(self._running()) for window in app.windows()]

    async def monitors(self) -> list[Monitor]:
        self._running()
        return [Monitor(1, SCREEN, primary=True)]

    async def capture_area(self, area: Rect) -> ImagePicture:
        return _painted([top for app in self._running() for top in reversed(app.drawn())], area)

    async def capture(self, window: Window) -> ImagePicture | None:
        tops = [top for app in self._running() if app.pid == window.pid for top in app.drawn()]
        own = [node for top in tops for node in top.walk() if handle_of(node.key) == window.handle]
        return _painted(own, window.bounds) if own else None

    # Input

    def check_key(self, chord: Chord) -> None:
        if len(chord.key) > 1 and chord.key not in NAMED_KEYS:
            raise unknown_key(chord.key)

    async def self_test(self, *, send: bool) -> str:
        return "the devices are in memory"

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        return _MemoryDevices(self, self._app(window.pid), addressed)

    async def lend_focus(self, window: Window) -> None:
        self._app(window.pid).lent_focus = window.handle

    async def activate(self, window: Window) -> None:
        self._set_active(window.handle)

    async def arrangement(self) -> Arrangement:
        self._running()
        return Arrangement(self.active, (), self.pointer)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        self.active = arrangement.active or self.active
        if pointer and arrangement.pointer:
            self.pointer = arrangement.pointer

    # User activity

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        yield

    async def idle_seconds(self) -> float:
        return max(time.monotonic() - self.person_busy_until, 0)

    async def seconds_since_click(self) -> float:
        return time.monotonic() - self.person_clicked_at

    def _set_active(self, handle: int) -> None:
        self.active = handle

    def _running(self) -> list[MemoryApp]:
        if not self.is_connected:
            raise NoDesktop("The desktop has stopped. Start it again.")
        return [app for app in self._apps if app.is_running]

    def _app(self, pid: int) -> MemoryApp:
        if app := next((app for app in self._running() if app.pid == pid), None):
            return app
        raise AppGone(f"The app with pid {pid} has quit.")


class _MemoryDevices(Devices):
    """Events for one app: addressed to it, or through the desktop's own pointer and focus."""

    def __init__(self, desktop: MemoryDriver, app: MemoryApp, addressed: bool) -> None:
        self._desktop = desktop
        self._app = app
        self._addressed = addressed
        self._point = desktop.pointer

    async def is_under(self, point: Point) -> bool:
        return self._addressed or any(window.frame.holds(point) for window in self._app.windows())

    async def has_focus(self) -> bool:
        return self._addressed or any(w.handle == self._desktop.active for w in self._app.windows())

    async def move(self, point: Point) -> None:
        self._point = point
        if not self._addressed:
            self._desktop.pointer = point
        if (widget := self._app.widget_at(point)) and widget.on_hover:
            widget.on_hover()

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        for is_down in states:
            if not is_down and self._app.is_running:
                self._app.click(self._point, button)

    async def notch(self, direction: Direction) -> None:
        self._app.inputs.append(f"wheel {direction}")
        under = self._app.widget_at(self._point)
        for view in self._app.widgets:
            if view.rows_in_view and direction.is_vertical and under and under in view.walk():
                view.scroll(direction.sign * 3)

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        self._app.inputs.append(f"{modifier} {'down' if down else 'up'}")

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        await before_key()
        if self._app.is_running:
            self._app.key(chord)

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        for character in text:
            await before_key()
            if self._app.is_running:
                self._app.type(character)

    async def flush(self) -> None:
        self._app.run_timers()


def _painted(nodes: Sequence[Node], area: Rect) -> ImagePicture:
    """Each node as a box in a light colour that follows from what it shows. A name is dots."""
    image = Image.new("RGB", (area.width, area.height), "white")
    for node in (inner for top in nodes for inner in top.walk()):
        if box := node.bounds.overlap(area) if node.bounds else None:
            shown = repr((node.name, node.value, sorted(node.states - {State.FOCUSED})))
            colour = zlib.crc32(shown.encode()) & 0xFFFFFF | 0x808080
            box = box.moved(-area.x, -area.y)
            image.paste(colour, (box.x, box.y, box.right, box.bottom))
            for x in range(box.x + 2, min(box.x + 18, box.right), 2) if node.name else ():
                image.paste(0x404040, (x, box.y + 2, x + 1, box.y + 3))
    return ImagePicture(image)
