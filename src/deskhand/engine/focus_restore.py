"""The person's focus, stacking and pointer, saved so that a command can put them back."""

import time
from typing import Self

from deskhand.drivers.base import Arrangement, Driver
from deskhand.engine.foreign_dialogs import windows_with_dialogs


class SavedDesktopState:
    """The desktop as the person left it, from the start of a command on one app."""

    def __init__(self, driver: Driver, pid: int, found: Arrangement) -> None:
        self.pid = pid
        self.took_foreground = False
        self._driver = driver
        self._found = found
        self._since = time.monotonic()

    @classmethod
    async def save(cls, driver: Driver, pid: int) -> Self:
        return cls(driver, pid, await driver.input.arrangement())

    async def is_undisturbed(self) -> bool:
        """Whether the person has touched no device since it was saved."""
        elapsed = time.monotonic() - self._since
        return await self._driver.activity.idle_seconds() >= elapsed

    async def note_foreground(self) -> None:
        """Note that the real devices are about to be used. The person may have moved on by now."""
        if not self.took_foreground:
            if not await self._focus_went_to_app():
                self._found = await self._driver.input.arrangement()
            self.took_foreground, self._since = True, time.monotonic()

    async def needs_restoring(self) -> bool:
        """Whether the command or a dialog of its app took the focus, and the person has not."""
        elapsed = time.monotonic() - self._since
        if await self._driver.activity.seconds_since_click() < elapsed:
            return False
        return self.took_foreground or await self._focus_went_to_app()

    async def restore(self) -> None:
        """Put back what needs it. The caller holds the input mutex."""
        if not await self.needs_restoring():
            return
        found = self._found
        if found.active in await self._windows_of_app():
            found = Arrangement(None, (), found.pointer)
        pointer = self.took_foreground and await self.is_undisturbed()
        await self._driver.input.restore(found, pointer=pointer)

    async def _focus_went_to_app(self) -> bool:
        own, then = await self._windows_of_app(), self._found.active
        if not then or then in own:
            return False
        return (await self._driver.input.arrangement()).active in own

    async def _windows_of_app(self) -> set[int]:
        return {
            window.handle for window in await windows_with_dialogs(self._driver.screen, self.pid)
        }
