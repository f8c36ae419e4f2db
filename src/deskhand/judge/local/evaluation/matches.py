"""An element that a target may mean, and which of several such is the one."""

from collections.abc import Callable, Iterable
from enum import Flag, auto
from typing import NamedTuple

from deskhand.judge.local.evaluation import scores
from deskhand.judge.local.evaluation.entries import Entry, Label
from deskhand.judge.local.nouns import Noun, Sort
from deskhand.judge.queries import Target
from deskhand.tree.roles import FIELDS, ROWS, Role

Filter = Callable[[Entry], bool]


class Lenience(Flag):
    """What was forgiven to make a match."""

    NONE = 0
    TYPO = auto()
    OTHER_WORDS = auto()
    PART = auto()
    OTHER_ROLE = auto()
    INDIRECT = auto()  # it goes by its value, its surroundings or a place that has no node


class Match(NamedTuple):
    entry: Entry
    score: float
    lenience: Lenience = Lenience.NONE
    label: Label | None = None
    """The label that its name was found in."""
    is_barred: bool = False
    """It is a rival to other matches, but may not be picked: "Save As", for "Save"."""
    is_placed: bool = False
    """It was chosen for its position, so the others of its kind are no longer in the running."""
    is_selector: bool = False
    is_literal: bool = False
    """Whether the name was written as if copied from the screen."""
    noun: Noun | None = None
    """The noun that it was called by."""
    query: Target | None = None
    """The reading that found it."""

    def times(self, factor: float, lenience: Lenience = Lenience.NONE) -> "Match":
        return self._replace(score=self.score * factor, lenience=self.lenience | lenience)


def anything(_: Entry) -> bool:
    return True


def best_of(matches: Iterable[Match]) -> list[Match]:
    """Each element's best match, the best first."""
    best: dict[Entry, Match] = {}
    barred = set()
    for match in matches:
        known = best.get(match.entry)
        if (match.score, not match.is_barred) > (
            (known.score, not known.is_barred) if known else (0, True)
        ):
            best[match.entry] = match
        if match.is_barred:
            barred.add(match.entry)
    kept = (
        m._replace(is_barred=True) if entry in barred and m.score < scores.PART_OF_NAME else m
        for entry, m in best.items()
    )
    return sorted(kept, key=lambda match: (-match.score, match.entry.index))


def leaders(matches: list[Match]) -> list[Match]:
    """The best matches, if good enough. Of one that holds another, only the inner is kept."""
    if not matches or matches[0].score < scores.WEAK:
        return []
    best = [match for match in matches if match.score > matches[0].score - scores.MARGIN]
    best.sort(key=lambda match: match.entry.index)
    kept: list[Match] = []
    for match in best:
        if kept and kept[-1].entry.holds(match.entry) and not match.is_selector:
            outer, inner = kept[-1].entry, match.entry
            is_kin = outer.node.role is inner.node.role
            is_better = kept[-1].score > match.score + scores.INNER_MARGIN and not is_kin
            if is_better or _speaks_for(outer, inner):
                continue
            if not (is_kin and outer.node.role in ROWS):
                kept.pop()
        kept.append(match)
    return kept


def in_front(matches: list[Match]) -> list[Match]:
    """Those in the foremost layer: a menu, else a dialog, else the windows."""
    front = max((match.entry.layer for match in matches), default=0)
    return [match for match in matches if match.entry.layer == front or match.is_selector]


def the_one(matches: list[Match]) -> Match | None:
    best = in_front(leaders(matches))
    return best[0] if len(best) == 1 and not best[0].is_barred else None


def of_the_main_list(peers: list[Match]) -> list[Match]:
    """Rows are counted in one list. A table with titles comes first, and a sidebar last."""
    rows = [match for match in peers if match.entry.node.role in ROWS]
    central = [m for m in rows if not any(Sort.SIDEBAR in e.sorts for e in m.entry.lineage())]
    titled = [m for m in central if any(cell.header for cell in m.entry.children)]
    return titled or central or rows or peers


def _speaks_for(outer: Entry, inner: Entry) -> bool:
    """Whether the two are a drop-down and its entry, or a document and its one paragraph."""
    if outer.node.role is Role.COMBO_BOX and inner.node.role in FIELDS:
        return True
    return Sort.MAIN_TEXT in outer.sorts and Sort.MAIN_TEXT in inner.sorts
