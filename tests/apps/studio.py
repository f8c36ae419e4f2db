"""A GTK 3 window with a canvas, a long list of rows to pick, and file dialogs."""

import subprocess
import sys

import form_model
import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

# A dialog in a process of its own, as a plug-in has.
PLUG_IN = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
dialog = Gtk.Dialog(title="Export options")
dialog.add_button("Apply", 7)
raise SystemExit(dialog.run())
"""


class Studio(Gtk.Window):
    def __init__(self):
        super().__init__(title="Studio")
        self.stroke, self.files, self.plug_in = [], [], None
        canvas = Gtk.DrawingArea(width_request=301, height_request=201)
        canvas.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON1_MOTION_MASK)
        for signal in ("button-press-event", "motion-notify-event"):
            canvas.connect(signal, lambda _, event: self.stroke.append([event.x, event.y]))
        rows = Gtk.ListStore(str, str, str)
        for number in range(1, int(sys.argv[1]) + 1):
            rows.append([f"Part {number}", "" if number % 2 else "even", str(number * 3)])
        self.table = Gtk.TreeView(model=rows)
        self.table.get_selection().set_mode(Gtk.SelectionMode.MULTIPLE)
        for column, title in enumerate(("Name", "Note", "Count")):
            self.table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=column))
        view = Gtk.ScrolledWindow(height_request=200, child=self.table)
        buttons, box = Gtk.Box(), Gtk.Box(orientation="vertical")
        for label, handler in (
            ("Open", self.choose),
            ("Save", self.choose),
            ("Export", self.export),
        ):
            buttons.add(button := Gtk.Button(label=label))
            button.connect("clicked", handler)
        buttons.add(Gtk.Entry(placeholder_text="Title", width_chars=5))
        for part in (buttons, canvas, view):
            box.add(part)
        self.add(box)

    def choose(self, button):
        verb = button.get_label()
        dialog = Gtk.FileChooserDialog(title=verb, transient_for=self, action=verb.lower())
        dialog.add_button(verb, Gtk.ResponseType.OK)
        dialog.set_default_response(Gtk.ResponseType.OK)
        dialog.set_do_overwrite_confirmation(True)
        if dialog.run() == Gtk.ResponseType.OK:
            self.files.append(dialog.get_filename())
        dialog.destroy()

    def export(self, _):
        self.plug_in = subprocess.Popen([sys.executable, "-c", PLUG_IN])

    def state(self):
        picked = self.table.get_selection().get_selected_rows()[1]
        return {
            "stroke": self.stroke,
            "files": self.files,
            "picked": [path[0] + 1 for path in picked],
            "plug_in": self.plug_in and self.plug_in.poll(),
        }


studio = Studio()
studio.show_all()
GLib.io_add_watch(sys.stdin, GLib.IO_IN, lambda *_: form_model.answer(studio))
Gtk.main()
