"""Picks the one element that a target means, or abstains."""

from rapidfuzz import fuzz, process

from deskhand.judge.base import ACCEPTED, Guess, Kind, Pick
from deskhand.judge.local.evaluation import records
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.matches import (
    Filter,
    Lenience,
    Match,
    anything,
    in_front,
    leaders,
    the_one,
)
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.words import words_of
from deskhand.judge.queries import Named, Target, has_selector, parts_of
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import CELLS, COLLECTIONS, CONTROLS, FIELDS, ROWS, WINDOWS, Role
from deskhand.tree.text import mention

_CLICKED = CONTROLS | ROWS | {Role.TABLE_CELL, Role.IMAGE}
_SCROLLED = COLLECTIONS | WINDOWS | {Role.TEXT_AREA, Role.TEXT_FIELD, Role.WEB_AREA, Role.GROUP}
_SCROLLED |= {Role.MENU, Role.NAVIGATION}
_LENIENCES = {
    Lenience.TYPO: "a typo was corrected",
    Lenience.OTHER_WORDS: "it goes by other words",
    Lenience.PART: "its name says more",
    Lenience.OTHER_ROLE: "it only looks like that kind of element",
    Lenience.INDIRECT: "it fits by what is in it or around it",
}
_SURE = 0.9
_MOST_GUESSES = 3
_LONGEST_LOOKALIKE = 80


def _takes_clicks(entry: Entry) -> bool:
    node = entry.node
    is_live = node.can or node.actions or State.FOCUSABLE in node.states
    return node.role in _CLICKED or Sort.MAIN_TEXT in entry.sorts or bool(is_live)


def _takes_text(entry: Entry) -> bool:
    node = entry.node
    if node.role is Role.COMBO_BOX:
        return not any(child.role in FIELDS for child in node.children)
    if node.role is Role.WEB_AREA:
        return Sort.MAIN_TEXT in entry.sorts and len(node.children) > 1
    is_cell = node.role is Role.TABLE_CELL and State.SHEET in node.states
    can = node.can & {Verb.SET_TEXT, Verb.SET_NUMBER} or State.EDITABLE in node.states
    return node.role in FIELDS or is_cell or bool(can)


def _takes_a_check(entry: Entry) -> bool:
    return State.CHECKABLE in entry.node.states


def _is_cell(entry: Entry) -> bool:
    is_cell = entry.node.role in CELLS
    if entry.node.role is Role.TABLE_CELL and State.SEEN in entry.node.states:
        return State.HEADER not in entry.node.states
    return is_cell and entry.node.states & {State.HEADER, State.SELECTABLE} == {State.SELECTABLE}


def _scrolls(entry: Entry) -> bool:
    return entry.node.role in _SCROLLED or State.SCROLLABLE in entry.node.states


def is_menu_button(entry: Entry) -> bool:
    """Surely one, and so harmless to press. "Delete selection" only sounds like one."""
    node = entry.node
    says_so = any(words_of(text)[-1:] == ("menu",) for text in (node.name, node.description))
    return node.role is Role.BUTTON and (State.EXPANDABLE in node.states or says_so)


def _offers_options(entry: Entry) -> bool:
    has_list = entry.node.role in COLLECTIONS | {Role.COMBO_BOX, Role.TAB_GROUP}
    return has_list or is_menu_button(entry)


FILTERS: dict[Kind, Filter] = {
    Kind.CLICK: _takes_clicks,
    Kind.FILL: _takes_text,
    Kind.CHECK: _takes_a_check,
    Kind.HOVER: anything,
    Kind.REGION: anything,
    Kind.SCROLL: _scrolls,
    Kind.SELECT: _offers_options,
}

# A table does not say which of its cells can be edited, nor Qt which of its rows have a box.
_LAST_RESORTS: dict[Kind, Filter] = {Kind.FILL: _is_cell, Kind.CHECK: _is_cell}


def pick(finder: Finder, target: Target, kind: Kind) -> Pick:
    matches = finder.find(target, FILTERS[kind])
    chosen = _chosen(finder, target, matches, kind)
    if not (chosen or leaders(matches)) and kind in _LAST_RESORTS:
        chosen = finder.one(target, _LAST_RESORTS[kind])
    if chosen:
        score = min(chosen.score, _SURE - 0.01) if chosen.lenience else (1 + chosen.score) / 2
        confidence = round(score, 3)
        others = [_guess(match, 1 - confidence) for match in matches if match is not chosen]
        guesses = (Guess(chosen.entry.node, confidence), *others)[:_MOST_GUESSES]
        lenience = next((why for flag, why in _LENIENCES.items() if flag in chosen.lenience), "")
        return Pick(
            chosen.entry.node, confidence, guesses, "", not lenience, lenience, chosen.query
        )
    tied = in_front(leaders(matches))
    ranked = [*tied, *(match for match in matches[:6] if match not in tied)][:_MOST_GUESSES]
    share = min(1 / max(len(tied), 1), ACCEPTED - 0.05)
    guesses = tuple(_guess(match, share) for match in ranked) or _lookalikes(finder, target, kind)
    names = (part for part in parts_of(target) if isinstance(part, Named))
    best = (match for name in names for match in leaders(finder.find(name))[:1])
    is_final = any(map(is_another_record, best)) or has_selector(target)
    return Pick(None, guesses[0].p if guesses else 0, guesses, _why_not(tied), is_final=is_final)


def is_another_record(match: Match) -> bool:
    """Whether it is a row or a cell whose text only resembles the words."""
    is_record = match.label and records.is_record(match.entry, match.label)
    return bool(is_record) and match.is_barred and match.is_literal


def _chosen(finder: Finder, target: Target, matches: list[Match], kind: Kind) -> Match | None:
    if kind is Kind.REGION and len(found := finder.containers(target)) == 1:
        return found[0]
    return the_one(matches)


def _guess(match: Match, most: float) -> Guess:
    return Guess(match.entry.node, round(match.score * most, 3))


def _lookalikes(finder: Finder, target: Target, kind: Kind) -> tuple[Guess, ...]:
    nodes = [e.node for e in finder.screen.entries if e.node.name and FILTERS[kind](e)]
    names = [node.name[:_LONGEST_LOOKALIKE].lower() for node in nodes]
    said = (part.name for part in parts_of(target) if isinstance(part, Named))
    words = max(said, key=len, default="")[:_LONGEST_LOOKALIKE].lower()
    near = process.extract(words, names, scorer=fuzz.WRatio, limit=_MOST_GUESSES, score_cutoff=45)
    return tuple(Guess(nodes[index], round(score / 500, 3)) for _, score, index in near)


def _why_not(tied: list[Match]) -> str:
    if len(tied) > 1 and not all(map(is_another_record, tied)):
        return f"{len(tied)} elements fit equally well"
    if tied and is_another_record(tied[0]):
        return f"{mention(tied[0].entry.node)} is another record, however alike"
    if tied:
        return f"the name of {mention(tied[0].entry.node)} says more than the target does"
    return ""
