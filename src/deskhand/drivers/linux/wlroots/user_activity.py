"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import time
from collections.abc import Iterator

from deskhand.drivers.linux.wayland.wire import Event, Listener, Wire

_STANDARD, _KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
_RESUMED = 1
_DESTROY = 0
# A timer of no length reports every event, which is too many to hear of all day.
_PAUSE_MILLISECONDS = 20


class Person:
    """The compositor says that there was input, and neither what nor whose it was."""

    def __init__(self, wire: Wire, seat: int) -> None:
        self._wire = wire
        self._seat = seat
        self._active_at = time.monotonic()
        self._is_busy = True
        self._maker: tuple[int, int] | None = None
        if offers := wire.offered(_STANDARD):
            # The second version has a timer that apps cannot hold off.
            self._maker = wire.bind(_STANDARD, 2), min(offers[0].version, 2)
        elif wire.offered(_KDE):
            self._maker = wire.bind(_KDE), 0
        self._start_timer(_PAUSE_MILLISECONDS, self._on_pause)

    def why_unseen(self) -> str:
        """Why the person's input would go unnoticed now, if it would."""
        if not self._maker:
            return "the compositor offers no idle protocol"
        events: list[Event] = []
        probe = self._start_timer(0, events.append)
        self._wire.sync()
        self._wire.send(probe, _DESTROY)
        return "" if events else "an app, such as a video player, has turned the idle timers off"

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        timer = self._start_timer(0, self._on_input)
        try:
            yield
        finally:
            if timer and not self._wire.failure:
                self._wire.send(timer, _DESTROY)

    def idle_seconds(self) -> float:
        """What came before the connection was made is unknown, and counts as use."""
        self._wire.sync()
        return 0 if self._is_busy else time.monotonic() - self._active_at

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
