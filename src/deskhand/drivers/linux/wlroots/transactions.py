"""Tells when sway has drawn the layout that it reports.

Its tree shows a change at once. If a window has to take another size, the outputs go on showing the
old layout until that app has redrawn, and nothing says when that is.
"""

import math
import time
from collections.abc import Sequence

from deskhand.drivers.base import Window
from deskhand.drivers.linux.wayland.matching import uncovered
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree, SwayView
from deskhand.tree.geometry import Rect

# sway waits 0.2 s for the apps, and one change may be queued behind another.
LONGEST_SECONDS = 0.5


class Transactions:
    """The layouts that have been seen of late, any of which the outputs may still be showing."""

    def __init__(self) -> None:
        self._latest = SwayTree((), None, {})
        self._former: list[SwayTree] = []
        self._seen_at = self._over_at = -math.inf
        self._has_missed_some = False

    def note(self, tree: SwayTree) -> None:
        now = time.monotonic()
        if not self.is_pending:
            self._former, self._has_missed_some = [], False
        if not set(map(_size, tree.views)) <= set(map(_size, self._latest.views)):
            self._over_at = now + LONGEST_SECONDS
            self._has_missed_some |= now - self._seen_at > LONGEST_SECONDS
        if self.is_pending and tree != self._latest:
            self._former.append(self._latest)
        self._latest, self._seen_at = tree, now

    @property
    def is_pending(self) -> bool:
        return time.monotonic() < self._over_at

    def may_show_others(self, window: Window, covers: Sequence[Rect]) -> bool:
        """Whether another app may still be drawn in a window's place, apart from its covers."""
        trees = (*self._former, self._latest) if self.is_pending and not window.popup else ()
        others = [(tree, view) for tree in trees for view in tree.visible if view.pid != window.pid]
        if self._has_missed_some:
            return bool(others)
        return any(
            uncovered(part, [*covers, *(above.frame for above in tree.above(view))])
            for tree, view in others
            if (part := view.frame.overlap(window.bounds))
        )


def _size(view: SwayView) -> tuple[int, ...]:
    """What a window's app has to agree to. An X11 window is told its position too."""
    return view.id, *(view.bounds if view.x_window else view.bounds[2:])
