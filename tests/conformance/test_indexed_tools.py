"""One form in four toolkits, through a real MCP client. The form says what really happened.

Each test runs twice: alone on the desktop, and politely from behind a person's window.
"""

import pytest
from support.apps import COMMAND

from deskhand.drivers.capabilities import Capability

pytestmark = pytest.mark.usefixtures("both_modes")


def test_the_form_reads_as_a_person_sees_it(app):
    state = app.last
    for control in (
        *("text field Name", "text field Email", "text field Password", "text area Notes"),
        *("spin button Quantity Value: 0", "slider Volume Value: 0", "list item Apple"),
        *("combo box Size Value: Small", "check box Subscribe Value: off", "button Save"),
        *("(menu item|button) File", "text Ready"),
    ):
        assert len(state.lines(control)) == 1, state.text
    assert state.line("button Delete") == "button (disabled) Delete"
    assert "of 40 items" in state.line("(list|table) Fruit")
    # Firefox has bars of its own around the page.
    form = state.text.rpartition("document Order form\n")[2]
    for unseen in ("Export", "Medium", "Fruit 30", "container", "Gtk"):
        assert unseen not in form
    assert not state.lines("text (Name|Volume|Fruit)"), "a label is its field's name, and no more"
    assert len(form) < 1000


def test_a_field_is_filled_exactly(app, form, text):
    assert app.set("text field Name", "old text").effect == "confirmed"
    reply = app.set("text field Name", text)
    assert (form["name"], reply.effect) == (text, "confirmed")
    assert reply.lines(f"text field Name Value: {text}")
    app.set("text field Name", "")
    assert form["name"] == ""
    app.set("text area Notes", " two\nlines ")
    assert (form["notes"], form["events"]) == (" two\nlines ", [])


def test_a_click_focuses_a_field_and_typing_goes_there(app, form, text):
    assert app.click("text field Email").effect == "confirmed"
    assert form["focus"] == "email"
    assert app.do("type_text", text=text).effect == "confirmed"
    app.do("type_text", text=" E!")
    assert (form["email"], form["name"]) == (f"{text} E!", "")


@pytest.mark.needs(Capability.ANY_TEXT)
def test_more_foreign_characters_than_there_are_spare_keys_arrive_in_order(app, form):
    text = "".join(map(chr, range(0x4E00, 0x4E50))) + "ßẞıİ€"
    app.click("text field Name")
    app.do("type_text", text=text)
    assert form["name"] == text


def test_a_chord_arrives_once(app, form):
    assert 'now reads "Chord 1"' in app.do("press_key", key=f"{COMMAND}+shift+k").text
    assert form["events"] == ["Chord"]


def test_typing_replaces_the_selection(stage, app, form):
    app.set("text field Name", "old")
    app.click("text field Name")
    selected = app.do("press_key", key=f"{COMMAND}+a").text
    assert "Selected text: [old]" in selected or Capability.TEXT_SELECTION in stage.lacks
    app.do("type_text", text="new")
    assert form["name"] == "new"


def test_a_box_is_ticked_and_unticked(app, form):
    assert app.click("check box Subscribe").lines("check box Subscribe Value: on")
    assert form["subscribe"] is True
    app.set("check box Subscribe", "on")
    assert form["subscribe"] is True
    assert app.click("check box Subscribe").effect == "confirmed"
    assert form["subscribe"] is False


def test_a_number_is_set(app, form):
    assert app.set("spin button Quantity", "7").effect == "confirmed"
    assert app.set("slider Volume", "40").effect == "confirmed"
    assert (form["quantity"], form["volume"]) == (7, 40)


def test_a_button_is_pressed_exactly_once(app, form):
    reply = app.click("button Save")
    assert (form["events"], reply.effect) == (["Save"], "confirmed")
    assert reply.lines("text Save 1")


def test_a_press_with_no_visible_effect_is_unconfirmed_and_not_repeated(app, form):
    assert app.click("button Inert").effect == "unconfirmed"
    assert form["events"] == ["Inert"]
    assert app.do("press_key", key="F9").effect == "unconfirmed"


def test_a_click_on_a_rows_text_selects_the_row(app, form):
    reply = app.click("list item Banana")
    assert (form["fruit"], reply.effect) == ("Banana", "confirmed")
    assert "selected" in reply.line("list item Banana")


def test_an_option_is_chosen_from_an_opened_drop_down(app, form):
    opened = app.click("combo box Size")
    assert opened.effect == "confirmed"
    reply = app.click("(menu|list) item Large")
    assert (form["size"], reply.effect) == ("Large", "confirmed")
    assert reply.lines("combo box Size Value: Large")
    assert "Medium" not in reply.text


