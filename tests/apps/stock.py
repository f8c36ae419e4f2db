"""A table of 300 rows, some of whose cells are empty: `stock.py gtk3|qt`."""

import sys

HEADERS = ("Item", "Note", "Count")
ROWS = [(f"Part {n}", "" if n % 3 else "low", f"{n:03}") for n in range(300)]


def gtk3():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    store = Gtk.ListStore(str, str, str)
    for row in ROWS:
        store.append(row)
    table = Gtk.TreeView(model=store)
    for column, title in enumerate(HEADERS):
        table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=column))
    view = Gtk.ScrolledWindow(width_request=400, height_request=300, child=table)
    Gtk.Window(title="Stock", child=view).show_all()
    Gtk.main()


def qt():
    from PyQt5 import QtWidgets

    app = QtWidgets.QApplication(["stock"])
    table = QtWidgets.QTableWidget(len(ROWS), len(HEADERS), windowTitle="Stock")
    table.setHorizontalHeaderLabels(HEADERS)
    for number, row in enumerate(ROWS):
        for column, text in enumerate(row):
            table.setItem(number, column, QtWidgets.QTableWidgetItem(text))
    window = QtWidgets.QMainWindow(windowTitle="Stock")
    window.setCentralWidget(table)
    window.resize(500, 300)
    window.show()
    app.exec()


if __name__ == "__main__":
    {"gtk3": gtk3, "qt": qt}[sys.argv[1]]()
