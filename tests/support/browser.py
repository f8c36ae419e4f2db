"""Headless Chromium, driven through the DevTools pipe."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from deskhand.headless.programs import is_root

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    *(["--no-sandbox"] if is_root() else []),
]
_KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowRight": 39, "ArrowDown": 40}


def put_on_path():
    """Have `chromium` mean the browser that there is. Gives what undoes that."""
    folder = tempfile.TemporaryDirectory()
    if (found := _find()) and found != shutil.which("chromium"):
        Path(folder.name, "chromium").symlink_to(found)
        os.environ["PATH"] = f"{folder.name}{os.pathsep}{os.environ['PATH']}"
    return folder.cleanup


def need_chromium():
    if not _find():
        pytest.skip(
            "no Chromium or Chrome is on the PATH, other than a snap, which has its own /tmp"
        )


def _find():
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
    for file in filter(None, map(shutil.which, names)):
        with open(file, "rb") as program:
            if not file.startswith("/snap/") and b"/snap/" not in program.read(4096):
                return file
    return None


class Browser:
    def __init__(self, profile):
        # Chromium listens on descriptor 3 and answers on 4.
        launch = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
        self._process = subprocess.Popen(
            [*launch, *_FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._ids, self._unread, self._session = itertools.count(1), b"", {}
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Log", "Network", "Runtime"):
            self.send(f"{domain}.enable")

    def close(self):
        self._process.terminate()
        self._process.communicate()

    def send(self, method, **params):
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        return self._until(lambda reply: reply.get("id") == number)["result"]

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def press(self, *keys):
        for key in keys:
            text = {"text": "\r"} if key == "Enter" else {}
            for kind in ("keyDown", "keyUp"):
                code = {"key": key, "windowsVirtualKeyCode": _KEY_CODES[key]}
                self.send("Input.dispatchKeyEvent", type=kind, **code, **text)

    def type(self, text):
        self.send("Input.insertText", text=text)

    def open(self, page, scheme="light", fragment=""):
        """Open a file or an address."""
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", features=features)
        self.resize(1200, 900)
        self.events.clear()
        self.send("Page.navigate", url=page if isinstance(page, str) else page.as_uri() + fragment)
        if not self.heard("Page.loadEventFired"):
            self.next_load()

    def next_load(self):
        self._until(lambda event: event.get("method") == "Page.loadEventFired")

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, script):
        reply = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def _until(self, wanted):
        while True:
            while b"\0" not in self._unread:
                more = self._process.stdout.read1()
                assert more, "Chromium has quit"
                self._unread += more
            message, _, self._unread = self._unread.partition(b"\0")
            self.events.append(json.loads(message))
            if wanted(self.events[-1]):
                return self.events[-1]
