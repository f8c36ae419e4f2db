"""Asks the X server what is so, and plays the person at the keyboard."""

import asyncio
import contextlib
import subprocess
import threading
import time

from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.windows import Windows
from support.waiting import eventually

DEVICE_KEY_PRESS, DEVICE_KEY_RELEASE = 1, 2


class XServer:
    def __init__(self, desktop):
        self.env = desktop.env
        self.display = Display(desktop.env)
        self.core = self.display.core
        self.keyboard = int(self.run("xinput", "list", "--id-only", "Xvfb keyboard"))

    def close(self):
        self.display.close()

    def run(self, *argv):
        argv = list(map(str, argv))
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, check=True).stdout

    def windows(self, pid):
        return [w for w in self.stacking() if self.display.numbers(w, "_NET_WM_PID") == (pid,)]

    def window(self, pid):
        return eventually(lambda: self.windows(pid))[0]

    def popups(self, pid):
        async def listed():
            with contextlib.closing(await XConnection.open(self.env)) as x:
                return await Windows(x).all(pid)

        return [window for window in asyncio.run(listed()) if window.popup]

    def stacking(self):
        return self.display.numbers(self.display.root, "_NET_CLIENT_LIST_STACKING")

    def active(self):
        return next(iter(self.display.numbers(self.display.root, "_NET_ACTIVE_WINDOW")), None)

    def pointer(self):
        pointer = self.core.QueryPointer(self.display.root).reply()
        return pointer.root_x, pointer.root_y

    def activate(self, window):
        """Go to a window as its person would, and leave the pointer clear of any form.

        An earlier test may have left it over a GTK 4 menu bar, which would then take the focus
        each time that the form comes to the front.
        """
        self.core.WarpPointer(0, self.display.root, 0, 0, 0, 0, 3, 400)
        self.display.ask_window_manager(window, "_NET_ACTIVE_WINDOW", 2, 0)
        eventually(lambda: self.active() == window == self.stacking()[-1])

    def held(self):
        """The keycodes that are down, and the mask of buttons that are."""
        bits = int.from_bytes(bytes(list(self.core.QueryKeymap().reply().keys)), "little")
        buttons = self.core.QueryPointer(self.display.root).reply().mask >> 8 & 0x1F
        return [code for code in range(256) if bits >> code & 1], buttons

    def keymap(self):
        mapping = self.core.GetKeyboardMapping(8, 248).reply()
        width, symbols = mapping.keysyms_per_keycode, list(mapping.keysyms)
        return {8 + i // width: tuple(symbols[i : i + 2]) for i in range(0, len(symbols), width)}

    def arrangement(self):
        return self.active(), self.stacking(), self.pointer()

    def keyboard_state(self):
        return self.held(), self.keymap()

    def person_presses(self, *keysyms):
        """Keys from the server's own keyboard device, which is not the one that XTEST drives."""
        codes = {symbols[0]: code for code, symbols in reversed(self.keymap().items())}
        first = self.core.QueryExtension(15, "XInputExtension").reply().first_event
        for keysym in keysyms:
            for kind in (DEVICE_KEY_PRESS, DEVICE_KEY_RELEASE):
                fake = self.display.extension("XTEST").FakeInput
                fake(first + kind, codes[keysym], 0, 0, 0, 0, self.keyboard)
        self.display.sync()

    def person_types(self, text):
        self.person_presses(*map(ord, text))


class Typist(threading.Thread):
    """A person who types for as long as the `with` block lasts. `text` is what they typed."""

    def __init__(self, desktop):
        super().__init__()
        self.server, self.text, self.done = XServer(desktop), "", threading.Event()

    def __enter__(self):
        self.start()
        eventually(lambda: self.text)
        return self

    def __exit__(self, *_):
        self.done.set()
        self.join()
        self.server.close()

    def run(self):
        while not self.done.is_set():
            letter = "the quick brown fox "[len(self.text) % 20]
            self.server.person_types(letter)
            self.text += letter
            time.sleep(0.08)
