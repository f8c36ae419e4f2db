"""Opens a page in Firefox, and answers the forms' line protocol by asking the page itself.

Usage: `form_firefox.py URL`. The process becomes Firefox, so that its pid is the app's; a child of
it relays the commands through Marionette.
"""

import itertools
import json
import os
import socket
import sys
import tempfile
import time
from pathlib import Path

PREFERENCES = {
    "marionette.port": 0,
    # Marionette's own choice hides from a page whether its window has the focus.
    "focusmanager.testmode": False,
    "accessibility.force_disabled": -1,
    "browser.aboutwelcome.enabled": False,
    "browser.formfill.enable": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.dns.disabled": True,
    "signon.rememberSignons": False,
    "termsofuse.bypassNotification": True,
}


class Page:
    def __init__(self, profile):
        port = profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text().strip()):
            if os.getppid() != firefox:
                sys.exit()
            time.sleep(0.05)
        connection = socket.create_connection(("127.0.0.1", int(port.read_text())))
        self.stream, self.numbers = connection.makefile("rwb"), itertools.count(1)
        self.receive()
        self.call("WebDriver:NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or sys.exit(), b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, next(self.numbers), command, parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        return self.receive()[3] or {}

    def evaluate(self, expression):
        script = "return window.eval(arguments[0])"
        return self.call("WebDriver:ExecuteScript", script=script, args=[expression]).get("value")


def relay(page):
    while not page.evaluate("typeof state === 'function'"):
        time.sleep(0.05)
    for line in sys.stdin:
        command, *arguments = line.split()
        call = f"commands.{command}(...{json.dumps(arguments)})"
        print(page.evaluate(f"{call}, JSON.stringify(state())"), flush=True)


firefox, profile = os.getpid(), Path(tempfile.mkdtemp(dir=os.environ["XDG_CONFIG_HOME"]))
lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
(profile / "user.js").write_text("".join(lines))
if os.fork() == 0:
    relay(Page(profile))
    sys.exit()
os.dup2(2, 1)
os.environ |= {"HOME": str(profile), "GNOME_ACCESSIBILITY": "1"}
flags = ["--marionette", "--no-remote", "--profile", str(profile), "--width=520", "--height=760"]
os.execvp("firefox-esr", ["firefox-esr", *flags, sys.argv[1]])
