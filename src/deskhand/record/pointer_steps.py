"""Turns clicks, drags and the wheel into steps."""

import math
import re
from dataclasses import replace

from deskhand.drivers.base import Button
from deskhand.drivers.input_listener import EventPosition, WheelStep
from deskhand.judge.base import Kind
from deskhand.judge.wording import counts
from deskhand.record.click_target import Hit, find_hit
from deskhand.record.gestures import ClickGesture
from deskhand.record.hit_test import TARGETS, element_at, holder, is_on_popup
from deskhand.record.pending_steps import Opener, PendingSteps
from deskhand.record.phrases import described, target
from deskhand.record.script import Gap, ScriptEntry
from deskhand.record.spots import corners, spots
from deskhand.record.timeline import Timeline
from deskhand.steps.step import Step, StepKind, menu_path
from deskhand.tree.click_point import click_point
from deskhand.tree.diff import changes, has_scrolled
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, PRESSABLE, ROWS, TOGGLES, WINDOWS, Role
from deskhand.tree.shapes import open_entries

_VIEWS = COLLECTIONS | WINDOWS | {Role.TEXT_AREA, Role.WEB_AREA}
_TRAILER = re.compile(r"(\.{3}|…)?\s*(\t.*)?$")
# Anything taller that shows nothing inside it is a canvas, where the very spot matters.
_TALLEST_ICON = 128
_TOO_SOON = "before the app could be read; do it again a little slower"


def step_for(kind: StepKind, wanted: Kind, found: Hit, what: str = "a click") -> ScriptEntry:
    """The step of this kind on the element that was hit, or a gap if no words pick it."""
    if words := target(found.snapshot.tree, found.node, wanted):
        return Step(kind, (words,))
    if found.node.role in TARGETS:
        return Gap(f"{what} on {described(found.node)}, which no words single out")
    return _on_nothing(what, found.node)


