"""Loads a captured screen through the code that normalises live trees.

python benchmarks/screens.py SCREEN.json prints its outline, with the ids that cases use.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deskhand.drivers.linux.atspi import toolkits
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.normalise import normalise
from deskhand.drivers.linux.atspi.properties import ENTRIES
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.walk import MENUS
from deskhand.drivers.shaping import shaped, titled
from deskhand.judge.base import JudgeInput
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, Span, State, Tree
from deskhand.tree.outline import outline
from deskhand.tree.roles import Role

Record = dict[str, Any]
_NUMERIC = {"slider", "spin button", "progress bar", "level bar", "dial", "rating"}
_LEAVES = _NUMERIC | {"separator", "password text"}
_STATES = {"multiline": "multi line", "readonly": "read only", "haspopup": "has popup"}


def load(path: Path) -> JudgeInput:
    """A node's id is the file's own. A row that the file lacks has the id of its first cell."""
    screen = json.loads(path.read_text(encoding="utf-8"))
    toolkit = _toolkit(screen["root"])
    tops = [_element(record, None) for record in screen["root"]["children"]]
    # What lies behind a modal dialog is kept, as cases ask about it. The dialog still comes first.
    tops.sort(key=lambda top: ("modal" not in top.states, "active" not in top.states))
    titles = {record["id"]: record.get("title", "") for record in screen["root"]["children"]}
    windows = tuple(titled(shaped(normalise(top, toolkit)), titles[top.window]) for top in tops)
    root = Node(str(screen["root"]["id"]), Role.APPLICATION, screen["app"], children=windows)
    numbered = root.mapped(lambda node: node._replace(id=int(node.stands_for or node.key)))
    return JudgeInput(Tree(numbered), screen["app"])


def _records(record: Record) -> Iterator[Record]:
    yield record
    for child in record["children"]:
        yield from _records(child)


def _toolkit(root: Record) -> toolkits.Toolkit:
    records = list(_records(root))
    if any(record["role"] == "document web" for record in records):
        return toolkits.CHROMIUM
    if not any("enabled" in record["states"] for record in records):
        return toolkits.GTK4
    is_qt = any({"SetFocus", "Press"} & set(record["actions"]) for record in records)
    return toolkits.QT if is_qt else toolkits.GTK3


def _element(record: Record, parent: AtspiElement | None) -> AtspiElement:
    key, role = str(record["id"]), record["role"]
    bounds = Rect(*record["bounds"]) if record["bounds"] else None
    states = {_STATES.get(s, s).replace("_", " ").replace("-", " ") for s in record["states"]}
    element = AtspiElement(
        Ref("", key),
        key,
        parent,
        role=role,
        states=frozenset(states),
        marks={State(mark) for mark in record.get("marks", ())},
        extents=bounds,
        bounds=bounds if bounds and bounds.area and bounds.x > -(2**24) else None,
        name=record["name"] or "",
        description=record["description"] or "",
        placeholder=record["placeholder"] or "",
        actions=tuple(record["actions"]),
        labelled_by=tuple(map(str, record["labelled_by"] or ())),
        rows=Span(*record["rows"]) if record.get("rows") else None,
        outside=record.get("outside", 0),
        window=None if parent else record["id"],
    )
    if parent and parent.role in MENUS and "showing" in states:
        element.marks.add(State.POPUP)
    if role not in _LEAVES:
        element.children = [_element(child, element) for child in record["children"]]
    _take_value(element, record["value"])
    # The files list no interfaces, so these are what the roles and states imply.
    selects = any("selectable" in child.states for child in element.children)
    implied = {"Value": role in _NUMERIC, "EditableText": "editable" in states}
    implied["Selection"] = selects and role != "combo box"
    element.interfaces = frozenset(name for name, has in implied.items() if has)
    return element


def _take_value(element: AtspiElement, value: str | float | None) -> None:
    if element.role == "combo box":
        # A page's drop-down is named after its label, and never after its choice.
        in_page = any(holder.role == "document web" for holder in element.lineage())
        element.chosen = str(value) if value else "" if in_page else None
    elif value is None:
        element.text = "" if element.role in ENTRIES else None
    elif element.role in _NUMERIC:
        try:
            element.number = float(value)
        except ValueError:
            element.text = str(value)
    elif element.role in ENTRIES or "editable" in element.states or not element.children:
        element.text = str(value)


if __name__ == "__main__":
    for line in outline(load(Path(sys.argv[1])).tree.root):
        print(line.text, *line.node.bounds or ())
