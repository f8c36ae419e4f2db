"""Cuts tokens at patterns. A pattern is a regular expression for lower-case words and spaces."""

import re

from deskhand.judge.local.nouns import LONGEST, Noun, noun_of
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.local.words import ARTICLES

ARTICLE = "|".join(sorted(ARTICLES))


def spoken(tokens: Tokens) -> str:
    """The words with a space after each, for patterns to match. A quotation is one `"`."""
    return "".join((token.word.replace(" ", "") or '"') + " " for token in tokens)


def is_all(pattern: str, tokens: Tokens) -> bool:
    return bool(re.fullmatch(f"(?:{pattern}) ", spoken(tokens)))


def after(pattern: str, tokens: Tokens) -> Tokens | None:
    """What follows the pattern, if the words begin with it."""
    found = re.match(f"(?:{pattern}) ", spoken(tokens))
    return tokens[found[0].count(" ") :] if found else None


def without(pattern: str, tokens: Tokens) -> Tokens:
    """The words with any run of the pattern taken off their front, unless that is all of them."""
    return after(f"(?:{pattern})(?: (?:{pattern}))*", tokens) or tokens


def before(pattern: str, tokens: Tokens) -> Tokens | None:
    """What precedes the pattern, if the words end with it."""
    found = re.search(rf"(?<!\S)(?:{pattern}) $", spoken(tokens))
    return tokens[: -found[0].count(" ")] if found else None


def splits(pattern: str, tokens: Tokens) -> list[tuple[Tokens, str, Tokens]]:
    """Each way to cut the words at the pattern: what precedes it, what it matched, what follows."""
    text = spoken(tokens)
    cuts = []
    for found in re.finditer(rf"(?<!\S)(?=({pattern}) )", text):
        start = text.count(" ", 0, found.start())
        cuts.append((tokens[:start], found[1], tokens[start + found[1].count(" ") + 1 :]))
    return cuts


def halves(pattern: str, tokens: Tokens) -> list[tuple[Tokens, str, Tokens]]:
    """Those of `splits` that have words on both sides."""
    return [cut for cut in splits(pattern, tokens) if cut[0] and cut[2]]


def as_noun(tokens: Tokens) -> Noun | None:
    return noun_of(tuple(token.word for token in tokens))


def trailing_nouns(tokens: Tokens) -> list[tuple[Tokens, Noun]]:
    """Each noun that the words end with, the longest first, and what precedes it."""
    sizes = range(min(len(tokens), LONGEST), 0, -1)
    return [(tokens[:-size], noun) for size in sizes if (noun := as_noun(tokens[-size:]))]


def leading_noun(tokens: Tokens) -> tuple[Noun, Tokens] | None:
    sizes = range(min(len(tokens), LONGEST), 0, -1)
    return next(((noun, tokens[size:]) for size in sizes if (noun := as_noun(tokens[:size]))), None)


def has_literal(tokens: Tokens) -> bool:
    return any(token.is_literal for token in tokens)
