"""An app with no accessibility tree: only its windows can be read, and nothing can be written."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import psutil

from deskhand.drivers.base import IN_VIEW, App, Controls, Extent, Quirks, Window
from deskhand.errors import Refused
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted

_WITH_TREES = re.compile(rb"lib(atspi|atk|gtk|Qt\dGui|jvm|jli|xul)")
_STARTING_SECONDS = 20.0


def may_get_a_tree(pid: int) -> bool:
    """Whether a process is still starting, and has loaded a toolkit that has trees."""
    with contextlib.suppress(psutil.Error, OSError):
        if time.time() - psutil.Process(pid).create_time() > _STARTING_SECONDS:
            return False
        return not psutil.LINUX or bool(_WITH_TREES.search(Path(f"/proc/{pid}/maps").read_bytes()))
    return True


def bare_window(window: Window) -> Node:
    """The node of a window that has no tree. An icon in the tray is a button."""
    if window.is_tray_icon:
        key, box = f"icon {window.handle}", window.bounds
        return Node(key, Role.BUTTON, window.title, bounds=box, window=window.handle, told=(box,))
    states_held = {
        State.NO_TREE: True,
        State.MODAL: window.modal,
        State.MINIMIZED: window.minimized,
    }
    return Node(
        f"window {window.handle}",
        Role.WINDOW,
        window.title,
        states=frozenset(state for state, holds in states_held.items() if holds),
        bounds=window.bounds,
        window=window.handle,
    )


class BareAccess:
    """The `AppAccess` of an app with no tree."""

    events = significant_events = 0

    def __init__(
        self, app: App, quirks: Quirks | None = None, is_working: Callable[[], bool] = bool
    ) -> None:
        self.quirks = replace(quirks or Quirks(), gets_no_tree=not may_get_a_tree(app.pid))
        self._is_working = is_working
        self._app = app

    async def read(
        self, windows: Sequence[Window], extent: Extent = IN_VIEW, *, toolkit_ids: bool = False
    ) -> Node:
        children = tuple(bare_window(window) for window in windows if not window.popup)
        return Node("", Role.APPLICATION, self._app.name, children=children)

    async def catch_up(self) -> None:
        """Do nothing: it has no events to wait for."""

    async def next_event(self, seconds: float) -> bool:
        await asyncio.sleep(seconds)
        return False

    def is_working(self) -> bool:
        return self._is_working()

    @property
    def controls(self) -> Controls:
        raise Refused(
            f"{quoted(self._app.name)} has no accessibility tree. Use coordinates and keys."
        )
