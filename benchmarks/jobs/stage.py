"""Where a job happens: a private desktop, a folder and real apps, all seen without Deskhand."""

import configparser
import contextlib
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import psutil
from support import documents
from support.apps import running
from support.waiting import eventually

from deskhand.headless.desktop import PrivateDesktop
from deskhand.headless.processes import Process
from deskhand.headless.programs import accessible_command

Check = tuple[Callable[[], object], object]
"""A function that looks at a job's outcome, and what it must give."""
START_SECONDS, CHECK_SECONDS = 120, 15
SCREEN = (1600, 1000)
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_MOZILLA = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mailnews.start_page.enabled": False,
}


class Stage(contextlib.ExitStack):
    def __init__(self, desktop: PrivateDesktop) -> None:
        super().__init__()
        self.desktop = desktop
        self.folder = desktop.folder / "home"
        self.folder.mkdir()
        desktop.env |= {"HOME": str(self.folder), "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
        self.posts: list[dict[str, str]] = []
        """What the pages have sent to their server."""
        self.answers: list[str] = []
        """What the job's calls other than steps have been told, or what its script has printed."""

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def files(self) -> dict[str, str | None]:
        """Each visible file's text, and None for a folder."""
        found = {str(path.relative_to(self.folder)): path for path in self.folder.rglob("*")}
        return {
            name: None if path.is_dir() else path.read_text()
            for name, path in found.items()
            if not name.startswith(".")
        }

    def clipboard(self) -> str:
        return self._output("xclip", "-out", "-selection", "clipboard")

    def settings(self, group: str) -> dict[str, str]:
        """A group of GSettings, which the private desktop keeps in a file."""
        keyfile = configparser.ConfigParser()
        keyfile.read(Path(self.desktop.env["XDG_CONFIG_HOME"], "glib-2.0/settings/keyfile"))
        return dict(keyfile[group]) if group in keyfile else {}

    def has_settings(self, group: str, wanted: dict[str, str]) -> Check:
        return lambda: {key: self.settings(group).get(key) for key in wanted}, wanted

    def start(self, *argv: str | Path, title: str) -> None:
        process = self.enter_context(running(self.desktop, *map(str, argv), cwd=self.folder))
        self._wait_for(process, title)

    def office(self, argument: str | Path) -> None:
        self._wait_for(self.enter_context(documents.office(self.desktop, argument)), "LibreOffice")

    def gimp(self, picture: Path) -> None:
        # GIMP 3 greets whoever has not yet used its version.
        version = self._output("gimp", "--version").split()[-1]
        (settings := Path(self.desktop.env["XDG_CONFIG_HOME"], "GIMP/3.0")).mkdir(parents=True)
        (settings / "gimprc").write_text(
            f'(config-version "{version}")\n(show-welcome-dialog no)\n'
        )
        self.start("gimp", "--no-splash", picture, title=picture.stem)

    def site(self, page: str) -> str:
        """Serve the pages on loopback, and give the address of one."""
        handler = partial(Site, self.posts, directory=Path(__file__).with_name("pages"))
        server = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{page}"

    def browser(self, page: str, *flags: str, tree: bool = True) -> None:
        command = ["chromium", "--disable-gpu", OFFLINE, *flags, self.site(page)]
        command = accessible_command(command, self.desktop.env, private=True)
        if not tree:
            command = [word for word in command if "force-renderer-accessibility" not in word]
            command.append("--disable-renderer-accessibility")
        self.start(*command, title="^[A-Z][a-z ]+ - Chromium")

    def mozilla(
        self, program: str, *arguments: str, title: str, prefs: dict[str, object] | None = None
    ) -> Path:
        """Start Firefox or Thunderbird offline and past its welcome, and give its profile."""
        (profile := self.folder / ".profile").mkdir()
        prefs = _MOZILLA | (prefs or {})
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in prefs.items())
        (profile / "user.js").write_text("".join(lines))
        self.start(program, "--no-remote", "--profile", profile, *arguments, title=title)
        return profile

    def windows(self) -> dict[str, tuple[int, ...]]:
        """By title, the size of each window in view, and where its content begins."""
        found = {}
        for line in self._output("wmctrl", "-l").splitlines():
            handle, _, _, title = line.split(maxsplit=3)
            facts = self._output("xwininfo", "-id", handle)
            numbers = re.findall(r"(?:Absolute upper-left [XY]|Width|Height): +(-?\d+)", facts)
            found[title] = tuple(map(int, numbers))
        return found

    def has_window(self, title: str) -> bool:
        return bool(self._output("xdotool", "search", "--onlyvisible", "--name", title))

    def _wait_for(self, process: Process, title: str) -> None:
        eventually(lambda: self.has_window(title), START_SECONDS, pause=0.2)
        eventually(lambda: is_idle(psutil.Process(process.pid)), START_SECONDS)

    def _output(self, *argv: str) -> str:
        done = subprocess.run(argv, env=self.desktop.env, capture_output=True, timeout=30)
        return done.stdout.decode()


class Site(SimpleHTTPRequestHandler):
    def __init__(self, posts: list[dict[str, str]], *arguments: Any, **options: Any) -> None:
        self.posts = posts
        super().__init__(*arguments, **options)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.posts.append(dict(parse_qsl(body.decode())))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>Sent</title><h1>Thank you</h1>")

    def log_message(self, *_: object) -> None:
        """The table is the only output."""


def is_met(check: Check) -> bool:
    """Whether a job's outcome is as wanted. Chromium writes its settings ten seconds late."""
    outcome, wanted = check
    deadline = time.monotonic() + CHECK_SECONDS
    while (found := outcome()) != wanted and time.monotonic() < deadline:
        time.sleep(0.05)
    if found != wanted:
        print(f"  wanted {wanted!r}\n  found  {found!r}", file=sys.stderr)
    return found == wanted


def is_idle(process: psutil.Process) -> bool:
    """Whether an app and its children leave the processor alone for a third of a second."""
    processes = [process, *process.children(recursive=True)]
    for _ in range(10):
        for member in processes:
            with contextlib.suppress(psutil.Error):
                if member.status() in {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}:
                    return False
        time.sleep(0.03)
    return True


def query(database: Path, sql: str) -> list[tuple[Any, ...]]:
    """The rows of a query, or none. An app keeps its database locked, so a copy is read."""
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(sqlite3.Error, OSError):
        for part in database.parent.glob(f"{database.name}*"):
            shutil.copy(part, folder)
        with contextlib.closing(sqlite3.connect(Path(folder, database.name))) as copy:
            return copy.execute(sql).fetchall()
    return []
