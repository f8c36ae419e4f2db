"""Tells whether a list lists some things, such as orders, by the words in and around it."""

import re
from collections.abc import Iterator

from deskhand.judge.local.evaluation import columns
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.lexicon import PEOPLE
from deskhand.judge.local.nouns import THINGS, Sort
from deskhand.judge.local.words import stem, words_of
from deskhand.tree.nodes import State
from deskhand.tree.roles import COLLECTIONS, WINDOWS, Role

# What a list may be said to be of, where a claim has the first word of a line.
_KINDS = (
    *(f"{word} {' '.join(PEOPLE)} candidate people" for word in ("person", "people")),
    *(f"{word} email mail message inbox" for word in ("email", "mail", "message")),
    *("product article item sku", "task todo", "result search"),
    *("song track", "track song", "booking reservation", "reservation booking"),
)
_ALIKE = {stem(words[0]): frozenset(map(stem, words)) for words in map(str.split, _KINDS)}
_QUALIFIER = re.compile(r"(?i) (?:for|by|from|in|with) .*")
_KEY_COLUMNS = 2


def lists(screen: Screen, entry: Entry, thing: str) -> bool | None:
    """Whether a list, or a row's list, is of a thing. The nearest words that tell decide."""
    holders = (e for e in entry.lineage() if e.node.role in COLLECTIONS)
    inner = (e for e in screen.inside(entry) if e.node.role in COLLECTIONS)
    listing = next(holders, None) or next(inner, entry)
    wanted = _ALIKE.get(stem(thing), {stem(thing)})
    for texts in _descriptions(screen, listing):
        said = {stem(word) for text in texts for word in words_of(_QUALIFIER.sub("", text))}
        if not said.isdisjoint(wanted):
            return True
        if not said.isdisjoint(THINGS):
            return False
    return None


def is_of_other_things(screen: Screen, listing: Entry, name: str) -> bool:
    """Whether a list is said to be of products, say, where it has been called the order list."""
    things = [word for word in words_of(name) if stem(word) in THINGS]
    return bool(things) and all(lists(screen, listing, thing) is False for thing in things)


def _descriptions(screen: Screen, listing: Entry) -> Iterator[list[str]]:
    """The texts that may say what a list is of, the nearest first."""
    holders = list(listing.lineage())
    tops = [e for e in holders if e.node.role in WINDOWS | {Role.WEB_AREA, Role.APPLICATION}]
    headers = [e for e in screen.inside(listing) if Sort.HEADER in e.sorts]
    rows = [e.node.text for e in listing.children if e.is_data]
    own = [label.raw for e in holders if e not in tops for label in e.labels]
    yield [*own, *([listing.heading.node.name] if listing.heading else []), *_shared_words(rows)]
    earlier = screen.entries[listing.window.index : listing.index]
    chosen = (e for e in earlier if State.SELECTED in e.node.states)
    yield [e.node.text for e in chosen if e.node.role is Role.TAB or e.is_data]
    keys = [header.node.name for header in headers[:_KEY_COLUMNS] if _is_a_key(screen, header)]
    choices = [e.node.value or "" for e in earlier if e.node.role is Role.COMBO_BOX]
    yield [*keys, *choices, *(e.node.name for e in tops)]


def _is_a_key(screen: Screen, header: Entry) -> bool:
    """Whether a column names its rows. One called Orders says how many each has."""
    texts = list(map(columns.text_in, columns.cells_under(screen, header)))
    return len(set(texts)) == len(texts) and not header.node.name.endswith("s")


def _shared_words(texts: list[str]) -> set[str]:
    return set.intersection(*(set(words_of(text)) for text in texts)) if texts else set()
