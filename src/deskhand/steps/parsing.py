"""Makes a step from the one-key map that callers and specs write it as."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import Any

from deskhand.drivers.base import Direction, WindowAction
from deskhand.engine.commands import Caret
from deskhand.errors import BadArgument, did_you_mean
from deskhand.keys import Modifier, check_text, parse_chord, parse_modifiers
from deskhand.parsing import one_of, to_boolean, to_milliseconds, to_phrase, to_text
from deskhand.steps.points import aim_of
from deskhand.steps.step import APP_KINDS, CLICKS, KINDS, SPEC_KINDS, Step, StepKind, menu_path
from deskhand.tree.geometry import Point
from deskhand.tree.text import quoted

MOST_CLAIMS = 16
_FOR_THE_WEB = {"goto", "upload", "at", "origin"}
_SCROLL = re.compile(r"\s*(\w+)\s*:\s*(\S.*)", re.DOTALL)
MOST_STOPS = 200
_PAIR = re.compile(r"\s*(-?\d{1,5})\s*[x×, ]\s*(-?\d{1,5})\s*", re.IGNORECASE)
_TAKE_POINTS = CLICKS | {StepKind.HOVER, StepKind.DRAG, StepKind.SCROLL}


def parse_step(data: Any, *, is_in_spec: bool = False) -> Step:
    if not isinstance(data, Mapping):
        raise BadArgument('a step is a map with one action, such as {"click": "the Save button"}.')
    entries = folded(data)
    optional = to_boolean(entries.pop("optional", False), "optional")
    timeout = entries.pop("timeout", None)
    timeout_ms = None if timeout is None else to_milliseconds(timeout, "timeout")
    kinds = (*KINDS, *SPEC_KINDS) if is_in_spec else KINDS
    for key in entries:
        if key in SPEC_KINDS and not is_in_spec:
            raise BadArgument(f'"{key}" is a step of specs alone.')
        if key in _FOR_THE_WEB:
            raise BadArgument(f'"{key}" is for web pages. A desktop app has no such step.')
        if key not in kinds:
            hint = did_you_mean(key, (*kinds, "optional", "timeout"))
            hint = hint or f" The steps are: {', '.join(kinds)}."
            raise BadArgument(f"unknown step {quoted(key)}.{hint}")
    if len(entries) != 1:
        raise BadArgument(f"a step has one action; this has {' and '.join(entries) or 'none'}.")
    ((kind, body),) = entries.items()
    step = dataclasses.replace(
        _parse_body(StepKind(kind), body), optional=optional, timeout_ms=timeout_ms
    )
    for target in (target for target in step.targets if aim_of(target).is_point):
        if step.kind not in _TAKE_POINTS:
            raise BadArgument(f"{kind} takes an element, and {quoted(target)} is a point.")
    return step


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


def _parse_body(kind: StepKind, body: Any) -> Step:
    match kind:
        case StepKind.FILL | StepKind.SELECT:
            target, value = _fields(kind, body, "target", "value")
            check_text(text := to_text(value, f"the value of {kind}"))
            return Step(kind, (phrase(target, f"the target of {kind}"),), text)
        case StepKind.TYPE | StepKind.PASTE:
            return Step(kind, value=_some_text(kind, body))
        case StepKind.SELECT_TEXT:
            target, text, caret = _fields(kind, body, "target", "text", may_have=("caret",))
            side = None if caret is None else one_of(Caret)(caret, "caret")
            words = phrase(target, f"the target of {kind}")
            return Step(kind, (words,), _some_text(kind, text), caret=side)
        case StepKind.CHOOSE_FILE:
            if re.search(r"[\x00-\x1f]", path := to_phrase(body, "the path of choose_file")):
                raise BadArgument("the path of choose_file has a control character in it.")
            return Step(kind, value=path)
        case StepKind.WINDOW:
            return _parse_window(body)
        case StepKind.SCREENSHOT:
            return _parse_screenshot(body)
        case StepKind.REMEMBER:
            name, target = _fields(kind, body, "name", "target")
            if not re.fullmatch(r"[\w-]+", name := to_phrase(name, "the name of remember")):
                raise BadArgument(f"the name {quoted(name)} must be one word, such as total.")
            return Step(kind, (phrase(target, f"the target of {kind}"),), name)
        case kind if kind in APP_KINDS:
            return Step(kind, value=to_phrase(body, f"the app of {kind}"))
        case kind if kind in CLICKS and isinstance(body, Mapping):
            target, held = _fields(kind, body, "target", may_have=("with",))
            return Step(kind, (phrase(target, f"the target of {kind}"),), modifiers=_held(held))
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
            return _parse_drag(body)
        case StepKind.MOUSE:
            return _parse_mouse(body)
        case StepKind.SCROLL:
            return _parse_scroll(body)
        case StepKind.EXPECT | StepKind.WAIT:
            return _parse_claims(kind, body)
    return Step(kind, (phrase(body, f"the target of {kind}"),))


def _some_text(kind: StepKind, value: Any) -> str:
    check_text(text := to_text(value, f"the text of {kind}"))
    if not text:
        raise BadArgument(f"the text of {kind} is empty.")
    return text


def _listed(value: Any) -> Sequence[Any]:
    """The values of a key that may be left out, or have one, or a list."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


