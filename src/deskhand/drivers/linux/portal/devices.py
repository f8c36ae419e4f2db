"""Gestures through the RemoteDesktop portal, each event checked just before it is sent."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from deskhand.drivers.base import LOST_KEYBOARD, NOT_UNDER_POINTER, Button, Direction
from deskhand.drivers.linux.portal.layouts import Layouts, Stroke
from deskhand.drivers.linux.portal.polling import until
from deskhand.drivers.linux.portal.remote_desktop import Devices
from deskhand.drivers.linux.wayland.input_target import Target
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point
from deskhand.tree.text import quoted

_BUTTONS = {Button.LEFT: 0x110, Button.RIGHT: 0x111, Button.MIDDLE: 0x112}
_CONTROL_CHARACTERS = {"\n": "Return", "\r": "Return", "\t": "Tab"}
_BY_NUMBER = Chord("u", (Modifier.CTRL, Modifier.SHIFT))
# Drag and drop is a conversation between two apps, held at the pace of a hand.
_DRAG_STEP_SECONDS = 0.015
_POINTER_SECONDS = 2.0


class PortalHands:
    def __init__(self, devices: Devices, target: Target, guard: Callable[[], None]) -> None:
        self._devices = devices
        self._target = target
        self._window = target.window
        self._guard = guard
        self._typed = 0

    async def move(self, point: Point) -> None:
        await self._check_pointer(point, but_for_tooltips=True)
        if xwayland := self._target.xwayland:
            # X hears of the pointer only over its own windows, so it must be seen to arrive.
            for place in (self._beside(point), point):
                await self._devices.move(place)
                if not await xwayland.pointer_comes_to(place, _POINTER_SECONDS):
                    raise Refused(NOT_UNDER_POINTER)
        else:
            await self._devices.move(point)
        await self._target.caught_up()
        # A tooltip is as nameless as any other window, but goes when the pointer moves.
        if not await until(lambda: self._target.is_at(point), _POINTER_SECONDS):
            raise Refused(NOT_UNDER_POINTER)

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        self._guard()
        await self._devices.click(_BUTTONS[button], count)
        await self._target.caught_up()

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.move(point)
        if self._target.xwayland:
            # X11 gives a wheel's position, so apps take its first event only for a starting value.
            await self._devices.touch_wheel(direction)
            await self._target.caught_up()
        for _ in range(notches):
            await self._check_pointer(point)
            await self._devices.notch(direction)
        await self._target.caught_up()

    async def drag(self, path: Sequence[Point]) -> None:
        await self._check_pointer(path[-1], but_for_tooltips=True)
        await self.move(path[0])
        async with self._devices.holding_button(_BUTTONS[Button.LEFT]):
            for point in path:
                self._guard()
                await self._devices.move(point)
                await asyncio.sleep(_DRAG_STEP_SECONDS)
        await self._target.caught_up()

    async def press(self, chord: Chord) -> None:
        stroke = (await self._devices.layouts()).stroke(chord)
        if not (stroke and await self._strike(stroke)):
            raise Refused(
                f"The keyboard layout has no key for {quoted(str(chord))}, or it depends on Num "
                "Lock, so it was not pressed. Use another key, or a named action."
            )
        await self._target.caught_up()

    async def check_text(self, text: str) -> None:
        await self._plan(text, is_field=True)

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        ways = await self._plan(text, is_field=bool(taken))
        for character in text:
            while not await self._strike_all(ways[character][0]):
                del ways[character][0]
                if not ways[character]:
                    raise _lacking(character, self._typed)
            self._typed += 1
        await self._target.caught_up()

    async def _plan(self, text: str, *, is_field: bool) -> dict[str, list[list[Stroke]]]:
        layouts = await self._devices.layouts()
        # Anywhere but in a field, the figures would be taken as keys.
        by_number = is_field and self._target.takes_numbered_characters
        ways = {character: _ways(layouts, character, by_number) for character in set(text)}
        if lacking := next((character for character in text if not ways[character]), None):
            raise _lacking(lacking, self._typed)
        return ways

    async def _strike_all(self, strokes: Sequence[Stroke]) -> bool:
        for stroke in strokes:
            if not await self._strike(stroke):
                return False
        return True

    async def _strike(self, stroke: Stroke) -> bool:
        return await self._devices.strike(stroke, self._check_keyboard)

    async def _check_keyboard(self) -> None:
        self._guard()
        if not await self._target.has_keyboard():
            raise Refused(LOST_KEYBOARD)

    async def _check_pointer(self, point: Point, *, but_for_tooltips: bool = False) -> None:
        self._guard()
        if not self._window.placed:
            what = "the open menu" if self._window.popup else quoted(self._window.title)
            raise Refused(
                f"It is not known where {what} is, so the pointer was not "
                "used. Read the state and try again, or use a named action or keys."
            )
        if not await self._target.is_at(point, but_for_tooltips=but_for_tooltips):
            raise Refused(NOT_UNDER_POINTER)

    def _beside(self, point: Point) -> Point:
        return Point(point.x + (1 if point.x < self._window.bounds.centre.x else -1), point.y)


def _ways(layouts: Layouts, character: str, by_number: bool) -> list[list[Stroke]]:
    """Its own key, and then Ctrl+Shift+U with its number."""
    ways = [[layouts.stroke(Chord(_CONTROL_CHARACTERS.get(character, character)))]]
    if by_number:
        figures = (Chord(figure) for figure in f"{ord(character):x} ")
        ways.append([layouts.stroke(chord) for chord in (_BY_NUMBER, *figures)])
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
