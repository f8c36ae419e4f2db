"""Elements as xa11y's source says that it gives them on macOS and Windows."""

from types import SimpleNamespace

from deskhand.drivers.base import Quirks, Window
from deskhand.drivers.shaping import application, shaped
from deskhand.drivers.xa11y.view import TreeBuilder
from deskhand.drivers.xa11y.walk import Walk
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Tree

_ABSENT = ("value", "description", "numeric_value", "min_value", "max_value", "checked", "expanded")
_ABSENT += ("stable_id",)
_FALSE = ("focused", "focusable", "active", "selected", "editable", "modal")


def element(role, name, box, *children, **more):
    calls = []
    defaults = dict.fromkeys(_ABSENT) | dict.fromkeys(_FALSE, False)
    defaults |= {"enabled": True, "visible": True, "actions": [], "calls": calls}
    return SimpleNamespace(
        **defaults | more,
        role=role,
        name=name,
        bounds=box and Rect(*box),
        children=lambda: list(children),
        perform_action=calls.append,
        select_text=lambda *span: calls.append(span),
    )


def ax(native, role, name, box, *children, raw=(), **more):
    return element(role, name, box, *children, raw={"ax_role": native, **dict(raw)}, **more)


def uia(control_type, role, name, box, *children, raw=(), **more):
    raw = {"control_type_id": control_type, **dict(raw)}
    return element(role, name, box, *children, raw=raw, **more)


def window(handle, title, box, **more):
    return Window(handle, 10, title, *[Rect(*box)] * 3, **more)


def read(tops, *windows, value_at=lambda role, box: None):
    found = Walk([w.frame for w in windows], value_at, offscreen=False).run(tops, lambda: None)
    nodes = TreeBuilder(windows, Quirks(), lambda _: False, offscreen=False).tops(found)
    return Tree(application("App", [shaped(node) for node in nodes], windows))


def named(tree, name):
    (node,) = (node for node in tree.nodes if node.name == name)
    return node
