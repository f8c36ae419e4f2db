"""Parses selectors, such as `dialog[name=/^Save/] button[name="OK"]`."""

import re

from deskhand.errors import BadArgument, did_you_mean
from deskhand.judge.local.tokens import BRACKET, Shape, Tokens
from deskhand.judge.queries import Attribute, Selector
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted

_ATTRIBUTES = ("name", "id", "value", "placeholder", "description")
_STEP = re.compile(rf"(?=\S)(\w*)((?:{BRACKET})*)")
_BROKEN = re.compile(rf"(?i)\[\s*(?:{'|'.join(_ATTRIBUTES)})\s*\W?=")


def parse_selector(text: str) -> Selector:
    selector = None
    for step in _STEP.finditer(text):
        role = step[1].lower()
        if role and role not in list(Role):
            raise BadArgument(
                f"A selector has no role {quoted(role)}.{did_you_mean(role, list(Role))} "
                "Roles are written as a snapshot shows them."
            )
        attributes = tuple(_attribute(*bracket) for bracket in re.findall(BRACKET, step[2]))
        selector = Selector(role, attributes, selector)
    return selector or Selector()


def check_syntax(tokens: Tokens) -> None:
    """Raise for what is meant as a selector or a pattern and is none, lest it be read as words."""
    for token in tokens:
        if token.shape is Shape.SELECTOR:
            parse_selector(token.text)
        elif token.shape is Shape.PATTERN:
            pattern_in(token.text)
    plain = "".join(t.lead + t.text * bool(t.word) + t.trail for t in tokens)
    is_run_on = any(t.shape is Shape.SELECTOR and "[" in t.trail for t in tokens)
    if _BROKEN.search(plain) or is_run_on:
        raise BadArgument(
            'That selector is not well formed. Write it like button[name="Save"], [id="save"] or '
            "dialog[name=/^Save/] text_field."
        )


def pattern_in(text: str) -> str:
    """The regular expression in `/…/` or `/…/i`."""
    body, _, flags = text[1:].rpartition("/")
    pattern = f"(?{flags}){body}" if flags else body
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise BadArgument(f"{quoted(text)} is not a regular expression: {error}.") from None
    return pattern


def _attribute(name: str, value: str) -> Attribute:
    if (name := name.lower()) not in _ATTRIBUTES:
        raise BadArgument(
            f"A selector has no attribute {quoted(name)}. Use {', '.join(_ATTRIBUTES)}."
        )
    if value[0] == "/":
        return Attribute(name, pattern_in(value), is_pattern=True)
    return Attribute(
        name, re.sub(r"""\\([\\"'])""", r"\1", value[1:-1]) if value[0] in "\"'" else value
    )
