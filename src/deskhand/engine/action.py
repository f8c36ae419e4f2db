"""One action from start to end: its route, its hands, and the wait for the app to settle."""

import contextlib
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace

from deskhand import runtime
from deskhand.drivers.base import Controls, Quirks, Window
from deskhand.drivers.capabilities import Capability, NeedsPermission
from deskhand.drivers.gestures import Gestures
from deskhand.engine import courtesy, guards, settling
from deskhand.engine.consent import Consent
from deskhand.engine.effects import STEADY_SECONDS, Effect, Outcome, Route, describe
from deskhand.engine.engine import Engine
from deskhand.engine.input_lock import input_lock
from deskhand.engine.observer import Observer
from deskhand.engine.screenshot import Screenshot, to_screen
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, NotReady, NotResponding, OutcomeUnknown, Refused
from deskhand.keys import Chord
from deskhand.settings import InputMode, Settings
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import quoted

Expectation = Callable[[Snapshot], Awaitable[str | None]]
"""Says in a few words that the intended state has come about, or None while it has not."""

_SILENCE = "it was sent, but nothing visible followed; check the state before you repeat it"


def why_no_input(engine: Engine, settings: Settings) -> str:
    if settings.guards.read_only:
        return "This server is read-only, so it sends no input. Ask the person if you need to act."
    if runtime.is_paused(engine.folder):
        return "The person has paused all agents. Wait for them to resume; do not work round it."
    return ""


def _usable(quirks: Quirks, engine: Engine, settings: Settings) -> Quirks:
    """The app's quirks, less the routes that this desktop or input mode does not use."""
    if Capability.WINDOW_INPUT in engine.driver.unsupported:
        return replace(quirks, window_keys=False, window_clicks=False, window_wheel=False)
    if quirks.keys_on_request and settings.input is not InputMode.BACKGROUND:
        return replace(quirks, window_keys=False)
    return quirks


