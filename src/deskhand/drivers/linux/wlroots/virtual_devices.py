"""A virtual pointer and a virtual keyboard, which are Deskhand's alone.

Run as a program, it plugs one of each into a compositor that has no devices, and stays. Without
them no window would get the keyboard focus until Deskhand first typed.
"""

import asyncio
import os
import time
from collections.abc import Mapping, Sequence

from deskhand.drivers.base import Direction
from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Event, Wire, encode, memory_file
from deskhand.drivers.linux.wlroots import keymap
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point

POINTERS, KEYBOARDS = "zwlr_virtual_pointer_manager_v1", "zwp_virtual_keyboard_manager_v1"
_CREATE = 0
_MOTION_ABSOLUTE, _BUTTON, _AXIS, _FRAME, _AXIS_SOURCE, _AXIS_DISCRETE = 1, 2, 3, 4, 5, 7
_KEYMAP, _KEY, _MODIFIERS = 0, 1, 2
_GET_KEYBOARD = _XKB_FORMAT = 1
_WHEEL = 0
# What libinput reports for a notch, as a number with eight bits after the point.
_NOTCH = 15 << 8


class Pointer:
    def __init__(self, wire: Wire, seat: int, outputs: Outputs) -> None:
        self._wire = wire
        self._outputs = outputs
        maker = wire.bind(POINTERS)
        self._id = wire.new()
        wire.send(maker, _CREATE, seat, self._id)

    async def move(self, point: Point) -> None:
        """Go to a point, given as a fraction of the layout, which at an edge may round down."""
        first, *rest = (output.bounds for output in await self._outputs.all())
        layout = first.union(*rest)
        x, y = point.x - layout.x, point.y - layout.y
        place = (4 * x + 1, 4 * y + 1, 4 * layout.width, 4 * layout.height)
        self._frame(encode(self._id, _MOTION_ABSOLUTE, _now(), *place))

    def button(self, code: int, *, down: bool) -> None:
        self._frame(encode(self._id, _BUTTON, _now(), code, down))

    def notch(self, direction: Direction) -> None:
        axis, sign = not direction.is_vertical, direction.sign
        turn = encode(self._id, _AXIS_DISCRETE, _now(), axis, sign * _NOTCH, sign)
        self._frame(turn + encode(self._id, _AXIS_SOURCE, _WHEEL))

    def touch_wheel(self, direction: Direction) -> None:
        """Turn the wheel by the least that there is, which scrolls nothing."""
        self._frame(encode(self._id, _AXIS, _now(), not direction.is_vertical, direction.sign))

    def _frame(self, requests: bytes) -> None:
        self._wire.write_marked(requests + encode(self._id, _FRAME))


class Keyboard:
    """A keyboard with its own keymap and locks. Apps get the person's again with their next key."""

    def __init__(self, wire: Wire, seat: int) -> None:
        self._wire = wire
        self._lent: Mapping[int, int] | None = None
        self.has_lent = False
        """Whether the latest keymap that was sent has lent keys."""
        self._held = 0
        maker = wire.bind(KEYBOARDS)
        self._id = wire.new()
        wire.send(maker, _CREATE, seat, self._id)
        wire.send(seat, _GET_KEYBOARD, wire.new(self._on_seat_keyboard))

    async def lend(self, lent: Mapping[int, int]) -> None:
        """Give keys these symbols. Every app is sent each new keymap, so none is sent twice."""
        await self._wire.sync()
        if lent != self._lent:
            text = keymap.source(lent)
            with memory_file(text) as fd:
                self._wire.send(self._id, _KEYMAP, _XKB_FORMAT, len(text), fd=fd)
            # This makes it the seat's keyboard.
            self._wire.write_marked(
                self._state(keymap.MODIFIERS[Modifier.SHIFT][1]) + self._state(0)
            )
            self._lent, self.has_lent = None, bool(lent)
            await self._wire.sync()
            self._lent = lent

    def tap(self, code: int, modifiers: Sequence[tuple[int, int]]) -> None:
        """Press and release a whole chord in one write, so that no crash leaves a part down."""
        down, up, state = self._key(code, 1), self._key(code, 0), sum(bit for _, bit in modifiers)
        for key, bit in reversed(modifiers):
            down = self._key(key, 1) + self._state(state) + down
            state -= bit
            up += self._key(key, 0) + self._state(state)
        self._wire.write_marked(down + up)

    def hold(self, modifier: tuple[int, int], *, down: bool) -> None:
        """Put a modifier down or up. The compositor releases the keys of a device that goes."""
        key, bit = modifier
        self._held = self._held | bit if down else self._held & ~bit
        self._wire.write_marked(self._key(key, down) + self._state(self._held))

    def _key(self, code: int, state: int) -> bytes:
        return encode(self._id, _KEY, _now(), code, state)

    def _state(self, depressed: int) -> bytes:
        return encode(self._id, _MODIFIERS, depressed, 0, 0, 0)

    def _on_seat_keyboard(self, event: Event) -> None:
        # When sway reloads its config, it gives every keyboard the person's keymap.
        if event.opcode == _KEYMAP:
            os.close(event.read("uh")[1])
            self._lent = None


def _now() -> int:
    return time.monotonic_ns() // 1_000_000


async def _plug_in() -> None:
    deadline.set_seconds(None)
    wire = await Wire.open(os.environ)
    seat, outputs = wire.bind("wl_seat"), Outputs(wire)
    screen = (await outputs.all())[0].bounds
    # Out of the way, it hovers over nothing and is in no screenshot.
    await Pointer(wire, seat, outputs).move(Point(screen.right - 1, screen.bottom - 1))
    await Keyboard(wire, seat).lend({})
    os.write(3, b"ready\n")
    await wire.until(lambda: wire.failure, None)


if __name__ == "__main__":
    asyncio.run(_plug_in())
