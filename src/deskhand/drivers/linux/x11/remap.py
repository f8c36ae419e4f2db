"""Gives several keycodes new symbols in one request.

Every client reloads the keyboard after each change, which takes openbox 50 ms. The core request
would need one change a keycode, or would flatten the keys in between; XKB's copies those as they
are. xcffib cannot build or parse these two requests.
"""

import io
import struct
from collections.abc import Mapping

from xcffib import Cookie, xkb

from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import raw

_GET_MAP, _SET_MAP = 8, 9
_REPLY_HEADER_BYTES = 40
_KEY_HEADER = struct.Struct("=4BBBH")
_TWO_LEVEL = 1


async def remap(x: XConnection, symbols: Mapping[int, tuple[int, int] | None]) -> None:
    """Set each keycode's symbols, without Shift and with it, or take them away."""
    if not symbols:
        return
    first, count = min(symbols), max(symbols) - min(symbols) + 1
    extension, device, part = x.extension("XKEYBOARD"), xkb.ID.UseCoreKbd, xkb.MapPart.KeySyms
    query = struct.pack("=4xHHH2xBB14x", device, 0, part, first, count)
    asking = extension.send_request(_GET_MAP, io.BytesIO(query), Cookie, is_checked=True)
    if not (reply := await x.one(raw(asking))):
        return
    keys, offset = [], _REPLY_HEADER_BYTES
    for keycode in range(first, first + count):
        size = _KEY_HEADER.size + 4 * _KEY_HEADER.unpack_from(reply, offset)[-1]
        keys.append(_key(symbols[keycode]) if keycode in symbols else reply[offset : offset + size])
        offset += size
    total = sum(len(key) - _KEY_HEADER.size for key in keys) // 4
    limits = x.setup.min_keycode, x.setup.max_keycode
    header = struct.pack("=4xHHHBB2xBBH18x", device, part, 0, *limits, first, count, total)
    extension.send_request(_SET_MAP, io.BytesIO(header + b"".join(keys)))
    await x.sync()


def _key(levels: tuple[int, int] | None) -> bytes:
    if not levels:
        return _KEY_HEADER.pack(0, 0, 0, 0, 0, 0, 0)
    return _KEY_HEADER.pack(_TWO_LEVEL, 0, 0, 0, 1, 2, 2) + struct.pack("=II", *levels)
