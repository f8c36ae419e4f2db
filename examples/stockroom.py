"""The product that docs/tutorial.md tests: a list of stock, which is kept in the home folder."""

import json
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

FILE = Path.home() / "stockroom.json"


def add(_):
    rows.append([item.get_text(), count.get_value_as_int()])
    FILE.write_text(json.dumps([list(row) for row in rows]))
    show_total()


def show_total():
    total.set_text(f"Total: {sum(row[1] for row in rows)}")


GLib.set_prgname("stockroom")
rows = Gtk.ListStore(str, int)
for row in json.loads(FILE.read_text()) if FILE.exists() else []:
    rows.append(row)
item, count, total = Gtk.Entry(), Gtk.SpinButton.new_with_range(1, 999, 1), Gtk.Label()
button, table = Gtk.Button(label="Add"), Gtk.TreeView(model=rows, height_request=160)
button.connect("clicked", add)
form = Gtk.Box(spacing=8)
for number, (title, field) in enumerate({"Item": item, "Count": count}.items()):
    form.add(Gtk.Label(label=title, mnemonic_widget=field))
    form.add(field)
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=number))
form.add(button)
column = Gtk.Box(orientation="vertical", spacing=8, margin=12)
for part in (form, table, total):
    column.add(part)
show_total()
window = Gtk.Window(title="Stockroom", child=column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
