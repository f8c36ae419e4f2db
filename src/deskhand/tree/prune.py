"""Reduces a toolkit's tree to what a person sees and can act on."""

import re

from deskhand.tree import coverage, floats
from deskhand.tree.geometry import Rect
from deskhand.tree.labels import apply_labels
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.records import with_records
from deskhand.tree.redact import redact_fields
from deskhand.tree.roles import CONTROLS, PRESSABLE, ROWS, WINDOWS, Role

_WRAPPERS = {Role.GROUP, Role.UNKNOWN, Role.STATIC_TEXT}
_FURNITURE = {Role.SEPARATOR, Role.SCROLL_BAR}
_NAMED_BY_CONTENT = PRESSABLE | {Role.LIST_ITEM, Role.TREE_ITEM, Role.TABLE_CELL, Role.HEADING}
_POINTLESS_WHEN_EMPTY = {Role.TOOLBAR, Role.MENU_BAR, Role.MENU, Role.STATUS, Role.TOOLTIP}
_POINTLESS_WHEN_EMPTY |= {Role.TAB_GROUP, Role.NAVIGATION, Role.TABLE_ROW}
_SMALLEST_CANVAS = 130
_KEEPS_A_WRAPPER = {State.SCROLLABLE, State.POPUP, State.TRUNCATED, State.MODAL, State.CLIPPED}


def present(window: Node) -> Node:
    """The window with its fields labelled, its secrets' text removed and its wrappers dropped."""
    window = redact_fields(apply_labels(window))
    pruned = _with_pruned_children(window.mapped(lambda node: _without_echo(node, window.name)))
    if pages := floats.pages_with_a_float(window):
        pruned = pruned.mapped(lambda n: n.adding(State.LAYERED) if n.key in pages else n)
    blanks, told = coverage.blanks_and_told(window)
    images = coverage.images(window)
    return with_records(pruned, window)._replace(blanks=blanks, told=told, images=images)


def is_canvas_sized(box: Rect) -> bool:
    """Whether a painted area is one to work in, and not a ruler, a swatch or an icon."""
    return min(box.width, box.height) >= _SMALLEST_CANVAS


def _without_echo(node: Node, title: str) -> Node:
    """The node, with no name if it is a group that only repeats the window's title."""
    return node._replace(name="") if node.role is Role.GROUP and node.name == title else node


def _with_pruned_children(node: Node) -> Node:
    if not node.children:
        return node
    return node._replace(children=tuple(kept for child in node.children for kept in _prune(child)))


def _prune(node: Node) -> tuple[Node, ...]:
    """What stands in the node's place: itself, its children, or nothing."""
    kept = _reduce(node)
    if not node.page_of:
        return kept
    return tuple(part._replace(page_of=part.page_of or node.page_of) for part in kept)


def _reduce(node: Node) -> tuple[Node, ...]:
    if node.role in _FURNITURE:
        return ()
    node = _with_pruned_children(node)
    if node.role in _NAMED_BY_CONTENT or Verb.PRESS in node.can:
        node = _absorb_text(node)
    node = _named_by_tooltip(node)
    holds_one = len(node.children) == 1 and node.children[0].role is not Role.TAB
    if node.role in _WRAPPERS or (node.role in {Role.TOOLBAR, Role.TAB_GROUP} and holds_one):
        return _unwrap(node)
    return () if _says_nothing(node) else (node,)


def _named_by_tooltip(node: Node) -> Node:
    if not node.name and node.description and (node.role in CONTROLS or node.role is Role.IMAGE):
        return node._replace(name=node.description, description="")
    return node


def _is_said_in(part: str, name: str) -> bool:
    """Whether a name has some words whole: 5 is not in "Order 1050"."""
    if part in {"", name} or part not in name:
        return part in name
    return bool(re.search(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", name))


def _absorb_text(node: Node) -> Node:
    """Fold a control's caption and icon into its name."""
    if node.role is Role.TAB and (node.name or len(node.children) > 2):
        return node
    texts = [c for c in node.children if c.role is Role.STATIC_TEXT and not c.children]
    icons = [c for c in node.children if c.role is Role.IMAGE and not c.can]
    name = node.name
    if not name:
        # A page's list item begins with its bullet.
        worded = [text for text in texts if any(map(str.isalnum, text.name))]
        caption = ((worded or texts)[:1] if node.role in ROWS else texts) or icons
        name = " ".join(part.name for part in caption)
    absorbed = {part.key for part in (*texts, *icons) if _is_said_in(part.name, name)}
    children = tuple(child for child in node.children if child.key not in absorbed)
    # A wrapper that is pressed through the one control in it, such as a menu button.
    if node.role is Role.BUTTON and not node.can and [c.role for c in children] == [Role.BUTTON]:
        inner = children[0].adding(State.EXPANDABLE)
        return inner._replace(
            name=name or inner.name,
            description=node.description or inner.description,
            toolkit_id=node.toolkit_id or inner.toolkit_id,
        )
    return node._replace(name=name, children=children)


def _unwrap(node: Node) -> tuple[Node, ...]:
    """What stands in a wrapper's place: its children, unless it says something itself."""
    children = node.children
    if State.OPAQUE in node.states or {State.SEEN, State.CLIPPED} <= node.states:
        return (node,)
    if Verb.PRESS in node.can and node.role is not Role.STATIC_TEXT:
        return (node if children else node._replace(role=Role.BUTTON),)
    if len(children) == 1 and State.TRUNCATED not in node.states:
        only = children[0]
        is_named_alike = only.name.startswith(node.name) or not only.name
        if is_named_alike and not (node.toolkit_id and only.toolkit_id):
            merged = only._replace(
                name=only.name or node.name,
                description=only.description or node.description,
                toolkit_id=only.toolkit_id or node.toolkit_id,
                outside=only.outside + node.outside,
                scrolled=only.scrolled + node.scrolled,
            )
            return (_named_by_tooltip(merged).adding(*node.states & _KEEPS_A_WRAPPER),)
    if node.name and not children:
        return (node._replace(role=Role.STATIC_TEXT) if node.role is Role.GROUP else node,)
    if node.name or node.outside or node.toolkit_id or State.TRUNCATED in node.states:
        return (node,)
    if children and node.states & _KEEPS_A_WRAPPER:
        return (node._replace(role=Role.GROUP),)
    return children


def _says_nothing(node: Node) -> bool:
    if node.children or node.value or node.toolkit_id or node.is_partial or node.role in WINDOWS:
        return False
    if State.CANVAS in node.states and node.bounds and is_canvas_sized(node.bounds):
        return False
    if node.role in _POINTLESS_WHEN_EMPTY:
        return not (node.name and node.role in {Role.STATUS, Role.TOOLTIP, Role.TABLE_ROW})
    is_inert = node.role in {Role.IMAGE, Role.HEADING} or (
        node.role is Role.MENU_ITEM and State.DISABLED in node.states
    )
    return is_inert and not node.name and not node.can
