"""The clipboard's keeper on wlroots. `drivers/linux/clipboard.py` says what it is for."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable

from deskhand.drivers.linux import clipboard
from deskhand.drivers.linux.wayland.wire import Event, Wire
from deskhand.drivers.linux.wlroots.clipboard import DataDevice

_CREATE_SOURCE = _SET_SELECTION = _OFFER = _RECEIVE = _SEND = 0
_UTF8 = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")


async def read() -> None:
    wire, device = await _connect()
    found = await _fetch(wire, device, [name for name in _UTF8 if name in device.formats][:1])
    clipboard.say_text(next(iter(found.values()), None))


async def hold(text: str) -> None:
    wire, device = await _connect()
    offer, saved = device.offer, await _fetch(wire, device, device.formats)
    await wire.sync()
    if (device.offer, device.changed_at) != (offer, None):
        raise clipboard.NotSaved("something was copied just then")
    formats = dict.fromkeys(_UTF8, text.encode()) | clipboard.HIDE_FROM_HISTORY
    replaced = await _offer(wire, device, formats, clipboard.say)
    clipboard.say()
    await asyncio.to_thread(sys.stdin.buffer.read)
    await wire.sync()
    if not replaced:
        replaced = await _offer(wire, device, saved, lambda: None)
        clipboard.hang_up()
        await wire.until(lambda: replaced or not saved, None)


async def _connect() -> tuple[Wire, DataDevice]:
    wire = await Wire.open(os.environ)
    device = DataDevice(wire)
    await wire.sync()
    return wire, device


async def _fetch(wire: Wire, device: DataDevice, formats: list[str]) -> dict[str, bytes]:
    found, loop = dict[str, bytes](), asyncio.get_running_loop()
    try:
        async with asyncio.timeout(clipboard.SAVING_SECONDS):
            for name in list(formats):
                ours, theirs = os.pipe()
                wire.send(device.offer, _RECEIVE, name, fd=theirs)
                os.close(theirs)
                stream, data = asyncio.StreamReader(), bytearray()
                protocol = asyncio.StreamReaderProtocol(stream)
                await loop.connect_read_pipe(lambda: protocol, os.fdopen(ours, "rb"))  # noqa: B023
                while part := await stream.read(1 << 20):
                    data += part
                    clipboard.check_size(len(data) + sum(map(len, found.values())))
                found[name] = bytes(data)
    except TimeoutError:
        raise clipboard.too_slow() from None
    return found


async def _offer(
    wire: Wire, device: DataDevice, formats: dict[str, bytes], on_fetch: Callable[[], None]
) -> list[Event]:
    """Put contents on the clipboard. The list gets an entry once something else is copied."""
    replaced: list[Event] = []

    def on_event(event: Event) -> None:
        if event.opcode != _SEND:
            replaced.append(event)
            return
        name, pipe = event.read("sh")
        threading.Thread(target=_write, args=(pipe, formats.get(name, b"")), daemon=True).start()
        if name in _UTF8:
            on_fetch()

    source = wire.new(on_event) if formats else 0
    if source:
        wire.send(device.manager, _CREATE_SOURCE, source)
    for name in formats:
        wire.send(source, _OFFER, name)
    wire.send(device.id, _SET_SELECTION, source)
    await wire.sync()
    return replaced


def _write(pipe: int, data: bytes) -> None:
    os.set_blocking(pipe, True)
    with contextlib.suppress(OSError), open(pipe, "wb") as file:
        file.write(data)


if __name__ == "__main__":
    try:
        asyncio.run(read() if sys.argv[1] == "read" else hold(clipboard.detach()))
    except clipboard.NotSaved as error:
        clipboard.say(error=str(error))
