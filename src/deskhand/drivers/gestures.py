"""Gestures, written once over every platform's `Devices`."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from deskhand.drivers.base import Button, Devices, Direction
from deskhand.errors import DeskhandError, Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point
from deskhand.waiting import uncancellable

LOST_KEYBOARD = "Another app took the keyboard, so no more keys were sent."
# Drag and drop is a conversation between two apps, held at the pace of a hand.
_DRAG_STEP_SECONDS = 0.015

Guard = Callable[[], Awaitable[None]]
"""Awaited before each event. It raises to stop the gesture."""
_Step = Callable[[], Awaitable[None]]


class Gestures:
    """A pointer and a keyboard aimed at one window.

    Each gesture ends once the app has its events. However it ends, it leaves nothing held.
    """

    def __init__(self, devices: Devices, guard: Guard) -> None:
        self._devices = devices
        self._pacing = devices.pacing
        self._guard = guard
        self._unflushed = 0

    async def move(self, point: Point) -> None:
        await self._check_pointer(point)
        await self._devices.move(point)
        if not self._pacing.move_flushes:
            await self.flush()

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        if self._pacing.holds_clicks:
            # To wait for a slow app between two presses would make single clicks of them.
            if count > 1:
                await self._check_pointer(point)
                await self._devices.button(button, (True, False) * (count - 1))
            async with self._holding_button(point, button):
                await self.flush()
        else:
            await self._check_pointer(point)
            await self._devices.button(button, (True, False) * count)
        await self.flush()

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.move(point)
        for _ in range(notches):
            await self._pace(self._pacing.notches_per_flush)
            await self._check_pointer(point)
            await self._devices.notch(direction)
        await self.flush()

    async def drag(self, path: Sequence[Point]) -> None:
        """Drag with the left button. On most platforms the path may end over another app."""
        if self._pacing.confines_drags:
            await self._check_pointer(path[-1])
        await self.move(path[0])
        async with self._holding_button(path[0], Button.LEFT):
            await self._end_drag_step()
            for point in path[1:]:
                await self._guard()
                await self._devices.move(point)
                await self._end_drag_step()
            if not self._pacing.flushes_drag_steps:
                await self.flush()
        await self.flush()

    @contextlib.asynccontextmanager
    async def holding(self, modifiers: Sequence[Modifier]) -> AsyncIterator[None]:
        """Hold modifiers down for the pointer gestures that are made within this."""
        if not modifiers:
            yield
            return
        async with contextlib.AsyncExitStack() as held:
            for modifier in modifiers:
                await self.check_keyboard()
                send = functools.partial(self._devices.modifier, modifier)
                await held.enter_async_context(_undone_by(functools.partial(send, down=False)))
                await send(down=True)
            await self.flush()
            yield
        await self.flush()

    async def press(self, chord: Chord) -> None:
        async with self._using_keyboard():
            await self._devices.press(chord, self._before_key)

    async def type(self, text: str, taken: _Step | None = None, check: _Step | None = None) -> None:
        """Type text. For a field, `taken` returns once the field shows it.

        Keys that had to be borrowed are kept until then: a page that has just loaded can answer a
        ping with keys still to look up. `check` is awaited before each key, and raises to stop.
        """

        async def before_key() -> None:
            if check:
                await check()
            await self._before_key()

        async with self._using_keyboard(taken):
            await self._devices.type(text, before_key, in_field=taken is not None)

    async def enter(self, text: str, *keys: Chord) -> None:
        """Type text and press some keys, with no wait in which the app would draw each."""
        async with self._using_keyboard():
            await self._devices.type(text, self._before_key, in_field=False)
            for chord in keys:
                if self._devices.has_borrowed_keys:
                    await self.flush()
                    await self._devices.restore_keyboard()
                await self._devices.press(chord, self._before_key)

    async def interrupt_focus(self) -> None:
        await self._guard()
        await self._devices.interrupt_focus()
        await self.flush()

    async def check_text(self, text: str) -> None:
        """Raise if any of this text for a field could not be typed."""
        await self._devices.check_text(text)

    @contextlib.asynccontextmanager
    async def _holding_button(self, point: Point, button: Button) -> AsyncIterator[None]:
        await self._check_pointer(point)
        async with _undone_by(lambda: self._devices.button(button, (False,))):
            await self._devices.button(button, (True,))
            yield

    @contextlib.asynccontextmanager
    async def _using_keyboard(self, taken: _Step | None = None) -> AsyncIterator[None]:
        async with _undone_by(self._devices.restore_keyboard):
            try:
                yield
            except Refused:
                # The app must look up the keys that it was sent while the keymap still has them.
                await self.flush()
                raise
            await self.flush()
            if taken and self._devices.has_borrowed_keys:
                await taken()

    async def _before_key(self) -> None:
        await self._pace(self._pacing.keys_per_flush)
        await self.check_keyboard()

    async def check_keyboard(self) -> None:
        """Raise if keys may not be sent, or would go to another app."""
        await self._guard()
        if not await self._devices.has_focus():
            raise Refused(LOST_KEYBOARD)

    async def _check_pointer(self, point: Point) -> None:
        await self._guard()
        if not await self._devices.is_under(point):
            raise not_under_pointer()

    async def _end_drag_step(self) -> None:
        if self._pacing.flushes_drag_steps:
            await self.flush()
        await asyncio.sleep(_DRAG_STEP_SECONDS)

    async def _pace(self, events_per_flush: int | None) -> None:
        """Count one more event, first waiting for the app if it has been sent a full run."""
        if self._unflushed == events_per_flush:
            await self.flush()
        self._unflushed += 1

    async def flush(self) -> None:
        """Return once the app has the events that were sent so far."""
        await self._devices.flush()
        self._unflushed = 0


def not_under_pointer() -> Refused:
    return Refused(
        "That point is off the screen or under another app's window, so the pointer was not used. "
        "Move the window, or use a named action or keys."
    )


@contextlib.asynccontextmanager
async def _undone_by(undo: _Step) -> AsyncIterator[None]:
    """Run `undo` to its end however the block ends. Its own error hides no earlier one."""
    try:
        yield
    except BaseException:
        with contextlib.suppress(DeskhandError):
            await uncancellable(undo())
        raise
    await uncancellable(undo())
