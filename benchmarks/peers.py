"""Deskhand against cua-driver and xa11y, on one private desktop and in one run.

    .venv/bin/python benchmarks/peers.py [--rounds N] [--steps N] [WINDOW...]

It needs what scripts/test installs, and Debian's gtk-3-examples. It installs the peers from PyPI
into .tools/peers. Each reader gets a freshly started app, so that none warms the tree for another.
"""

import argparse
import contextlib
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support import documents  # noqa: E402
from support.agent import Agent, Driven, Stepping, connect  # noqa: E402
from support.apps import Fixture, form_command, running  # noqa: E402
from support.waiting import eventually  # noqa: E402
from support.xserver import XServer  # noqa: E402

from deskhand.headless.desktop import PrivateDesktop  # noqa: E402

PEERS = ROOT / ".tools/peers"
CUA_ENV = {
    "CUA_DRIVER_RS_TELEMETRY_ENABLED": "0",
    "CUA_TELEMETRY_ENABLED": "0",
    "CUA_DRIVER_RS_UPDATE_CHECK": "0",
}
XA11Y_SECONDS = 20
XA11Y_READ = """import sys, time, xa11y
app = xa11y.App.by_pid(int(sys.argv[1])); began = time.perf_counter(); text = app.dump()
print(time.perf_counter() - began)"""
FURTHER_READS, READ_PAUSE = 5, 0.35
PARAGRAPH = "The committee met on a wet morning to weigh the harbour plan once more. " * 4
T = TypeVar("T")
Start = Callable[[PrivateDesktop], contextlib.AbstractContextManager[object]]
Figures = dict[str, list[float]]


def writer(desktop: PrivateDesktop) -> Any:
    file = documents.text_document(desktop.folder / f"{time.time_ns()}.fodt", [PARAGRAPH] * 60)
    return documents.office(desktop, file)


def calc(desktop: PrivateDesktop) -> Any:
    rows = [[f"Item {n}", n, n * 7 % 100] for n in range(1, 21)]
    file = documents.spreadsheet(desktop.folder / f"{time.time_ns()}.fods", rows)
    return documents.office(desktop, file)


def table(rows: int) -> Start:
    return lambda d: documents.page(d, documents.table_html(rows), "--window-size=1200,950")


def table_in_firefox(desktop: PrivateDesktop) -> Any:
    (page := desktop.folder / "table.html").write_text(
        f"<!doctype html><title>Page</title>{documents.table_html(300)}"
    )
    return Fixture(desktop, ["form_firefox.py", page.as_uri()])


class Patterns(NamedTuple):
    """Patterns for an element's line, as each reader lists it."""

    deskhand: str
    cua: str


class Window(NamedTuple):
    """A window to measure: how to start it, and the control to click and the field to fill."""

    start: Start
    title: str
    control: Patterns
    field: Patterns


OFFICE = (Patterns("button Bold", r'toggle button "Bold"'), Patterns("text field", r'text "'))
WEB = (
    Patterns("check box Archived", r'check box "Archived"'),
    Patterns("text field Filter", r'entry "Filter'),
)
FORM = (
    Patterns("check box Subscribe", r'check box "Subscribe"'),
    Patterns("text field Name", r'text "'),
)
WINDOWS = {
    "widget-factory": Window(
        lambda desktop: running(desktop, "gtk3-widget-factory"),
        "widget-factory",
        Patterns("check box checkbutton", r'check box "checkbutton"'),
        Patterns("text field Value: comboboxentry|text field", r'text "comboboxentry"|text "'),
    ),
    "writer": Window(writer, "LibreOffice Writer", *OFFICE),
    "calc": Window(calc, "LibreOffice Calc", *OFFICE),
    "table-300": Window(table(300), "Page", *WEB),
    "table-3000": Window(table(3000), "Page", *WEB),
    "firefox-300": Window(table_in_firefox, "Page", *WEB),
    "qt6-form": Window(lambda desktop: Fixture(desktop, form_command("qt6")), "Order form", *FORM),
    # It is quick, for a check that this script works, and is measured only when it is named.
    "form": Window(lambda desktop: Fixture(desktop, form_command("gtk3")), "Order form", *FORM),
}


