"""A text from the screen, prepared for matching and for searching."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.judge.local.words import GLUE, stem, words_of

LONGEST_TEXT = 300
_SHORTCUT = re.compile(
    r"\s*[(\[](?:F\d+|Esc\w*|Del\w*|Enter|(?:Ctrl|Alt|Shift|Meta|Cmd)\+.+|[&_]?[^\d\s])[)\]]$"
    r"|\s+(?:Ctrl|Alt|Shift|Meta|Cmd)\+\S+$"
)
# What apps put in place of plain characters.
_TYPOGRAPHY = str.maketrans(
    "∶−–‑‘’“”\xa0\u2009\u202f", ":---''\"\"   ", "\u200e\u200f\u202a\u202c\u2066\u2068\u2069"
)
_SAME = {":": "[:∶]", "-": "[-−–‑]", "'": "['‘’]", '"': '["“”]', "…": r"(?:…|\.\.\.)"}
_SPACELESS = re.compile("[\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af]")


class Text(NamedTuple):
    words: tuple[str, ...]
    content: int
    """A bit for each word that carries meaning."""
    keys: dict[str, int]
    """From the stems of a run of words, joined, to the bits of those words."""


def content_bits(words: tuple[str, ...]) -> int:
    """A small word counts where it ends a name: "Zoom in", "Replace with"."""
    last = len(words) - 1
    bits = sum(
        1 << index
        for index, word in enumerate(words)
        if (word not in GLUE or index == last) and (word[:1].isalnum() or word in "+−#%=*")
    )
    return bits or (1 << len(words)) - 1


def runs(words: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """Joined, so that "menu bar" meets "menubar". Digits are not: "1 2" is not "12"."""
    stems = [stem(word) for word in words]
    for start, key in enumerate(stems):
        yield key, 1 << start
        for stop in range(start + 1, min(start + 3, len(stems))):
            if key[-1:].isdigit() and stems[stop][:1].isdigit():
                break
            key += stems[stop]
            bits = (2 << stop) - (1 << start)
            yield key, bits
            if stop == start + 1 and stems[start] != words[start]:
                yield words[start] + stems[stop], bits


@functools.lru_cache(maxsize=8192)
def text_of(text: str) -> Text:
    words = words_of(text[:LONGEST_TEXT])
    if len(words) == 1:
        return Text(words, 1, {stem(words[0]): 1})
    keys: dict[str, int] = {}
    for key, bits in runs(words):
        keys[key] = keys.get(key, 0) | bits
    return Text(words, content_bits(words), keys)


def bare_name(name: str) -> str:
    """Without the shortcut that some apps append."""
    may_have_one = len(name) < LONGEST_TEXT and (name.endswith((")", "]")) or "+" in name)
    return (may_have_one and _SHORTCUT.sub("", name)) or name


def plain(text: str) -> str:
    """The text with plain dashes and quotes, and with each run of white space as one space."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    return " ".join(text.replace("…", "...").split())


def has_words(text: str, part: str) -> bool:
    return any(places_of(text, part, keeps_case=True))


def places_of(text: str, part: str, *, keeps_case: bool) -> Iterator[tuple[int, int]]:
    """Where a part is in a text, on the boundaries of words, numbers and file names."""
    if part := plain(part):
        text = text if text.isascii() else unicodedata.normalize("NFC", text)
        yield from (found.span() for found in _pattern(part, keeps_case).finditer(text))


@functools.lru_cache(maxsize=256)
def _pattern(part: str, keeps_case: bool) -> re.Pattern[str]:
    """4 is in neither 42, -4 nor 4.5, and report.txt is not in old-report.txt."""
    is_code = re.search(r"\w\.[a-z]|[a-z]-\d", part, re.IGNORECASE)
    start = end = ""
    if part[0].isalnum() and not _SPACELESS.match(part):
        start = r"(?<!\w)" + (r"(?<!\w[-.+])" if is_code else "")
    if part[-1].isalnum() and not _SPACELESS.match(part[-1]):
        end = r"(?!\w)" + (r"(?![-.]\w)" if is_code else "")
    if re.match(r"[$€£¥]?\d", part):
        start += r"(?<!\d[.,])(?<!(?<![\w%])[-−])(?<!(?<!\w)[-−][$€£¥])"
    if part[-1].isdigit():
        end += r"(?![.,]\d)"
    marks = (_SAME.get(mark) or re.escape(mark) for mark in part.replace("...", "…"))
    body = "".join(marks).replace("\\ ", r"[\s\u200e\u200f\u2066-\u2069]+")
    return re.compile(start + body + end, re.NOFLAG if keeps_case else re.IGNORECASE)
