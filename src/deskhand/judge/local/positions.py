"""Judges claims about where an element lies."""

from deskhand.judge.base import Fact, Property
from deskhand.judge.facts import lies
from deskhand.judge.local import layout
from deskhand.judge.local.finding import Finder, leaders
from deskhand.judge.local.matching import Match
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.states import MOST_READINGS, THERE, Conclusion, agreed
from deskhand.judge.local.words import Tokens, after, splits, without
from deskhand.judge.position_words import SIDES
from deskhand.tree.text import mention


class Positions:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._screen = finder.screen

    def judged(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        rest = without(f"{THERE}|located|placed|positioned", rest)
        for side, pattern in SIDES.items():
            if other := after(pattern, rest):
                pairs = [
                    (one.entry, two.entry)
                    for one in self._placeable(subject)
                    for two in self._placeable(other)
                    if one.entry is not two.entry and one.entry.window is two.entry.window
                ]
                kin = [(a, b) for a, b in pairs if a.node.role is b.node.role]
                is_direct = rest[0].word in {"directly", "immediately", "just"}
                return agreed([self._position(a, side, b, is_direct) for a, b in kin or pairs])
        ends = splits("and", after("between", rest) or ())
        return agreed([self._between(subject, first, second) for first, _, second in ends])

    def _between(self, subject: Tokens, first: Tokens, second: Tokens) -> Conclusion | None:
        found = [self._finder.one(words) for words in (subject, first, second)]
        placed = [(m.entry.node, m.entry.node.bounds) for m in found if m and m.entry.node.bounds]
        if len(placed) < len(found):
            return None
        (node, box), *ends = placed
        facts = tuple(
            Fact(node, Property.POSITION, side, other=end)
            for end, anchor in ends
            for side in layout.OPPOSITE
            if lies(box, side, anchor) and layout.in_line(box, side, anchor)
        )
        if len(facts) != len(ends):
            return None
        reason = f"{mention(node)} is {facts[0].value} one and {facts[1].value} the other"
        return Conclusion(layout.OPPOSITE[facts[0].value] == facts[1].value, reason, facts)

    def _placeable(self, tokens: Tokens) -> list[Match]:
        found = [match for match in leaders(self._finder.find(tokens)) if not match.barred]
        return found if len(found) <= MOST_READINGS else []

    def _position(self, one: Entry, side: str, other: Entry, is_direct: bool) -> Conclusion | None:
        box, anchor = one.node.bounds, other.node.bounds
        if not (box and anchor):
            return None
        actual = [s for s in layout.OPPOSITE if lies(box, s, anchor)]
        facts = tuple(Fact(one.node, Property.POSITION, s, other=other.node) for s in actual)
        if not actual:
            return None
        reason = f"{mention(one.node)} is {' and '.join(actual)} {mention(other.node)}"
        if side in {"before", "after"}:
            pair = ("left of", "right of") if box.level_with(anchor) else ("above", "below")
            side = pair[side == "after"]
        peers = [e for e in self._screen.entries if e.node.role is one.node.role]
        ways = actual if side == "beside" else [side]
        is_next = any(one in place for s in ways for place in layout.outwards(peers, s, other)[:1])
        if side == "beside":
            is_far = not is_next and one.node.role is other.node.role
            return Conclusion(
                True if is_next and box.level_with(anchor) else False if is_far else None,
                reason,
                facts,
            )
        if side in actual:
            facts = (Fact(one.node, Property.POSITION, side, other=other.node),)
        return Conclusion(side in actual and (is_next or not is_direct), reason, facts)
