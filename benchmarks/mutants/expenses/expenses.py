"""Pennywise, a GTK 3 expense tracker with a list, a summary and preferences. Needs PyGObject.

The variable MUTANT switches on one of the bugs in ../bugs.csv.
"""

import json
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

CATEGORIES = ("Food", "Travel", "Office")
CURRENCIES = {"Dollar": "$", "Euro": "€", "Pound": "£"}
EXPENSES = [
    ("Train ticket", "Travel", 48.00),
    ("Team lunch", "Food", 62.50),
    ("Printer paper", "Office", 9.90),
    ("Airport taxi", "Travel", 35.00),
    ("Coffee beans", "Food", 14.60),
]
DISK_MS = 400


def bug(name):
    return os.environ.get("MUTANT") == name


def segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.raise_signal(signal.SIGSEGV)


def box(*widgets, vertical=False):
    orientation = Gtk.Orientation.VERTICAL if vertical else Gtk.Orientation.HORIZONTAL
    made = Gtk.Box(orientation=orientation, spacing=8, margin=4)
    for widget in widgets:
        made.add(widget)
    return made


def grid(rows):
    """Each widget beside its label. As in most apps, only an input is tied to its label."""
    made = Gtk.Grid(row_spacing=8, column_spacing=24, margin=8)
    for row, (text, widget) in enumerate(rows.items()):
        label = Gtk.Label(label=text, xalign=0)
        if not isinstance(widget, Gtk.Label):
            label.set_mnemonic_widget(widget)
        made.attach(label, 0, row, 1, 1)
        made.attach(widget, 1, row, 1, 1)
    return made


def button(label, action):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: action())
    return made


def drop_down(choices):
    made = Gtk.ComboBoxText()
    for choice in choices:
        made.append(choice, choice)
    made.set_active(0)
    return made


