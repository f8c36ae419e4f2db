"""One app on the accessibility bus: its tree, and the events that say it has changed."""

import asyncio
import contextlib
from collections.abc import Sequence

from dbus_fast import Message

from deskhand.drivers.base import IN_VIEW, Extent, Window
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.controls import AtspiControls
from deskhand.drivers.linux.atspi.duplicate_events import DuplicateEvents
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.reader import RESTLESS_ROLES, TreeReader
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node

# A spinner announces its box with each frame, if any client listens. A real move shows in pixels.
_ANIMATING = {"PropertyChange", "BoundsChanged"}


class AtspiApp:
    """The `AppAccess` of an app on the bus."""

    def __init__(self, connection: AppConnection, popups: Popups) -> None:
        self.connection = connection
        self.quirks = connection.toolkit.quirks
        self.events = self.significant_events = 0
        self._reader = TreeReader(connection, popups)
        self.controls = AtspiControls(connection, self._reader)
        self._duplicates = DuplicateEvents()
        self._has_event = asyncio.Event()
        self._only_animates = False

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        self._only_animates |= not extent.offscreen
        try:
            return await self._reader.read(windows, extent, toolkit_ids=toolkit_ids)
        except BaseException:
            self._only_animates = False
            raise

    def animations(self) -> list[Rect]:
        animated = self._reader.animated() if self._only_animates else []
        return [element.bounds for element in animated if element.bounds]

    async def reread_animations(self, windows: Sequence[Window]) -> Node:
        return await self._reader.reread_animations(windows)

    async def catch_up(self) -> None:
        await self.connection.ping()

    def is_working(self) -> bool:
        return cpu.is_working(self.connection.app.pid)

    async def next_event(self, seconds: float) -> bool:
        self._has_event.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await self._has_event.wait()
        return False

    def note(self, event: Message) -> None:
        """Count an event. Each outdates the tree, but an animation's are not worth waiting out."""
        source = Ref(event.sender or "", event.path or "")
        kinds = self._reader.walker.kinds
        # The cells that a read has borrowed expire some seconds later, which changes nothing.
        if event.body[:1] == ["defunct"]:
            kinds.pop(source, None)
            return
        if self._duplicates.is_repeat(source, event):
            return
        self.events += 1
        if event.member == "StateChanged" and event.body[:2] == ["focused", 1]:
            self._reader.cell_editors.note_focus(source)
            self._reader.toolbar_widgets.note_focus(source)
        if event.member == "StateChanged" and event.body[0] == "showing":
            self._reader.stray_menus.note_showing(source, shows=bool(event.body[1]))
        if event.interface and event.interface.endswith(".Window"):
            self._reader.embedded_dialogs.announce(source)
        if event.member == "PropertyChange" and event.body[0] == "accessible-role":
            kinds.pop(source, None)
        role = kinds[source][0] if source in kinds else ""
        self._only_animates &= role in RESTLESS_ROLES and event.member in _ANIMATING
        if event.member != "BoundsChanged" and role not in RESTLESS_ROLES:
            self.significant_events += 1
            self._has_event.set()
