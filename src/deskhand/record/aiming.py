"""What a person aimed at, by the reading that was nearest to what they saw."""

from typing import NamedTuple

from deskhand.drivers.witness import Spot
from deskhand.record.hits import TARGETS, control_near, element_at, is_cell
from deskhand.record.sights import Sight, Timeline
from deskhand.tree.diff import changes
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, WINDOWS, Role

_SURROUNDINGS = WINDOWS | COLLECTIONS | {Role.GROUP, Role.MENU, Role.MENU_BAR, Role.TOOLBAR}
_SURROUNDINGS |= {Role.TAB_GROUP}
_MARKS_OF_A_CLICK = {State.FOCUSED, State.SELECTED}


class Aim(NamedTuple):
    node: Node
    sight: Sight


def aim(timeline: Timeline, spot: Spot, shifted: float, released: float) -> Aim | None:
    """None if it cannot be told. `shifted` is when a gesture last may have changed the layout."""
    before = next((s for s in timeline.back_from(spot.at) if s.window(spot.window)), None)
    was = _at(timeline, before, spot) if before else None
    if before and was and timeline.shows(before, shifted):
        return was
    horizon = timeline.after(released) or timeline.sights[-1]
    later = (s for s in timeline.sights if spot.at < s.ended <= horizon.ended)
    now = next(filter(None, (_at(timeline, s, spot) for s in later if s.window(spot.window))), None)
    if not now or (was and _alike(was.node, now.node)):
        return was
    # A button acts when it comes up, and a menu stays as it is for as long as it is open.
    window = now.sight.window(spot.window)
    if now.sight.ended <= released or (window and window.popup):
        return now
    if was and was.sight.quiet and was.sight.started > shifted and _covers(now, was):
        return was
    if was and was.node.role in TARGETS and now.node.role not in TARGETS:
        return was
    is_marked = any(n.states & _MARKS_OF_A_CLICK for n in _with_row(now))
    return now if is_marked and now.node.role in TARGETS else None


def _at(timeline: Timeline, sight: Sight, spot: Spot) -> Aim | None:
    node = element_at(sight, spot)
    if node and State.BLOCKED in node.states:
        return Aim(node, sight) if sight.ended <= spot.at else None
    if node and node.role is Role.TABLE and State.SHEET in node.states:
        # An empty cell is in the tree only while it has the cursor.
        for later in timeline.since(spot.at):
            if (cell := element_at(later, spot)) and is_cell(cell):
                return Aim(cell, later)
        return Aim(node, sight)
    margin = timeline.quirks.click_margin
    if node and node.role in _SURROUNDINGS and (near := control_near(sight, spot, margin)):
        after = timeline.after(spot.at)
        if not after or changes(sight.tree, after.tree) or after.tree.focus != sight.tree.focus:
            return Aim(near, sight)
    return node and Aim(node, sight)


def _alike(one: Node, other: Node) -> bool:
    return (one.role, one.name) == (other.role, other.name) and (
        one.key == other.key or bool(one.name)
    )


def _covers(now: Aim, was: Aim) -> bool:
    """Whether what is there now is new, and so came of the click and not of a scroll."""
    return not was.sight.find(now.node) and not any(
        node.role in COLLECTIONS and was.sight.find(node)
        for node in now.sight.tree.lineage(now.node)
    )


def _with_row(found: Aim) -> list[Node]:
    parent = found.sight.tree.parent(found.node)
    return [found.node, *([parent] if parent and parent.role is Role.TABLE_ROW else [])]
