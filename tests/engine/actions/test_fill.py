"""A value is read back, from apps that cut, undo, reformat and lie."""

import pytest
from support.memory import start_form, widget

from deskhand.drivers.base import Quirks
from deskhand.drivers.memory.access import MemoryAccess
from deskhand.tree.nodes import Verb


@pytest.fixture
def app(desk, pad):
    return desk.indexed(pad)


def test_a_write_that_is_accepted_and_ignored_is_typed_instead(app, pad):
    pad["Name"].value, pad.lies = "old", True
    pad.set_focus(pad["Name"])
    reply = app.set("text field Name", "new")
    assert (pad["Name"].value, reply.effect, reply.route) == ("new", "confirmed", "window")


def test_a_field_with_no_verbs_is_clicked_and_typed_into(app, pad):
    pad["Notes"].can, pad["Notes"].value = set(), "old"
    app.set("text area Notes", "a\r\nb")
    assert pad["Notes"].value == "a\nb"
    assert pad.inputs == ["left click", "ctrl+a", "a", "shift+Return", "b"]
    app.set("text area Notes", "")
    assert pad["Notes"].value == ""


def test_no_key_is_sent_to_a_field_that_does_not_take_the_focus(app, pad):
    pad.set_focus(pad["Email"])
    pad.lies = True
    assert "would not take the focus" in app.fails("set_value", "text field Name", value="x")
    assert (pad["Email"].value, pad.inputs) == ("", ["focus Name"])


@pytest.mark.parametrize(("field", "is_late"), [("Password", False), ("Name", True)])
def test_no_key_follows_the_focus_that_a_field_passes_on_a_moment_later(desk, field, is_late):
    pad = start_form(desk.driver, quirks=Quirks(window_keys=True, reports_focus_late=is_late))
    app = desk.indexed(pad)

    def pass_on(text):
        if len(text) == 3:
            pad.after(0.01, lambda: pad.set_focus(pad["Email"]))
        return text

    pad[field].accept = pass_on
    assert "The focus left" in app.fails("set_value", f"text field {field}", value="hunter-22")
    assert (pad[field].value, pad["Email"].value, pad.inputs[-1]) == ("hun", "", "n")


def test_a_tab_is_refused_before_anything_is_touched_where_it_would_leave_the_field(app, pad):
    pad["Notes"].can = {Verb.FOCUS}
    assert "the Tab key would leave it" in app.fails("set_value", "text area Notes", value="a\tb")
    assert pad.inputs == []


@pytest.mark.parametrize(
    ("accept", "says"),
    [(lambda _: "", 'still reads ""'), (lambda text: text[:2], "Only part of the text took")],
)
def test_a_text_that_the_app_drops_or_cuts_is_an_error(app, pad, accept, says):
    pad["Name"].accept = accept
    assert says in app.fails("set_value", "text field Name", value="quiet")


def test_a_text_that_the_app_reformats_is_reported_as_read(app, pad):
    pad["Name"].accept = str.upper
    assert 'reads "QUIET"' in app.set("text field Name", "quiet").text


def test_a_number_that_does_not_take_is_an_error(app, pad):
    assert app.set("spin button Quantity", "7").effect == "confirmed"
    pad["Quantity"].accept = lambda _: "7"
    assert 'still reads "7"' in app.fails("set_value", "spin button Quantity", value="8")


def test_a_box_is_clicked_only_if_it_must_be_and_is_an_error_if_it_stays(app, pad):
    assert "was off already" in app.set("check box Subscribe", "off").text
    pad.lies = True
    assert "did not turn on" in app.fails("set_value", "check box Subscribe", value="on")
    assert pad.inputs == ["press Subscribe"]


def test_a_field_is_left_and_so_committed_by_the_click_that_follows(app, pad):
    stored = []
    pad["Name"].on_leave = lambda: stored.append((pad["Name"].value, list(pad.presses)))
    app.set("text field Name", "Ada")
    assert (pad.focus.name, stored) == ("Name", [])
    app.click("button Order")
    assert (stored, pad.presses) == ([("Ada", [])], ["Order"])


def test_a_write_that_gives_the_app_no_keys_is_not_confirmed(desk):
    form = start_form(desk.driver, quirks=Quirks())
    reply = desk.indexed(form, input="background").set("text field Name", "Ada")
    assert (form["Name"].value, reply.effect, reply.route) == (
        "Ada",
        "unconfirmed",
        "accessibility",
    )


