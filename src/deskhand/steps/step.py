"""A step, from the one-key map that callers and specs write it as."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, Self

from deskhand.drivers.base import Direction
from deskhand.errors import BadArgument, did_you_mean
from deskhand.keys import check_text, parse_chord
from deskhand.parsing import to_boolean, to_phrase, to_text
from deskhand.tree.geometry import Point
from deskhand.tree.text import one_line, quoted

MOST_CLAIMS = 16
_FOR_THE_WEB = {"goto", "upload", "at", "origin"}
_SCROLL = re.compile(r"\s*(\w+)\s*:\s*(\S.*)", re.DOTALL)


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
    EXPECT = auto()
    WAIT = auto()


KINDS = tuple(kind.value for kind in StepKind)


@dataclass(frozen=True)
class Step:
    """One thing to do or to check, in words. Which fields it uses depends on its kind."""

    kind: StepKind
    targets: tuple[str, ...] = ()
    value: str = ""
    """The text, option, key or menu path, as written: it may still hold placeholders."""
    claims: tuple[str, ...] = ()
    within: str = ""
    optional: bool = False
    direction: Direction | None = None
    point: Point | None = None

    @property
    def label(self) -> str:
        """The step as results name it. It never holds the text of a `fill` or `type`."""
        text = " to ".join(f'"{target}"' for target in self.targets)
        match self.kind:
            case StepKind.PRESS:
                text = self.value
            case StepKind.TYPE:
                text = "text"
            case StepKind.MOUSE if self.point:
                text = f"to ({self.point.x}, {self.point.y})"
            case StepKind.MENU:
                text = f'"{self.value}"'
            case StepKind.SELECT:
                text = f'"{self.value}" in {text}'
            case StepKind.SCROLL:
                text = f'"{self.direction}: {self.targets[0]}"'
            case StepKind.EXPECT | StepKind.WAIT:
                text = f'"{" | ".join(self.claims)}"'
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

    def as_data(self) -> dict[str, Any]:
        """The map that `parse_step` would turn into this step."""
        body: Any = self.targets[0] if self.targets else self.value
        match self.kind:
            case StepKind.FILL | StepKind.SELECT:
                body = {"target": body, "value": self.value}
            case StepKind.DRAG:
                body = dict(zip(("source", "target"), self.targets, strict=True))
            case StepKind.SCROLL:
                body = f"{self.direction}: {body}"
            case StepKind.MOUSE if self.point:
                body = self.point._asdict()
            case StepKind.EXPECT | StepKind.WAIT:
                body = list(self.claims) if len(self.claims) > 1 else self.claims[0]
                body = {"that": body, "within": self.within} if self.within else body
        return {str(self.kind): body} | ({"optional": True} if self.optional else {})


def parse_step(data: Any) -> Step:
    if not isinstance(data, Mapping):
        raise BadArgument('a step is a map with one action, such as {"click": "the Save button"}.')
    entries = folded(data)
    optional = to_boolean(entries.pop("optional", False), "optional")
    for key in entries:
        if key in _FOR_THE_WEB:
            raise BadArgument(f'"{key}" is for web pages. A desktop app has no such step.')
        if key not in KINDS:
            hint = did_you_mean(key, (*KINDS, "optional")) or f" The steps are: {', '.join(KINDS)}."
            raise BadArgument(f"unknown step {quoted(key)}.{hint}")
    if len(entries) != 1:
        raise BadArgument(f"a step has one action; this has {' and '.join(entries) or 'none'}.")
    ((kind, body),) = entries.items()
    return dataclasses.replace(_parse_body(StepKind(kind), body), optional=optional)


def folded(data: Mapping[Any, Any]) -> dict[str, Any]:
    """The map with its keys in lower case."""
    entries = {str(key).strip().lower(): value for key, value in data.items()}
    if len(entries) < len(data):
        raise BadArgument("two keys differ only in their letter case. Remove one.")
    return entries


def phrase(value: Any, what: str) -> str:
    text = to_phrase(value, what)
    if text.startswith("css="):
        raise BadArgument("a desktop app has no CSS. Name the element as a person would.")
    return text


def claim_list(value: Any) -> tuple[str, ...]:
    claims = value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(claims) <= MOST_CLAIMS:
        raise BadArgument(f"give from 1 to {MOST_CLAIMS} claims, not {len(claims)}.")
    return tuple(phrase(claim, "a claim") for claim in claims)


def menu_path(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"->|[>→›]", text))


def _parse_body(kind: StepKind, body: Any) -> Step:
    match kind:
        case StepKind.FILL | StepKind.SELECT:
            target, value = _fields(kind, body, "target", "value")
            check_text(text := to_text(value, f"the value of {kind}"))
            return Step(kind, (phrase(target, f"the target of {kind}"),), text)
        case StepKind.TYPE:
            check_text(text := to_text(body, "the text of type"))
            if not text:
                raise BadArgument("the text of type is empty.")
            return Step(kind, value=text)
        case StepKind.PRESS:
            if "${" not in (key := phrase(body, "the key of press")):
                parse_chord(key)
            return Step(kind, value=key)
        case StepKind.MENU:
            if not all(menu_path(path := phrase(body, "the path of menu"))):
                raise BadArgument(
                    f"the menu path {quoted(path)} has an empty part. Write: File > Save As"
                )
            return Step(kind, value=path)
        case StepKind.DRAG:
            ends = _fields(kind, body, "source", "target")
            return Step(kind, tuple(phrase(end, "an end of drag") for end in ends))
        case StepKind.MOUSE:
            return _parse_mouse(body)
        case StepKind.SCROLL:
            return _parse_scroll(body)
        case StepKind.EXPECT | StepKind.WAIT:
            return _parse_claims(kind, body)
    return Step(kind, (phrase(body, f"the target of {kind}"),))


def _parse_mouse(body: Any) -> Step:
    try:
        x, y = (round(float(number)) for number in _fields(StepKind.MOUSE, body, "x", "y"))
    except (TypeError, ValueError, OverflowError):
        raise BadArgument("the x and y of mouse must be numbers.") from None
    return Step(StepKind.MOUSE, point=Point(x, y))


def _parse_claims(kind: StepKind, body: Any) -> Step:
    if not isinstance(body, Mapping):
        return Step(kind, claims=claim_list(body))
    if "within" not in folded(body):
        return Step(kind, claims=claim_list(*_fields(kind, body, "that")))
    that, within = _fields(kind, body, "that", "within")
    return Step(kind, claims=claim_list(that), within=phrase(within, "within"))


def _parse_scroll(body: Any) -> Step:
    if isinstance(body, Mapping) and len(body) == 1:
        body = "{}: {}".format(*next(iter(body.items())))
    match = _SCROLL.fullmatch(to_text(body, "scroll"))
    if not match or match[1].lower() not in set(Direction):
        raise BadArgument('write scroll as "down: the list", with up, down, left or right.')
    target = phrase(match[2], "the target of scroll")
    return Step(StepKind.SCROLL, (target,), direction=Direction(match[1].lower()))


def _fields(kind: StepKind, body: Any, *names: str) -> list[Any]:
    shape = f"{kind} takes {{{', '.join(f'{name}: ...' for name in names)}}}"
    if not isinstance(body, Mapping):
        raise BadArgument(f"{shape}.")
    entries = folded(body)
    for key in entries.keys() - names:
        is_prose = kind in {StepKind.EXPECT, StepKind.WAIT} and " " in key
        hint = " Put quotes around a claim that holds a colon." if is_prose else ""
        raise BadArgument(f"{shape}, and no {quoted(key)}.{did_you_mean(key, names) or hint}")
    for name in names:
        if name not in entries:
            raise BadArgument(f'{shape}; "{name}" is missing.')
    return [entries[name] for name in names]
