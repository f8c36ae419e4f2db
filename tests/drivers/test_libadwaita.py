"""What only a newer libadwaita has. `scripts/test-debian13` runs it."""

import subprocess

import pytest
from support.agent import Driven
from support.apps import SYSTEM_PYTHON, Fixture
from support.waiting import eventually

HAS_DIALOGS = "import gi; gi.require_version('Adw', '1'); from gi.repository import Adw; Adw.Dialog"


@pytest.mark.parametrize("kind", ["dialog", "alert"])
def test_nothing_is_pressed_behind_a_dialog_inside_the_window(desktop, agent, kind):
    if subprocess.run([SYSTEM_PYTHON, "-c", HAS_DIALOGS], capture_output=True).returncode:
        pytest.skip("this libadwaita has no dialogs inside windows")
    with Fixture(desktop, ["sheet_adw.py", kind]) as draft:
        app = Driven(agent, draft.pid, "button Done")
        assert "behind the modal" in app.fails("click", "button Erase")
        assert draft["presses"] == []
        app.click("button Done")
        eventually(lambda: not app.state().lines("button Done"))
        app.click("button Erase")
        assert draft["presses"] == ["Erase"]
