"""Gestures to steps, on a model of a form that is read at moments which the test chooses."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import node

from deskhand.drivers.base import Button, Quirks, TextState, Window
from deskhand.drivers.input_listener import (
    ButtonPress,
    ButtonRelease,
    EventPosition,
    Hotkey,
    KeyPress,
)
from deskhand.keys import Chord, Modifier, parse_chord
from deskhand.record.gestures import ClickGesture, gestures
from deskhand.record.phrases import number_in
from deskhand.record.script import Gap, Script
from deskhand.record.step_builder import StepBuilder
from deskhand.record.text_simulation import SimulatedText
from deskhand.record.timeline import TimedSnapshot, Timeline
from deskhand.specs.spec import load_spec
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.step import Step, StepKind
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import Role

FIELDS = ("Name", "Email", "Password")
CONTROLS = (*FIELDS, "Subscribe", "Save")
PLACE = Rect(0, 0, 300, 500)
WINDOW = Window(7, 1, "Form", PLACE, PLACE, PLACE)
# These are typed into the password field, and nowhere else.
SECRET_LETTERS = str.maketrans("abc", "ΩΨΦ")


@dataclasses.dataclass
class Form:
    """Enter in Name sends that field and clears it, as a chat does."""

    texts: dict = dataclasses.field(default_factory=lambda: dict.fromkeys(FIELDS, ""))
    subscribed: bool = False
    events: list = dataclasses.field(default_factory=list)
    focus: str = dataclasses.field(default="Name", compare=False)

    def click(self, name):
        self.focus = name if name in FIELDS else self.focus
        self.subscribed ^= name == "Subscribe"
        self.events += [("Save", self.texts["Email"], self.subscribed)] * (name == "Save")

    def press(self, key):
        text = self.texts[self.focus]
        if key == "Tab":
            self.focus = FIELDS[(FIELDS.index(self.focus) + 1) % len(FIELDS)]
        elif key == "Return":
            self.events.append(("Enter", self.focus, text if self.focus == "Name" else ""))
            self.texts[self.focus] = "" if self.focus == "Name" else text
        else:
            self.texts[self.focus] = text[:-1] if key == "BackSpace" else text + key

    def run(self, step):
        name = next((n for n in CONTROLS if step.targets and n in step.targets[0]), None)
        if step.kind == "fill":
            self.texts[name] = step.value
        elif step.kind in {"check", "uncheck"}:
            self.subscribed = step.kind == "check"
        elif step.kind == "click":
            self.click(name)
        else:
            for key in step.value if step.kind == "type" else [parse_chord(step.value).key]:
                self.press(key)

    def snapshot(self, at):
        def control(row, name):
            role = {"Subscribe": "check_box", "Save": "button"}.get(name, "text_field")
            states = {"Subscribe": "checkable" + " checked" * self.subscribed, "Save": ""}
            states = states.get(name, "editable" + " secret" * (name == "Password"))
            value = self.texts.get(name)
            value = MASK if value and name == "Password" else value
            states += " focused" * (name == self.focus)
            made = node(role, name, states=states, value=value, bounds=Rect(0, row * 100, 300, 50))
            return made._replace(key=name)

        top = node("window", "Form", *map(control, range(5), CONTROLS), bounds=PLACE, window=7)
        text = self.texts[self.focus]
        state = None if self.focus == "Password" else TextState(text, len(text), len(text))
        return TimedSnapshot(
            at, at + 0.01, Tree(node("application", "form", top)), (WINDOW,), state
        )


def record(moves, form=None):
    """Each move is a control to click or a key, and whether the form is read after it."""
    form, done = form or Form(), []
    timeline, script = Timeline(form.snapshot(0), Quirks()), Script()
    for at, (move, is_read) in enumerate([*moves, (None, True)], start=1):
        position = EventPosition(
            at, Point(9, CONTROLS.index(move) * 100 + 9 if move in CONTROLS else 9), 7
        )
        if move in CONTROLS:
            form.click(move)
            done.append(ClickGesture(position, position))
        elif move == "F8":
            done.append(Hotkey(position, Chord(move)))
        elif move:
            key = move.translate(SECRET_LETTERS) if form.focus == "Password" else move
            key = key if len(move) == 1 else move
            form.press(key)
            done.append(KeyPress(position, Chord(key), key if len(key) == 1 else ""))
        if is_read:
            timeline.snapshots.append(form.snapshot(at + 0.5))
    builder = StepBuilder(timeline, script)
    builder.add(done)
    builder.finish()
    return form, script


def replayed(script):
    form = Form()
    for step in script.lines:
        form.run(step)
    return form


def without_password(form):
    return dataclasses.replace(form, texts=form.texts | {"Password": bool(form.texts["Password"])})


def said(*moves, read=True):
    text = record([(move, read) for move in moves])[1].text("flow", "form", [])
    return [line.strip().removeprefix("- ") for line in text.partition("steps:\n")[2].splitlines()]


moves = st.sampled_from([*CONTROLS, *"abcabc", "BackSpace", "Tab", "Return"])


@given(st.lists(moves, max_size=14))
def test_the_steps_do_what_the_person_did(done):
    form, script = record([(move, True) for move in done])
    assert not any(isinstance(line, Gap) for line in script.lines)
    assert without_password(replayed(script)) == without_password(form)


@given(st.lists(st.tuples(moves, st.booleans()), max_size=14))
def test_however_seldom_the_app_is_read_a_password_stays_out(done):
    _, script = record(done)
    everything = script.text("flow", "form", []) + "".join(map(script.shown, script.lines))
    assert not set(everything) & set("ΩΨΦ")


@given(st.lists(moves, max_size=14), st.booleans())
def test_with_two_gestures_to_a_reading_the_steps_are_right_or_say_what_they_lack(done, is_odd):
    form, script = record([(move, number % 2 == is_odd) for number, move in enumerate(done)])
    if not any(isinstance(line, Gap) for line in script.lines):
        assert without_password(replayed(script)) == without_password(form)


def test_typing_with_corrections_is_one_fill_and_the_way_to_the_field_is_left_out():
    assert said("Email", "a", "c", "BackSpace", "b", "Tab", "a", "Save") == [
        "fill: {target: the Email field, value: ab}",
        'fill: {target: the Password field, value: "${env.password}"}',
        "click: the Save button",
    ]


def test_a_field_is_clicked_only_where_a_key_needs_the_focus_there():
    fill = "fill: {target: the Email field, value: a}"
    assert said("Email", "a", "Return") == ["click: the Email field", fill, "press: Enter"]


def test_text_that_was_sent_before_it_could_be_read_is_known_by_its_keys():
    steps = said("a", "b", "Return", read=False)
    assert steps == ["fill: {target: the Name field, value: ab}", "press: Enter"]


def test_keys_for_a_window_that_was_never_read_are_given_to_no_field():
    timeline, script, form = Timeline(Form().snapshot(0), Quirks()), Script(), Form()
    timeline.snapshots.append(form.snapshot(9))
    here, prompt = EventPosition(1, Point(9, 109), 7), EventPosition(2, Point(9, 109), 8)
    builder = StepBuilder(timeline, script)
    builder.add(
        [
            ClickGesture(here, here),
            KeyPress(prompt, Chord("Ω"), "Ω"),
            KeyPress(prompt, Chord("Return")),
        ]
    )
    builder.finish()
    assert "Ω" not in script.text("flow", "form", [])
    assert any(isinstance(line, Gap) for line in script.lines)


def test_a_click_is_named_by_what_was_there_before_it():
    def snapshot(at, name):
        row = node("list_item", name, bounds=Rect(0, 0, 300, 50))
        top = node("window", "Files", node("list", "", row, bounds=PLACE), bounds=PLACE, window=7)
        return TimedSnapshot(at, at + 0.01, Tree(node("application", "files", top)), (WINDOW,))

    timeline, script, position = (
        Timeline(snapshot(0, "Music"), Quirks()),
        Script(),
        EventPosition(1, Point(9, 9), 7),
    )
    timeline.snapshots.append(snapshot(1.1, "Bach"))
    StepBuilder(timeline, script).add([ClickGesture(position, position, times=2)])
    assert script.lines == [Step(StepKind.DBLCLICK, ("the Music item",))]


def test_a_claim_that_took_a_while_to_come_true_is_waited_for():
    form, script = Form(), Script()
    timeline, save = Timeline(form.snapshot(0), Quirks()), EventPosition(1, Point(9, 409), 7)
    timeline.snapshots.append(form.snapshot(1.5))
    form.texts["Name"] = "Saved"
    timeline.snapshots.append(form.snapshot(5))
    StepBuilder(timeline, script).add(
        [ClickGesture(save, save), Hotkey(EventPosition(6, Point(9, 9), 7), Chord("F8"))]
    )
    assert script.lines[-1] == Step(StepKind.WAIT, claims=('The Name field is "Saved"',))


def test_a_held_hotkey_adds_one_expect():
    assert said("a", "F8", "F8")[1:] == ['expect: The Name field is "a"']


def test_two_passwords_share_a_name_only_if_they_are_the_same():
    script = Script()
    names = [script.password(text) for text in ("old one", "new one", "new one", None, None)]
    assert names == ["password", "password2", "password2", "password3", "password4"]


def test_what_is_typed_into_a_password_field_that_was_not_empty_is_sought_too():
    form = Form()
    form.texts["Password"] = "old"
    _, script = record([(move, True) for move in ("Password", *"abcab", "Save")], form)
    script.lines.append(Step(StepKind.FILL, ("the Name field",), "ΩΨΦΩΨ"))
    assert "ΩΨΦ" not in script.text("flow", "form", [])


@pytest.mark.parametrize(
    ("shown", "written"),
    [("2,5 cm", "2.5"), ("1,000", "1,000"), (".5", ".5"), ("\N{MINUS SIGN}5", "-5"), ("No.5", "5")],
)
def test_a_spin_buttons_number_is_written_as_it_is_meant(shown, written):
    assert number_in(shown, Role.SPIN_BUTTON) == written


def test_a_password_is_taken_out_of_steps_that_came_before_it():
    script = Script()
    script.lines += [
        Step(StepKind.FILL, ("the Name field",), "ada hunter2"),
        Gap('a click on "hunter2"'),
    ]
    script.password("hunter2")
    text = script.text("flow", "form", [])
    assert "hunter2" not in text
    assert "ada ${env.password}" in text
    assert "password: $PASSWORD" in text


tricky = st.sampled_from(
    ["007", "no", "~", "${env.a}", "$HOME", " #", ": ", "\n", "\u2028", "'", '"']
)
characters = st.characters(exclude_categories=("Cc", "Cs"))
texts = st.lists(tricky | st.text(characters, max_size=4), max_size=4).map("".join)


@given(texts, texts)
def test_any_text_comes_back_from_the_spec_as_it_was(tmp_path_factory, value, remark):
    script, path = Script(), tmp_path_factory.getbasetemp() / "flow.yaml"
    script.lines += [Gap(remark), Step(StepKind.FILL, ("the Name field",), value)]
    path.write_text(script.text("flow", "form", ["pad", "--new"]), encoding="utf-8")
    spec = load_spec(path, {})
    resolve = Placeholders(env=spec.env).resolve
    assert [placed.step.rewritten(resolve) for placed in spec.steps] == script.lines[1:]


@given(st.lists(st.sampled_from([*"ab", "BackSpace", "Delete", "Left", "Right", "Home", "End"])))
def test_a_draft_follows_the_keys_as_a_field_does(names):
    left, right = "x", "y"
    for name in names:
        left, right = {
            "BackSpace": (left[:-1], right),
            "Delete": (left, right[1:]),
            "Left": (left[:-1], left[-1:] + right),
            "Right": (left + right[:1], right[1:]),
            "Home": ("", left + right),
            "End": (left + right, ""),
        }.get(name, (left + name, right))
    keys = [KeyPress(None, Chord(name), name * (len(name) == 1)) for name in names]
    assert SimulatedText("xy", (1, 1)).after(keys).text == left + right


def test_a_draft_is_unknown_from_a_paste_until_all_is_replaced():
    paste, select_all = (KeyPress(None, Chord(key, (Modifier.CTRL,))) for key in "va")
    letter = KeyPress(None, Chord("b"), "b")
    assert SimulatedText("").after([paste, letter]).text is None
    assert SimulatedText("").after([paste, select_all, letter]).text == "b"


@given(st.lists(st.tuples(st.sampled_from("PRK"), st.booleans(), st.integers(0, 20))))
def test_no_press_or_key_is_lost_among_the_gestures(kinds):
    def event(at, kind, repeats, x):
        position = EventPosition(at, Point(x, 0), 7)
        made = {
            "P": ButtonPress(position, Button.LEFT, repeats=repeats),
            "R": ButtonRelease(position),
        }
        return made.get(kind, KeyPress(position, Chord("a")))

    found = gestures([event(at, *kind) for at, kind in enumerate(kinds)])
    assert sum(getattr(g, "times", 1) for g in found) == sum(k[0] != "R" for k in kinds)
    assert [g.position.at for g in found] == sorted(g.position.at for g in found)
