"""Reads the app whenever it may have changed, and hands the person's gestures to the builder."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Sequence

from deskhand.drivers.base import App
from deskhand.drivers.input_listener import ButtonPress, Hotkey, InputEvent, InputListener, KeyPress
from deskhand.engine import Session
from deskhand.errors import AppGone, DeskhandError, NotReady, NotResponding
from deskhand.keys import Chord
from deskhand.record.gestures import ClickGesture, ending, gestures
from deskhand.record.script import Script, ScriptEntry
from deskhand.record.step_builder import StepBuilder
from deskhand.record.text_simulation import moves, writes
from deskhand.record.timeline import TimedSnapshot, Timeline, with_whole_dates
from deskhand.tree.nodes import State, Tree
from deskhand.tree.redact import SecretFields
from deskhand.tree.roles import TEXT_ENTRIES
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

_NO_CARET = {State.SECRET, State.SEGMENTED}
_POLL_SECONDS = 0.01
# Toolkits forget some events, so the app is read this often while the pointer moves over it.
_REFRESH_SECONDS = 0.5
# A second click may still make a double click of the first.
_DOUBLE_CLICK_SECONDS = 0.45
# An app may close one window before it opens the next.
_WINDOWLESS_SECONDS = 1.5
_KEPT_SECONDS = 3.0


class Recorder:
    """Records what the person does in one app into a script."""

    def __init__(
        self, session: Session, app: App, listener: InputListener, stop_key: Chord, script: Script
    ) -> None:
        self._session = session
        self._app = app
        self._listener = listener
        self._stop_key = stop_key
        self._script = script
        self._events: list[InputEvent] = []
        self._changed_at = self._last_event = self._last_command = -math.inf
        self._seen = (0, 0, 0)
        self._secret_fields = SecretFields()
        self._is_stopped = self._is_over = False

    async def begin(self) -> None:
        """Take the first snapshot and start listening. Raises if the app cannot be recorded."""
        self._live = await self._session.live_app(self._app)
        if not (windows := await self._live.windows()):
            raise NotReady(f"{quoted(self._app.name)} has no window to record. Open one.")
        first = await self._read()
        if not _has_elements(first):
            # From this snapshot on, its pixels are read.
            note = await self._session.blindness_note(await self._session.snapshot(self._app))
            if not _has_elements(first := await self._read()):
                raise NotReady(
                    f"Nothing in {quoted(self._app.name)} can be named. {note} Or quit it, and let "
                    "this command start it with the tree on."
                )
        self._timeline = Timeline(first, self._live.quirks)
        self._builder = StepBuilder(self._timeline, self._script)
        await self._listener.follow([window.handle for window in windows])
        self._changed_at = self._had_windows = time.monotonic()

    def stop(self) -> None:
        self._is_stopped = True

    @property
    def latest(self) -> TimedSnapshot:
        return self._timeline.snapshots[-1]

    async def has_caught_up(self) -> bool:
        """Whether the latest snapshot shows the effect of all that has happened."""
        await self._listen()
        is_late_enough = self._timeline.shows(self.latest, self._changed_at)
        return is_late_enough and self._counters()[:2] == self._seen[:2]

    async def run(self, tell: Callable[[ScriptEntry], None]) -> None:
        """Record until stopped or until the app quits, giving each new entry to `tell`.

        Whatever happens, the script is complete afterwards.
        """
        told = 0
        try:
            with contextlib.suppress(AppGone, NotResponding):
                while not self._is_stopped and not await self._has_quit():
                    await self._keep_up()
                    self._build_steps()
                    for line in self._script.lines[told:]:
                        tell(line)
                    told = len(self._script.lines)
                self._note(await self._listener.finish())
                await poll_until(self._shows_last_event, math.inf, _POLL_SECONDS)
        finally:
            with contextlib.suppress(DeskhandError):
                await self._listen()
            self._builder.add(gestures(self._events))
            self._builder.finish()
            for line in self._script.lines[told:]:
                tell(line)

    async def _shows_last_event(self) -> bool:
        """Whether some snapshot shows the last event's effect, after one more read if none does."""
        if not self._timeline.has_caught_up(self._last_event):
            await self._read_again()
        return self._timeline.has_caught_up(self._last_event)

    async def _keep_up(self) -> None:
        last, now = self.latest, time.monotonic()
        is_due = not await self.has_caught_up() or (
            self._counters() != self._seen and now - last.ended > _REFRESH_SECONDS
        )
        # Reading takes the app's time too, so it gets a rest unless the layout may be new.
        is_urgent = self._counters()[0] != self._seen[0] or last.started < self._last_command
        has_rested = now - last.ended >= last.ended - last.started
        if is_due and (has_rested or is_urgent):
            with contextlib.suppress(NotResponding):
                await self._read_again()
        await asyncio.sleep(_POLL_SECONDS)

    async def _listen(self) -> None:
        self._note(await self._listener.take())
        if self._listener.rearrangements != self._seen[0]:
            self._changed_at = time.monotonic()

    def _note(self, events: list[InputEvent]) -> None:
        for event in events:
            if self._is_over:
                return
            if isinstance(event, Hotkey) and event.chord == self._stop_key:
                self._is_stopped = self._is_over = True
            else:
                self._events.append(event)
                self._last_event = event.position.at
                if not (isinstance(event, KeyPress) and (writes(event) or moves(event))):
                    self._last_command = event.position.at
                self._changed_at = max(self._changed_at, event.position.at)

    def _build_steps(self) -> None:
        """Turn the waiting events into steps, in a pause: nothing is read meanwhile."""
        if not self._events:
            self._timeline.forget(min(self._builder.needs_from, time.monotonic() - _KEPT_SECONDS))
            return
        if isinstance(self._events[-1], ButtonPress):
            return
        waiting = gestures(self._events)
        if waiting and isinstance(waiting[-1], ClickGesture):
            if time.monotonic() - ending(waiting[-1]) < _DOUBLE_CLICK_SECONDS:
                return
        if self._timeline.has_caught_up(self._last_event):
            self._events = []
            self._builder.add(waiting)

    async def _has_quit(self) -> bool:
        """Whether the app has had no window for a while. One that is killed sends no event."""
        now = time.monotonic()
        if now - self._had_windows > _REFRESH_SECONDS and await self._live.windows():
            self._had_windows = now
        return now - self._had_windows > _WINDOWLESS_SECONDS

    def _counters(self) -> tuple[int, int, int]:
        """The counts of window changes, significant events and pointer motions."""
        return (
            self._listener.rearrangements,
            self._live.significant_events,
            self._listener.motions,
        )

    async def _read_again(self) -> None:
        self._timeline.snapshots.append(await self._read(self._timeline.snapshots[-2:]))

    async def _read(self, earlier: Sequence[TimedSnapshot] = ()) -> TimedSnapshot:
        """Take a snapshot with no pictures, which would have the desktop redraw its windows."""
        # An app that gets its tree late, or joins the bus again, needs a new reader.
        live = self._live = await self._session.live_app(self._app)
        async with live.reading():
            started = time.monotonic()
            was_working = live.is_working()
            await live.catch_up()
            seen = self._counters()
            windows = await live.windows()
            root = with_whole_dates(self._secret_fields.redact(await live.read(windows)))
            tree = next((s.tree for s in earlier[-1:] if s.tree.root == root), None) or Tree(root)
            focus, text = tree.focus, None
            if focus and focus.role in TEXT_ENTRIES and not focus.states & _NO_CARET:
                text = await live.text_state(focus)
            # Some apps, such as Thunar, announce a change whenever they are read.
            repeats = [snapshot.tree is tree for snapshot in earlier]
            quiet = not was_working and (live.significant_events == seen[1] or any(repeats[-1:]))
            if repeats == [True, True]:
                await live.catch_up()
                seen = seen[0], live.significant_events, seen[2]
            self._seen = seen
            return TimedSnapshot(started, time.monotonic(), tree, windows, text, quiet)


def _has_elements(snapshot: TimedSnapshot) -> bool:
    return any(top.children or top.is_partial for top in snapshot.tree.root.children)
