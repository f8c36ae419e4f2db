"""The local judge's services to other layers: words that pick an element, and checks of words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.judge.base import Kind
from deskhand.judge.local.evaluation.claims import verdict
from deskhand.judge.local.evaluation.cuts import POPUPS
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.picking import FILTERS, is_menu_button, pick
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.texts import bare_name
from deskhand.judge.local.lexicon import DECISIVE
from deskhand.judge.local.nouns import MESSAGES, NOUNS, PROBLEMS, Sort
from deskhand.judge.local.parsing.claims import parse_claim
from deskhand.judge.local.parsing.positions import ordinal_word
from deskhand.judge.local.parsing.targets import parse_target
from deskhand.judge.local.words import GLUE, stem, words_of
from deskhand.judge.queries import Named, Nth, Possible, Trait, parts_of, wordings_of
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import CONTROLS, ROWS, Role

_LONGEST_NAME = 120
_NOUNS: dict[str, str] = {
    Sort.HEADER: "column header",
    Sort.HEADER_ROW: "header row",
    Sort.MENU_TITLE: "menu",
    Role.APPLICATION: "app",
    Role.WEB_AREA: "page",
    Role.STATUS: "status bar",
    Role.TAB_GROUP: "tab bar",
    Role.LIST_ITEM: "item",
    Role.TREE_ITEM: "item",
    Role.TABLE_ROW: "row",
    Role.TABLE_CELL: "cell",
    Role.TEXT_FIELD: "text field",
    Role.COMBO_BOX: "drop-down",
    Role.STATIC_TEXT: "text",
}
_MOST_NEIGHBOURS = 2


def words_for(tree: Tree, node: Node, kind: Kind) -> str | None:
    """The plainest wording that picks the node. A name comes first, then a scope, a place last."""
    finder = Finder(Screen(tree))
    entry = next((e for e in finder.screen.entries if e.node.key == node.key), None)
    if entry is None or not FILTERS[kind](entry):
        return None
    for words in _wordings(entry, finder.screen, kind):
        picked = pick(finder, parse_target(words), kind).node
        if picked and picked.key == node.key:
            return words
    return None


def names_exactly(tree: Tree, words: str, node: Node, kind: Kind) -> bool:
    """Whether the words pick the node as they stand, with no typo, synonym or partial name."""
    picked = pick(Finder(Screen(tree)), parse_target(words), kind)
    return picked.exact and picked.node is not None and picked.node.key == node.key


def counts(target: str) -> bool:
    """Whether a target may pick its element by counting, as "the third row" does."""
    return any(isinstance(part, Nth) for part in parts_of(parse_target(target)))


def is_true(tree: Tree, claim: str) -> bool:
    """Whether the local judge passes the claim."""
    return verdict(Screen(tree), parse_claim(claim)).truth is True


def menu_called(tree: Tree, name: str) -> Node | None:
    """The menu that a person would call that: "main menu" is the button Primary menu."""
    words = name.lower() if name.casefold().endswith("menu") else f"{name.lower()} menu"
    found = Finder(Screen(tree)).one(
        parse_target(words), lambda e: Sort.MENU_TITLE in e.sorts or is_menu_button(e)
    )
    return found.entry.node if found else None


def without_aside(name: str) -> str:
    """A name without its closing brackets: "Unix" for "Unix (LF)".

    In "Delete (permanently)" the brackets say too much to leave out.
    """
    head, _, aside = name.rpartition(" (")
    return head if head and DECISIVE.isdisjoint(words_of(aside)) else name


def _wordings(entry: Entry, screen: Screen, kind: Kind) -> Iterator[str]:
    """The wordings to try for an element, the plainest first."""
    noun = _noun(entry)
    named = _named(entry)
    phrases = named or [noun]
    if Sort.MAIN_TEXT in entry.sorts and not named:
        phrases = [noun, "editor"] if entry.node.role is Role.TEXT_AREA else ["document", noun]
    scopes = list(_scopes(entry))
    yield from (f"the {phrase}" for phrase in phrases)
    yield from (f"the {phrase} in {scope}" for scope in scopes for phrase in phrases)
    if not named:
        yield from (f"the {noun} {place}" for place in _places(entry, screen))
    holders = [holder for holder in entry.lineage() if holder is not entry and _named(holder)]
    for holder in [*holders[:2], screen.root]:
        where = "" if holder is screen.root else f" in the {_named(holder)[-1]}"
        for phrase, is_named in [*((phrase, True) for phrase in named), (noun, False)]:
            peers = [
                peer
                for peer in screen.inside(holder)
                if _noun(peer) == noun and peer.layer == entry.layer and FILTERS[kind](peer)
                if not is_named or _name(peer) == _name(entry)
            ]
            yield f"the {ordinal_word(peers.index(entry) + 1)} {phrase}{where}"
    yield from (f"the {phrase} {place}" for place in _places(entry, screen) for phrase in named)


def _noun(entry: Entry) -> str:
    sort = next((s for s in _NOUNS if s in entry.sorts), entry.node.role)
    return _NOUNS.get(sort) or sort.replace("_", " ")


def _name(entry: Entry) -> str:
    """The name to call an element by. It is never its value, which changes with use."""
    node, parent = entry.node, entry.parent
    name = node.name or node.placeholder
    if not name and parent and parent.node.role is Role.COMBO_BOX:
        name = parent.node.name
    if not name and node.role in ROWS:
        # Unlike `Node.text`, this passes over a control: "the row of Ada", not "the row of Select".
        name = next((n.name for n in node.walk() if n.name and n.role not in CONTROLS), "")
    name = " ".join(bare_name(name).split()).rstrip(":…").removesuffix("...") or name
    return name if len(name) <= _LONGEST_NAME and MASK not in name else ""


def _named(entry: Entry) -> list[str]:
    """The element by name: as a person would write it, then in quotes."""
    name, noun = _name(entry), _noun(entry)
    if not name:
        return []
    if State.SHEET in entry.node.states and entry.node.role is Role.TABLE_CELL:
        return [f"cell {name}"]
    if entry.node.role is Role.TABLE_ROW and not entry.node.name:
        return [f"row of {spelling}" for spelling in _spellings(name)]
    return [f"{spelling} {noun}" for spelling in _spellings(name)]


def _spellings(name: str) -> list[str]:
    is_plain = len(name.split()) <= 4 and all(c.isalnum() or c in " .-" for c in name)
    quoted = f"“{name}”" if '"' in name else f'"{name}"'
    return [name, quoted] if is_plain and not name[0].islower() else [quoted]


def _scopes(entry: Entry) -> Iterator[str]:
    """Phrases for what holds the element, the nearest first."""
    holders = [holder for holder in entry.lineage() if holder is not entry]
    if entry.heading:
        rows = [holder for holder in holders if holder.node.role in ROWS]
        holders = [*rows, entry.heading, *(holder for holder in holders if holder not in rows)]
    for holder in holders:
        if holder.node.role is Role.HEADING:
            yield from (f"the {s} section" for s in _spellings(_name(holder) or "?"))
        elif holder.node.role not in {Role.APPLICATION, Role.TABLE_CELL}:
            yield from (f"the {phrase}" for phrase in _named(holder) or [_noun(holder)])


def _places(entry: Entry, screen: Screen) -> Iterator[str]:
    """Phrases that place the element by a neighbour, which outlast more changes than a count."""
    box = entry.node.bounds
    before = screen.entries[max(entry.index - _MOST_NEIGHBOURS, 0) : entry.index][::-1]
    for other in [*before, *screen.entries[entry.stop : entry.stop + _MOST_NEIGHBOURS]]:
        anchor = other.node.bounds
        if box and anchor and not other.holds(entry):
            sides = ("right of", "left of") if box.level_with(anchor) else ("below", "above")
            side = sides[other.index > entry.index]
            yield from (f"{side} the {phrase}" for phrase in _named(other))


def texts_bearing_on(claim: str) -> list[str]:
    """The texts that could change a claim's answer by being shown: its values and its names."""
    query = parse_claim(claim)
    nouns = {part.noun for part in parts_of(query) if isinstance(part, Named) and part.noun}
    # Some readings take a noun for a name, as in "a dialog".
    kinds = {stem(word) for noun in nouns for word in noun.split()}
    quoted = set(re.findall(r'"([^"]*)"', claim))
    texts = [
        text
        for text in wordings_of(query)
        if text in quoted or any(w not in GLUE and stem(w) not in kinds for w in words_of(text))
    ]
    return texts + sorted(noun for noun in nouns if NOUNS[noun].means & MESSAGES)


class Topics(NamedTuple):
    """What a claim may be about, of the things that a tree does not tell in full."""

    popups: bool
    problems: bool
    """Errors and warnings."""
    use: bool
    """A control's being enabled."""


def topics_of(claim: str) -> Topics:
    parts = list(parts_of(parse_claim(claim)))
    meant = {m for p in parts if isinstance(p, Named) and p.noun for m in NOUNS[p.noun].means}
    is_of_use = any(
        isinstance(part, Possible)
        or Trait.ENABLED in (getattr(part, "trait", None), getattr(part, "condition", None))
        for part in parts
    )
    return Topics(bool(meant & POPUPS), bool(meant & (PROBLEMS | {Role.ALERT})), is_of_use)
