"""The clipboard's keeper on X11. `drivers/linux/clipboard.py` says what it is for."""

import os
import select
import struct
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from xcffib import xproto

from deskhand.drivers.linux import clipboard
from deskhand.drivers.linux.x11.display import Display, as_numbers, raw_reply

_PROPERTY_NOTIFY, _SELECTION_CLEAR, _SELECTION_REQUEST, _SELECTION_NOTIFY = 28, 29, 30, 31
_NEW_VALUE, _DELETED = 0, 1
_CHUNK_BYTES = 1 << 17
# These are questions or orders, or name pictures that live in the owner.
_NO_CONTENTS = "TARGETS TIMESTAMP MULTIPLE SAVE_TARGETS DELETE INSERT_SELECTION INSERT_PROPERTY"
_NO_CONTENTS += " PIXMAP BITMAP DRAWABLE COLORMAP"
_UTF8 = ("UTF8_STRING", "text/plain;charset=utf-8", "text/plain")


class Contents(NamedTuple):
    """The clipboard in one format: its type, the bits in an item, and the bytes."""

    kind: int
    bits: int
    data: bytes


class Keeper:
    def __init__(self) -> None:
        self._display = display = Display(os.environ)
        self._core, self._window = display.core, display.own_window
        self._clipboard = display.atom("CLIPBOARD")
        self._events: deque[bytes] = deque()
        display.listeners.append(self._events.append)
        self._deadline = time.monotonic() + clipboard.SAVING_SECONDS
        self._offered: dict[int, Contents] = {}
        self._sending: dict[tuple[int, int], Contents] = {}
        """What is left of each long answer, by the window and the property that it goes to."""
        self._owned_since = 0

    def text(self) -> bytes | None:
        found = (self._fetch(self._display.atom(name)) for name in _UTF8) if self._owner() else ()
        return next((contents.data for contents in found if contents), None)

    def hold(self, text: str, reader: int) -> None:
        atom, saved = self._display.atom, self._save()
        formats = dict.fromkeys(_UTF8, text.encode()) | clipboard.HIDE_FROM_HISTORY
        self._offer({atom(name): Contents(atom(name), 8, data) for name, data in formats.items()})
        clipboard.say()
        # A window's id begins with its client's number.
        client_bits, texts = ~self._display.x.setup.resource_id_mask, set(map(atom, _UTF8))

        def tell_of(window: int, target: int) -> None:
            if not (window ^ reader) & client_bits and target in texts:
                clipboard.say()

        if self._serve(tell_of, until_input_ends=True):
            self._offer(saved)
            clipboard.hang_up()
            if saved:
                self._serve(lambda *_: None, until_input_ends=False)

    def _owner(self) -> int:
        return int(self._core.GetSelectionOwner(self._clipboard).reply().owner)

    def _save(self) -> dict[int, Contents]:
        if not (owner := self._owner()):
            return {}
        listed = self._fetch(self._display.atom("TARGETS"))
        targets = as_numbers(listed.data) if listed else [self._display.atom(_UTF8[0])]
        left_out = {0, *self._display.intern(_NO_CONTENTS.split()).values()}
        saved = {}
        for target in dict.fromkeys(targets):
            if target not in left_out and (contents := self._fetch(target)):
                saved[target] = contents
                clipboard.check_size(sum(len(other.data) for other in saved.values()))
        if self._owner() != owner:
            raise clipboard.NotSaved("something was copied just then")
        return saved

    def _fetch(self, target: int) -> Contents | None:
        place = self._display.atom("DESKHAND_CLIPBOARD")
        self._core.ConvertSelection(self._window, self._clipboard, target, place, 0)
        answer = self._wait_for(lambda event: event[0] & 0x7F == _SELECTION_NOTIFY)
        if not struct.unpack_from("=I", answer, 20)[0]:
            return None
        if (first := self._take(place)).kind != self._display.atom("INCR"):
            return first
        data = bytearray()
        while True:
            self._wait_for(lambda event: _property_of(event, _NEW_VALUE) == (self._window, place))
            if not (part := self._take(place)).data:
                return part._replace(data=bytes(data))
            data += part.data
            clipboard.check_size(len(data))

    def _take(self, place: int) -> Contents:
        most = clipboard.LARGEST_BYTES // 4 + 1
        answer = raw_reply(self._core.GetProperty(True, self._window, place, 0, 0, most))
        bits, kind, items = struct.unpack_from("=xB6xI4xI", answer or bytes(32))
        return Contents(kind, bits or 8, (answer or b"")[32 : 32 + items * bits // 8])

    def _wait_for(self, is_wanted: Callable[[bytes], bool]) -> bytes:
        while True:
            while self._events:
                if is_wanted(event := self._events.popleft()):
                    return event
            if (seconds := self._deadline - time.monotonic()) <= 0:
                raise clipboard.too_slow()
            self._next_events([], seconds)

    def _next_events(self, others: list[int], seconds: float | None) -> bool:
        """Wait for events, or for one of some other files. Says whether that has something."""
        self._display.x.flush()
        if self._display.hand_out_events():
            return False
        files = [self._display.x.get_file_descriptor(), *others]
        return bool(set(select.select(files, [], [], seconds)[0]) & set(others))

    def _offer(self, formats: dict[int, Contents]) -> None:
        self._offered, self._owned_since = formats, self._display.server_time()
        owner = self._window if formats else 0
        self._core.SetSelectionOwner(owner, self._clipboard, self._owned_since)
        self._display.sync()

    def _serve(self, tell_of: Callable[[int, int], None], *, until_input_ends: bool) -> bool:
        """Answer requests. Gives False once something else has been copied."""
        while True:
            while self._events:
                event = self._events.popleft()
                if event[0] == _SELECTION_CLEAR:
                    return False
                if event[0] & 0x7F == _SELECTION_REQUEST:
                    stamp, _, window, _, target, place = struct.unpack_from("=6I", event, 4)
                    self._answer(stamp, window, target, place or target)
                    tell_of(window, target)
                elif (where := _property_of(event, _DELETED)) in self._sending:
                    self._send_more(where)
            if self._next_events([0] if until_input_ends else [], None):
                return bool(self._owner() == self._window)

    def _answer(self, stamp: int, window: int, target: int, place: int) -> None:
        atom, contents = self._display.atom, self._offered.get(target)
        if target == atom("TARGETS"):
            listed = (target, atom("TIMESTAMP"), *self._offered)
            contents = Contents(xproto.Atom.ATOM, 32, struct.pack(f"={len(listed)}I", *listed))
        elif target == atom("TIMESTAMP"):
            contents = Contents(xproto.Atom.INTEGER, 32, struct.pack("=I", self._owned_since))
        elif contents and len(contents.data) > _CHUNK_BYTES:
            self._sending[window, place] = contents
            changes = [xproto.EventMask.PropertyChange]
            self._core.ChangeWindowAttributes(window, xproto.CW.EventMask, changes)
            contents = Contents(atom("INCR"), 32, struct.pack("=I", len(contents.data)))
        if contents:
            self._write(window, place, contents)
        fields = (stamp, window, self._clipboard, target, place if contents else 0)
        self._core.SendEvent(False, window, 0, struct.pack("=B3x5I8x", _SELECTION_NOTIFY, *fields))

    def _send_more(self, where: tuple[int, int]) -> None:
        left = self._sending.pop(where)
        self._write(*where, left._replace(data=left.data[:_CHUNK_BYTES]))
        if left.data:
            self._sending[where] = left._replace(data=left.data[_CHUNK_BYTES:])

    def _write(self, window: int, place: int, contents: Contents) -> None:
        kind, bits, data = contents
        mode, items = xproto.PropMode.Replace, len(data) * 8 // bits
        self._core.ChangeProperty(mode, window, place, kind, bits, items, data)


def _property_of(event: bytes, state: int) -> tuple[int, int]:
    """The window and the property, if the event says that one has come or been deleted."""
    is_wanted = event[0] == _PROPERTY_NOTIFY and event[16] == state
    return struct.unpack_from("=2I", event, 4) if is_wanted else (0, 0)


if __name__ == "__main__":
    try:
        if sys.argv[1] == "read":
            clipboard.say_text(Keeper().text())
        else:
            wanted = clipboard.detach()
            Keeper().hold(wanted, int(sys.argv[2]))
    except clipboard.NotSaved as error:
        clipboard.say(error=str(error))
