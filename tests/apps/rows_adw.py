"""A libadwaita spin row and a carousel under a tall text. It needs libadwaita 1.4."""

import json
import sys
import threading

import gi

gi.require_version("Adw", "1")
from gi.repository import Adw, Gtk  # noqa: E402

state = {"presses": [], "copies": 1}


def show(application):
    copies = Adw.SpinRow.new_with_range(1, 9, 1)
    copies.set_title("Copies")
    copies.connect("notify::value", lambda *_: state.update(copies=copies.get_value()))
    group, carousel = Adw.PreferencesGroup(), Adw.Carousel()
    group.add(Adw.SwitchRow(title="Collate"))
    group.add(copies)
    for name in ("Print", "Preview"):
        button = Gtk.Button(label=name, hexpand=True)
        button.connect("clicked", lambda _, name=name: state["presses"].append(name))
        carousel.append(button)
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for part in (group, Gtk.Label(label="Ready", vexpand=True), carousel):
        box.append(part)
    window = Adw.ApplicationWindow(application=application, title="Printing", content=box)
    window.set_default_size(500, 400)
    window.present()


def answer():
    for _ in sys.stdin:
        print(json.dumps(state), flush=True)


threading.Thread(target=answer, daemon=True).start()
application = Adw.Application()
application.connect("activate", show)
application.run([])
