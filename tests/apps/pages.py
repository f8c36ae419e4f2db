"""A notebook and a stack, in the GTK version that the argument names."""

import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

notebook, stack, column = Gtk.Notebook(), Gtk.Stack(), Gtk.Box(orientation="vertical")
for title in ("General", "Advanced"):
    notebook.append_page(Gtk.Button(label=f"In {title}"), Gtk.Label(label=f"Notebook {title}"))
    stack.add_titled(Gtk.Button(label=f"On {title}"), title, f"Stack {title}")
window = Gtk.Window(title="Pages", child=column)
for part in (notebook, Gtk.StackSwitcher(stack=stack), stack):
    (column.add if sys.argv[1] == "3" else column.append)(part)
(window.show_all if sys.argv[1] == "3" else window.present)()
GLib.MainLoop().run()
