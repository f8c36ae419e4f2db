"""Forms of ordinary controls with awkward habits, in six toolkits. See tests/apps/habits_model.py.

A control is written as its kind, its name and then its habit: `text Name late`.

| Kind | Habits |
|---|---|
| text | late (stored when it is left), edited (stored on keys alone), digits, limit, upper, |
| | mask, caret (goes back to the start), complete, jump (the focus goes on to Notes), |
| | advance (it does after three characters), password, password advance; in a page, rebuild; |
| | in GTK, complete unselected (the offer loses its selection) |
| notes | rich |
| number | late |
| date | time |
| slider | it has steps of 25 |
| check, choice | rebuild (made again at each change), revert (the same, with the old value) |
| rows | a box, a name and Remove for each person; in a page, table and table bare |
| table, tree | editable cells; rows with check boxes |
| button | save, sheet (covers the form), dialog (opens one after 0.8 s), sort; else nothing |
| ticker | carousel, log, dots |
"""

import json
from urllib.parse import quote

from support.apps import APPS, Fixture, page_command
from support.waiting import eventually

TOOLKITS = ("gtk3", "gtk4", "qt", "qt6", "chromium", "firefox")
BROWSERS = {"chromium", "firefox"}
_SCRIPTS = {
    "gtk3": ["habits_gtk.py", "3"],
    "gtk4": ["habits_gtk.py", "4"],
    "qt": ["habits_qt.py", "5"],
    "qt6": ["habits_qt.py", "6"],
    "tk": ["habits_tk.py"],
}


def control(words, **more):
    kind, name, *habit = words.split()
    return {"kind": kind, "name": name.replace("_", " "), "habit": " ".join(habit), **more}


def open_form(desktop, toolkit, controls):
    described = json.dumps([control(c) if isinstance(c, str) else c for c in controls])
    url = f"{(APPS / 'habits.html').as_uri()}#{quote(described)}"
    browsers = {
        "chromium": page_command(url, "--window-size=460,700"),
        "firefox": ["form_firefox.py", url],
    }
    return Fixture(desktop, (_SCRIPTS | browsers)[toolkit], HABITS=described)


def at_rest(form):
    """The form's state, once it has nothing more to do."""
    return eventually(lambda: not (state := form.tell("state"))["busy"] and state)
