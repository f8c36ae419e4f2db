"""How much `deskhand record` slows typing, and how quick a choice from a drop-down it can follow.

.venv/bin/python benchmarks/record.py [--toolkits NAME...] [--pauses SECONDS...]
"""

import argparse
import contextlib
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.agent import DESKHAND
from support.apps import TOOLKITS, Fixture, form_command
from support.person import Person
from support.waiting import eventually
from support.xserver import XServer

from deskhand.headless.desktop import PrivateDesktop


@contextlib.contextmanager
def recording(desktop: PrivateDesktop, form: Fixture, spec: Path) -> Iterator[None]:
    argv = [DESKHAND, "record", str(form.pid), "-o", spec, "--force"]
    with subprocess.Popen(argv, env=desktop.env, stderr=subprocess.PIPE) as recorder:
        assert recorder.stderr
        recorder.stderr.readline()
        yield
        recorder.send_signal(signal.SIGINT)
        recorder.stderr.read()


def milliseconds_to_show(server: XServer, form: Fixture, keys: int) -> str:
    """The median time from a key to the app's word that the field has it, at ten keys a second."""
    times = []
    for _ in range(keys):
        before, start = form["name"], time.monotonic()
        server.person_types("a")
        eventually(lambda: form["name"] != before, pause=0)  # noqa: B023 - called at once
        times.append((time.monotonic() - start) * 1000)
        time.sleep(0.1)
    return f"{statistics.median(times):.1f}"


def measure(
    desktop: PrivateDesktop, server: XServer, form: Fixture, spec: Path, options: argparse.Namespace
) -> list[str]:
    with Person(desktop, form.pid) as person:
        name, box = (person.find(*n).bounds.centre for n in [("text_field", "Name"), ("combo",)])
        person.click("combo")
        option = person.find("item", "Small").bounds.centre
        person.press("Escape")
        person.click("text_field", "Name")
    row = [milliseconds_to_show(server, form, options.keys)]
    with recording(desktop, form, spec):
        server.run("xdotool", "mousemove", *name, "click", 1)
        row.append(milliseconds_to_show(server, form, options.keys))
    for pause in options.pauses:
        spec.unlink(missing_ok=True)
        with recording(desktop, form, spec):
            for _ in range(options.choices):
                server.run("xdotool", "mousemove", box.x + 60, box.y, "click", 1, "sleep", pause)
                server.run("xdotool", "mousemove", *option, "click", 1, "sleep", 1)
        recorded = spec.read_text().count("select:") if spec.exists() else 0
        row.append(f"{recorded}/{options.choices}")
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--toolkits", nargs="+", choices=TOOLKITS, default=TOOLKITS)
    parser.add_argument("--keys", type=int, default=40, help="how many are timed")
    parser.add_argument("--choices", type=int, default=6, help="how many after each pause")
    parser.add_argument("--pauses", type=float, nargs="+", default=[0.15, 0.3, 0.6])
    options = parser.parse_args()
    pauses = (f"After {pause} s |" for pause in options.pauses)
    print("| Toolkit | Key alone, ms | Key recorded, ms |", *pauses)
    with PrivateDesktop() as desktop, tempfile.TemporaryDirectory() as folder:
        server = XServer(desktop)
        for toolkit in options.toolkits:
            with Fixture(desktop, form_command(toolkit)) as form:
                row = measure(desktop, server, form, Path(folder, "flow.yaml"), options)
            print("|", " | ".join((toolkit, *row)), "|", flush=True)
        server.close()


if __name__ == "__main__":
    main()
