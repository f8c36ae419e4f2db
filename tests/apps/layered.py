"""A window of GTK 4 or Qt with things that a person sees and that its tree does not tell."""

import sys

if sys.argv[1] == "gtk4":
    import gi

    gi.require_version("Gtk", "4.0")
    from gi.repository import GLib, Gtk

    Gtk.init()
    column, locked = Gtk.Box(orientation=Gtk.Orientation.VERTICAL), Gtk.Box(sensitive=False)
    locked.append(Gtk.Button(label="Sign in"))
    for widget in (Gtk.Button(label="Ready"), locked, Gtk.Spinner(spinning=True)):
        column.append(widget)
    Gtk.Window(title="Layered", child=column, default_width=300).present()
    GLib.MainLoop().run()
else:
    from PyQt5 import QtWidgets

    app, window = QtWidgets.QApplication(["layered"]), QtWidgets.QWidget(windowTitle="Layered")
    column, table = QtWidgets.QVBoxLayout(window), QtWidgets.QTableWidget(2, 3)
    table.setHorizontalHeaderLabels(["File", "Status", "Owner"])
    warning = app.style().standardIcon(QtWidgets.QStyle.SP_MessageBoxWarning)
    for row, name in enumerate(["a.txt", "b.txt"]):
        table.setItem(row, 0, QtWidgets.QTableWidgetItem(name))
    table.setItem(0, 1, QtWidgets.QTableWidgetItem(warning, ""))
    table.horizontalHeader().moveSection(2, 1)
    opener, bar = QtWidgets.QPushButton("Ready"), QtWidgets.QProgressBar(maximum=200)
    bar.setValue(100)
    notes = QtWidgets.QLineEdit(placeholderText="Optional remarks", accessibleName="Notes")
    for widget in (table, notes, bar, opener):
        column.addWidget(widget)
    shade = QtWidgets.QFrame(window, visible=False, styleSheet="background: rgba(0, 0, 0, 130)")
    QtWidgets.QVBoxLayout(shade).addWidget(QtWidgets.QPushButton("Keep"))
    opener.clicked.connect(lambda: (shade.setGeometry(window.rect()), shade.show()))
    window.resize(420, 300)
    window.show()
    app.exec()
