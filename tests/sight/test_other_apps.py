"""Sight beyond the Tk form: a terminal, a hole in a tree, the recorder, and no extra installed."""

import re
import subprocess

import psutil
import pytest
from support.agent import DESKHAND, Stepping, connect
from support.apps import Fixture, form_command, page_command, running
from support.habits import open_form
from support.person import Person
from support.waiting import eventually

from deskhand.sight.reader import SWITCH


def has_worker(agent):
    family = psutil.Process(agent.pid).children(recursive=True)
    return any("deskhand.sight.worker" in child.cmdline() for child in family)


def test_a_terminal_is_typed_into_and_read(desktop, agents, tmp_path):
    app = Stepping(agents("--input", "takeover"))
    script = 'echo Type a sum; read sum; echo "Makes $(($sum))" | tee made; read _'
    with running(desktop, "xterm", "-e", "sh", "-c", script, cwd=tmp_path) as xterm:
        app.open(xterm.pid, "Type a sum", seen=True)
        assert "shows the text" in app.step(type="1234 + 4321")["detail"]
        app.step(press="Return")
        app.step(expect='The terminal contains "Makes 5555"')
        asked = app.call("ask", claims=['The terminal contains "Makes 5556"'])
        assert asked["answers"][0]["answer"] != "yes"
        assert (tmp_path / "made").read_text() == "Makes 5555\n"
        assert app.call("text")["text"] == "Type a sum\n1234 + 4321\nMakes 5555"


@pytest.mark.parametrize("command", ["xterm -e", "xfce4-terminal --disable-server -x"])
@pytest.mark.parametrize(("lines", "absent"), [(3, "yes"), (60, "unsure")])
def test_nothing_is_absent_from_a_terminal_that_is_full(desktop, agents, command, lines, absent):
    app = Stepping(agents("--input", "takeover"))
    script = f"for _ in $(seq {lines}); do echo compiling; done; echo Finished; read _"
    with running(desktop, *command.split(), "sh", "-c", script) as terminal:
        app.open(terminal.pid, "Finished", seen=True)
        claims = ['"Broken" is not shown', 'The terminal does not contain "Broken"']
        claims += ['"Broken" is not in view', 'The terminal contains "Finished"']
        answers = [found["answer"] for found in app.call("ask", claims=claims)["answers"]]
        assert answers == [absent, absent, "yes", "yes"]


def test_a_letter_at_the_edge_of_a_highlight_is_read(desktop, agents):
    app = Stepping(agents("--input", "takeover"))
    script = r"printf 'Running tests\nsearch  \033[41;97mFAIL\033[0m\n'; read _"
    with running(desktop, "xterm", "-e", "sh", "-c", script) as xterm:
        app.open(xterm.pid, "search", seen=True)
        assert app.call("text")["text"].split() == ["Running", "tests", "search", "FAIL"]


def test_a_word_that_runs_into_the_cursor_is_not_absent(desktop, agents):
    app = Stepping(agents("--input", "takeover"))
    script = r"printf 'Running tests\nskipped\n\033[7m FAIL \033[0m parser\n'; read _"
    with running(desktop, "xterm", "-e", "sh", "-c", script) as xterm:
        app.open(xterm.pid, "parser", seen=True)
        claims = ['"FAIL" is not in view', 'The terminal does not contain "FAIL"']
        claims += ["No error is shown", '"FAIL" is not in view in the terminal']
        claims.append('The terminal contains "skipped" and does not contain "FAIL"')
        assert "yes" not in [found["answer"] for found in app.call("ask", claims=claims)["answers"]]


@pytest.mark.parametrize("place", ["pictured", "delegated"])
def test_the_words_in_an_image_or_painted_on_a_row_are_not_absent(desktop, agents, place):
    app = Stepping(agents("--input", "takeover"))
    with Fixture(desktop, ["painted_qt.py", place]) as painted:
        app.open(painted.pid, "kettle")
        claims = ['"Sales fell" is not shown', '"Profits rose" is not shown']
        answers = [found["answer"] for found in app.call("ask", claims=claims)["answers"]]
        assert answers == ["unsure", "yes"]


def test_what_is_typed_at_a_prompt_for_a_password_is_a_secret(desktop, agents):
    app = Stepping(agents("--input", "takeover"))
    script = 'printf "Password: "; stty -echo; read word; echo; echo "Refused $word"; read _'
    with running(desktop, "xterm", "-e", "sh", "-c", script) as xterm:
        app.open(xterm.pid, "Password", seen=True)
        app.step(type="marmalade47\n")
        app.step(expect='The terminal contains "Refused"')
        assert "Refused [REDACTED]" in app.call("text")["text"]
        assert not any("marmalade" in text for text in app.texts)


def test_an_app_with_a_whole_tree_starts_no_worker_and_one_with_a_hole_does(desktop):
    with connect(desktop.env) as agent:
        app = Stepping(agent)
        with Fixture(desktop, form_command("qt")) as form:
            app.open(form.pid, "Review")
            app.step(click="Save")
            assert not has_worker(agent)
        with Fixture(desktop, ["painted_qt.py", "painted"]) as painted:
            app.open(painted.pid, 'static_text \\"Review the invoice\\" [seen]', seen=True)
            assert has_worker(agent)


