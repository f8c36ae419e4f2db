"""An app in memory: how it answers input, and the ways in which a test can make it misbehave."""

import asyncio
import itertools
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

from deskhand.drivers.base import App, Button, Quirks, Window, not_responding
from deskhand.drivers.memory.widgets import Widget, render
from deskhand.errors import AppGone
from deskhand.keys import Chord
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CONTROLS, PRESSABLE, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.text import quoted

_DEADLINE_SECONDS = 3.0
_TALLEST_WINDOW = 600
# Above any that a real process can have.
_pids = itertools.count(5_000_000)
Script = Callable[[], object]


@dataclass(eq=False)
class MemoryApp:
    """An app made of widgets. It keeps its own account of what it was sent, for a test to ask."""

    name: str
    tops: list[Widget]
    """Its windows, from the top down."""
    origin: Point
    quirks: Quirks
    on_window: Callable[[int], None]
    """Tells the desktop of a window that has opened."""
    pid: int = field(default_factory=lambda: next(_pids))
    presses: list[str] = field(default_factory=list)
    """The names of the controls that were pressed."""
    inputs: list[str] = field(default_factory=list)
    """Everything that it was sent, by any route."""
    shortcuts: dict[str, Script] = field(default_factory=dict)
    is_running: bool = True
    is_hung: bool = False
    lag_seconds: float = 0
    """How far its tree trails its widgets and pixels."""
    announces: bool = True
    """Whether it sends an event when its tree changes."""
    lies: bool = False
    """Whether it accepts writes by the accessibility route, and ignores them."""
    refuses: bool = False
    """Whether it turns those writes down."""
    sheet: Widget | None = None
    """One of its widgets, which lies over all the others."""
    lent_focus: int | None = None
    """The window that believes that it has the keyboard, though it has not."""
    _timers: list[tuple[float, Script]] = field(default_factory=list)

    # What a test does to it

    def __getitem__(self, name: str) -> Widget:
        """The first widget of that name."""
        return next(widget for widget in self.widgets if widget.name == name)

    def crash(self) -> None:
        self.is_running = False

    def hang(self) -> None:
        self.is_hung = True

    def after(self, seconds: float, script: Script) -> None:
        self._timers.append((time.monotonic() + seconds, script))

    def every(self, seconds: float, script: Script) -> None:
        self.after(seconds, script)
        self.after(seconds, lambda: self.every(seconds, script))

    def open_dialog(self, name: str, *children: Widget) -> None:
        self.tops.insert(0, Widget(Role.DIALOG, name, list(children), states={State.MODAL}))
        self.on_window(handle_of(self.tops[0].key))

    def close_window(self) -> None:
        """Close the top one."""
        del self.tops[0]
        if self.tops:
            self.on_window(handle_of(self.tops[0].key))

    def resort(self, rows: Widget, order: list[int]) -> None:
        """Show a list's records in another order, in the same widgets, as recycling lists do."""
        names = [[widget.name for widget in row.walk()] for row in rows.children]
        for row, source in zip(rows.children, order, strict=True):
            for widget, name in zip(row.walk(), names[source], strict=True):
                widget.name = name

    # What the desktop sees of it

    @property
    def identity(self) -> App:
        return App(self.pid, self.name)

    @property
    def widgets(self) -> list[Widget]:
        return [widget for top in self.tops for widget in top.walk()]

    def run_timers(self) -> None:
        due = [timer for timer in self._timers if timer[0] <= time.monotonic()]
        for timer in due if self.is_running and not self.is_hung else ():
            self._timers.remove(timer)
            timer[1]()

    async def answer(self) -> None:
        """Return as a call into the app would, or raise as that would."""
        await asyncio.sleep(_DEADLINE_SECONDS if self.is_hung else 0)
        self.run_timers()
        if not self.is_running:
            raise AppGone(f"{quoted(self.name)} has quit. List the apps to see what is running.")
        if self.is_hung:
            raise not_responding(self.identity)

    def drawn(self, *, offscreen: bool = False) -> list[Node]:
        """Its windows as they are on the screen, secrets and all."""
        nodes = []
        for depth, top in enumerate(reversed(self.tops)):
            corner = Point(self.origin.x, self.origin.y + depth * 200)
            node = render(top, corner, offscreen=offscreen)
            assert node.bounds
            box = node.bounds._replace(height=min(node.bounds.height, _TALLEST_WINDOW))
            nodes.append(node._replace(bounds=box, window=handle_of(top.key)))
        return nodes[::-1]

    def windows(self) -> list[Window]:
        """Its popups and then its windows, from the top down."""
        self.run_timers()
        tops = self.drawn() if self.is_running else []
        popups = [node for top in tops for node in top.walk() if State.POPUP in node.states]
        return [
            Window(
                handle_of(node.key),
                self.pid,
                node.name,
                *(node.bounds, node.bounds, node.bounds),
                program=self.name,
                popup=State.POPUP in node.states,
                modal=State.MODAL in node.states,
            )
            for node in (*reversed(popups), *tops)
            if node.bounds
        ]

    # How it answers input

    @property
    def focus(self) -> Widget | None:
        front = (widget for top in self.tops[:1] for widget in top.walk())
        return next((widget for widget in front if State.FOCUSED in widget.states), None)

    def set_focus(self, widget: Widget) -> None:
        left = self.focus
        for other in self.widgets:
            other.states.discard(State.FOCUSED)
        widget.states.add(State.FOCUSED)
        if left and left is not widget and left.on_leave:
            left.on_leave()

    def press(self, widget: Widget) -> None:
        """Do what a left click on a widget does."""
        holder = next((other for other in self.widgets if widget in other.children), None)
        if State.DISABLED in widget.states:
            return
        if widget.opens_popup:
            widget.states ^= {State.EXPANDED}
        elif widget.role in TEXT_ENTRIES:
            self.set_focus(widget)
        elif holder and holder.role is Role.COMBO_BOX:
            holder.value = holder.accept(widget.name)
        elif holder and widget.role in ROWS:
            for row in holder.children:
                row.states.discard(State.SELECTED)
            widget.states.add(State.SELECTED)
        elif widget.role in PRESSABLE:
            self.presses.append(widget.name)
            if State.CHECKABLE in widget.states:
                widget.states ^= {State.CHECKED}
        if not widget.opens_popup:
            for opener in self._open_menus():
                opener.states.discard(State.EXPANDED)
        if widget.on_press:
            widget.on_press()

    def widget_at(self, point: Point) -> Widget | None:
        """The innermost one there, in the window that takes input or in its popups."""
        front = (node for top in self.drawn()[:1] for node in top.walk())
        under = [node.key for node in front if node.bounds and node.bounds.holds(point)]
        return next((widget for widget in self.widgets if [widget.key] == under[-1:]), None)

    def click(self, point: Point, button: Button) -> None:
        self.inputs.append(f"{button} click")
        if button is Button.LEFT and (widget := self.widget_at(point)):
            if widget.role in CONTROLS - {Role.MENU_ITEM}:
                self.set_focus(widget)
            self.press(widget)

    def insert(self, widget: Widget, text: str) -> None:
        kept = "" if widget.is_all_selected else widget.value or ""
        widget.value, widget.is_all_selected = widget.accept(kept + text), False

    def type(self, character: str) -> None:
        self.inputs.append(character)
        if self.focus and State.EDITABLE in self.focus.states:
            self.insert(self.focus, character)

    def key(self, chord: Chord) -> None:
        name, focus = str(chord), self.focus
        self.inputs.append(name)
        controls = [w for top in self.tops[:1] for w in top.children if w.role in CONTROLS]
        if name in self.shortcuts:
            self.shortcuts[name]()
        elif name == "Escape":
            for opener in self._open_menus()[-1:]:
                opener.states.discard(State.EXPANDED)
        elif name == "Tab" and controls:
            after = controls.index(focus) + 1 if focus in controls else 0
            self.set_focus(controls[after % len(controls)])
        elif name in {"Return", "space"} and focus and focus.role in PRESSABLE:
            self.press(focus)
        elif name == "Return":
            for default in [widget for widget in controls if State.DEFAULT in widget.states]:
                self.press(default)
        elif focus and State.EDITABLE in focus.states:
            self._edit(focus, name)

    def _edit(self, widget: Widget, key: str) -> None:
        if key == "ctrl+a":
            widget.is_all_selected = True
        elif key == "BackSpace":
            widget.value = widget.accept(
                "" if widget.is_all_selected else (widget.value or "")[:-1]
            )
        elif key == "shift+Return" or len(key) == 1:
            self.insert(widget, key if len(key) == 1 else "\n")

    def _open_menus(self) -> list[Widget]:
        return [w for w in self.widgets if w.opens_popup and State.EXPANDED in w.states]


def handle_of(key: str) -> int:
    """The handle of the window whose node has a key."""
    return zlib.crc32(key.encode())
