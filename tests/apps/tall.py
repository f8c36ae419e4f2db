"""A window of GTK 3, GTK 4 or Qt with two labels far down. It tells how far it is scrolled."""

import json
import sys
import threading

toolkit = sys.argv[1]
TEXTS = ["Ready", *(f"Line {n}" for n in range(60)), "Downstairs", "Buried"]


scrolled, presses = [0], []


def answer():
    for _ in sys.stdin:
        print(json.dumps({"scrolled": scrolled[-1:], "presses": len(presses)}), flush=True)


threading.Thread(target=answer, daemon=True).start()
if toolkit == "qt":
    from PyQt5 import QtWidgets

    app, content = QtWidgets.QApplication(["tall"]), QtWidgets.QWidget()
    column = QtWidgets.QVBoxLayout(content)
    for text in TEXTS:
        style = "color: transparent" if text == "Buried" else ""
        column.addWidget(QtWidgets.QLabel(text, styleSheet=style))
    window = QtWidgets.QScrollArea(windowTitle="Tall", widgetResizable=True)
    window.setWidget(content)
    window.verticalScrollBar().valueChanged.connect(scrolled.append)
    window.resize(300, 200)
    window.show()
    app.exec()
else:
    import gi

    gi.require_version("Gtk", f"{toolkit[-1]}.0")
    from gi.repository import GLib, Gtk

    Gtk.init(*([[]] if toolkit == "gtk3" else []))
    window = Gtk.Window(title="Tall", default_width=300, default_height=200)
    pane, column = Gtk.ScrolledWindow(), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    labels = [Gtk.Label(label=text, opacity=float(text != "Buried")) for text in TEXTS]
    (button := Gtk.Button(label="End", can_focus=False)).connect("clicked", presses.append)
    for widget in (*labels, button):
        column.add(widget) if toolkit == "gtk3" else column.append(widget)
    for holder, child in ((pane, column), (window, pane)):
        holder.add(child) if toolkit == "gtk3" else holder.set_child(child)
    pane.get_vadjustment().connect("value-changed", lambda bar: scrolled.append(bar.get_value()))
    window.show_all() if toolkit == "gtk3" else window.present()
    GLib.MainLoop().run()
