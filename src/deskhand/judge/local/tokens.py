"""Cuts what a caller wrote into tokens: words, quotations, file names and selectors."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from deskhand.judge.local.words import NUMBERS, WORD, fold, word_of
from deskhand.tree.roles import Role

BRACKET = (
    r"""\[\s*(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|/(?:[^/\\]|\\.)+/i?|[\w.:-]+)\s*\]"""
)
_ROLE = rf"(?:{'|'.join(Role)})\b(?!\[)"
_STEP = rf"\w*(?:{BRACKET})+"
_COMPOUND_ROLE = rf"(?:{'|'.join(role for role in Role if '_' in role)})\b(?!\[)"
_SPECIAL = re.compile(
    rf"(?<!\S)(?P<selector>(?:{_ROLE} +){{0,8}}(?:{_STEP}|{_COMPOUND_ROLE})"
    rf"(?: +(?:{_STEP}|{_ROLE}))*)"
    r"|(?:(?<=\bmatches )|(?<=\bmatch ))(?P<pattern>/(?:[^/\\]|\\.)+/i?)(?![^\s,])"
    r"|(?P<quoted>\"[^\"]*\"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|`[^`]*`"
    r"|(?<!\w)['‘](?:[^'’]|(?<=\w)['’](?=\w))*['’](?!\w))"
)
# A file's name, an address, a date or a code. No rule of grammar looks inside one.
_CODE = re.compile(r"(?<![\w.@/:\\-])(?=[\w-]*(?:\w[._@/:\\]+\w|\w-\d|\d-\w))[\w.@/:\\-]*[\w/]")


class Shape(Enum):
    WORD = auto()
    CODE = auto()
    QUOTED = auto()
    SELECTOR = auto()
    PATTERN = auto()


class Token(NamedTuple):
    word: str
    """In lower case. It is empty for a quotation, a selector or a pattern."""
    text: str
    """As it was written."""
    shape: Shape = Shape.WORD
    lead: str = " "
    """The space and the punctuation before it."""
    trail: str = ""
    """The punctuation that clings to its end."""
    opens: bool = False

    @property
    def is_quoted(self) -> bool:
        return self.shape is Shape.QUOTED

    @property
    def content(self) -> str:
        """Its text without quotation marks."""
        return self.text[1:-1] if self.is_quoted else self.text

    @property
    def is_literal(self) -> bool:
        """Whether it looks copied from the screen. A sentence's first capital shows nothing."""
        return self.shape is not Shape.WORD or self.text[self.opens :][:1].isupper()

    @property
    def number(self) -> int | None:
        digits = self.word.replace(",", "") if re.fullmatch(r"\d+,\d{3}", self.word) else self.word
        return int(digits) if digits.isdecimal() and len(digits) < 10 else NUMBERS.get(self.word)


Tokens = tuple[Token, ...]


def tokenise(text: str, *, opens: bool = True) -> Tokens:
    """The tokens of a text. Unless it `opens` a sentence, a first capital marks a name."""
    spans = list(_spans(text))
    tokens, position = [], 0
    for number, (word, shape, start, stop) in enumerate(spans):
        limit = spans[number + 1][2] if number + 1 < len(spans) else len(text)
        trail = re.split(r"\s", text[stop:limit], maxsplit=1)[0]
        lead = text[position:start]
        tokens.append(Token(word, text[start:stop], shape, lead, trail, opens and not number))
        position = stop + len(trail)
    return tuple(tokens)


def text_of_tokens(tokens: Tokens) -> str:
    """The tokens as they were written, with the signs and brackets that cling to them."""
    head = re.split(r"\s", tokens[0].lead)[-1] if tokens else ""
    parts = [token.lead * bool(n) + token.text + token.trail for n, token in enumerate(tokens)]
    text = head + "".join(parts)
    return text[:-1] if tokens and tokens[-1].trail[-1:] in {",", ";", "-"} else text


def implied(text: str) -> Tokens:
    """Words that a sentence implies and does not have."""
    return tuple(Token(word, word) for word in text.split())


def _spans(text: str) -> Iterator[tuple[str, Shape, int, int]]:
    position = 0
    for special in (*_SPECIAL.finditer(text), None):
        stop = special.start() if special else len(text)
        for code in (*_CODE.finditer(text, position, stop), None):
            for word in WORD.finditer(text, position, code.start() if code else stop):
                yield word_of(word), Shape.WORD, *word.span()
            if code:
                yield fold(code[0]), Shape.CODE, *code.span()
                position = code.end()
        if special:
            name = next(name for name in ("selector", "pattern", "quoted") if special[name])
            yield "", Shape[name.upper()], *special.span()
            position = special.end()
