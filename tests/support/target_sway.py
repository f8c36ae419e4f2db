"""A private sway desktop."""

import asyncio
import json
import os
import subprocess

from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots.virtual_devices import Keyboard, Pointer
from deskhand.headless.desktop import PrivateDesktop
from deskhand.tree.geometry import Point
from support.targets import Target
from support.waiting import eventually

ON_XWAYLAND = {"GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb"}


class SwaySeat:
    """Asks sway what is so, through its own client."""

    def __init__(self, desktop):
        self.env = desktop.env

    def close(self):
        pass

    def ask(self, *words):
        done = subprocess.run(["swaymsg", "-r", *words], env=self.env, capture_output=True)
        assert done.returncode == 0, done.stdout
        return json.loads(done.stdout)

    def views(self):
        """From the bottom up."""

        def walk(node):
            yield from [node] * ("pid" in node)
            for child in node["nodes"] + node["floating_nodes"]:
                yield from walk(child)

        return list(walk(self.ask("-t", "get_tree")))

    def window(self, pid):
        return eventually(lambda: [view["id"] for view in self.views() if view["pid"] == pid])[0]

    def tell(self, pid, command):
        self.ask(f"[con_id={self.window(pid)}] {command}")

    def activate(self, window):
        self.ask(f"[con_id={window}] focus")

    def arrangement(self):
        return [(view["id"], view["focused"], view["visible"]) for view in self.views()]

    def keyboard_state(self):
        """The layout of the desktop's own keyboard, which is the oldest."""
        keyboards = [d for d in self.ask("-t", "get_inputs") if d["type"] == "keyboard"]
        return keyboards[-1]["xkb_layout_names"]


class Person:
    """Devices that are not Deskhand's. On their keyboard, the key of `a` gives `ф`."""

    def __init__(self, desktop):
        self.desktop, self._runner = desktop, asyncio.Runner()
        self._run = self._runner.run
        self.wire = self._run(Wire.open(desktop.env))
        seat = self.wire.bind("wl_seat")
        self.pointer = Pointer(self.wire, seat, Outputs(self.wire))
        self.keyboard = Keyboard(self.wire, seat)
        self._run(self.keyboard.lend({}))

    def close(self):
        SwaySeat(self.desktop).ask("input type:keyboard scroll_factor 1")
        self.wire.close()
        self._runner.close()

    def types(self, text):
        self._run(self.keyboard.lend({30: keysym("ф")}))
        for letter in text:
            self.keyboard.tap({"a": 30, "b": 48, "c": 46}[letter], [])
        self._run(self.wire.sync())

    def moves(self, x, y):
        self._run(self.pointer.move(Point(x, y)))
        self._run(self.wire.sync())

    def new_app_gets_keymap(self):
        wire, events = self._run(Wire.open(self.desktop.env)), []
        wire.send(wire.bind("wl_seat"), 1, wire.new(events.append))
        self._run(wire.sync())
        wire.close()
        for event in events:
            os.close(event.read("uh")[1])
        return bool(events)


TARGET = Target(
    lambda: PrivateDesktop(compositor="sway"),
    SwaySeat,
    frozenset(
        Capability[name] for name in ("WINDOW_INPUT", "COVERED_CAPTURE", "POINTER_RETURN", "CURSOR")
    ),
    polite=("qt",),
)
