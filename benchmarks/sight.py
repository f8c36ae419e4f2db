"""How fast sight is and how much memory it takes, beside RapidOCR as it comes.

    .venv/bin/python benchmarks/sight.py [--looks N] [--rounds N]

The window is a 1280x800 form in Tk, which has no tree. It needs what scripts/test installs.
"""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import psutil
from support.agent import Stepping, connect
from support.apps import Fixture
from support.xserver import XServer

from deskhand.headless.desktop import PrivateDesktop

_STEPS: dict[str, Callable[[int], dict[str, object]]] = {
    "click": lambda n: {"click": ["Save", "Print"][n % 2]},
    "check": lambda n: {["check", "uncheck"][n // 2 % 2]: ["Urgent", "Gift"][n % 2]},
    "fill of 8 characters": lambda n: {
        "fill": {"target": ["Name", "City"][n % 2], "value": f"Anna {n:03}"}
    },
    "claim": lambda _: {"expect": "The Notes field is empty"},
}


def seconds(act: Callable[[], object]) -> float:
    began = time.perf_counter()
    act()
    return time.perf_counter() - began


def megabytes(process: psutil.Process) -> int:
    return round(process.memory_info().rss / 2**20)


def peak_megabytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) / 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--looks", type=int, default=100, help="how many new pages are read")
    parser.add_argument("--rounds", type=int, default=12, help="how often each step is timed")
    options = parser.parse_args()
    looks = options.looks
    with (
        PrivateDesktop((1400, 900)) as desktop,
        connect(desktop.env, "--input", "takeover") as agent,
        Fixture(desktop, ["ledger_tk.py"]) as form,
    ):
        server, app = XServer(desktop), Stepping(agent)
        server.window(form.pid)
        server.close()
        form.tell("state")
        app.call("apps")
        first = seconds(partial(app.call, "open", pid=form.pid))
        words = len(app.call("text")["text"].split())
        picture = agent.call("screenshot").image
        family = psutil.Process(agent.pid).children(recursive=True)
        (worker,) = (child for child in family if "deskhand.sight.worker" in child.cmdline())
        print(f"first look, with the worker's start: {first:.2f} s for {words} words")
        for name, step in _STEPS.items():
            times = [seconds(partial(app.step, **step(n))) for n in range(options.rounds)]
            print(f"{name}: {statistics.median(times):.2f} s")
        absence = partial(app.step, expect='"Refunded" is not in view')
        print(f"first claim of absence: {seconds(absence):.2f} s")
        app.step(click="Save")
        print(f"the same after a click: {seconds(absence):.2f} s")
        sizes = []
        for page in range(1, looks + 1):
            form.tell("page", str(page))
            absence()
            sizes.append(megabytes(worker))
        print(f"the worker: {sizes[looks // 10]} MB after {looks // 10 + 1} new pages, ", end="")
        print(f"{sizes[-1]} MB after {looks}, and {peak_megabytes(worker)} MB at its peak")

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"

    def peer() -> None:
        from rapidocr import RapidOCR

        RapidOCR(params={"Global.log_level": "error"})(picture)

    theirs = seconds(peer)
    print(
        f"RapidOCR as it comes, with its start: {theirs:.2f} s, {theirs / first:.1f} times as long"
    )


if __name__ == "__main__":
    main()
