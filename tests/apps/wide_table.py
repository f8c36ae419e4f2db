"""A table of Qt or GTK 3 that is scrolled both ways, or rearranged. It tells what was pressed.

Usage: `wide_table.py TOOLKIT HABIT...`, with the habits scrolled, mirrored, swapped and dragged.
"""

import importlib
import json
import sys
import threading

toolkit, *habits = sys.argv[1:]
ROWS, COLUMNS = (40, 12) if "scrolled" in habits else (3, 2)
TITLES = ["Alpha", "Bravo", "Delta", "Echo", "Golf", "Hotel", "India", "Kilo", "Lima", "Mike"]
TITLES = [*TITLES, "Oscar", "Papa"][:COLUMNS]
TEXTS = [[f"{title.lower()}{row:02}" for title in TITLES] for row in range(ROWS)]
pressed = []


def answer():
    for _ in sys.stdin:
        print(json.dumps({"pressed": pressed}), flush=True)


def show_qt():
    widgets = importlib.import_module(f"PyQt{6 if toolkit == 'qt6' else 5}.QtWidgets")
    app = widgets.QApplication(["wide", *(["-reverse"] if "mirrored" in habits else [])])
    table = widgets.QTableWidget(ROWS, COLUMNS, windowTitle="Ready")
    table.setHorizontalHeaderLabels(TITLES)
    for row, texts in enumerate(TEXTS):
        for column, text in enumerate(texts):
            table.setItem(row, column, widgets.QTableWidgetItem(text))
    table.pressed.connect(lambda index: pressed.append(index.data()))
    table.horizontalHeader().sectionPressed.connect(lambda n: pressed.append(TITLES[n]))
    table.verticalHeader().sectionPressed.connect(pressed.append)
    if "swapped" in habits:
        table.horizontalHeader().moveSection(1, 0)
    if "dragged" in habits:
        table.verticalHeader().moveSection(ROWS - 1, 0)
    window = widgets.QMainWindow(windowTitle="Ready")
    window.setCentralWidget(table)
    window.resize(436, 304)
    window.show()
    table.horizontalScrollBar().setValue(3)
    table.verticalScrollBar().setValue(10)
    app.exec()


def show_gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    store = Gtk.ListStore(*[str] * COLUMNS)
    for texts in TEXTS:
        store.append(texts)
    view = Gtk.TreeView(model=store)
    for number, title in enumerate(TITLES):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=number))
        view.get_column(number).set_min_width(100)
    view.connect(
        "row-activated",
        lambda _, path, column: pressed.append(TEXTS[path[0]][TITLES.index(column.get_title())]),
    )
    pane = Gtk.ScrolledWindow(child=view)
    Gtk.Window(title="Ready", child=pane, default_width=436, default_height=304).show_all()
    Gtk.main()


threading.Thread(target=answer, daemon=True).start()
show_gtk() if toolkit == "gtk3" else show_qt()
