import asyncio
import subprocess
import sys

import psutil
import pytest
from apps import stock
from support import documents
from support.apps import APPS, SYSTEM_PYTHON
from support.browser import need_chromium
from support.memory import start_form
from support.waiting import eventually, is_alive

import deskhand
from deskhand.drivers.bare import BareAccess
from deskhand.drivers.linux.atspi.bus import AtspiBus


def test_the_public_names():
    assert deskhand.__all__ == [
        "App",
        "DeskhandError",
        "Desktop",
        "Element",
        "StepFailed",
        "StepRecord",
    ]
    assert all(getattr(deskhand, name) for name in deskhand.__all__)


def test_importing_the_package_or_its_plugin_loads_no_engine():
    code = "import sys, deskhand.pytest_plugin; print([m for m in sys.modules if 'deskhand.' in m])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert sorted(eval(loaded)) == ["deskhand.errors", "deskhand.files", "deskhand.pytest_plugin"]


def test_a_failed_step_has_a_line_for_each_thing_that_it_says(memory):
    start_form(memory, "Draft — Pad")
    with deskhand.Desktop(timeout=0) as desktop, pytest.raises(deskhand.StepFailed) as caught:
        desktop.open("Pad").click("the Preview button")
    _, miss, *_, guesses = str(caught.value).split("\n  ")
    assert ('in "Draft — Pad"' in miss, guesses[:8]) == (True, "closest:")


@pytest.mark.desktop
def test_mousepad(tmp_path):
    with deskhand.Desktop(headless=True) as desktop:
        app = desktop.launch(["mousepad"])
        app.fill("the text area", "hello")
        app.menu("Search > Find and Replace")
        app.expect("The Match case box is unchecked")
        assert app.find("the main text area").value == "hello"
        assert app.ask("The Match case box is checked") is False
        assert app.screenshot(tmp_path / "shot.png") == (tmp_path / "shot.png").read_bytes()
        desktop.timeout = 0
        with pytest.raises(
            deskhand.StepFailed, match=r'(?s)is checked.*fail.*"Match case" #\d+ is off'
        ):
            app.expect("The Match case box is checked")
        with pytest.raises(AssertionError, match=r"(?s)inconclusive.*no matching element"):
            app.click("the Place button")
        mousepad = psutil.Process(app.pid)
    assert not is_alive(mousepad)
    with pytest.raises(deskhand.DeskhandError, match="has been closed"):
        app.click("Close")


@pytest.mark.desktop
def test_a_launched_app_has_its_own_name_though_its_window_was_listed_first(monkeypatch, tmp_path):
    apps, access, opened = AtspiBus.apps, AtspiBus.access, set()

    async def only_those_opened(bus, **options):
        return [app for app in await apps(bus, **options) if app.pid in opened]

    async def opening(bus, app):
        if not isinstance(found := await access(bus, app), BareAccess):
            opened.add(app.pid)
        return found

    monkeypatch.setattr(AtspiBus, "apps", only_those_opened)
    monkeypatch.setattr(AtspiBus, "access", opening)
    with deskhand.Desktop(headless=True) as desktop:
        app = desktop.launch([SYSTEM_PYTHON, APPS / "shop.py", tmp_path / "witness"])
        assert app.name == "shop"


@pytest.mark.desktop
@pytest.mark.parametrize("toolkit", ["gtk3", "qt", "chromium"])
def test_a_table_is_read_whole_as_data(toolkit, tmp_path):
    command = [SYSTEM_PYTHON, APPS / "stock.py", toolkit]
    if toolkit == "chromium":
        need_chromium()
        lines = ["<th>".join(("<tr>", *stock.HEADERS))]
        lines += ["<td>".join(("<tr>", *row)) for row in stock.ROWS]
        (page := tmp_path / "stock.html").write_text(f"<table border=1>{''.join(lines)}</table>")
        command = ["chromium", "--no-first-run", f"--app={page.as_uri()}"]
    with deskhand.Desktop(headless=True) as desktop:
        app = desktop.launch(command)
        assert app.table("the table") == [
            dict(zip(stock.HEADERS, r, strict=True)) for r in stock.ROWS
        ]
        found = app.find_all("table_cell[name=/^Part .*9$/]")
        assert [cell.name for cell in found] == [f"Part {n}" for n in range(9, 300, 10)]
        *_, width, height = app.find("the table").bounds
        assert min(width, height) > 100


def test_a_spreadsheet_is_a_table_under_its_first_row(desktop, tmp_path):
    rows = [[f"Part {number}", number or ""] for number in range(120)]
    file = documents.spreadsheet(tmp_path / "stock.fods", [["", ""], ["Item", "Count"], *rows])
    with documents.office(desktop, file), deskhand.Desktop(env=desktop.env) as attached:
        eventually(lambda: any("soffice" in name for name, _ in attached.apps()))
        table = attached.open("soffice").table("the sheet")
    assert table == [{"Item": item, "Count": str(count)} for item, count in rows]


def test_it_works_on_a_given_desktop_and_inside_an_event_loop(desktop, oddities, odd):
    async def main():
        with deskhand.Desktop(env=desktop.env) as attached:
            attached.open(oddities.pid).click("Add")
            with pytest.raises(deskhand.DeskhandError, match="exited with status 3"):
                attached.launch(["sh", "-c", "exit 3"])
            return psutil.Process(attached.launch(["mousepad", "--disable-server"]).pid)

    assert not is_alive(asyncio.run(main()))
    assert oddities["presses"] == ["Add"]
