"""An app that hides in the tray when it is closed: `tray.py qt` or `tray.py gtk`."""

import sys
from pathlib import Path


def note(event):
    with Path("events").open("a") as file:
        print(event, file=file)


def in_qt():
    from PyQt5 import QtWidgets

    app = QtWidgets.QApplication(["keeper"], quitOnLastWindowClosed=False)
    if not QtWidgets.QSystemTrayIcon.isSystemTrayAvailable():
        sys.exit("there is no tray")
    window, menu = QtWidgets.QPushButton("Sync", windowTitle="Keeper"), QtWidgets.QMenu()
    window.clicked.connect(lambda: note("Sync"))
    menu.addAction("Quit", lambda: (note("Quit"), app.quit()))
    icon = QtWidgets.QSystemTrayIcon(app.style().standardIcon(QtWidgets.QStyle.SP_DirIcon))
    icon.setContextMenu(menu)
    icon.activated.connect(lambda reason: reason == icon.Trigger and window.show())
    icon.show()
    window.show()
    app.exec()


def in_gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    button, menu, entry = Gtk.Button(label="Sync"), Gtk.Menu(), Gtk.MenuItem(label="Quit")
    window = Gtk.Window(title="Keeper", child=button)
    button.connect("clicked", lambda _: note("Sync"))
    window.connect("delete-event", lambda *_: window.hide_on_delete())
    entry.connect("activate", lambda _: (note("Quit"), Gtk.main_quit()))
    menu.append(entry)
    menu.show_all()
    icon = Gtk.StatusIcon(icon_name="folder")
    icon.connect("activate", lambda _: window.show_all())
    icon.connect("popup-menu", lambda _, *press: menu.popup(None, None, None, None, *press))
    window.show_all()
    Gtk.main()


{"qt": in_qt, "gtk": in_gtk}[sys.argv[1]]()
