"""Finds a dialog that belongs to an app and is drawn by another process: a plug-in, or a portal."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.drivers.base import Screen, Window
from deskhand.engine import guards
from deskhand.engine.apps import RunningApp
from deskhand.headless.process_tree import process_tree
from deskhand.settings import Guards


def in_front_of(pid: int, windows: Sequence[Window]) -> int | None:
    """The pid of the process whose dialog lies over all of an app's windows.

    `windows` are the desktop's, from the top down.
    """
    own = {window.handle for window in windows if window.pid == pid}
    for window in (w for w in windows if not w.minimized):
        if window.pid == pid:
            return None
        if _belongs(window, pid, own):
            return window.pid
    return None


async def windows_with_dialogs(screen: Screen, pid: int) -> list[Window]:
    """An app's windows and popups, and the dialogs that other processes show for it."""
    own = await screen.windows(pid)
    handles, others = {w.handle for w in own}, await screen.windows()
    return [*own, *(w for w in others if w.pid != pid and _belongs(w, pid, handles))]


def is_let_in(limits: Guards, entry: RunningApp, running: Sequence[RunningApp]) -> bool:
    """Whether a guarded process only shows dialogs of an app that may be used.

    The portal's file dialog is let in, and nothing else that it asks. A password prompt never is.
    """
    windows = [window for window in entry.windows if not window.popup]
    own = {window.handle for window in windows}
    outermost = [window for window in windows if window.parent not in own]
    only_chooses = all(window.chooses_file for window in outermost)
    names = {n for n in entry.names if not (only_chooses and guards.is_granter(n))}
    if not outermost or guards.objection(replace(limits, allowed=(), narrowed_to=()), names):
        return False
    if guards.is_denied(limits, entry.names):
        return False
    owners = [other for other in running if not guards.objection(limits, other.names)]
    return all(
        any(_belongs(window, o.app.pid, {w.handle for w in o.windows}) for o in owners)
        for window in outermost
    )


def _belongs(window: Window, pid: int, own: set[int]) -> bool:
    if window.parent is not None:
        return window.parent in own
    return window.is_dialog and window.pid in process_tree(pid)
