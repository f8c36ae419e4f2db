"""Real pointer and key events, recorded, and run again on a fresh app."""

import subprocess

import pytest
from support.agent import DESKHAND
from support.apps import Fixture, form_command, running, service, stopped
from support.person import Person
from support.waiting import eventually

from deskhand.record.script import Gap

PASSWORD = "hunter2!"


def written(person):
    text = person.script.text("flow", "form", [])
    return [line.strip().removeprefix("- ") for line in text.partition("steps:\n")[2].splitlines()]


@pytest.fixture
def replay(desktop, xserver, toolkit, tmp_path):
    def run(person):
        with Fixture(desktop, form_command(toolkit)) as fresh:
            fresh.tell("state")
            xserver.window(fresh.pid)
            spec = tmp_path / "flow.yaml"
            spec.write_text(person.script.text("flow", str(fresh.pid), []), encoding="utf-8")
            env = desktop.env | {"PASSWORD": PASSWORD}
            done = subprocess.run(
                [DESKHAND, "run", spec], env=env, cwd=tmp_path, capture_output=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return fresh.tell("state")

    return run


@pytest.fixture
def russian(xserver):
    xserver.run("setxkbmap", "-layout", "us,ru")
    yield
    xserver.run("setxkbmap", "-layout", "us")


def test_a_recording_reads_as_written_by_hand_and_does_what_the_person_did(
    desktop, xserver, toolkit, russian, replay
):
    with Fixture(desktop, form_command(toolkit)) as form:
        form.tell("state")
        with Person(desktop, form.pid) as person:
            person.click("text_field", "Name")
            person.keys("A", "d", "x", "BackSpace", "a", "space", "Cyrillic_ya")
            person.press("ctrl+a", "ctrl+c", "Tab", "ctrl+v", "2", "Tab", *"hunter2", "exclam")
            person.click("text_area")
            person.keys("a", "Return", "b")
            person.click("spin_button", across=0.2)
            person.keys("ctrl+a", "1", "2")
            person.click("slider", across=0.7)
            person.click("combo_box")
            person.click("item", "Large")
            person.click("item", "Banana")
            person.click("check_box", across=0.05)
            person.press("F8")
            person.click("", "File")
            person.click("menu_item", "Print")
            person.click("button", "Save", times=2)
            person.click("button", "Save", button=3)
            person.press("ctrl+shift+k")
            person.click("button", "Review")
            person.click("text_field", "Comment")
            person.keys("h", "i")
            person.look()
        by_hand = form.tell("state")
    assert (by_hand["email"], by_hand["password"]) == ("Ada я2", PASSWORD)
    # Where the form opens with the focus in that field, no click is needed.
    assert [step for step in written(person) if step != "click: the Name field"] == [
        "fill: {target: the Name field, value: Ada я}",
        "press: Control+a",
        "press: Control+c",
        "fill: {target: the Email field, value: Ada я2}",
        'fill: {target: the Password field, value: "${env.password}"}',
        'fill: {target: the Notes text area, value: "a\\nb"}',
        "fill: {target: the Quantity field, value: 12}",
        f"fill: {{target: the Volume slider, value: {volume(by_hand)}}}",
        "select: {target: the Size drop-down, value: Large}",
        "click: the Banana item",
        "check: the Subscribe check box",
        "expect: The Subscribe check box is checked",
        "menu: File > Print",
        "click: the Save button",
        "click: the Save button",
        "rightclick: the Save button",
        "press: Control+Shift+k",
        "click: the Review button",
        "fill: {target: the Comment field, value: hi}",
    ]
    again = replay(person)
    assert again["volume"] == pytest.approx(by_hand["volume"], abs=0.01)
    assert again | {"focus": None, "volume": 0} == by_hand | {"focus": None, "volume": 0}


def volume(state):
    text = f"{state['volume']:.4g}"
    return text if text.isdigit() else f"'{text}'"


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_person_who_is_faster_than_any_reading(desktop, form):
    with Person(desktop, form.pid) as person:
        with person.rush():
            person.click("text_field", "Name")
            person.type(f"Ada\tada@example.org\t{PASSWORD}")
            person.click("check_box", across=0.05)
            person.click("button", "Save")
            person.click("check_box", across=0.05)
            eventually(lambda: form["events"] and not form["subscribe"])
        person.click("button", "Review")
        person.find("text_field", "Comment")
        with person.rush():
            person.click("text_field", "Comment")
            person.keys(*"helo", "Left", "l")
            person.click("button", "Close")
            eventually(lambda: not form["dialog"])
    assert written(person) == [
        "fill: {target: the Name field, value: Ada}",
        "fill: {target: the Email field, value: ada@example.org}",
        'fill: {target: the Password field, value: "${env.password}"}',
        "check: the Subscribe check box",
        "click: the Save button",
        "uncheck: the Subscribe check box",
        "click: the Review button",
        "fill: {target: the Comment field, value: hello}",
        "click: the Close button",
    ]


@pytest.mark.parametrize("toolkit", ["gtk3"])
class TestOneToolkit:
    def test_a_menu_that_was_never_read_is_not_taken_for_what_lay_under_it(
        self, desktop, form, xserver
    ):
        with Person(desktop, form.pid) as person:
            person.click("menu_item", "File")
            person.find("menu_item", "Print")
            person.press("Escape")
            combo = person.find("combo_box").bounds
            with person.rush():
                person.click("combo_box")
                popup = eventually(lambda: xserver.popups(form.pid))[0].bounds
                person.xdotool("mousemove", combo.centre.x, popup.bottom - 16)
                # GTK takes a release within half a second for the end of the opening click.
                person.xdotool("sleep", 0.6, "click", 1)
                eventually(lambda: form["size"] == "Large")
        assert written(person) == [
            "# Not recorded: a click that came before the app could be read; do it again a little "
            "slower.",
        ]

    def test_scrolling_is_kept_unless_the_next_target_is_found_without_it(
        self, desktop, form, replay
    ):
        with Person(desktop, form.pid) as person:
            person.click("item", "Banana", button=5, times=3)
            eventually(lambda: form["scroll"])
            person.click("item", "Fruit 6")
            person.click("item", "Fruit 6", button=5)
            person.look()
        assert written(person) == ["click: the Fruit 6 item", 'scroll: "down: the Fruit table"']
        assert replay(person)["fruit"] == form["fruit"] == "Fruit 6"

    def test_dragging_sets_a_slider_or_joins_two_elements(self, desktop, form):
        with Person(desktop, form.pid) as person:
            track = person.find("slider").bounds
            person.drag((track.x + 12, track.centre.y), (track.right + 20, track.centre.y))
            ends = (person.find(*end).bounds.centre for end in [("item", "Apple"), ("text_area",)])
            person.drag(*ends)
            person.click("item", "Cherry", button=3)
        assert form["volume"] == 100
        assert written(person) == [
            "fill: {target: the Volume slider, value: 100}",
            "drag: {source: the Apple item, target: the Notes text area}",
            "rightclick: the Cherry item",
        ]

    def test_a_field_that_was_left_behind_is_not_clicked_for_keys_in_a_dialog(self, desktop, form):
        with Person(desktop, form.pid) as person:
            person.click("text_field", "Email")
            person.keys("a")
            person.click("button", "Review")
            person.click("button", "Close")
            person.click("button", "Review")
            person.find("text_field", "Comment")
            person.press("Escape")
        clicks = [f"click: the {name} button" for name in ("Review", "Close", "Review")]
        assert written(person)[1:] == [*clicks, "press: Escape"]

    def test_what_has_no_step_is_told(self, desktop, form):
        with Person(desktop, form.pid) as person:
            person.click("button", "Delete")
            person.click("button", "Inert", button=2)
            person.click("button", "Inert")
            person.type("swordfish")
            person.xdotool("mousemove", 1, 1, "key", "F8")
        assert [line.what for line in person.script.lines if isinstance(line, Gap)] == [
            'a click on the button "Delete", which was disabled',
            'a click with another button on the button "Inert"; no step does that',
            "typing that was not seen in the app, and may be a password",
            "an expect, because the pointer was not over the app",
        ]

    def test_nothing_done_in_another_app_is_kept(self, desktop, form, cover, xserver):
        with Person(desktop, form.pid) as person:
            person.click("button", "Save", elsewhere=True)
            person.type("dear diary")
            eventually(lambda: cover["text"] == "dear diary")
            xserver.activate(xserver.window(form.pid))
            person.click("button", "Inert")
            person.look()
        assert (cover["clicks"], form["events"]) == (1, ["Inert"])
        assert written(person) == ["click: the Inert button"]

    def test_a_hotkey_does_not_reach_the_app(self, desktop, form):
        with Person(desktop, form.pid, expect_key="ctrl+shift+k") as person:
            person.point("button", "Delete")
            person.press("ctrl+shift+k")
            person.click("button", "Save")
            eventually(lambda: form["events"])
        assert form["events"] == ["Save"]
        assert written(person)[0] == "expect: The Delete button is disabled"


def test_a_stroke_and_a_held_key_are_recorded_and_replay(desktop, tmp_path):
    with Fixture(desktop, ["studio.py", "5"]) as studio:
        studio.tell("state")
        with Person(desktop, studio.pid) as person:
            x, y = person.find("image").bounds.origin
            moves = [
                word
                for at in ((30, 90), (30, 180), (270, 180))
                for word in ("mousemove", x + at[0], y + at[1])
            ]
            # A busy window manager holds the press back until the stroke is over.
            with stopped(service(desktop, "openbox")):
                person.xdotool("mousemove", x + 30, y + 20, "mousedown", 1, *moves, "mouseup", 1)
            eventually(lambda: [270, 180] in studio["stroke"])
            person.look()
            person.click("table_cell", "Part 2")
            person.xdotool("keydown", "ctrl")
            person.click("table_cell", "Part 4")
            person.xdotool("keyup", "ctrl")
            person.look()
    with Fixture(desktop, ["studio.py", "5"]) as fresh:
        fresh.tell("state")
        (spec := tmp_path / "flow.yaml").write_text(person.script.text("flow", str(fresh.pid), []))
        done = subprocess.run(
            [DESKHAND, "run", spec], env=desktop.env, cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, (spec.read_text(), done.stdout)
        stroke = fresh["stroke"]
        assert (stroke[0], [30, 180] in stroke, stroke[-1]) == ([30, 20], True, [270, 180])
        assert fresh["picked"] == [2, 4]


def test_a_path_in_a_file_dialog_is_recorded_as_one_step_and_replays(desktop, tmp_path):
    (old := tmp_path / "old.txt").write_text("milk")
    new = tmp_path / "new.txt"
    editor = running(desktop, "mousepad", "--disable-server")
    with editor as process, Person(desktop, process.pid) as person:
        person.find("text_area")
        person.press("ctrl+o")
        person.find("button", "Cancel")
        person.press("ctrl+l")
        person.type(str(old))
        person.wait_until_enabled("Open")
        person.press("Return")
        eventually(lambda: person.find("text_area").value == "milk")
        person.press("ctrl+shift+s")
        person.find("button", "Cancel")
        person.press("ctrl+a")
        person.type(str(new))
        person.wait_until_enabled("Save")
        person.click("button", "Save")
        eventually(new.exists)
        person.look()
    chosen = [step for step in written(person) if str(tmp_path) in step]
    assert chosen == [f"choose_file: {old}", f"choose_file: {new}"]
    new.unlink()
    spec = tmp_path / "flow.yaml"
    spec.write_text(person.script.text("flow", "", ["mousepad", "--disable-server"]))
    done = subprocess.run([DESKHAND, "run", spec], env=desktop.env, capture_output=True)
    assert done.returncode == 0, done.stdout
    assert new.read_text() == "milk"