def test_a_batch_stops_at_a_value_that_the_app_changed(desk, pad):
    pad["Name"].accept = lambda text: text.replace("-", "").replace(".", "")
    steps = [{"fill": {"target": "Name", "value": "-12.50"}}, {"click": "Order"}]
    reply = desk.steps(pad).agent.attempt("batch", steps=steps)
    assert (r"reads \"1250\", not \"-12.50\"" in reply.text, pad.presses) == (True, [])


def test_return_waits_for_the_default_button_that_an_edit_enables(desk):
    save, name = widget("button", "Save", states="default disabled"), widget("text_field", "Name")
    dialog = desk.driver.start("saver", name, save)
    app = desk.indexed(dialog)
    app.set("text field Name", "notes.txt")
    dialog.after(0.15, lambda: save.states.discard("disabled"))
    app.do("press_key", key="Return")
    assert dialog.presses == ["Save"]


def test_a_covered_element_is_waited_for_and_then_refused(app, pad):
    pad.tops[0].children.append(sheet := widget("static_text", "Please wait"))
    pad.sheet = sheet
    assert 'covered by a layer that reads "Please wait"' in app.fails("click", "button Order")
    assert "is covered" in app.fails("set_value", "text field Name", value="x")
    assert pad.inputs == []
    pad.after(0.5, lambda: setattr(pad, "sheet", None))
    app.click("button Order")
    assert pad.presses == ["Order"]


@pytest.mark.parametrize(("changed", "is_read_first"), [("Name", True), ("Email", False)])
def test_a_silent_change_costs_a_read_before_a_fill_only_if_it_is_at_the_target(
    app, pad, monkeypatch, changed, is_read_first
):
    read, inputs_at_reads = MemoryAccess.read, []

    async def noting(*arguments, **options):
        inputs_at_reads.append(len(pad.inputs))
        return await read(*arguments, **options)

    monkeypatch.setattr(MemoryAccess, "read", noting)
    pad.announces, pad[changed].value = False, "new"
    app.set("text field Name", "Ada")
    assert (pad["Name"].value, 0 in inputs_at_reads) == ("Ada", is_read_first)


@pytest.mark.parametrize(("field", "old", "typed"), [("Name", "1.5", "0"), ("Notes", "a", "\n\n")])
def test_typing_that_leaves_a_field_as_it_was_is_an_error(app, pad, field, old, typed):
    pad[field].value, pad[field].accept = old, lambda _: old
    pad.set_focus(pad[field])
    assert "did not take" in app.fails("type_text", text=typed)


def test_a_secret_that_the_app_shows_is_compared_by_its_text_and_never_quoted(desk):
    def grouped(text):
        digits = text.replace(" ", "")
        return " ".join(digits[n : n + 4] for n in range(0, len(digits), 4))

    card = widget("text_field", "Card number", accept=grouped)
    token = widget("text_field", "API token", value="OLD-1234", accept=lambda _: "OLD-1234")
    app = desk.indexed(desk.driver.start("shop", card, token))
    reply = app.set("text field Card number", "4111111111111111")
    assert (reply.effect, "4111" in reply.text) == ("confirmed", False)
    error = app.fails("set_value", "text field API token", value="new-5678")
    assert ("did not take" in error, "1234" in error, "5678" in error) == (True, False, False)


def test_no_part_of_a_known_secret_is_quoted_from_a_field_that_changes_it(app, pad):
    secret = "sk-" + "AbCdEfGh12" * 4
    app.set("text field Password", secret)
    pad["Notes"].accept = lambda text: text.replace("'", "\u2019")
    texts = [app.set("text area Notes", f"{'x' * 45} it's {secret}").text]
    texts += [app.fails("set_value", "text field Email", value=secret), app.state().text]
    assert [text for text in texts if "AbCd" in text] == []


def test_no_key_answers_a_dialog_that_took_the_place_of_a_cells_editor(desk):
    def ask(text):
        table.tops[0].children.remove(editor)
        table.open_dialog("Discard all?", widget("button", "Discard", states="default focused"))
        return text

    def edit():
        table.tops[0].children.append(editor)
        table.set_focus(editor)

    cell, editor = widget("table_cell", "7"), widget("text_field", accept=ask)
    row = widget("table_row", "", widget("table_cell", "Nut"), cell)
    table = desk.driver.start("stock", widget("table", "Stock", row))
    table.shortcuts["F2"] = edit
    app = desk.steps(table)
    result = app.attempt(fill={"target": app.id('table_cell "7"'), "value": "x"})
    assert (result["status"], "Discard all?" in result["detail"]) == ("error", True)
    assert (table.presses, table.tops[0].name) == ([], "Discard all?")
