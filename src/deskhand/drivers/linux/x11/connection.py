"""The driver's connection to an X server. It never blocks, and each wait has a deadline.

Requests are queued through xcffib, and `ask` awaits any number of replies in one round trip.
libxcb itself would block in three places, each of which is kept off the event loop: connecting,
writing to a full socket, and reading a reply too long for one packet (see `images`).
"""

import asyncio
import contextlib
import functools
import select
import struct
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Self

import xcffib
from xcffib import xproto

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.x11.display import (
    CLIENT_MESSAGE,
    Display,
    RawEvents,
    as_numbers,
    client_message,
    raw,
)
from deskhand.drivers.linux.x11.images import SERVER, Images, server_stopped
from deskhand.errors import NoDesktop
from deskhand.settings import TRAY_ICONS_PROPERTY
from deskhand.waiting import poll_until

_ATOMS = f"""
    AT_SPI_BUS WM_CLASS WM_NAME WM_PROTOCOLS _GTK_FRAME_EXTENTS _NET_ACTIVE_WINDOW
    _NET_CLIENT_LIST_STACKING _NET_FRAME_EXTENTS _NET_REQUEST_FRAME_EXTENTS _NET_RESTACK_WINDOW
    _NET_SUPPORTED _NET_SUPPORTING_WM_CHECK _NET_WM_NAME _NET_WM_PID _NET_WM_PING _NET_WM_STATE
    _NET_WM_STATE_HIDDEN _NET_WM_STATE_MODAL _NET_WM_WINDOW_TYPE _NET_WM_WINDOW_TYPE_DND
    _NET_WM_WINDOW_TYPE_NOTIFICATION _NET_WM_WINDOW_TYPE_TOOLTIP _NET_WM_WINDOW_TYPE_DIALOG
    _NET_WM_STATE_MAXIMIZED_VERT _NET_WM_STATE_MAXIMIZED_HORZ _NET_CLOSE_WINDOW
    _NET_MOVERESIZE_WINDOW WM_CHANGE_STATE WM_TRANSIENT_FOR WM_WINDOW_ROLE CLIPBOARD
    _NET_WM_WINDOW_TYPE_SPLASH {TRAY_ICONS_PROPERTY}
"""
_FOCUS_IN, _FOCUS_OUT, _NONLINEAR = 9, 10, 3
# Not every change that is waited for sends an event.
_POLL_SECONDS = 0.01
# libxcb also writes whenever its buffer is full. A socket with room takes this many requests.
_MOST_UNCHECKED = 64


class _NonBlocking(RawEvents):
    """A connection that raises `NoDesktop` for xcffib's errors, and where a write would block."""

    _is_clogged = False
    _unchecked = 0

    def invalid(self) -> None:
        """Raise if the connection is lost. xcffib calls this around everything that it does."""
        if self._is_clogged:
            raise deadline.no_answer(SERVER)
        if not self._conn or xcffib.lib.xcb_connection_has_error(self._conn):
            raise server_stopped()

    def send_request(self, *request: Any) -> int:
        self._unchecked += 1
        if self._unchecked > _MOST_UNCHECKED:
            self._check_room()
        self.invalid()
        return int(xcffib.lib.xcb_send_request(self._conn, *request))

    def flush(self) -> None:
        self._check_room()
        self.invalid()
        xcffib.lib.xcb_flush(self._conn)
        self.invalid()

    def poll_for_reply(self, cookie: Any) -> tuple[bool, Any]:
        """Whether a request has been answered, and its reply, which is None if it failed."""
        ffi, place = xcffib.ffi, xcffib.ffi.new("void **")
        is_answered = xcffib.lib.xcb_poll_for_reply(self._conn, cookie.sequence, place, ffi.NULL)
        if not place[0]:
            return bool(is_answered), None
        data = ffi.gc(place[0], xcffib.lib.free)
        size = 32 + 4 * ffi.cast("xcb_generic_reply_t *", data).length
        return True, cookie.reply_type(xcffib.CffiUnpacker(data, known_max=size))

    @functools.cached_property
    def _room(self) -> select.poll:
        room = select.poll()
        room.register(self.get_file_descriptor(), select.POLLOUT)
        return room

    def _check_room(self) -> None:
        """A server that has left a socketful of requests unread is given up for good."""
        self._is_clogged = self._is_clogged or not self._room.poll(0)
        self._unchecked = 0


