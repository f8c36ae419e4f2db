"""What becomes a secret and what does not, by whichever way a text comes or goes."""

import re

import pytest
from support.memory import widget

from deskhand.tree.nodes import State, Verb

SECRET = "hunter2222"


def start(desk, *widgets):
    app = desk.driver.start("vault", *widgets, widget("static_text", "Ready"))
    return app, desk.steps(app)


def is_masked_later(app, steps, text=SECRET):
    app["Ready"].name = f"You wrote {text}"
    return "You wrote [REDACTED]" in steps.call("snapshot")["aria"]


def test_a_password_that_is_filled_through_its_cell(desk):
    cell = widget("table_cell", "Login", widget("text_field", "Word", states="secret"))
    app, _ = start(desk, widget("table", "Accounts", widget("table_row", "", cell)))
    desk.indexed(app).set("row Login", SECRET)
    assert app["Word"].value == SECRET
    assert is_masked_later(app, desk.steps(app))


def test_a_password_that_is_typed_at_a_terminals_prompt(desk):
    terminal = widget("text_area", "Shell", value="Password for ada: ", states="terminal focused")
    terminal.states.discard(State.EDITABLE)
    app, steps = start(desk, terminal)
    steps.step(type=SECRET)
    assert is_masked_later(app, steps)


def test_a_key_in_a_drop_down_that_takes_text(desk):
    can = {Verb.FOCUS, Verb.SET_TEXT}
    box = widget("combo_box", "API key", value="sk-live-1234", states="editable", can=can)
    app, steps = start(desk, box)
    steps.step(fill={"target": "API key", "value": SECRET})
    assert (box.value, "sk-live" in "".join(steps.texts)) == (SECRET, False)
    assert is_masked_later(app, steps)


def test_a_long_secret_stays_masked_where_a_quotation_cuts_it(desk):
    token = "ghp_" + "AbCdEf0123456789" * 6
    desk.engine.secrets.add(token)
    app, _ = start(desk, widget("slider", "Level", value="5"))
    said = desk.indexed(app).fails("set_value", "slider", value=token)
    assert ("[REDACTED]" in said, "AbCdEf" in said) == (True, False)


@pytest.mark.parametrize(("said", "code"), [("Welcome", "314159"), ("Wpisz kod", "3141")])
def test_a_possible_code_that_the_caller_writes_is_not_kept(desk, said, code):
    field = widget("text_field", "Tag")
    app, _ = start(desk, widget("web_area", "Page", widget("heading", said), field))
    steps = desk.steps(app, trace="trace")
    steps.step(fill={"target": "Tag", "value": code})
    steps.call("snapshot")
    steps.call("save", path="tag.yaml", name="tag")
    kept = [(desk.folder / name).read_text() for name in ("trace/calls.jsonl", "tag.yaml")]
    shown = [text for text in (*steps.texts, *kept) if re.search(rf"(?<![\w.]){code}\b", text)]
    assert (field.value, shown) == (code, [])


def test_a_possible_code_spoils_neither_a_longer_number_nor_a_write_of_the_same(desk):
    page = widget("web_area", "Page", widget("text_field", "Here", value="100000"))
    level = widget("slider", "Level", value="5", limits=(0, 1e6))
    _, steps = start(desk, page, level, widget("static_text", "Total 1000000"))
    shown = steps.call("snapshot")["aria"]
    assert ('"100000"' in shown, "Total 1000000" in shown) == (False, True)
    steps.step(fill={"target": "Level", "value": "100000"})
    assert float(level.value) == 100000


def test_the_text_of_a_skipped_fill_stays_out_of_the_trace(desk, pad):
    steps = desk.steps(pad, trace="trace")
    fill = {"fill": {"target": "the Passphrase field", "value": SECRET}, "optional": True}
    assert steps.call("batch", steps=[fill, {"click": "Order"}])["status"] == "pass"
    assert SECRET not in (desk.folder / "trace/calls.jsonl").read_text()


def test_a_saved_lock_holds_no_secret_that_was_on_the_screen_first(desk):
    rows = (
        widget("table_row", "", widget("table_cell", f"key {key}"), widget("button", name))
        for key, name in ((SECRET, "Use"), ("other", "Drop"))
    )
    field = widget("text_field", "Password", states="secret")
    _, steps = start(desk, widget("table", "Keys", *rows), field)
    steps.step(click="Use")
    steps.step(fill={"target": "Password", "value": SECRET})
    steps.call("save", path="vault.yaml", name="vault")
    saved = [file.read_text() for file in desk.folder.glob("vault*")]
    assert saved
    assert SECRET not in "".join(saved)
