"""Deskhand's side of the cursor: it gives orders, and never waits for the drawing."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping

from deskhand.drivers.overlay import pipes
from deskhand.drivers.overlay.messages import SHOWING, Order
from deskhand.signals import APART
from deskhand.tree.geometry import Point
from deskhand.waiting import poll_until

_ANSWER_SECONDS = 1.5
_POLL_SECONDS = 0.002
# Where the cursor cannot be drawn at all, every action would otherwise start a process.
_MOST_FAILED_STARTS = 3


class Overlay:
    """The cursor. The process that draws it starts at the first `point_at`, and again if lost."""

    def __init__(
        self, module: str, env: Mapping[str, str], after_kill: Callable[[], None] | None = None
    ) -> None:
        """`module` runs an `Animation`. `after_kill` waits for a dead one's picture to go."""
        self._module, self._env, self._after_kill = module, env, after_kill
        self._painter: _Painter | None = None
        self._dropped: list[_Painter] = []
        self._starts_left = _MOST_FAILED_STARTS
        self._concealments = 0
        self._is_closed = False

    def point_at(self, point: Point, *, pulse: bool = False) -> None:
        """Glide to a point and, with `pulse`, pulse on arrival. It returns at once."""
        order = f"{Order.CLICK if pulse else Order.POINT} {point.x:.0f} {point.y:.0f}"
        if not self._tell(order):
            self._start()
            self._tell(order)

    def hide(self) -> None:
        """Leave the screen until the next `point_at`."""
        self._tell(Order.HIDE)

    @contextlib.asynccontextmanager
    async def hidden(self) -> AsyncIterator[None]:
        """Keep the cursor out of the screen's pixels while this is open."""
        self._concealments += 1
        try:
            self._tell(Order.CONCEAL)
            await self._left_the_screen()
            yield
        finally:
            self._concealments -= 1
            if not self._concealments:
                self._tell(Order.REVEAL)

    def close(self) -> None:
        self._is_closed = True
        if self._painter and self._painter.is_showing():
            self._painter.dismiss()
        self._drop()
        while self._dropped:
            self._dropped.pop().process.wait()

    def _start(self) -> None:
        if self._is_closed or not self._starts_left:
            return
        self._starts_left -= 1
        with contextlib.suppress(OSError):
            self._painter = _Painter(self._module, self._env)
        if self._concealments:
            self._tell(Order.CONCEAL)

    def _tell(self, order: str) -> bool:
        if self._painter and not self._painter.tell(order):
            self._drop()
        return self._painter is not None

    def _drop(self) -> None:
        if painter := self._painter:
            self._painter = None
            painter.kill()
            self._dropped = [*(old for old in self._dropped if not old.is_gone()), painter]
            if painter.has_reported:
                self._starts_left = _MOST_FAILED_STARTS

    async def _left_the_screen(self) -> None:
        def is_hidden() -> bool:
            return not (self._painter and self._painter.is_showing())

        def is_decided() -> bool:
            return is_hidden() or bool(self._painter and self._painter.process.poll() is not None)

        await poll_until(is_decided, _ANSWER_SECONDS, _POLL_SECONDS)
        if not is_hidden():
            # The desktop destroys the window of a process that has ended.
            self._drop()
        if dropped := [painter for painter in self._dropped if painter.is_showing()]:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await asyncio.to_thread(self._wait_until_gone, dropped)
            self._dropped = [painter for painter in self._dropped if painter not in dropped]

    def _wait_until_gone(self, painters: list["_Painter"]) -> None:
        for painter in painters:
            painter.process.wait()
        if self._after_kill:
            self._after_kill()


class _Painter:
    """One drawing process. It ends when its input does, and so with Deskhand, however that ends."""

    def __init__(self, module: str, env: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=env,
            **APART,
        )
        assert self.process.stdin
        assert self.process.stdout
        self._orders, self._reports = self.process.stdin, self.process.stdout
        pipes.fail_when_full(self._orders.fileno())
        self._latest_report = b""

    @property
    def has_reported(self) -> bool:
        return bool(self._latest_report)

    def tell(self, order: str) -> bool:
        """Send an order. False if the process has died, or is a pipeful of orders behind."""
        self._read_reports()
        try:
            os.write(self._orders.fileno(), f"{order}\n".encode())
        except OSError:
            return False
        return True

    def is_showing(self) -> bool:
        self._read_reports()
        return self._latest_report == SHOWING

    def is_gone(self) -> bool:
        return self.process.poll() is not None and not self.is_showing()

    def dismiss(self) -> None:
        """Let it end by itself, so that its last observation says that it has left."""
        self._orders.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_ANSWER_SECONDS)

    def kill(self) -> None:
        self.process.kill()
        self._read_reports()
        self._orders.close()
        self._reports.close()

    def _read_reports(self) -> None:
        with contextlib.suppress(EOFError):
            while not self._reports.closed and (reports := pipes.read(self._reports.fileno())):
                self._latest_report = reports[-1:]
