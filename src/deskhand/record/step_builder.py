"""Turns gestures into steps, one at a time, from the timeline alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from deskhand.drivers.base import Button, WindowAction
from deskhand.drivers.input_listener import CloseRequest, Hotkey, KeyPress, WheelStep
from deskhand.judge.wording import is_true
from deskhand.record import phrases
from deskhand.record.click_target import Hit
from deskhand.record.edits import ADJUSTED, is_field
from deskhand.record.file_choices import accepts_file
from deskhand.record.gestures import ClickGesture, Gesture, ending
from deskhand.record.hit_test import element_at, holder
from deskhand.record.key_steps import KeySteps
from deskhand.record.pending_steps import PendingSteps
from deskhand.record.pointer_steps import PointerSteps
from deskhand.record.script import Gap, Script
from deskhand.record.timeline import Timeline
from deskhand.steps.step import Step, StepKind
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import ROWS, Role


class StepBuilder:
    """Passes each gesture to the builder of its kind of step."""

    def __init__(self, timeline: Timeline, script: Script) -> None:
        self._timeline = timeline
        self._pending = PendingSteps(script)
        self._pointer = PointerSteps(timeline, self._pending)
        self._keys = KeySteps(timeline, self._pending, self._pointer)
        self._expected: str | None = None

    @property
    def needs_from(self) -> float:
        """When the run that is still open began, or else the last gesture ended."""
        return self._keys.run.start if self._keys.run else self._keys.last

    def add(self, gestures: Sequence[Gesture]) -> None:
        """Write the steps for gestures that the timeline has caught up with, or never will."""
        self._timeline.gestures += gestures
        for gesture in gestures:
            self._add(gesture)

    def _add(self, gesture: Gesture) -> None:
        if not isinstance(gesture, Hotkey):
            self._expected = None
            self._rearranged(gesture.position.at)
        self._pending.accepts_file = accepts_file(self._timeline, gesture)
        match gesture:
            case KeyPress():
                self._keys.key(gesture)
            case ClickGesture():
                self._click(gesture)
            case WheelStep():
                self._wheel(gesture)
            case Hotkey():
                self._expect(gesture)
            case CloseRequest():
                self._closing(gesture)
        if not isinstance(gesture, Hotkey):
            self._keys.follow(gesture, ending(gesture))

    def finish(self) -> None:
        """Write whatever is still held back."""
        self._pending.accepts_file = False
        self._keys.end_run(math.inf)
        if self._pending.has_tabbed:
            self._pending.take_focus()
        self._pending.flush()

    def _click(self, click: ClickGesture) -> None:
        keys, pointer = self._keys, self._pointer
        found = pointer.find_hit(click.position, click.end.at)
        if found and keys.run and holder(found.snapshot.tree, found.node, *ROWS):
            # Typing may have filtered the list.
            pointer.shifted = max(pointer.shifted, keys.run.end)
            found = pointer.find_hit(click.position, click.end.at)
        if pointer.is_dismissal(click, found):
            return
        field = _field_of(found) if found else None
        if found and field and click.button in {Button.LEFT, Button.MIDDLE}:
            keys.click(Hit(field, found.snapshot), click)
            return
        is_menu = bool(found and found.node.role is Role.MENU_ITEM)
        keys.end_run(click.position.at, keeps_selection=is_menu or _is_tool(found))
        keys.click_elsewhere(found, click)
        pointer.click(click, found)
        pointer.shifted = click.end.at

    def _wheel(self, wheel: WheelStep) -> None:
        at, run = wheel.position.at, self._keys.run
        found, after = self._pointer.find_hit(wheel.position, at), self._timeline.after(at)
        field = holder(found.snapshot.tree, found.node, *ADJUSTED) if found else None
        now = after.find(field) if field and after else None
        is_at_it = field and run and run.clicked and run.clicked.key == field.key
        if field and not self._pending.openers and (is_at_it or (now and now.value != field.value)):
            self._keys.touch(field, at, at)
        else:
            self._keys.end_run(at)
            self._pointer.scroll(wheel, found)
            self._pointer.shifted = at

    def _expect(self, hotkey: Hotkey) -> None:
        pending, last = self._pending, self._keys.last
        self._keys.end_run(hotkey.position.at)
        snapshot = self._timeline.before(hotkey.position.at)
        if not self._timeline.shows(snapshot, last):
            snapshot = self._timeline.after(last) or snapshot
        node = (
            element_at(snapshot, hotkey.position)
            if snapshot.window(hotkey.position.window)
            else None
        )
        if not node:
            pending.write(Gap("an expect, because the pointer was not over the app"))
        elif not (claim := phrases.claim(snapshot.tree, node)):
            pending.write(Gap(f"an expect, as nothing can be said of {phrases.described(node)}"))
        elif claim != self._expected:
            if pending.has_tabbed:
                pending.take_focus()
            # If the person had to wait for it, so must the spec.
            first = self._timeline.after(last) or snapshot
            kind = StepKind.EXPECT if is_true(first.tree, claim) else StepKind.WAIT
            pending.write(Step(kind, claims=(claim,)))
            self._expected = claim

    def _closing(self, closing: CloseRequest) -> None:
        at, handle = closing.position.at, closing.position.window
        self._keys.end_run(at)
        self._pointer.shifted = at
        top, after = self._timeline.before(at).top(handle), self._timeline.after(at)
        if top and (top.role is not Role.WINDOW or State.MODAL in top.states):
            self._pending.go_to(None)
            self._pending.write(Step(StepKind.PRESS, value="Escape"))
        # A spec ends the app by itself, so that is no loss unless more windows follow.
        elif after and any(window.handle != handle for window in after.windows):
            title = top.name if top else ""
            self._pending.write(Step(StepKind.WINDOW, value=title, action=WindowAction.CLOSE))

    def _rearranged(self, at: float) -> None:
        """Write what was done to a window between two gestures, by its title bar or its edges."""
        earlier, now = self._timeline.after(self._keys.last), self._timeline.before(at)
        for window in (w for w in now.windows if not (w.popup or w.minimized)):
            was = earlier.window(window.handle) if earlier and earlier.ended < now.ended else None
            if not was or (was.maximized, was.bounds[2:]) == (window.maximized, window.bounds[2:]):
                continue
            is_alone = sum(not other.popup for other in now.windows) == 1
            step = Step(StepKind.WINDOW, value="" if is_alone else window.title)
            self._keys.end_run(at)
            if was.maximized != window.maximized:
                action = WindowAction.MAXIMIZE if window.maximized else WindowAction.RESTORE
                self._pending.write(replace(step, action=action))
            elif not window.maximized:
                self._pending.write(replace(step, size=(window.bounds.width, window.bounds.height)))


def _field_of(found: Hit) -> Node | None:
    """The field that a click edits, if any.

    A drop-down is opened by a click, not changed. A spin button has buttons inside it.
    """
    node = holder(found.snapshot.tree, found.node, Role.SPIN_BUTTON) or found.node
    is_usable = node.role is not Role.COMBO_BOX and State.DISABLED not in node.states
    return node if is_field(node) and is_usable else None


def _is_tool(found: Hit | None) -> bool:
    return bool(found and holder(found.snapshot.tree, found.node, Role.TOOLBAR))
