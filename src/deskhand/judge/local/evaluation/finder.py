"""Finds the elements that a target means, with one function for each type of target."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import assert_never

from deskhand.judge import queries
from deskhand.judge.local.evaluation import columns, layout, listings, scores, states
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.matches import (
    Filter,
    Lenience,
    Match,
    anything,
    best_of,
    in_front,
    leaders,
    of_the_main_list,
    the_one,
)
from deskhand.judge.local.evaluation.naming import by_name, by_selector
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.nouns import NOUNS, Sort
from deskhand.judge.queries import AnyTarget, Form, Link, Named, Side, Target
from deskhand.tree.nodes import State
from deskhand.tree.roles import COLLECTIONS, FIELDS, TOGGLES, Role

_MOST_ANCHORS = 12
_MOST_GUESSES = 3
_FEW = 4


class Finder:
    """The matches of targets on one screen. For claims it is `strict`, and corrects no spelling."""

    def __init__(self, screen: Screen, *, strict: bool = False) -> None:
        self.screen = screen
        self._strict = strict
        # By identity, since readings share their parts and a hash would walk them all.
        self._known: dict[tuple[int, Filter], tuple[Target, list[Match]]] = {}
        self._named: dict[Named, list[Match]] = {}

    def find(self, target: Target, accept: Filter = anything) -> list[Match]:
        """Every element that the target might mean, the best first."""
        key = id(target), accept
        if key not in self._known:
            self._known[key] = target, best_of(self._matches(target, accept))
        return self._known[key][1]

    def one(self, target: Target, accept: Filter = anything) -> Match | None:
        return the_one(self.find(target, accept))

    def containers(self, target: Target) -> list[Match]:
        """The best matches for a target that names something with things in it."""
        matches = [match for match in self.find(target) if not _is_a_mere_title(match)]
        found = leaders([match for match in matches if _has_contents(match.entry)])
        if not (found and found[0].score >= matches[0].score - scores.SCOPE_MARGIN):
            found = leaders(matches) or self.only_one_of_its_kind(target)
        return [match for match in in_front(found) if not match.is_barred]

    def only_one_of_its_kind(self, target: Target) -> list[Match]:
        """The match of "the history list", where the only list has no name to say otherwise."""
        for named in plain_readings(target):
            noun = NOUNS.get(named.noun)
            if noun and named.name.islower() and len(named.name.split()) <= 2:
                found = [e for e in self.screen.having(noun.means) if not e.row]
                found = [e for e in found if Sort.SIDEBAR not in e.sorts] or found
                if len(found) == 1 and found[0].node.role in COLLECTIONS | {Role.TOOLBAR}:
                    if listings.is_of_other_things(self.screen, found[0], named.name):
                        return []
                    score = scores.ONLY_ONE_OF_ITS_KIND
                    return [Match(found[0], score, Lenience.INDIRECT, noun=noun, query=named)]
        return []

    def _matches(self, target: Target, accept: Filter) -> Iterable[Match]:
        match target:
            case queries.AnyTarget():
                return (m for reading in target.readings for m in self.find(reading, accept))
            case queries.Named():
                return (match for match in self._by_name(target) if accept(match.entry))
            case queries.Selector():
                entries = filter(accept, by_selector(self.screen, target))
                return (Match(entry, 1, is_selector=True, query=target) for entry in entries)
            case queries.UnlikelyTarget():
                return (m.times(scores.UNLIKELY_TARGET) for m in self.find(target.target, accept))
            case queries.Listing():
                return self._listing(target, accept)
            case queries.WithState():
                return self._with_state(target, accept)
            case queries.Nth():
                return self._nth(target, accept)
            case queries.AtEdge():
                return self._at_edge(target, accept)
            case queries.Within():
                return self._within(target, accept)
            case queries.InZone():
                return self._in_zone(target, accept)
            case queries.Near():
                return self._near(target, accept)
            case queries.Between():
                return self._between(target, accept)
            case queries.Extreme():
                return self._extreme(target, accept)
        assert_never(target)

    def _by_name(self, named: Named) -> list[Match]:
        if named not in self._named:
            matches = by_name(self.screen, named, strict=self._strict)
            self._named[named] = [match._replace(query=named) for match in matches if match.score]
        return self._named[named]

    def _listing(self, target: queries.Listing, accept: Filter) -> Iterator[Match]:
        matches = self.find(target.target, accept)
        if not self._strict:
            yield from matches
            return
        # Rows of one list share the answer.
        known: dict[Entry | None, bool | None] = {}
        for match in matches:
            place = match.entry.parent if match.entry.is_data else match.entry
            if place not in known:
                known[place] = listings.lists(self.screen, match.entry, target.thing)
            found = match._replace(query=replace(target, target=_reading(match)))
            if known[place] or (known[place] is None and not target.needs_proof):
                yield found
            elif match.label and match.entry.is_data:
                yield found.times(1, Lenience.OTHER_ROLE)

    def _with_state(self, target: queries.WithState, accept: Filter) -> Iterator[Match]:
        for match in self.find(target.target, accept):
            finding = states.check(match.entry, target.trait)
            if finding and finding.truth == target.wanted:
                found = match.times(scores.WITH_STATE)._replace(is_placed=False)
                yield found._replace(query=replace(target, target=_reading(match)))

    def _nth(self, target: queries.Nth, accept: Filter) -> Iterator[Match]:
        matches = self.find(target.target, accept)
        if matches and not matches[0].noun and matches[0].entry.sorts & COLLECTIONS:
            # "The last category" is a row of the list Categories.
            holder = matches[0].entry
            matches = [m for m in matches if m.entry.is_data and holder.holds(m.entry)]
        elif matches and not matches[0].noun and Sort.HEADER in matches[0].entry.sorts:
            # "The last product" is a cell of the column Product.
            matches = [m for m in matches if m.entry.header is matches[0].entry]
        peers = in_front(leaders(matches))
        if len(peers) == 1 and not (peers[0].noun or peers[0].is_literal or peers[0].entry.row):
            # "The first vehicle" is not the link Vehicles.
            peers = in_front(leaders([m for m in matches if isinstance(m.query, queries.Listing)]))
        if target.index is None or any(match.is_placed for match in peers):
            return
        # A log is not the first of the messages in it.
        if any(
            match.entry.node.role is Role.STATUS and len(match.entry.children) > 1
            for match in peers
        ):
            return
        peers = of_the_main_list(peers)
        place = _allowing_for_cuts(target.index, peers)
        if place is not None and -len(peers) <= place < len(peers):
            yield _placed(peers[place].times(scores.COUNTED), target)

    def _at_edge(self, target: queries.AtEdge, accept: Filter) -> Iterator[Match]:
        found = in_front(leaders(self.find(target.target, accept)))
        peers = {match.entry: match for match in found if not match.is_placed}
        for entry in layout.furthest(list(peers), target.edges):
            is_relative = len(peers) > 1 and (
                len(peers) < _FEW or entry.row or not entry.window.node.bounds
            )
            if is_relative or layout.is_towards(entry, target.edges):
                yield _placed(peers[entry].times(scores.AT_EDGE), target)

    def _within(self, target: queries.Within, accept: Filter) -> Iterator[Match]:
        heads = [m for m in self.find(target.target, accept) if m.score >= scores.WEAK]
        scopes = self._anchors(target.scope, is_scope=True) if heads else []
        for scope in scopes:
            if target.link is Link.SAME_ROW and not scope.entry.row:
                continue
            # A cell that is called by its column's title does not stand for its row.
            is_cell = scope.label and scope.label.source is Source.COLUMN and not scope.is_placed
            is_in = scope.entry.holds if is_cell else layout.region_of(scope.entry, self.screen)
            holders = list(scope.entry.lineage())[1:3] if target.link is Link.HOLDING else []
            for match in heads:
                is_inner = is_in(match.entry) and not _is_the_scope(match.entry, scope)
                if match.entry in holders or is_inner:
                    query = replace(target, target=_reading(match), scope=_reading(scope))
                    yield _joined(match, scope)._replace(query=query)
        yield from (match.times(scores.LIKENESS) for match in heads[:_MOST_GUESSES])

    def _in_zone(self, target: queries.InZone, accept: Filter) -> Iterator[Match]:
        """Pruning leaves no trace of many a panel that a person sees."""
        heads = leaders(self.find(target.target, accept))
        if not heads or self._anchors(target.scope, is_scope=True):
            return
        factor = scores.IN_ZONE if target.zone else scores.IN_UNKNOWN_PART
        for match in self.find(target.target, accept):
            if not target.zone or layout.is_in_zone(match.entry, target.zone):
                query = replace(target, target=_reading(match), scope=AnyTarget())
                yield match.times(factor, Lenience.INDIRECT)._replace(query=query)

    def _near(self, target: queries.Near, accept: Filter) -> Iterator[Match]:
        peers = {match.entry: match for match in leaders(self.find(target.target, accept))}
        for anchor in self._anchors(target.anchor) if peers else ():
            query = replace(target, anchor=_reading(anchor))
            for entry in _next_to(list(peers), target.side, anchor, target.index):
                yield _placed(_joined(peers[entry], anchor), query)

    def _between(self, target: queries.Between, accept: Filter) -> Iterator[Match]:
        peers = {match.entry: match for match in leaders(self.find(target.target, accept))}
        for one in self._anchors(target.first) if peers else ():
            for other in self._anchors(target.second):
                query = replace(target, first=_reading(one), second=_reading(other))
                for entry in layout.between(list(peers), one.entry, other.entry):
                    yield _placed(_joined(_joined(peers[entry], one), other), query)

    def _extreme(self, target: queries.Extreme, accept: Filter) -> Iterator[Match]:
        header = self.one(target.column, _is_header)
        cell = header and columns.extreme(self.screen, header.entry, is_highest=target.is_highest)
        if header and cell and accept(cell):
            query = replace(target, column=_reading(header))
            yield Match(cell, header.score * scores.COUNTED, is_placed=True, query=query)

    def _anchors(self, target: Target, *, is_scope: bool = False) -> list[Match]:
        """What the words after a preposition may mean. Each is tried, and few lead anywhere."""
        matches = self.find(target)
        if not matches or matches[0].score < scores.WEAK:
            return self.only_one_of_its_kind(target) if is_scope else self._labelled(target)
        margin = scores.SCOPE_MARGIN if is_scope else scores.ANCHOR_MARGIN
        floor = max(matches[0].score - margin, scores.WEAK)
        return [m for m in matches if m.score >= floor and not m.is_barred][:_MOST_ANCHORS]

    def _labelled(self, target: Target) -> list[Match]:
        """The control that "the Name label" has been folded into."""
        labels = (n for n in plain_readings(target) if n.name and n.noun in {"label", "text"})
        return [m for named in labels for m in leaders(self.find(replace(named, noun="")))]


def plain_readings(target: Target) -> list[Named]:
    """The target's readings as a simple name or noun, with no grammar in them."""
    if isinstance(target, AnyTarget):
        return [named for reading in target.readings for named in plain_readings(reading)]
    if isinstance(target, queries.Listing):
        return [named for named in plain_readings(target.target) if named.name]
    return [target] if isinstance(target, Named) and target.form is Form.PLAIN else []


