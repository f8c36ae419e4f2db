"""Gives the person their focus back from a dialog that opens after the command that caused it."""

import asyncio
import contextlib
import time
from collections.abc import Mapping

from deskhand.drivers.base import AppAccess, Arrangement, Driver, Window
from deskhand.engine.foreign_dialogs import windows_with_dialogs
from deskhand.engine.input_mutex import input_mutex
from deskhand.errors import DeskhandError

# Windows are looked at this often after the app has announced something, and otherwise seldom.
_ALERT_POLL_SECONDS, _ALERT_SECONDS, _CALM_POLL_SECONDS = 0.01, 1.0, 0.5
_LATE_POLL_SECONDS = 0.08
# A window that has been there for this long gets the focus only if somebody gives it that.
_OPENING_SECONDS = 1.0
# Later than this, a new window that is not modal is likelier to be one that the person asked for.
_LATEST_WINDOW_SECONDS = 30.0


class LateDialogs:
    """Watches one app for as long as the person works in another, and no command is running."""

    def __init__(
        self, driver: Driver, desktop: Mapping[str, str], access: AppAccess, pid: int
    ) -> None:
        self._driver = driver
        self._desktop = desktop
        self._access = access
        self._pid = pid
        self._first_seen: dict[int, float] = {}
        self._began = time.monotonic()
        self._events, self._alert_until = access.significant_events, self._began + _ALERT_SECONDS
        self._task = asyncio.create_task(self._watch_quietly())

    def cancel(self) -> None:
        self._task.cancel()

    async def stop(self) -> None:
        self.cancel()
        await asyncio.wait([self._task])

    async def _watch_quietly(self) -> None:
        """An app or a desktop that has gone has no more dialogs."""
        with contextlib.suppress(DeskhandError):
            async with self._driver.activity.watching():
                await self._watch()

    async def _watch(self) -> None:
        windows = await windows_with_dialogs(self._driver.screen, self._pid)
        self._first_seen = dict.fromkeys((window.handle for window in windows), 0.0)
        persons: Arrangement | None = None
        while True:
            now = await self._driver.input.arrangement()
            if not (own := await self._own_windows()):
                return
            if now.active not in own:
                persons = now if now.active else persons
            elif not persons or await self._was_chosen(own[now.active]):
                return
            else:
                async with input_mutex(self._desktop):
                    await self._driver.input.restore(persons, pointer=False)
                # If the person goes to it now, they have chosen it.
                self._first_seen[own[now.active].handle] = 0.0
            await self._pause()

    async def _pause(self) -> None:
        """Wait for the next look, which comes sooner once the app has announced something."""
        if time.monotonic() < self._alert_until:
            is_early = time.monotonic() - self._began < _LATEST_WINDOW_SECONDS
            await asyncio.sleep(_ALERT_POLL_SECONDS if is_early else _LATE_POLL_SECONDS)
        else:
            await self._access.next_event(_CALM_POLL_SECONDS)
        if self._access.significant_events != self._events:
            self._events = self._access.significant_events
            self._alert_until = time.monotonic() + _ALERT_SECONDS

    async def _own_windows(self) -> dict[int | None, Window]:
        now, windows = time.monotonic(), await windows_with_dialogs(self._driver.screen, self._pid)
        self._first_seen = {w.handle: self._first_seen.get(w.handle, now) for w in windows}
        return {window.handle: window for window in windows}

    async def _was_chosen(self, window: Window) -> bool:
        now = time.monotonic()
        seconds_open = now - self._first_seen[window.handle]
        is_unrelated = now - self._began > _LATEST_WINDOW_SECONDS and not window.modal
        if seconds_open > _OPENING_SECONDS or is_unrelated:
            return True
        return await self._driver.activity.seconds_since_click() < seconds_open + _CALM_POLL_SECONDS
