"""Every kind of field is recorded as steps that replay."""

import subprocess

import pytest
from support import habits
from support.agent import DESKHAND
from support.person import Person
from support.waiting import eventually

CONTROLS = {
    "qt": ["date Due", "table Stock", "tree Kits"],
    "gtk3": ["table Stock", "tree Kits"],
    "chromium": ["date Due"],
}


@pytest.mark.parametrize("toolkit", CONTROLS)
def test_masks_numbers_dates_cells_and_boxes_in_rows(desktop, xserver, toolkit, tmp_path):
    controls = ["text Phone mask", "number Price", *CONTROLS[toolkit]]

    def opened():
        form = habits.open_form(desktop, toolkit, controls)
        form.tell("state")
        xserver.activate(xserver.window(form.pid))
        return form

    with opened() as form, Person(desktop, form.pid) as person:

        def use(place, *keys):
            person.click_at(*form["places"][place])
            if keys:
                person.press(*keys)

        use("Phone", "ctrl+a", *"5550123")
        use("Price", "ctrl+a", "minus", "1", "period", "5")
        if toolkit == "qt":
            use("Due", "shift+Tab", "shift+Tab", *"14032027")
            use("Count of Nut", "F2")
        elif toolkit == "gtk3":
            use("Count of Nut", "space")
        else:
            use("Due", *"03142027")
        if toolkit != "chromium":
            person.press("1", "2")
            person.press("Return")
            use("Saw kit")
            eventually(lambda: form["stored"]["Kits"]["Saw kit"])
        person.look()
        by_hand = form["stored"]
    assert (by_hand["Phone"], by_hand["Price"]) == ("555-0123", -1.5)
    assert by_hand.get("Due", "2027-03-14") == "2027-03-14"
    assert by_hand.get("Stock", {"Nut": "12"})["Nut"] == "12"

    with opened() as fresh:
        spec = tmp_path / "flow.yaml"
        spec.write_text(text := person.script.text("flow", str(fresh.pid), []), encoding="utf-8")
        command = [DESKHAND, "run", spec]
        done = subprocess.run(command, env=desktop.env, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, (text, done.stdout, done.stderr)
        assert fresh["stored"] == by_hand, text


def test_a_paste_after_a_text_is_recorded_as_one(desktop, xserver):
    controls = [habits.control("text Name", value="Ada"), habits.control("text City", value="Dr ")]
    with habits.open_form(desktop, "qt", controls) as form:
        form.tell("state")
        xserver.activate(xserver.window(form.pid))
        with Person(desktop, form.pid) as person:
            person.click_at(*form["places"]["Name"])
            person.press("ctrl+a", "ctrl+c")
            person.click_at(*form["places"]["City"])
            person.press("End", "ctrl+v")
            person.look()
        assert form["shown"]["City"] == "Dr Ada"
    text = person.script.text("flow", "habits", [])
    assert text.endswith("  - click: the City field\n  - paste: Ada\n"), text
