"""A small GTK 3 app for specs to launch: `shop.py WITNESS`.

It writes what is done to it to the witness file. The SHOP_ variables vary it.
"""

import os
import signal
import sys
import time
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def press(button):
    with open(sys.argv[1], "a") as witness:
        print(button.get_label(), name.get_text(), len(password.get_text()), file=witness)
    if ending := {"Crash": crash, "Fail": fail, "Quit": Gtk.main_quit}.get(button.get_label()):
        GLib.timeout_add(int(os.environ.get("SHOP_DELAY", "0")), ending)
    total.set_text(f"Total: {os.environ.get('SHOP_TOTAL', '42')}")


def crash():
    print("the till is on fire", name.get_text(), password.get_text(), file=sys.stderr, flush=True)
    os.kill(os.getpid(), signal.SIGSEGV)


def fail():
    os._exit(3)


def tick():
    clock.set_text(f"Open for {time.monotonic():.2f} seconds")
    return True


GLib.set_prgname(os.environ.get("SHOP_NAME", "shop"))
name, password = Gtk.Entry(), Gtk.Entry(visibility=False)
total, clock = Gtk.Label(label="Nothing yet"), Gtk.Label()
column = Gtk.Box(orientation="vertical")
for text, entry in (("Name", name), ("Password", password)):
    row = Gtk.Box()
    row.add(Gtk.Label(label=text))
    row.add(entry)
    column.add(row)
column.add(Gtk.CheckButton(label="Gift wrap"))
for label in os.environ.get("SHOP_BUTTONS", "Save,Cancel").split(","):
    button = Gtk.Button(label=label)
    button.get_accessible().set_accessible_id(label.lower())
    button.connect("clicked", press)
    column.add(button)
column.add(total)
column.add(clock)
tick()
GLib.timeout_add(250, tick)
window = Gtk.Window(title="Shop", child=column)
window.connect("delete-event", lambda *_: "SHOP_STAYS" in os.environ)
window.connect("destroy", Gtk.main_quit)
window.show_all()
if "SHOP_KEEPS" in os.environ:
    kept = Path.home() / os.environ["SHOP_KEEPS"]
    name.set_text(kept.read_text() if kept.exists() else "")
    print("the screen is", window.get_screen().get_root_window().get_width(), "wide", flush=True)
    window.connect("delete-event", lambda *_: kept.write_text(name.get_text()) and False)
Gtk.main()
