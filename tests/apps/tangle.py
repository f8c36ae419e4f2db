"""An app whose tree no toolkit would build: `tangle.py cycle|deep|wide`."""

import os
import sys

from gi.repository import Gio, GLib

SHAPE = sys.argv[1]
ROOT = "/org/a11y/atspi/accessible/root"
ENDLESS = 2**31 - 1
SHOWING = sum(1 << bit for bit in (8, 24, 25, 30))


def child(number, index):
    return {"cycle": number % 3 + 1, "deep": number + 1, "wide": number + index + 1}[SHAPE]


def answer(bus, message, incoming):
    if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return message
    path, body = message.get_path(), message.get_body()
    number = 0 if path == ROOT else int(path.rpartition("/")[2])
    count = {0: 1, 1: ENDLESS}.get(number, 0) if SHAPE == "wide" else 1
    asked = body[1] if message.get_member() == "Get" else message.get_member()
    index = body[0] if asked == "GetChildAtIndex" else 0
    ref = (bus.get_unique_name(), f"/org/a11y/atspi/accessible/{child(number, index)}")
    if asked == "GetChildren" and count == ENDLESS:
        os._exit(1)
    known = {
        "Name": ("v", GLib.Variant("s", f"part {number}" if number else "tangle")),
        "ChildCount": ("v", GLib.Variant("i", count)),
        "GetChildren": ("a(so)", [ref]),
        "GetChildAtIndex": ("(so)", ref),
        "GetState": ("au", [SHOWING, 0]),
        "GetRole": ("u", 23 if number == 1 else 39),
        "GetExtents": ("(iiii)", (0, 0, 100, 100)),
    }
    if asked not in known:
        return message
    reply = message.new_method_reply()
    reply.set_body(GLib.Variant(f"({known[asked][0]})", (known[asked][1],)))
    bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
    return None


launcher = ("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
(address,) = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(*launcher, None, None, 0, -1)
flags = Gio.DBusConnectionFlags
bus = Gio.DBusConnection.new_for_address_sync(
    address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
)
bus.add_filter(answer)
registry = ("org.a11y.atspi.Registry", ROOT, "org.a11y.atspi.Socket", "Embed")
bus.call_sync(*registry, GLib.Variant("((so))", ((bus.get_unique_name(), ROOT),)), None, 0, -1)
GLib.MainLoop().run()