def _held(value: Any) -> tuple[Modifier, ...]:
    names = _listed(value)
    return parse_modifiers("+".join(to_phrase(name, "with") for name in names)) if names else ()


def _parse_drag(body: Any) -> Step:
    kind = StepKind.DRAG
    source, target, via, held = _fields(kind, body, "source", "target", may_have=("via", "with"))
    via = _listed(via)
    if len(via) > MOST_STOPS:
        raise BadArgument(f"via has at most {MOST_STOPS} stops, not {len(via)}.")
    if any(isinstance(stop, str) and re.search(r"\bat -?[\d.]+%?$", stop) for stop in via):
        raise BadArgument("a point in via has lost its second half. Put quotes around each point.")
    stops = (phrase(stop, "an end of drag") for stop in (source, *via, target))
    return Step(kind, tuple(stops), modifiers=_held(held))


def check_baseline_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise BadArgument(f"{quoted(name)} cannot name a file. Use letters, digits and -.")


def _parse_screenshot(body: Any) -> Step:
    kind, body = StepKind.SCREENSHOT, body if isinstance(body, Mapping) else {"matches": body}
    name, target, masks = _fields(kind, body, "matches", may_have=("target", "mask"))
    if "${" not in (name := re.sub(r"(?i)\.png$", "", to_phrase(name, "the name of a baseline"))):
        check_baseline_name(name)
    return Step(
        kind,
        tuple(phrase(mask, "a mask") for mask in _listed(masks)),
        name,
        within="" if target is None else phrase(target, f"the target of {kind}"),
    )


def _parse_window(body: Any) -> Step:
    if not isinstance(body, Mapping):
        word = to_phrase(body, "window")
        body = {"action" if _in_american(word) in set(WindowAction) else "title": word}
    names = ("title", "action", "size", "position")
    title, action, size, position = given = _fields(StepKind.WINDOW, body, may_have=names)
    if given.count(None) == len(given):
        raise BadArgument(f"window takes at least one of {', '.join(names)}.")
    if action is not None:
        action = one_of(WindowAction)(_in_american(to_text(action, "action")), "action")
    size = None if size is None else _pair(size, "size", "800x600", ("width", "height"))
    if size and min(size) < 1:
        raise BadArgument("a window's width and height are at least 1.")
    if (size or position) and action in set(WindowAction) - {
        WindowAction.RAISE,
        WindowAction.RESTORE,
    }:
        raise BadArgument(f"{action} takes no size or position.")
    corner = None if position is None else Point(*_pair(position, "position", "0,0", ("x", "y")))
    title = "" if title is None else to_phrase(title, "the title of window")
    return Step(StepKind.WINDOW, value=title, action=action, size=size, point=corner)


def _in_american(word: str) -> str:
    return word.lower().replace("mise", "mize")


def _pair(value: Any, name: str, example: str, keys: tuple[str, str]) -> tuple[int, int]:
    if isinstance(value, Mapping) and folded(value).keys() == set(keys):
        value = [folded(value)[key] for key in keys]
    parts = value if isinstance(value, list | tuple) else [value]
    if not (found := _PAIR.fullmatch(",".join(to_text(part, name) for part in parts))):
        raise BadArgument(f'{name} is two whole numbers, such as "{example}".')
    return int(found[1]), int(found[2])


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
        ((direction, words),) = body.items()
        body = f"{direction}: {phrase(words, 'the target of scroll')}"
    match = _SCROLL.fullmatch(to_text(body, "scroll"))
    if not match or match[1].lower() not in set(Direction):
        raise BadArgument('write scroll as "down: the list", with up, down, left or right.')
    target = phrase(match[2], "the target of scroll")
    return Step(StepKind.SCROLL, (target,), direction=Direction(match[1].lower()))


def _fields(kind: StepKind, body: Any, *names: str, may_have: tuple[str, ...] = ()) -> list[Any]:
    """The values of some keys, and then of those that may be left out, which are None if so."""
    shape = f"{kind} takes {{{', '.join(f'{name}: ...' for name in (*names, *may_have))}}}"
    if not isinstance(body, Mapping):
        raise BadArgument(f"{shape}.")
    entries = folded(body)
    for key in entries.keys() - {*names, *may_have}:
        hint = did_you_mean(key, (*names, *may_have))
        if kind in {StepKind.EXPECT, StepKind.WAIT} and " " in key:
            hint = hint or " A claim is one string: in YAML, quote one that holds a colon."
        if re.fullmatch(r"-?[\d.]+%?", key):
            hint = " A point is one string: in YAML, quote it inside braces."
        raise BadArgument(f"{shape}, and no {quoted(key)}.{hint}")
    for name in names:
        if name not in entries:
            raise BadArgument(f'{shape}; "{name}" is missing.')
    return [entries.get(name) for name in (*names, *may_have)]
