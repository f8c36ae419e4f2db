"""Finds the elements that a whole target describes, with its ordinals, positions and scopes.

A name may hold any word of the grammar ("Replace all in", "First name"), so every way to cut the
target is tried, and the screen decides which one makes sense.
"""

import re
from collections.abc import Callable, Iterator

from deskhand.judge.base import ACCEPTED
from deskhand.judge.facts import is_cut
from deskhand.judge.local import layout
from deskhand.judge.local.matching import LIKENESS, Match
from deskhand.judge.local.naming import ARTICLE, Namer, best_of
from deskhand.judge.local.nouns import REGIONS, Sort, leading_noun, trailing_nouns
from deskhand.judge.local.screen import Entry, TreeIndex
from deskhand.judge.local.words import Tokens, after, before, number_of, splits, spoken, without
from deskhand.judge.position_words import AT_EDGE, BETWEEN, EDGES, ORDINAL, SIDES, SPELLED_ORDINALS
from deskhand.tree.nodes import State
from deskhand.tree.roles import COLLECTIONS, FIELDS, ROWS, TOGGLES, Role

Filter = Callable[[Entry], bool]
MARGIN = 0.06
"""Matches whose scores are closer than this are equally good."""
_MOST_WORDS = 32
_MOST_ANCHORS = 12
_OF_THE_WINDOW = " of the (?:window|screen|page|dialog|app)"
_LINKING = r"(?:(?:that|which) (?:is|'s|are) )?"
IN = r"in|inside(?: of)?|within|on|of|from|for|under|at"
_IN = (
    rf"{_LINKING}(?:{IN}|belonging to|in the same row as|with|containing|next to|beside"
    r"|(?:whose|where(?: the)?) \w+ is)"
)
_LISTING = (
    "the (?:current |search )?"
    "(?:history|folder|directory|archive|results|playlist|log|queue|inbox|cart|basket|library)"
)
_NUMBERED = frozenset({*ROWS, Role.TAB, Sort.HEADER})


def anything(_: Entry) -> bool:
    return True


def leaders(matches: list[Match]) -> list[Match]:
    """The best matches, if good enough. Of one that holds another, only the inner is kept."""
    if not matches or matches[0].score < ACCEPTED:
        return []
    best = [match for match in matches if match.score > matches[0].score - MARGIN]
    best.sort(key=lambda match: match.entry.index)
    kept: list[Match] = []
    for match in best:
        outer = kept[-1].entry if kept and kept[-1].entry.holds(match.entry) else None
        if outer and (_is_entry_of(outer, match.entry) or _is_document_of(outer, match.entry)):
            continue
        if (
            outer
            and kept[-1].score > match.score + 0.02
            and outer.node.role is not match.entry.node.role
        ):
            continue
        if outer and not (outer.node.role is match.entry.node.role and outer.node.role in ROWS):
            kept.pop()
        kept.append(match)
    return kept


def _is_entry_of(outer: Entry, inner: Entry) -> bool:
    return outer.node.role is Role.COMBO_BOX and inner.node.role in FIELDS


def _is_document_of(outer: Entry, inner: Entry) -> bool:
    return Sort.MAIN_TEXT in outer.sorts and Sort.MAIN_TEXT in inner.sorts


def in_front(matches: list[Match]) -> list[Match]:
    front = max((match.entry.layer for match in matches), default=0)
    return [match for match in matches if match.entry.layer == front]


def the_one(matches: list[Match]) -> Match | None:
    best = in_front(leaders(matches))
    return best[0] if len(best) == 1 and not best[0].barred else None


def _edges_in(tokens: Tokens) -> list[str]:
    said = spoken(tokens).replace("upper", "top").replace("lower", "bottom")
    return re.findall("top|bottom|left|right", said)


