"""Keeps a browser's window marked as loading until its tree has the new page."""

import time

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

# A download, or a load that is stopped, brings no page.
_LONGEST_LAG_SECONDS = 2.0


class PageLoads:
    """The loads in one app's windows.

    Chromium says that a load is over while its tree still has the old page, or has none.
    """

    def __init__(self) -> None:
        self._old_pages: dict[str, set[str]] = {}
        self._stopped_at: dict[str, float | None] = {}
        """For each window with a load, when the app first said that it was over."""

    @property
    def is_page_due(self) -> bool:
        """Whether a window is marked only until its page comes or the time is up."""
        return any(at is not None for at in self._stopped_at.values())

    def marked(self, root: Node) -> Node:
        """The app's next tree, in which each window that awaits its page is loading."""
        for key in self._old_pages.keys() - {window.key for window in root.children}:
            del self._old_pages[key]
            self._stopped_at.pop(key, None)
        windows = tuple(map(self._marked_window, root.children))
        return root._replace(children=windows) if self.is_page_due else root

    def _marked_window(self, window: Node) -> Node:
        key, now = window.key, time.monotonic()
        pages = {n.key for n in window.walk() if n.role is Role.WEB_AREA and n.children}
        old_pages = self._old_pages.setdefault(key, pages)
        if State.LOADING in window.states:
            self._stopped_at[key] = None
            return window
        if key in self._stopped_at and (not pages or pages & old_pages):
            stopped_at = self._stopped_at[key] = self._stopped_at[key] or now
            if now - stopped_at < _LONGEST_LAG_SECONDS:
                return window.adding(State.LOADING)
        self._stopped_at.pop(key, None)
        self._old_pages[key] = pages
        return window
