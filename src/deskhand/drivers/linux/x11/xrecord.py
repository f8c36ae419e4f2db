"""The RECORD extension's stream: input as the devices make it, and events as clients get them."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import xcffib
from xcffib import record

from deskhand.drivers.linux.x11.display import Display
from deskhand.errors import NoDesktop

_FROM_SERVER, _END_OF_DATA = 0, 5
_WITH_SERVER_TIME = 1
_HEADER = struct.Struct("=xBxxI4xI")
_HEADER_BYTES = 32
_ELEMENT = struct.Struct("=I32s")
_FROM_DEVICES = (2, 6)
# From KeyPress to XInput's events. Given several spans, X.Org loses the kinds above 31.
_DELIVERED = (2, 35)


class RecordedEvent(NamedTuple):
    """One event as the server recorded it."""

    client: int
    """The client that it was delivered to, or 0 for a device's own event, whoever then gets it."""
    time: int
    event: bytes
    """Its first 32 bytes."""


class RecordStream:
    """A recording context, and the connection that its events come by."""

    def __init__(self, control: Display, env: Mapping[str, str]) -> None:
        if not control.core.QueryExtension(6, "RECORD").reply().present:
            raise NoDesktop("The X server lacks its RECORD extension. Start it with that enabled.")
        self._control = control
        # A connection that records can do nothing else.
        self._data = Display(env)
        self._context = control.x.generate_id()
        self._sequence = 0
        self.fileno: int = self._data.x.get_file_descriptor()

    def start(self, windows: Sequence[int]) -> None:
        """Start recording the devices, and the events that go to these windows' clients."""
        self._control.x(record.key).CreateContextChecked(
            self._context, _WITH_SERVER_TIME, len(windows), 1, windows, [_range()]
        ).check()
        self._sequence = self._data.x(record.key).EnableContext(self._context).sequence
        self._data.x.flush()
        self._next(wait=True)

    def drain(self, *, to_the_end: bool = False) -> Iterator[RecordedEvent]:
        """The events that have come so far. With `to_the_end`, stop recording and give them all."""
        if to_the_end:
            self._control.x(record.key).DisableContextChecked(self._context).check()
        while reply := self._next(wait=to_the_end):
            category, _, client = _HEADER.unpack_from(reply)
            if category == _END_OF_DATA:
                return
            if category == _FROM_SERVER:
                yield from (
                    RecordedEvent(client, *e) for e in _ELEMENT.iter_unpack(reply[_HEADER_BYTES:])
                )

    def close(self) -> None:
        self._data.close()

    def _next(self, *, wait: bool) -> bytes | None:
        """The next raw reply. xcffib expects one to a request, and this has them without end."""
        ffi, xcb, connection = xcffib.ffi, xcffib.lib, self._data.x._conn
        place = ffi.new("void **")
        if wait:
            place[0] = xcb.xcb_wait_for_reply(connection, self._sequence, ffi.NULL)
        else:
            xcb.xcb_poll_for_reply(connection, self._sequence, place, ffi.NULL)
        if place[0] == ffi.NULL:
            self._data.x.invalid()
            return None
        words = _HEADER.unpack(ffi.buffer(place[0], _HEADER.size))[1]
        reply = bytes(ffi.buffer(place[0], _HEADER_BYTES + 4 * words))
        xcb.free(place[0])
        return reply


def _range() -> record.Range:
    def span(first: int = 0, last: int = 0) -> record.Range8:
        return record.Range8.synthetic(first, last)

    nothing = record.ExtRange.synthetic(span(), record.Range16.synthetic(0, 0))
    from_devices = span(*_FROM_DEVICES)
    return record.Range.synthetic(
        span(), span(), nothing, nothing, span(*_DELIVERED), from_devices, span(), False, False
    )
