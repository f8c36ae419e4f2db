"""Tells what an action changed from what was changing anyway."""

import re
import time
from typing import NamedTuple

from deskhand.tree.diff import Change, changes
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import FIELDS, WINDOWS, Role

STEADY_SECONDS = 1.1
"""How long a readout must keep still to show that it is no clock that ticks each second."""
_RESTLESS_SECONDS = 70.0
_MOST_PLACES = 5000
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class Evidence(NamedTuple):
    """The changes that an action may be credited with."""

    solid: list[Change]
    doubtful: list[Change]
    """Readouts whose figures moved, and that have not yet been seen to keep still."""


class NoiseFilter:
    """What one app changes by itself, learnt from the snapshots between actions."""

    def __init__(self) -> None:
        self.is_acting = False
        """Whether input has been sent, so that what changes now may be its effect."""
        self._began = time.monotonic()
        self.known_until = self._began
        """The time until which the app is known to have been as its latest snapshot shows."""
        self._changed_at: dict[str, float] = {}
        self._unprompted: dict[str, tuple[int, float]] = {}
        self._steady: set[str] = set()
        self._dialogs: dict[str, float] = {}

    def note(self, before: Tree, after: Tree) -> None:
        """Learn from two trees that were read one after the other."""
        now = time.monotonic()
        if len(self._changed_at) > _MOST_PLACES:
            self._changed_at, self._unprompted, self._steady, self._began = {}, {}, set(), now
        self._dialogs = {
            node.key: self._dialogs.get(node.key, self._began) if node.key in before.by_key else now
            for node in after.nodes
            if node.role in WINDOWS
        }
        # Counted once a snapshot, so that a page of new rows is one change and a log is many.
        unprompted = {}
        for change in changes(before, after):
            if self.is_acting:
                self._note_if_steady(change.place)
            self._changed_at[change.place] = now
            if not self.is_acting:
                unprompted[_source(change, before, after)] = 2 if _ticks(change) else 1
        for source, weight in unprompted.items():
            self._unprompted[source] = (self._restlessness(source) + weight, now)

    def seconds_open(self, dialog: Node) -> float:
        """The time since a dialog was first seen."""
        return time.monotonic() - self._dialogs.get(dialog.key, self._began)

    def weigh(self, before: Tree, after: Tree) -> Evidence:
        """The changes between two trees, less those that the app makes by itself."""
        own = [
            c for c in changes(before, after) if self._restlessness(_source(c, before, after)) < 2
        ]
        for change in own:
            self._note_if_steady(change.place)
        doubtful = [c for c in own if _ticks(c) and c.place not in self._steady]
        return Evidence([c for c in own if c not in doubtful], doubtful)

    def _note_if_steady(self, place: str) -> None:
        """Note a place that was seen to keep still. A slow snapshot only makes a tick seem late."""
        if self.known_until - self._changed_at.get(place, self._began) > STEADY_SECONDS:
            self._steady.add(place)

    def _restlessness(self, source: str) -> int:
        count, when = self._unprompted.get(source, (0, 0.0))
        return count if time.monotonic() - when < _RESTLESS_SECONDS else 0


def _source(change: Change, before: Tree, after: Tree) -> str:
    """What is to blame if this happens unprompted: the node, or the list that grows or shrinks."""
    node = change.node
    if node.role in WINDOWS or (change.before and change.after):
        return change.place
    parent = (after if change.after else before).parent(node)
    return f"{parent.key if parent else ''} {node.role} children"


def _ticks(change: Change) -> bool:
    """Whether only the figures of a readout moved, as they do in a clock or a progress bar."""
    _, old, new = change
    if not (old and new) or (old.states != new.states and _words(old) == _words(new)):
        return False
    is_readout = new.role not in FIELDS or new.role is Role.SLIDER
    return is_readout and _NOT_LETTERS.sub("", _words(old)) == _NOT_LETTERS.sub("", _words(new))


def _words(node: Node) -> str:
    return f"{node.name} {node.value}"
