"""How long hard apps keep a caller waiting, beside a small healthy one in the same run.

    .venv/bin/python benchmarks/hard_apps.py [--rows N...]

It needs what scripts/test installs.
"""

import argparse
import signal
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.agent import Agent, Driven, connect
from support.apps import Fixture, form_command

from deskhand.headless.desktop import PrivateDesktop


def seconds_to_read(agent: Agent, form: Fixture) -> float:
    began = time.perf_counter()
    agent.attempt("get_app_state", app=str(form.pid))
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[50, 5000, 50_000])
    lengths = parser.parse_args().rows
    began = time.perf_counter()
    with PrivateDesktop() as desktop:
        print(f"A private desktop is ready in {time.perf_counter() - began:.2f} s.")
        with connect(desktop.env, "--tools", "indexed") as agent:
            for toolkit in ("gtk3", "qt"):
                times = {}
                for rows in lengths:
                    with Fixture(desktop, form_command(toolkit), FORM_ROWS=str(rows)) as form:
                        Driven(agent, form.pid, "button Save")
                        form.tell("insert", "Later")
                        times[rows] = seconds_to_read(agent, form)
                first = times[lengths[0]]
                shown = (f"{n:,} rows {t:.2f} s ({t / first:.1f})" for n, t in times.items())
                print(f"{toolkit}: {', '.join(shown)}")
            with (
                Fixture(desktop, form_command("gtk3")) as frozen,
                Fixture(desktop, form_command("gtk3")) as healthy,
            ):
                for form in (frozen, healthy):
                    Driven(agent, form.pid, "button Save")
                frozen.process.signal(signal.SIGSTOP)
                waits = seconds_to_read(agent, frozen), seconds_to_read(agent, healthy)
                frozen.process.signal(signal.SIGCONT)
                print(
                    "A frozen app's error: {:.2f} s. Another app meanwhile: {:.2f} s.".format(
                        *waits
                    )
                )


if __name__ == "__main__":
    main()
