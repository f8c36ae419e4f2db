"""Which dialogs of another process are an app's own, and which stay guarded."""

import pytest

from deskhand.drivers.base import App, Window
from deskhand.engine.apps import RunningApp
from deskhand.engine.foreign_dialogs import in_front_of, is_let_in
from deskhand.settings import Guards
from deskhand.tree.geometry import Rect

BOX = Rect(0, 0, 10, 10)


def running(pid, name, **facts):
    return RunningApp(App(pid, name), name, (Window(pid, pid, name, BOX, BOX, BOX, **facts),))


EDITOR = running(5_000_001, "editor")


def test_only_a_dialog_above_the_apps_windows_is_in_front():
    dialog, stranger = running(5_000_002, "plug-in", parent=5_000_001), running(5_000_003, "other")
    stacks = ((dialog, EDITOR), (EDITOR, dialog), (stranger, EDITOR), (stranger, dialog, EDITOR))
    found = [in_front_of(5_000_001, [entry.windows[0] for entry in stack]) for stack in stacks]
    assert found == [5_000_002, None, None, 5_000_002]


@pytest.mark.parametrize(
    ("name", "chooses_file", "guards", "expected"),
    [
        ("plug-in", False, Guards(allowed=("editor",)), True),
        ("plug-in", False, Guards(denied=("plug-in",)), False),
        ("plug-in", False, Guards(denied=("editor",)), False),
        ("xdg-desktop-portal-gtk", True, Guards(), True),
        ("xdg-desktop-portal-gtk", False, Guards(), False),
        ("xdg-desktop-portal-gtk", True, Guards(denied=("xdg-desktop-portal-gtk",)), False),
        ("pinentry", True, Guards(), False),
    ],
)
def test_a_dialog_is_let_in_with_its_app_unless_it_asks_for_a_secret_or_a_permission(
    name, chooses_file, guards, expected
):
    dialog = running(5_000_002, name, parent=5_000_001, chooses_file=chooses_file)
    assert is_let_in(guards, dialog, [EDITOR, dialog]) is expected
