"""A command's hold on its app and on the desktop's input: the mutexes, focus and devices."""

import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Self, TypeVar

from deskhand.drivers.base import Window
from deskhand.drivers.capabilities import Capability, NeedsPermission
from deskhand.drivers.gestures import Gestures
from deskhand.engine import guards, settling
from deskhand.engine.engine import Engine
from deskhand.engine.focus_restore import SavedDesktopState
from deskhand.engine.input_mutex import input_mutex
from deskhand.engine.observer import Observer
from deskhand.engine.routes import Route, Routes
from deskhand.engine.snapshot import Snapshot
from deskhand.engine.window_choice import WindowChoice
from deskhand.errors import NotReady, Refused
from deskhand.keys import Chord, Modifier
from deskhand.settings import InputMode
from deskhand.tree.nodes import State
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until, uncancellable

IDLE_SECONDS = 1.0
"""How long the person must have left the devices alone before Deskhand takes them."""
LONGEST_IDLE_WAIT_SECONDS = 10.0
_IDLE_POLL_SECONDS = 0.05
_WINDOW_MENU = Chord("space", (Modifier.ALT,))
# How long the person is waited for where there is another way.
_SHORT_IDLE_WAIT_SECONDS = 1.5
_T = TypeVar("_T")


class InputLease:
    """All input passes through one of these, which takes only what is needed and gives it back.

    The app's mutex is held from the start, and the input mutex from the first input. A parameter
    called `need` says why the foreground is needed, in case it has to be refused.
    """

    def __init__(
        self, engine: Engine, observer: Observer, routes: Routes, choice: WindowChoice | None
    ) -> None:
        self.route = Route.ACCESSIBILITY
        """The most intrusive route so far."""
        self._engine = engine
        self._driver = engine.driver
        self._observer = observer
        self._routes = routes
        self._choice = choice
        self._opened_at = 0.0
        self._settings = routes.settings
        self._held = contextlib.AsyncExitStack()
        self._saved: SavedDesktopState | None = None
        self.has_sent = False
        """Whether the app has been sent any input, in preparing too."""
        self._has_input_mutex = self._keeps_pointer = False

    async def __aenter__(self) -> Self:
        try:
            await self.open()
        except BaseException:
            await self.release()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.release()

    async def open(self) -> None:
        """Take the app's mutex, and note how the person has left the desktop."""
        await self._held.enter_async_context(self._observer.mutex)
        self._held.callback(setattr, self._observer.noise, "is_acting", False)
        self._held.enter_context(self._observer.with_pixels())
        await self._engine.stop_watching(self._observer.app.pid)
        self._observer.choose(self._choice)
        self._observer.is_current, self._opened_at = False, time.monotonic()
        if self._settings.input is not InputMode.TAKEOVER:
            await self._held.enter_async_context(self._driver.activity.watching())
            self._saved = await self._engine.save_desktop_state(self._observer.app)

    async def release(self) -> None:
        """Give the desktop back, and let go of both mutexes. It may be opened again."""
        await uncancellable(self._release())

    async def acquire(self) -> None:
        """Take the input mutex, and raise if input is not allowed just now."""
        await self._take_input_mutex()
        self._check_guards()

    async def write(self, write: Callable[[], Awaitable[_T]]) -> _T:
        """Make a write by the accessibility route, and give the driver's answer."""
        if self._observer.access.quirks.writes_take_focus and (window := self._latest.window):
            await self.bring_forward(window, "This app comes to the front when it is written to")
        await self.acquire()
        self._note_input()
        return await write()

    async def ask_desktop(self, ask: Callable[[], Awaitable[None]]) -> None:
        """Make a request about a window, which takes neither the pointer nor the keyboard."""
        await self.acquire()
        self._note_input()
        self._note_route(Route.WINDOW)
        await ask()

    async def gestures(self, window: Window | None, route: Route, need: str) -> Gestures:
        """The pointer and keyboard for a window, which has the focus when this returns."""
        if not window:
            raise NotReady(f"{quoted(self._observer.app.name)} has no window on this screen.")
        if window.minimized:
            raise NotReady(f"{quoted(window.title)} is minimized. Restore or raise it first.")
        addressed = route is Route.WINDOW
        if addressed:
            await self.acquire()
            await self.give_focus(window, need)
            self._note_route(Route.WINDOW)
        else:
            await self.bring_forward(window, need)
        quirks = self._observer.access.quirks
        devices = await self._driver.input.devices(window, quirks, addressed=addressed)
        return Gestures(devices, self._before_each_event)

    async def keyboard(self, chord: Chord | None = None) -> Gestures:
        """Gestures for text and plain keys, or for `chord`, in the window that takes the keys."""
        route, need = self._routes.keys, "This app takes keys only from the real keyboard"
        if chord and self._routes.needs_front(chord):
            route, need = Route.FOREGROUND, "This app takes shortcuts only while it is in front"
        if chord and route is Route.WINDOW and await self._is_desktops(chord):
            if chord == _WINDOW_MENU:
                raise Refused(
                    f"{chord} opens the window manager's menu, which Deskhand can neither read nor "
                    "send keys to. Nothing was sent."
                )
            route, need = Route.FOREGROUND, f"The desktop takes {chord} only from the real keyboard"
        if route is Route.FOREGROUND:
            self._engine.require(Capability.KEYBOARD)
        return await self.gestures(self._latest.window, route, need)

    async def is_active(self, window: Window | None) -> bool:
        """Whether a window has the real focus."""
        return bool(window and (await self._driver.input.arrangement()).active == window.handle)

    async def can_use(self, window: Window | None, route: Route, *, freely: bool = False) -> bool:
        """Whether gestures on a route can be had soon, for a command that has another way.

        They are had `freely` if that takes nothing from a person, and brings no window forward.
        """
        if not window or window.minimized:
            return False
        if route is Route.WINDOW and await self._can_lend_focus(window):
            return True
        needs = {Capability.KEYBOARD, Capability.POINTER}
        if not await self.is_active(window):
            if freely:
                return False
            needs.add(Capability.ACTIVATION)
        needs |= {Capability.IDLE} if self._saved else set()
        if self._settings.input is InputMode.BACKGROUND or needs & self._driver.unsupported.keys():
            return False
        if isinstance(self._driver, NeedsPermission):
            if freely:
                return False
            try:
                await self._driver.request_permission(Capability.KEYBOARD)
            except Refused:
                return False
        if not self._saved or self._saved.took_foreground:
            return True
        return not freely and await self._becomes_idle(_SHORT_IDLE_WAIT_SECONDS)

    async def give_focus(self, window: Window | None, need: str) -> None:
        """Have the app treat this window as the one with the keyboard."""
        if window and not await self._lend_focus(window):
            await self.bring_forward(window, need)

    async def bring_forward(self, window: Window, need: str) -> None:
        """Give a window the real focus, once the person has paused."""
        if self._settings.input is InputMode.BACKGROUND:
            raise Refused(
                f"{need}, which --input background forbids. Set a value or use a named action "
                "instead, or ask the person to allow --input polite."
            )
        if isinstance(self._driver, NeedsPermission):
            # This comes first, or the person's answer would count as an interruption.
            await self._driver.request_permission(Capability.KEYBOARD)
        if self._saved and not self._saved.took_foreground:
            self._engine.require(Capability.IDLE, "Ask the person to allow --input takeover.")
            await self._wait_for_idle(need)
        await self.acquire()
        guards.check_no_prompt(self._settings.guards, await self._engine.apps(unmanaged=True))
        if self._saved:
            await self._saved.note_foreground()
        was_active = (await self._driver.input.arrangement()).active == window.handle
        # Raising a window would close its open menu, which is on top already.
        if not (window.popup or window.is_tray_icon or (was_active and self._latest.popups)):
            await self._change_focus(self._driver.input.activate, window, is_felt=not was_active)
        self._note_route(Route.FOREGROUND)

    async def before_menu(self, window: Window | None) -> None:
        """Get ready to open a menu, which grabs the keyboard and may need an active window."""
        is_first, unsupported = not self._latest.popups, self._driver.unsupported
        if self._saved and is_first and Capability.IDLE not in unsupported:
            await self._wait_for_idle("An open menu takes over the keyboard")
        if not window:
            return
        if self._observer.access.quirks.shortcuts_need_front and is_first:
            await self.bring_forward(window, "This app opens its menus only while it is in front")
        elif Capability.WINDOW_INPUT in unsupported:
            await self.give_focus(window, "A menu opens only in the active window")
        else:
            await self._lend_focus(window)

    def keep_focus(self) -> None:
        """Leave the focus and the stacking as they are now, because the caller asked for them."""
        self._saved = None

    def keep_pointer(self) -> None:
        """Leave the pointer where it is until the next command, or a hover would end."""
        self._keeps_pointer = True

    async def return_stolen_focus(self) -> None:
        """Give back at once the focus that a dialog took during a command in the background."""
        if self._saved and not self._saved.took_foreground and not self._latest.popups:
            await self._restore(self._saved)

    @property
    def _latest(self) -> Snapshot:
        assert self._observer.latest
        return self._observer.latest

    async def _is_desktops(self, chord: Chord) -> bool:
        """Whether the window manager, and not the app, would get a person's press of a chord."""
        if self._routes.is_window_managers(chord):
            return True
        if not (window := self._latest.window):
            return False
        quirks = self._observer.access.quirks
        devices = await self._driver.input.devices(window, quirks, addressed=True)
        return await devices.is_reserved(chord)

    async def _can_lend_focus(self, window: Window) -> bool:
        active, latest = (await self._driver.input.arrangement()).active, self._latest
        if window.popup or latest.popups or active == window.handle:
            return True
        # An app that has the real focus in one window cannot be told that another has it.
        return self._routes.keys is Route.WINDOW and all(w.handle != active for w in latest.windows)

    async def _lend_focus(self, window: Window) -> bool:
        """Give a window the focus without taking the person's. Says whether that could be done."""
        latest = self._latest
        if window.popup or latest.popups or await self.is_active(window):
            return True
        if not await self._can_lend_focus(window):
            return False
        await self.acquire()
        is_felt = window.handle not in {top.window for top in latest.tree.having(State.ACTIVE)}
        await self._change_focus(self._driver.input.lend_focus, window, is_felt=is_felt)
        return True

    async def _change_focus(
        self, change: Callable[[Window], Awaitable[None]], window: Window, *, is_felt: bool
    ) -> None:
        """Make a change of focus and, if it is one for the app, let the app answer it."""
        if not is_felt:
            await change(window)
            return
        # What the app has changed by itself so far is learnt as such, and what follows is not.
        await settling.current_snapshot(self._observer)
        self._observer.note_input()
        await change(window)
        await settling.current_snapshot(self._observer)

    async def _becomes_idle(self, seconds: float) -> bool:
        async def is_idle() -> bool:
            return await self._driver.activity.idle_seconds() >= IDLE_SECONDS

        if await is_idle():
            return True
        self._observer.is_current = False
        return await poll_until(is_idle, seconds, _IDLE_POLL_SECONDS)

    async def _wait_for_idle(self, need: str) -> None:
        if not await self._becomes_idle(LONGEST_IDLE_WAIT_SECONDS):
            raise Refused(
                f"{need}, and the person has kept using the desktop for "
                f"{LONGEST_IDLE_WAIT_SECONDS:g} s. Nothing was sent. Try again later, or set a "
                "value or use a named action instead."
            )

    async def _take_input_mutex(self) -> None:
        if not self._has_input_mutex:
            if await self._held.enter_async_context(input_mutex(self._engine.desktop)):
                self._observer.is_current = False
            self._has_input_mutex = True

    async def _restore(self, saved: SavedDesktopState) -> None:
        if await saved.needs_restoring():
            await self._take_input_mutex()
            await saved.restore()

    async def _release(self) -> None:
        saved, self._saved = self._saved, None
        try:
            if self.has_sent and (not saved or await saved.is_undisturbed()):
                self._engine.copies.note_command(self._observer.app.pid, self._opened_at)
            if not saved:
                return
            windows = await self._driver.screen.windows(saved.pid)
            if self._keeps_pointer or any(window.popup for window in windows):
                self._engine.restore_later(saved)
            else:
                await self._restore(saved)
            if Capability.IDLE not in self._driver.unsupported:
                await self._engine.watch_for_dialogs(self._observer)
        finally:
            self._has_input_mutex = False
            await self._held.aclose()

    def _note_input(self) -> None:
        self.has_sent = True
        self._observer.note_input()

    def _note_route(self, route: Route) -> None:
        self.route = max(self.route, route, key=list(Route).index)

    def _check_guards(self) -> None:
        if reason := self._engine.why_no_input(self._settings.guards):
            raise Refused(f"The action stopped part way. {reason}" if self.has_sent else reason)

    async def _before_each_event(self) -> None:
        self._check_guards()
        if self._saved and self.route is Route.FOREGROUND:
            if not await self._saved.is_undisturbed():
                raise Refused(
                    "The person began to use the pointer or keyboard, so the action stopped part "
                    "way. Read the state before you try again."
                )
        self._note_input()
