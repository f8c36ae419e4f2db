"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import math
import time
from collections.abc import AsyncIterator, Iterator

from deskhand.drivers.linux.wayland.wire import Event, Listener, Wire

_STANDARD, _KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
RESUMED = 1
_DESTROY = 0
TIMERS_OFF = "an app, such as a video player, has turned the idle timers off"
# A timer of no length reports every event, which is too many to hear of all day.
_PAUSE_MILLISECONDS = 20


class IdleTimers:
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

    @property
    def _is_ours(self) -> bool:
        """Whether the input that is being told of is Deskhand's own."""
        return self._wire.is_echo

    def probe(self) -> None:
        """Ask whether the idle timers run. Nothing announces that an app has stopped them."""
        if not self._maker:
            return
        events: list[Event] = []

        def note() -> None:
            self.why_unseen = "" if events else TIMERS_OFF

        timer = self._start_timer(0, events.append)
        self._wire.after_sync(note)
        self._wire.send(timer, _DESTROY)

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        self.probe()
        await self._wire.sync()
        with self._hearing_each(self._on_input):
            yield

    async def idle_seconds(self) -> float:
        """The time since the person's input. All before the connection was made counts as use."""
        await self._wire.sync()
        return 0 if self._is_busy else time.monotonic() - self._active_at

    async def seconds_since_click(self) -> float:
        """Never, since a click cannot be told from other input."""
        return math.inf

    @contextlib.contextmanager
    def _hearing_each(self, listener: Listener) -> Iterator[None]:
        timer = self._start_timer(0, listener)
        try:
            yield
        finally:
            if timer and not self._wire.failure:
                self._wire.send(timer, _DESTROY)

    def _start_timer(self, milliseconds: int, listener: Listener) -> int:
        if not self._maker:
            return 0
        (maker, opcode), timer = self._maker, self._wire.new(listener)
        arguments = (milliseconds, self._seat) if opcode else (self._seat, milliseconds)
        self._wire.send(maker, opcode, timer, *arguments)
        return timer

    def _on_input(self, event: Event) -> None:
        if event.opcode == RESUMED and not self._is_ours:
            self._active_at = time.monotonic()

    def _on_pause(self, event: Event) -> None:
        if event.opcode == RESUMED:
            self._is_busy = not self._is_ours
        elif self._is_busy:
            self._is_busy, self._active_at = False, time.monotonic()
