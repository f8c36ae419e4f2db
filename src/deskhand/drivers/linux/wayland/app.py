"""An app on a compositor whose list of windows is put together from the apps' own."""

from collections.abc import Awaitable, Callable

from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.controls import AtspiControls
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.reader import TreeReader
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_IsPlaced = Callable[[], Awaitable[bool]]
"""Whether all of the app's windows are Wayland's and have a known place."""


class WaylandApp(AtspiApp):
    """Catching up with it also brings the list of windows up to date."""

    def __init__(
        self,
        connection: AppConnection,
        popups: Popups,
        refresh_windows: Callable[[], Awaitable[None]],
        is_placed: _IsPlaced,
    ) -> None:
        super().__init__(connection, popups)
        self._refresh_windows = refresh_windows
        self.controls = _Controls(connection, self._reader, is_placed)

    async def catch_up(self) -> None:
        await super().catch_up()
        await self._refresh_windows()


class _Controls(AtspiControls):
    def __init__(self, connection: AppConnection, reader: TreeReader, is_placed: _IsPlaced) -> None:
        super().__init__(connection, reader)
        self._is_placed = is_placed

    async def press(self, node: Node) -> bool:
        # A compositor such as Mutter shows a menu only in answer to a real click or key, so one
        # that can be clicked is not pressed. Chromium's menus ask for no grab.
        is_menu = node.role is Role.MENU_ITEM and State.EXPANDABLE in node.states
        opens_menu = (
            is_menu or node.role is Role.COMBO_BOX
        ) and not self._connection.toolkit.draws_own_popups
        if opens_menu and await self._is_placed():
            return False
        return await super().press(node)