class Action:
    first: Snapshot
    """The reading from before anything was done."""
    now: Snapshot
    """The latest reading."""
    baseline: Snapshot
    """The reading that the effect is measured from."""

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        observer: Observer,
        shown: Screenshot | None,
        consent: Consent,
    ) -> None:
        self.consent = consent
        self.aimed_at: Window | None = None
        """The window that a point is meant for, where it is not the one that takes the keys."""
        self.engine = engine
        self.settings = settings
        self.observer = observer
        self.quirks = _usable(observer.access.quirks, engine, settings)
        self.keeps_pointer = False
        """Set by a hover, which would end if the pointer were given back."""
        self.reads_back = False
        """Set where the effect is read from the target, so that no exact baseline is needed."""
        self._driver = engine.driver
        self._shown = shown
        self._route: Route | None = None
        self._loan: courtesy.Loan | None = None
        self._stack = contextlib.AsyncExitStack()
        self._has_input = False

    async def run(self, do: Callable[["Action"], Awaitable[Outcome]]) -> Outcome:
        recalled = await self.observer.recall()
        self.now = self.baseline = self.first = recalled or await settling.opened(self.observer)
        self._is_recalled = bool(recalled)
        async with self._stack:
            if self.settings.input is not InputMode.TAKEOVER:
                await self._borrow_desktop()
            self._stack.callback(setattr, self.observer.background, "acting", False)
            try:
                return await do(self)
            except AppGone:
                if not self._route:
                    raise
                detail = f"it was sent, and then {quoted(self.first.app.name)} quit"
                return Outcome(Effect.UNCONFIRMED, self._route, detail, self.first, None)
            except NotResponding as error:
                if not self._route:
                    raise
                raise OutcomeUnknown(f"The action was sent. {error}") from None

    @property
    def controls(self) -> Controls:
        return self.observer.access.controls

    async def sent(self, write: Coroutine[None, None, bool]) -> bool:
        """Make a write by the accessibility route, and say whether the app accepted it."""
        try:
            await self._hold_input()
            await self._begin()
        except BaseException:
            write.close()
            raise
        before, self._route = self._route, self._route or Route.ACCESSIBILITY
        if not (accepted := await write):
            self._route = before
        return accepted

    def show(self, target: Node | Point, *, pulse: bool = False) -> None:
        """Send the agent's cursor there."""
        point = target if isinstance(target, Point) else target.bounds and target.bounds.centre
        window = self.now.window
        if point and self.settings.cursor and window and window.placed:
            self.engine.point_at(point, pulse=pulse)

    def point(self, x: float, y: float) -> Point:
        return to_screen(x, y, self._shown, self.now)

    async def look(self, *, afresh: bool = False) -> Snapshot:
        self.now = await self.observer.look(afresh=afresh)
        if self._is_recalled and not self._route:
            self.baseline = self.first = self.now
            self._is_recalled = False
        return self.now

    async def prepare(self) -> None:
        """Let the app settle after a preparation, whose changes are no effect of the action."""
        await settling.calm(self.observer.access)
        self.baseline = await self.look()

    async def hands(self, window: Window | None, *, addressed: bool, need: str) -> Gestures:
        """Hands for a window: by the window route where the app takes it, else the real ones."""
        if not window:
            raise NotReady(f"{quoted(self.now.app.name)} has no window on this screen.")
        if window.minimized:
            raise NotReady(f"{quoted(window.title)} is minimized. Use its Raise action first.")
        await self._begin()
        if addressed:
            await self._hold_input()
            await self.give_focus(window, need)
            self._used(Route.WINDOW)
        else:
            await self.bring_forward(window, need)
        devices = await self._driver.input.devices(window, self.quirks, addressed=addressed)
        return Gestures(devices, self._check)

    async def keyboard(self, chord: Chord | None = None) -> Gestures:
        """For text and plain keys, or for `chord`."""
        need, addressed = "This app takes keys only from the real keyboard", self.quirks.window_keys
        if chord and self.quirks.shortcuts_need_front and self.quirks.command in chord.modifiers:
            need, addressed = "This app takes shortcuts only while it is in front", False
        if not addressed:
            self.engine.require(Capability.KEYBOARD)
        return await self.hands(self.now.window, addressed=addressed, need=need)

    async def give_focus(self, window: Window, need: str) -> None:
        """Have the app treat this window as the one with the keyboard."""
        if not await self.lend_focus(window):
            await self.bring_forward(window, need)

    async def lend_focus(self, window: Window) -> bool:
        """The same, where it can be done without the real focus. Says whether it could."""
        active = (await self._driver.input.arrangement()).active
        if window.popup or self.now.popups or active == window.handle:
            return True
        # An app that has the real focus in one window cannot be told that another has it.
        if not self.quirks.window_keys or any(w.handle == active for w in self.now.windows):
            return False
        await self._hold_input()
        await self._driver.input.lend_focus(window)
        if window.handle not in {top.window for top in self.now.tree.having(State.ACTIVE)}:
            await self.prepare()
        return True

    async def bring_forward(self, window: Window, need: str) -> None:
        if self.settings.input is InputMode.BACKGROUND:
            raise Refused(
                f"{need}, which --input background forbids. Set a value or use a named action "
                "instead, or ask the person to allow --input polite."
            )
        if isinstance(self._driver, NeedsPermission):
            # This comes first, or the person's answer would count as an interruption.
            await self._driver.request_permission(Capability.KEYBOARD)
        if self._loan and not self._loan.took_foreground:
            self.engine.require(Capability.IDLE, "Ask the person to allow --input takeover.")
            await courtesy.wait_for_idle(self._driver, need)
        await self._hold_input()
        guards.check_no_prompt(self.settings.guards, await self.engine.apps(unmanaged=True))
        if self._loan:
            await self._loan.take_foreground()
        was_active = (await self._driver.input.arrangement()).active == window.handle
        # Raising a window would close its open menu, which is on top already.
        if not (window.popup or (was_active and self.now.popups)):
            await self._driver.input.activate(window)
            if not was_active:
                await self.prepare()
        self._used(Route.FOREGROUND)

    async def raise_for_good(self, window: Window) -> None:
        """Bring a window to the front because the caller asks for it, and leave it there."""
        await self.bring_forward(window, "Raising a window takes the focus")
        self._loan = None

    async def before_menu(self, window: Window | None) -> None:
        """An open menu grabs the keyboard, and some open only in an active window."""
        if self._loan and not self.now.popups and Capability.IDLE not in self._driver.unsupported:
            await courtesy.wait_for_idle(self._driver, "An open menu takes over the keyboard")
        if window and self.quirks.shortcuts_need_front and not self.now.popups:
            await self.bring_forward(window, "This app opens its menus only while it is in front")
        elif window and Capability.WINDOW_INPUT in self._driver.unsupported:
            await self.give_focus(window, "A menu opens only in the active window")
        elif window:
            await self.lend_focus(window)

    async def wait_for(self, expect: Expectation, seconds: float = 0) -> str | None:
        """Read the app each time it settles, until the expectation holds or the time is up."""
        verdict = None
        async for reading in settling.readings(self.observer, seconds):
            self.now = reading
            if self._loan and not self._loan.took_foreground and not self.now.popups:
                await self._loan.give_back()
            if verdict := await expect(self.now):
                break
        return verdict

    async def finish(
        self,
        expect: Expectation | None = None,
        *,
        delay: float = 0,
        also: Callable[[Snapshot], str | None] = lambda _: None,
    ) -> Outcome:
        """Wait for the intended state or, failing that, any change that the action caused.

        `delay` is how long the app takes to begin, and `also` sees effects that are no change.
        """
        background = self.observer.background
        not_before = time.monotonic() + delay

        async def any_change(now: Snapshot) -> str | None:
            evidence = background.weigh(self.baseline.tree, now.tree)
            return describe(evidence.solid or evidence.doubtful) if any(evidence) else also(now)

        async def came_about(now: Snapshot) -> str | None:
            intended = expect and await expect(now)
            if intended or time.monotonic() < not_before:
                return intended
            # The app may have answered with a dialog instead.
            settled = not expect or len(now.windows) != len(self.baseline.windows)
            return await any_change(now) if settled else None

        await self.wait_for(came_about, delay + self.quirks.lag_seconds / 2)
        if intended := expect and await expect(self.now):
            return self.confirmed(intended)
        if self._is_recalled and len(self.now.windows) == len(self.baseline.windows):
            return self.unconfirmed()
        evidence = background.weigh(self.baseline.tree, self.now.tree)
        if not evidence.solid and (lesser := also(self.now)):
            return self.confirmed(lesser)
        if evidence.doubtful and not evidence.solid:
            await self._watch_for_ticking()
            evidence = background.weigh(self.baseline.tree, self.now.tree)
        return self.confirmed(describe(evidence.solid)) if evidence.solid else self.unconfirmed()

    def confirmed(self, detail: str) -> Outcome:
        return self._outcome(Effect.CONFIRMED, detail)

    def unconfirmed(self, detail: str = _SILENCE) -> Outcome:
        return self._outcome(Effect.UNCONFIRMED, detail)

    def _outcome(self, effect: Effect, detail: str) -> Outcome:
        return Outcome(effect, self._route or Route.ACCESSIBILITY, detail, self.first, self.now)

    async def _watch_for_ticking(self) -> None:
        """Only figures moved. A clock's would move again by themselves, and an effect's not."""
        background = self.observer.background
        await self.observer.access.next_event(self.quirks.lag_seconds / 3)
        self.now = await settling.settled(self.observer)
        background.acting = False

        async def decided(now: Snapshot) -> str | None:
            return None if background.weigh(self.baseline.tree, now.tree).doubtful else "decided"

        if not await self.wait_for(decided, STEADY_SECONDS):
            # A slow reading may have begun too early to tell.
            await self.look()

    async def _begin(self) -> None:
        """The last moment before something is sent: what has changed so far is not its doing."""
        if self._is_recalled and not (self.reads_back or self._route):
            await self.look()
        self.observer.background.acting = True

    async def _borrow_desktop(self) -> None:
        await self._stack.enter_async_context(self._driver.activity.watching())
        earlier = self.engine.loan
        if earlier and earlier.pid == self.now.app.pid and await earlier.is_undisturbed():
            self._loan, self.engine.loan = earlier, None
        else:
            await self.engine.give_back()
            self._loan = courtesy.Loan(
                self._driver, self.now.app.pid, await self._driver.input.arrangement()
            )
        self._stack.push_async_callback(self._return_desktop)

    async def _return_desktop(self) -> None:
        loan, self._loan = self._loan, None
        if loan and (
            self.keeps_pointer or any(w.popup for w in await self._driver.screen.windows(loan.pid))
        ):
            self.engine.loan = loan
        elif loan:
            await loan.give_back()

    async def _hold_input(self) -> None:
        if not self._has_input:
            await self._stack.enter_async_context(input_lock(self.engine.folder))
            self._has_input = True
            # The next action may take the desktop only once this one has given it back.
            self._stack.push_async_callback(self._return_desktop)
        self._check_guards()

    def _used(self, route: Route) -> None:
        self._route = max(self._route or route, route, key=list(Route).index)

    def _check_guards(self) -> None:
        if reason := why_no_input(self.engine, self.settings):
            raise Refused(f"The action stopped part way. {reason}" if self._route else reason)

    async def _check(self) -> None:
        self._check_guards()
        if self._loan and self._route is Route.FOREGROUND:
            await self._loan.stop_for_person()
