"""A private KDE desktop: KWin on a virtual screen, XWayland and the portals. It has no pixels."""

import asyncio
import json
import re
import subprocess
import tempfile

from anyio.from_thread import start_blocking_portal
from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from deskhand.drivers.linux.atspi.bus import ask_launcher
from deskhand.drivers.linux.atspi.connection import DbusConnection
from deskhand.drivers.linux.atspi.protocol import DESKTOP, as_ref
from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.tree.geometry import Rect
from support.portal_host import START_SECONDS, PortalHost
from support.waiting import eventually

_STORE = "org.freedesktop.impl.portal.PermissionStore"
_SCRIPTING = ("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting")
# Without it KWin finds no desktop file, and so does not trust the portal.
_MENU = "<Menu><Name>Applications</Name><DefaultAppDirs/><Include><All/></Include></Menu>"
# With no buttons in the title bars, a form's Close button is the only one of that name.
_FILES = {
    "menus/applications.menu": _MENU,
    "kscreenlockerrc": "[Daemon]\nAutolock=false\n",
    "kwinrc": "[Effect-overview]\nBorderActivate=9\n",
    "glib-2.0/settings/keyfile": "[org/gnome/desktop/wm/preferences]\nbutton-layout='appmenu:'\n",
    "gtk-3.0/settings.ini": "[Settings]\ngtk-decoration-layout=menu:\n",
    "gtk-4.0/settings.ini": "[Settings]\ngtk-decoration-layout=menu:\n",
}


class KdeDesktop(PortalHost):
    def __init__(self, app_variables=()):
        super().__init__()
        self._app_variables = dict(app_variables)

    def _start_services(self, programs):
        self.env |= {"KDE_SESSION_VERSION": "6", "QT_QUICK_BACKEND": "software"}
        for name, text in _FILES.items():
            file = self.folder / "config" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        self._start_buses(programs)
        self._start_kwin()
        self._advertise_accessibility()
        self.env["XDG_CURRENT_DESKTOP"] = "KDE"
        self._serve(_STORE, "/usr/libexec/xdg-permission-store")
        listed = subprocess.check_output(["dpkg", "-L", "xdg-desktop-portal-kde"], text=True)
        backend = re.search(r"/usr/.*libexec/xdg-desktop-portal-kde", listed)[0]
        self._serve("org.freedesktop.impl.portal.desktop.kde", backend)
        self._serve("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")
        self.env |= self._app_variables

    def _start_kwin(self):
        told = self.folder / "kwin-environment"
        width, height = map(str, self._size)
        self._serve(
            *("org.kde.KWin", "env", "-u", "QT_QPA_PLATFORM", "QT_NO_XDG_DESKTOP_PORTAL=1"),
            *("kwin_wayland", "--virtual", "--width", width, "--height", height, "--xwayland"),
            *("--socket", "wayland-0", f"sh -c 'env >{told}.new; mv {told}.new {told}'"),
        )
        eventually(told.exists, START_SECONDS)
        self.env |= dict(re.findall(r"^(DISPLAY|XAUTHORITY)=(.*)", told.read_text(), re.M))
        self.env["WAYLAND_DISPLAY"] = "wayland-0"


class KdePerson:
    """The person at that desktop, and KWin's own account of what is so."""

    def __init__(self, desktop):
        self._running = start_blocking_portal()
        self._loop = self._running.__enter__()
        self._env = desktop.env
        self._loop.call(self._connect)

    def close(self):
        self._loop.call(self._bus.disconnect)
        self._loop.call(self._atspi.close)
        self._running.__exit__(None, None, None)

    def allow_always(self):
        entry = ("kde-authorized", True, "remote-desktop", "", ["yes"])
        self.call(_STORE, "/" + _STORE.replace(".", "/"), _STORE, "SetPermission", "sbssas", *entry)

    def consent_button(self):
        """The button of the portal's dialog that allows, while that is open."""
        return self._loop.call(self._find, DESKTOP, "Share")

    def consent(self):
        self._loop.call(self._atspi.call, self.consent_button().call("Action", "DoAction", "i", 0))

    def wiggle(self, is_over):
        """Move a pointer that is not Deskhand's, through a session of the portal's own."""

        async def move():
            portal = Portal(self._env)
            session = PortalSession(portal, self._env, None)
            await session.request_permission(devices=True)
            while not is_over():
                await session.notify("PointerMotion", "dd", 1, 0)
                await asyncio.sleep(0.005)
            portal.close()

        self._loop.call(move)

    def kwin(self, expression):
        """The value of some JavaScript in KWin."""
        with tempfile.NamedTemporaryFile("w", suffix=".js") as file:
            file.write(
                "const windows = workspace.stackingOrder.filter(w => w.managed && !w.deleted);"
                f"callDBus('{self._bus.unique_name}', '/', 'test.Witness', 'Tell',"
                f" JSON.stringify(({expression}) ?? null));"
            )
            file.flush()
            self.call(*_SCRIPTING, "loadScript", "ss", file.name, file.name)
            self.call(*_SCRIPTING, "start")
            told = self._loop.call(lambda: asyncio.wait_for(self._told.get(), START_SECONDS))
            self.call(*_SCRIPTING, "unloadScript", "s", file.name)
        return json.loads(told)

    def window(self, pid):
        found = f"windows.find(w => w.pid == {pid} && !w.popupWindow)?.internalId.toString()"
        return eventually(lambda: self.kwin(found))

    def with_window(self, window, expression):
        found = f"windows.find(w => w.internalId.toString() == '{window}')"
        return self.kwin(f"(w => {expression})({found})")

    def box(self, window, kind="clientGeometry"):
        sides = f"[w.{kind}].flatMap(r => [r.x, r.y, r.width, r.height])"
        return Rect(*self.with_window(window, sides))

    def activate(self, window):
        self.with_window(window, "void (workspace.activeWindow = w)")
        eventually(lambda: self.arrangement()[0] == window)

    def arrangement(self):
        return self.kwin(
            "[workspace.activeWindow?.internalId.toString(),"
            " windows.map(w => w.internalId.toString()),"
            " workspace.cursorPos.x, workspace.cursorPos.y]"
        )

    def keyboard_state(self):
        """The layout. KWin does not tell which keys are down."""
        return self.call("org.kde.KWin", "/Layouts", "org.kde.KeyboardLayouts", "getLayout")

    def call(self, name, path, interface, member, signature="", *body):
        message = Message(name, path, interface, member, signature=signature, body=list(body))
        reply = self._loop.call(self._bus.call, message)
        assert reply.message_type is not MessageType.ERROR, reply.body
        return reply.body

    async def _find(self, parent, name):
        for child in map(as_ref, await self._atspi.call(parent.call("Accessible", "GetChildren"))):
            if await self._atspi.call(child.get("Accessible", "Name")) == name:
                return child
            if found := await self._find(child, name):
                return found
        return None

    async def _connect(self):
        self._atspi = await DbusConnection.open(await ask_launcher(self._env))
        await self._atspi.hello()
        self._told = asyncio.Queue()
        self._bus = await MessageBus(self._env["DBUS_SESSION_BUS_ADDRESS"]).connect()
        self._bus.add_message_handler(self._on_message)

    def _on_message(self, message):
        if message.interface != "test.Witness":
            return None
        self._told.put_nowait(message.body[0])
        return Message.new_method_return(message)
