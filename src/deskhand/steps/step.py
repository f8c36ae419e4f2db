"""A step: one thing to do or to check, in words."""

import dataclasses
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, Self

from deskhand.drivers.base import Direction, WindowAction
from deskhand.engine.commands import Caret
from deskhand.errors import BadArgument
from deskhand.keys import Modifier
from deskhand.steps.points import aim_of
from deskhand.tree.geometry import Point
from deskhand.tree.text import one_line


class StepKind(StrEnum):
    """What a step does. The value is the key that it is written with."""

    CLICK = auto()
    CHECK = auto()
    UNCHECK = auto()
    HOVER = auto()
    DBLCLICK = auto()
    RIGHTCLICK = auto()
    FILL = auto()
    SELECT = auto()
    TYPE = auto()
    PRESS = auto()
    MENU = auto()
    SCROLL = auto()
    DRAG = auto()
    MOUSE = auto()
    SELECT_TEXT = auto()
    PASTE = auto()
    CHOOSE_FILE = auto()
    WINDOW = auto()
    EXPECT = auto()
    WAIT = auto()
    SCREENSHOT = auto()
    REMEMBER = auto()
    USE = auto()
    RESTART = auto()
    QUIT = auto()


APP_KINDS = (StepKind.USE, StepKind.RESTART, StepKind.QUIT)
SPEC_KINDS = tuple(kind.value for kind in (StepKind.SCREENSHOT, StepKind.REMEMBER, *APP_KINDS))
"""The steps that only a spec can have."""
KINDS = tuple(kind.value for kind in StepKind if kind not in SPEC_KINDS)
CLICKS = {StepKind.CLICK, StepKind.DBLCLICK, StepKind.RIGHTCLICK}


@dataclass(frozen=True)
class Step:
    """One thing to do or to check, in words. Which fields it uses depends on its kind."""

    kind: StepKind
    targets: tuple[str, ...] = ()
    value: str = ""
    """The text, option, key, path or title, as written: it may still hold placeholders."""
    claims: tuple[str, ...] = ()
    within: str = ""
    optional: bool = False
    direction: Direction | None = None
    point: Point | None = None
    """Where the pointer goes, or a window."""
    modifiers: tuple[Modifier, ...] = ()
    caret: Caret | None = None
    action: WindowAction | None = None
    size: tuple[int, int] | None = None
    timeout_ms: int | None = None

    @property
    def phrases(self) -> tuple[str, ...]:
        """The words for each element that it names. Those of a pixel, or no `within`, are empty."""
        return (*(aim_of(target).words for target in self.targets), self.within)

    @property
    def label(self) -> str:
        """The step as results name it. It never holds the text that is entered."""
        text = " to ".join(f'"{target}"' for target in self.targets)
        match self.kind:
            case StepKind.PRESS:
                text = self.value
            case StepKind.TYPE | StepKind.PASTE:
                text = "text"
            case StepKind.WINDOW:
                parts = self._window_data() | ({"title": f'"{self.value}"'} if self.value else {})
                text = " ".join(parts.values())
            case StepKind.MOUSE if self.point:
                text = f"to ({self.point.x}, {self.point.y})"
            case kind if kind in {
                StepKind.MENU,
                StepKind.CHOOSE_FILE,
                StepKind.SCREENSHOT,
                *APP_KINDS,
            }:
                text = f'"{self.value}"'
            case StepKind.REMEMBER:
                text += f" as {self.value}"
            case StepKind.SELECT | StepKind.SELECT_TEXT:
                text = f'"{self.value}" in {text}'
            case StepKind.SCROLL:
                text = f'"{self.direction}: {self.targets[0]}"'
            case StepKind.EXPECT | StepKind.WAIT:
                text = f'"{" | ".join(self.claims)}"'
        text += f" with {'+'.join(self.modifiers)}" if self.modifiers else ""
        return one_line(f"{self.kind} {text}" + (f' within "{self.within}"' if self.within else ""))

    def rewritten(self, change: Callable[[str], str]) -> Self:
        """The step with `change` applied to each of its strings."""
        return dataclasses.replace(
            self,
            targets=tuple(map(change, self.targets)),
            value=change(self.value),
            claims=tuple(map(change, self.claims)),
            within=change(self.within),
        )

    def resolved(self, resolve: Callable[[str], str]) -> Self:
        """The step with its placeholders filled in. Raises if a target or claim is then empty."""
        for words in filter(None, (*self.targets, *self.claims, self.within)):
            if not resolve(words).strip():
                raise BadArgument(f"{words} is empty, so the step names nothing.")
        return self.rewritten(resolve)

    def as_data(self) -> dict[str, Any]:
        """The map that `parse_step` would turn into this step."""
        body: Any = self.targets[0] if self.targets else self.value
        match self.kind:
            case StepKind.FILL | StepKind.SELECT:
                body = {"target": body, "value": self.value}
            case StepKind.REMEMBER:
                body = {"name": self.value, "target": body}
            case StepKind.SCREENSHOT:
                parts = {"target": self.within, "matches": self.value, "mask": list(self.targets)}
                body = {name: part for name, part in parts.items() if part}
            case StepKind.DRAG:
                source, *via, target = self.targets
                body = {"source": source, "target": target} | ({"via": via} if via else {})
            case StepKind.SELECT_TEXT:
                body = {"target": body, "text": self.value}
                body |= {"caret": str(self.caret)} if self.caret else {}
            case StepKind.WINDOW:
                body = self._window_data()
                body = body["action"] if body.keys() == {"action"} else body
            case StepKind.SCROLL:
                body = f"{self.direction}: {body}"
            case StepKind.MOUSE if self.point:
                body = self.point._asdict()
            case StepKind.EXPECT | StepKind.WAIT:
                body = list(self.claims) if len(self.claims) > 1 else self.claims[0]
                body = {"that": body, "within": self.within} if self.within else body
        if self.modifiers:
            body = body if isinstance(body, dict) else {"target": body}
            body["with"] = "+".join(self.modifiers)
        beside = {"optional": self.optional, "timeout": self.timeout_ms}
        return {str(self.kind): body} | {key: value for key, value in beside.items() if value}

    def _window_data(self) -> dict[str, str]:
        parts = {
            "title": self.value,
            "action": str(self.action or ""),
            "size": "{}x{}".format(*self.size) if self.size else "",
            "position": "{},{}".format(*self.point) if self.point else "",
        }
        return {name: text for name, text in parts.items() if text}


def menu_path(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"->|[>→›]", text))
