"""The real pointer and keyboard, aimed at one window.

xa11y's will not do: it turns the wheel the wrong way, can land a pixel short, takes every layout
for a US one, and has no keypad.
"""

import asyncio
import contextlib
import functools
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing, Window
from deskhand.drivers.windows import displays, focus, handles, send_input
from deskhand.drivers.windows.keycodes import MODIFIERS, keys_of
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.signals import APART
from deskhand.tree.geometry import Point

BREAKS = {"\n": Chord("Return"), "\t": Chord("Tab")}
# Windows 11's Notepad garbles characters that come with no key any faster than this.
_CHARACTER_SECONDS = 0.025


class RealDevices(Devices):
    """Sends events through SendInput. `sent` runs after each."""

    pacing = Pacing(keys_per_flush=16, notches_per_flush=1)

    def __init__(self, window: Window, sent: Callable[[], None]) -> None:
        self._window = window
        self._sent = sent
        self._at = window.bounds.centre
        self._held: dict[Button | Modifier, contextlib.ExitStack] = {}

    async def is_under(self, point: Point) -> bool:
        if not any(monitor.bounds.holds(point) for monitor in displays.monitors()):
            return False
        return handles.pid(await asyncio.to_thread(handles.top_at, point)) == self._window.pid

    async def has_focus(self) -> bool:
        return handles.pid(handles.foreground()) == self._window.pid

    async def move(self, point: Point) -> None:
        self._at = point
        if self._held.keys().isdisjoint(Button):
            self._go_to_point()
        else:
            send_input.move(point)
            self._sent()

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        if states[0]:
            self._go_to_point()
        elif button not in self._held:
            # Its press was refused, and a release alone would reach whatever is under the pointer.
            return
        self._set(button, states[-1], [send_input.button(button, down=down) for down in states])

    async def notch(self, direction: Direction) -> None:
        self._go_to_point()
        self._send([send_input.notch(direction)])

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        press, release = send_input.strokes([MODIFIERS[modifier]], self._window.handle)
        self._set(modifier, down, [press if down else release])

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        handle, key = self._window.handle, chord.key
        if len(key) == 1 and not chord.modifiers and not self._has_plain_key(key):
            await before_key()
            self._send(send_input.characters(key))
            await asyncio.sleep(_CHARACTER_SECONDS)
            return
        keys = keys_of(chord, functools.partial(send_input.find_key, handle))
        await before_key()
        self._send(send_input.strokes(keys, handle))

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        for character in text:
            if character in BREAKS:
                await self.press(BREAKS[character], before_key)
                # It may have moved the focus, or opened a dialog.
                await self.flush()
            else:
                await self.press(Chord(character), before_key)

    async def flush(self) -> None:
        await focus.flush(self._window.handle)

    def _has_plain_key(self, character: str) -> bool:
        """Caps Lock changes a letter, a sign may be on a dead key, and an input method composes."""
        handle, is_plain = self._window.handle, character.isalnum() or character == " "
        if not (is_plain and character.isascii()) or send_input.has_caps_lock():
            return False
        return not send_input.composes(handle) and send_input.find_key(handle, character) != -1

    def _go_to_point(self) -> None:
        if send_input.pointer() != self._at:
            send_input.move(self._at)
            self._sent()
        if send_input.pointer() != self._at:
            raise Refused("The pointer did not go to the point: something else is holding it.")

    def _set(
        self, what: Button | Modifier, down: bool, events: list[send_input.SendInputEvent]
    ) -> None:
        """Send events that leave a button or a modifier down, or up."""
        if down:
            self._held[what] = stack = contextlib.ExitStack()
            stack.enter_context(_released_if_killed(what))
        with contextlib.nullcontext() if down else self._held.pop(what, contextlib.ExitStack()):
            self._send(events)

    def _send(self, events: Sequence[send_input.SendInputEvent]) -> None:
        send_input.send(events)
        self._sent()


@contextlib.contextmanager
def _released_if_killed(what: Button | Modifier) -> Iterator[None]:
    """Keep a watchdog process that lets a button or a modifier go if Deskhand ends."""
    command = [sys.executable, "-P", "-m", send_input.__name__, what]
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=null, stderr=null, **APART) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()
            watchdog.wait()
