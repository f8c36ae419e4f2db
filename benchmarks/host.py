"""Times shell commands from start to exit, through a warm host and without one.

    .venv/bin/python benchmarks/host.py [--runs N]

It needs what scripts/test installs. The app is the tests' GTK 3 form, on a private desktop.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from deskhand.headless.desktop import PrivateDesktop

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.agent import DESKHAND
from support.apps import Fixture, form_command
from support.waiting import eventually


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=15)
    runs = parser.parse_args().runs
    commands = {
        "snapshot APP": ["snapshot", "form"],
        "list-apps": ["list-apps"],
        "snapshot APP --read-only": ["snapshot", "form", "--read-only"],
        "call get_app_state": ["call", "get_app_state", "--args", json.dumps({"app": "form"})],
    }
    with PrivateDesktop() as desktop, Fixture(desktop, form_command("gtk3")):

        def run(*words: str, check: bool = True) -> bytes:
            argv = [DESKHAND, *words]
            return subprocess.run(argv, env=desktop.env, capture_output=True, check=check).stdout

        def median_ms(words: list[str]) -> float:
            times = []
            for _ in range(runs + 1):
                began = time.perf_counter()
                run(*words)
                times.append((time.perf_counter() - began) * 1000)
            return statistics.median(times[1:])

        eventually(lambda: b"Review" in run("snapshot", "form", check=False))
        alone = {name: median_ms(words) for name, words in commands.items()}
        run("host", "start")
        hosted = {name: median_ms(words) for name, words in commands.items()}
        run("host", "stop")
    print("| Command | With a host | Without | Ratio |\n|---|---|---|---|")
    for name, ms in hosted.items():
        print(f"| `{name}` | {ms:.0f} ms | {alone[name]:.0f} ms | {ms / alone[name]:.2f} |")


if __name__ == "__main__":
    main()
