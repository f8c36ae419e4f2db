"""The conformance form in Tk, which has no tree: every element is read from its pixels."""

import pytest
from support.agent import Stepping
from support.waiting import eventually


@pytest.fixture
def toolkit():
    return "tk"


@pytest.fixture
def app(agents, form, xserver, mode):
    xserver.window(form.pid)
    stepping = Stepping(agents("--input", mode))
    stepping.open(form.pid, "Review", seen=True)
    return stepping


def confirmed(app, **step):
    result = app.step(**step)
    assert "unconfirmed" not in result["detail"], result
    return result["detail"]


def test_the_form_is_read_as_named_controls_that_are_marked_as_seen(app):
    snapshot = app.call("snapshot")
    for line in (
        'menu_item "File" [seen]',
        'text_field "Name" value="" [seen]',
        'text_area "Notes" value="" [seen]',
        'spin_button "Quantity" value="0" [seen]',
        'combo_box "Size" value="Small" [seen]',
        'list_item "Banana" [seen]',
        'check_box "Subscribe" [checked=off seen]',
        'button "Save" [seen]',
        'button "Delete" [disabled seen]',
    ):
        assert line in snapshot["aria"]
    assert "read from its pixels" in snapshot["note"]
    assert "Name: \nEmail: " in app.call("text")["text"]


def test_fields_are_filled_replaced_and_read_back(app, form):
    for name, value in (("Name", "Ada"), ("Name", "Grace Hopper 85"), ("Notes", "one\n-12.50")):
        assert "shows the text" in confirmed(app, fill={"target": name, "value": value})
        assert form[name.lower()] == value
    confirmed(app, fill={"target": "the Quantity field", "value": "42"})
    confirmed(app, fill={"target": "Notes", "value": ""})
    assert (form["quantity"], form["notes"]) == (42, "")
    assert app.answers(
        'The Name field holds "Grace Hopper 85"', "Quantity is 42", "Quantity is 43"
    ) == ["yes", "yes", "no"]


def test_spaces_that_nobody_can_see_are_replaced_too(app, form):
    confirmed(app, click="Name")
    app.step(press="space")
    confirmed(app, fill={"target": "Name", "value": "Ada"})
    assert form["name"] == "Ada"


def test_a_text_area_is_called_empty_only_where_it_cannot_have_been_scrolled(app, form):
    claims = "Notes is empty", 'Notes does not contain "overdue"'
    form.tell("bury overdue")
    assert app.answers(*claims) == ["unsure", "unsure"]
    app.step(click="Notes")
    assert app.answers(*claims) == ["unsure", "unsure"]
    confirmed(app, fill={"target": "Notes", "value": ""})
    confirmed(app, click="Name")
    assert (form["notes"], app.answers(*claims)) == ("", ["yes", "yes"])


def test_a_value_that_the_field_does_not_take_whole_is_no_pass(app, form):
    result = app.attempt(fill={"target": "Email", "value": "i" * 28 + "@post.example"})
    assert len(form["email"]) == 30
    assert result["status"] == "error" or "unconfirmed" in result["detail"]


def test_a_password_that_overflows_its_field_is_unconfirmed(app, form):
    assert "unconfirmed" in app.step(fill={"target": "Password", "value": "x7" * 25})["detail"]
    assert form["password"] == "x7" * 25


def test_buttons_boxes_lists_and_menus_do_what_they_are_told(app, form):
    assert "Save 1" in confirmed(app, click="the Save button")
    confirmed(app, check="Subscribe")
    confirmed(app, click="Cherry")
    assert (form["subscribe"], form["fruit"]) == (True, "Cherry")
    assert app.answers("Subscribe is checked", "Cherry is selected", "Apple is selected") == [
        "yes",
        "yes",
        "no",
    ]
    assert app.answers('The Fruit list does not contain "Fruit 30"') == ["unsure"]
    confirmed(app, uncheck="the Subscribe check box")
    confirmed(app, select={"target": "Size", "value": "Large"})
    confirmed(app, select={"target": "the Fruit list", "value": "Fruit 17"})
    confirmed(app, menu="File > Print")
    state = form.tell("state")
    assert [state[key] for key in ("subscribe", "size", "fruit")] == [False, "Large", "Fruit 17"]
    assert state["events"] == ["Save", "Print"]


def test_a_box_in_a_focus_ring_is_still_a_box(app, form):
    confirmed(app, click="Cherry")
    app.step(press="Tab")
    app.step(hover="Subscribe")
    confirmed(app, check="Subscribe")
    assert form["subscribe"]


def test_a_dead_button_is_unconfirmed_and_a_greyed_one_is_refused(app, form):
    assert "unconfirmed" in app.step(click="Inert")["detail"]
    assert "is disabled" in app.attempt(click="Delete")["detail"]
    assert form["events"] == ["Inert"]


def test_a_plain_text_can_be_clicked_by_its_words_and_names_no_field_below_it(app):
    assert '"Volume"' in app.step(click="Volume")["detail"]
    assert app.call("find", target="Volume", kind="fill")["found"] is False


def test_a_dialog_is_read_too(app, form):
    assert "Review order" in confirmed(app, click="Review")
    confirmed(app, fill={"target": "Comment", "value": "Looks fine"})
    assert form["dialog"] == {"comment": "Looks fine"}
    assert app.attempt(fill={"target": "Name", "value": "Ada"})["status"] == "error"
    assert form["dialog"] == {"comment": "Looks fine"}
    confirmed(app, click="the Close button")
    assert form["dialog"] is None


def test_an_id_follows_its_button_and_is_refused_once_that_has_gone(app, form):
    save = app.id('button "Save"')
    form.tell("insert", "Erase")
    confirmed(app, click=save)
    erase = app.id('button "Erase"')
    form.tell("remove", "Erase")
    assert app.attempt(click=erase)["status"] == "error"
    assert form["events"] == ["Save"]


@pytest.mark.parametrize("form_env", [{"FORM_ROWS": "3"}])
def test_absence_is_known_only_where_no_other_reading_would_change_it(app, form):
    form.tell("say", "Total", "1250")
    assert app.answers(
        '"Total 1250" is shown',
        '"Total 1260" is shown',
        '"Export" is not shown',
        '"TotaI 1250" is not shown',
        "There is no Total 1250 link",
        "The Email field is not focused",
    ) == ["yes", "no", "yes", *["unsure"] * 3]


def test_a_secret_is_blanked_wherever_it_is_drawn(app, form):
    assert "as many" in confirmed(app, fill={"target": "Password", "value": "tulip-Oboe-41"})
    assert form["password"] == "tulip-Oboe-41"
    for echo in ("tulip-Oboe-41", "tulip-0boe-4l"):
        form.tell("say", "Wrong", "password", echo)
        eventually(lambda: "Wrong password [REDACTED]" in app.call("snapshot")["aria"])
        picture = app.agent.call("screenshot").image
        assert picture.getpixel((150, picture.height - 10)) == (0, 0, 0)
    assert not any("boe" in text for text in app.texts)


@pytest.mark.parametrize("mode", ["polite"])
def test_a_covered_window_is_read_and_the_focus_comes_back(app, form, cover, xserver):
    confirmed(app, fill={"target": "Name", "value": "Ada"})
    assert form["name"] == "Ada"
    eventually(lambda: xserver.active() == cover.window)
