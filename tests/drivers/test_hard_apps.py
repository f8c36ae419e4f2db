"""Apps that break other readers: huge, frozen, restarted, tangled, or with no tree at all."""

import asyncio
import re
import signal
from types import SimpleNamespace

import psutil
import pytest
from support import documents
from support.agent import Driven, Stepping, connect
from support.apps import APPS, SYSTEM_PYTHON, Fixture, form_command, running
from support.waiting import eventually

from deskhand.engine import Session
from deskhand.headless.desktop import PrivateDesktop
from deskhand.headless.programs import accessible_command


@pytest.mark.parametrize("form_env", [{"FORM_ROWS": "5000"}])
def test_a_huge_list_gives_the_rows_in_view_and_counts_the_rest(app, form):
    assert re.search(r"showing 1-[4-6] of 5000 items", app.last.line("(list|table) Fruit"))
    reply = app.do("scroll", "(list|table) Fruit", direction="down", pages=20)
    first = int(re.search(r"showing (\d+)-", reply.line("(list|table) Fruit"))[1])
    assert first > 20
    assert 3 < len(reply.lines("list item")) < 8
    app.click(f"list item Fruit {first + 2}")
    assert form["fruit"] == f"Fruit {first + 2}"


def test_a_huge_web_table_gives_the_rows_in_view(desktop, agent):
    with documents.page(desktop, documents.table_html(3000)) as page:
        app = Driven(agent, page.pid, "table .* of 3001 items")
        assert app.last.lines(r"row Item 1 \| 7 \| Note on item 1 \| Edit")
        assert len(app.last.text) < 4000
        reply = app.do("scroll", "table", direction="down", pages=3)
        assert not reply.lines("row Item 1")
        assert len(reply.lines("row Item")) > 10


def test_a_frozen_app_is_reported_holds_up_nothing_and_recovers(app, form, agent, odd):
    form.process.signal(signal.SIGSTOP)
    stuck = agent.start("click", **app.arguments("button Save", {}))
    assert odd.click("button Add").effect == "confirmed"
    assert f"[not responding, pid={form.pid}" in agent.call("list_apps").text
    assert "is not responding" in stuck.result().text
    form.process.signal(signal.SIGCONT)
    assert f"[running, pid={form.pid}" in agent.call("list_apps").text
    app.click("button Save")
    assert form["events"] == ["Save"]


def test_an_app_that_froze_before_it_was_first_seen_recovers(desktop, agent, oddities, xserver):
    xserver.window(oddities.pid)
    oddities.process.signal(signal.SIGSTOP)
    assert "is not responding" in agent.fails("get_app_state", app=oddities.pid)
    oddities.process.signal(signal.SIGCONT)
    assert agent.call("get_app_state", app="oddities").lines("button Add")


def test_an_app_that_missed_a_roll_call_keeps_its_tree_with_no_new_one(desktop, oddities, odd):
    async def read_twice():
        session = await Session.open(desktop.env)
        try:
            oddities.process.signal(signal.SIGSTOP)
            (app,) = [
                entry.app for entry in await session.running_apps() if entry.app.pid == oddities.pid
            ]
            oddities.process.signal(signal.SIGCONT)
            return [(await session.snapshot(app)).has_no_tree for _ in range(2)]
        finally:
            await session.close()

    assert asyncio.run(read_twice()) == [False, False]


def test_an_app_that_restarts_is_read_again_and_its_old_ids_are_dead(desktop, agent):
    with Fixture(desktop, ["oddities.py"]):
        add = Driven(agent, "oddities", "button Add").last.id("button Add")
    with Fixture(desktop, ["oddities.py"]) as again:
        app = Driven(agent, "oddities", "button Add")
        assert "Read the state first" in app.fails("click", element_index=add)
        app.click("button Add")
        assert again["presses"] == ["Add"]


@pytest.mark.parametrize("part", ["at-spi-bus-launcher", "at-spi2-registryd"])
@pytest.mark.desktop
def test_the_accessibility_bus_may_restart(part):
    with PrivateDesktop() as desktop, connect(desktop.env, "--tools", "indexed") as agent:
        with Fixture(desktop, ["oddities.py"]) as first:
            Driven(agent, first.pid, "button Add")
            family = psutil.Process(first.pid).parent().children(recursive=True)
            (victim,) = (process for process in family if process.name() == part)
        victim.terminate()
        eventually(lambda: not victim.is_running())
        eventually(lambda: not agent.attempt("list_apps").is_error)
        with Fixture(desktop, form_command("gtk3")) as form:
            assert Driven(agent, form.pid, "button Save").click("button Save").effect == "confirmed"


@pytest.mark.parametrize(("shape", "is_cut"), [("cycle", False), ("deep", True), ("wide", True)])
def test_a_tangled_tree_is_bounded(desktop, agent, shape, is_cut):
    with running(desktop, SYSTEM_PYTHON, str(APPS / "tangle.py"), shape) as process:
        reply = Driven(agent, process.pid, "standard window part 1").state(max_tree_depth=500)
        assert ("too large or too deep" in reply.text) == is_cut
        assert len(reply.lines("(text|container) part 3")) == 1
        assert process.wait(0) is None