def ordinal_of(tokens: Tokens) -> tuple[int, Tokens] | None:
    """The index that the words begin with, negative from the end, and the rest."""
    tokens = without(ARTICLE, tokens)
    rest = after(f"(?:very )?(?:{ORDINAL})", tokens)
    if not rest or tokens[0].is_literal or rest[0].word in {"name", "modified", "page"}:
        return None
    words = [token.word for token in tokens[: -len(rest)] if token.word != "very"]
    if words[0] in {"last", "final"}:
        return -1, rest
    if words[0] in {"next", "penultimate"}:
        return -2, rest
    names = SPELLED_ORDINALS
    place = names.index(words[0]) + 1 if words[0] in names else int(words[0][:-2])
    return ((-place if words[-1] == "last" else place - 1), rest) if place else None


class Finder:
    def __init__(self, screen: TreeIndex) -> None:
        self.screen = screen
        self._namer = Namer(screen)
        self._known: dict[tuple[Tokens, Filter], list[Match]] = {}

    def find(self, tokens: Tokens, accept: Filter = anything) -> list[Match]:
        """Every element that the words might mean, the best first."""
        if (tokens, accept) not in self._known:
            matches = self._plain(tokens[: 4 * _MOST_WORDS], accept)
            if 1 < len(tokens) <= _MOST_WORDS:
                for rule in (self._counted, self._at_an_edge, self._scoped, self._placed):
                    matches += rule(tokens, accept)
            self._known[tokens, accept] = best_of(matches)
        return self._known[tokens, accept]

    def one(self, tokens: Tokens, accept: Filter = anything) -> Match | None:
        return the_one(self.find(tokens, accept))

    def _plain(self, tokens: Tokens, accept: Filter) -> list[Match]:
        return [match for match in self._namer.find(tokens) if accept(match.entry)]

    def _counted(self, tokens: Tokens, accept: Filter) -> Iterator[Match]:
        if not (counted := ordinal_of(tokens) or numbered(tokens)):
            return
        index, rest = counted
        if backwards := before("from the (?:right|bottom|end)", rest):
            index, rest = -index - 1, backwards
        rest = before("from the (?:left|top|start)", rest) or rest
        peers = in_front(leaders(self.find(rest, accept)))
        if any(match.nearest for match in peers):
            return
        if len({match.entry.node.role in ROWS for match in peers}) > 1:
            peers = [match for match in peers if match.entry.node.role in ROWS]
        peers = of_the_main_list(peers)
        place = _allowing_for_cuts(index, peers)
        if place is not None and -len(peers) <= place < len(peers):
            yield peers[place]._replace(score=peers[place].score * 0.95, nearest=True)

    def _at_an_edge(self, tokens: Tokens, accept: Filter) -> Iterator[Match]:
        tokens = without(ARTICLE, tokens)
        rest = None if tokens[0].is_literal else after(EDGES, tokens)
        words, in_window = tokens[: -len(rest or ())], False
        if not rest and (rest := before(f"{AT_EDGE}(?:{_OF_THE_WINDOW})?", tokens)):
            words, in_window = tokens[len(rest) :], True
        if not rest or rest[0].word in {"of", "arrow", "align", "margin"}:
            return
        edges = _edges_in(words)
        peers = {m.entry: m for m in in_front(leaders(self.find(rest, accept))) if not m.nearest}
        if len(peers) == 1 and not layout.is_towards(next(iter(peers)), edges):
            return
        for entry in layout.furthest(list(peers), edges):
            if not in_window or len(peers) < 4 or layout.is_towards(entry, edges):
                yield peers[entry]._replace(score=peers[entry].score * 0.9, nearest=True)

    def _scoped(self, tokens: Tokens, accept: Filter) -> Iterator[Match]:
        cuts = splits(_IN, tokens)
        for owner, link, owned in splits("'s|>", tokens):
            # In "Edit in Ada's row" the row is Ada's, and not that of "Edit in Ada".
            cuts += [] if link == "'s" and splits(IN, owner) else [(owned, "of", owner)]
        for head, link, tail in cuts:
            heads = [m for m in self._plain(head, accept) if m.score >= ACCEPTED] if tail else []
            if not heads:
                continue
            scopes = self._anchors(tail, nested=True)
            if link.endswith(("next to", "beside")):
                scopes = [scope for scope in scopes if scope.entry.row]
            for scope in scopes:
                is_in = layout.region_of(scope.entry, self.screen)
                is_owner = link in {"with", "containing"}
                for match in heads:
                    holds_it = is_owner and match.entry in list(scope.entry.lineage())[1:3]
                    if holds_it or (is_in(match.entry) and match.entry is not scope.entry):
                        yield _joined(match, scope)
            if not scopes and _is_unmarked_region(tail):
                yield from (m._replace(score=m.score * 0.62, exact=False) for m in heads)
            yield from (m._replace(score=m.score * LIKENESS, exact=False) for m in heads[:3])

    def _placed(self, tokens: Tokens, accept: Filter) -> Iterator[Match]:
        for side, pattern in SIDES.items():
            for head, _, tail in splits(_LINKING + pattern, tokens):
                index, head = ordinal_of(head) or (0, head)
                for anchor in self._anchors(tail) if head else ():
                    yield from self._next_to(self._plain(head, accept), side, anchor, index, tail)
        for head, _, ends in splits(_LINKING + BETWEEN, tokens):
            for first, _, second in splits("and", ends):
                yield from self._between(self._plain(head, accept), first, second)

    def _next_to(
        self, heads: list[Match], side: str, anchor: Match, index: int, words: Tokens
    ) -> Iterator[Match]:
        peers = {match.entry: match for match in leaders(heads)}
        if own := next(
            (m for m in peers.values() if _is_its_label(anchor.entry, m.entry, words)), None
        ):
            # The label has been folded into its control, so what lies by the label is the control.
            is_label = words[-1].word in {"label", "text"}
            towards = (
                {"left of", "before"} if own.entry.node.role in TOGGLES else {"right of", "after"}
            )
            if is_label or side in {"beside", *towards}:
                yield _joined(own, anchor)._replace(nearest=True)
                return
            if side == "below" and own.entry.node.role in FIELDS:
                yield _joined(own, anchor)._replace(nearest=True)
        if side == "beside" and (row := anchor.entry.row) and any(map(row.holds, peers)):
            return  # What is beside part of a row is in that row, which the scopes have found.
        places = layout.outwards(list(peers), side, anchor.entry)
        for entry in places[index] if -len(places) <= index < len(places) else ():
            yield _joined(peers[entry], anchor)._replace(nearest=True)

    def _between(self, heads: list[Match], first: Tokens, second: Tokens) -> Iterator[Match]:
        peers = {match.entry: match for match in leaders(heads)}
        for one in self._anchors(first):
            for other in self._anchors(second):
                for side, opposite in layout.OPPOSITE.items():
                    beyond = layout.outwards(list(peers), side, one.entry)
                    within = layout.outwards(list(peers), opposite, other.entry)
                    both = {e for place in beyond for e in place} & {e for p in within for e in p}
                    yield from (_joined(_joined(peers[e], one), other) for e in both)

    def _anchors(self, tokens: Tokens, *, nested: bool = False) -> list[Match]:
        """What the words after a preposition may mean. Each is tried, and few lead anywhere."""
        matches = self.find(tokens)
        if not matches or matches[0].score < ACCEPTED:
            return self._unnamed_container(tokens) if nested else self._labelled(tokens)
        floor = max(matches[0].score - (0.22 if nested else 0.12), ACCEPTED)
        return [m for m in matches if m.score >= floor and not m.barred][:_MOST_ANCHORS]

    def _labelled(self, tokens: Tokens) -> list[Match]:
        name = before("label|text", tokens)
        return leaders(self._plain(name, anything)) if name else []

    def _unnamed_container(self, tokens: Tokens) -> list[Match]:
        """ "The history list" is the only list there is, if that has no name to say otherwise."""
        if any(token.is_literal for token in tokens) or len(tokens) > 4:
            return []
        for _, noun in trailing_nouns(tokens)[:1]:
            found = [e for e in self.screen.having(noun.means) if e.children and not e.row]
            found = [e for e in found if Sort.SIDEBAR not in e.sorts] or found
            if len(found) == 1 and found[0].node.role in {Role.LIST, Role.TABLE, Role.TOOLBAR}:
                return [Match(found[0], 0.55)]
        return []

    def containers(self, tokens: Tokens) -> list[Match]:
        """The best matches for words that name something with things in it."""
        matches = self.find(tokens)
        found = leaders([match for match in matches if _has_contents(match.entry)])
        if before(_LISTING, tokens) == () and not (len(found) == 1 and found[0].score > 0.6):
            lists = [e for e in self.screen.having(COLLECTIONS) if Sort.SIDEBAR not in e.sorts]
            return [Match(lists[0], 0.55)] if len(lists) == 1 else []
        if found and found[0].score >= matches[0].score - 0.21:
            return in_front(found)
        return in_front(leaders(matches)) or self._unnamed_container(tokens)


