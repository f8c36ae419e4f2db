"""The loop of a process that draws the cursor. Orders are its input, and reports its output."""

import os
import time
from collections.abc import Mapping
from typing import Protocol

from deskhand.cursor.motion import Motion, Phase, Pose
from deskhand.drivers.overlay import pipes
from deskhand.drivers.overlay.messages import GONE, SHOWING, Order
from deskhand.drivers.overlay.observation import Observation
from deskhand.tree.geometry import Rect

_ORDERS, _REPORTS = 0, 1
_FRAME_SECONDS = 1 / 60
_SECONDS_BETWEEN_FRAMES = {Phase.HIDDEN: None, Phase.IDLE: 1 / 20}


class CursorSurface(Protocol):
    """The cursor's window: on top, and deaf to the pointer and the keyboard."""

    def screen(self) -> Rect:
        """The box around all displays."""

    def draw(self, pose: Pose) -> None: ...

    def withdraw(self) -> None:
        """Leave the screen, and return once what was covered is back."""

    def rest(self) -> None:
        """Free what is not needed after withdrawing. The next call may be long in coming."""


class Animation:
    def __init__(self, surface: CursorSurface, env: Mapping[str, str]) -> None:
        self._surface = surface
        self._observation = Observation(env)
        self._motion = Motion()
        self._is_concealed = self._is_showing = False
        self._unread = b""

    def run(self) -> None:
        """Draw until the orders end."""
        then = time.monotonic()
        try:
            while True:
                pause = _SECONDS_BETWEEN_FRAMES.get(self._motion.phase, _FRAME_SECONDS)
                self._unread += pipes.read(_ORDERS, pause)
                now = time.monotonic()
                self._motion.advance(now - then)
                then = now
                self._take_orders()
                self._show_frame()
        except (EOFError, BrokenPipeError):
            self._surface.withdraw()
        finally:
            self._observation.note_hidden()

    @property
    def _should_show(self) -> bool:
        return self._motion.phase is not Phase.HIDDEN and not self._is_concealed

    def _show_frame(self) -> None:
        if self._should_show and not self._is_showing:
            self._report(showing=True)
            self._take_orders()
        if self._should_show:
            self._surface.draw(self._motion.pose)
            self._observation.note(self._motion)
        elif self._is_showing:
            self._surface.withdraw()
            self._observation.note_hidden()
            self._report(showing=False)
        if self._motion.phase is Phase.HIDDEN:
            self._surface.rest()

    def _report(self, *, showing: bool) -> None:
        self._is_showing = showing
        os.write(_REPORTS, SHOWING if showing else GONE)

    def _take_orders(self) -> None:
        while data := pipes.read(_ORDERS):
            self._unread += data
        *lines, self._unread = self._unread.split(b"\n")
        for line in lines:
            word, *numbers = line.decode().split()
            self._obey(Order(word), *map(int, numbers))

    def _obey(self, order: Order, x: int = 0, y: int = 0) -> None:
        match order:
            case Order.POINT | Order.CLICK:
                screen = self._surface.screen()
                x = min(max(x, screen.x), screen.right - 1)
                y = min(max(y, screen.y), screen.bottom - 1)
                self._motion.point_at(complex(x, y), screen, pulse=order is Order.CLICK)
            case Order.HIDE:
                self._motion.hide()
            case Order.CONCEAL | Order.REVEAL:
                self._is_concealed = order is Order.CONCEAL
