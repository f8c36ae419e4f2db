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

    def __init__(self, driver: Driver, pid: int) -> None:
        self.pid = pid
        self.took_foreground = False
        self._driver = driver
        self._found = driver.input.arrangement()
        self._since = time.monotonic()

    @property
    def is_undisturbed(self) -> bool:
        return self._driver.input.idle_seconds() >= time.monotonic() - self._since

    def take_foreground(self) -> None:
        if not self.took_foreground:
            if not self._focus_went_to_app():
                self._found = self._driver.input.arrangement()
            self.took_foreground, self._since = True, time.monotonic()

    def stop_for_person(self) -> None:
        if not self.is_undisturbed:
            raise Refused(
                "The person began to use the pointer or keyboard, so the action stopped part way. "
                "Read the state before you try again."
            )

    async def give_back(self) -> None:
        """Also undoes the app's own doing: a dialog that it opens takes the focus."""
        devices = self._driver.input
        chose_a_window = devices.seconds_since_click() < time.monotonic() - self._since
        if chose_a_window or not (self.took_foreground or self._focus_went_to_app()):
            return
        found = self._found
        if found.active in self._windows_of_app():
            found = Arrangement(None, (), found.pointer)
        await devices.restore(found, pointer=self.took_foreground and self.is_undisturbed)

    def _focus_went_to_app(self) -> bool:
        own, then = self._windows_of_app(), self._found.active
        return bool(then) and then not in own and self._driver.input.arrangement().active in own

    def _windows_of_app(self) -> set[int]:
        return {window.handle for window in self._driver.screen.windows(self.pid)}


async def wait_for_idle(driver: Driver, need: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (idle := driver.input.idle_seconds()) < IDLE_SECONDS:
        if time.monotonic() >= deadline:
            raise Refused(
                f"{need}, and the person has kept using the desktop for {PATIENCE_SECONDS:g} s. "
                "Nothing was sent. Try again later, or set a value or use a named action instead."
            )
        await asyncio.sleep(max(IDLE_SECONDS - idle, _POLL_SECONDS))
