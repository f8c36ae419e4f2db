"""Readings of the app over time. No input waits for one, so each gesture must find its own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.drivers.base import Quirks, TextState, Window
from deskhand.record.gestures import Gesture
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import redact_fields

REACTION_SECONDS = 0.05
"""How long an idle app takes to begin on an event."""
RESTLESS_SECONDS = 2.0
"""An app that has not come to rest by then is taken as it is."""
_MOST_KEPT = 32


@dataclass(frozen=True, eq=False)
class Sight:
    started: float
    ended: float
    tree: Tree
    windows: tuple[Window, ...] = ()
    text: TextState | None = None
    """Of the field that has the focus."""
    quiet: bool = True
    """Whether the app announced nothing meanwhile, and was not working."""

    def window(self, handle: int | None) -> Window | None:
        return next((window for window in self.windows if window.handle == handle), None)

    def top(self, handle: int | None) -> Node | None:
        return next((top for top in self.tree.root.children if top.window == handle), None)

    def find(self, node: Node) -> Node | None:
        return self.tree.by_key.get(node.key)


def keep_secret(root: Node, keys: set[str]) -> Node:
    """A field stays secret when the app is made to show its password. `keys` remembers which."""
    keys.update(node.key for node in root.walk() if State.SECRET in node.states)
    if not keys:
        return root
    return redact_fields(root.mapped(lambda n: n.adding(State.SECRET) if n.key in keys else n))


class Timeline:
    def __init__(self, first: Sight, quirks: Quirks) -> None:
        self.quirks = quirks
        self.sights = [first]
        self.gestures: list[Gesture] = []
        """Those that the scribe has yet to come to as well."""
        self._delay = quirks.lag_seconds + REACTION_SECONDS

    def shows(self, sight: Sight, moment: float) -> bool:
        """Whether a sight surely has the effect of what was done at that moment."""
        return sight.started - moment >= (self._delay if sight.quiet else RESTLESS_SECONDS)

    def done(self, start: float, end: float) -> list[Gesture]:
        return [gesture for gesture in self.gestures if start < gesture.spot.at <= end]

    def has_caught_up(self, moment: float) -> bool:
        return any(self.shows(sight, moment) for sight in reversed(self.sights))

    def before(self, moment: float) -> Sight:
        """The last that nothing done from that moment on can have touched."""
        return next(self.back_from(moment), self.sights[0])

    def back_from(self, moment: float) -> Iterator[Sight]:
        return (sight for sight in reversed(self.sights) if sight.ended <= moment)

    def since(self, moment: float) -> list[Sight]:
        """Those begun after the moment, up to the first that surely shows its effect."""
        found = []
        for sight in self.sights:
            if sight.started >= moment:
                found.append(sight)
                if self.shows(sight, moment):
                    break
        return found

    def after(self, moment: float) -> Sight | None:
        return next(reversed(self.since(moment)), None)

    def forget(self, moment: float) -> None:
        """Drop what nothing from that moment on needs: all but the last sight of each window."""
        kept, seen = list[Sight](), set[int]()
        for sight in self.back_from(moment):
            handles = {window.handle for window in sight.windows}
            if not kept or (handles - seen and len(kept) < _MOST_KEPT):
                kept.append(sight)
            seen |= handles
        self.gestures = self.done(moment, math.inf)
        rest = [sight for sight in self.sights if sight.ended > moment]
        # A run may stay open for hours in an app that keeps changing.
        del rest[_MOST_KEPT:-_MOST_KEPT]
        self.sights = [*reversed(kept), *rest]
