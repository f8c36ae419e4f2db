"""The words for an element's states, and what the element says to each."""

import re
from collections.abc import Callable
from typing import NamedTuple

from deskhand.judge.base import Fact, Property
from deskhand.judge.facts import FLAGS, count
from deskhand.judge.local.screen import Entry
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, ROWS, TEXT_ENTRIES, TOGGLES, WINDOWS, Role
from deskhand.tree.shapes import is_document
from deskhand.tree.text import checked_word, mention, quoted

THERE = (
    "(?:being )?(?:visible|shown|showing|displayed|present|listed|open|opened|there|available|found"
    "|offered|included|up|on(?: the)? screen|in view|mentioned|reported)"
)
MOST_READINGS = 6
"""Words that fit more elements than this are not judged for each."""


class Conclusion(NamedTuple):
    truth: bool | None
    reason: str
    facts: tuple[Fact, ...] = ()
    """What was seen. They hold whichever way the truth fell, so a negation keeps them."""

    def negated(self, is_negated: bool = True) -> "Conclusion":
        if self.truth is None or not is_negated:
            return self
        return self._replace(truth=not self.truth)

    def resting_on(self, facts: tuple[Fact, ...]) -> "Conclusion":
        return self._replace(facts=(*facts, *self.facts))


Check = Callable[[Entry], Conclusion | None]
"""None where the element is not of a kind to have the state."""


def _flag(node: Node, flag: Property) -> Conclusion:
    is_set = FLAGS[flag] in node.states
    reason = f"{mention(node)} is {'' if is_set else 'not '}{flag}"
    return Conclusion(is_set, reason, (Fact(node, flag, "true" if is_set else "false"),))


def _checked_as(wanted: str) -> Check:
    def check(entry: Entry) -> Conclusion | None:
        nodes = entry.node.walk() if entry.node.role in ROWS | {Role.TABLE_CELL} else [entry.node]
        boxes = [node for node in nodes if checked_word(node)]
        boxes = [box for box in boxes if box.role is not Role.BUTTON] or boxes
        if len(boxes) != 1 or not (word := checked_word(boxes[0])):
            return None
        fact = Fact(boxes[0], Property.CHECKED, word)
        truth = None if word == "mixed" != wanted else word == wanted
        return Conclusion(truth, f"{mention(boxes[0])} is {word}", (fact,))

    return check


checked = _checked_as("on")


def selected(entry: Entry) -> Conclusion | None:
    node = entry.node
    if State.CHECKABLE in node.states:
        return checked(entry)
    if (row := entry.row) and State.SELECTED not in node.states and node.role not in FIELDS:
        is_selectable = any(State.SELECTABLE in n.states for n in row.node.walk())
        by_box = None if is_selectable or State.SELECTED in row.node.states else checked(row)
        return by_box or _flag(row.node, Property.SELECTED)
    can_be = node.role in {Role.TAB, Role.MENU_ITEM, Role.TABLE_CELL} or node.role in ROWS
    return _flag(node, Property.SELECTED) if can_be or State.SELECTED in node.states else None


def focused(entry: Entry) -> Conclusion | None:
    inner = next((n for n in entry.node.walk() if State.FOCUSED in n.states), entry.node)
    return _flag(inner, Property.FOCUSED)


def disabled(entry: Entry) -> Conclusion | None:
    is_inert = entry.node.role in {Role.STATIC_TEXT, Role.GROUP, Role.IMAGE, Role.HEADING}
    return None if is_inert else _flag(entry.node, Property.DISABLED)


def expanded(entry: Entry) -> Conclusion | None:
    node = entry.node
    can_be = node.states & {State.EXPANDABLE, State.EXPANDED}
    return _flag(node, Property.EXPANDED) if can_be else None


