"""Shares the desktop with a person: waits for them, stops for them, and gives back what it took."""

import asyncio
import time

from deskhand.drivers.base import Arrangement, Driver
from deskhand.errors import Refused

IDLE_SECONDS = 1.0
PATIENCE_SECONDS = 10.0
_POLL_SECONDS = 0.05


class Loan:
    """The desktop as the person left it, from the start of an action until it is given back."""

    def __init__(self, driver: Driver, pid: int, found: Arrangement) -> None:
        self.pid = pid
        self.took_foreground = False
        self._driver = driver
        self._found = found
        self._since = time.monotonic()

    async def is_undisturbed(self) -> bool:
        watched = time.monotonic() - self._since
        return await self._driver.activity.idle_seconds() >= watched

    async def take_foreground(self) -> None:
        if not self.took_foreground:
            if not await self._focus_went_to_app():
                self._found = await self._driver.input.arrangement()
            self.took_foreground, self._since = True, time.monotonic()

    async def stop_for_person(self) -> None:
        if not await self.is_undisturbed():
            raise Refused(
                "The person began to use the pointer or keyboard, so the action stopped part way. "
                "Read the state before you try again."
            )

    async def give_back(self) -> None:
        """Also undoes the app's own doing: a dialog that it opens takes the focus."""
        devices = self._driver.input
        chose_a_window = (
            await self._driver.activity.seconds_since_click() < time.monotonic() - self._since
        )
        if chose_a_window or not (self.took_foreground or await self._focus_went_to_app()):
            return
        found = self._found
        if found.active in await self._windows_of_app():
            found = Arrangement(None, (), found.pointer)
        await devices.restore(found, pointer=self.took_foreground and await self.is_undisturbed())

    async def _focus_went_to_app(self) -> bool:
        own, then = await self._windows_of_app(), self._found.active
        return (
            bool(then)
            and then not in own
            and (await self._driver.input.arrangement()).active in own
        )

    async def _windows_of_app(self) -> set[int]:
        return {window.handle for window in await self._driver.screen.windows(self.pid)}


async def wait_for_idle(driver: Driver, need: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (idle := await driver.activity.idle_seconds()) < IDLE_SECONDS:
        if time.monotonic() >= deadline:
            raise Refused(
                f"{need}, and the person has kept using the desktop for {PATIENCE_SECONDS:g} s. "
                "Nothing was sent. Try again later, or set a value or use a named action instead."
            )
        await asyncio.sleep(max(IDLE_SECONDS - idle, _POLL_SECONDS))
