"""sway's tree as a list of windows, from the top down."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from deskhand.tree.geometry import Point, Rect

_Node = Mapping[str, Any]
_SCRATCHPAD = "__i3_scratch"
_TILED, _FLOATING, _FULLSCREEN, _OVER_FULLSCREEN = range(4)


class SwayView(NamedTuple):
    """A window, as sway knows it."""

    id: int
    pid: int
    title: str
    program: str
    bounds: Rect
    frame: Rect
    visible: bool
    """False on another workspace, and behind a tab or a full-screen window."""
    stowed: bool
    """Whether it is in the scratchpad."""
    x_window: int | None
    fullscreen: bool = False


@dataclass(frozen=True)
class SwayTree:
    """All of sway's windows at one moment."""

    views: tuple[SwayView, ...]
    focus: int | None
    """The focused view or container. None while a launcher or the lock screen has the keyboard."""
    workspaces: Mapping[int, str]

    @classmethod
    def of(cls, root: _Node) -> Self:
        spaces = [space for output in root["nodes"] for space in output["nodes"]]
        layered = [entry for space in spaces for entry in _layered(space)]
        layered.sort(key=lambda entry: (entry[1].visible, entry[0]))
        return cls(
            tuple(view for _, view in reversed(layered)),
            next((node["id"] for node in _walk(root) if node["focused"]), None),
            {space["id"]: space["name"] for space in spaces},
        )

    @property
    def focused(self) -> SwayView | None:
        return self.view(self.focus)

    @property
    def visible(self) -> list[SwayView]:
        return [view for view in self.views if view.visible]

    def view(self, number: int | None) -> SwayView | None:
        return next((view for view in self.views if view.id == number), None)

    def at(self, point: Point) -> SwayView | None:
        return next((view for view in self.visible if view.frame.holds(point)), None)

    def above(self, view: SwayView) -> list[SwayView]:
        return self.visible[: self.visible.index(view)]


def _walk(node: _Node) -> Iterator[_Node]:
    yield node
    for child in (*node["nodes"], *node["floating_nodes"]):
        yield from _walk(child)


def _layered(space: _Node) -> Iterator[tuple[int, SwayView]]:
    """A workspace's views with their layers. sway lists those that float from the bottom up."""
    filling = [node for node in _walk(space) if node is not space and node["fullscreen_mode"]]
    full = {inner["id"] for node in filling for inner in _walk(node)}
    floats = _OVER_FULLSCREEN if full else _FLOATING
    for layer, tops in ((_TILED, space["nodes"]), (floats, space["floating_nodes"])):
        for node in (node for top in tops for node in _walk(top) if "pid" in node):
            yield _FULLSCREEN if node["id"] in full else layer, _view(node, space)


def _view(node: _Node, space: _Node) -> SwayView:
    rect, inner, bar = (_rect(node[name]) for name in ("rect", "window_rect", "deco_rect"))
    if node["type"] == "floating_con" and bar.height:
        # On a stacked workspace sway takes a title bar off for each floating window.
        top = space["rect"]["y"] + bar.y + bar.height
        rect = rect._replace(y=top, height=rect.bottom - top)
    # sway counts a border at the top even under a tab, and where it hides that border.
    border = 0 if bar.height else max(min(inner.y, rect.height - inner.height), 0)
    return SwayView(
        node["id"],
        node["pid"],
        node["name"] or "",
        node.get("app_id") or node.get("window_properties", {}).get("class") or "",
        inner._replace(x=rect.x + inner.x, y=rect.y + border),
        rect.grown(0, 0, bar.height, 0),
        node["visible"],
        space["name"] == _SCRATCHPAD,
        node.get("window"),
        bool(node["fullscreen_mode"]),
    )


def _rect(box: Mapping[str, int]) -> Rect:
    return Rect(box["x"], box["y"], box["width"], box["height"])
