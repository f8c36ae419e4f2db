"""A document with a libadwaita dialog over it, which needs libadwaita 1.5."""

import json
import sys
import threading

import gi

gi.require_version("Adw", "1")
from gi.repository import Adw, Gtk  # noqa: E402

presses = []


def show(application):
    erase = Gtk.Button(label="Erase")
    erase.connect("clicked", lambda _: presses.append("Erase"))
    window = Adw.ApplicationWindow(application=application, title="Draft", content=erase)
    window.set_default_size(500, 400)
    window.present()
    dialog = Adw.AlertDialog(heading="Preferences") if sys.argv[1] == "alert" else Adw.Dialog()
    if sys.argv[1] == "alert":
        dialog.add_response("done", "Done")
    else:
        done = Gtk.Button(label="Done")
        done.connect("clicked", lambda _: dialog.close())
        dialog.set_child(done)
    dialog.present(window)


def answer():
    for _ in sys.stdin:
        print(json.dumps({"presses": presses}), flush=True)


threading.Thread(target=answer, daemon=True).start()
application = Adw.Application()
application.connect("activate", show)
application.run([])
