"""The process that draws the cursor. Orders come on its input, and reports leave on its output."""

import os
import select
import time
from collections.abc import Mapping

from deskhand.cursor.motion import Motion, Phase
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.overlay.messages import GONE, SHOWING, Order
from deskhand.drivers.linux.x11.overlay.observation import Observation
from deskhand.drivers.linux.x11.overlay.traces import screen_area
from deskhand.drivers.linux.x11.overlay.window import CursorWindow

_ORDERS, _REPORTS = 0, 1
_FRAME_SECONDS = 1 / 60
_SECONDS_BETWEEN_FRAMES = {Phase.HIDDEN: None, Phase.IDLE: 1 / 20}


class Animation:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._display = Display(env)
        self._window = CursorWindow(self._display)
        self._observation = Observation(env)
        self._motion = Motion()
        self._is_concealed = self._is_showing = False
        self._unread = b""

    def run(self) -> None:
        """Until the orders end."""
        then = time.monotonic()
        try:
            while True:
                pause = _SECONDS_BETWEEN_FRAMES.get(self._motion.phase, _FRAME_SECONDS)
                select.select([_ORDERS], [], [], pause)
                now = time.monotonic()
                self._motion.advance(now - then)
                then = now
                self._take_orders()
                self._show_frame()
        except (EOFError, BrokenPipeError):
            self._window.withdraw()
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
            self._window.draw(self._motion.pose)
            self._observation.note(self._motion)
        elif self._is_showing:
            self._window.withdraw()
            self._observation.note_hidden()
            self._report(showing=False)
        if self._motion.phase is Phase.HIDDEN:
            self._window.release_others()

    def _report(self, *, showing: bool) -> None:
        self._is_showing = showing
        os.write(_REPORTS, SHOWING if showing else GONE)

    def _take_orders(self) -> None:
        while select.select([_ORDERS], [], [], 0)[0]:
            if not (data := os.read(_ORDERS, 65536)):
                raise EOFError
            *lines, self._unread = (self._unread + data).split(b"\n")
            for line in lines:
                word, *numbers = line.decode().split()
                self._obey(Order(word), *map(int, numbers))

    def _obey(self, order: Order, x: int = 0, y: int = 0) -> None:
        match order:
            case Order.POINT | Order.CLICK:
                screen = screen_area(self._display)
                x, y = min(max(x, 0), screen.right - 1), min(max(y, 0), screen.bottom - 1)
                self._motion.point_at(complex(x, y), screen, pulse=order is Order.CLICK)
            case Order.HIDE:
                self._motion.hide()
            case Order.CONCEAL | Order.REVEAL:
                self._is_concealed = order is Order.CONCEAL


if __name__ == "__main__":
    Animation(os.environ).run()
