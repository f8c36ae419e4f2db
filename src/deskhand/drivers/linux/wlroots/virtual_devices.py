"""A virtual pointer and a virtual keyboard, which are Deskhand's alone.

Run as a program, it plugs one of each into a compositor that has no devices, and stays. Without
them no window would get the keyboard focus until Deskhand first typed.
"""

import os
import time
from collections.abc import Mapping, Sequence

from deskhand.drivers.base import Direction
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

    def move(self, point: Point) -> None:
        """The compositor takes a fraction of its layout, which at a pixel's edge may round down."""
        first, *rest = (output.bounds for output in self._outputs.all())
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
        """The least turn that there is, which scrolls nothing."""
        self._frame(encode(self._id, _AXIS, _now(), not direction.is_vertical, direction.sign))

    def _frame(self, requests: bytes) -> None:
        self._wire.write_marked(requests + encode(self._id, _FRAME))


class Keyboard:
    """It has a keymap and locks of its own. Apps get the person's again with their next key."""

    def __init__(self, wire: Wire, seat: int) -> None:
        self._wire = wire
        self._lent: Mapping[int, int] | None = None
        maker = wire.bind(KEYBOARDS)
        self._id = wire.new()
        wire.send(maker, _CREATE, seat, self._id)
        wire.send(seat, _GET_KEYBOARD, wire.new(self._on_seat_keyboard))
        self.lend({})

    def lend(self, lent: Mapping[int, int]) -> None:
        """Every app is sent each new keymap, so one that is in force is not sent again."""
        self._wire.sync()
        if lent != self._lent:
            text = keymap.source(lent)
            with memory_file(text) as fd:
                self._wire.send(self._id, _KEYMAP, _XKB_FORMAT, len(text), fd=fd)
            # This makes it the seat's keyboard.
            self._wire.write_marked(
                self._state(keymap.MODIFIERS[Modifier.SHIFT][1]) + self._state(0)
            )
            self._wire.sync()
            self._lent = lent

    def take_back(self) -> None:
        if self._lent:
            self.lend({})

    def tap(self, code: int, modifiers: Sequence[tuple[int, int]]) -> None:
        """A whole chord goes out in one write, so that no crash can leave a part of it down."""
        down, up, state = self._key(code, 1), self._key(code, 0), sum(bit for _, bit in modifiers)
        for key, bit in reversed(modifiers):
            down = self._key(key, 1) + self._state(state) + down
            state -= bit
            up += self._key(key, 0) + self._state(state)
        self._wire.write_marked(down + up)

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


def main() -> None:
    wire = Wire(os.environ)
    seat = wire.bind("wl_seat")
    outputs = Outputs(wire)
    screen = outputs.all()[0].bounds
    # Out of the way, it hovers over nothing and is in no screenshot.
    Pointer(wire, seat, outputs).move(Point(screen.right - 1, screen.bottom - 1))
    Keyboard(wire, seat)
    os.write(3, b"ready\n")
    wire.socket.settimeout(None)
    while wire.socket.recv(1 << 16):
        pass


if __name__ == "__main__":
    main()
