"""The form in Qt 5, or with the argument 6 in Qt 6."""

import importlib
import os
import sys
import threading

import form_model

QtCore, QtGui, QtWidgets = (
    importlib.import_module(f"PyQt{6 if sys.argv[1:] == ['6'] else 5}.{name}")
    for name in ("QtCore", "QtGui", "QtWidgets")
)
Shortcut = getattr(QtGui, "QShortcut", None) or QtWidgets.QShortcut


class Form(QtWidgets.QMainWindow):
    def __init__(self):
        super().__init__(windowTitle=form_model.TITLE)
        self.events = []
        self.dialog = None
        self.extra = {}
        menu = self.menuBar().addMenu("File")
        for name in ("Export", "Print"):
            menu.addAction(name, lambda name=name: self.record(name))
        Shortcut("Ctrl+Shift+K", self, lambda: self.record("Chord"))
        self.build_controls()

    def build_controls(self):
        self.name, self.email = QtWidgets.QLineEdit(), QtWidgets.QLineEdit(maxLength=30)
        self.password = QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.EchoMode.Password)
        self.notes = QtWidgets.QPlainTextEdit(maximumHeight=50)
        self.quantity = QtWidgets.QSpinBox(maximum=100)
        self.volume = QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, maximum=100)
        self.sizes = QtWidgets.QComboBox()
        self.sizes.addItems(form_model.SIZES)
        self.fruit = QtWidgets.QListWidget(maximumHeight=80)
        self.fruit.addItems(form_model.FRUITS)
        self.subscribe = QtWidgets.QCheckBox("Subscribe")
        self.status = QtWidgets.QLabel("Ready")
        self.setCentralWidget(QtWidgets.QWidget())
        grid = QtWidgets.QGridLayout(self.centralWidget())
        rows = {
            "Name": self.name,
            "Email": self.email,
            "Password": self.password,
            "Notes": self.notes,
            "Quantity": self.quantity,
            "Volume": self.volume,
            "Size": self.sizes,
            "Fruit": self.fruit,
        }
        for row, (text, control) in enumerate(rows.items()):
            label = QtWidgets.QLabel(text)
            if text == "Name":
                label.setBuddy(control)
            grid.addWidget(label, row, 0)
            grid.addWidget(control, row, 1)
        grid.addWidget(self.subscribe, len(rows), 1)
        self.buttons = QtWidgets.QHBoxLayout()
        save, delete, inert, review = map(self.button, ("Save", "Delete", "Inert", "Review"))
        delete.setEnabled(False)
        save.setContextMenuPolicy(QtCore.Qt.ContextMenuPolicy.CustomContextMenu)
        save.customContextMenuRequested.connect(lambda _: self.record("Right click"))
        for button in (save, delete, inert, review):
            self.buttons.addWidget(button)
        grid.addLayout(self.buttons, len(rows) + 1, 0, 1, 2)
        grid.addWidget(self.status, len(rows) + 2, 0, 1, 2)

    def button(self, label):
        button = QtWidgets.QPushButton(label)
        handlers = {"Inert": lambda: self.events.append(label), "Review": self.review}
        button.clicked.connect(lambda: handlers.get(label, lambda: self.record(label))())
        return button

    def record(self, event):
        self.events.append(event)
        self.status.setText(f"{event} {len(self.events)}")

    def review(self):
        self.dialog = QtWidgets.QDialog(self, windowTitle="Review order")
        self.comment = QtWidgets.QLineEdit()
        close = QtWidgets.QPushButton("Close", clicked=self.dialog.accept)
        column = QtWidgets.QVBoxLayout(self.dialog)
        for widget in (QtWidgets.QLabel("Comment"), self.comment, close):
            column.addWidget(widget)
        self.dialog.exec()
        self.dialog.deleteLater()
        self.dialog = None

    def insert(self, label):
        self.extra[label] = self.button(label)
        self.buttons.insertWidget(0, self.extra[label])

    def remove(self, label):
        button = self.extra.pop(label)
        button.hide()
        button.deleteLater()

    def state(self):
        fields = {"name": self.name, "email": self.email, "password": self.password}
        names = {field: name for name, field in {**fields, "notes": self.notes}.items()}
        return {name: field.text() for name, field in fields.items()} | {
            "notes": self.notes.toPlainText(),
            "quantity": self.quantity.value(),
            "volume": self.volume.value(),
            "size": self.sizes.currentText(),
            "fruit": next((item.text() for item in self.fruit.selectedItems()), None),
            "scroll": self.fruit.verticalScrollBar().value(),
            "subscribe": self.subscribe.isChecked(),
            "focus": names.get(self.focusWidget()),
            "dialog": self.dialog and {"comment": self.comment.text()},
            "window": [self.width(), self.height()],
            "events": self.events,
        }


class Commands(QtCore.QObject):
    """Read on a thread, because Windows cannot watch a pipe."""

    arrived = QtCore.pyqtSignal(str)

    def listen(self):
        for line in sys.stdin:
            self.arrived.emit(line)


application = QtWidgets.QApplication(sys.argv)
application.setApplicationName(os.environ.get("FORM_NAME", "form"))
form = Form()
form.show()
commands = Commands()
commands.arrived.connect(lambda line: form_model.obey(form, line))
threading.Thread(target=commands.listen, daemon=True).start()
application.exec()
