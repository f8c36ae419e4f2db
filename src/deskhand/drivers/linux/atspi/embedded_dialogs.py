"""Finds GTK's dialogs in a browser, which announces them but leaves them out of its windows."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.toolkits import GTK3
from deskhand.drivers.linux.atspi.walk import Walker

_MOST_REMEMBERED = 32


class EmbeddedDialogs:
    """The windows that a browser has announced by events."""

    def __init__(self, connection: AppConnection, walker: Walker) -> None:
        self._connection = connection
        self._walker = walker
        self._host = connection.toolkit
        self._announced: list[Ref] = []

    def announce(self, window: Ref) -> None:
        if self._host.hosts_gtk_dialogs:
            others = [ref for ref in self._announced if ref != window]
            self._announced = [*others, window][-_MOST_REMEMBERED:]

    async def top_levels(self) -> list[AtspiElement]:
        """The app's windows. While a modal GTK dialog blocks the rest, the app is read as GTK 3."""
        listed = await self._walker.listed_windows()
        unlisted = [ref for ref in self._announced if ref not in listed]
        tops = await self._walker.top_levels([*listed, *unlisted])
        has_dialog = any("modal" in top.states and top.ref in unlisted for top in tops)
        self._connection.toolkit = GTK3 if has_dialog else self._host
        tops = [top for top in tops if has_dialog or top.ref in listed]
        for top in tops:
            top.clip = None if self._connection.toolkit.overflows else top.extents
        return tops
