"""Holds back the steps that the next gesture may change or make needless."""

from typing import NamedTuple

from deskhand.record.click_target import Hit
from deskhand.record.file_choices import is_whole_path
from deskhand.record.script import Gap, Script, ScriptEntry, SecretFill
from deskhand.steps.step import Step, StepKind
from deskhand.tree.nodes import Node


class Opener(NamedTuple):
    """A click that opened a menu or a drop-down."""

    node: Node
    click: ScriptEntry
    words: str | None = None
    """For a drop-down, as the target of `select`."""


class PendingSteps:
    """The steps that are not yet in the script: a fill, scrolls, open menus and a move of focus."""

    def __init__(self, script: Script) -> None:
        self.openers: list[Opener] = []
        self.focused: Hit | None = None
        """The field that the person went to, where the steps so far would not take the focus."""
        self._way: list[ScriptEntry] = []
        """The steps that would focus it. A `fill` needs none, so they are written before keys."""
        self.is_interrupted = False
        """Whether other steps have come since, which may have taken the focus away."""
        self.accepts_file = False
        """Whether the gesture at hand ends a file dialog, and so makes one step with its path."""
        self._script = script
        self._fill: tuple[str, Step, str | None] | None = None
        self._scrolls: list[tuple[str, ScriptEntry]] = []

    def write(self, *lines: ScriptEntry) -> None:
        """Add entries to the script, after whatever is held back."""
        path = self._fill[1].value if self._fill and self.accepts_file else ""
        if is_whole_path(path) and len(lines) == 1 and isinstance(lines[0], Step):
            self._fill, lines = None, (Step(StepKind.CHOOSE_FILE, value=path),)
        self.flush()
        self._script.lines += lines
        self.is_interrupted = True

    def flush(self) -> None:
        """Move the held fill, scrolls and openers to the script."""
        held: list[ScriptEntry] = []
        if self._fill:
            _, step, password = self._fill
            if isinstance(step, SecretFill):
                step = SecretFill(step.kind, step.targets, self._script.password(password))
            held.append(step)
        held += [line for _, line in self._scrolls] + [opener.click for opener in self.openers]
        self._fill, self._scrolls, self.openers = None, [], []
        self._script.lines += held

    def fill(self, field: Node, step: Step, password: str | None = None) -> None:
        """Hold a fill. It takes the place of one to the same field just before."""
        if not (self._fill and self._fill[0] == field.key) or self._scrolls or self.openers:
            self.flush()
        self._fill = field.key, step, password

    def note_secret(self, text: str) -> None:
        """Keep a text out of the other steps that may be only a part of a password."""
        self._script.password(text, "secret")

    def forget_fill(self) -> None:
        """Drop the held fill, which the person has cancelled."""
        self._fill = None

    def close_menu(self) -> None:
        """Write Escape, but only if the last step can have opened a menu."""
        self.flush()
        last = next(reversed(self._script.lines), None)
        if isinstance(last, Step) and last.kind in {
            StepKind.RIGHTCLICK,
            StepKind.PRESS,
            StepKind.CLICK,
            StepKind.EXPECT,
            StepKind.WAIT,
        }:
            self.write(Step(StepKind.PRESS, value="Escape"))

    def scroll(self, view: Node, line: ScriptEntry) -> None:
        """Hold a scroll of a view."""
        if self.openers:
            self.flush()
        if not (isinstance(line, Gap) and self._scrolls[-1:] == [(view.key, line)]):
            self._scrolls.append((view.key, line))

    def forget_scrolls(self, views: set[str]) -> None:
        """Drop the held scrolls of these views. A step scrolls its own target into view."""
        self._scrolls = [(view, line) for view, line in self._scrolls if view not in views]

    @property
    def has_tabbed(self) -> bool:
        return (
            bool(self._way)
            and isinstance(last := self._way[-1], Step)
            and last.kind is StepKind.PRESS
        )

    def go_to(self, field: Hit | None, click: ScriptEntry | None = None) -> None:
        """Note the field that has the focus, and the click that would put it there."""
        self.focused, self._way = field, [click] if field and click else []
        self.is_interrupted = False

    def tab(self, press: Step) -> None:
        """Hold a press of Tab, as a part of the way to the focus."""
        self._way.append(press)

    def take_focus(self) -> None:
        """Write the way to the focus. A click on a field reads best before its `fill`."""
        way = self._way
        if way and self.focused and self._fill and self._fill[0] == self.focused.node.key:
            self._script.lines.append(way.pop(0))
        if way:
            self.write(*way)
        self.go_to(None)