class Deskhand:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def read(self, pid: int, window: int) -> str:
        self.last = self.agent.call("get_app_state", app=str(pid))
        assert self.last.png
        return str(self.last.text)

    def act(self, pid: int, window: int, tool: str, patterns: Patterns, **arguments: str) -> bool:
        index = self.last.id(patterns.deskhand)
        self.last = self.agent.call(tool, app=str(pid), element_index=index, **arguments)
        return bool(self.last.effect == "confirmed")


class Cua:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def read(self, pid: int, window: int) -> str:
        self.last = self.agent.attempt("get_window_state", pid=pid, window_id=window)
        return str(self.last.text)

    def act(self, pid: int, window: int, tool: str, patterns: Patterns, **arguments: str) -> bool:
        row = re.search(rf"\[(\d+)\] (?:{patterns.cua})", self.last.text)
        snapshot = re.search(r"snapshot_id=(\w+)", self.last.text)
        if not (row and snapshot):
            return False
        token = f"{snapshot[1]}:{row[1]}"
        reply = self.agent.attempt(tool, pid=pid, element_token=token, **arguments)
        self.read(pid, window)
        return not reply.is_error


def timed(function: Callable[..., T], *arguments: object, **options: object) -> tuple[float, T]:
    began = time.perf_counter()
    result = function(*arguments, **options)
    return (time.perf_counter() - began) * 1000, result


@contextlib.contextmanager
def opened(desktop: PrivateDesktop, server: XServer, name: str) -> Iterator[tuple[int, int]]:
    """The app's pid and window, once it has finished starting. Its tree has not been touched."""
    start, title, *_ = WINDOWS[name]

    def find() -> int | None:
        titles = {w: server.display.properties(w, "_NET_WM_NAME")[0] for w in server.stacking()}
        return next((w for w, text in titles.items() if title.encode() in text), None)

    with start(desktop):
        window = eventually(find, 90)
        (pid,) = server.display.numbers(window, "_NET_WM_PID")
        processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]

        def is_idle() -> bool:
            spent = []
            for _ in range(2):
                spent.append(sum(sum(p.cpu_times()[:2]) for p in processes if p.is_running()))
                time.sleep(1.0 if len(spent) == 1 else 0)
            return spent[1] - spent[0] < 0.25

        eventually(is_idle, 90)
        time.sleep(1)
        yield pid, window
    eventually(lambda: not find())


def measure(
    reader: Deskhand | Cua, desktop: PrivateDesktop, server: XServer, name: str, figures: Figures
) -> None:
    *_, control, field = WINDOWS[name]
    with opened(desktop, server, name) as target:
        spent, text = timed(reader.read, *target)
        figures["first read"].append(spent)
        figures["characters"].append(len(text))
        for _ in range(FURTHER_READS):
            time.sleep(READ_PAUSE)
            figures["further read"].append(timed(reader.read, *target)[0])
        for number in range(2):
            for row, tool, patterns, arguments in (
                ("click", "click", control, {}),
                ("fill", "set_value", field, {"value": f"B{number + 2}"}),
            ):
                time.sleep(READ_PAUSE)
                spent, done = timed(reader.act, *target, tool, patterns, **arguments)
                figures[row].extend([spent] if done else [])


def measure_xa11y(desktop: PrivateDesktop, server: XServer, name: str) -> str:
    with opened(desktop, server, name) as (pid, _):
        command = [str(PEERS / "bin/python"), "-c", XA11Y_READ, str(pid)]
        try:
            done = subprocess.run(
                command, env=desktop.env, capture_output=True, timeout=XA11Y_SECONDS
            )
        except subprocess.TimeoutExpired:
            return f"over {XA11Y_SECONDS * 1000:,}"
        return f"{float(done.stdout) * 1000:,.0f}" if done.returncode == 0 else "error"