def _reading(match: Match) -> Target:
    assert match.query
    return match.query


def _placed(
    match: Match, query: queries.Nth | queries.AtEdge | queries.Near | queries.Between
) -> Match:
    return match._replace(is_placed=True, query=replace(query, target=_reading(match)))


def _joined(match: Match, anchor: Match) -> Match:
    return match.times((1 + anchor.score) / 2 * scores.JOINED, anchor.lenience)


def _is_the_scope(entry: Entry, scope: Match) -> bool:
    """Whether it is the scope, or the title of the branch that is."""
    is_title = State.EXPANDED in entry.node.states and entry.row is scope.entry
    return entry is scope.entry or (is_title and entry.node.role is Role.TABLE_CELL)


def _has_contents(entry: Entry) -> bool:
    return bool(entry.children) and Sort.MENU_TITLE not in entry.sorts


def _is_a_mere_title(match: Match) -> bool:
    """Whether it only leads to what the words name: "the archive" is no closed menu or link."""
    entry = match.entry
    is_link = entry.node.role is Role.LINK and not (entry.row and entry.row.is_data)
    is_closed = Sort.MENU_TITLE in entry.sorts and not entry.children
    return (is_link or is_closed) and not match.noun


def _is_header(entry: Entry) -> bool:
    return Sort.HEADER in entry.sorts


