"""An app with no accessibility tree: only its windows can be read, and nothing can be written."""

import asyncio
from collections.abc import Sequence

from deskhand.drivers.base import IN_VIEW, App, Controls, Extent, Quirks, Window
from deskhand.errors import Refused
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted


def bare_window(window: Window) -> Node:
    """The node of a window that has no tree."""
    states_held = {
        State.NO_TREE: True,
        State.MODAL: window.modal,
        State.MINIMIZED: window.minimized,
    }
    return Node(
        f"window {window.handle}",
        Role.WINDOW,
        window.title,
        states=frozenset(state for state, holds in states_held.items() if holds),
        bounds=window.bounds,
        window=window.handle,
    )


class BareAccess:
    """The `AppAccess` of an app with no tree."""

    events = significant_events = 0

    def __init__(self, app: App, quirks: Quirks | None = None) -> None:
        self.quirks = quirks or Quirks()
        self._app = app

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        children = tuple(bare_window(window) for window in windows if not window.popup)
        return Node("", Role.APPLICATION, self._app.name, children=children)

    async def catch_up(self) -> None:
        """Do nothing: it has no events to wait for."""

    async def next_event(self, seconds: float) -> bool:
        await asyncio.sleep(seconds)
        return False

    def is_working(self) -> bool:
        return False

    @property
    def controls(self) -> Controls:
        raise Refused(
            f"{quoted(self._app.name)} has no accessibility tree. Use coordinates and keys."
        )
