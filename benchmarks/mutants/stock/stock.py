"""Stockroom, a Qt 6 stock list with an edit dialog, a filter and a file. Needs PyQt6.

The variable MUTANT switches on one of the bugs in ../bugs.csv.
"""

import json
import os
import resource
import signal
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from PyQt6 import QtWidgets as qt
from PyQt6.QtCore import QTimer

COLUMNS = ("SKU", "Item", "Location", "Quantity", "Reorder at", "Unit price")
DISK_MS = 400


def bug(name):
    return os.environ.get("MUTANT") == name


def segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.raise_signal(signal.SIGSEGV)


@dataclass
class Item:
    sku: str
    name: str
    location: str
    quantity: int
    reorder_at: int
    price: float


STOCK = [
    Item("HB-100", "Hex bolt", "Aisle 1", 120, 50, 0.25),
    Item("WN-210", "Wing nut", "Aisle 1", 8, 20, 0.40),
    Item("BH-330", "Brass hinge", "Aisle 2", 35, 10, 3.20),
    Item("DH-415", "Door handle", "Aisle 2", 12, 12, 11.50),
    Item("PL-520", "Padlock", "Cage", 4, 6, 8.75),
    Item("CT-605", "Cable tie", "Aisle 3", 300, 100, 0.05),
]


class ItemDialog(qt.QDialog):
    def __init__(self, parent, title, item):
        super().__init__(parent, windowTitle=title)
        self.sku, self.name = qt.QLineEdit(item.sku), qt.QLineEdit(item.name)
        self.location = qt.QComboBox()
        self.location.addItems(["Aisle 1", "Aisle 2", "Aisle 3", "Cage"])
        self.location.setCurrentText(item.location)
        self.quantity = qt.QSpinBox(maximum=9999, value=item.quantity)
        self.reorder_at = qt.QSpinBox(maximum=9999, value=item.reorder_at)
        self.price = qt.QDoubleSpinBox(maximum=9999, value=item.price)
        standard = qt.QDialogButtonBox.StandardButton
        buttons = qt.QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = qt.QFormLayout(self)
        fields = (self.sku, self.name, self.location, self.quantity, self.reorder_at, self.price)
        for label, field in zip(("SKU", "Name", *COLUMNS[2:]), fields, strict=True):
            form.addRow(f"{label}:", field)
        form.addRow(buttons)

    def item(self):
        name, location = self.name.text(), self.location.currentText()
        quantity, reorder_at = self.quantity.value(), self.reorder_at.value()
        if bug("stock-fields-swapped"):
            quantity, reorder_at = reorder_at, quantity
        return Item(self.sku.text(), name, location, quantity, reorder_at, self.price.value())