def test_an_app_with_no_tree_gets_a_screenshot_coordinates_keys_and_advice(desktop, agent):
    html = """<body style="margin: 0; background: lime"><input style="width: 200px; height: 90px">
        <script>state = () => ({text: document.querySelector("input").value})</script>"""
    with documents.page(desktop, html, "--window-size=400,300", accessible=False) as page:
        page.tell("state")
        app = Driven(agent, page.pid, "standard window")
        eventually(lambda: app.state().png and app.last.image.getpixel((300, 200)) == (0, 255, 0))
        assert "--force-renderer-accessibility" in app.last.text
        assert app.do("click", x=100, y=50).effect == "unconfirmed"
        app.do("type_text", text="Grüße 世界")
        eventually(lambda: page["text"] == "Grüße 世界")


def test_a_window_that_is_not_on_the_bus_takes_real_input(desktop, agent):
    with Fixture(desktop, ["oddities.py"], NO_AT_BRIDGE="1") as bare:
        app = Driven(agent, bare.pid, "standard window Oddities")
        assert "no accessibility tree" in app.last.text
        assert app.do("click", x=40, y=25).route == "foreground"
        assert bare["points"] == [[40, 25, 1]]


@pytest.mark.parametrize("version", ["3", "4"])
def test_only_the_page_in_front_is_read(desktop, agent, version):
    with running(desktop, SYSTEM_PYTHON, str(APPS / "pages.py"), version) as process:
        app = Driven(agent, process.pid, "button In General")
        for tab in ("Advanced", "General"):
            app.click(f"(tab|radio button) .*Notebook {tab}")
            app.click(f"(tab|radio button) .*Stack {tab}")
            reply = app.state()
            assert [line.split()[-1] for _, line in reply.lines("button (In|On)")] == [tab, tab]
            assert not reply.lines("text (Notebook|Stack)")


def test_a_preference_row_has_its_title_as_its_name_and_its_choice_as_its_value(desktop, agent):
    with running(desktop, "gnome-calculator") as process:
        app = Driven(agent, process.pid, "button Primary menu")
        app.click("button Primary menu")
        app.click("menu item Preferences")
        app.wait_for("combo box .*Word size.* Value: 64-bit")
        assert app.set("combo box .*Word size", "32-bit").effect == "confirmed"
        app.click("button Close")
        agent.attempt("press_key", app=app.app, key="ctrl+q")
        assert process.wait(30) == 0
    assert "word-size=32" in (desktop.folder / "config/glib-2.0/settings/keyfile").read_text()


def test_objects_may_expire_while_a_read_waits_for_its_answers(desktop, oddities, odd):
    async def read_while_forgetting():
        session = await Session.open(desktop.env)
        try:
            live = await session.live_app(await session.find_app(str(oddities.pid)))
            access, windows = live._observer.access, await live.windows()
            first, ask = await access.read(windows), access.connection.ask

            async def ask_and_expire(calls):
                answers = await ask(calls)
                for call in (call for call in calls if call.member == "GetExtents"):
                    where = {"sender": call.destination, "path": call.path}
                    access.note(SimpleNamespace(**where, body=["defunct"]))
                return answers

            access.connection.ask = ask_and_expire
            return first, await access.read(windows)
        finally:
            await session.close()

    first, second = asyncio.run(read_while_forgetting())
    assert [node.role for node in second.walk()] == [node.role for node in first.walk()]


def test_a_qt_tree_keeps_its_ids_beside_an_empty_table(desktop, agent, xserver):
    with running(desktop, SYSTEM_PYTHON, str(APPS / "views_qt.py")) as process:
        app = Driven(agent, process.pid, "cell Desktop")
        cells = app.last.lines("cell")
        assert app.click("button Nothing").effect == "unconfirmed"
        assert app.last.lines("cell") == cells
        assert app.click("cell Disk").effect == "confirmed"
        (title,) = xserver.display.properties(xserver.window(process.pid), "_NET_WM_NAME")
        assert title.decode() == "Disk — Atlas"


def test_a_qt_windows_title_has_the_name_that_its_title_bar_adds(desktop, agents):
    with running(desktop, SYSTEM_PYTHON, str(APPS / "views_qt.py")) as process:
        app = Stepping(agents("--tools", "steps,indexed"))
        app.open(process.pid, "Desktop")
        app.step(click="Disk")
        app.step(expect='The window title is "Disk — Atlas"')
        denial = 'The window title does not contain "Atlas"'
        assert app.attempt(expect=denial)["status"] == "fail"


def test_text_goes_to_the_address_bar_while_the_page_remembers_its_focus(desktop, agent, tmp_path):
    (page := tmp_path / "page.html").write_text("<button autofocus>Stay</button><input title=Note>")
    (other := tmp_path / "other.html").write_text("<h1>Arrived</h1>")
    command = ["chromium", f"--user-data-dir={tmp_path}/profile", page.as_uri()]
    command.append("--host-resolver-rules=MAP * ~NOTFOUND")
    with running(desktop, *accessible_command(command, desktop.env, private=True)) as browser:
        app = Driven(agent, browser.pid, "button Stay")
        app.click("button Stay")
        app.do("press_key", key="ctrl+l")
        app.do("type_text", text=f"{other.as_uri()}\n")
        app.wait_for("heading Arrived")
        app.do("press_key", key="alt+Left")
        app.wait_for("text field Note")
        app.click("text field Note")
        assert app.do("type_text", text="back").lines("text field Note Value: back")


def test_the_pointer_does_not_go_through_a_dialog_of_the_same_app(desktop, agent):
    with Fixture(desktop, ["palette.py"]) as fixture:
        app = Driven(agent, fixture.pid, "button Colour")
        refusal = app.fails("click", "button Paint", click_method="global")
        assert 'covered by the window "Palette"' in refusal
        assert fixture["presses"] == []
