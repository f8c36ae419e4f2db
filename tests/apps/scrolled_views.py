"""A view of Qt or GTK that is scrolled away from its start. It tells what was chosen.

Usage: `scrolled_views.py TOOLKIT VIEW [COUNT]`.
"""

import json
import sys
import threading

toolkit, view, *rest = sys.argv[1:]
NAMES = [f"item{number:02}" for number in range(int(rest[0]) if rest else 40)]
chosen = []


def answer():
    for _ in sys.stdin:
        print(json.dumps({"chosen": chosen}), flush=True)


def qt_tabs():
    tabs = QtWidgets.QTabWidget()
    for name in NAMES:
        tabs.addTab(QtWidgets.QWidget(), name)
    yield tabs
    tabs.setCurrentIndex(20)
    tabs.currentChanged.connect(lambda number: chosen.append(NAMES[number]))


def qt_form():
    area, form = QtWidgets.QScrollArea(widgetResizable=True), QtWidgets.QWidget()
    rows = QtWidgets.QFormLayout(form)
    for name in NAMES:
        rows.addRow(name, field := QtWidgets.QLineEdit())
        field.textEdited.connect(lambda _, name=name: chosen.append(name))
    area.setWidget(form)
    yield area
    area.verticalScrollBar().setValue(500)


def qt_filtered():
    items = QtWidgets.QListWidget()
    items.addItems(NAMES)
    items.item(1).setHidden(True)
    items.itemClicked.connect(lambda item: chosen.append(item.text()))
    yield items
    items.scrollToItem(items.item(25))


def qt_wrapped():
    items = QtWidgets.QListWidget(isWrapping=True)
    items.addItems(NAMES)
    items.itemClicked.connect(lambda item: chosen.append(item.text()))
    yield items


def qt_frozen():
    table = QtWidgets.QTableWidget(3, 12)
    for number in range(36):
        table.setItem(*divmod(number, 12), QtWidgets.QTableWidgetItem(NAMES[number]))
    frozen = QtWidgets.QTableView(table)
    frozen.setModel(table.model())
    frozen.setSelectionModel(table.selectionModel())
    frozen.verticalHeader().hide()
    yield table
    frozen.setGeometry(table.verticalHeader().width() + 1, 0, 102, 200)
    table.horizontalScrollBar().setValue(8)


def gtk3_icons():
    store = Gtk.ListStore(str)
    for name in NAMES:
        store.append([name])
    icons = Gtk.IconView(model=store, text_column=0, columns=2, item_padding=12)
    icons.connect("item-activated", lambda _, path: chosen.append(NAMES[path[0]]))
    yield Gtk.ScrolledWindow(child=icons)
    icons.get_vadjustment().set_value(400)


def gtk3_tabs():
    tabs = Gtk.Notebook(scrollable=True)
    for name in NAMES:
        tabs.append_page(Gtk.Box(), Gtk.Label(label=name))
    yield tabs
    tabs.set_current_page(20)
    tabs.connect("switch-page", lambda _, __, number: chosen.append(NAMES[number]))


def gtk4_list():
    factory = Gtk.SignalListItemFactory()
    factory.connect("setup", lambda _, row: row.set_child(Gtk.Label(height_request=36)))
    factory.connect("bind", lambda _, row: row.get_child().set_text(row.get_item().get_string()))
    rows = Gtk.ListView(model=Gtk.NoSelection(model=Gtk.StringList.new(NAMES)), factory=factory)
    rows.connect("activate", lambda _, number: chosen.append(NAMES[number]))
    yield Gtk.ScrolledWindow(child=rows)
    rows.get_vadjustment().set_value(700)


def gtk4_box():
    rows = Gtk.ListBox()
    for name in NAMES:
        rows.append(Gtk.Label(label=name))
    yield Gtk.ScrolledWindow(child=rows)
    rows.set_filter_func(lambda row: row.get_index() < 3)


def finish():
    next(steps, None)
    window.setWindowTitle("Ready") if toolkit == "qt" else window.set_title("Ready")


threading.Thread(target=answer, daemon=True).start()
steps = globals()[f"{toolkit}_{view}"]()
if toolkit == "qt":
    from PyQt5 import QtCore, QtWidgets

    app, window = QtWidgets.QApplication(["scrolled"]), QtWidgets.QMainWindow()
    window.setCentralWidget(next(steps))
    window.resize(420, 300)
    window.show()
    QtCore.QTimer.singleShot(0, finish)
    app.exec()
else:
    import gi

    gi.require_version("Gtk", f"{toolkit[-1]}.0")
    from gi.repository import GLib, Gtk

    Gtk.init(*([[]] if toolkit == "gtk3" else []))
    window = Gtk.Window(child=next(steps), default_width=420, default_height=300)
    window.show_all() if toolkit == "gtk3" else window.present()

    def when_laid_out(child, _):
        """Finish once a frame has been drawn at the start, as it has when a person scrolls."""
        if child.get_allocated_height() > 1:
            GLib.idle_add(finish)
        return child.get_allocated_height() <= 1

    window.get_child().add_tick_callback(when_laid_out)
    GLib.MainLoop().run()