def test_a_button_with_no_name_takes_its_caption_and_a_stroke_is_an_effect(
    desktop, agents, xserver
):
    app = Stepping(agents("--input", "takeover"))
    with Fixture(desktop, ["painted_qt.py", "more"]) as painted:
        app.open(painted.pid, "Ready")
        app.step(click="the Send parcel button")
        window = xserver.window(painted.pid)
        assert xserver.run("xdotool", "getwindowname", window).strip() == "Parcel sent"
        assert "unconfirmed" in app.step(click="the window at 50%,80%")["detail"]
        stroke = {"source": "the window at 20%,85%", "target": "the window at 80%,85%"}
        assert "the window changed in" in app.step(drag=stroke)["detail"]


def test_a_guarded_app_is_not_read(desktop, xserver):
    with (
        connect(desktop.env, "--deny-app", "form") as agent,
        Fixture(desktop, ["form_tk.py"]) as form,
    ):
        xserver.window(form.pid)
        assert "is denied" in agent.fails("open", pid=form.pid)
        agent.call("screenshot", desktop=True)
        assert not has_worker(agent)


@pytest.fixture
def unaided(desktop):
    with connect(desktop.env | {SWITCH: "off"}, "--input", "takeover") as agent:
        yield Stepping(agent)


@pytest.mark.parametrize("place", ["pictured", "delegated"])
def test_without_reading_any_words_may_be_in_an_image_or_on_a_row(desktop, unaided, place):
    with Fixture(desktop, ["painted_qt.py", place]) as painted:
        unaided.open(painted.pid, "kettle")
        claims = ['"Sales fell" is not shown', 'The Tools group does not contain "Sales fell"']
        anywhere, elsewhere = unaided.call("ask", claims=claims)["answers"]
        assert (anywhere["answer"], elsewhere["answer"]) == ("unsure", "yes")
        assert "only sight can read" in anywhere["reason"]


def test_without_reading_a_hole_is_marked_and_the_reply_says_what_would_read_it(desktop, unaided):
    with Fixture(desktop, ["painted_qt.py", "painted"]) as painted:
        unaided.open(painted.pid, "something is drawn here that only a screenshot shows")
        asked = unaided.call("ask", claims=['"Review the invoice" is not shown'])
        assert asked["answers"][0]["answer"] == "unsure"
        assert (
            f"unset {SWITCH}" in unaided.call("find", target="the invoice", kind="click")["detail"]
        )


def test_without_reading_a_change_of_pixels_is_an_effect_and_a_carousel_is_none(
    desktop, xserver, unaided
):
    controls = [
        "button Save save",
        "button Print",
        "text Name",
        "text City",
        "ticker News carousel",
    ]
    with open_form(desktop, "tk", controls) as form:
        xserver.window(form.pid)
        unaided.open(form.pid, "no accessibility tree")
        shown = xserver.run("xwininfo", "-id", xserver.window(form.pid))
        left, top = map(int, re.findall(r"Absolute upper-left .: +(-?\d+)", shown))

        def click(name):
            x, y = form["places"][name]
            return unaided.agent.call("step", step={"click": f"at {x - left},{y - top}"}, crop=True)

        for _ in range(3):
            assert "unconfirmed" in click("Print").text
        reply = click("Save")
        assert "the window changed in" in reply.text
        assert reply.image.height < 120
        assert form["presses"] == ["Print"] * 3 + ["Save"]


def test_a_recording_in_tk_names_what_was_used_and_replays_from_its_lock(
    desktop, xserver, tmp_path
):
    with Fixture(desktop, ["form_tk.py"]) as form:
        xserver.window(form.pid)
        with Person(desktop, form.pid) as person:
            person.click("text_field", "Name")
            person.type("Ada Lovelace")
            person.click("text_field", "Password")
            person.type("hunter2!")
            person.click("item", "Banana")
            person.click("check_box", across=0.05)
            person.click("menu_item", "File")
            person.click("menu_item", "Print")
            person.click("button", "Save")
            eventually(lambda: form["events"] == ["Print", "Save"])
            person.look()
        by_hand = form.tell("state")
    text = person.script.text("flow", "form", [])
    assert "hunter2" not in text
    for mode in ("judge", "no-judge"):
        with Fixture(desktop, ["form_tk.py"]) as fresh:
            xserver.window(fresh.pid)
            (tmp_path / "flow.yaml").write_text(person.script.text("flow", "Order form", []))
            command, env = [DESKHAND, "run", "flow.yaml", "--mode", mode], {"PASSWORD": "hunter2!"}
            done = subprocess.run(command, env=desktop.env | env, cwd=tmp_path, capture_output=True)
            assert done.returncode == 0, (done.stdout + done.stderr).decode() + text
            assert fresh.tell("state") | {"focus": ""} == by_hand | {"focus": ""}


def test_nothing_is_absent_from_a_page_whose_slim_thumb_shows_that_it_goes_on(
    desktop, agents, tmp_path
):
    page = tmp_path / "orders.html"
    page.write_text("<body style='line-height:200px'>" + "<p>Order placed" * 9 + "<p>Card declined")
    command = page_command(page.as_uri(), "--window-size=460,360", accessible=False)
    with Fixture(desktop, command) as browser:
        app = Stepping(agents("--input", "takeover"))
        app.open(browser.pid, "Order placed", seen=True)
        asked = app.call("ask", claims=['"Card declined" is not shown'])
        assert asked["answers"][0]["answer"] == "unsure"