class Pennywise(Gtk.Window):
    def __init__(self, folder):
        super().__init__(title="Pennywise", default_width=560, default_height=520)
        self.folder, self.expenses = folder, list(EXPENSES)
        self.settings = {"name": "Sam Carter", "budget": 250, "currency": "Dollar", "warn": True}
        (folder / "settings.json").write_text(json.dumps(self.settings))
        tabs = Gtk.Notebook(vexpand=True)
        tabs.append_page(self.expenses_page(), Gtk.Label(label="Expenses"))
        tabs.append_page(self.summary_page(), Gtk.Label(label="Summary"))
        tabs.append_page(self.preferences_page(), Gtk.Label(label="Preferences"))
        self.status = Gtk.Statusbar()
        self.add(box(self.menu_bar(), tabs, self.status, vertical=True))
        self.connect("destroy", Gtk.main_quit)
        self.show_all()
        self.load_preferences()

    def menu_bar(self):
        bar, file, menu = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.Menu()
        for label, action in (("Export CSV", self.export), ("Quit", self.destroy)):
            entry = Gtk.MenuItem(label=label)
            entry.connect("activate", lambda _, action=action: action())
            menu.append(entry)
        file.set_submenu(menu)
        bar.append(file)
        return bar

    def expenses_page(self):
        self.description, self.amount = Gtk.Entry(hexpand=True), Gtk.Entry()
        self.category = drop_down(CATEGORIES)
        self.problem, self.total = Gtk.Label(), Gtk.Label()
        if bug("expenses-error-transparent"):
            self.problem.set_opacity(0)
        self.warning = Gtk.Label(no_show_all=True)
        self.store = Gtk.ListStore(str, str, str)
        self.list = Gtk.TreeView(model=self.store, vexpand=True)
        for index, title in enumerate(("Description", "Category", "Amount")):
            self.list.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
        self.remover = button("Remove", self.remove_expense)
        self.remover.set_sensitive(False)
        self.list.get_selection().connect("changed", self.follow_selection)
        fields = {"Description": self.description, "Amount": self.amount, "Category": self.category}
        actions = box(button("Add expense", self.add_expense), self.remover, self.problem)
        footer = box(Gtk.Label(label="Total:"), self.total, self.warning)
        return box(grid(fields), actions, self.list, footer, vertical=True)

    def summary_page(self):
        self.heading = Gtk.Label(xalign=0, margin=8)
        names = (*CATEGORIES, "Total spent", "Budget", "Remaining", "Largest expense")
        self.figures = {name: Gtk.Label(xalign=1) for name in names}
        return box(self.heading, grid(self.figures), vertical=True)

    def preferences_page(self):
        self.owner, self.budget = Gtk.Entry(), Gtk.SpinButton.new_with_range(0, 9999, 10)
        self.currency = drop_down(CURRENCIES)
        self.warn = Gtk.CheckButton(label="Warn me when I go over budget")
        fields = {"Your name": self.owner, "Monthly budget": self.budget, "Currency": self.currency}
        actions = box(button("Save", self.save), button("Revert", self.load_preferences))
        return box(grid(fields), self.warn, actions, vertical=True)

    def money(self, amount):
        sign = "-" if amount < 0 else ""
        return f"{sign}{CURRENCIES[self.settings['currency']]}{abs(amount):.2f}"

    def refresh(self):
        self.store.clear()
        for description, category, amount in self.expenses:
            cells = [category, self.money(amount)]
            if bug("expenses-columns-swapped"):
                cells.reverse()
            self.store.append([description, *cells])
        total, budget = sum(amount for *_, amount in self.expenses), self.settings["budget"]
        if not (bug("expenses-stale-total") and self.total.get_text()):
            self.total.set_text(self.money(total))
        self.warning.set_text(f"Over budget by {self.money(total - budget)}")
        self.warning.set_visible(self.settings["warn"] and total > budget)
        if bug("expenses-warning-hidden"):
            self.warning.hide()
        sums = {c: sum(e[2] for e in self.expenses if e[1] == c) for c in CATEGORIES}
        sums |= {"Total spent": total, "Budget": budget, "Remaining": budget - total}
        if bug("expenses-sums-swapped"):
            sums["Food"], sums["Travel"] = sums["Travel"], sums["Food"]
        if bug("expenses-remaining-negative"):
            sums["Remaining"] = total - budget
        for name, amount in sums.items():
            self.figures[name].set_text(self.money(amount))
        largest = max(self.expenses, key=lambda expense: expense[2], default=("None",))
        self.figures["Largest expense"].set_text(largest[0])
        self.heading.set_text(f"This month for {self.settings['name']}")

    def follow_selection(self, selection):
        self.remover.set_sensitive(selection.count_selected_rows() > 0)

    def add_expense(self):
        description = self.description.get_text().strip()
        try:
            amount = float(self.amount.get_text())
        except ValueError:
            self.problem.set_text("Amount must be a number")
            return
        category = self.category.get_active_id()
        if bug("expenses-category-off-by-one"):
            category = CATEGORIES[self.category.get_active() - 1]
        kept = description[:-1] if bug("expenses-description-cut") else description
        self.expenses.append((kept, category, amount))
        for widget in (self.description, self.amount, self.problem):
            widget.set_text("")
        self.refresh()
        self.status.push(0, f"Added {description}")

    def remove_expense(self):
        _, (path,) = self.list.get_selection().get_selected_rows()
        description, *_ = self.expenses.pop(path[0])
        self.refresh()
        self.status.push(0, f"Removed {description}")
        if bug("expenses-segfault-on-remove"):
            segfault()

    def save(self):
        self.status.push(0, "Saving…")
        GLib.timeout_add(DISK_MS, self.finish_saving)

    def finish_saving(self):
        self.settings = {
            "name": self.owner.get_text(),
            "budget": self.budget.get_value(),
            "currency": self.currency.get_active_id(),
            "warn": self.warn.get_active(),
        }
        stored = dict(self.settings)
        if bug("expenses-name-cut"):
            stored["name"] = stored["name"][:-1]
        if bug("expenses-tick-not-stored"):
            stored["warn"] = True
        (self.folder / "settings.json").write_text(json.dumps(stored))
        self.refresh()
        outcome = "could not be saved" if bug("expenses-could-not-be-saved") else "saved"
        self.status.push(0, f"Preferences {outcome}")

    def load_preferences(self):
        self.settings = json.loads((self.folder / "settings.json").read_text())
        self.owner.set_text(self.settings["name"])
        self.budget.set_value(self.settings["budget"])
        self.currency.set_active_id(self.settings["currency"])
        self.warn.set_active(self.settings["warn"])
        self.refresh()
        self.status.push(0, "Ready")

    def export(self):
        self.status.push(0, "Exporting…")
        GLib.timeout_add(60_000 if bug("expenses-export-late") else DISK_MS, self.finish_exporting)

    def finish_exporting(self):
        lines = [",".join(map(str, expense)) for expense in self.expenses]
        if bug("expenses-export-off-by-one"):
            del lines[0]
        (self.folder / "expenses.csv").write_text("\n".join(lines))
        self.status.push(0, f"Exported {len(lines)} expenses to expenses.csv")
        if bug("expenses-segfault-after-export"):
            GLib.timeout_add(300, segfault)


GLib.set_prgname("Pennywise")
# A private desktop's runtime folder goes with it, so even a killed app leaves nothing behind.
with tempfile.TemporaryDirectory(dir=os.environ.get("XDG_RUNTIME_DIR")) as folder:
    Pennywise(Path(folder))
    Gtk.main()
sys.exit(3 if bug("expenses-exit-code-on-quit") else 0)
