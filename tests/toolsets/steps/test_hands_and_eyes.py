"""Points, the clipboard, files, windows and long texts, on the desktop in memory."""

import json

import pytest
from support.memory import open_save_dialog, widget

from deskhand.errors import BadArgument
from deskhand.headless.installed import InstalledApp, openable
from deskhand.steps.texts import PAGE_CHARACTERS


@pytest.fixture
def app(desk, pad):
    pad.shortcuts["ctrl+v"] = lambda: pad.insert(pad.focus, desk.driver.clipboard.paste())
    return desk.steps(pad)


def pixel_of(pad, name):
    (window,) = pad.drawn()
    box = next(node.bounds for node in window.walk() if node.name == name)
    return f"at {box.centre.x - window.bounds.x},{box.centre.y - window.bounds.y}"


def test_a_pixel_is_clicked_with_its_keys_held(app, pad):
    caption = json.loads(app.agent.call("screenshot").text)
    app.step(click={"target": pixel_of(pad, "Order"), "with": "ctrl"})
    assert caption["scale"] == 1
    assert (pad.presses, pad.inputs) == (["Order"], ["ctrl down", "left click", "ctrl up"])


def test_a_pixel_is_refused_once_something_else_is_there(app, pad):
    app.agent.call("screenshot")
    pixel = pixel_of(pad, "Order")
    order, send = pad["Order"], pad["Send"]
    order.name, send.name = send.name, order.name
    assert 'button "Send" #' in app.attempt(click=pixel)["detail"]
    assert "outside the window" in app.attempt(click="at 5000,5")["detail"]
    assert pad.inputs == []


def test_a_pixel_of_an_elements_screenshot_is_saved_as_the_windows(desk, app, pad):
    width, height = app.agent.call("screenshot", within="the Order button").image.size
    app.step(click=f"at {width // 2},{height // 2}")
    app.call("save", path="order.yaml")
    assert pad.presses == ["Order"]
    assert f"click: {pixel_of(pad, 'Order')}" in (desk.folder / "order.yaml").read_text()


def test_a_point_in_a_risky_button_needs_the_persons_consent(desk, pad):
    async def refuse(_):
        return False

    app = desk.steps(pad, ask=refuse)
    assert app.attempt(click="the Send button at 10%,50%")["status"] == "error"
    assert pad.presses == []


def test_the_persons_clipboard_is_neither_read_nor_lost(desk, app, pad):
    clipboard = desk.driver.clipboard
    clipboard.copy("mine", pid=7)
    app.step(click="Name")
    app.step(paste="Ada")
    assert "what the person put there" in app.agent.fails("clipboard")
    assert (pad["Name"].value, clipboard.paste()) == ("Ada", "mine")


def test_what_a_step_copied_is_read_until_the_person_copies_in_the_same_app(desk, app, pad):
    pad["Inert"].on_press = lambda: desk.driver.clipboard.copy("ours", pad.pid)
    app.step(click="Inert")
    assert app.call("clipboard") == {"text": "ours"}
    desk.wait(5)
    desk.driver.clipboard.copy("theirs", pad.pid)
    assert "theirs" not in app.agent.fails("clipboard")


def test_a_paste_that_the_app_never_asks_for_is_an_error(app, pad):
    del pad.shortcuts["ctrl+v"]
    app.step(click="Name")
    assert "never asked for the text" in app.attempt(paste="Ada")["detail"]


def test_a_pasted_password_is_masked_and_saved_as_a_placeholder(desk, app):
    app.step(click="Password")
    app.step(paste="swordfish")
    app.call("save", path="login.yaml")
    assert "swordfish" not in "".join(app.texts) + (desk.folder / "login.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "says"), [("one", "2 times"), ("One", "another letter case"), ("six", "is not in")]
)
def test_text_that_is_not_there_once_is_not_selected(app, pad, text, says):
    pad["Name"].value = "one two one"
    assert says in app.attempt(select_text={"target": "Name", "text": text})["detail"]
    assert pad.inputs == []


@pytest.mark.parametrize(
    ("verb", "path", "says"),
    [
        ("Open", "none.txt", "no file"),
        ("Save", "none/a.txt", "no folder"),
        ("Save", ".", "is a folder"),
    ],
)
def test_a_path_that_cannot_be_meant_is_not_sent(app, pad, verb, path, says):
    open_save_dialog(pad, verb)
    assert says in app.attempt(choose_file=path)["detail"]
    assert pad.inputs == []


def test_a_path_is_typed_only_into_a_file_dialog(app, pad):
    app.step(click="Review")
    assert "No Open or Save dialog is up" in app.attempt(choose_file="a.txt")["detail"]
    assert not pad["Comment"].value


