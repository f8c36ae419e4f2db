"""The app's snapshots over time. No input waits for one, so each gesture must find its own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.drivers.base import Quirks, TextState, Window
from deskhand.record.gestures import Gesture
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.shapes import segments_of

REACTION_SECONDS = 0.05
"""How long an idle app takes to begin on an event."""
RESTLESS_SECONDS = 2.0
"""An app that has not come to rest by then is taken as it is."""
_MOST_KEPT = 32


@dataclass(frozen=True, eq=False)
class TimedSnapshot:
    """A snapshot with no pictures, and the times at which its read began and ended."""

    started: float
    ended: float
    tree: Tree
    windows: tuple[Window, ...] = ()
    text: TextState | None = None
    """The text and caret of the field that has the focus."""
    quiet: bool = True
    """Whether the app announced nothing meanwhile, and was not working."""

    def window(self, handle: int | None) -> Window | None:
        return next((window for window in self.windows if window.handle == handle), None)

    def top(self, handle: int | None) -> Node | None:
        """The top-level node of a window."""
        return next((top for top in self.tree.root.children if top.window == handle), None)

    def find(self, node: Node) -> Node | None:
        """The node as it is in this snapshot."""
        return self.tree.by_key.get(node.key)


def with_whole_dates(root: Node) -> Node:
    """The tree with each date or time as one field, which is how a step fills it."""

    def whole(node: Node) -> Node:
        if not (parts := segments_of(node)):
            return node
        focus = {State.FOCUSED}.intersection(state for part in parts for state in part.states)
        others = tuple(child for child in node.children if child not in parts)
        return node._replace(children=others).adding(State.SEGMENTED, *focus)

    return root.mapped(whole)


class Timeline:
    """The snapshots and the gestures of a recording, each in order of time."""

    def __init__(self, first: TimedSnapshot, quirks: Quirks) -> None:
        self.snapshots = [first]
        self.gestures: list[Gesture] = []
        """The recent gestures, including those that have no step yet."""
        self._delay = quirks.lag_seconds + REACTION_SECONDS

    def shows(self, snapshot: TimedSnapshot, moment: float) -> bool:
        """Whether a snapshot surely has the effect of what was done at that moment."""
        return snapshot.started - moment >= (self._delay if snapshot.quiet else RESTLESS_SECONDS)

    def done(self, start: float, end: float) -> list[Gesture]:
        """The gestures that began after `start` and by `end`."""
        return [gesture for gesture in self.gestures if start < gesture.position.at <= end]

    def has_caught_up(self, moment: float) -> bool:
        return any(self.shows(snapshot, moment) for snapshot in reversed(self.snapshots))

    def before(self, moment: float) -> TimedSnapshot:
        """The last snapshot that nothing done from that moment on can have touched."""
        return next(self.back_from(moment), self.snapshots[0])

    def back_from(self, moment: float) -> Iterator[TimedSnapshot]:
        """The snapshots that had ended by that moment, the latest first."""
        return (snapshot for snapshot in reversed(self.snapshots) if snapshot.ended <= moment)

    def since(self, moment: float) -> list[TimedSnapshot]:
        """The snapshots begun after the moment, up to the first that surely shows its effect."""
        found = []
        for snapshot in self.snapshots:
            if snapshot.started >= moment:
                found.append(snapshot)
                if self.shows(snapshot, moment):
                    break
        return found

    def after(self, moment: float) -> TimedSnapshot | None:
        """The first snapshot that surely shows the moment's effect, or else the last since."""
        return next(reversed(self.since(moment)), None)

    def forget(self, moment: float) -> None:
        """Drop what is older than the moment, but for the last snapshot of each window."""
        kept, seen = list[TimedSnapshot](), set[int]()
        for snapshot in self.back_from(moment):
            handles = {window.handle for window in snapshot.windows}
            if not kept or (handles - seen and len(kept) < _MOST_KEPT):
                kept.append(snapshot)
            seen |= handles
        self.gestures = self.done(moment, math.inf)
        rest = [snapshot for snapshot in self.snapshots if snapshot.ended > moment]
        # A run may stay open for hours in an app that keeps changing.
        del rest[_MOST_KEPT:-_MOST_KEPT]
        self.snapshots = [*reversed(kept), *rest]
