"""The portal's keyboard and pointer, aimed at one window."""

from collections.abc import Sequence

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing
from deskhand.drivers.gestures import not_under_pointer
from deskhand.drivers.linux.keysyms import BY_NUMBER, CONTROL_CHARACTERS
from deskhand.drivers.linux.portal.layouts import Layouts, Stroke
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.wayland.input_target import InputTarget
from deskhand.drivers.linux.wayland.wire import BUTTON_CODES
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

_POINTER_SECONDS = 2.0


class PortalDevices(Devices):
    pacing = Pacing(confines_drags=True, move_flushes=True)

    def __init__(self, remote: RemoteDesktop, target: InputTarget) -> None:
        self._remote = remote
        self._target = target
        self._window = target.window
        self._typed = 0
        self._is_dragging = self._has_turned_wheel = False
        self._arrived_at: Point | None = None
        """Where the pointer has been seen to be on the window, with no button used since."""
        self._has_just_arrived = False
        self._moved_to: Point | None = None

    async def is_under(self, point: Point) -> bool:
        if not self._window.placed:
            what = "the open menu" if self._window.popup else quoted(self._window.title)
            raise Refused(
                f"It is not known where {what} is, so the pointer was not "
                "used. Read the state and try again, or use a named action or keys."
            )
        is_there = point == self._arrived_at
        # Asking takes many round trips, and `move` has ended by doing so.
        is_known, self._has_just_arrived = is_there and self._has_just_arrived, False
        return is_known or await self._target.is_at(point, but_for_tooltips=not is_there)

    async def has_focus(self) -> bool:
        return await self._target.has_keyboard()

    async def move(self, point: Point) -> None:
        self._arrived_at, self._has_turned_wheel = None, False
        start, self._moved_to = self._moved_to, point
        if self._is_dragging:
            await self._remote.move(point, start)
            return
        if xwayland := self._target.xwayland:
            # X hears of the pointer only over its own windows, so it must be seen to arrive.
            for place in (self._beside(point), point):
                await self._remote.move(place)
                if not await xwayland.pointer_comes_to(place, _POINTER_SECONDS):
                    raise not_under_pointer()
        else:
            await self._remote.move(point)
        await self.flush()
        # A tooltip is as nameless as any other window, but goes when the pointer moves.
        if not await poll_until(lambda: self._target.is_at(point), _POINTER_SECONDS):
            raise not_under_pointer()
        self._arrived_at, self._has_just_arrived = point, True

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        self._arrived_at, self._is_dragging = None, states[-1]
        await self._remote.button(BUTTON_CODES[button], states)

    async def notch(self, direction: Direction) -> None:
        if self._target.xwayland and not self._has_turned_wheel:
            # X11 gives a wheel's position, so apps take its first event only for a starting value.
            await self._remote.touch_wheel(direction)
            await self.flush()
        self._has_turned_wheel = True
        await self._remote.notch(direction)

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        if (code := (await self._remote.layouts()).modifier(modifier)) is None:
            raise Refused(f"This keyboard layout has no {modifier} key.")
        await self._remote.key(code, down=down)

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        stroke = (await self._remote.layouts()).stroke(chord)
        if not (stroke and await self._remote.strike(stroke, before_key)):
            raise Refused(
                f"The keyboard layout has no key for {quoted(str(chord))}, or it depends on Num "
                "Lock, so it was not pressed. Use another key, or a named action."
            )

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        ways = await self._plan(text, in_field=in_field)
        for character in text:
            while not await self._strike_all(ways[character][0], before_key):
                del ways[character][0]
                if not ways[character]:
                    raise _lacking(character, self._typed)
            self._typed += 1

    async def check_text(self, text: str) -> None:
        await self._plan(text, in_field=True)

    async def flush(self) -> None:
        await self._target.flush()

    async def _plan(self, text: str, *, in_field: bool) -> dict[str, list[list[Stroke]]]:
        layouts = await self._remote.layouts()
        # Anywhere but in a field, the figures would be taken as keys.
        by_number = in_field and self._target.takes_numbered_characters
        ways = {character: _ways(layouts, character, by_number) for character in set(text)}
        if lacking := next((character for character in text if not ways[character]), None):
            raise _lacking(lacking, self._typed)
        return ways

    async def _strike_all(self, strokes: Sequence[Stroke], before_key: BeforeKey) -> bool:
        for stroke in strokes:
            if not await self._remote.strike(stroke, before_key):
                return False
        return True

    def _beside(self, point: Point) -> Point:
        return Point(point.x + (1 if point.x < self._window.bounds.centre.x else -1), point.y)


def _ways(layouts: Layouts, character: str, by_number: bool) -> list[list[Stroke]]:
    """The ways to type a character: its own key, and then Ctrl+Shift+U with its number."""
    ways = [[layouts.stroke(Chord(CONTROL_CHARACTERS.get(character, character)))]]
    if by_number:
        figures = (Chord(figure) for figure in f"{ord(character):x} ")
        ways.append([layouts.stroke(chord) for chord in (BY_NUMBER, *figures)])
    return [list(filter(None, way)) for way in ways if None not in way]


def _lacking(character: str, typed: int) -> Refused:
    outcome = (
        f"so typing stopped after {typed} characters" if typed else "so none of its line was typed"
    )
    return Refused(
        f"The active keyboard layout has no key for {quoted(character)} "
        f"(U+{ord(character):04X}), and this app takes it no other way, {outcome}. Leave it out, "
        "or ask the person to switch the layout."
    )
