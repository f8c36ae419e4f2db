"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import math
import time
from collections.abc import AsyncIterator

from deskhand.drivers.linux.wayland.wire import Event, Listener, Wire
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree

_STANDARD, _KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
_RESUMED = 1
_DESTROY = 0
_TIMERS_OFF = "an app, such as a video player, has turned the idle timers off"
# A timer of no length reports every event, which is too many to hear of all day.
_PAUSE_MILLISECONDS = 20


class WlrootsUserActivity:
    """The person's input, by idle timers. They say that there was some, not what or whose."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._seat = wire.bind("wl_seat")
        self._active_at = time.monotonic()
        self._is_busy = True
        self._maker: tuple[int, int] | None = None
        if offers := wire.offered(_STANDARD):
            # The second version has a timer that apps cannot hold off.
            self._maker = wire.bind(_STANDARD, 2), min(offers[0].version, 2)
        elif wire.offered(_KDE):
            self._maker = wire.bind(_KDE), 0
        self._start_timer(_PAUSE_MILLISECONDS, self._on_pause)
        self.why_unseen = "" if self._maker else "the compositor offers no idle protocol"
        """Why the person's input would go unnoticed, as of the latest `probe`, if it would."""

    def probe(self) -> None:
        """Ask whether the idle timers run. Nothing announces that an app has stopped them."""
        if not self._maker:
            return
        events: list[Event] = []

        def note() -> None:
            self.why_unseen = "" if events else _TIMERS_OFF

        timer = self._start_timer(0, events.append)
        self._wire.after_sync(note)
        self._wire.send(timer, _DESTROY)

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        self.probe()
        await self._wire.sync()
        timer = self._start_timer(0, self._on_input)
        try:
            yield
        finally:
            if timer and not self._wire.failure:
                self._wire.send(timer, _DESTROY)

    async def idle_seconds(self) -> float:
        """The time since the person's input. All before the connection was made counts as use."""
        await self._wire.sync()
        return 0 if self._is_busy else time.monotonic() - self._active_at

    async def seconds_since_click(self) -> float:
        """Never, since a click cannot be told from other input."""
        return math.inf

    def _start_timer(self, milliseconds: int, listener: Listener) -> int:
        if not self._maker:
            return 0
        (maker, opcode), timer = self._maker, self._wire.new(listener)
        arguments = (milliseconds, self._seat) if opcode else (self._seat, milliseconds)
        self._wire.send(maker, opcode, timer, *arguments)
        return timer

    def _on_input(self, event: Event) -> None:
        if event.opcode == _RESUMED and not self._wire.is_echo:
            self._active_at = time.monotonic()

    def _on_pause(self, event: Event) -> None:
        if event.opcode == _RESUMED:
            self._is_busy = not self._wire.is_echo
        elif self._is_busy:
            self._is_busy, self._active_at = False, time.monotonic()


class SwayUserActivity(WlrootsUserActivity):
    """On sway, a click that chose a window also shows, by the focus that it moved."""

    def __init__(self, wire: Wire, sway: Sway) -> None:
        super().__init__(wire)
        self._sway = sway
        self.as_left: SwayTree | None = None
        """The windows when the watch began, or when Deskhand last moved the focus."""

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        self.as_left = await self._sway.tree()
        async with super().watching():
            yield

    async def seconds_since_click(self) -> float:
        then, now = self.as_left, await self._sway.tree()
        if not then or now.focus == then.focus:
            return math.inf
        fell_back = then.focused and not now.view(then.focus)
        is_new = now.focused and not then.view(now.focus)
        return math.inf if fell_back or is_new else await self.idle_seconds()