class XConnection:
    """An X display on the running event loop. Whatever goes wrong is raised as `NoDesktop`."""

    def __init__(self, env: Mapping[str, str]) -> None:
        """Connect, and ask all that never changes. It blocks, so `open` runs it on a thread."""
        self._display = display = Display(env, _NonBlocking)
        self.core, self.root, self.own_window = display.core, display.root, display.own_window
        self.setup, self.listeners = display.x.setup, display.listeners
        self.extension = display.extension
        self.scratch_id: int = display.x.generate_id()
        """An id for a resource that is freed again before the next await."""
        self.is_xwayland = display.is_xwayland
        self.atoms = display.intern(_ATOMS.split())
        self.compositor_selection = display.atom(f"_NET_WM_CM_S{display.x.pref_screen}")
        self.extension("Composite").QueryVersion(0, 4).reply()
        self.extension("XFIXES").QueryVersion(1, 0).reply()
        self.first_xfixes_event: int = self.core.QueryExtension(6, "XFIXES").reply().first_event
        self.extension("RANDR").QueryVersion(1, 5).reply()
        self.extension("XInputExtension").XIQueryVersion(2, 2).reply()
        masks = xproto.EventMask
        # Qt answers a ping with the second of these, and other toolkits with the first.
        mask = masks.SubstructureNotify | masks.StructureNotify | masks.PropertyChange
        self.core.ChangeWindowAttributes(self.root, xproto.CW.EventMask, [mask])
        self.images = Images(env)
        self._fd: int = display.x.get_file_descriptor()
        self._round_trips: deque[tuple[Any, asyncio.Future[Any]]] = deque()
        self._woken = asyncio.Event()

    @classmethod
    async def open(cls, env: Mapping[str, str]) -> Self:
        opened = await deadline.on_thread(lambda: cls(env), SERVER, lambda x: x._display.close())
        asyncio.get_running_loop().add_reader(opened._fd, opened._on_readable)
        return opened

    @property
    def is_open(self) -> bool:
        try:
            self._display.x.invalid()
        except NoDesktop:
            return False
        return True

    def close(self) -> None:
        if self._display.x._conn:
            self._stop_reading()
            self.images.close()
            self._display.close()

    async def ask(self, *cookies: Any) -> list[Any]:
        """The replies to requests, given in the order they were made. A failed one gives None."""
        if not cookies:
            return []
        # The server answers in order, so the others have arrived once the last has.
        *earlier, last = cookies
        try:
            answer = await self.one(last)
        except BaseException:
            for cookie in earlier if self.is_open else ():
                cookie.discard_reply()
            raise
        return [*(self._display.x.poll_for_reply(cookie)[1] for cookie in earlier), answer]

    async def one(self, cookie: Any) -> Any:
        """The reply to the request that has just been made, or None if it failed."""
        self._display.x.flush()
        self._round_trips.append((cookie, done := asyncio.get_running_loop().create_future()))
        answer = await deadline.answer(done, SERVER)
        self._display.x.invalid()
        return answer

    async def sync(self) -> None:
        """Return once the server has carried out every request, and hand out its events."""
        await self.one(raw(self.core.GetInputFocus()))

    def flush(self) -> None:
        """Send what is queued, and wait for nothing."""
        self._display.x.flush()
        # libxcb reads as it writes, and what it has read wakes no reader.
        self._on_readable()

    def ask_property(self, window: int, name: str) -> Any:
        """Queue a request whose reply is the property's bytes."""
        return self._display.ask_property(window, self.atoms[name])

    async def numbers(self, window: int, name: str) -> tuple[int, ...]:
        """A property's numbers. There are none if it or the window is not there."""
        return as_numbers(await self.one(self.ask_property(window, name)) or b"")

    async def server_time(self) -> int:
        with self._display.timestamps() as stamps:
            await self.sync()
        return stamps[-1]

    async def ask_window_manager(self, window: int, request: str, *data: int) -> None:
        self._display.ask_window_manager(window, request, *data)
        await self.sync()

    def tell_focus(self, window: int, *, has_it: bool) -> None:
        """Queue the event that says that a window has got the keyboard, or lost it."""
        kind = _FOCUS_IN if has_it else _FOCUS_OUT
        event = struct.pack("=BBHIB23x", kind, _NONLINEAR, 0, window, 0)
        self.core.SendEvent(False, window, 0, event)

    async def can_grab(self, keycode: int, mask: int) -> bool:
        """Whether no other client has grabbed a key with these modifiers for the whole screen."""
        mode = xproto.GrabMode.Async
        grab = self.core.GrabKeyChecked(False, self.root, mask, keycode, mode, mode)
        self.core.UngrabKey(keycode, self.root, mask)
        # After this round trip the check has its answer, and does not block.
        await self.sync()
        return succeeded(grab)

    async def ping(self, window: int, seconds: float) -> bool:
        """Wait until a window's app has taken in every event so far. False if it gives no sign."""
        with self._display.timestamps() as stamps:
            protocols = await self.numbers(window, "WM_PROTOCOLS")
        if self.atoms["_NET_WM_PING"] not in protocols:
            return False
        data = (self.atoms["_NET_WM_PING"], stamps[-1], window)
        expected, answers = struct.pack("=3I", *data), []

        def note(event: bytes) -> None:
            if event[0] & 0x7F == CLIENT_MESSAGE and event[12:24] == expected:
                answers.append(event)

        async def is_over() -> bool:
            # The answer may arrive while the window is being asked about.
            return bool(answers) or not await self.is_viewable(window) or bool(answers)

        with self._display.listening(note):
            message = client_message(window, self.atoms["WM_PROTOCOLS"], data)
            self.core.SendEvent(False, window, 0, message)
            return await self.until(is_over, seconds)

    async def is_viewable(self, window: int) -> bool:
        return is_viewable(await self.one(self.core.GetWindowAttributes(window)))

    async def until(self, condition: Callable[[], Awaitable[bool]], seconds: float) -> bool:
        """Wait for a condition, which is tried again after each event."""
        return await poll_until(condition, seconds, self._next_event)

    async def _next_event(self) -> None:
        self._woken.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await self._woken.wait()

    def _on_readable(self) -> None:
        try:
            # Each of the two may read the socket, and so bring in what the other looks for.
            while True:
                if self._display.hand_out_events():
                    self._woken.set()
                if not self._take_replies():
                    return
        except NoDesktop:
            self._stop_reading()

    def _take_replies(self) -> bool:
        """Wake those whose round trips are over, and say whether there were any."""
        trips, before = self._round_trips, len(self._round_trips)
        while trips:
            is_answered, answer = self._display.x.poll_for_reply(trips[0][0])
            if not is_answered:
                break
            if not (done := trips.popleft()[1]).done():
                done.set_result(answer)
        return len(trips) < before

    def _stop_reading(self) -> None:
        asyncio.get_running_loop().remove_reader(self._fd)
        while self._round_trips:
            deadline.wake(self._round_trips.popleft()[1])


def is_viewable(attributes: Any) -> bool:
    """Whether a reply to GetWindowAttributes, or None, is that of a window on the screen."""
    return bool(attributes and attributes.map_state == xproto.MapState.Viewable)


def succeeded(cookie: Any) -> bool:
    """Whether a checked request with no reply was carried out. A later one must be answered."""
    try:
        cookie.check()
    except xcffib.Error:
        return False
    return True
