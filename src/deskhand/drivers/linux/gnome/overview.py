"""Brings a window to the front as a keyboard user would: by its preview in GNOME's overview.

GNOME lets no program do that directly, and answers an app that raises itself with a notification.
"""

import contextlib
from collections.abc import Awaitable, Callable, Mapping

from dbus_fast import Variant

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.connection import DbusConnection, MethodCall
from deskhand.drivers.linux.gnome.shell import Actor, Shell
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.waiting import poll_until

_SHELL = "org.gnome.Shell"
_PROPERTIES = (_SHELL, "/org/gnome/Shell", "org.freedesktop.DBus.Properties")
_SHELL_SECONDS = 5.0
# Each look-alike that is tried is one more window raised for nothing.
_MOST_TRIES = 6


class Overview:
    """GNOME's overview as an `Activator`."""

    def __init__(
        self, env: Mapping[str, str], shell: Shell, windows: WindowList, remote: RemoteDesktop
    ) -> None:
        self._windows = windows
        self._address = env.get("DBUS_SESSION_BUS_ADDRESS", "")
        self._shell = shell
        self._remote = remote

    async def activate(self, window: Window, has_worked: Callable[[], Awaitable[bool]]) -> bool:
        shell = self._shell
        await shell.connect()
        if not (shell.is_answering and self._remote.is_shared):
            return False
        if await shell.is_prompting():
            raise Refused(
                "The screen is locked, or GNOME is showing a menu or a prompt of its own, so "
                "nothing was sent. Try again once the person has dealt with that."
            )
        siblings = [other.title for other in await self._windows.windows(window.pid)]
        # A preview has only its title and shape to go by, so each that fits is tried.
        for attempt in range(_MOST_TRIES):
            try:
                await self._show(True)
                previews = await _previews_at_rest(shell, window, siblings)
                if attempt >= len(previews):
                    return False
                await self._press(shell, previews[attempt])
                await poll_until(lambda: _is_free(shell), _SHELL_SECONDS)
            finally:
                await self._show(False)
            if await has_worked():
                return True
        return False

    async def _press(self, shell: Shell, preview: Actor) -> None:
        async def takes_focus() -> bool:
            await shell.ask([preview.ref.call("Component", "GrabFocus")])
            return await shell.is_focused(preview.ref)

        async def check() -> None:
            if not await poll_until(takes_focus, _SHELL_SECONDS):
                raise Refused("GNOME's overview closed, so the window was not brought forward.")

        if stroke := (await self._remote.layouts()).stroke(Chord("Return")):
            await self._remote.strike(stroke, check)

    async def _show(self, shown: bool) -> None:
        with (
            contextlib.suppress(OSError),
            contextlib.closing(await DbusConnection.open(self._address)) as bus,
        ):
            await bus.hello()
            setting = (_SHELL, "OverviewActive", Variant("b", shown))
            await bus.call(MethodCall(*_PROPERTIES, "Set", "ssv", setting))


async def _is_free(shell: Shell) -> bool:
    return (await shell.stack()).is_free


async def _previews_at_rest(shell: Shell, window: Window, siblings: list[str]) -> list[Actor]:
    """The window's previews once the animation is over, when each is in the same place again."""
    latest: list[Actor] = []

    async def are_at_rest() -> bool:
        nonlocal latest
        before, latest = latest, await _previews(shell, window, [window.title])
        # A modal dialog may be shown only as a part of its parent, and come forward with that.
        latest = latest or await _previews(shell, window, siblings)
        return bool(latest) and [p.rect for p in before] == [p.rect for p in latest]

    await poll_until(are_at_rest, _SHELL_SECONDS)
    return latest


async def _previews(shell: Shell, window: Window, wanted: list[str]) -> list[Actor]:
    """The previews with one of some titles, the nearest to a window in shape first."""
    found = []
    for button in await shell.search(lambda actor: actor.role.endswith("button")):
        # A preview holds the window's picture, its title, an icon and a button that closes it.
        parts = await shell.read(button.children)
        titles = [part.ref.get("Accessible", "Name") for part in parts if part.role == "label"]
        if button.rect.area and any(part.role.endswith("button") for part in parts):
            if any(title in wanted for title in await shell.ask(titles)):
                found.append(button)
    shape = window.frame.width / window.frame.height
    return sorted(found, key=lambda p: (abs(p.rect.width / p.rect.height - shape), p.rect))
