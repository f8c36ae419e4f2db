"""The keyboard and pointer that the portal lends.

The compositor releases whatever they hold when the session ends, as it does when Deskhand is
killed, so they need no watchdog.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from deskhand.drivers.base import Direction
from deskhand.drivers.linux.gnome.idle_monitor import Person
from deskhand.drivers.linux.portal import layouts
from deskhand.drivers.linux.portal.layouts import Layouts, Stroke
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.errors import NoDesktop, OutcomeUnknown, Refused
from deskhand.tree.geometry import Point

_ARRIVAL_SECONDS = 5.0
_DROPPED_SECONDS = 1.5
# A notch is 10, and Wayland rounds less than this to nothing.
_LEAST_TURN = 0.05
_KEYCODE, _KEYSYM, _BUTTON = "KeyboardKeycode", "KeyboardKeysym", "PointerButton"
# KEY_UNKNOWN, which no layout gives a meaning.
_IDLE_KEY = 240


class Devices:
    def __init__(self, sharing: PortalSession, person: Person, wire: Wire) -> None:
        self._sharing = sharing
        self._person = person
        self._wire = wire

    async def layouts(self) -> Layouts:
        if not (keymap := layouts.current_keymap(self._wire)):
            # On a machine with no keyboard, ours is plugged in by its first press.
            await self._tap(_KEYCODE, _IDLE_KEY, 1, _ARRIVAL_SECONDS)
        if not (keymap := keymap or layouts.current_keymap(self._wire)):
            raise NoDesktop("The desktop has no keyboard, and would not take Deskhand's.")
        return layouts.parse(keymap)

    async def strike(self, stroke: Stroke, check: Callable[[], Awaitable[None]]) -> bool:
        """`check` runs before each key goes down. False if the active layout lacks the key."""
        if stroke.keysym and not self._person.is_watched:
            # Nothing would tell that it had been dropped.
            return False
        *modifiers, key = (*stroke.codes, stroke.keysym) if stroke.keysym else stroke.codes
        async with contextlib.AsyncExitStack() as held:
            for code in modifiers:
                await check()
                await held.enter_async_context(self._holding(_KEYCODE, code))
            await check()
            if stroke.keysym:
                return await self._tap(_KEYSYM, key, 1, _DROPPED_SECONDS)
            if not await self._tap(_KEYCODE, key, 1, _ARRIVAL_SECONDS):
                raise _not_taken()
            return True

    async def click(self, button: int, count: int) -> None:
        if not await self._tap(_BUTTON, button, count, _ARRIVAL_SECONDS):
            raise _not_taken()

    def holding_button(self, button: int) -> contextlib.AbstractAsyncContextManager[None]:
        return self._holding(_BUTTON, button)

    async def move(self, point: Point) -> None:
        streams = self._sharing.share.streams if self._sharing.share else ()
        stream = next((stream for stream in streams if stream.bounds.holds(point)), None)
        if not stream and self._sharing.share:
            raise Refused(
                "That point is on no monitor that the person has shared, so the pointer was not "
                "used. Move the window, or use a named action or keys."
            )
        node, (left, top) = (stream.node, stream.bounds[:2]) if stream else (0, (0, 0))
        await self._send("PointerMotionAbsolute", "udd", node, point.x - left, point.y - top)

    async def touch_wheel(self, direction: Direction) -> None:
        """Turn it by less than anything would move for."""
        turn = (0.0, _LEAST_TURN * direction.sign)
        await self._send("PointerAxis", "dd", *(turn if direction.is_vertical else turn[::-1]))

    async def notch(self, direction: Direction) -> None:
        axis = 0 if direction.is_vertical else 1
        await self._send("PointerAxisDiscrete", "ui", axis, direction.sign)

    async def _tap(self, event: str, code: int, count: int, seconds: float) -> bool:
        """All in one go: waiting for a busy compositor in between would make it a long press."""

        async def send() -> None:
            # The portal takes each call on a thread, so a second could overtake the first.
            for state in (1, 0) * count:
                await self._sharing.notify(event, "iu", code, state)

        await self._person.make_way()
        return await self._person.arrival(_to_the_end(send()), seconds, several=True)

    @contextlib.asynccontextmanager
    async def _holding(self, event: str, code: int) -> AsyncIterator[None]:
        try:
            await self._send(event, "iu", code, 1)
            yield
            await self._send(event, "iu", code, 0)
        except BaseException:
            # A second release is ignored.
            self._sharing.notify_at_once(event, "iu", code, 0)
            raise

    async def _send(self, event: str, signature: str, *body: Any) -> None:
        await self._person.make_way()
        sending = _to_the_end(self._sharing.notify(event, signature, *body))
        if not await self._person.arrival(sending, _ARRIVAL_SECONDS):
            raise _not_taken()


async def _to_the_end(sending: Awaitable[None]) -> None:
    """A cancellation waits for it, so that no press is left without its release, or follows it."""
    task = asyncio.ensure_future(sending)
    try:
        await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


def _not_taken() -> OutcomeUnknown:
    return OutcomeUnknown(
        f"The compositor had not taken an event after {_ARRIVAL_SECONDS:g} s, so no more were "
        "sent. Read the state before you repeat anything."
    )