def editable(entry: Entry) -> Conclusion | None:
    if entry.node.role not in TEXT_ENTRIES:
        return None
    is_off = State.DISABLED in entry.node.states
    return (
        _flag(entry.node, Property.DISABLED).negated()
        if is_off
        else _flag(entry.node, Property.EDITABLE)
    )


def active(entry: Entry) -> Conclusion | None:
    if entry.node.role in WINDOWS | TEXT_ENTRIES:
        finding = focused(entry)
        return finding if finding and finding.truth else None
    return selected(entry) or (_not(disabled)(entry) if entry.node.role is Role.BUTTON else None)


def empty(entry: Entry) -> Conclusion | None:
    node = entry.node
    if is_document(node):
        parts = [empty(child) for child in entry.children]
        if filled := next((part for part in parts if part and not part.truth), None):
            return filled
        facts = tuple(fact for part in parts if part for fact in part.facts)
        is_known = all(parts) and not node.is_partial
        return Conclusion(True if is_known else None, f"{mention(node)} shows no text", facts)
    if node.role in COLLECTIONS:
        role = next((c.role for c in node.children if c.role in ROWS), Role.LIST_ITEM)
        total = count(node, role)
        if total is None or (node.children and not total and role is Role.LIST_ITEM):
            return None
        fact = Fact(node, Property.COUNT, str(total), role)
        return Conclusion(total == 0, f"{mention(node)} has {total} items", (fact,))
    if node.role is Role.TABLE_CELL and State.SHEET not in node.states and not node.children:
        return Conclusion(not node.name, f"it is {mention(node)}", (named(node),))
    if node.value is None and node.role not in TEXT_ENTRIES:
        return None
    fact = Fact(node, Property.DIFFERS if node.value else Property.VALUE, "")
    truth = None if node.excerpt else not node.value
    return Conclusion(truth, f"{mention(node)} holds {quoted(node.value or '')}", (fact,))


def named(node: Node) -> Fact:
    return Fact(node, Property.NAMED, node.name)


def _not(check: Check) -> Check:
    return lambda entry: (finding := check(entry)) and finding.negated()


_WORDS: dict[str, Check] = {
    "checked|ticked|(?:(?:turned|switched|toggled|set to) )?on|toggled|marked|activated": checked,
    "pressed(?: in| down)?|pushed(?: in)?": checked,
    "unchecked|unticked|(?:(?:turned|switched|toggled|set to) )?off|unmarked": _checked_as("off"),
    "mixed|indeterminate|(?:partly|partially|half) (?:checked|ticked)": _checked_as("mixed"),
    "selected|chosen|highlighted|picked": selected,
    "unselected|deselected": _not(selected),
    "active|current": active,
    "inactive": _not(active),
    "focus+ed|in focus": focused,
    "unfocus+ed": _not(focused),
    "disabled|gr[ae]yed(?: out)?|dimmed|unavailable|insensitive|unclickable": disabled,
    "enabled|clickable|usable|sensitive": _not(disabled),
    "expanded|unfolded": expanded,
    "collapsed|folded": _not(expanded),
    "editable|writable": editable,
    "read only|readonly": _not(editable),
    "empty|blank|cleared": empty,
    "filled(?: in| out)?|non empty|nonempty|populated": _not(empty),
}
STATE = "|".join(_WORDS)


def check_for(words: str) -> Check | None:
    return next((check for pattern, check in _WORDS.items() if re.fullmatch(pattern, words)), None)


def is_toggle(entry: Entry) -> bool:
    return entry.node.role in TOGGLES or State.CHECKABLE in entry.node.states


def agreed(findings: list[Conclusion | None]) -> Conclusion | None:
    """Words that fit several elements can be judged only where all give the same answer."""
    known = [finding for finding in findings if finding]
    if not known:
        return None
    if len({finding.truth for finding in known}) > 1:
        return Conclusion(
            None, "the words can be taken in two ways: " + "; ".join(f.reason for f in known[:2])
        )
    return known[0]._replace(facts=tuple(fact for finding in known for fact in finding.facts))
