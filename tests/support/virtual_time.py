"""An event loop whose clock jumps to the next timer, so that no wait takes any time."""

import asyncio
import selectors

_TICK_SECONDS = 1e-5


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    """`time.monotonic` must be patched to `now`. The clock stands still while a thread works."""

    def __init__(self):
        self._now, self._threads = 1000.0, set()
        selector = selectors.DefaultSelector()
        self._select, selector.select = selector.select, self._jump
        super().__init__(selector)

    def now(self):
        return self._now

    def run_in_executor(self, executor, function, *arguments):
        self._threads.add(future := super().run_in_executor(executor, function, *arguments))
        future.add_done_callback(self._threads.discard)
        return future

    def _jump(self, timeout):
        self._now += _TICK_SECONDS
        if self._threads or timeout is None:
            return self._select(timeout)
        if not (ready := self._select(0)):
            self._now += timeout
        return ready
