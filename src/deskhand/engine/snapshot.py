"""A snapshot: an app at one moment, as its tree, its windows and their pixels."""

from collections.abc import Mapping
from dataclasses import dataclass

from deskhand.drivers.base import App, Picture, Window
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import legible_secrets


@dataclass(frozen=True, eq=False)
class Snapshot:
    app: App
    tree: Tree
    pictures: Mapping[Window, Picture | None]
    """The pixels of each window from the top down, taken just before the tree was read."""

    @property
    def windows(self) -> list[Window]:
        return list(self.pictures)

    @property
    def window(self) -> Window | None:
        """The window that takes the keys."""
        tops = self.tree.root.children
        return next(filter(None, map(self._window_of_top, tops)), None)

    @property
    def popups(self) -> list[Window]:
        return [window for window in self.windows if window.popup]

    @property
    def has_no_tree(self) -> bool:
        """Whether the app shows a window and says nothing of what is in it."""
        tops = self.tree.root.children
        is_told = (State.READ not in t.states and (t.children or t.is_partial) for t in tops[:1])
        return bool(tops) and not (any(is_told) or self.is_only_in_tray)

    @property
    def is_only_in_tray(self) -> bool:
        return bool(self.window and self.window.is_tray_icon)

    @property
    def legible_secrets(self) -> list[Rect]:
        """The boxes that a screenshot must black out."""
        self_titled = {w.handle for w in self.windows if w.frame.y >= w.bounds.y and not w.popup}
        return legible_secrets(self.tree.root, self_titled)

    def window_of(self, node: Node) -> Window | None:
        """The window that holds a node, or else the one that takes the keys."""
        tops = (self._window_of_top(holder) for holder in self.tree.lineage(node))
        return next(filter(None, tops), None) or self.window

    def _window_of_top(self, top: Node) -> Window | None:
        return next((w for w in self.windows if w.handle == top.window and not w.popup), None)
