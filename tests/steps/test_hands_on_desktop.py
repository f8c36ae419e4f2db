"""Strokes, held keys, file dialogs, other processes' dialogs and the clipboard, in real apps."""

import http.server
import os
import subprocess
import threading
import time
from functools import partial

import pytest
from support import documents
from support.agent import Stepping, connect
from support.apps import APPS, Fixture, form_command, running
from support.waiting import eventually


@pytest.fixture
def app(agents):
    return Stepping(agents("--tools", "steps", "--input", "takeover"))


@pytest.fixture
def rows():
    return 20


@pytest.fixture
def studio(desktop, app, rows):
    with Fixture(desktop, ["studio.py", str(rows)]) as fixture:
        app.open(fixture.pid, "Export")
        yield fixture


def xclip(desktop, *arguments, data=None):
    output = subprocess.PIPE if data is None else subprocess.DEVNULL
    command = ["xclip", "-selection", "clipboard", *arguments]
    return subprocess.run(command, input=data, env=desktop.env, stdout=output, stderr=output).stdout


def test_a_stroke_goes_through_its_points_and_a_held_key_reaches_the_app(app, studio):
    corners = [f"the canvas at {place}" for place in ("10%,10%", "10%,90%", "90%,90%")]
    app.step(drag={"source": corners[0], "via": corners[1:2], "target": corners[2]})
    stroke = studio["stroke"]
    assert (stroke[0], [30, 180] in stroke, stroke[-1]) == ([30, 20], True, [270, 180])
    app.step(click="Part 2")
    app.step(click={"target": "Part 4", "with": "ctrl"})
    app.step(click={"target": "Part 6", "with": "shift"})
    assert {4, 5, 6} <= set(studio["picked"])


def test_a_file_is_chosen_and_a_question_about_it_is_left_to_the_caller(app, studio, tmp_path):
    (old := tmp_path / "old é.txt").touch()
    (tmp_path / "old é.txt.bak").touch()
    for button, path in (("Open", old), ("Save", tmp_path / "new.txt"), ("Save", old)):
        app.step(click=f"the {button} button")
        detail = app.step(choose_file=str(path))["detail"]
    assert "unconfirmed" in detail
    assert "already exists" in detail
    assert studio["files"] == [str(old), str(tmp_path / "new.txt")]


def test_a_dialog_of_a_child_process_is_the_apps_own(app, studio):
    app.step(click="Export")
    app.step(wait="The Export options dialog is open")
    assert app.agent.call("screenshot").image.width < 300
    assert "unconfirmed" not in app.step(click="the Apply button")["detail"]
    app.step(click="Part 3")
    assert eventually(lambda: studio["plug_in"]) == 7


@pytest.mark.parametrize("rows", [5000])
def test_a_long_table_is_read_whole_and_its_far_rows_are_reached(app, studio):
    pages = [app.call("text", within="the table")]
    while "next" in pages[-1]:
        pages.append(app.call("text", within="the table", offset=pages[-1]["next"]))
    wanted = [f"Part {n}\t{'' if n % 2 else 'even'}\t{n * 3}" for n in range(1, 5001)]
    assert "".join(page["text"] for page in pages).splitlines() == ["Name\tNote\tCount", *wanted]
    for words, number in (("the last row", 5000), ("Part 4321", 4321), ("row 2,500", 2500)):
        app.step(click=words)
        assert studio["picked"] == [number]


def test_a_large_picture_on_the_clipboard_outlasts_a_paste_and_its_server(desktop):
    picture = os.urandom(3_000_000)
    xclip(desktop, "-target", "image/png", data=picture)
    with Fixture(desktop, form_command("gtk3")) as form, connect(desktop.env) as agent:
        app = Stepping(agent)
        app.open(form.pid, "Review")
        app.step(click="Notes")
        app.step(paste="é\n" * 49_000)
        assert form["notes"] == "é\n" * 49_000
    assert xclip(desktop, "-out", "-target", "image/png") == picture


def test_a_block_of_cells_is_entered_and_read_back(desktop, app, tmp_path):
    file = documents.spreadsheet(tmp_path / "parts.fods", [["Bolt long"], ["old", "old"]])
    with documents.office(desktop, file):
        eventually(lambda: not app.agent.attempt("open", app="parts.fods").is_error)
        app.step(fill={"target": "A2", "value": "Bolt\t\t3\r\nNut\t=C2*2\t4.5\r\n"})
        assert app.call("text")["text"] == "Bolt long\nBolt\t\t3\nNut\t6\t4.5"
        app.step(menu="File > Save")
        eventually(lambda: "of:=[.C2]*2" in file.read_text())
    assert "old" not in file.read_text().partition("<office:body>")[2]


