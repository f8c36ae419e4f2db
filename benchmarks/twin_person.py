"""The person of twins.py: xdotool, at places that the app gives, with an eye on what it shows."""

import time
from collections.abc import Callable
from typing import Any

from support.apps import Fixture
from support.xserver import XServer
from twin_cases import BROWSERS, OPTIONS, Case, Step

_PATIENCE_SECONDS = 1.0
_DOUBLE_CLICK_SECONDS = 0.6
_GLANCE_SECONDS = 0.12
State = dict[str, Any]


class Person:
    """Does a step if it can be done, and says whether it then came out as it was meant to."""

    def __init__(self, case: Case, form: Fixture, server: XServer) -> None:
        self._case, self._form, self._server = case, form, server
        self._controls = {control["name"]: control for control in case.controls}
        self._last_click: tuple[list[int], float] = ([], 0)

    def do(self, step: Step) -> bool:
        before = self._state()
        if step.verb == "press":
            self._keys(step.value)
            return True
        blocked = "Close" if before["dialog"] else "Dismiss" if before["covered"] else None
        if blocked not in {None, step.target}:
            return False
        match step.verb:
            case "fill":
                return self._fill(step.target, step.value)
            case "check" | "uncheck":
                return self._check(step.target, wanted=step.verb == "check")
            case "select":
                return self._select(step.target, step.value)
            case "menu":
                self._click("File")
                self._wait_for(lambda now: "Store" in now["places"])
                time.sleep(_GLANCE_SECONDS)
        place = {"menu": "Store", "remove": f"Remove {step.target}"}.get(step.verb, step.target)
        if place not in self._state()["places"]:
            return False
        # A dialog tells its button's place before the window manager has placed it.
        time.sleep(_GLANCE_SECONDS * 2 if before["dialog"] else 0)
        self._click(place)
        # A button that closes something goes with it.
        return self._wait_for(
            lambda now: now["presses"] != before["presses"] or place not in now["places"]
        )

    def _fill(self, name: str, value: str) -> bool:
        kind = self._controls[name]["kind"] if name in self._controls else "cell"
        self._click(name)
        if kind == "cell":
            self._click(name) if self._case.toolkit == "gtk3" else self._keys("F2")
            time.sleep(_GLANCE_SECONDS)
            self._keys("ctrl+a", *map(_key, value), "Return")
            item = name.split()[-1]
            return self._wait_for(lambda now: now["shown"]["Stock"][item] == value)
        self._wait_for(lambda now: now["focus"] in {name, "Notes"})
        time.sleep(_GLANCE_SECONDS)
        if self._state()["focus"] != name:
            return False
        if kind == "slider":
            self._keys("Home", *["Right"] * round(int(value) / 25))
        elif kind == "date":
            year, month, day = value.split("-")
            if self._case.toolkit in BROWSERS:
                self._keys(*month, *day, *year)
            else:
                # The day comes last, since the old month may lack it.
                self._keys("shift+Tab", *month, *year, "shift+Tab", "shift+Tab", *day)
        else:
            self._type(name, value)
            if (
                self._controls[name]["habit"] == "complete"
                and self._state()["shown"][name] != value
            ):
                # GTK 4 may leave its offer unselected, after the caret. A person would see that.
                self._keys("shift+End", "Delete")
        return self._wait_for(lambda now: self._is_right(name, now["shown"][name], value), 0.3)

    def _type(self, name: str, value: str) -> None:
        habit = self._controls[name]["habit"]
        if self._state()["shown"][name] not in {"", None}:
            self._keys("ctrl+slash" if self._case.toolkit == "tk" else "ctrl+a")
        keys = [_key(character) for character in value] or ["BackSpace"]
        if habit not in {"advance", "rebuild", "complete", "caret", "mask", "upper"}:
            self._keys(*keys)
            return
        for key in keys:
            if self._state()["focus"] != name:
                return
            self._keys(key)
            time.sleep(0.04)
        if habit == "complete" and value and self._state()["shown"][name] != value:
            self._keys("Delete")

    def _is_right(self, name: str, shown: Any, value: str) -> bool:
        control = self._controls[name]
        if control["kind"] in {"number", "slider"}:
            return bool(shown == float(value))
        if control["habit"] == "mask":
            # A mask may add its dash to plain digits.
            return bool(shown.replace("-", "") == value)
        # A length limit may cut no more than a last zero.
        is_cut = "." in value and shown == value.removesuffix("0")
        return is_cut or bool(shown == (value.upper() if control["habit"] == "upper" else value))

    def _check(self, name: str, *, wanted: bool) -> bool:
        def is_as_wanted(now: State) -> bool:
            return bool({**now["shown"], **now["shown"].get("Kits", {})}[name] == wanted)

        if not is_as_wanted(self._state()):
            self._click(name)
            time.sleep(_GLANCE_SECONDS)
        return self._wait_for(is_as_wanted, 0.3)

    def _select(self, name: str, option: str) -> bool:
        if self._state()["shown"][name] != option:
            self._click(name)
            self._wait_for(lambda _: bool(self._server.popups(self._form.pid)))
            time.sleep(3 * _GLANCE_SECONDS)
            top = "ctrl+Home" if self._case.toolkit == "tk" else "Home"
            self._keys(top, *["Down"] * OPTIONS.index(option), "Return", delay=40)
            self._wait_for(lambda _: not self._server.popups(self._form.pid))
            time.sleep(_GLANCE_SECONDS)
        return self._wait_for(lambda now: now["shown"][name] == option, 0.3)

    def _click(self, name: str) -> None:
        place, (last, at) = self._state()["places"][name], self._last_click
        if place == last:
            time.sleep(max(at + _DOUBLE_CLICK_SECONDS - time.monotonic(), 0))
        x, y = place
        moves = ("mousemove", x - 1, y, "sleep", 0.02, "mousemove", x, y, "sleep", 0.03)
        self._server.run("xdotool", *moves, "mousedown", 1, "sleep", 0.03, "mouseup", 1)
        self._last_click = place, time.monotonic()

    def _keys(self, *keys: str, delay: int = 12) -> None:
        self._server.run("xdotool", "key", "--delay", delay, *keys)

    def _state(self) -> State:
        state: State = self._form.tell("state")
        return state

    def _wait_for(self, holds: Callable[[State], bool], seconds: float = _PATIENCE_SECONDS) -> bool:
        deadline = time.monotonic() + seconds
        while not holds(self._state()):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True


def _key(character: str) -> str:
    return "shift+Return" if character == "\n" else f"U{ord(character):04X}"
