"""Judges what a claim says of its subject: "... is checked", "... shows 42", "... has no rows"."""

from collections.abc import Iterator

from deskhand.judge.base import Fact, Property
from deskhand.judge.facts import is_in_view, lies
from deskhand.judge.local import layout, states
from deskhand.judge.local.finding import (
    IN,
    Filter,
    Finder,
    anything,
    in_front,
    leaders,
    ordinal_of,
    the_one,
)
from deskhand.judge.local.matching import Match, Query
from deskhand.judge.local.messages import reported
from deskhand.judge.local.naming import ARTICLE, wordings
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.presence import Census, quantity_of
from deskhand.judge.local.screen import Entry, is_document, text_of
from deskhand.judge.local.states import Check, Finding, check_for, named
from deskhand.judge.local.values import (
    COMPARISONS,
    Manner,
    Said,
    agrees,
    amount,
    captioned_value,
    compare,
    has_value,
    said,
    search,
    shown_by,
    stated_value,
)
from deskhand.judge.local.words import Tokens, after, before, listed, splits, spoken, without
from deskhand.tree.addresses import parse_address
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, ROWS, WINDOWS, Role
from deskhand.tree.text import mention, quoted

THERE = (
    "(?:being )?(?:visible|shown|showing|displayed|present|listed|open|opened|there|available|found"
    "|offered|included|up|on(?: the)? screen|in view|mentioned|reported)"
)
_GONE = "gone|hidden|invisible|absent|missing|closed|dismissed|removed|deleted"
_SET_TO = "set (?:to|at|as)|equal to|filled(?: in)? with|showing|displaying|at|exactly"
_CALLED = "named|called|titled|label+ed"
_THE_TEXT = (
    "(?:the |a )?(?:text|value|words?|number|string|phrase|line|content|message|title)(?: of)?"
)
_ANY_TEXT = "(?:any |some |a )?(?:text|value|content)|something|anything"
_OF_A_WINDOW = "(?:the )?(?:(?:window|dialog|page|app)(?: 's)? )?title(?: ?bar)?"
_MOST_READINGS = 6
_PROSE = {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.HEADING}
_UNITS_OF_TEXT = listed("line lines word words character characters paragraph paragraphs")
_LOOSE = {Manner.CONTAINS, Manner.SHOWS}


