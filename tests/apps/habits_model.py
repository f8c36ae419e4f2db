"""What the native forms of awkward habits share: their data, and what their buttons do.

The form is described by JSON in HABITS: a list of controls, each with a kind, a name and a habit.
habits.html is the same form as a page. tests/support/habits.py lists the kinds and habits.
"""

import json
import os
import re

CONTROLS = json.loads(os.environ["HABITS"])
TITLE = "Habits"
OPTIONS = ["Small", "Medium", "Large"]
PEOPLE = ["Cleo", "Ada", "Bob", "Dev"]
STOCK = [["Bolt", "4"], ["Nut", "7"], ["Saw", "1"]]
SLIDES = ["Spring sale", "New arrivals", "Free delivery"]
TICK_MS = {"carousel": 2000, "log": 400, "dots": 300}
COMPLETION = "Annabelle"


def reformatted(habit, text):
    """The text as a field of that habit shows it."""
    if habit == "upper":
        return text.upper()
    if habit == "mask":
        digits = re.sub(r"\D", "", text)[:7]
        return f"{digits[:3]}-{digits[3:]}" if len(digits) > 3 else digits
    return text


class Habits:
    """A toolkit's form subclasses this. It has a method for each kind, which gives the widget."""

    def __init__(self):
        self.stored, self.saved, self.presses = {}, None, []
        self.people, self.ticks, self.pending = list(PEOPLE), 0, 0
        self.widgets, self.readers = {}, {}
        self.sheet = self.dialog = self.person_rows = None

    def build(self):
        """Each control's label, or None, with its widget."""
        for control in CONTROLS:
            kind, name, habit = control["kind"], control["name"], control.get("habit", "")
            widget = getattr(self, kind)(name, habit)
            self.widgets.setdefault(name, widget)
            if kind == "text" and (value := control.get("value")):
                widget.set_text(value) if hasattr(widget, "set_text") else widget.setText(value)
            if name in self.readers:
                self.stored[name] = self.readers[name]()
            is_labelled = kind not in {"button", "check", "ticker", "rows"}
            yield name if is_labelled else None, widget

    def store(self, name):
        if name in self.stored:
            self.stored[name] = self.readers[name]()

    def later(self, milliseconds, act):
        """Do something soon. Until then the form says that it is busy."""

        def finish():
            self.pending -= 1
            act()

        self.pending += 1
        self.after(milliseconds, finish)

    def press(self, name, habit):
        self.presses.append(name)
        if habit == "save":
            self.saved = json.loads(json.dumps(self.stored))
            self.say(f"Saved {len(self.presses)}")
        elif habit == "sheet":
            self.cover()
        elif habit == "dialog":
            self.later(800, self.open_dialog)
        elif habit == "sort":
            self.sort()

    def sort(self):
        self.people.reverse()
        self.show_people()

    def remove(self, index):
        self.presses.append(f"Remove {self.people.pop(index)}")
        self.show_people()

    def uncover_after(self, milliseconds):
        self.later(int(milliseconds), self.uncover)

    def dialog_after(self, milliseconds):
        self.later(int(milliseconds), self.open_dialog)

    def tick(self, habit, show):
        self.ticks += 1
        words = {"carousel": SLIDES[self.ticks % 3], "dots": "Syncing" + "." * (self.ticks % 4)}
        show(words.get(habit) or f"{SLIDES[self.ticks % 3]} checked")
        self.after(TICK_MS[habit], lambda: self.tick(habit, show))

    def state(self):
        return {
            "shown": {name: read() for name, read in self.readers.items()},
            "stored": self.stored,
            "saved": self.saved,
            "presses": self.presses,
            "people": self.people,
            "focus": next((n for n, w in self.widgets.items() if self.has_focus(w)), None),
            "covered": bool(self.sheet),
            "dialog": bool(self.dialog),
            "busy": bool(self.pending),
            "places": self.places(),
        }
