"""The driver for an X11 desktop."""

import asyncio
import contextlib
from collections.abc import Mapping

from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.driver import LinuxDriver
from deskhand.drivers.linux.x11.clipboard import X11Clipboard
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.context import X11Context
from deskhand.drivers.linux.x11.input import X11Input
from deskhand.drivers.linux.x11.overlay import X11Overlay
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.window_manager import X11WindowManager
from deskhand.errors import NoDesktop


class X11Driver(LinuxDriver):
    def __init__(self, env: Mapping[str, str], x: XConnection) -> None:
        super().__init__(env)
        self._x, context = x, X11Context(x, self._watchdog)
        self.name = f"X11 {env.get('DISPLAY', '')}"
        self.unsupported: Mapping[Capability, str] = {}
        self.screen = X11Screen(x, context.windows)
        self.input = X11Input(context)
        self.activity = context.activity
        self.window_manager, self.clipboard = X11WindowManager(x), X11Clipboard(env, context)
        self.cursor = cursor = X11Overlay(env)
        self.accessibility = AtspiBus(
            env, self.screen.windows, self._watchdog, advertised=self._advertised_bus
        )
        self._parts.callback(x.close)
        self._parts.push_async_callback(asyncio.to_thread, cursor.close)
        self._parts.callback(self.accessibility.close)
        self._parts.push_async_callback(self._recall_focus)

    @property
    def is_connected(self) -> bool:
        return self._x.is_open

    async def _recall_focus(self) -> None:
        with contextlib.suppress(NoDesktop):
            await self.input.recall_all_focus()

    async def _advertised_bus(self) -> str:
        address: bytes = await self._x.one(self._x.ask_property(self._x.root, "AT_SPI_BUS"))
        return address.decode()
