"""A window with a dialog that stays over it, and is not modal."""

import json
import sys
import threading

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

presses = []
sheet = Gtk.Window(title="Sheet", default_width=300, default_height=200)
palette = Gtk.Window(title="Palette", transient_for=sheet, default_width=200, default_height=120)
palette.set_position(Gtk.WindowPosition.CENTER_ON_PARENT)
for window, label in ((sheet, "Paint"), (palette, "Colour")):
    window.add(button := Gtk.Button(label=label))
    button.connect("clicked", lambda _, label=label: presses.append(label))
# It is centred on where the sheet is, and so must wait for that.
sheet.connect("map-event", lambda *_: palette.show_all())
sheet.show_all()


def answer():
    for _ in sys.stdin:
        print(json.dumps({"presses": presses}), flush=True)


threading.Thread(target=answer, daemon=True).start()
Gtk.main()
