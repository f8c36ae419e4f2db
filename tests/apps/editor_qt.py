"""Menus of every kind, a drop-down and tabs, in Qt 5, or with the argument 6 in Qt 6."""

import importlib
import sys
import threading

import form_model

QtCore, QtWidgets = (
    importlib.import_module(f"PyQt{6 if sys.argv[1:] == ['6'] else 5}.{name}")
    for name in ("QtCore", "QtWidgets")
)


class Editor(QtWidgets.QMainWindow):
    asked = QtCore.pyqtSignal(str)

    def __init__(self):
        super().__init__(windowTitle="Editor")
        self.events = []
        self.resize(420, 300)
        file = self.filled(self.menuBar().addMenu("File"), "Export")
        self.filled(file.addMenu("Recent"), "Monday", "Tuesday")
        self.filled(self.menuBar().addMenu("Help"), "About")
        more = QtWidgets.QToolButton(
            text="More", popupMode=QtWidgets.QToolButton.ToolButtonPopupMode.InstantPopup
        )
        clip = QtWidgets.QPushButton("Clip")
        more.setMenu(self.filled(QtWidgets.QMenu(more), "Rename", "Archive"))
        context = self.filled(QtWidgets.QMenu(clip), "Cut", "Paste")
        clip.setContextMenuPolicy(QtCore.Qt.ContextMenuPolicy.CustomContextMenu)
        clip.customContextMenuRequested.connect(lambda at: context.popup(clip.mapToGlobal(at)))
        self.sizes, self.status = QtWidgets.QComboBox(), QtWidgets.QLabel("Ready")
        self.sizes.addItems(form_model.SIZES)
        self.setCentralWidget(QtWidgets.QWidget())
        column, row = QtWidgets.QVBoxLayout(self.centralWidget()), QtWidgets.QHBoxLayout()
        for widget in (more, clip, QtWidgets.QLabel("Size"), self.sizes):
            row.addWidget(widget)
        column.addLayout(row)
        column.addWidget(self.tabs())
        column.addWidget(self.status)

    def filled(self, menu, *names):
        for name in names:
            menu.addAction(name, lambda name=name: self.record(name))
        return menu

    def tabs(self):
        tabs = QtWidgets.QTabWidget()
        for title, option in (("General", "Bold"), ("Advanced", "Verbose")):
            page, apply = QtWidgets.QWidget(), QtWidgets.QPushButton("Apply")
            apply.clicked.connect(lambda _, title=title: self.record(f"Apply {title}"))
            column = QtWidgets.QVBoxLayout(page)
            column.addWidget(QtWidgets.QCheckBox(option))
            column.addWidget(apply)
            tabs.addTab(page, title)
        return tabs

    def record(self, event):
        self.events.append(event)
        self.status.setText(f"Did {event}")

    def state(self):
        return {"events": self.events, "size": self.sizes.currentText()}

    def listen(self):
        """On a thread, because Windows cannot watch a pipe."""
        for line in sys.stdin:
            self.asked.emit(line)


application = QtWidgets.QApplication(sys.argv)
application.setApplicationName("editor")
editor = Editor()
editor.show()
editor.asked.connect(lambda line: form_model.obey(editor, line))
threading.Thread(target=editor.listen, daemon=True).start()
application.exec()
