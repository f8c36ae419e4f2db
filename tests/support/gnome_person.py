"""The person at a private GNOME desktop, and the shell's own account of what is so.

Their devices are Mutter's virtual ones, which also give the seat a keyboard, as a real one has.
"""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from deskhand.drivers.linux.atspi.bus import ask_launcher
from deskhand.drivers.linux.atspi.connection import DbusConnection, ErrorReply, MethodCall
from deskhand.drivers.linux.atspi.protocol import DESKTOP, Ref, role_name, state_names
from deskhand.drivers.linux.keysyms import keysym
from deskhand.tree.geometry import Rect
from support.waiting import eventually

_REMOTE = "org.gnome.Mutter.RemoteDesktop"
_PATIENCE_SECONDS = 30


class GnomePerson:
    def __init__(self, desktop):
        state = desktop.env.get("XDG_STATE_HOME") or f"{desktop.env['HOME']}/.local/state"
        self.token = Path(state, "deskhand/portal-token")
        self._running = start_blocking_portal()
        self._loop = self._running.__enter__()
        self._session = self._connect(desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        self._atspi = self._connect(self._loop.call(ask_launcher, desktop.env))
        self.plug_in()
        if desktop.has_shell:
            self.leave_overview()

    def plug_in(self):
        create = MethodCall(_REMOTE, "/org/gnome/Mutter/RemoteDesktop", _REMOTE, "CreateSession")
        self._devices = self._ask(self._session, create)
        self._use("Start")
        self.press("Shift_L")
        self.move_to(5, 790)

    def leave_overview(self):
        eventually(lambda: self.shell("Main.overview.hide(), !Main.overview.visible"))

    def withdraw_consent(self):
        """From GNOME 45 on, a token spares every dialog but the first."""
        self.token.unlink(missing_ok=True)

    def allow_screenshots(self):
        name = "org.freedesktop.impl.portal.PermissionStore"
        entry = ("screenshot", True, "screenshot", "", ["yes"])
        store = (name, "/" + name.replace(".", "/"), name)
        self._ask(self._session, MethodCall(*store, "SetPermission", "sbssas", entry))

    def close(self):
        for connection in (self._session, self._atspi):
            self._loop.call(connection.close)
        self._running.__exit__(None, None, None)

    def shell(self, expression):
        """The value of some JavaScript in the shell, through tests/apps/witness."""
        call = MethodCall(
            "org.gnome.Shell", "/test/Witness", "test.Witness", "Ask", "s", [expression]
        )
        answer = self._ask(self._session, call)
        assert not isinstance(answer, ErrorReply), answer.text
        return json.loads(answer)

    def window(self, pid):
        shown = f"windows().find(w => w.get_pid() == {pid} && w.get_frame_rect().width)?.get_id()"
        return eventually(lambda: self.shell(shown))

    def with_window(self, window, expression):
        return self.shell(f"(w => {expression})(windows().find(w => w.get_id() == {window}))")

    def frame(self, window):
        return Rect(
            *self.with_window(window, "(r => [r.x, r.y, r.width, r.height])(w.get_frame_rect())")
        )

    def activate(self, window):
        self.with_window(window, "Main.activateWindow(w)")
        eventually(lambda: self.arrangement()[0] == window)

    def arrangement(self):
        """Without the pointer, which cannot be put back."""
        return self.shell("[global.display.focus_window?.get_id(), windows().map(w => w.get_id())]")

    def keyboard_state(self):
        """The modifiers and buttons that are down."""
        return self.shell("global.get_pointer()[2]")

    @contextlib.contextmanager
    def answering(self, button="Share", **choices):
        """The person answers the one dialog that the `with` block raises."""
        self.withdraw_consent()
        with ThreadPoolExecutor(1) as hand:
            answered = hand.submit(self.answer, button, **choices)
            yield
            answered.result()

    def press(self, *keys):
        for down, order in ((True, keys), (False, keys[::-1])):
            for key in order:
                self._use("NotifyKeyboardKeysym", "ub", keysym(key), down)

    def move_by(self, dx, dy):
        self._use("NotifyPointerMotionRelative", "dd", dx, dy)

    def move_to(self, x, y):
        self.move_by(-10_000, 0)
        self.move_by(0, -10_000)
        self.move_by(x, y)

    def dialog(self):
        """The controls of the consent dialog that is open, as (role, name, object, states)."""
        for app in self._children(DESKTOP):
            if self._read(app.get("Accessible", "Name")) == "xdg-desktop-portal-gnome":
                return list(self._controls(app))
        return []

    def answer(self, button, *, devices=True):
        """Wait for the dialog, and press Share or Cancel."""

        def find(role, name=""):
            return next((c for c in self.dialog() if c[0] == role and name in c[1]), None)

        eventually(lambda: find("push button", button))
        if devices and button == "Share":

            def allow():
                """The last switch, which on GNOME 48 lies in a row that says it is one too."""
                return [control for control in self.dialog() if control[0] == "check box"][-1]

            self._read(allow()[2].call("Action", "DoAction", "i", 0))
            eventually(lambda: "checked" in allow()[3])
        eventually(lambda: "sensitive" in find("push button", button)[3])
        self._read(find("push button", button)[2].call("Action", "DoAction", "i", 0))
        eventually(lambda: not self.dialog())

    def _controls(self, parent):
        for child in self._children(parent):
            states = state_names(self._read(child.call("Accessible", "GetState")))
            if "visible" in states:
                role = role_name(self._read(child.call("Accessible", "GetRole")))
                yield role, self._read(child.get("Accessible", "Name")) or "", child, states
                yield from self._controls(child)

    def _children(self, parent):
        return [Ref(*ref) for ref in self._read(parent.call("Accessible", "GetChildren")) or ()]

    def _read(self, call):
        return self._ask(self._atspi, call)

    def _use(self, member, signature="", *body):
        call = MethodCall(_REMOTE, self._devices, f"{_REMOTE}.Session", member, signature, body)
        answer = self._ask(self._session, call)
        assert not isinstance(answer, ErrorReply), answer.text

    def _ask(self, connection, call):
        return self._loop.call(connection.call, call, _PATIENCE_SECONDS)

    def _connect(self, address):
        connection = self._loop.call(DbusConnection.open, address)
        self._loop.call(connection.hello)
        return connection