class Predicates:
    """Each method gives None where the words do not make that kind of sense."""

    def __init__(self, finder: Finder, claim: str) -> None:
        self._finder = finder
        self._screen = finder.screen
        self._claim = claim
        self.census = Census(finder, claim)

    def being(self, subject: Tokens, rest: Tokens) -> Finding | None:
        rules = (
            self.in_state,
            self._in_state_there,
            self._present,
            self._positioned,
            self._inside,
            self._same,
        )
        for rule in rules:
            if finding := rule(subject, rest):
                return finding
        return self._valued(subject, rest)

    def having(self, subject: Tokens, verb: str, rest: Tokens) -> Finding | None:
        if before("(?:the )?(?:keyboard |input )?focus", rest) == ():
            return self._checked_for(subject, states.focused)
        if before(_ANY_TEXT, rest) == () and (finding := self._checked_for(subject, states.empty)):
            return finding.negated()
        if chosen := before("selected|chosen", rest):
            return self.showing(subject, chosen, Manner.EQUALS)
        manner = _manner(verb)
        value = after(_THE_TEXT, rest) or rest
        if manner is Manner.CONTAINS and verb in {"has", "have"} and value != rest:
            manner = Manner.EQUALS if "value" in spoken(rest[: -len(value)]) else manner
        scopes = self._finder.containers(subject)
        is_title = before(_OF_A_WINDOW, subject) == ()
        if is_title or not scopes or self._is_a_value(scopes[0], subject) or manner not in _LOOSE:
            if (quantity := quantity_of(rest)) and quantity.things[0].word in _UNITS_OF_TEXT:
                return None
            return self.showing(subject, value, manner)
        if valued := self._subject(subject, has_value):
            is_apart = not scopes[0].entry.holds(valued.entry) and self._is_a_value(valued, subject)
            if is_apart and valued.score > scopes[0].score - 0.1:
                return self.showing(subject, value, manner)
        if len(scopes) > _MOST_READINGS:
            return None
        findings = [self._holding(scope, rest, value, manner) for scope in scopes]
        # Of several headings or messages, the one that says it is the one that is meant.
        is_any = all(scope.entry.node.role in _PROSE for scope in scopes)
        return next((f for f in findings if is_any and f and f.truth), None) or _agreed(findings)

    def in_state(self, subject: Tokens, rest: Tokens) -> Finding | None:
        rest = without("the", before("one|tab|option|state", rest) or rest)
        words = spoken(rest).strip()
        if not (check := check_for(words)):
            return None
        if words in {"empty", "blank"} and (finding := self._empty_cell(subject)):
            return finding
        if words in {"enabled", "disabled"}:
            return self._enabled(subject, check, is_on=words == "enabled")
        return self._checked_for(subject, check) or self._chosen_option(subject, words)

    def showing(
        self, subject: Tokens, tokens: Tokens, manner: Manner, *, sure: bool = False
    ) -> Finding | None:
        value = said(self._claim, tokens)
        value = value._replace(is_literal=value.is_literal or sure)
        if before(_OF_A_WINDOW, subject) == () and not self._subject(subject, has_value):
            windows = [e for e in self._screen.entries[:2] if e.node.role in WINDOWS]
            windows = self._screen.root.children if "window" in spoken(subject) else windows
            mains = [e for e in windows if e.node.role is Role.WINDOW] or windows
            return _agreed([compare(entry, value, manner) for entry in mains if entry.node.name])
        subject = after("(?:the )?(?:value|text|contents?) (?:of|in)", subject) or subject
        match = self._subject(subject, has_value)
        if not match and (shorter := before("(?:'s )?(?:value|text|contents?)", subject)):
            match = self._subject(shorter, has_value)
        if match and not self._is_a_value(match, subject):
            match = None
        if match and is_document(match.entry.node):
            inside = self._screen.inside(match.entry)
            if len(inside) > 2:
                is_loose = manner in _LOOSE
                return search(inside[1:], match.entry.node, value) if is_loose else None
            match = match._replace(entry=inside[-1])
        if match:
            is_one_word = (
                len(tokens) == 1 and manner is Manner.CONTAINS and not tokens[0].word.endswith("s")
            )
            value = value._replace(is_literal=value.is_literal or is_one_word)
            return compare(match.entry, value, manner).resting_on(match.facts)
        if (empty := self._empty_cell(subject)) and empty.truth and value.is_literal:
            return empty.negated()
        return self._shown_by_other(subject, tokens, value, manner)

    def _subject(self, tokens: Tokens, accept: Filter = anything) -> Match | None:
        """The one element of a fitting kind, unless one of another kind is named much better."""
        matches = self._finder.find(tokens)
        match = the_one([match for match in matches if accept(match.entry)])
        return match if match and match.score > matches[0].score - 0.3 else None

    def _is_a_value(self, match: Match, subject: Tokens) -> bool:
        """A cell that is named by its own text stands for its row: "notes.txt is 30 bytes"."""
        node = match.entry.node
        if Sort.HEADER in match.entry.sorts:
            return False
        if node.role is Role.TABLE_CELL and State.SHEET not in node.states:
            name = Query(without(ARTICLE, subject), self._screen)
            return name.share_in([text_of(node.name)]) < 1
        return has_value(match.entry)

    def _in_state_there(self, subject: Tokens, rest: Tokens) -> Finding | None:
        """ "Down is selected in the Direction list"."""
        place = after(f"(?:{states.STATE})(?= (?:in|on|under|for) )", rest)
        if not place or len(place) < 2:
            return None
        state = rest[: -len(place)]
        if state[0].word in {"selected", "chosen"} and self._subject(place[1:], has_value):
            return self.showing(place[1:], without(ARTICLE, subject), Manner.EQUALS, sure=True)
        return self.in_state(subject + place, state)

    def _checked_for(self, subject: Tokens, check: Check) -> Finding | None:
        matches = self._finder.find(subject)
        able = [match for match in matches[:40] if check(match.entry)]
        if not able or able[0].score < matches[0].score - 0.25:
            return None
        best = in_front(leaders(able))
        findings = [(f := check(m.entry)) and f.resting_on(m.facts) for m in best if not m.barred]
        if len(findings) > 1 and not all(match.exact for match in best):
            return Finding(None, f"{len(best)} elements fit the words equally well")
        return _agreed(findings)

    def _enabled(self, subject: Tokens, check: Check, *, is_on: bool) -> Finding | None:
        """ "Word wrap is enabled" means that it is on. "The Wrap box is enabled" does not."""
        finding = self._checked_for(subject, check)
        match = self._subject(subject)
        if not (finding and match and states.is_toggle(match.entry)):
            return finding
        switched = states.checked(match.entry)
        switched = switched and switched.negated(not is_on)
        nouns = {w.noun.word for w in wordings(subject) if w.noun and not subject[-1].is_literal}
        if State.DISABLED in match.entry.node.states or nouns - {
            "option",
            "setting",
            "switch",
            "toggle",
        }:
            return finding
        is_name = (
            any(t.is_literal for t in subject) or nouns or match.entry.node.role is Role.BUTTON
        )
        return _agreed([finding, switched]) if is_name else switched

    def _chosen_option(self, subject: Tokens, words: str) -> Finding | None:
        """ "Portugal is selected", of a closed drop-down."""
        match = self._subject(subject, has_value) if words in {"selected", "chosen"} else None
        if not match or match.entry.node.role is not Role.COMBO_BOX:
            return None
        finding = compare(match.entry, said(self._claim, without(ARTICLE, subject)), Manner.EQUALS)
        return finding if finding.truth else None

    def _present(self, subject: Tokens, rest: Tokens) -> Finding | None:
        place = after(f"{THERE}|{_GONE}", rest)
        if place is None:
            return None
        is_gone = after(_GONE, rest) is not None
        if rest[0].word in {"open", "opened", "closed"} and not place:
            match = self._subject(subject)
            if match and (finding := states.expanded(match.entry)):
                return finding.negated(is_gone)
            if match and match.entry.node.role in {Role.BUTTON, Role.MENU_ITEM, Role.LINK, *ROWS}:
                return None
        if rest[0].word == "available" and (finding := self._checked_for(subject, states.disabled)):
            return finding.negated()
        if place:
            finding = self._inside(subject, place)
            return finding and finding.negated(is_gone)
        match = self._subject(subject)
        is_setting = match and states.is_toggle(match.entry) and not match.exact
        if is_setting and not any(
            w.noun and w.noun.means & match.entry.sorts for w in wordings(subject) if match
        ):
            return None  # "Line numbers are shown" is not about the check box being there.
        finding = self.census.exists(subject)
        return finding and finding.negated(is_gone)

    def _inside(self, subject: Tokens, rest: Tokens) -> Finding | None:
        place = after(f"{IN}|among", rest) if rest[0].word not in {"at", "for", "of"} else None
        scopes = self._finder.containers(place) if place else []
        if not scopes or (not scopes[0].entry.children and has_value(scopes[0].entry)):
            return self.showing(place, subject, Manner.CONTAINS) if scopes and place else None
        if len(scopes) > _MOST_READINGS:
            return None
        return _agreed([self.census.exists(subject, scope.entry) for scope in scopes])

    def _positioned(self, subject: Tokens, rest: Tokens) -> Finding | None:
        rest = without(f"{THERE}|located|placed|positioned", rest)
        for side, pattern in layout.SIDES.items():
            if other := after(pattern, rest):
                pairs = [
                    (one.entry, two.entry)
                    for one in self._placeable(subject)
                    for two in self._placeable(other)
                    if one.entry is not two.entry and one.entry.window is two.entry.window
                ]
                kin = [(a, b) for a, b in pairs if a.node.role is b.node.role]
                is_direct = rest[0].word in {"directly", "immediately", "just"}
                return _agreed([self._position(a, side, b, is_direct) for a, b in kin or pairs])
        return None

    def _placeable(self, tokens: Tokens) -> list[Match]:
        found = [match for match in leaders(self._finder.find(tokens)) if not match.barred]
        return found if len(found) <= _MOST_READINGS else []

    def _position(self, one: Entry, side: str, other: Entry, is_direct: bool) -> Finding | None:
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
            return Finding(
                True if is_next and box.level_with(anchor) else False if is_far else None,
                reason,
                facts,
            )
        if side in actual:
            facts = (Fact(one.node, Property.POSITION, side, other=other.node),)
        return Finding(side in actual and (is_next or not is_direct), reason, facts)

    def _same(self, subject: Tokens, rest: Tokens) -> Finding | None:
        """ "Billing is the last tab"."""
        is_ranked = ordinal_of(rest) or after(f"the (?:{states.STATE}|\\w+most)", rest)
        one = is_ranked and self._subject(rest)
        others = leaders(self._finder.find(subject))
        if not (one and others):
            return None
        is_same = any(one.entry.holds(o.entry) or o.entry.holds(one.entry) for o in others)
        facts = (*one.facts, *(named(n) for n in one.entry.node.walk() if n.name))[:3]
        return Finding(is_same, f"that is {mention(one.entry.node)}", facts) if facts else None

    def _valued(self, subject: Tokens, rest: Tokens) -> Finding | None:
        for pattern, test in COMPARISONS.items():
            limit = (tail := after(pattern, rest)) and amount(said(self._claim, tail).text)
            if limit and (match := self._subject(subject, has_value)):
                text, fact = shown_by(match.entry.node)
                if (actual := amount(text)) and limit[1] in {"", actual[1]}:
                    reason = f"{mention(match.entry.node)} shows {quoted(text)}"
                    return Finding(test(actual[0], limit[0]), reason, (fact,))
        if name := after(_CALLED, rest):
            match = self._subject(subject)
            if not (match and match.entry.node.name):
                return None
            node, value = match.entry.node, said(self._claim, name)._replace(is_literal=True)
            truth = agrees(node.name, value, Manner.EQUALS, node)
            return Finding(truth, f"it is {mention(node)}", (*match.facts, named(node)))
        value = after(_SET_TO, rest)
        is_shown = rest[0].word in {"showing", "displaying"}
        if is_shown and value:
            return self.having(subject, "shows", value)
        return self.showing(subject, value or rest, Manner.EQUALS, sure=rest[0].word == "set")

    def _shown_by_other(
        self, subject: Tokens, tokens: Tokens, value: Said, manner: Manner
    ) -> Finding | None:
        """The subject has no value of its own: it is a caption, a row or a group of choices."""
        scopes = self._finder.containers(subject)
        if not scopes:
            return self._stated(subject, tokens, value, manner)
        if len(scopes) != 1 or scopes[0].barred:
            return None
        match, entry = scopes[0], scopes[0].entry
        node = entry.node
        if node.role in {Role.STATIC_TEXT, Role.STATUS} and manner is not Manner.CONTAINS:
            caption = said(self._claim, without(ARTICLE, subject)).text
            for inner in self._screen.inside(entry):
                if found := captioned_value(inner, self._screen, caption):
                    truth = agrees(found[1], value, manner, found[0])
                    reason = f"{mention(node)} gives {quoted(found[1])}"
                    return Finding(truth, reason, (named(found[0]),))
        is_in = layout.region_of(entry, self._screen)
        choices = [m for m in self._finder.find(tokens, _is_choice) if is_in(m.entry)]
        if len(chosen := leaders(choices)) == 1 and not chosen[0].barred:
            return states.selected(chosen[0].entry)
        is_described = (
            match.nearest
            or match.facts
            or (not any(t.is_literal for t in subject[1:]) and any(wordings(subject)))
        )
        if entry.row and entry.sorts & (ROWS | {Role.TABLE_CELL}):
            if cell := self._cell_of(entry.row, tokens):
                return cell
            value = said(self._claim, without("a|an", tokens))
            finding = search(self._screen.inside(entry.row), entry.row.node, value)
            table = entry.row.parent or entry.row
            is_anothers = search(self._screen.inside(table), table.node, value).truth
            is_sure = finding.truth or is_described or is_anothers or amount(value.text)
            return finding.resting_on(match.facts) if is_sure else None
        if (
            is_described
            and node.name
            and match.exact
            and node.role not in COLLECTIONS | {Role.GROUP}
        ):
            name = before(r"\w+", tokens) if tokens[-1].word == subject[-1].word else None
            value = said(self._claim, without("the", name)) if name else value
            return compare(entry, value, manner).resting_on(match.facts)
        return None

    def _stated(
        self, subject: Tokens, tokens: Tokens, value: Said, manner: Manner
    ) -> Finding | None:
        """No element has the subject's name, but a text may: "Encoding: UTF-8"."""
        caption = said(self._claim, without(ARTICLE, subject)).text
        for entry in self._screen.having(frozenset(_PROSE)):
            if (found := stated_value(entry.node.name, caption)) is not None:
                truth = agrees(found, value, manner, entry.node)
                return Finding(
                    truth, f"{mention(entry.node)} gives {quoted(found)}", (named(entry.node),)
                )
        choice = self._finder.one(tokens, _is_choice)
        is_setting = manner is Manner.EQUALS and not any(t.is_literal for t in subject)
        if choice and choice.exact and is_setting and not any(wordings(subject)):
            return states.checked(choice.entry)
        return None

    def _in_other_words(self, scope: Entry, tokens: Tokens) -> Finding | None:
        finding = reported(self.census.entries_in(scope), tokens, self._screen)
        return finding if finding and finding.truth else None

    def _holding(self, scope: Match, rest: Tokens, value: Tokens, manner: Manner) -> Finding | None:
        entry = scope.entry
        if entry.row and (finding := self._cell_of(entry.row, rest)):
            return finding
        is_leaf = not entry.children and not entry.row and Sort.HEADER not in entry.sorts
        if is_leaf and entry.node.role not in {Role.TAB, Role.HEADING, Role.LIST, Role.TABLE}:
            if entry.node.role not in {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.BUTTON}:
                return None
            finding = compare(entry, said(self._claim, value), manner)
            if finding.truth is None:
                finding = self._in_other_words(entry, value) or finding
            return finding.resting_on(scope.facts)
        if entry.node.role is Role.TAB and State.SELECTED not in entry.node.states:
            return Finding(None, f"{mention(entry.node)} is not the one that is open")
        text = said(self._claim, value)
        is_prose = entry.node.role in _PROSE or value != rest
        if quantity_of(rest):
            finding = (
                self.census.stated(rest, entry) if is_prose else self.census.exists(rest, entry)
            )
            if finding or not is_prose:
                return finding and finding.resting_on(scope.facts)
        if is_prose or text.is_quoted or value[0].word[:1].isdigit() or amount(text.text):
            holder = entry if entry.children else entry.parent or entry
            inside = self.census.entries_in(entry)
            if amount(text.text):  # A calculator does not show 7 by having a key for it.
                inside = [e for e in inside if e.node.role is not Role.BUTTON]
            finding = search(inside, holder.node, text)
            if not finding.truth and not text.is_quoted:
                is_reworded = len(value) > 1 and not amount(text.text)
                doubt = (
                    finding._replace(truth=None) if is_reworded and quantity_of(rest) else finding
                )
                finding = self._in_other_words(entry, value) or doubt
            return finding.resting_on(scope.facts)
        finding = self.census.exists(rest, entry)
        if not finding or finding.truth is None:
            finding = self._in_other_words(entry, value) or finding
        return finding and finding.resting_on(scope.facts)

    def _cell_of(self, row: Entry, rest: Tokens) -> Finding | None:
        """ "... has 42 seats", "... has the role Owner" and "... has a size of 4 kB"."""
        rest = without(ARTICLE, rest)
        cuts = [(rest[:n], rest[n:]) for n in range(1, min(len(rest), 6))]
        cuts += [(b, a) for a, b in cuts] + [
            (a, b) for a, _, b in splits("of|on|at|by|in|to", rest) if a and b
        ]
        for column, value in reversed(cuts):
            query = Query(column, self._screen)
            for cell in self._screen.inside(row):
                title = cell.header or (cell if cell.node.role in FIELDS else None)
                if title and query.match(title, None).score > 0.75:
                    return compare(cell, said(self._claim, value), Manner.EQUALS)
        return None

    def _empty_cell(self, subject: Tokens) -> Finding | None:
        name = without("the|cell", before("cell", subject) or subject)
        place = parse_address(name[0].text) if len(name) == 1 else None
        for sheet in self._sheets() if place else ():
            address = name[0].text.upper()
            if any(cell.name == address for cell in sheet.walk()):
                return None
            if not is_in_view(sheet, address):
                return Finding(None, f"{address} is out of view; the sheet is {sheet.description}")
            fact = Fact(sheet, Property.ABSENT, address, Role.TABLE_CELL)
            return Finding(True, f"cell {address} is empty", (fact,))
        return None

    def _sheets(self) -> Iterator[Node]:
        return (entry.node for entry in self._screen.entries if Sort.SHEET in entry.sorts)


def _manner(verb: str) -> Manner:
    if verb.startswith(("start", "begin")):
        return Manner.STARTS
    if verb.startswith("end"):
        return Manner.ENDS
    if verb.startswith("equal"):
        return Manner.EQUALS
    return Manner.SHOWS if verb.startswith(("show", "display", "say", "read")) else Manner.CONTAINS


def _is_choice(entry: Entry) -> bool:
    return entry.node.role in {Role.RADIO_BUTTON, Role.TAB}


def _agreed(findings: list[Finding | None]) -> Finding | None:
    """Words that fit several elements can be judged only where all give the same answer."""
    known = [finding for finding in findings if finding]
    if not known:
        return None
    if len({finding.truth for finding in known}) > 1:
        return Finding(
            None, "the words can be taken in two ways: " + "; ".join(f.reason for f in known[:2])
        )
    return known[0]._replace(facts=tuple(fact for finding in known for fact in finding.facts))