class Stockroom(qt.QMainWindow):
    def __init__(self, file):
        super().__init__(windowTitle="Stockroom[*]")
        self.file, self.items, self.shown, self.order = file, list(STOCK), [], None
        self.write()
        self.search = qt.QLineEdit(placeholderText="Search", accessibleName="Search")
        self.search.textChanged.connect(self.refresh)
        self.low_only = qt.QCheckBox("Low stock only", toggled=self.refresh)
        self.edit_button = qt.QPushButton("Edit…", clicked=self.edit, enabled=False)
        self.delete_button = qt.QPushButton("Delete", clicked=self.delete, enabled=False)
        self.table = qt.QTableWidget(0, len(COLUMNS), accessibleName="Stock")
        self.count, self.worth = qt.QLabel(), qt.QLabel()
        self.set_up_table()
        self.lay_out()
        if bug("stock-edit-enabled"):
            self.edit_button.setEnabled(True)
        self.refresh()

    def set_up_table(self):
        table = self.table
        table.setHorizontalHeaderLabels(COLUMNS)
        table.verticalHeader().hide()
        table.setEditTriggers(table.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().sectionClicked.connect(self.sort)
        table.itemSelectionChanged.connect(self.follow_selection)

    def lay_out(self):
        menu = self.menuBar().addMenu("&File")
        menu.addAction("&Save", "Ctrl+S", self.save)
        menu.addAction("&Reload", "Ctrl+R", self.reload)
        menu.addAction("&Quit", "Ctrl+Q", self.close)
        bar, add = qt.QHBoxLayout(), qt.QPushButton("Add item…", clicked=self.add)
        for widget in (self.search, self.low_only, add, self.edit_button, self.delete_button):
            bar.addWidget(widget)
        self.setCentralWidget(qt.QWidget())
        page = qt.QVBoxLayout(self.centralWidget())
        page.addLayout(bar)
        page.addWidget(self.table)
        self.message = qt.QLabel("Ready")
        self.statusBar().addWidget(self.message, 1)
        self.statusBar().addPermanentWidget(self.count)
        self.statusBar().addPermanentWidget(self.worth)
        self.resize(720, 380)

    def matches(self, item):
        is_low = item.quantity <= item.reorder_at
        if bug("stock-low-off-by-one"):
            is_low = item.quantity < item.reorder_at
        if self.low_only.isChecked() and not is_low:
            return False
        return self.search.text().lower() in item.name.lower()

    def refresh(self):
        self.shown = [item for item in self.items if self.matches(item)]
        if self.order:
            self.shown.sort(key=lambda item: asdict(item)[self.order])
            if bug("stock-last-rows-swapped"):
                self.shown[-2:] = reversed(self.shown[-2:])
        self.table.clearSelection()
        self.table.setRowCount(len(self.shown))
        for row, item in enumerate(self.shown):
            cells = [item.sku, item.name, item.location, item.quantity, item.reorder_at]
            if bug("stock-location-cut"):
                cells[2] = item.location[:-1]
            if bug("stock-stale-quantity"):
                cells[3] = next((old for old in STOCK if old.sku == item.sku), item).quantity
            for column, text in enumerate([*cells, f"${item.price:.2f}"]):
                self.table.setItem(row, column, qt.QTableWidgetItem(str(text)))
        self.count.setText(f"Showing {len(self.shown)} of {len(self.items)} items")
        counted = STOCK if bug("stock-stale-value") else self.items
        worth = sum(item.quantity * item.price for item in counted)
        sign = "-" if bug("stock-value-negative") else ""
        self.worth.setText(f"Stock value: {sign}${worth:,.2f}")

    def sort(self, column):
        self.order = list(asdict(STOCK[0]))[column]
        self.refresh()

    def follow_selection(self):
        for button in (self.edit_button, self.delete_button):
            button.setEnabled(bool(self.table.selectedItems()))

    def selected(self):
        return self.shown[self.table.selectedItems()[0].row()]

    def changed(self, message):
        self.setWindowModified(True)
        self.refresh()
        self.message.setText(message)
        if bug("stock-message-hidden"):
            self.message.hide()

    def add(self):
        dialog = ItemDialog(self, "Add item", Item("", "", "Aisle 1", 0, 0, 0))
        if dialog.exec():
            self.items.append(item := dialog.item())
            message = f"Added {item.name}"
            if bug("stock-name-cut"):
                item.name = item.name[:-1]
            self.changed(message)

    def edit(self):
        old = self.selected()
        dialog = ItemDialog(self, "Edit item", old)
        if dialog.exec():
            if bug("stock-segfault-on-ok"):
                segfault()
            self.items[self.items.index(old)] = dialog.item()
            self.changed(f"Updated {old.name}")

    def delete(self):
        item = self.selected()
        answer = qt.QMessageBox.question(self, "Delete item", f"Delete {item.name} from the list?")
        if answer == qt.QMessageBox.StandardButton.Yes:
            row = self.items.index(item)
            del self.items[row - 1 if bug("stock-deletes-neighbour") else row]
            self.changed(f"Deleted {item.name}")

    def write(self):
        self.file.write_text(json.dumps([asdict(item) for item in self.items]))

    def save(self):
        self.message.setText("Saving…")
        if not bug("stock-save-hangs"):
            QTimer.singleShot(DISK_MS, self.finish_saving)

    def finish_saving(self):
        if not bug("stock-stores-nothing"):
            self.write()
        self.setWindowModified(False)
        self.message.setText("Not saved" if bug("stock-not-saved") else "Saved")

    def reload(self):
        self.items = [Item(**fields) for fields in json.loads(self.file.read_text())]
        self.setWindowModified(False)
        self.refresh()
        self.message.setText(f"Loaded {len(self.items)} items from {self.file.name}")
        if bug("stock-exit-after-reload"):
            QTimer.singleShot(300, lambda: application.exit(1))


application = qt.QApplication(["Stockroom"])
# A private desktop's runtime folder goes with it, so even a killed app leaves nothing behind.
with tempfile.TemporaryDirectory(dir=os.environ.get("XDG_RUNTIME_DIR")) as folder:
    window = Stockroom(Path(folder, "stock.json"))
    window.show()
    status = application.exec()
if bug("stock-segfault-on-quit"):
    segfault()
sys.exit(status)
