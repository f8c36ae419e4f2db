"""A blocking connection to an X server, for processes that have no event loop.

The driver wraps it in a `connection.XConnection`, which never blocks.
"""

import contextlib
import socket
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import xcffib
from xcffib import composite, randr, res, screensaver, xfixes, xinput, xkb, xproto, xtest

from deskhand.errors import NoDesktop

ALL_BITS = 0xFFFFFFFF
_EXTENSIONS = {
    "XTEST": xtest.key,
    "RANDR": randr.key,
    "Composite": composite.key,
    "XInputExtension": xinput.key,
    "XFIXES": xfixes.key,
    "XKEYBOARD": xkb.key,
    "X-Resource": res.key,
    "MIT-SCREEN-SAVER": screensaver.key,
}
_PROPERTY_NOTIFY, CLIENT_MESSAGE = 28, 33
_TO_WINDOW_MANAGER = xproto.EventMask.SubstructureRedirect | xproto.EventMask.SubstructureNotify
_LONGEST_PROPERTY = 4096


class RawEvents(xcffib.Connection):  # type: ignore[misc]
    """An xcffib connection that gives each event as its first 32 bytes."""

    def hoist_event(self, e: Any) -> bytes:
        # xcffib reads past the end of XInput's raw events, and raises the errors of requests that
        # nobody waits for, such as one to a window that has just closed.
        return bytes(xcffib.ffi.buffer(e, 32))


class Display:
    """An open X display. A method that returns an answer blocks until the server gives it."""

    def __init__(self, env: Mapping[str, str], kind: type[RawEvents] = RawEvents) -> None:
        self.x: Any = connect(env, kind)
        self.core: Any = self.x.core
        self.root: int = self.x.setup.roots[self.x.pref_screen].root
        self.listeners: list[Callable[[bytes], None]] = []
        self._atoms: dict[str, int] = {}
        self.is_xwayland = self._is_xwayland()
        absent = {"MIT-SCREEN-SAVER"} if self.is_xwayland else set()
        self._extensions = {n: self._extension(n) for n in _EXTENSIONS if n not in absent}
        self.own_window = self.x.generate_id()
        self.core.CreateWindow(
            *(0, self.own_window, self.root, 0, 0, 1, 1, 0, xproto.WindowClass.InputOnly, 0),
            *(xproto.CW.EventMask, [xproto.EventMask.PropertyChange]),
        )
        self.extension("XKEYBOARD").UseExtension(1, 0).reply()

    def extension(self, name: str) -> Any:
        return self._extensions[name]

    def close(self) -> None:
        self.x.disconnect()

    def atom(self, name: str) -> int:
        if name not in self._atoms:
            self.intern([name])
        return self._atoms[name]

    def intern(self, names: Sequence[str]) -> dict[str, int]:
        """The atoms of several names, in one round trip."""
        cookies = [self.core.InternAtom(False, len(name), name) for name in names]
        atoms = {name: cookie.reply().atom for name, cookie in zip(names, cookies, strict=True)}
        self._atoms |= atoms
        return atoms

    def properties(self, window: int, *names: str) -> list[bytes]:
        """Each property's bytes, which are empty if it or the window is not there."""
        cookies = [self.ask_property(window, self.atom(name)) for name in names]
        return [reply(cookie) or b"" for cookie in cookies]

    def numbers(self, window: int, name: str) -> tuple[int, ...]:
        return as_numbers(self.properties(window, name)[0])

    def ask_property(self, window: int, atom: int) -> Any:
        """Queue a request whose reply is the property's bytes."""
        cookie = self.core.GetProperty(False, window, atom, 0, 0, _LONGEST_PROPERTY)
        cookie.reply_type = _property_bytes
        return cookie

    def sync(self) -> None:
        """Return once the server has carried out every request, and hand out its events."""
        self.core.GetInputFocus().reply()
        self.hand_out_events()

    def hand_out_events(self) -> bool:
        """Give the listeners the events that have arrived, and say whether there were any."""
        had_any = False
        while event := self.x.poll_for_event():
            had_any = True
            for listener in self.listeners:
                listener(event)
        return had_any

    def server_time(self) -> int:
        with self.timestamps() as stamps:
            self.sync()
        return stamps[-1]

    @contextlib.contextmanager
    def timestamps(self) -> Iterator[list[int]]:
        """A list that has the server's time in it after the next round trip."""
        stamps: list[int] = []

        def note(event: bytes) -> None:
            window, _, stamp = struct.unpack_from("=3I", event, 4)
            if event[0] == _PROPERTY_NOTIFY and window == self.own_window:
                stamps.append(stamp)

        name, string = xproto.Atom.WM_NAME, xproto.Atom.STRING
        self.core.ChangeProperty(xproto.PropMode.Append, self.own_window, name, string, 8, 0, b"")
        with self.listening(note):
            yield stamps

    def ask_window_manager(self, window: int, request: str, *data: int) -> None:
        message = client_message(window, self.atom(request), data)
        self.core.SendEvent(False, self.root, _TO_WINDOW_MANAGER, message)
        self.x.flush()

    @contextlib.contextmanager
    def listening(self, listener: Callable[[bytes], None]) -> Iterator[None]:
        self.listeners.append(listener)
        try:
            yield
        finally:
            self.listeners.remove(listener)

    def _is_xwayland(self) -> bool:
        """Whether it is XWayland. Before version 23 only the names of its outputs say so."""
        if self.core.QueryExtension(8, "XWAYLAND").reply().present:
            return True
        screens = self._extension("RANDR")
        outputs = screens.GetScreenResourcesCurrent(self.root).reply().outputs
        return any(b"XWAYLAND" in (raw_reply(screens.GetOutputInfo(o, 0)) or b"") for o in outputs)

    def _extension(self, name: str) -> Any:
        if not self.core.QueryExtension(len(name), name).reply().present:
            self.x.disconnect()
            raise NoDesktop(f"The X server lacks its {name} extension. Start it with that enabled.")
        return self.x(_EXTENSIONS[name])


