"""Finds the element that the person aimed at, in the snapshot nearest to what they saw."""

from typing import NamedTuple

from deskhand.drivers.input_listener import EventPosition
from deskhand.record.hit_test import TARGETS, control_near, element_at, is_cell
from deskhand.record.timeline import TimedSnapshot, Timeline
from deskhand.tree.diff import changes
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, WINDOWS, Role

_SURROUNDINGS = WINDOWS | COLLECTIONS | {Role.GROUP, Role.MENU, Role.MENU_BAR, Role.TOOLBAR}
_SURROUNDINGS |= {Role.TAB_GROUP}
_MARKS_OF_A_CLICK = {State.FOCUSED, State.SELECTED}


class Hit(NamedTuple):
    """An element under the pointer, and the snapshot in which it was found."""

    node: Node
    snapshot: TimedSnapshot


def find_hit(
    timeline: Timeline, position: EventPosition, shifted: float, released: float
) -> Hit | None:
    """The element that a pointer gesture was aimed at, or None if that cannot be told.

    `shifted` is when a gesture last may have changed the layout, and `released` is when the button
    came up.
    """
    before = next((s for s in timeline.back_from(position.at) if s.window(position.window)), None)
    was = _at(timeline, before, position) if before else None
    if before and was and timeline.shows(before, shifted):
        return was
    horizon = timeline.after(released) or timeline.snapshots[-1]
    later = (s for s in timeline.snapshots if position.at < s.ended <= horizon.ended)
    now = next(
        filter(None, (_at(timeline, s, position) for s in later if s.window(position.window))), None
    )
    if not now or (was and _alike(was.node, now.node)):
        return was
    # A button acts when it comes up, and a menu stays as it is for as long as it is open.
    window = now.snapshot.window(position.window)
    if now.snapshot.ended <= released or (window and window.popup):
        return now
    if was and was.snapshot.quiet and was.snapshot.started > shifted and _covers(now, was):
        return was
    if was and was.node.role in TARGETS and now.node.role not in TARGETS:
        return was
    is_marked = any(n.states & _MARKS_OF_A_CLICK for n in _with_row(now))
    return now if is_marked and now.node.role in TARGETS else None


def _at(timeline: Timeline, snapshot: TimedSnapshot, position: EventPosition) -> Hit | None:
    """The element at the position in one snapshot."""
    node = element_at(snapshot, position)
    if node and State.BLOCKED in node.states:
        return Hit(node, snapshot) if snapshot.ended <= position.at else None
    if node and node.role is Role.TABLE and State.SHEET in node.states:
        # An empty cell is in the tree only while it has the cursor.
        for later in timeline.since(position.at):
            if (cell := element_at(later, position)) and is_cell(cell):
                return Hit(cell, later)
        return Hit(node, snapshot)
    if node and node.role in _SURROUNDINGS and (near := control_near(snapshot, position)):
        after = timeline.after(position.at)
        if (
            not after
            or changes(snapshot.tree, after.tree)
            or after.tree.focus != snapshot.tree.focus
        ):
            return Hit(near, snapshot)
    return Hit(node, snapshot) if node else None


def _alike(one: Node, other: Node) -> bool:
    return (one.role, one.name) == (other.role, other.name) and (
        one.key == other.key or bool(one.name)
    )


def _covers(now: Hit, was: Hit) -> bool:
    """Whether what is there now is new, and so came of the click and not of a scroll."""
    return not was.snapshot.find(now.node) and not any(
        node.role in COLLECTIONS and was.snapshot.find(node)
        for node in now.snapshot.tree.lineage(now.node)
    )


def _with_row(found: Hit) -> list[Node]:
    parent = found.snapshot.tree.parent(found.node)
    return [found.node, *([parent] if parent and parent.role is Role.TABLE_ROW else [])]