def _has_contents(entry: Entry) -> bool:
    return bool(entry.children) and Sort.MENU_TITLE not in entry.sorts


def _joined(match: Match, anchor: Match) -> Match:
    score = match.score * (0.5 + anchor.score / 2) * 0.98
    facts = (*match.facts, *anchor.facts)
    return match._replace(score=score, exact=match.exact and anchor.exact, facts=facts)


def numbered(tokens: Tokens) -> tuple[int, Tokens] | None:
    """ "Row 3 of the table" is "the third row of the table"."""
    tokens = without(ARTICLE, tokens)
    lead = leading_noun(tokens)
    rest = lead and (after("number|#", lead[1]) or lead[1])
    if not (lead and rest and lead[0].means & _NUMBERED) or tokens[0].is_literal:
        return None
    number = number_of(rest[0])
    return (number - 1, tokens[: -len(lead[1])] + rest[1:]) if number else None


def of_the_main_list(peers: list[Match]) -> list[Match]:
    """Rows are counted in one list. A sidebar's are meant only where there are no others."""
    if not all(match.entry.node.role in ROWS for match in peers):
        return peers
    central = [m for m in peers if not any(Sort.SIDEBAR in e.sorts for e in m.entry.lineage())]
    return central or peers


def _allowing_for_cuts(index: int, peers: list[Match]) -> int | None:
    """The place among those in view, or None if some that count may be out of view."""
    if not peers:
        return None
    edge = peers[0 if index >= 0 else -1].entry
    for holder in list(edge.lineage())[1:]:
        node = holder.node
        if node.rows and State.SHEET not in node.states:
            hidden = node.rows.start if index >= 0 else node.rows.total - node.rows.stop
            is_whole_run = edge.parent is holder and len(peers) == node.rows.stop - node.rows.start
            if hidden and not is_whole_run:
                return None
            place = index - hidden if index >= 0 else index + hidden
            return place if (place >= 0) == (index >= 0) else None
        if node.outside and (index < 0 or node.scrolled):
            return None
    is_sheet = edge.parent and State.SHEET in edge.parent.node.states and is_cut(edge.parent.node)
    return None if is_sheet else index


def _is_its_label(anchor: Entry, entry: Entry, words: Tokens) -> bool:
    is_same = entry is anchor or (entry.parent is anchor and anchor.node.role is Role.COMBO_BOX)
    nouns = [noun for name, noun in trailing_nouns(words) if name and not words[-1].is_literal]
    is_control = any(Role.STATIC_TEXT not in noun.means for noun in nouns)
    return (
        is_same
        and not is_control
        and bool(anchor.node.name)
        and anchor.node.role in FIELDS | TOGGLES
    )


def _is_unmarked_region(tokens: Tokens) -> bool:
    """ "In the header bar": pruning leaves no trace of many a panel that a person sees."""
    nouns = trailing_nouns(tokens)
    is_region = any(noun.means & REGIONS or noun.word == "header" for _, noun in nouns)
    is_region |= tokens[-1].word in {"keypad", "keyboard", "titlebar", "headerbar", "corner"}
    is_plain = not any(token.is_literal for token in tokens) and len(tokens) <= 4
    is_named = any(n.word in {"form", "section", "group", "card"} and len(w) > 1 for w, n in nouns)
    return is_region and is_plain and not is_named