def _next_to(peers: list[Entry], side: Side, anchor: Match, index: int) -> list[Entry]:
    # A label has been folded into its control, so what lies by the label is the control.
    if own := next((entry for entry in peers if _is_labelled_by(entry, anchor)), None):
        is_toggle = own.node.role in TOGGLES
        sides = {Side.LEFT, Side.BEFORE} if is_toggle else {Side.RIGHT, Side.AFTER}
        if side in {Side.BESIDE, *sides}:
            return [own]
    if side is Side.BESIDE and (row := anchor.entry.row) and any(map(row.holds, peers)):
        return []  # What is beside a part of a row is in that row, which `Within` finds.
    # A card goes by its title, and what is under the title is in the card.
    if side is Side.BELOW and (lower := [e for e in peers if _is_low_in(e, anchor.entry)]):
        return lower if index == 0 else []
    places = layout.outwards(peers, side, anchor.entry)
    found = places[index] if -len(places) <= index < len(places) else []
    return [own, *found] if own and side is Side.BELOW and own.node.role in FIELDS else found


def _is_low_in(entry: Entry, card: Entry) -> bool:
    """Whether a card holds an element below its own middle."""
    if entry is card or not card.holds(entry):
        return False
    box, whole = entry.node.bounds, card.node.bounds
    return bool(card.is_data and box and whole and box.centre.y - whole.centre.y > box.height / 4)


