"""Turns keys into steps: one for a run of typing, and one for each shortcut."""

import itertools
import math

from deskhand.drivers.base import Button
from deskhand.drivers.input_listener import KeyPress
from deskhand.judge.base import Kind
from deskhand.record import phrases
from deskhand.record.click_target import Hit
from deskhand.record.edits import ADJUSTED, EditReader, EditRun, is_field, is_touch, touch
from deskhand.record.fill_steps import FillSteps
from deskhand.record.gestures import ClickGesture, Gesture
from deskhand.record.hit_test import is_cell
from deskhand.record.menu_keys import MenuKeys
from deskhand.record.pending_steps import PendingSteps
from deskhand.record.pointer_steps import PointerSteps, step_for
from deskhand.record.script import Gap, ScriptEntry
from deskhand.record.text_simulation import SimulatedText, moves, selects, writes
from deskhand.record.timeline import TimedSnapshot, Timeline
from deskhand.steps.step import Step, StepKind
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, TOGGLES, Role
from deskhand.tree.text import occurrences

_TABS = {"Tab", "shift+Tab"}
_NEW_LINES = {"Return", "shift+Return"}


class KeySteps:
    """Collects keys into runs of editing, and writes the steps for runs and shortcuts."""

    def __init__(self, timeline: Timeline, pending: PendingSteps, pointer: PointerSteps) -> None:
        self.run: EditRun | None = None
        self.last = -math.inf
        """When the last gesture ended."""
        self._timeline = timeline
        self._pending = pending
        self._pointer = pointer
        self._menus = MenuKeys(timeline)
        self._stays = False
        self._fills = FillSteps(timeline, pending, pointer)

    def follow(self, gesture: Gesture, ended: float) -> None:
        """Note a gesture of any kind that has been handled."""
        self.last = ended
        self._stays = isinstance(gesture, KeyPress) and str(gesture.chord) not in _TABS
        self._menus.follow(gesture, has_opener=bool(self._pending.openers))

    def key(self, key: KeyPress) -> None:
        """Add a key to the open run, or write its step."""
        pending, name = self._pending, str(key.chord)
        if pending.openers and pending.openers[-1].node.role is Role.COMBO_BOX:
            self._key_in_drop_down(key)
        elif pending.openers and name == "Escape" and not self.run:
            pending.openers.pop()
        elif self._menus.takes(key, self.last):
            self.end_run(key.position.at)
            self._pointer.shifted = key.position.at
            pending.write(_press(key))
        else:
            if self.run and self._has_moved_on(self.run, key):
                self.end_run(key.position.at)
            run = self.run or EditRun(self.last, stays=self._stays)
            if name in _TABS | _NEW_LINES:
                key = key._replace(text=self._text_of(key, run))
            if writes(key) or moves(key):
                self.run = run
                run.keys.append(key)
            else:
                self._command(key)

    def click(self, found: Hit, click: ClickGesture) -> None:
        """Handle a click in a field, which begins a run or is a part of one."""
        field, snapshot = found
        run = self.touch(
            field, click.position.at, click.end.at, pastes=click.button is Button.MIDDLE
        )
        if click.is_drag or click.times > 1 or click.modifiers:
            run.selected_at = click.end.at
        focus = snapshot.tree.focus if self._timeline.shows(snapshot, self.last) else None
        if not (focus and focus.key == field.key) or self._pending.has_tabbed:
            self._fills.go_to(found)

    def click_elsewhere(self, found: Hit | None, click: ClickGesture) -> None:
        """Handle a click outside any field. After a toolbar or a menu, a field keeps the focus."""
        pending = self._pending
        if not (pending.focused or pending.has_tabbed):
            return
        is_new = found and pending.focused and not pending.focused.snapshot.find(found.node)
        if is_new and not (pending.is_interrupted or pending.openers):
            # It has appeared since the click on the field, as a calendar or a suggestion does.
            pending.take_focus()
        elif pending.has_tabbed or not (found and found.node.role is Role.MENU_ITEM):
            after = self._timeline.after(click.end.at)
            if not after or self._timeline.done(click.end.at, after.ended):
                if not (found and found.node.role in TOGGLES | {Role.BUTTON}):
                    pending.go_to(None)
                return
            focus = after.tree.focus
            field = found.snapshot.find(focus) if found and focus and is_field(focus) else None
            pending.go_to(None)
            if found and field:
                self._fills.go_to(Hit(field, found.snapshot))
                pending.is_interrupted = True

    def touch(self, field: Node, start: float, end: float, *, pastes: bool = False) -> EditRun:
        """Add a use of the pointer to the field's run, which this may begin."""
        if self.run and not (self.run.clicked and self.run.clicked.key == field.key):
            self.end_run(start)
        run = self.run = self.run or EditRun(self.last, clicked=field)
        changes = pastes or field.role in ADJUSTED
        run.keys += [touch(at, changes_value=changes) for at in (start, end)]
        return run

    def end_run(
        self, until: float, *, submits: bool = False, keeps_selection: bool = False
    ) -> None:
        """Write the steps for the open run, if there is one.

        With `keeps_selection`, what comes next may act on what the run has left selected.
        """
        run, self.run = self.run, None
        if not run:
            return
        reader = EditReader(self._timeline, run, until, self._fills.left, submits=submits)
        if not (edit := reader.edit()):
            self._loose_keys(run, reader.focus())
            return
        # A click may press an icon in the field, such as one that clears it.
        is_changed = edit.value not in {None, edit.field.value} and run.is_seen_before(
            self._timeline
        )
        if any(map(writes, run.keys)) or is_changed:
            self._fills.write(edit, run, lambda step: self._send(step, edit.snapshot))
        rest = [*itertools.takewhile(lambda k: moves(k) and not is_touch(k), run.keys[::-1])][::-1]
        picks = edit.field.role is Role.TEXT_FIELD and any(k.chord.key == "Down" for k in rest)
        if keeps_selection and (picks or any(map(selects, rest))):
            for key in rest:
                self._send(_press(key), edit.snapshot)
        elif keeps_selection and run.selected_at == run.end and edit.field.role in TEXT_ENTRIES:
            self._pending.write(self._selecting(edit.field, run))

    def _selecting(self, field: Node, run: EditRun) -> ScriptEntry:
        """The step for what the pointer has selected, if that text is in the field only once."""
        after = self._timeline.after(run.end)
        state = after.text if after and self._timeline.shows(after, run.end) else None
        now = after.find(field) if after else None
        if after and state and now and State.FOCUSED in now.states:
            chosen, words = (
                state.text[state.start : state.end],
                phrases.target(after.tree, now, Kind.REGION),
            )
            is_plain = State.SECRET not in now.states and chosen
            if is_plain and words and occurrences(chosen, [state.text]) == [(0, state.start)]:
                return Step(StepKind.SELECT_TEXT, (words,), chosen)
        return Gap("selecting text with the pointer that no words single out; use the keys")

    def _command(self, key: KeyPress) -> None:
        """Handle a key that neither writes nor moves the caret."""
        pending, name, at = self._pending, str(key.chord), key.position.at
        if self._entered_cell(key):
            return
        self._fills.cell = None
        self.end_run(at, submits=name not in _TABS, keeps_selection=name not in _TABS)
        self._pointer.shifted = at
        if self._fills.cell and name == "Return":
            return
        if self._fills.cell and name == "Escape":
            pending.forget_fill()
        snapshot = self._timeline.before(at)
        focus = snapshot.tree.focus if self._timeline.shows(snapshot, self.last) else None
        if name in _TABS:
            pending.tab(_press(key))
        elif name == "Return" and pending.has_tabbed and focus and focus.role is Role.BUTTON:
            pending.go_to(None)
            pending.write(step_for(StepKind.CLICK, Kind.CLICK, Hit(focus, snapshot)))
        else:
            self._send(_press(key), snapshot)

    def _send(self, step: Step, snapshot: TimedSnapshot) -> None:
        """Write a step that goes to the focus, after the steps that put the focus there."""
        pending, timeline = self._pending, self._timeline
        if pending.focused and pending.is_interrupted and not pending.has_tabbed:
            seen = (
                snapshot
                if timeline.shows(snapshot, self.last)
                else timeline.after(self.last) or snapshot
            )
            if not (seen.tree.focus and seen.tree.focus.key == pending.focused.node.key):
                pending.go_to(None)
        pending.take_focus()
        pending.write(step)

    def _has_moved_on(self, run: EditRun, key: KeyPress) -> bool:
        """Whether a key of the run has opened a window, or the app has moved the focus."""
        timeline = self._timeline
        windows = {earlier.position.window for earlier in run.keys if not is_touch(earlier)}
        if windows and key.position.window not in windows:
            # While a list of completions is open, the keys go by way of its window.
            if any(
                (w := s.window(key.position.window)) and not w.popup for s in timeline.snapshots
            ):
                return True
        snapshots = [timeline.before(k.position.at) for k in (run.keys[-1], key)]
        one, other = (snapshot.tree.focus for snapshot in snapshots)
        if is_touch(run.keys[-1]):
            one, is_known = run.clicked, timeline.shows(snapshots[1], run.end)
        else:
            is_known = timeline.shows(snapshots[0], run.start)
        if not (one and other and is_known and is_field(other)) or is_cell(one):
            return False
        return all(node.key != one.key for node in snapshots[1].tree.lineage(other))

    def _text_of(self, key: KeyPress, run: EditRun) -> str | None:
        """What Enter or Tab wrote: itself in a text area, or the end of a composed word (None)."""
        timeline, at = self._timeline, key.position.at
        so_far = run if run.keys else EditRun(self.last, [key])
        reader = EditReader(timeline, so_far, at, self._fills.left, submits=True)
        edit = reader.edit()
        if not ((field := edit.field if edit else reader.focus()) and is_field(field)):
            return ""
        later = [node for snapshot in timeline.since(at) if (node := snapshot.find(field))]
        mark = "\t" if str(key.chord) in _TABS else "\n"
        if field.role is Role.TEXT_AREA and any(mark in (n.value or "") for n in later):
            return mark
        before, last = timeline.before(at), run.keys[-1].text if run.keys else ""
        if mark == "\n" and last and later and before.text and timeline.shows(before, run.end):
            old, new = before.text.text, later[-1].value or ""
            head = old[: before.text.start]
            if not head.endswith(last) and len(new) > len(old) and new.startswith(head):
                return None
        return ""

    def _key_in_drop_down(self, key: KeyPress) -> None:
        pending, opener = self._pending, self._pending.openers[-1]
        if moves(key) or (writes(key) and key.text != " "):
            return
        pending.openers = []
        after = self._timeline.after(key.position.at)
        now = after.find(opener.node) if after else None
        if now and now.value and now.value != opener.node.value and opener.words:
            pending.write(Step(StepKind.SELECT, (opener.words,), now.value))
        elif not now or now.value != opener.node.value:
            pending.write(Gap(f"a choice by keyboard in {phrases.described(opener.node)}"))

    def _entered_cell(self, key: KeyPress) -> bool:
        """Write a `fill` if the key ended typing in a sheet's cell, and say whether it did.

        A cell shows a formula's result, so its text is taken from the keys. `fill` presses Enter
        too.
        """
        run = self.run
        if not (run and run.keys[0].text and str(key.chord) in {"Return", "Tab"}):
            return False
        snapshot = self._timeline.before(run.start)
        cell, text = snapshot.tree.focus, SimulatedText("").after(run.keys).text
        if not (cell and is_cell(cell) and text and run.is_seen_before(self._timeline)):
            return False
        self.run = None
        self._pending.go_to(None)
        self._pending.write(Step(StepKind.FILL, (f"cell {cell.name}",), text))
        if str(key.chord) == "Tab":
            self._pending.go_to(Hit(cell, snapshot), Step(StepKind.CLICK, (f"cell {cell.name}",)))
            self._pending.tab(_press(key))
        return True

    def _loose_keys(self, run: EditRun, focus: Node | None) -> None:
        """Write the steps for keys that went to no field."""
        snapshot = self._timeline.before(run.start)
        self._pointer.shifted = run.end
        if focus and focus.role in TOGGLES and run.typed == " " * len(run.keys):
            for key in run.keys:
                self._pointer.toggle(Hit(focus, snapshot), key.position.at)
            return
        is_shortcut = len(run.typed) == 1 and focus and focus.role not in TEXT_ENTRIES
        pressed = (key for key in run.keys if not is_touch(key))
        for is_text, group in itertools.groupby(pressed, lambda key: key.text != ""):
            keys = list(group)
            text = "".join(key.text or "\0" for key in keys)
            if not is_text or not text.strip() or (is_shortcut and "\0" not in text):
                for key in keys:
                    self._send(_press(key), snapshot)
            elif any(_has_gained(snapshot, later, text) for later in self._timeline.since(run.end)):
                self._send(Step(StepKind.TYPE, value=text), snapshot)
            else:
                self._pending.write(
                    Gap("typing that was not seen in the app, and may be a password")
                )


def _press(key: KeyPress) -> Step:
    return Step(StepKind.PRESS, value=phrases.key_name(key.chord))


def _has_gained(before: TimedSnapshot, after: TimedSnapshot, text: str) -> bool:
    """Whether an element that was there, such as a terminal or a readout, now shows the text."""

    def count(node: Node) -> int:
        return f"{node.name}\n{node.value or ''}".count(text)

    return any((old := before.find(n)) and count(n) > count(old) for n in after.tree.nodes)