class PointerSteps:
    """Writes the steps for clicks, drags and the wheel."""

    def __init__(self, timeline: Timeline, pending: PendingSteps) -> None:
        self._timeline = timeline
        self._pending = pending
        self._toggled: dict[str, tuple[float, bool]] = {}
        self.shifted = -math.inf
        """When a gesture last may have moved things."""

    def find_hit(self, position: EventPosition, released: float) -> Hit | None:
        return find_hit(self._timeline, position, self.shifted, released)

    def is_dismissal(self, click: ClickGesture, found: Hit | None) -> bool:
        """Whether the click only closed a menu, as one beside any but a page's menu does."""
        snapshot = self._timeline.before(click.position.at)
        tree, pending = snapshot.tree, self._pending
        if (found and self._is_entry(found)) or is_on_popup(snapshot, click.position):
            return False
        if not (open_entries(tree) and self._timeline.shows(snapshot, self.shifted)):
            return False
        was_opened, pending.openers = bool(pending.openers), []
        node = found.node if found else None
        if node and node.role is Role.MENU_ITEM and State.EXPANDED not in node.states:
            return False
        if (node and holder(tree, node, Role.WEB_AREA)) or not any(
            w.popup for w in snapshot.windows
        ):
            return False
        if not was_opened:
            pending.close_menu()
        return True

    def click(self, click: ClickGesture, found: Hit | None) -> None:
        pending = self._pending
        what = {Button.RIGHT: "a right click"}.get(click.button or Button.LEFT, "a click")
        if not found or self._missed_the_menu(found):
            pending.openers = []
            pending.write(Gap(f"{what} that came {_TOO_SOON}"))
        elif click.button not in {Button.LEFT, Button.RIGHT}:
            pending.write(
                Gap(f"a click with another button on {described(found.node)}; no step does that")
            )
        elif (click.is_drag and not self._is_one_click(click, found)) or _is_drawing(click, found):
            self._drag(click, found)
        elif click.modifiers:
            kind = StepKind.DBLCLICK if click.times > 1 else StepKind.CLICK
            kind = StepKind.RIGHTCLICK if click.button is Button.RIGHT else kind
            self._write(self._exactly(kind, click, found, what), found)
        elif self._is_entry(found) or found.node.role is Role.MENU_ITEM:
            self._entry(click, found)
        elif click.button is Button.RIGHT:
            self._write(self._exactly(StepKind.RIGHTCLICK, click, found, what), found)
        else:
            self._left(click, found)

    def toggle(self, found: Hit, at: float) -> None:
        """Write `check` or `uncheck` for a toggle that the person has turned."""
        node = found.node
        when, was = self._toggled.get(node.key, (-math.inf, False))
        if self._timeline.shows(found.snapshot, when):
            was = State.CHECKED in node.states
        on = node.role is Role.RADIO_BUTTON or not was
        self._toggled[node.key] = at, on
        kind = Kind.CHECK if State.CHECKABLE in node.states else Kind.CLICK
        self._write(step_for(StepKind.CHECK if on else StepKind.UNCHECK, kind, found), found)

    def scroll(self, wheel: WheelStep, found: Hit | None) -> None:
        pending = self._pending
        snapshot = found.snapshot if found else self._timeline.before(wheel.position.at)
        node = found.node if found else element_at(snapshot, wheel.position)
        if not node or pending.openers:
            return
        view = _view(snapshot.tree, node)
        words = None if wheel.modifiers else target(snapshot.tree, view, Kind.SCROLL)
        if words:
            pending.scroll(view, Step(StepKind.SCROLL, (words,), direction=wheel.direction))
        else:
            held = "".join(f"{modifier}+" for modifier in wheel.modifiers)
            pending.scroll(view, Gap(f"{held}scrolling in {described(view)}"))

    def _left(self, click: ClickGesture, found: Hit) -> None:
        node, pending = found.node, self._pending
        if State.DISABLED in node.states and not self._had_an_effect(click, found):
            pending.write(Gap(f"a click on {described(node)}, which was disabled"))
        elif node.role is Role.COMBO_BOX:
            self._open(found, target(found.snapshot.tree, node, Kind.SELECT))
        elif (node.role in TOGGLES or self._toggled_a_row(click, found)) and (
            State.MIXED not in node.states
        ):
            for _ in range(click.times):
                self.toggle(found, click.end.at)
        elif node.role is Role.BUTTON and click.times == 1 and self._opened_a_menu(click, found):
            self._open(found, None)
        elif node.role in PRESSABLE:
            for _ in range(click.times):
                self._write(step_for(StepKind.CLICK, Kind.CLICK, found), found)
        else:
            kind = StepKind.DBLCLICK if click.times > 1 else StepKind.CLICK
            what = "a double click" if click.times > 1 else "a click"
            self._write(self._exactly(kind, click, found, what), found)

    def _exactly(self, kind: StepKind, click: ClickGesture, found: Hit, what: str) -> ScriptEntry:
        """The step for a click: on the element, or on the point if its middle is something else."""
        node, snapshot = found
        if node.role not in TARGETS and node.bounds:
            top = next(
                top
                for top in snapshot.tree.lineage(node)
                if snapshot.tree.parent(top) is snapshot.tree.root
            )
            middle = element_at(
                snapshot, EventPosition(0, click_point(node) or node.bounds.centre, top.window)
            )
            is_opaque = _is_canvas(node) or node.role in WINDOWS
            if middle is not node or is_opaque:
                words = spots(found, [click.position.point])
                return (
                    Step(kind, words, modifiers=click.modifiers)
                    if words
                    else _on_nothing(what, node)
                )
        line = step_for(
            kind, Kind.HOVER if kind is StepKind.RIGHTCLICK else Kind.CLICK, found, what
        )
        return replace(line, modifiers=click.modifiers) if isinstance(line, Step) else line

    def _write(self, line: ScriptEntry, found: Hit) -> None:
        if isinstance(line, Step):
            self.reached(found, line.targets[0])
        self._pending.write(line)

    def reached(self, found: Hit, words: str) -> None:
        """Drop the scrolls that led to an element. A step finds a named one without them."""
        lineage = list(found.snapshot.tree.lineage(found.node))
        if not counts(words) and not any(State.CLIPPED in n.states for n in lineage):
            self._pending.forget_scrolls({node.key for node in lineage[1:]})

    def _open(self, found: Hit, words: str | None) -> None:
        pending, again = self._pending, [o.node.key for o in self._pending.openers[:1]]
        pending.openers = []
        if again != [found.node.key]:
            pending.openers.append(
                Opener(found.node, step_for(StepKind.CLICK, Kind.CLICK, found), words)
            )

    def _entry(self, click: ClickGesture, found: Hit) -> None:
        """Write the step for a click on a menu's entry or a drop-down's option."""
        (node, snapshot), pending = found, self._pending
        tree = snapshot.tree
        combo = next((o for o in pending.openers if o.node.role is Role.COMBO_BOX), None)
        if box := combo.node if combo else holder(tree, node, Role.COMBO_BOX):
            words = combo.words if combo else target(tree, box, Kind.SELECT)
            if words and node.role in TARGETS and node.text:
                pending.openers = []
                pending.write(Step(StepKind.SELECT, (words,), node.text))
            elif node.role in TARGETS:
                pending.write(step_for(StepKind.CLICK, Kind.CLICK, found))
            return
        if node.role not in TARGETS or State.DISABLED in node.states:
            return
        chain = [n for n in tree.lineage(node) if n.role is Role.MENU_ITEM or n is node][::-1]
        parent = tree.parent(chain[0])
        is_in_bar = bool(parent and parent.role is Role.MENU_BAR)
        # A submenu may take the place of its menu, and so be no part of it in the tree.
        earlier = [
            opener
            for opener in pending.openers
            if not is_in_bar and (opener.node.role is Role.BUTTON or not snapshot.find(opener.node))
        ]
        if State.EXPANDABLE in node.states:
            opened = (
                Opener(n, step_for(StepKind.CLICK, Kind.CLICK, Hit(n, snapshot))) for n in chain
            )
            pending.openers = [*earlier, *opened]
            return
        path = [_TRAILER.sub("", n.name, count=1) for n in (*(o.node for o in earlier), *chain)]
        siblings = (tree.parent(node) or node).children
        is_alone = sum(other.name == node.name for other in siblings) <= 1
        if is_alone and all(path) and menu_path(" > ".join(path)) == tuple(path):
            pending.openers = []
            if path[0] == "Edit" and pending.focused and snapshot.find(pending.focused.node):
                pending.take_focus()
            pending.write(Step(StepKind.MENU, value=" > ".join(path)))
        else:
            above = (
                Opener(n, step_for(StepKind.CLICK, Kind.CLICK, Hit(n, snapshot)))
                for n in chain[:-1]
            )
            pending.openers = [*earlier, *above]
            pending.write(step_for(StepKind.CLICK, Kind.CLICK, found))

    def _drag(self, click: ClickGesture, source: Hit) -> None:
        tree, pending = source.snapshot.tree, self._pending
        end = self._timeline.before(click.end.at)
        if is_on_popup(end, click.end):
            # A menu can be opened by the press, and chosen from by the release.
            self.click(click._replace(end=click.position), source)
            self.shifted = click.position.at
            return self.click(
                ClickGesture(click.end, click.end), self.find_hit(click.end, click.end.at)
            )
        after = self._timeline.after(click.end.at) or end
        old, new = (
            source.snapshot.window(click.position.window),
            after.window(click.position.window),
        )
        if old and new and old.bounds != new.bounds:
            return None
        goal = element_at(source.snapshot, click.end._replace(window=None))
        view = _view(tree, source.node)
        if view.bounds and _is_on_scroll_bar(click, view) and has_scrolled(tree, after.tree):
            return pending.scroll(view, Gap(f"a drag of the scroll bar of {described(view)}"))
        ends = [target(tree, n, Kind.HOVER) if n else None for n in (source.node, goal)]
        movable = source.node.role in TARGETS or _is_small(source.node)
        if click.button is Button.LEFT and movable and goal and goal is not source.node:
            if ends[0] and ends[1] and goal.role not in WINDOWS and not _is_canvas(goal):
                return pending.write(
                    Step(StepKind.DRAG, (ends[0], ends[1]), modifiers=click.modifiers)
                )
        path = corners([click.position.point, *click.path, click.end.point])
        if click.button is Button.LEFT and (stops := spots(source, path)):
            return pending.write(Step(StepKind.DRAG, stops, modifiers=click.modifiers))
        return pending.write(Gap(f"a drag from {described(source.node)} to a place with no name"))

    def _is_one_click(self, click: ClickGesture, found: Hit) -> bool:
        """Whether a drag stayed on its control. A quick hand moves on before the button is up."""
        box = found.node.bounds
        is_control = found.node.role in PRESSABLE | ROWS | {Role.COMBO_BOX}
        on_popup = click.end.window != click.position.window
        return bool(is_control and box and box.holds(click.end.point) and not on_popup)

    def _is_entry(self, found: Hit) -> bool:
        tree = found.snapshot.tree
        entries = {entry.key for entry in open_entries(tree)}
        return any(n.key in entries or n.role is Role.MENU for n in tree.lineage(found.node))

    def _missed_the_menu(self, found: Hit) -> bool:
        openers, snapshot = self._pending.openers, found.snapshot
        if found.node.role in {Role.MENU, Role.LIST} and (openers or self._is_entry(found)):
            return not self._timeline.shows(snapshot, self.shifted)
        is_unread = not open_entries(snapshot.tree) and not self._timeline.shows(
            snapshot, self.shifted
        )
        return bool(openers) and is_unread and found.node.role is not Role.MENU_ITEM

    def _opened_a_menu(self, click: ClickGesture, found: Hit) -> bool:
        snapshots = self._timeline.since(click.position.at)
        return not open_entries(found.snapshot.tree) and any(
            open_entries(s.tree) for s in snapshots
        )

    def _toggled_a_row(self, click: ClickGesture, found: Hit) -> bool:
        """Whether the click hit a box in a row or a cell, which is no element of its own."""
        node, after = found.node, self._timeline.after(click.end.at)
        now = after.find(node) if after and node.role in ROWS | {Role.TABLE_CELL} else None
        return bool(now and now.name == node.name and State.CHECKED in now.states ^ node.states)

    def _had_an_effect(self, click: ClickGesture, found: Hit) -> bool:
        """Whether the click changed anything. The button may have been enabled just before."""
        after = self._timeline.after(click.end.at)
        return bool(after and changes(found.snapshot.tree, after.tree))


def _is_small(node: Node) -> bool:
    return bool(node.bounds and node.bounds.height <= _TALLEST_ICON)


def _is_drawing(click: ClickGesture, found: Hit) -> bool:
    return click.is_stroke and (_is_canvas(found.node) or found.node.role in WINDOWS)


def _is_canvas(node: Node) -> bool:
    is_sheet = node.role is Role.TABLE and State.SHEET in node.states
    return is_sheet or not (node.children or node.role in TARGETS | COLLECTIONS or _is_small(node))


def _on_nothing(what: str, node: Node) -> Gap:
    return Gap(f"{what} on a part of {described(node)} that the app gives no name")


def _view(tree: Tree, node: Node) -> Node:
    lineage = list(tree.lineage(node))
    moving = (n for n in lineage if n.rows or n.outside or State.SCROLLABLE in n.states)
    return next(moving, None) or next((n for n in lineage if n.role in _VIEWS), node)


def _is_on_scroll_bar(click: ClickGesture, view: Node) -> bool:
    assert view.bounds
    return not view.bounds.grown(0, -20, 0, -20).holds(click.position.point)
