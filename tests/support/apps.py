"""The test apps, started on a private desktop and asked directly what state they are in."""

import contextlib
import json
import os
import sys
from pathlib import Path

import psutil

from support.browser import need_chromium

APPS = Path(__file__).parent.parent / "apps"
# Debian's GTK and Qt bindings do not import in a virtual environment. On Windows that
# environment's Python is a launcher, whose pid is not the app's.
SYSTEM_PYTHON = "/usr/bin/python3" if sys.platform == "linux" else sys._base_executable
COMMAND = "cmd" if sys.platform == "darwin" else "ctrl"
TOOLKITS = ("gtk3", "gtk4", "qt", "chromium")
MORE_TOOLKITS = ("qt6", "firefox", "swing")
_QT = os.environ.get("DESKHAND_TEST_QT", "5")
"""The version of the toolkit `qt`. Debian 13's Qt 5 has no tree on Wayland."""
"""These have the form for the conformance suite alone."""


def form_command(toolkit, rows=40):
    page = f"{(APPS / 'form.html').as_uri()}#{rows}"
    return {
        "gtk3": ["form_gtk.py", "3"],
        "gtk4": ["form_gtk.py", "4"],
        "qt": ["form_qt.py", _QT],
        "qt6": ["form_qt.py", "6"],
        "swing": ["form_swing.py"],
        "tk": ["form_tk.py"],
        "chromium": page_command(page, "--window-size=460,520"),
        "firefox": ["form_firefox.py", page],
    }[toolkit]


def editor_command(toolkit):
    if toolkit == "chromium":
        return page_command((APPS / "editor.html").as_uri(), "--window-size=460,360")
    if toolkit.startswith("qt"):
        return ["editor_qt.py", *form_command(toolkit)[1:]]
    return ["editor_gtk.py", toolkit[-1]]


def page_command(url, *flags, accessible=True):
    return ["form_chromium.py", url, *flags, *["--force-renderer-accessibility"] * accessible]


class Fixture:
    """An app from tests/apps. Each command is answered with the app's own account of itself."""

    def __init__(self, desktop, command, **env):
        if command[0] == "form_chromium.py":
            need_chromium()
        commands, self._commands = os.pipe()
        answers, reply = os.pipe()
        self._answers = open(answers)  # noqa: SIM115 - closed by stop()
        argv = [SYSTEM_PYTHON, str(APPS / command[0]), *command[1:]]
        with open(desktop.folder / "log", "ab") as log:
            self.process = desktop.launch(argv, env=env, files=(commands, reply, log.fileno()))
        os.close(commands)
        os.close(reply)
        self.pid = self.process.pid
        self.system = psutil.Process(self.pid)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        stop(self.process)
        os.close(self._commands)
        self._answers.close()

    def tell(self, *words):
        os.write(self._commands, " ".join(words).encode() + b"\n")
        return json.loads(self._answers.readline())

    def __getitem__(self, name):
        return self.tell("state")[name]


def stop(process):
    """End a program that a test started, and all that it started."""
    if process.wait(0) is None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            for member in (*parent.children(recursive=True), parent):
                with contextlib.suppress(psutil.Error):
                    member.kill()
    process.wait()


@contextlib.contextmanager
def running(desktop, *argv, **options):
    if argv[0] == "chromium":
        need_chromium()
    process = desktop.launch(argv, **options)
    try:
        yield process
    finally:
        stop(process)


def service(desktop, name):
    """One of a private desktop's own processes, such as its window manager."""
    members = psutil.Process(desktop._supervisor._supervisor.pid).children()
    return next(member for member in members if member.name() == name)


@contextlib.contextmanager
def stopped(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()
