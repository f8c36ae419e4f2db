"""The words of a recording: targets, keys and claims."""

import re
from collections.abc import Iterator

from deskhand.judge.base import Kind
from deskhand.judge.wording import is_true, names_exactly, words_for
from deskhand.keys import Chord, Modifier
from deskhand.record.hit_test import is_cell
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import FIELDS, PRESSABLE, ROWS, WINDOWS, Role
from deskhand.tree.text import checked_word, quoted, role_words

_SHORTER = {" text field": " field", " spin button": " field"}
_MODIFIERS = {Modifier.CTRL: "Control"}
_KEYS = {"Return": "Enter", "space": "Space", "+": "plus"}
_LONGEST_QUOTE = 200


def target(tree: Tree, node: Node, kind: Kind) -> str | None:
    """The shortest words that pick the node, or None if no words do."""
    if is_cell(node):
        return f"cell {node.name}"
    if not (words := words_for(tree, node, kind)):
        return None
    for long, short in _SHORTER.items():
        if words.endswith(long) and words != f"the{long}":
            shorter = words.removesuffix(long) + short
            if names_exactly(tree, shorter, node, kind):
                return shorter
    return words


def key_name(chord: Chord) -> str:
    """A chord as a spec writes it, such as Control+Enter."""
    held = (_MODIFIERS.get(modifier, modifier.title()) for modifier in chord.modifiers)
    return "+".join((*held, _KEYS.get(chord.key, chord.key)))


def described(node: Node) -> str:
    """A node in words for the person, who is told what could not be recorded."""
    kind = role_words(node.role)
    return f"the {kind} {quoted(node.name, 40)}" if node.name else f"an unnamed {kind}"


def number_in(text: str, role: Role) -> str:
    """The number in a spin button's or a slider's text, without its unit or spurious digits."""
    numbers = list(re.finditer(r"-?(?:\d+([.,]\d+)?|(?<!\w)[.,]\d+)", text.replace("−", "-")))
    # A date is kept whole, as is a number whose thousands may be set apart.
    if len(numbers) != 1 or re.search(r"\d,\d{3}(?!\d)", text):
        return text
    found = numbers[0]
    number = found[0].replace(",", ".")
    is_fine = role is Role.SLIDER and found[1] and 1e-4 <= abs(float(number)) < 1e4
    return f"{float(number):.4g}" if is_fine else number


def claim(tree: Tree, node: Node) -> str | None:
    """A claim about the node that the local judge finds true, if there is one."""
    return next((words for words in _claims(tree, node) if is_true(tree, words)), None)


def _claims(tree: Tree, node: Node) -> Iterator[str]:
    words = target(tree, node, Kind.REGION)
    subject = words[0].upper() + words[1:] if words else None
    if subject and node.role not in {Role.STATIC_TEXT, Role.HEADING}:
        yield from (f"{subject} {predicate}" for predicate in _predicates(tree, node))
    if (text := node.text) and _can_quote(text):
        if node.role in WINDOWS:
            yield f"The window title is {_quote(text)}"
        elif node.role not in FIELDS and not checked_word(node):
            yield f"The text {_quote(text)} is shown"
            yield f"{_quote(text)} is visible"


def _predicates(tree: Tree, node: Node) -> Iterator[str]:
    value = node.value or ""
    if State.SECRET in node.states:
        yield "is not empty" if value else "is empty"
    elif checked := checked_word(node):
        yield {"on": "is checked", "off": "is unchecked"}.get(checked, "is mixed")
    elif node.role in FIELDS or node.value:
        if not value:
            yield "is empty"
        elif _can_quote(value) and not node.excerpt:
            yield f"{'shows' if node.role is Role.COMBO_BOX else 'is'} {_quote(value)}"
        lines = (line.strip()[:_LONGEST_QUOTE] for line in value.splitlines())
        if line := next(filter(_can_quote, lines), None):
            yield f"contains {_quote(line)}"
    elif State.DISABLED in node.states:
        yield "is disabled"
    elif node.role in ROWS | {Role.TAB, Role.TABLE_CELL} and tree.within(node, State.SELECTED):
        yield "is selected"
    elif node.role in PRESSABLE - {Role.TAB}:
        yield "is enabled"
    elif node.role in {Role.DIALOG, Role.ALERT}:
        yield "is open"
    elif node.role is Role.STATUS and _can_quote(text := node.text):
        yield f"shows {_quote(text)}"
    elif node.role is not Role.WINDOW and (node.name or node.role in ROWS):
        yield "is shown"


def _can_quote(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_QUOTE and text.isprintable() and MASK not in text


def _quote(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'
