"""Opens each app of coverage_apps.yaml, and brings about its window, a menu and a dialog.

    with opened(entry) as app:
        for scene in app.scenes():
            app.grab().save(f"{entry['name']}-{scene}.png")

It is a witness apart from Deskhand: only pixels and the X server tell it when a scene is there.
It needs xdotool, x11-utils and the entry's `packages`.
"""

import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xcffib
from PIL import Image, ImageChops
from ruamel.yaml import YAML
from xcffib.xproto import ImageFormat

from deskhand.drivers.linux.x11.display import connect, raw_reply
from deskhand.headless.desktop import PrivateDesktop
from deskhand.headless.programs import accessible_command

SIZE = (1280, 800)
NOTES = """Notes for the spring meeting

The garden club meets on 14 March at 10:30 in room 208.
We ordered 36 packets of seeds and 12 bags of soil for 149.50 in all.
Please bring gloves, a small spade and something to drink.
Last year 87 people came, and we hope for 100 this time.
"""
_SLOW_TOOLKITS = ("Swing", "LibreOffice")
_START_SECONDS = 90
_STEP_SECONDS = 20
_POLL_SECONDS = 0.1
_REPLY_HEADER = 32
# A text caret, even a terminal's block, is no wider and no higher than this.
_CARET = (16, 32)
Entry = dict[str, Any]


class SceneError(Exception):
    """An app did not come to a scene."""


def catalogue() -> list[Entry]:
    return list(YAML(typ="safe").load(Path(__file__).with_name("coverage_apps.yaml")))


@contextmanager
def opened(entry: Entry) -> Iterator["App"]:
    """The entry's app, at rest on a desktop of its own and in a fresh home folder."""
    with tempfile.TemporaryDirectory(prefix="home-") as folder:
        home = Path(folder)
        (home / "notes.txt").write_text(NOTES)
        env = {
            "PATH": f"{os.environ.get('PATH', os.defpath)}:/usr/games",
            "HOME": folder,
            "SHELL": "/bin/sh",
            "LANG": "C.UTF-8",
            # Java does not look at HOME.
            "JAVA_TOOL_OPTIONS": f"-Duser.home={folder}",
        }
        with PrivateDesktop(SIZE, env, "x11") as desktop:
            server = connect(desktop.env, xcffib.Connection)
            try:
                yield App(entry, desktop, server, home)
            finally:
                server.disconnect()


class App:
    """A running app. `env` leads to its desktop; `pid` and `title` are its main window's."""

    def __init__(self, entry: Entry, desktop: PrivateDesktop, server: Any, home: Path) -> None:
        self.env = desktop.env
        self._entry = entry
        self._server = server
        self._xdotool("mousemove", SIZE[0] - 1, SIZE[1] - 1)
        desktop.launch(accessible_command(entry["command"], self.env, private=True), cwd=home)
        self._wait_for_window()
        if "first" in entry:
            self._perform(entry["first"])
            self._wait_for_window()
        self.title = self._xdotool("getwindowname", self._window)
        pid = self._xdotool("getwindowpid", self._window, check=False)
        self.pid = int(pid) if pid else None

    def grab(self) -> Image.Image:
        """A picture of the whole screen."""
        # Pillow's own grab would take the server's cookie from this process's environment.
        root = self._server.get_setup().roots[0].root
        asked = self._server.core.GetImage(ImageFormat.ZPixmap, root, 0, 0, *SIZE, 0xFFFFFFFF)
        return Image.frombytes(
            "RGB", SIZE, (raw_reply(asked) or b"")[_REPLY_HEADER:], "raw", "BGRX"
        )

    def scenes(self) -> Iterator[str]:
        """Bring about each scene in turn, and yield its name while it is on the screen."""
        yield "window"
        # Swing draws a menu inside its window, if it fits there.
        self._perform(self._entry["menu"], opens=self._entry["toolkit"] != "Swing")
        yield "menu"
        self._perform("mouseup 1 mouseup 3 key Escape")
        self._perform(self._entry["dialog"], opens=True)
        yield "dialog"

    def windows(self) -> list[list[int]]:
        """The content area of each visible window and popup as [x, y, width, height], top first."""
        managed = re.findall(r"0x[0-9a-f]+", self._run("xprop", "-root", "_NET_CLIENT_LIST"))
        found = []
        for top in _ids(self._run("xwininfo", "-root", "-children")):
            facts = self._run("xwininfo", "-id", top, "-stats", "-children", check=False)
            if "IsViewable" not in facts or "InputOnly" in facts:
                continue
            # The window manager's frame is left out.
            if framed := [child for child in _ids(facts) if child in managed]:
                facts = self._run("xwininfo", "-id", framed[0], check=False)
            pattern = r"^ +(?:Absolute upper-left [XY]|Width|Height|Border width): +(-?\d+)"
            if numbers := re.findall(pattern, facts, re.MULTILINE):
                x, y, width, height, border = map(int, numbers)
                if min(width, height) > 1 and x + width > 0 and y + height > 0:
                    found.append([x + border, y + border, width, height])
        return found

    def _wait_for_window(self) -> None:
        still = 2 if self._entry["toolkit"] in _SLOW_TOOLKITS else 1
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            if window := self._active_window():
                self._wait_for_stillness(still)
                # A splash screen may have made way for the real window meanwhile.
                if window == self._active_window():
                    self._window = window
                    return
            time.sleep(_POLL_SECONDS)
        raise SceneError(f"{self._entry['name']} shows no window.")

    def _active_window(self) -> str:
        return self._xdotool("getactivewindow", check=False)

    def _perform(self, line: str, opens: bool = False) -> None:
        """Run a line and wait out its effect. With `opens`, that must include one more window."""
        before, count = self.grab(), len(self.windows())
        self._xdotool(*(self._window if word == "WINDOW" else word for word in shlex.split(line)))
        deadline = time.monotonic() + _STEP_SECONDS
        while not _differ(before, self.grab()) or (opens and len(self.windows()) <= count):
            if time.monotonic() > deadline:
                raise SceneError(f'{self._entry["name"]} did not respond to "{line}".')
            time.sleep(_POLL_SECONDS)
        self._wait_for_stillness(0.6)

    def _wait_for_stillness(self, seconds: float) -> None:
        picture, since = self.grab(), time.monotonic()
        deadline = since + _STEP_SECONDS
        while time.monotonic() - since < seconds:
            if time.monotonic() > deadline:
                raise SceneError(f"{self._entry['name']} does not come to rest.")
            time.sleep(_POLL_SECONDS)
            if _differ(picture, now := self.grab()):
                picture, since = now, time.monotonic()

    def _xdotool(self, *words: object, check: bool = True) -> str:
        return self._run("xdotool", *map(str, words), check=check)

    def _run(self, *argv: str, check: bool = True) -> str:
        done = subprocess.run(
            argv, env=self.env, capture_output=True, errors="replace", timeout=_STEP_SECONDS
        )
        if check and done.returncode:
            raise SceneError(f"{shlex.join(argv)} failed: {done.stderr.strip()}")
        return done.stdout.strip()


def _ids(listing: str) -> list[str]:
    """The children in what xwininfo prints, top first."""
    return re.findall(r"^ +(0x[0-9a-f]+) ", listing, re.MULTILINE)


def _differ(one: Image.Image, other: Image.Image) -> bool:
    """Whether more has changed than a caret that blinks."""
    left, top, right, bottom = ImageChops.difference(one, other).getbbox() or (0, 0, 0, 0)
    return right - left > _CARET[0] or bottom - top > _CARET[1]
