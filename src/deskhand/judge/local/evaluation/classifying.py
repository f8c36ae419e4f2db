"""Says what sort of screen this is, and which of its regions bear on an intent."""

import re
from collections import Counter
from collections.abc import Sequence

from deskhand.judge.base import Classification
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT, text_of
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.words import GLUE, words_of
from deskhand.judge.queries import Named
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import FIELDS, ROWS, TOGGLES, Role

_PRESENT, _UNCLEAR, _ABSENT = 0.95, 0.5, 0.05
_SIGNING_IN = re.compile(r"(?i)\b(?:(?:log|sign) ?(?:in|on)|authenticat\w+|unlock)\b")
_WAITING = re.compile(r"(?i)^(?:loading|please wait)\b|^\w+ing\b.{0,40}(?:…|\.\.\.)$")
_FURNITURE = {Role.TOOLBAR, Role.MENU_BAR, Role.STATUS, Sort.SIDEBAR}


def classify(screen: Screen, regions: Sequence[Node], intent: str) -> Classification:
    kind, probability = _kind_of(screen)
    signals = {
        "blockingDialog": _blocking_dialog(screen),
        "error": _error(screen),
        "loading": _loading(screen),
    }
    relevance = _relevance(screen, regions, intent) if intent else ()
    return Classification(kind, probability, probability, signals, relevance)


def _kind_of(screen: Screen) -> tuple[str, float]:
    root = screen.root
    front = root.children[0] if root.node.role is Role.APPLICATION and root.children else root
    content = [
        e for e in screen.inside(front) if not any(h.sorts & _FURNITURE for h in e.lineage())
    ]
    roles = Counter(entry.node.role for entry in content)
    inputs = sum(_is_input(entry) for entry in content)
    rows = sum(roles[role] for role in ROWS)
    if any(State.SECRET in entry.node.states for entry in content) and inputs <= 4:
        is_said = any(_SIGNING_IN.search(entry.node.name) for entry in content)
        return "authentication", 0.95 if is_said else 0.7
    if any(Sort.MAIN_TEXT in e.sorts or Sort.SHEET in e.sorts for e in content) and inputs < 3:
        return "other", 0.9
    if rows >= 3 and rows > inputs:
        return "results", 0.92 if inputs <= 2 else 0.6
    if inputs >= 2:
        return "form", 0.92 if inputs >= 3 and rows < 3 else 0.7
    if roles[Role.PROGRESS_BAR] + roles[Role.IMAGE] >= 3 and roles[Role.HEADING] >= 3:
        return "dashboard", 0.7
    if roles[Role.STATIC_TEXT] >= 4 and roles[Role.HEADING]:
        return "detail", 0.7
    return "other", 0.6


def _is_input(entry: Entry) -> bool:
    is_part = entry.row or (entry.parent and entry.parent.node.role is Role.COMBO_BOX)
    return entry.node.role in FIELDS | TOGGLES and Sort.MAIN_TEXT not in entry.sorts and not is_part


def _blocking_dialog(screen: Screen) -> float:
    if any(entry.node.states & {State.MODAL, State.BLOCKED} for entry in screen.entries):
        return _PRESENT
    # Some toolkits do not say that a dialog is modal.
    return _UNCLEAR if screen.having(frozenset({Role.DIALOG})) else _ABSENT


def _error(screen: Screen) -> float:
    problems = screen.having(frozenset({Sort.PROBLEM}))
    announcers = {Role.ALERT, Role.DIALOG, Role.STATUS}
    if any(holder.node.role in announcers for entry in problems for holder in entry.lineage()):
        return _PRESENT
    return _UNCLEAR if problems or screen.having(frozenset({Role.ALERT})) else _ABSENT


def _loading(screen: Screen) -> float:
    texts = screen.having(
        frozenset({Role.STATIC_TEXT, Role.STATUS, Role.PROGRESS_BAR, Role.HEADING})
    )
    if any(_WAITING.search(entry.node.name[:200]) for entry in texts):
        return _PRESENT
    # A bar may be a gauge, and a spinner may be still.
    is_possible = any(
        entry.node.role is Role.PROGRESS_BAR or State.SPINNER in entry.node.states
        for entry in screen.entries
    )
    return _UNCLEAR if is_possible else _ABSENT


def _relevance(screen: Screen, regions: Sequence[Node], intent: str) -> tuple[float, ...]:
    """By the words shared with the intent, where a word that few regions have counts for more."""
    words = [word for word in words_of(intent[:LONGEST_TEXT]) if word not in GLUE]
    names = [Name(Named(word), screen) for word in words]
    texts = [
        [text_of(text) for node in region.walk() for text in _texts(node)] for region in regions
    ]
    hits = [[name.share_in(held) > 0 for name in names] for held in texts]
    spread = [sum(column) for column in zip(*hits, strict=True)]
    scores = [sum(1 / n for hit, n in zip(row, spread, strict=True) if hit) for row in hits]
    best = max(scores, default=0)
    return tuple(round(_ABSENT + 0.9 * score / best, 3) if best else _ABSENT for score in scores)


def _texts(node: Node) -> list[str]:
    texts = (node.name, node.description, node.placeholder, node.value, node.role.replace("_", " "))
    return [text for text in texts if text]
