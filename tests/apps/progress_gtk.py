"""A GTK 3 window with a spinner, a progress bar and a field."""

import form_model
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


class Progress:
    def __init__(self):
        self.bar, self.entry = Gtk.ProgressBar(), Gtk.Entry(text="first")
        column = Gtk.Box(orientation="vertical", spacing=12)
        for part in (Gtk.Spinner(active=True), self.bar, self.entry, Gtk.Button(label="Stop")):
            column.add(part)
        Gtk.Window(title="Progress", child=column).show_all()

    def advance(self, fraction):
        self.bar.set_fraction(float(fraction))

    def write(self, text):
        self.entry.set_text(text)

    def state(self):
        return {}


app = Progress()
GLib.io_add_watch(0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, lambda *_: form_model.answer(app))
Gtk.main()
