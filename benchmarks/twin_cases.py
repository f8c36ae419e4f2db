"""The forms and steps of twins.py, made from a seed."""

import random
from typing import Any, NamedTuple

TOOLKITS = ("gtk3", "gtk4", "qt", "qt6", "chromium", "firefox", "tk")
BROWSERS = {"chromium", "firefox"}
OPTIONS = ("Small", "Medium", "Large")
_IN_THE_BACKGROUND = {"gtk3", "qt", "qt6", "chromium"}
_NAMES = {
    "text": ["Name", "City", "Street", "Company", "Reference"],
    "number": ["Price"],
    "slider": ["Volume"],
    "check": ["Gift", "Urgent"],
    "choice": ["Size", "Fit"],
    "date": ["Due"],
    "table": ["Stock"],
    "tree": ["Kits"],
    "rows": ["People"],
    "ticker": ["News"],
}
_TEXT_HABITS = "late late edited digits limit upper mask caret complete jump advance password"
_HABITS = {
    "text": ["", *_TEXT_HABITS.split()],
    "number": ["", "late"],
    "check": ["", "", "rebuild", "revert"],
    "choice": ["", "", "rebuild", "revert"],
    "ticker": ["carousel", "log", "dots"],
}
_BUTTONS = {"Print": "", "Terms": "sheet", "Report": "dialog", "Sort": "sort"}
_TEXTS = ["Ann", "Oslo", "12345", "-12.50", "5550123", "a b", "Zoe Lee", "x", "", "007", "AB-12"]
_VALUES = {
    "text": _TEXTS,
    "notes": ["one", "one\ntwo", "a, b.\n\nc", ""],
    "number": ["7", "-12.5", "0.25", "999", "40"],
    "slider": ["0", "25", "75", "100", "40"],
    "date": ["2027-03-14", "2028-12-31", "2026-02-05"],
    "table": ["12", "0", "many"],
    "choice": list(OPTIONS),
}


class Step(NamedTuple):
    verb: str
    """fill, check, uncheck, select, click, remove, menu or press."""
    target: str = ""
    """The name of a place that the app gives."""
    value: str = ""


class Case(NamedTuple):
    toolkit: str
    is_polite: bool
    """Whether Deskhand's copy is behind a person's window."""
    controls: list[dict[str, Any]]
    steps: list[Step]


def generate(seed: int, length: int) -> Case:
    chance, toolkit = random.Random(seed), TOOLKITS[seed % len(TOOLKITS)]
    controls = _controls(chance, toolkit)
    steps: list[Step] = []
    while len(steps) < length:
        steps += _steps(chance, toolkit, controls)
    is_polite = toolkit in _IN_THE_BACKGROUND and chance.random() < 0.4
    if is_polite and toolkit == "gtk3":
        # As its menu closes, GTK 3 finds that the window is not in front, and leaves the field.
        steps = [Step("click", "Save") if step.verb == "menu" else step for step in steps]
    return Case(toolkit, is_polite, controls, steps[:length])


def _controls(chance: random.Random, toolkit: str) -> list[dict[str, Any]]:
    kinds = ["text", "text", "text", "number", "slider", "check", "check", "choice", "ticker"]
    kinds += [] if toolkit.startswith("gtk") else ["date"]
    kinds = [kind for kind in kinds if toolkit != "tk" or kind not in {"slider", "date"}]
    tall = ["rows", *([] if toolkit in BROWSERS | {"gtk4", "tk"} else ["table", "tree"])]
    names = {kind: chance.sample(found, len(found)) for kind, found in _NAMES.items()}
    controls = [{"kind": "notes", "name": "Notes", "habit": chance.choice(["", "rich"])}]
    for kind in ("text", *chance.sample(kinds, 5), chance.choice(tall)):
        habits = _HABITS.get(kind, [""])
        if toolkit in BROWSERS:
            habits = [
                *habits,
                *{"text": ["rebuild"], "rows": ["table", "table bare"]}.get(kind, []),
            ]
        controls.append({"kind": kind, "name": names[kind].pop(), "habit": chance.choice(habits)})
    buttons = {"Save": "save"} | dict(chance.sample(sorted(_BUTTONS.items()), 2))
    buttons = {n: h for n, h in buttons.items() if h != "sort" or controls[-1]["kind"] == "rows"}
    controls += [{"kind": "button", "name": name, "habit": h} for name, h in buttons.items()]
    chance.shuffle(controls)
    return controls


def _steps(chance: random.Random, toolkit: str, controls: list[dict[str, Any]]) -> list[Step]:
    """One step, or a few that belong together."""
    control = chance.choice([c for c in controls if c["kind"] != "ticker"])
    kind, name, habit = control["kind"], control["name"], control["habit"]
    value, item = chance.choice(_VALUES.get(kind, [""])), chance.choice(["Bolt", "Nut", "Saw"])
    match kind:
        case "button" if habit in {"sheet", "dialog"}:
            blocked = [Step("click", "Save")] if chance.random() < 0.5 else []
            way_out = "Dismiss" if habit == "sheet" else "Close"
            return [Step("click", name), *blocked, Step("click", way_out)]
        case "button":
            again = [Step("press", value="space")] if chance.random() < 0.2 else []
            return [Step("click", name), *again]
        case "check" | "tree":
            target = name if kind == "check" else f"{item} kit"
            return [Step(chance.choice(["check", "check", "uncheck"]), target)]
        case "choice":
            return [Step("select", name, value)]
        case "rows":
            return [Step("remove", chance.choice(["Ada", "Bob", "Cleo", "Dev"]))]
        case "table":
            return [Step("fill", f"Count of {item}", value)]
    has_menu = toolkit not in BROWSERS | {"gtk4"}
    afterwards = [[], [], [Step("click", "Save")], [Step("menu")] if has_menu else []]
    if kind == "text" and habit not in {"jump", "advance"}:
        afterwards += [[Step("press", value=key)] for key in ("Return", "Tab")]
    return [Step("fill", name, value), *chance.choice(afterwards)]