def test_a_drop_down_is_set_by_an_options_text(app, form):
    reply = app.set("combo box Size", "medium")
    assert (form["size"], reply.effect) == ("Medium", "confirmed")
    assert '"Small", "Medium", "Large"' in app.fails("set_value", "combo box Size", value="Huge")
    assert form["size"] == "Medium"


def test_a_command_is_chosen_from_a_menu(app, form):
    assert app.click("(menu item|button) File").lines("menu item Export")
    reply = app.click("menu item Print")
    assert (form["events"], reply.effect) == (["Print"], "confirmed")
    assert "Export" not in reply.text


def test_a_modal_dialog_opens_blocks_its_parent_and_closes(app, form):
    save = app.last.id("button Save")
    opened = app.click("button Review")
    assert opened.effect == "confirmed"
    assert "modal" in opened.line("dialog Review order")
    assert "behind the modal dialog" in app.fails("click", element_index=save)
    app.set("text field Comment", "fine")
    assert form["dialog"] == {"comment": "fine"}
    closed = app.click("button Close(?! tab)")
    assert (form["dialog"], form["events"], closed.effect) == (None, [], "confirmed")
    assert closed.lines("button Save")


@pytest.mark.parametrize("how", ["set_value", "type_text"])
def test_a_password_shows_in_no_result(stage, app, form, how, text):
    secret = f"s3cret-{text[2]}-{how}"
    if how == "set_value":
        replies = [app.set("text field Password", secret)]
    else:
        replies = [app.click("text field Password"), app.do("type_text", text=secret)]
    assert form["password"] == secret
    is_confirmed = replies[-1].effect == "confirmed"
    assert is_confirmed or Capability.SECRET_LENGTH in stage.lacks
    replies += [app.click("text field Password"), app.do("press_key", key=f"{COMMAND}+a")]
    replies += [app.set("text field Name", f"it is {secret}"), app.state(text_limit="max")]
    assert all("s3cret" not in reply.text for reply in replies)
    assert replies[-1].lines(r"text field Password Value: \[REDACTED\]") or not is_confirmed


def test_an_id_follows_its_button_when_another_is_inserted_before_it(app, form):
    save = app.last.id("button Save")
    form.tell("insert", "Erase")
    app.do("click", element_index=save)
    assert form["events"] == ["Save"]
    assert app.wait_for("button Erase").id("button Save") == save


@pytest.mark.needs(Capability.IDENTITY)
def test_a_dead_id_is_refused_and_names_its_successor(app, form):
    form.tell("insert", "Erase")
    erase = app.wait_for("button Erase").id("button Erase")
    form.tell("remove", "Erase")
    form.tell("insert", "Later")
    form.tell("insert", "Erase")
    app.wait_for("button Later")
    successor = app.wait_for("button Erase").id("button Erase")
    assert f'successor is button "Erase" #{successor}' in app.fails("click", element_index=erase)
    assert form["events"] == []


def test_the_id_of_a_button_that_has_gone_presses_nothing(app, form):
    form.tell("insert", "Erase")
    erase = app.wait_for("button Erase").id("button Erase")
    form.tell("remove", "Erase")
    form.tell("insert", "Later")
    app.wait_for("button Later")
    assert "is no longer" in app.fails("click", element_index=erase)
    assert form["events"] == []


def test_a_list_scrolls_and_a_row_that_has_left_the_view_is_brought_back(app, form):
    apple = app.last.id("list item Apple")
    assert app.do("scroll", "(list|table) Fruit", direction="up").effect == "unconfirmed"
    reply = app.do("scroll", "(list|table) Fruit", direction="Down", pages=2)
    assert form["scroll"] > 0
    assert reply.effect == "confirmed"
    assert not reply.lines("list item Apple")
    app.do("click", element_index=apple)
    assert form["fruit"] == "Apple"


def test_a_right_click_is_no_press(app, form):
    assert 'now reads "Right click 1"' in app.click("button Save", mouse_button="right").text
    assert form["events"] == ["Right click"]


def test_a_disabled_button_is_refused(app, form):
    assert "is disabled" in app.fails("click", "button Delete")
    assert form["events"] == []


def test_text_that_a_field_cuts_short_is_an_error(app, form):
    assert "Only part of the text took" in app.fails(
        "set_value", "text field Email", value="x" * 40
    )
    assert form["email"] == "x" * 30
