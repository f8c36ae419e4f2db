"""A person who uses an app with real pointer and key events, while a recorder runs."""

import asyncio
import contextlib
import subprocess
import threading

from deskhand.drivers.choice import open_listener
from deskhand.drivers.input_listener import ButtonPress, WheelStep
from deskhand.engine import Session
from deskhand.engine.settling import wait_until_quiet
from deskhand.errors import AppNotFound
from deskhand.keys import parse_chord
from deskhand.record.recorder import Recorder
from deskhand.record.script import Script
from deskhand.tree.roles import TEXT_ENTRIES
from support.waiting import eventually

STOP_KEY = parse_chord("shift+F8")


async def _usable(session, pid):
    """A form answers before its window is up, and a browser before its page is in the tree."""
    while True:
        with contextlib.suppress(AppNotFound):
            app = await session.find_app(str(pid))
            reading = await session.snapshot(app)
            if reading.window and any(n.role in TEXT_ENTRIES for n in reading.tree.nodes):
                return app
        await asyncio.sleep(0.02)


class Person:
    """Like a real one, they look before they act. In a `rush` the recorder reads nothing."""

    def __init__(self, desktop, pid, expect_key="F8"):
        self._hotkeys = parse_chord(expect_key), STOP_KEY
        self.script = Script()
        self._desktop, self._pid = desktop, pid
        self._presses = 0
        self._rushing = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def __enter__(self):
        self._thread.start()
        self._stack = contextlib.AsyncExitStack()
        try:
            self._do(self._begin())
        except BaseException:
            self._end()
            raise
        self._running = asyncio.run_coroutine_threadsafe(self.recorder.run(id), self._loop)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self.recorder.stop)
        try:
            self._running.result()
        finally:
            self._end()

    def look(self):
        """The app's tree, once the recorder has seen all that was done."""

        async def caught_up():
            return await self.recorder.has_caught_up() and self.recorder.latest.tree

        return self._rushing or eventually(lambda: self._do(caught_up()))

    def find(self, role, name=None):
        def matches():
            nodes = self.look().nodes
            return [n for n in nodes if role in n.role and name in {None, n.name} and n.bounds]

        return eventually(matches)[-1]

    def wait_until_enabled(self, name):
        """The recorder may not read the app again for that, so this does."""

        async def is_enabled():
            async with self._observer.mutex:
                nodes = (await self._observer.snapshot()).tree.nodes
            return any(n.name == name and "disabled" not in n.states for n in nodes)

        self.look()
        eventually(lambda: self._do(is_enabled()))

    def point(self, role, name=None, across=0.5):
        box = self.find(role, name).bounds
        # After a popup, GTK 4 misses a click unless the pointer has moved there as a hand does.
        for short in (2, 0):
            self.xdotool("mousemove", box.x + int(box.width * across) - short, box.centre.y)
            self._do(wait_until_quiet(self._observer))

    def click(self, role, name=None, *, button=1, times=1, across=0.5, elsewhere=False):
        """With `elsewhere`, another app covers the spot."""
        self.point(role, name, across)
        for _ in range(times):
            (self.xdotool if elsewhere else self._with_a_press)("click", button)

    def click_at(self, x, y):
        self.look()
        self.xdotool("mousemove", x, y)
        self._with_a_press("click", 1)

    def drag(self, start, end):
        self.look()
        path = ([a + (b - a) * n // 8 for a, b in zip(start, end, strict=True)] for n in range(9))
        moves = [word for point in path for word in ("mousemove", *point, "sleep", 0.02)]
        self._with_a_press("mousemove", *start, "mousedown", 1)
        self.xdotool(*moves, "mouseup", 1)

    def type(self, text):
        self.look()
        self.xdotool("type", "--delay", 4, "--", text)

    def press(self, *keys):
        self.look()
        self.keys(*keys)

    def keys(self, *keys):
        """With no look first."""
        self.xdotool("key", "--delay", 4, *keys)

    def xdotool(self, *words):
        env = {**self._desktop.env, "LC_ALL": "C.UTF-8"}
        subprocess.run(["xdotool", *map(str, words)], env=env, check=True)

    @contextlib.contextmanager
    def rush(self):
        self._rushing = self.look()
        self._do(self._observer.mutex.acquire())
        try:
            yield
        finally:
            self._rushing = None
            self._loop.call_soon_threadsafe(self._observer.mutex.release)

    def _with_a_press(self, *words):
        """The window manager holds a press back, and can lose one that comes right behind it."""

        async def arrived():
            await self.recorder.has_caught_up()  # Asking takes the new events in
            return self._presses

        before = self._do(arrived())
        self.xdotool(*words)
        eventually(lambda: self._do(arrived()) > before)

    async def _begin(self):
        session = await Session.open(self._desktop.env)
        self._stack.push_async_callback(session.close)
        listener = await open_listener(self._desktop.env, self._hotkeys)
        self._stack.callback(listener.close)
        take = listener.take

        async def counting():
            events = await take()
            self._presses += sum(isinstance(event, ButtonPress | WheelStep) for event in events)
            return events

        listener.take = counting
        app = await _usable(session, self._pid)
        self._observer = await session._engine.observer(app, session.settings.guards)
        self.recorder = Recorder(session, app, listener, STOP_KEY, self.script)
        await self.recorder.begin()

    def _do(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _end(self):
        self._do(self._stack.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
