"""An app whose tree no toolkit would build: `tangle.py cycle|deep|wide`."""

import asyncio
import sys

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

SHAPE = sys.argv[1]
ROOT = "/org/a11y/atspi/accessible/root"
ENDLESS = 2**31 - 1
SHOWING = sum(1 << bit for bit in (8, 24, 25, 30))


def child(number, index):
    return {"cycle": number % 3 + 1, "deep": number + 1, "wide": number + index + 1}[SHAPE]


def answer(bus, message):
    if message.message_type is not MessageType.METHOD_CALL:
        return None
    number = 0 if message.path == ROOT else int(message.path.rpartition("/")[2])
    count = {0: 1, 1: ENDLESS}.get(number, 0) if SHAPE == "wide" else 1
    asked = message.body[1] if message.member == "Get" else message.member
    index = message.body[0] if asked == "GetChildAtIndex" else 0
    ref = (bus.unique_name, f"/org/a11y/atspi/accessible/{child(number, index)}")
    if asked == "GetChildren" and count == ENDLESS:
        sys.exit("asked to list two billion children")
    known = {
        "Name": ("v", Variant("s", f"part {number}" if number else "tangle")),
        "ChildCount": ("v", Variant("i", count)),
        "GetChildren": ("a(so)", [ref]),
        "GetChildAtIndex": ("(so)", ref),
        "GetState": ("au", [SHOWING, 0]),
        "GetRole": ("u", 23 if number == 1 else 39),
        "GetExtents": ("(iiii)", (0, 0, 100, 100)),
    }
    if asked not in known:
        return Message.new_error(message, "org.freedesktop.DBus.Error.UnknownMethod", asked)
    return Message.new_method_return(message, known[asked][0], [known[asked][1]])


async def main():
    session = await MessageBus().connect()
    reply = await session.call(
        Message("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
    )
    bus = await MessageBus(bus_address=reply.body[0]).connect()
    bus.add_message_handler(lambda message: answer(bus, message))
    socket = ("org.a11y.atspi.Registry", ROOT, "org.a11y.atspi.Socket")
    await bus.call(Message(*socket, "Embed", signature="(so)", body=[(bus.unique_name, ROOT)]))
    await bus.wait_for_disconnect()


asyncio.run(main())
