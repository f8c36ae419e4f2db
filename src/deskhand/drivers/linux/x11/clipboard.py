"""An X display's clipboard."""

import struct
import time
from collections.abc import Mapping

from xcffib import xfixes

from deskhand.drivers.base import Copy
from deskhand.drivers.linux.clipboard import KeptClipboard
from deskhand.drivers.linux.x11.context import X11Context


class X11Clipboard(KeptClipboard):
    def __init__(self, env: Mapping[str, str], context: X11Context) -> None:
        super().__init__(env, f"{__package__}.clipboard_keeper")
        self._x, self._windows = context.x, context.windows
        self._last: tuple[float, int] | None = None
        """When the clipboard last got an owner, and that owner's window."""
        x, changes = self._x, xfixes.SelectionEventMask.SetSelectionOwner
        x.extension("XFIXES").SelectSelectionInput(x.own_window, x.atoms["CLIPBOARD"], changes)
        x.listeners.append(self._note)

    async def last_copy(self) -> Copy | None:
        await self._x.sync()
        return self._last and Copy(self._last[0], await self._windows.pid(self._last[1]))

    def _note(self, event: bytes) -> None:
        if event[0] == self._x.first_xfixes_event:
            self._last = time.monotonic(), struct.unpack_from("=I", event, 8)[0]
