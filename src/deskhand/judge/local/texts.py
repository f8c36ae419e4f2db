"""A text from the screen, prepared for matching."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.judge.local.words import GLUE, stem, words_of

LONGEST_TEXT = 300
_SHORTCUT = re.compile(
    r"\s*[(\[](?:F\d+|Esc\w*|Del\w*|Enter|(?:Ctrl|Alt|Shift|Meta|Cmd)\+.+|[&_]?[^\d\s])[)\]]$"
    r"|\s+(?:Ctrl|Alt|Shift|Meta|Cmd)\+\S+$"
)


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
