"""A GTK 3 window whose controls stop a person in ways that its accessibility route does not."""

import form_model
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


class Locks:
    def __init__(self):
        self.counts, self.sought = [], None
        log = Gtk.TextView()
        self.text = log.get_buffer()
        lock = self.text.create_tag("lock", editable=False)
        self.text.insert_with_tags(self.text.get_end_iter(), "Locked header\n", lock)
        sizes, cell = Gtk.ListStore(str, bool), Gtk.CellRendererText()
        for row in (("Small", True), ("Medium", False)):
            sizes.append(row)
        self.size = Gtk.ComboBox(model=sizes, active=0)
        self.size.pack_start(cell, True)
        self.size.add_attribute(cell, "text", 0)
        self.size.add_attribute(cell, "sensitive", 1)
        count = Gtk.SpinButton.new_with_range(0, 100, 5)
        count.set_snap_to_ticks(True)
        count.connect("value-changed", lambda spin: self.counts.append(spin.get_value()))
        seek = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        seek.connect("change-value", lambda _, __, value: setattr(self, "sought", value))
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for name, widget in {"Log": log, "Size": self.size, "Count": count, "Seek": seek}.items():
            box.add(Gtk.Label(label=name, mnemonic_widget=widget))
            box.add(widget)
        Gtk.Window(title="Locks", child=box, default_width=400).show_all()

    def state(self):
        shown = {"log": self.text.props.text, "size": self.size.get_active()}
        return shown | {"counts": self.counts, "sought": self.sought}


locks = Locks()
GLib.io_add_watch(
    0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, lambda *_: form_model.answer(locks)
)
Gtk.main()
