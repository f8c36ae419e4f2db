"""Picks the one element that a target means, or abstains."""

from rapidfuzz import fuzz, process

from deskhand.judge.base import ACCEPTED, Guess, Kind, Pick
from deskhand.judge.local.finding import Filter, Finder, anything, in_front, leaders, the_one
from deskhand.judge.local.matching import Match
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.words import Tokens, after, tokenise, words_of
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import COLLECTIONS, CONTROLS, FIELDS, ROWS, WINDOWS, Role
from deskhand.tree.text import mention

LONGEST_TARGET = 1000
_CLICKED = CONTROLS | ROWS | {Role.TABLE_CELL, Role.IMAGE}
_SCROLLED = COLLECTIONS | WINDOWS | {Role.TEXT_AREA, Role.TEXT_FIELD, Role.WEB_AREA, Role.GROUP}
_SCROLLED |= {Role.MENU, Role.NAVIGATION}
_COMMAND = "(?:click|press|tap|hit)(?: on)?(?= the )"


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
    is_cell = entry.node.role in {Role.TABLE_CELL, Role.LIST_ITEM, Role.TREE_ITEM}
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


def pick(finder: Finder, target: str, kind: Kind) -> Pick:
    tokens = tokenise(target[:LONGEST_TARGET])
    tokens = after(_COMMAND, tokens) or tokens
    matches = finder.find(tokens, FILTERS[kind]) if len(target) <= LONGEST_TARGET else []
    chosen = _chosen(finder, tokens, matches, kind)
    if not (chosen or leaders(matches)) and kind in _LAST_RESORTS and len(target) <= LONGEST_TARGET:
        chosen = the_one(finder.find(tokens, _LAST_RESORTS[kind]))
    if chosen:
        confidence = round(0.5 + chosen.score / 2 if chosen.exact else chosen.score, 3)
        others = [_guess(match, 1 - confidence) for match in matches[:3] if match is not chosen]
        guesses = (Guess(chosen.entry.node, confidence), *others[:2])
        return Pick(chosen.entry.node, confidence, guesses, exact=chosen.exact)
    tied = in_front(leaders(matches))
    ranked = [*tied, *(match for match in matches[:6] if match not in tied)][:3]
    share = min(1 / max(len(tied), 1), ACCEPTED - 0.05)
    guesses = tuple(_guess(match, share) for match in ranked) or _lookalikes(finder, target, kind)
    return Pick(None, guesses[0].p if guesses else 0, guesses, _why_not(tied))


def _chosen(finder: Finder, tokens: Tokens, matches: list[Match], kind: Kind) -> Match | None:
    if kind is Kind.REGION and matches and len(found := finder.containers(tokens)) == 1:
        return None if found[0].barred else found[0]
    return the_one(matches)


def _guess(match: Match, most: float) -> Guess:
    return Guess(match.entry.node, round(match.score * most, 3))


def _lookalikes(finder: Finder, target: str, kind: Kind) -> tuple[Guess, ...]:
    nodes = [e.node for e in finder.screen.entries if e.node.name and FILTERS[kind](e)]
    names = [node.name[:80].lower() for node in nodes]
    near = process.extract(target[:80].lower(), names, scorer=fuzz.WRatio, limit=3, score_cutoff=45)
    return tuple(Guess(nodes[index], round(score / 500, 3)) for _, score, index in near)


def _why_not(tied: list[Match]) -> str:
    if len(tied) > 1:
        return f"{len(tied)} elements fit equally well"
    if tied:
        return f"the name of {mention(tied[0].entry.node)} says more than the target does"
    return ""
