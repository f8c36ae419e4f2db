"""The real pointer and keyboard, aimed at one window.

xa11y's will not do: it turns the wheel the wrong way, can land a pixel short, takes every layout
for a US one, and has no keypad.
"""

import asyncio
import contextlib
import functools
import re
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence

from deskhand.drivers.base import LOST_KEYBOARD, NOT_UNDER_POINTER, Button, Direction, Window
from deskhand.drivers.windows import displays, handles, send_input
from deskhand.drivers.windows.focus import drained
from deskhand.drivers.windows.keycodes import keys_of
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.signals import APART
from deskhand.tree.geometry import Point

BREAKS = {"\n": Chord("Return"), "\t": Chord("Tab")}
_DRAG_STEP_SECONDS = 0.015
_WORDS = re.compile(r"[\n\t]|[^\n\t]{1,16}")


class RealHands:
    def __init__(self, window: Window, guard: Callable[[], None], sent: Callable[[], None]) -> None:
        self._window = window
        self._guard = guard
        self._sent = sent

    async def move(self, point: Point) -> None:
        self._go_to(point)
        await drained(self._window.handle)

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        self._go_to(point)
        self._send([send_input.button(button, down=down) for down in (True, False)] * count)
        await drained(self._window.handle)

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        for _ in range(notches):
            self._go_to(point)
            self._send([send_input.notch(direction)])
            await drained(self._window.handle)

    async def drag(self, path: Sequence[Point]) -> None:
        await self.move(path[0])
        with _released_if_killed():
            self._go_to(path[0])
            self._send([send_input.button(Button.LEFT, down=True)])
            try:
                for point in path[1:]:
                    await asyncio.sleep(_DRAG_STEP_SECONDS)
                    self._guard()
                    send_input.move(point)
                    self._sent()
                await drained(self._window.handle)
            finally:
                self._send([send_input.button(Button.LEFT, down=False)])
        await drained(self._window.handle)

    async def press(self, chord: Chord) -> None:
        handle, key = self._window.handle, chord.key
        # Caps Lock would change a letter, and a sign may be on a dead key.
        is_plain = key.isascii() and key.isalnum() and not send_input.has_caps_lock()
        if len(key) == 1 and not chord.modifiers:
            if not is_plain or send_input.find_key(handle, key) == -1:
                return await self.type(key)
        keys = keys_of(chord, functools.partial(send_input.find_key, handle))
        self._check_focus()
        self._send(send_input.strokes(keys, handle))
        return await drained(handle)

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        for word in _WORDS.findall(text):
            if word in BREAKS:
                await self.press(BREAKS[word])
                continue
            for character in word:
                self._check_focus()
                self._send(send_input.characters(character))
            await drained(self._window.handle)

    def _check_focus(self) -> None:
        self._guard()
        if handles.pid(handles.foreground()) != self._window.pid:
            raise Refused(LOST_KEYBOARD)

    def _go_to(self, point: Point) -> None:
        self._guard()
        on_screen = any(monitor.bounds.holds(point) for monitor in displays.monitors())
        if not (on_screen and handles.pid(handles.top_at(point)) == self._window.pid):
            raise Refused(NOT_UNDER_POINTER)
        if send_input.pointer() != point:
            send_input.move(point)
            self._sent()
        if send_input.pointer() != point:
            raise Refused("The pointer did not go to the point: something else is holding it.")

    def _send(self, events: Sequence[send_input.Event]) -> None:
        send_input.send(events)
        self._sent()


@contextlib.contextmanager
def _released_if_killed() -> Iterator[None]:
    """A drag is the one thing that leaves something down between two calls."""
    command = [sys.executable, "-P", "-m", send_input.__name__]
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=null, stderr=null, **APART) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()
            watchdog.wait()
