"""Answers claims about where an element lies, and about which one it is."""

from deskhand.judge.local.evaluation import layout
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, combined
from deskhand.judge.local.evaluation.matches import Match, leaders
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.queries import Position, Same, Side, Target
from deskhand.tree.roles import COLLECTIONS, CONTROLS
from deskhand.tree.text import mention

_MOST_READINGS = 6


def position(finder: Finder, claim: Position) -> Finding | None:
    pairs = [
        (one, two)
        for one in _placeable(finder, claim.target)
        for two in _placeable(finder, claim.other)
        if one.entry is not two.entry and one.entry.window is two.entry.window
    ]
    kin = [(a, b) for a, b in pairs if a.entry.node.role is b.entry.node.role] or pairs
    found = combined(_placed(finder.screen, a.entry, b.entry, claim) for a, b in kin)
    return found and found.times(min(kin[0][0].score, kin[0][1].score))


def same(finder: Finder, claim: Same) -> Finding | None:
    one, others = finder.one(claim.other), _placeable(finder, claim.target)
    if not (one and others) or one.entry.sorts & COLLECTIONS:
        return None
    # "The first column" is not each title in its row, nor "the first button" each button.
    is_peer = one.noun and any(o.entry.node.role is one.entry.node.role for o in others)
    whole = one.entry if is_peer else one.entry.row or one.entry
    if not one.entry.row and whole.children and whole.node.role not in CONTROLS:
        return None  # A pane is not each of the things in it.
    is_same = any(whole.holds(other.entry) for other in others)
    reason = f"that is {mention(whole.node._replace(name=whole.node.text))}"
    return Finding(is_same, reason, (whole.node,), min(one.score, others[0].score))


def _placeable(finder: Finder, target: Target) -> list[Match]:
    found = [match for match in leaders(finder.find(target)) if not match.is_barred]
    return found if len(found) <= _MOST_READINGS else []


def _placed(screen: Screen, one: Entry, other: Entry, claim: Position) -> Finding | None:
    box, anchor, side = one.node.bounds, other.node.bounds, claim.side
    if not (box and anchor):
        return None
    if not (actual := [s for s in layout.OPPOSITE if layout.lies(box, s, anchor)]):
        return None
    nodes = one.node, other.node
    reason = f"{mention(one.node)} is {' and '.join(actual)} {mention(other.node)}"
    if side in {Side.BEFORE, Side.AFTER}:
        pair = (Side.LEFT, Side.RIGHT) if box.level_with(anchor) else (Side.ABOVE, Side.BELOW)
        side = pair[side is Side.AFTER]
    peers = [e for e in screen.entries if e.node.role is one.node.role]
    ways = actual if side is Side.BESIDE else [side]
    is_next = any(one in place for s in ways for place in layout.outwards(peers, s, other)[:1])
    if side is not Side.BESIDE:
        return Finding(side in actual and (is_next or not claim.is_direct), reason, nodes)
    if is_next:
        return Finding(box.level_with(anchor) or None, reason, nodes)
    return Finding(False if one.node.role is other.node.role else None, reason, nodes)
