"""What a person would call a field or a value, going by what is around it."""

import re
from collections.abc import Sequence

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CONTROLS, FIELDS, TOGGLES, Role

_TITLE = re.compile(r"\w+(?: \w+){0,2}:?")
_USES = {
    "location": re.compile(r"(?:~?/|[A-Z]:\\|\w+://).*"),
    "zoom": re.compile(r"\d+ ?%"),
    "page": re.compile(r"\d+ ?(?:/|of) ?\d+"),
}
_SEGMENTS = re.compile(r"\s\s+|\s*[|·•;\n]\s*|,\s+(?=[^\W\d][\w ]*[:=])|\s(?=\w+=)|\s\(")
_STATED = re.compile(
    r"([^\W\d][^:=]{0,39}?)(?:\s*(?::\s|[=：])\s*(\S.*)|\s+([-+−]?[$€£¥]?\d[\d.,:]*(?:\s?\S{1,4})?))"
)
_SEARCHING = re.compile(r"(?i)\b(?:search|find|match)\b")


def stated_values(text: str) -> list[tuple[str, str]]:
    """The captions and values in a text such as "Lines: 5   Words: 12", or "Total $18.20"."""
    if ":" not in text and "=" not in text and not any(map(str.isdigit, text[-8:])):
        return []
    pairs = filter(None, map(_STATED.fullmatch, _SEGMENTS.split(text)))
    return [(pair[1], (pair[2] or pair[3]).removesuffix(")")) for pair in pairs]


def caption_beside(field: Node, previous: Node) -> str:
    """A check box often doubles as the label of the field that it switches on."""
    if previous.role is Role.GROUP and previous.children[:1] == (field,):
        is_alone = sum(child.role in FIELDS for child in previous.children) == 1
        return previous.name if is_alone and len(previous.children) <= 2 else ""
    is_caption = previous.role in TOGGLES | {Role.STATIC_TEXT} and field.role not in TOGGLES
    if is_caption and _are_level(previous, field):
        return previous.name if any(map(str.isalpha, previous.name)) else ""
    return ""


def title_above(field: Node, earlier: Node, previous: Node) -> str:
    """A few words on a line of their own title what follows: "Others", then "Access"."""
    if previous.role is not Role.STATIC_TEXT or not (previous.bounds and field.bounds):
        return ""
    # A text that was seen may be the label of something that was not, such as a slider.
    if State.SEEN in previous.states:
        return ""
    box, is_title = previous.bounds, _TITLE.fullmatch(previous.name)
    is_alone = earlier.children[:1] == (previous,) or not _are_level(earlier, previous)
    is_above = 0 <= field.bounds.y - box.bottom <= box.height and box.x <= field.bounds.x
    return previous.name if is_title and is_alone and is_above else ""


def apparent_use(field: Node, following: Sequence[Node]) -> str:
    """What a field with no label is for, going by its value or by the buttons after it."""
    if field.role is Role.TEXT_AREA or field.role not in FIELDS:
        return ""
    if use := next((u for u, form in _USES.items() if form.fullmatch(field.value or "")), ""):
        return use
    buttons = (node for node in following if node.role in CONTROLS - FIELDS)
    return "search" if any(_SEARCHING.search(button.name) for button in buttons) else ""


def _are_level(one: Node, other: Node) -> bool:
    return bool(one.bounds and other.bounds and one.bounds.level_with(other.bounds))