def connect(env: Mapping[str, str], kind: type[xcffib.Connection]) -> Any:
    """An xcffib connection of that class to the display that `env` names."""
    name = env.get("DISPLAY", "")
    try:
        return kind(name, auth=_cookie(env))
    except (xcffib.ConnectionException, NoDesktop):
        raise NoDesktop(
            f'Cannot open the X display "{name}". Check DISPLAY and XAUTHORITY, or get a '
            "private desktop with: deskhand desktop -- COMMAND"
        ) from None


def client_message(window: int, kind: int, data: tuple[int, ...]) -> bytes:
    padded = (*data, 0, 0, 0, 0, 0)[:5]
    return struct.pack("=BBHII5I", CLIENT_MESSAGE, 32, 0, window, kind, *padded)


def reply(cookie: Any) -> Any:
    """A request's reply, or None if it failed, as any request about a closing window may."""
    try:
        return cookie.reply()
    except xcffib.Error:
        return None


def raw(cookie: Any) -> Any:
    """The cookie, made to give its reply as bytes. xcffib would unpack each byte into an int."""
    cookie.reply_type = _all_bytes
    return cookie


def raw_reply(cookie: Any) -> bytes | None:
    """A request's reply as bytes, or None if it failed."""
    answer: bytes | None = reply(raw(cookie))
    return answer


def as_numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"={len(data) // 4}I", data)


def _all_bytes(unpacker: Any) -> bytes:
    return bytes(xcffib.ffi.buffer(unpacker.cdata, unpacker.known_max))


def _property_bytes(unpacker: Any) -> bytes:
    data = _all_bytes(unpacker)
    # One byte of the header gives the bits in an item, and four more the number of items.
    return data[32 : 32 + data[1] // 8 * struct.unpack_from("=I", data, 16)[0]]


def _cookie(env: Mapping[str, str]) -> bytes | None:
    """The display's entry in the desktop's authority file. libxcb would look in our own."""
    number = env.get("DISPLAY", "").rpartition(":")[2].partition(".")[0].encode()
    try:
        data = Path(env.get("XAUTHORITY") or f"{env.get('HOME', '')}/.Xauthority").read_bytes()
    except OSError:
        return None
    matches, offset = [], 0
    while offset < len(data):
        offset += 2
        fields = []
        for _ in range(4):
            size = int.from_bytes(data[offset : offset + 2])
            fields.append(data[offset + 2 : offset + 2 + size])
            offset += 2 + size
        host, display, scheme, secret = fields
        if display in {number, b""} and scheme == b"MIT-MAGIC-COOKIE-1":
            matches.append((host == socket.gethostname().encode(), scheme + b":" + secret))
    return max(matches, key=lambda match: match[0])[1] if matches else None
