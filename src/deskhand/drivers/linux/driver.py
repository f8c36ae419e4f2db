"""What the drivers for every Linux desktop have in common."""

import contextlib
from collections.abc import Mapping, Sequence

from deskhand.drivers.base import AppUse, Clipboard, Cursor, NoCursor, WindowManager
from deskhand.drivers.capabilities import Finding
from deskhand.drivers.linux import input_method
from deskhand.drivers.linux.watchdog import Watchdog

NO_TREE_ADVICE = (
    "To turn the tree on, restart Chromium or an Electron app with ACCESSIBILITY_ENABLED=1 "
    "and --force-renderer-accessibility, or a Qt app with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1. "
    "On Wayland a Qt 5 app may also need QT_QPA_PLATFORM=xcb."
)


class LinuxDriver:
    """The base of a Linux driver: a watchdog, the usual answers, and the closing of its parts."""

    no_tree_advice = NO_TREE_ADVICE

    def __init__(self, env: Mapping[str, str]) -> None:
        self.cursor: Cursor = NoCursor()
        self.window_manager: WindowManager | None = None
        self.clipboard: Clipboard | None = None
        self._desktop = env
        self._watchdog = Watchdog(env)
        self._parts = contextlib.AsyncExitStack()
        """What `close` closes, the last first."""
        self._parts.push_async_callback(self._watchdog.close)

    async def findings(self) -> Sequence[Finding]:
        return []

    async def recent_apps(self) -> Sequence[AppUse]:
        return []

    async def is_composing(self) -> bool:
        return await input_method.is_composing(self._desktop)

    async def close(self) -> None:
        await self._parts.aclose()
