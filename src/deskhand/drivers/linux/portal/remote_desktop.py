"""The keyboard and pointer that the portal lends.

The compositor releases whatever they hold when the session ends, as it does when Deskhand is
killed, so they need no watchdog.
"""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any

from deskhand.drivers.base import BeforeKey, Direction
from deskhand.drivers.linux.portal import layouts
from deskhand.drivers.linux.portal.input_monitor import InputMonitor
from deskhand.drivers.linux.portal.layouts import Layouts, Stroke
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.errors import NoDesktop, OutcomeUnknown, Refused
from deskhand.tree.geometry import Point
from deskhand.waiting import uncancellable

_ARRIVAL_SECONDS = 5.0
_DROPPED_SECONDS = 1.5
# A notch is 10, and Wayland rounds less than this to nothing.
_LEAST_TURN = 0.05
_KEYCODE, _KEYSYM, _BUTTON = "KeyboardKeycode", "KeyboardKeysym", "PointerButton"
# KEY_UNKNOWN, which no layout gives a meaning.
_IDLE_KEY = 240
_TAP = (True, False)
# The edge between two monitors holds the pointer back for a while.
_MOST_MOVES = 8


class RemoteDesktop:
    """Sends input events, and follows each until the compositor has taken it."""

    def __init__(
        self,
        session: PortalSession,
        monitor: InputMonitor,
        wire: Wire,
        pointer: Callable[[], Awaitable[Point]] | None,
        notch: int,
    ) -> None:
        self.pointer = pointer
        self._notch = notch
        self._session = session
        self._monitor = monitor
        self._wire = wire

    @property
    def is_shared(self) -> bool:
        """Whether the person has allowed the devices."""
        return self._session.has_devices

    async def layouts(self) -> Layouts:
        if not (keymap := await layouts.current_keymap(self._wire)):
            # On a machine with no keyboard, ours is plugged in by its first press.
            await self._tap(_KEYCODE, _IDLE_KEY, _TAP, _ARRIVAL_SECONDS)
        if not (keymap := keymap or await layouts.current_keymap(self._wire)):
            raise NoDesktop("The desktop has no keyboard, and would not take Deskhand's.")
        return layouts.parse(keymap)

    async def strike(self, stroke: Stroke, before_key: BeforeKey) -> bool:
        """Press and release a stroke's keys. False if the active layout lacks the key."""
        if stroke.keysym and not self._monitor.is_watching:
            # Nothing would tell that it had been dropped.
            return False
        *modifiers, key = (*stroke.codes, stroke.keysym) if stroke.keysym else stroke.codes
        async with contextlib.AsyncExitStack() as held:
            for code in modifiers:
                await before_key()
                await held.enter_async_context(self._holding(code))
            await before_key()
            if stroke.keysym:
                return await self._tap(_KEYSYM, key, _TAP, _DROPPED_SECONDS)
            if not await self._tap(_KEYCODE, key, _TAP, _ARRIVAL_SECONDS):
                raise _not_taken()
            return True

    async def button(self, code: int, states: Sequence[bool]) -> None:
        if len(states) == 1:
            await self._set(_BUTTON, code, states[0])
        elif not await self._tap(_BUTTON, code, states, _ARRIVAL_SECONDS):
            raise _not_taken()

    async def key(self, code: int, *, down: bool) -> None:
        await self._set(_KEYCODE, code, down)

    async def move(self, point: Point, start: Point | None = None) -> None:
        """Put the pointer at a point. `start` is where it is, in a drag."""
        if self.pointer:
            await self._move_from(self.pointer, point)
            return
        streams = self._session.share.streams if self._session.share else ()
        stream = next((stream for stream in streams if stream.bounds.holds(point)), None)
        if not stream and self._session.share:
            raise Refused(
                "That point is on no monitor that the person has shared, so the pointer was not "
                "used. Move the window, or use a named action or keys."
            )
        node, (left, top) = (stream.node, stream.bounds[:2]) if stream else (0, (0, 0))
        if not (stream and stream.is_scaled):
            await self._send("PointerMotionAbsolute", "udd", node, point.x - left, point.y - top)
            return
        # The portal checks a place in units, and Mutter takes it in pixels. They agree on a corner.
        if not start:
            await self._send("PointerMotionAbsolute", "udd", node, 0, 0)
        x, y = start or (left, top)
        if (x, y) != point:
            await self._send("PointerMotion", "dd", point.x - x, point.y - y)

    async def touch_wheel(self, direction: Direction) -> None:
        """Turn the wheel by less than anything would move for."""
        turn = (0.0, _LEAST_TURN * direction.sign)
        await self._send("PointerAxis", "dd", *(turn if direction.is_vertical else turn[::-1]))

    async def notch(self, direction: Direction) -> None:
        axis = 0 if direction.is_vertical else 1
        await self._send("PointerAxisDiscrete", "ui", axis, direction.sign * self._notch)

    async def _move_from(self, pointer: Callable[[], Awaitable[Point]], point: Point) -> None:
        """Move by the difference, which needs no screen cast. There is always some motion."""
        at = await pointer()
        for _ in range(_MOST_MOVES):
            way = (1, 0) if at == point else (point.x - at.x, point.y - at.y)
            await self._send("PointerMotion", "dd", *way)
            if (at := await pointer()) == point:
                return
        raise Refused("The pointer would not go to that point, so no button was used.")

    async def _tap(self, event: str, code: int, states: Sequence[bool], seconds: float) -> bool:
        """Send all in one go: waiting for a busy compositor in between would make a long press."""

        async def send() -> None:
            # The portal takes each call on a thread, so a second could overtake the first.
            for down in states:
                await self._session.notify(event, "iu", code, int(down))

        # A cancellation waits, so that no press is left without its release, or follows it.
        return await self._monitor.follow(lambda: uncancellable(send()), seconds, several=True)

    @contextlib.asynccontextmanager
    async def _holding(self, code: int) -> AsyncIterator[None]:
        try:
            await self.key(code, down=True)
            yield
        except BaseException:
            self._session.notify_at_once(_KEYCODE, "iu", code, 0)
            raise
        await self.key(code, down=False)

    async def _set(self, event: str, code: int, down: bool) -> None:
        """Put a key or a button down or up. If that fails, it is left up."""
        try:
            await self._send(event, "iu", code, int(down))
        except BaseException:
            # A second release is ignored.
            self._session.notify_at_once(event, "iu", code, 0)
            raise

    async def _send(self, event: str, signature: str, *body: Any) -> None:
        async def send() -> None:
            await uncancellable(self._session.notify(event, signature, *body))

        if not await self._monitor.follow(send, _ARRIVAL_SECONDS):
            raise _not_taken()


def _not_taken() -> OutcomeUnknown:
    return OutcomeUnknown(
        f"The compositor had not taken an event after {_ARRIVAL_SECONDS:g} s, so no more were "
        "sent. Read the state before you repeat anything."
    )