def compare(
    desktop: PrivateDesktop, server: XServer, ours: Deskhand, theirs: Cua, name: str, rounds: int
) -> None:
    figures: dict[Deskhand | Cua, Figures] = {
        reader: defaultdict(list) for reader in (ours, theirs)
    }
    for _ in range(rounds):
        for reader, found in figures.items():
            measure(reader, desktop, server, name, found)
    xa11y = measure_xa11y(desktop, server, name)
    for row, values in figures[ours].items():
        one, other = (statistics.median(v) if v else None for v in (values, figures[theirs][row]))
        cells = [f"{value:,.0f}" if value else "failed" for value in (one, other)]
        cells.append(f"{other / one:.1f}" if one and other else "")
        cells.append(xa11y if row == "first read" else "")
        print(f"| {name} | {row} | {' | '.join(cells)} |", flush=True)


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


def endure(desktop: PrivateDesktop, steps: int) -> None:
    """Print the default server's memory as it does batches of ten steps, a dialog among them."""
    with connect(desktop.env) as agent, Fixture(desktop, form_command("gtk3")) as form:
        Stepping(agent).open(form.pid, "Save")
        levels, batches = [], max(steps // 10, 1)
        for number in range(1, batches + 1):
            batch = [
                {"fill": {"target": "the Name field", "value": f"N{number}"}},
                *({"click": name} for name in ("Subscribe", "the Save button", "Review")),
                {"fill": {"target": "Comment", "value": f"C{number}"}},
                {"click": "Close"},
                {"expect": f'The Name field is "N{number}"'},
                *({"click": name} for name in ("Banana", "Apple")),
                {"expect": "Apple is selected"},
            ]
            reply = agent.call("batch", steps=batch).text
            assert reply.startswith('{"status":"pass"'), reply
            if number % max(batches // 4, 1) == 0:
                levels.append(f"{megabytes(agent.pid):.0f} MB after {number * 10:,}")
        print(f"Deskhand over steps in batches: {', '.join(levels)}.")


def install_peers() -> None:
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    if not (PEERS / "bin/cua-driver").exists():
        subprocess.run([uv, "venv", "--quiet", "--clear", PEERS], check=True)
        packages = ["cua-driver==0.37.*", "xa11y==0.15.*"]
        subprocess.run([uv, "pip", "install", "--quiet", "--python", PEERS, *packages], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("windows", nargs="*", help=", ".join(WINDOWS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=5000, help="for the memory; 0 for none")
    options = parser.parse_args()
    install_peers()
    cua = ("sh", "-c", 'exec "$0" mcp --direct --no-overlay 2>/dev/null', f"{PEERS}/bin/cua-driver")
    with (
        PrivateDesktop((1600, 1000)) as desktop,
        contextlib.closing(XServer(desktop)) as server,
        connect(desktop.env, "--tools", "indexed") as ours,
        connect(desktop.env | CUA_ENV, command=cua) as theirs,
    ):
        readers = Deskhand(ours), Cua(theirs)
        with Fixture(desktop, form_command("gtk3")) as form:
            Driven(ours, form.pid, "button Save")
            readers[1].read(form.pid, server.window(form.pid))
        print("| Window | Measure | Deskhand | cua-driver | Ratio | xa11y |")
        print("|---|---|--:|--:|--:|--:|")
        for name in options.windows or [name for name in WINDOWS if name != "form"]:
            compare(desktop, server, *readers, name, options.rounds)
        sizes = megabytes(ours.pid), megabytes(theirs.pid)
        print("\nResident memory: Deskhand {:.0f} MB, cua-driver {:.0f} MB.".format(*sizes))
        if options.steps:
            endure(desktop, options.steps)


if __name__ == "__main__":
    main()
