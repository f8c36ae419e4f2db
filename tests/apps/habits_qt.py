"""The form of awkward habits in Qt 5 or Qt 6: `habits_qt.py 5`."""

import importlib
import sys

import form_model
import habits_model as model

QtCore, QtGui, QtWidgets = (
    importlib.import_module(f"PyQt{sys.argv[1]}.{name}")
    for name in ("QtCore", "QtGui", "QtWidgets")
)
Qt = QtCore.Qt


class Entry(QtWidgets.QLineEdit):
    focused = QtCore.pyqtSignal()

    def focusInEvent(self, event):
        super().focusInEvent(event)
        self.focused.emit()


class Form(model.Habits):
    def __init__(self):
        super().__init__()
        self.window = QtWidgets.QMainWindow(windowTitle=model.TITLE)
        self.window.setCentralWidget(QtWidgets.QWidget())
        self.menu = self.window.menuBar().addMenu("File")
        self.entry = self.menu.addAction("Store", lambda: self.press("Store", "save"))
        self.grid = QtWidgets.QFormLayout(self.window.centralWidget())
        self.spots = {}
        # It takes the focus first, as a page's body does.
        self.grid.addRow(QtWidgets.QPushButton("Help"))
        for label, widget in self.build():
            self.grid.addRow(label, widget) if label else self.grid.addRow(widget)
        self.grid.addRow(status := QtWidgets.QLabel("Ready"))
        self.say = status.setText
        self.window.resize(420, 100)
        self.window.show()

    def after(self, milliseconds, act):
        QtCore.QTimer.singleShot(milliseconds, act)

    def text(self, name, habit):
        entry = Entry()
        self.readers[name] = entry.text
        signal = {"late": entry.editingFinished, "edited": entry.textEdited}
        signal.get(habit, entry.textChanged).connect(lambda *_: self.store(name))
        if habit == "digits":
            pattern = QtCore.QRegularExpression(r"\d*")
            entry.setValidator(QtGui.QRegularExpressionValidator(pattern, entry))
        elif habit == "limit":
            entry.setMaxLength(5)
        elif habit == "mask":
            entry.setInputMask("000-0000")
        elif habit == "upper":
            entry.textEdited.connect(lambda text: entry.setText(text.upper()))
        elif habit == "caret":
            entry.textEdited.connect(lambda _: entry.setCursorPosition(0))
        elif habit == "complete":
            entry.setCompleter(completer := QtWidgets.QCompleter([model.COMPLETION], entry))
            completer.setCompletionMode(completer.CompletionMode.InlineCompletion)
        elif habit == "jump":
            entry.focused.connect(lambda: self.later(30, self.widgets["Notes"].setFocus))
        elif habit in {"advance", "password advance"}:
            entry.textEdited.connect(lambda t: len(t) == 3 and self.widgets["Notes"].setFocus())
        if habit.startswith("password"):
            entry.setEchoMode(entry.EchoMode.Password)
        return entry

    def reveal(self, name):
        self.widgets[name].setEchoMode(Entry.EchoMode.Normal)

    def notes(self, name, habit):
        area = QtWidgets.QTextEdit() if habit == "rich" else QtWidgets.QPlainTextEdit()
        area.setFixedHeight(56)
        area.setTabChangesFocus(True)
        self.readers[name] = area.toPlainText
        area.textChanged.connect(lambda: self.store(name))
        return area

    def number(self, name, habit):
        spin = QtWidgets.QDoubleSpinBox(minimum=-100, maximum=1000)
        self.readers[name] = lambda: float(spin.cleanText() or 0)
        signal = spin.editingFinished if habit == "late" else spin.valueChanged
        signal.connect(lambda *_: self.store(name))
        return spin

    def date(self, name, habit):
        edit = QtWidgets.QTimeEdit() if habit == "time" else QtWidgets.QDateEdit()
        edit.setDisplayFormat("HH:mm" if habit == "time" else "dd/MM/yyyy")
        written = "HH:mm" if habit == "time" else "yyyy-MM-dd"
        self.readers[name] = lambda: edit.dateTime().toString(written)
        edit.dateTimeChanged.connect(lambda _: self.store(name))
        return edit

    def slider(self, name, habit):
        slider = QtWidgets.QSlider(Qt.Orientation.Horizontal, maximum=100, singleStep=25)
        slider.valueChanged.connect(lambda value: slider.setValue(round(value / 25) * 25))
        slider.valueChanged.connect(lambda _: self.store(name))
        self.readers[name] = slider.value
        return slider

    def rebuild(self, name, make):
        old, new = self.widgets[name], make()
        self.grid.replaceWidget(old, new)
        if label := self.grid.labelForField(new):
            label.setBuddy(new)
        self.widgets[name] = new
        old.hide()
        old.deleteLater()

    def answer(self, name, habit, make):
        if habit != "revert":
            self.store(name)
        if habit in {"revert", "rebuild"}:
            self.later(0, lambda: self.rebuild(name, lambda: make(name, habit)))

    def check(self, name, habit):
        box = QtWidgets.QCheckBox(name, checked=self.stored.get(name, False))
        box.setSizePolicy(*[QtWidgets.QSizePolicy.Policy.Fixed] * 2)
        self.readers[name] = box.isChecked
        box.clicked.connect(lambda: self.answer(name, habit, self.check))
        return box

    def choice(self, name, habit):
        box = QtWidgets.QComboBox()
        box.addItems(model.OPTIONS)
        box.setCurrentText(self.stored.get(name, model.OPTIONS[0]))
        self.readers[name] = box.currentText
        box.activated.connect(lambda _: self.answer(name, habit, self.choice))
        return box

    def rows(self, name, habit):
        holder, self.person_rows = QtWidgets.QWidget(), []
        column = QtWidgets.QVBoxLayout(holder)
        for index in range(len(self.people)):
            row, label = QtWidgets.QWidget(), QtWidgets.QLabel()
            remove = QtWidgets.QPushButton("Remove")
            remove.clicked.connect(lambda _, index=index: self.remove(index))
            line = QtWidgets.QHBoxLayout(row)
            line.setContentsMargins(0, 0, 0, 0)
            for widget in (QtWidgets.QCheckBox("Select"), label, remove):
                line.addWidget(widget)
            column.addWidget(row)
            self.person_rows.append((row, label, remove))
        self.show_people()
        return holder

    def show_people(self):
        for index, (row, label, _) in enumerate(self.person_rows):
            row.setVisible(index < len(self.people))
            label.setText("".join(self.people[index : index + 1]))

    def table(self, name, habit):
        table = QtWidgets.QTableWidget(len(model.STOCK), 2, minimumHeight=125)
        table.setHorizontalHeaderLabels(["Item", "Count"])
        table.verticalHeader().hide()
        for row, texts in enumerate(model.STOCK):
            for column, text in enumerate(texts):
                table.setItem(row, column, item := QtWidgets.QTableWidgetItem(text))
                if not column:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.spots[f"Count of {texts[0]}"] = table, table.item(row, 1), False
        rows = range(table.rowCount())
        self.readers[name] = lambda: {
            table.item(r, 0).text(): table.item(r, 1).text() for r in rows
        }
        table.itemChanged.connect(lambda _: self.store(name))
        return table

    def tree(self, name, habit):
        tree = QtWidgets.QTreeWidget(maximumHeight=80, headerHidden=True, rootIsDecorated=False)
        items = [QtWidgets.QTreeWidgetItem(tree, [f"{item} kit"]) for item, _ in model.STOCK]
        for item in items:
            item.setCheckState(0, Qt.CheckState.Unchecked)
            self.spots[item.text(0)] = tree, item, True
        is_on = Qt.CheckState.Checked
        self.readers[name] = lambda: {i.text(0): i.checkState(0) == is_on for i in items}
        tree.itemChanged.connect(lambda *_: self.store(name))
        return tree

    def button(self, name, habit):
        button = QtWidgets.QPushButton(name)
        button.clicked.connect(lambda: self.press(button.text(), habit))
        return button

    def relabel(self, name, *words):
        self.widgets[name].setText(" ".join(words))

    def ticker(self, name, habit):
        holder = QtWidgets.QWidget()
        holder.setFixedHeight(40)
        line = QtWidgets.QHBoxLayout(holder)
        line.addWidget(label := QtWidgets.QLabel())

        def log(text):
            line.addWidget(QtWidgets.QLabel(text))
            if line.count() > 2:
                line.takeAt(0).widget().deleteLater()

        self.tick(habit, log if habit == "log" else label.setText)
        return holder

    def cover(self):
        page = self.window.centralWidget()
        self.sheet = QtWidgets.QFrame(page, autoFillBackground=True)
        self.sheet.setGeometry(page.rect())
        column = QtWidgets.QVBoxLayout(self.sheet)
        column.addWidget(QtWidgets.QLabel("We value your privacy"))
        self.dismiss = QtWidgets.QPushButton("Dismiss")
        self.dismiss.setSizePolicy(*[QtWidgets.QSizePolicy.Policy.Expanding] * 2)
        self.dismiss.clicked.connect(lambda: (self.presses.append("Dismiss"), self.uncover()))
        column.addWidget(self.dismiss)
        self.sheet.show()

    def uncover(self):
        self.sheet.hide()
        self.sheet.deleteLater()
        self.sheet = None

    def open_dialog(self):
        self.dialog = QtWidgets.QDialog(self.window, windowTitle="Report", modal=True)
        self.close = QtWidgets.QPushButton("Close", self.dialog, clicked=self.dialog.accept)
        self.dialog.finished.connect(lambda _: setattr(self, "dialog", None))
        self.dialog.show()

    def has_focus(self, widget):
        return self.window.focusWidget() is widget

    def places(self):
        def centre(widget, rect=None):
            point = widget.mapToGlobal((rect or widget.rect()).center())
            return [point.x(), point.y()]

        places = {name: centre(widget) for name, widget in self.widgets.items()}
        for person, (_, _, remove) in zip(self.people, self.person_rows or (), strict=False):
            places[f"Remove {person}"] = centre(remove)
        for name, (view, item, is_box) in self.spots.items():
            rect = view.visualItemRect(item)
            rect.setWidth(20 if is_box else rect.width())
            places[name] = centre(view.viewport(), rect)
        bar = self.window.menuBar()
        places["File"] = centre(bar, bar.actionGeometry(self.menu.menuAction()))
        if self.menu.isVisible():
            places["Store"] = centre(self.menu, self.menu.actionGeometry(self.entry))
        places |= {"Dismiss": centre(self.dismiss)} if self.sheet else {}
        return places | ({"Close": centre(self.close)} if self.dialog else {})


application = QtWidgets.QApplication(["habits"])
form = Form()
notifier = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Type.Read)
notifier.activated.connect(lambda: form_model.answer(form) or application.quit())
application.exec()