def _is_labelled_by(entry: Entry, anchor: Match) -> bool:
    node = anchor.entry.node
    is_same = entry is anchor.entry or (
        entry.parent is anchor.entry and node.role is Role.COMBO_BOX
    )
    is_by_value = anchor.label and anchor.label.source in {Source.CHOICE, Source.VALUE}
    is_by_label = bool(node.name) and not (anchor.noun or is_by_value)
    return is_same and is_by_label and node.role in FIELDS | TOGGLES


def _allowing_for_cuts(index: int, peers: list[Match]) -> int | None:
    """The place among those in view, or None if some that count may be out of view."""
    if not peers:
        return None
    edge = peers[0 if index >= 0 else -1].entry
    holders = list(edge.lineage())[1:]
    is_scrolled = any(holder.node.scrolled for holder in holders)
    for holder in holders:
        node = holder.node
        if State.SHEET in node.states:
            return None
        if node.rows:
            hidden = node.rows.start if index >= 0 else node.rows.total - node.rows.stop
            is_whole_run = edge.parent is holder and len(peers) == node.rows.stop - node.rows.start
            if hidden and (State.ROUGH_COUNT in node.states or not is_whole_run):
                return None
            place = index - hidden if index >= 0 else index + hidden
            return place if (place >= 0) == (index >= 0) else None
        is_list = State.SEEN in node.states or node.role in COLLECTIONS or holder.is_in_page
        is_cut = node.outside or (is_list and State.CLIPPED in node.states)
        if is_cut and (index < 0 or is_scrolled):
            return None
    return index