def test_a_cell_that_was_just_cleared_is_not_said_to_hold_its_old_text(desktop, app, tmp_path):
    file = documents.spreadsheet(tmp_path / "parts.fods", [["Bolt", 1]])
    with documents.office(desktop, file):
        eventually(lambda: not app.agent.attempt("open", app="parts.fods").is_error)
        app.step(click="A1")
        app.step(expect=['Cell A1 is "Bolt"', "Cell B1 is 1", "Cell C3 is empty"])
        app.step(press="Delete")
        assert app.attempt(expect='Cell A1 is "Bolt"')["status"] != "pass"
        app.step(click="C3")
        app.step(expect=["Cell A1 is empty", "Cell C3 is empty"])


def test_all_of_a_document_in_writer_is_read(desktop, app, tmp_path):
    clauses = [f"Clause {number} binds both parties." for number in range(1, 201)]
    with documents.office(desktop, documents.text_document(tmp_path / "terms.fodt", clauses)):
        eventually(lambda: not app.agent.attempt("open", app="terms.fodt").is_error)
        assert app.call("text")["text"].splitlines() == clauses


def test_all_of_a_pdf_is_read_and_the_page_in_view_is_in_the_tree(desktop, app, tmp_path):
    file = documents.pdf(tmp_path / "report.pdf", [[f"Part {n}"] for n in range(1, 31)])
    with running(desktop, "evince", "--page-index=3", str(file)) as process:
        app.open(process.pid, "Part 3")
        assert app.call("text")["text"].splitlines() == [f"Part {n}" for n in range(1, 31)]


def test_a_terminals_scrollback_is_read_and_its_view_put_back(desktop, app):
    script = "seq 1 200; echo " + "w" * 300 + "; echo End; sleep 100"
    with running(
        desktop, "xfce4-terminal", "--disable-server", "-x", "sh", "-c", script
    ) as process:
        app.open(process.pid, "End")
        assert app.call("text")["text"].split() == [*map(str, range(1, 201)), "w" * 300, "End"]
        app.step(wait='The terminal contains "End"')


def test_a_form_with_no_box_of_its_own_is_read_in_firefox(desktop, app, tmp_path):
    page = tmp_path / "page.html"
    clauses = "".join(f"<p>Clause {n} has <a href='#{n}'>a link</a>, too.</p>" for n in range(80))
    page.write_text(
        "<script>var n = 0, commands = {state() {}}, state = () => ({n})</script>"
        "<form style='display: contents'><button type=button onclick='n++'>Go</button></form>"
        + clauses
    )
    with Fixture(desktop, ["form_firefox.py", page.as_uri()]) as firefox:
        firefox.tell("state")
        app.open(firefox.pid, "Clause 1")
        app.step(click="the Go button")
        assert firefox["n"] == 1
        wanted = ["Go", *(f"Clause {n} has a link, too." for n in range(80))]
        assert app.call("text")["text"].splitlines() == wanted


def test_an_emoji_that_java_would_garble_is_refused_and_can_be_pasted(desktop, app):
    with Fixture(desktop, form_command("swing")) as form:
        app.open(form.pid, "Review")
        assert "Paste the text" in app.attempt(fill={"target": "Name", "value": "🙂"})["detail"]
        app.step(click="Name")
        app.step(paste="a🙂")
        assert form["name"] == "a🙂"


def test_a_page_in_webkit_is_filled_in(desktop, app):
    with Fixture(desktop, ["web_view.py", f"{(APPS / 'form.html').as_uri()}#40"]) as form:
        app.open(form.pid, "Review")
        app.step(fill={"target": "Name", "value": "Ada"})
        app.step(click="the Save button")
        assert (form["name"], form["events"]) == ("Ada", ["Save"])


class SlowPages(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/slow":
            time.sleep(5)
        self.server.asked.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        link = "<a href=/end>Finish</a>" if self.path == "/slow" else "<a href=/slow>Onward</a>"
        self.wfile.write(link.encode())


def test_a_step_waits_for_a_page_that_chromium_is_loading(desktop, app, tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), SlowPages) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = ("--no-sandbox", "--no-first-run", "--force-renderer-accessibility")
        url = f"http://127.0.0.1:{server.server_port}/"
        with running(desktop, "chromium", *flags, f"--user-data-dir={tmp_path}", url) as process:
            app.open(process.pid, "Onward")
            app.step(click="Onward")
            app.step(click="Finish")
            eventually(lambda: "/end" in server.asked)
        server.shutdown()


def test_a_long_call_reports_its_progress(app, studio):
    told, agent = [], app.agent

    async def note(seconds, _total, _message):
        told.append(seconds)

    step = {"step": {"wait": "There is a Quit button"}}
    call = partial(agent.client.call_tool, "step", step, progress_callback=note)
    waiting = agent.portal.start_task_soon(call)
    assert eventually(lambda: told)[0] == 2
    waiting.cancel()
