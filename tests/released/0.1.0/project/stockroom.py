"""The Qt 5 app that the released spec drives: `stockroom.py WITNESS`.

It writes what is done to it to the witness file. The locks beside it describe its tree, so it must
never change.
"""

import sys

from PyQt5 import QtCore, QtWidgets


def note(*words):
    with open(sys.argv[1], "a") as witness:
        print(*words, file=witness)
    status.setText(" ".join(map(str, words)))


class Pad(QtWidgets.QPushButton):
    def enterEvent(self, event):
        if self.text() == "Help":
            note("hovered Help")

    def mouseDoubleClickEvent(self, event):
        note("double-clicked", self.text())

    def contextMenuEvent(self, event):
        note("right-clicked", self.text())

    def mouseReleaseEvent(self, event):
        if (under := application.widgetAt(event.globalPos())) not in (self, None):
            note("dragged", self.text(), "to", under.text())
        super().mouseReleaseEvent(event)


def save():
    fields = (customer.text(), len(password.text()), size.currentText())
    note("saved", *fields, wrap.isChecked(), express.isChecked())


def button(text, said):
    return QtWidgets.QPushButton(text, clicked=lambda: note(said))


def row(*widgets):
    box = QtWidgets.QHBoxLayout()
    for widget in widgets:
        box.addWidget(widget)
    return box


application = QtWidgets.QApplication(sys.argv)
application.setApplicationName("stockroom")
window = QtWidgets.QMainWindow(windowTitle="Stockroom")
window.menuBar().addMenu("File").addAction("Export", lambda: note("exported"))
QtWidgets.QShortcut("Ctrl+K", window, lambda: note("pressed Ctrl+K"))
customer = QtWidgets.QLineEdit()
password = QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.Password)
size = QtWidgets.QComboBox()
size.addItems(["Small", "Large"])
wrap, express = QtWidgets.QCheckBox("Gift wrap"), QtWidgets.QCheckBox("Express", checked=True)
parts = QtWidgets.QTableWidget(2, 2, maximumHeight=90)
parts.setHorizontalHeaderLabels(["Part", "Bin"])
parts.verticalHeader().hide()
for index, text in enumerate(["Bolt", "North", "Washer", "South"]):
    parts.setItem(*divmod(index, 2), QtWidgets.QTableWidgetItem(text))
parts.itemSelectionChanged.connect(lambda: note("chose", parts.selectedItems()[0].text()))
towns = QtWidgets.QListWidget(maximumHeight=50, accessibleName="Towns")
towns.addItems(["Bath", "Derby", "Ely", "Hull", "Leeds", "Ripon", "Wells", "York"])
towns.verticalScrollBar().valueChanged.connect(lambda _: note("scrolled"))
terms = QtWidgets.QGroupBox("Terms")
terms.setLayout(row(QtWidgets.QLabel("Returns are free")))
status = QtWidgets.QLabel("Ready")
status.setSizePolicy(QtWidgets.QSizePolicy.Ignored, QtWidgets.QSizePolicy.Fixed)
window.setCentralWidget(QtWidgets.QWidget())
form = QtWidgets.QFormLayout(window.centralWidget())
form.addRow("Customer", customer)
form.addRow("Password", password)
form.addRow("Size", size)
form.addRow(row(wrap, express))
form.addRow(parts)
form.addRow(towns)
form.addRow(row(button("Add", "added 1"), button("Add", "added 2"), button("Recount", "recounted")))
form.addRow(row(Pad("Help"), Pad("Crate"), Pad("Shelf")))
form.addRow(terms)
form.addRow(row(status, QtWidgets.QPushButton("Save", clicked=save)))
window.setGeometry(QtCore.QRect(40, 40, 280, 420))
window.show()
application.exec()
