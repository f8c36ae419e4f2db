"""A step, from the one-key map that callers and specs write it as."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from deskhand.drivers.base import Direction
from deskhand.engine.keying import check_text
from deskhand.errors import BadArgument, did_you_mean
from deskhand.keys import parse_chord
from deskhand.parsing import to_boolean, to_phrase, to_text
from deskhand.tree.text import one_line, quoted

MOST_CLAIMS = 16
POINTING = ("click", "check", "uncheck", "hover", "dblclick", "rightclick")
KINDS: tuple[str, ...] = (*POINTING, "fill", "select", "type", "press", "menu", "scroll", "drag")
KINDS += ("mouse", "expect", "wait")
_FOR_THE_WEB = {"goto", "upload", "at", "origin"}
_SCROLL = re.compile(r"\s*(\w+)\s*:\s*(\S.*)", re.DOTALL)


@dataclass(frozen=True)
class Step:
    kind: str
    targets: tuple[str, ...] = ()
    value: str = ""
    """The text, option, key, menu path, direction or point, by kind."""
    claims: tuple[str, ...] = ()
    within: str = ""
    optional: bool = False

    @property
    def label(self) -> str:
        """The step as results name it. It never holds the text of a `fill` or `type`."""
        targets = " to ".join(f'"{target}"' for target in self.targets)
        text = {
            "press": self.value,
            "type": "text",
            "mouse": f"to ({self.value})",
            "menu": f'"{self.value}"',
            "select": f'"{self.value}" in {targets}',
            "scroll": f'"{self.value}: {"".join(self.targets)}"',
        }.get(self.kind, targets or f'"{" | ".join(self.claims)}"')
        return one_line(f"{self.kind} {text}" + (f' within "{self.within}"' if self.within else ""))

    def rewritten(self, change: Callable[[str], str]) -> Self:
        """The step with `change` applied to each of its strings."""
        return dataclasses.replace(
            self,
            targets=tuple(map(change, self.targets)),
            value=self.value if self.kind in {"scroll", "mouse"} else change(self.value),
            claims=tuple(map(change, self.claims)),
            within=change(self.within),
        )

    def as_data(self) -> dict[str, Any]:
        """The map that `parse_step` would turn into this step."""
        body: Any = self.targets[0] if self.targets else self.value
        if self.kind in {"fill", "select"}:
            body = {"target": body, "value": self.value}
        elif self.kind == "drag":
            body = dict(zip(("source", "target"), self.targets, strict=True))
        elif self.kind == "scroll":
            body = f"{self.value}: {body}"
        elif self.kind == "mouse":
            body = dict(zip("xy", map(int, self.value.split(",")), strict=True))
        elif self.claims:
            body = list(self.claims) if len(self.claims) > 1 else self.claims[0]
            body = {"that": body, "within": self.within} if self.within else body
        return {self.kind: body} | ({"optional": True} if self.optional else {})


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
    return dataclasses.replace(_parse_body(kind, body), optional=optional)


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


def _parse_body(kind: str, body: Any) -> Step:
    if kind in POINTING:
        return Step(kind, (phrase(body, f"the target of {kind}"),))
    if kind in {"fill", "select"}:
        target, value = _fields(kind, body, "target", "value")
        check_text(text := to_text(value, f"the value of {kind}"))
        return Step(kind, (phrase(target, f"the target of {kind}"),), text)
    if kind == "drag":
        ends = _fields(kind, body, "source", "target")
        return Step(kind, tuple(phrase(end, "an end of drag") for end in ends))
    if kind == "mouse":
        try:
            x, y = (round(float(number)) for number in _fields(kind, body, "x", "y"))
        except (TypeError, ValueError, OverflowError):
            raise BadArgument("the x and y of mouse must be numbers.") from None
        return Step(kind, value=f"{x}, {y}")
    if kind == "scroll":
        return _parse_scroll(body)
    if kind in {"expect", "wait"}:
        if not isinstance(body, Mapping):
            return Step(kind, claims=claim_list(body))
        scoped = "within" in folded(body)
        that, *within = _fields(kind, body, "that", *["within"] * scoped)
        return Step(
            kind, claims=claim_list(that), within=phrase(within[0], "within") if scoped else ""
        )
    return Step(kind, value=_parse_keys(kind, body))


def _parse_keys(kind: str, body: Any) -> str:
    if kind == "type":
        check_text(text := to_text(body, "the text of type"))
        if not text:
            raise BadArgument("the text of type is empty.")
        return text
    text = phrase(body, f"the {'key' if kind == 'press' else 'path'} of {kind}")
    if kind == "press" and "${" not in text:
        parse_chord(text)
    if kind == "menu" and not all(menu_path(text)):
        raise BadArgument(f"the menu path {quoted(text)} has an empty part. Write: File > Save As")
    return text


def menu_path(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"->|[>→›]", text)]


def _parse_scroll(body: Any) -> Step:
    if isinstance(body, Mapping) and len(body) == 1:
        body = "{}: {}".format(*next(iter(body.items())))
    match = _SCROLL.fullmatch(to_text(body, "scroll"))
    if not match or match[1].lower() not in set(Direction):
        raise BadArgument('write scroll as "down: the list", with up, down, left or right.')
    return Step("scroll", (phrase(match[2], "the target of scroll"),), match[1].lower())


def _fields(kind: str, body: Any, *names: str) -> list[Any]:
    shape = f"{kind} takes {{{', '.join(f'{name}: ...' for name in names)}}}"
    if not isinstance(body, Mapping):
        raise BadArgument(f"{shape}.")
    entries = folded(body)
    for key in entries.keys() - names:
        is_prose = kind in {"expect", "wait"} and " " in key
        hint = " Put quotes around a claim that holds a colon." if is_prose else ""
        raise BadArgument(f"{shape}, and no {quoted(key)}.{did_you_mean(key, names) or hint}")
    for name in names:
        if name not in entries:
            raise BadArgument(f'{shape}; "{name}" is missing.')
    return [entries[name] for name in names]
