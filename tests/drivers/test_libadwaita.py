"""What only a newer libadwaita has. `scripts/test-debian13` runs it."""

import subprocess

import pytest
from support.agent import Driven, Stepping
from support.apps import SYSTEM_PYTHON, Fixture
from support.waiting import eventually

HAS_DIALOGS = "import gi; gi.require_version('Adw', '1'); from gi.repository import Adw; Adw.Dialog"


@pytest.fixture(autouse=True)
def _new_enough():
    if subprocess.run([SYSTEM_PYTHON, "-c", HAS_DIALOGS], capture_output=True).returncode:
        pytest.skip("this libadwaita is older than 1.5")


@pytest.mark.parametrize("kind", ["dialog", "alert"])
def test_nothing_is_pressed_behind_a_dialog_inside_the_window(desktop, agent, kind):
    with Fixture(desktop, ["sheet_adw.py", kind]) as draft:
        app = Driven(agent, draft.pid, "button Done")
        assert "behind the modal" in app.fails("click", "button Erase")
        assert draft["presses"] == []
        app.click("button Done")
        eventually(lambda: not app.state().lines("button Done"))
        app.click("button Erase")
        assert draft["presses"] == ["Erase"]


def test_a_spin_row_is_filled_and_a_carousel_is_turned_to_its_button(desktop, agents):
    app = Stepping(agents("--input", "takeover"))
    with Fixture(desktop, ["rows_adw.py"]) as printing:
        app.open(printing.pid, "Copies")
        app.step(fill={"target": "Copies", "value": "3"})
        app.step(click="the Preview button")
        assert (printing["copies"], printing["presses"]) == (3, ["Preview"])