def test_a_path_is_entered_only_once_the_dialog_is_ready_for_it(app, pad):
    field = open_save_dialog(pad)
    pad["Save"].states.add("disabled")

    def look_up(path):
        pad.after(0.8, lambda: pad["Save"].states.discard("disabled"))
        return path

    field.accept = look_up
    assert "took the path and closed" in app.step(choose_file="a.txt")["detail"]


def test_a_saved_path_is_taken_from_the_specs_folder(desk, app, pad):
    field = open_save_dialog(pad)
    app.step(choose_file="a.txt")
    app.call("save", path="specs/save.yaml")
    assert field.value == str(desk.folder / "a.txt")
    assert "choose_file: ../a.txt" in (desk.folder / "specs/save.yaml").read_text()


def test_a_title_alone_chooses_the_window_that_steps_mean(app, pad):
    theirs = widget("button", "Order", on_press=lambda: pad.presses.append("second"))
    pad.tops.append(widget("window", "form two", theirs))
    assert app.attempt(click="Order")["status"] == "inconclusive"
    assert "fits 2 windows" in app.attempt(window={"title": "for"})["detail"]
    app.step(window={"title": "two"})
    app.step(click="Order")
    assert pad.presses == ["Order", "second"]
    assert [w["title"] for w in app.call("windows")["windows"]] == ["form", "form two"]


def test_a_long_text_comes_whole_in_pages_that_end_with_a_line(app, pad):
    lines = [f"Clause {number}: \x1b[2J and so on" for number in range(3000)]
    pad["Notes"].value = "\n".join(lines)
    pages = [app.call("text", within="Notes")]
    while "next" in pages[-1]:
        pages.append(app.call("text", within="Notes", offset=pages[-1]["next"]))
    assert "".join(page["text"] for page in pages) == "\n".join(lines).replace("\x1b", "\\x1b")
    assert all(len(p["text"]) <= PAGE_CHARACTERS and p["text"][-1] == "\n" for p in pages[:-1])
    assert "past the end" in app.agent.fails("text", within="Notes", offset=10**6)


def test_text_and_read_reach_what_is_scrolled_away_and_no_password(app, pad):
    app.step(fill={"target": "Password", "value": "swordfish"})
    pad["Fruit 39"].name = "Quince: 17 crates"
    text = app.call("text")["text"]
    assert ("Quince: 17 crates" in text, "swordfish" in text) == (True, False)
    assert "17 crates" in app.call("read", question="How many crates of quince?")["answer"]


def test_a_batch_counts_its_unconfirmed_steps_and_explains_them_once(app):
    reply = app.call("batch", steps=[{"click": "Inert"}, {"click": "Inert"}, {"click": "Order"}])
    assert (reply["status"], reply["unconfirmed"]) == ("pass", 2)
    assert app.texts[-1].count("repeat") == 1


def test_a_closed_dialog_does_not_bring_the_whole_window_again(app):
    app.step(click="Review")
    added = app.step(click="Close").get("changed", {"added": []})["added"]
    assert not [line for line in added if "Subscribe" in line]


def test_a_change_has_its_content_before_its_toolbar_and_its_table_as_rows(app, pad):
    tools = widget("toolbar", "Tools", *(widget("button", f"Tool number {n}") for n in range(90)))
    cells = (widget("table_cell", text) for text in ("Bolt", "3"))
    table = widget("table", "Stock", widget("table_row", "", *cells))
    pad["Inert"].on_press = lambda: pad.tops[0].children.__setitem__(slice(0, 0), [tools, table])
    added = app.step(click="Inert")["changed"]["added"]
    assert [line.rpartition(" #")[0] for line in added[:2]] == [
        'table "Stock"',
        'table_row "Bolt | 3"',
    ]


def test_open_shows_the_app(app, pad):
    assert 'button "Order" #' in app.call("open", pid=pad.pid)["aria"]


@pytest.mark.parametrize(
    ("written", "says"),
    [
        ("--new-window", "could be an option"),
        ("none.txt", "There is no file"),
        ("javascript:alert(1)", "A URL begins with"),
        ("run.sh", "is a program"),
        ("file://FOLDER/run.sh", "is a program"),
        ("a.desktop", "is a program"),
    ],
)
def test_a_file_to_open_is_never_an_option_or_a_program(tmp_path, written, says):
    (tmp_path / "a.desktop").touch()
    (tmp_path / "run.sh").write_text("#!/bin/sh\n")
    (tmp_path / "run.sh").chmod(0o755)
    with pytest.raises(BadArgument, match=says):
        openable(written.replace("FOLDER", str(tmp_path)), tmp_path)


def test_a_file_goes_where_the_app_says_and_only_to_one_that_opens_files(tmp_path):
    (tmp_path / "-a.txt").touch()
    document = openable("./-a.txt", tmp_path)
    assert InstalledApp("A", "a", ["a", "--new"], 1).command(document) == ["a", document, "--new"]
    with pytest.raises(BadArgument, match="does not open files"):
        InstalledApp("Shell", "sh", ["sh"]).command(document)
