"""Reads the app whenever it may have changed, and hands the person's gestures to the scribe."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Sequence

from deskhand.drivers.base import App, Window
from deskhand.drivers.witness import Deed, Hotkey, Key, Press, Witness
from deskhand.engine.session import Session
from deskhand.errors import AppGone, DeskhandError, NotReady, NotResponding
from deskhand.keys import Chord
from deskhand.record.drafts import moves, writes
from deskhand.record.gestures import Click, ending, gestures
from deskhand.record.scribe import Scribe
from deskhand.record.script import Line, Script
from deskhand.record.sights import Sight, Timeline, keep_secret
from deskhand.tree.nodes import State, Tree
from deskhand.tree.roles import TEXT_ENTRIES
from deskhand.tree.text import quoted

_POLL_SECONDS = 0.01
# Toolkits forget some events, so the app is read this often while the pointer moves over it.
_REFRESH_SECONDS = 0.5
# A second click may still make a double click of the first.
_DOUBLE_CLICK_SECONDS = 0.45
# An app may close one window before it opens the next.
_WINDOWLESS_SECONDS = 1.5
_KEPT_SECONDS = 3.0


class Recorder:
    def __init__(
        self, session: Session, app: App, witness: Witness, stop_key: Chord, script: Script
    ) -> None:
        self._session = session
        self._app = app
        self._witness = witness
        self._stop_key = stop_key
        self._script = script
        self._deeds: list[Deed] = []
        self._stirred = self._last_deed = self._last_command = -math.inf
        self._seen = (0, 0, 0)
        self._secret_keys: set[str] = set()
        self._is_stopped = self._is_over = False

    async def begin(self) -> None:
        async with self._session.observing(self._app) as observer:
            self._access = observer.access
        if not (windows := self._windows()):
            raise NotReady(f"{quoted(self._app.name)} has no window to record. Open one.")
        first = await self._read()
        if not any(top.children or top.is_partial for top in first.tree.root.children):
            raise NotReady(
                f"{quoted(self._app.name)} has no accessibility tree, so nothing in it can be "
                "named. Quit it, and let this command start it with the tree on."
            )
        self._timeline = Timeline(first, self._access.quirks)
        self._scribe = Scribe(self._timeline, self._script)
        self._witness.follow([window.handle for window in windows])
        self._stirred = self._had_windows = time.monotonic()

    def stop(self) -> None:
        self._is_stopped = True

    @property
    def latest(self) -> Sight:
        return self._timeline.sights[-1]

    @property
    def has_caught_up(self) -> bool:
        """Whether the latest reading shows the effect of all that has happened."""
        self._listen()
        is_late_enough = self._timeline.shows(self.latest, self._stirred)
        return is_late_enough and self._news()[:2] == self._seen[:2]

    async def run(self, tell: Callable[[Line], None]) -> None:
        """Until it is stopped or the app quits. Whatever happens, the script is complete."""
        told = 0
        try:
            with contextlib.suppress(AppGone, NotResponding):
                while not self._is_stopped and not self._has_quit():
                    await self._keep_up()
                    self._write_up()
                    for line in self._script.lines[told:]:
                        tell(line)
                    told = len(self._script.lines)
                self._note(self._witness.finish())
                while not self._timeline.has_caught_up(self._last_deed):
                    await self._read_again()
                    await asyncio.sleep(_POLL_SECONDS)
        finally:
            with contextlib.suppress(DeskhandError):
                self._listen()
            self._scribe.add(gestures(self._deeds))
            self._scribe.finish()
            for line in self._script.lines[told:]:
                tell(line)

    async def _keep_up(self) -> None:
        last, now = self.latest, time.monotonic()
        is_due = not self.has_caught_up or (
            self._news() != self._seen and now - last.ended > _REFRESH_SECONDS
        )
        # Reading takes the app's time too, so it gets a rest unless the layout may be new.
        is_urgent = self._news()[0] != self._seen[0] or last.started < self._last_command
        has_rested = now - last.ended >= last.ended - last.started
        if is_due and (has_rested or is_urgent):
            with contextlib.suppress(NotResponding):
                await self._read_again()
        await asyncio.sleep(_POLL_SECONDS)

    def _listen(self) -> None:
        self._note(self._witness.take())
        if self._witness.rearrangements != self._seen[0]:
            self._stirred = time.monotonic()

    def _note(self, deeds: list[Deed]) -> None:
        for deed in deeds:
            if self._is_over:
                return
            if isinstance(deed, Hotkey) and deed.chord == self._stop_key:
                self._is_stopped = self._is_over = True
            else:
                self._deeds.append(deed)
                self._last_deed = deed.spot.at
                if not (isinstance(deed, Key) and (writes(deed) or moves(deed))):
                    self._last_command = deed.spot.at
                self._stirred = max(self._stirred, deed.spot.at)

    def _write_up(self) -> None:
        """Only in a pause: finding words takes time in which nothing is read."""
        if not self._deeds:
            self._timeline.forget(min(self._scribe.needs_from, time.monotonic() - _KEPT_SECONDS))
            return
        if isinstance(self._deeds[-1], Press):
            return
        pending = gestures(self._deeds)
        if pending and isinstance(pending[-1], Click):
            if time.monotonic() - ending(pending[-1]) < _DOUBLE_CLICK_SECONDS:
                return
        if self._timeline.has_caught_up(self._last_deed):
            self._deeds = []
            self._scribe.add(pending)

    def _has_quit(self) -> bool:
        """An app that is killed says nothing, and one may stay behind with no window."""
        now = time.monotonic()
        if now - self._had_windows > _REFRESH_SECONDS and self._windows():
            self._had_windows = now
        return now - self._had_windows > _WINDOWLESS_SECONDS

    def _windows(self) -> tuple[Window, ...]:
        driver = self._session.engine.driver
        with driver.connected():
            return tuple(driver.screen.windows(self._app.pid))

    def _news(self) -> tuple[int, int, int]:
        return self._witness.rearrangements, self._access.significant_events, self._witness.motions

    async def _read_again(self) -> None:
        self._timeline.sights.append(await self._read(self._timeline.sights[-2:]))

    async def _read(self, earlier: Sequence[Sight] = ()) -> Sight:
        """It takes no pictures, which would have the desktop redraw the person's windows."""
        async with self._session.observing(self._app) as observer:
            access = self._access = observer.access
            started = time.monotonic()
            was_working = access.is_working()
            await access.catch_up()
            seen = self._news()
            windows = self._windows()
            root = keep_secret(await access.read(windows), self._secret_keys)
            tree = next((s.tree for s in earlier[-1:] if s.tree.root == root), None) or Tree(root)
            focus, text = tree.focus, None
            if focus and focus.role in TEXT_ENTRIES and State.SECRET not in focus.states:
                text = await access.controls.text_state(focus)
            # Some apps, such as Thunar, announce a change whenever they are read.
            repeats = [sight.tree is tree for sight in earlier]
            quiet = not was_working and (access.significant_events == seen[1] or any(repeats[-1:]))
            if repeats == [True, True]:
                await access.catch_up()
                seen = seen[0], access.significant_events, seen[2]
            self._seen = seen
            return Sight(started, time.monotonic(), tree, windows, text, quiet)
