"""Judges what a claim says that its subject shows or holds: "... shows 42", "... has 3 rows"."""

from collections.abc import Iterator

from deskhand.judge.base import Fact, Property
from deskhand.judge.facts import is_in_view
from deskhand.judge.local import layout, states
from deskhand.judge.local.finding import (
    Filter,
    Finder,
    anything,
    in_front,
    leaders,
    the_one,
)
from deskhand.judge.local.matching import Match, Query
from deskhand.judge.local.messages import reported
from deskhand.judge.local.naming import ARTICLE, wordings
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.presence import Census, quantity_of
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.states import (
    MOST_READINGS,
    Conclusion,
    agreed,
    named,
)
from deskhand.judge.local.texts import text_of
from deskhand.judge.local.values import (
    Manner,
    Said,
    agrees,
    amount,
    captioned_value,
    compare,
    has_value,
    said,
    search,
    stated_value,
)
from deskhand.judge.local.words import Tokens, after, before, listed, splits, spoken, without
from deskhand.tree.addresses import parse_address
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, ROWS, WINDOWS, Role
from deskhand.tree.shapes import is_document
from deskhand.tree.text import mention, quoted

_THE_TEXT = (
    "(?:the |a )?(?:text|value|words?|number|string|phrase|line|content|message|title)(?: of)?"
)
_OF_A_WINDOW = "(?:the )?(?:(?:window|dialog|page|app)(?: 's)? )?title(?: ?bar)?"
_PROSE = {Role.STATIC_TEXT, Role.STATUS, Role.ALERT, Role.HEADING}
_UNITS_OF_TEXT = listed("line lines word words character characters paragraph paragraphs")
_LOOSE = {Manner.CONTAINS, Manner.SHOWS}


class Contents:
    """Each method gives None where the words do not make that kind of sense."""

    def __init__(self, finder: Finder, claim: str) -> None:
        self._finder = finder
        self._screen = finder.screen
        self._claim = claim
        self._census = Census(finder, claim)

    def having(self, subject: Tokens, verb: str, rest: Tokens) -> Conclusion | None:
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
        if valued := self.subject(subject, has_value):
            is_apart = not scopes[0].entry.holds(valued.entry) and self._is_a_value(valued, subject)
            if is_apart and valued.score > scopes[0].score - 0.1:
                return self.showing(subject, value, manner)
        if len(scopes) > MOST_READINGS:
            return None
        findings = [self._holding(scope, rest, value, manner) for scope in scopes]
        # Of several headings or messages, the one that says it is the one that is meant.
        is_any = all(scope.entry.node.role in _PROSE for scope in scopes)
        return next((f for f in findings if is_any and f and f.truth), None) or agreed(findings)

    def showing(
        self, subject: Tokens, tokens: Tokens, manner: Manner, *, sure: bool = False
    ) -> Conclusion | None:
        value = said(self._claim, tokens)
        value = value._replace(is_literal=value.is_literal or sure)
        is_title = before(_OF_A_WINDOW, subject) == ()
        if is_title and (len(without("the", subject)) > 1 or not self.subject(subject, has_value)):
            windows = [e for e in self._screen.entries[:2] if e.node.role in WINDOWS]
            windows = self._screen.root.children if "window" in spoken(subject) else windows
            mains = [e for e in windows if e.node.role is Role.WINDOW] or windows
            return agreed([compare(entry, value, manner) for entry in mains if entry.node.name])
        subject = after("(?:the )?(?:value|text|contents?) (?:of|in)", subject) or subject
        match = self.subject(subject, has_value)
        if not match and (shorter := before("(?:'s )?(?:value|text|contents?)", subject)):
            match = self.subject(shorter, has_value)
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
        twins = [m for m in in_front(leaders(self._finder.find(subject))) if m.exact]
        if 1 < len(twins) <= MOST_READINGS and all(m.entry.node.role in FIELDS for m in twins):
            return agreed([compare(twin.entry, value, manner) for twin in twins])
        if (empty := self.empty_cell(subject)) and empty.truth and value.is_literal:
            return empty.negated()
        return self._shown_by_other(subject, tokens, value, manner)

    def subject(self, tokens: Tokens, accept: Filter = anything) -> Match | None:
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

    def _shown_by_other(
        self, subject: Tokens, tokens: Tokens, value: Said, manner: Manner
    ) -> Conclusion | None:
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
                    return Conclusion(truth, reason, (named(found[0]),))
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
            value = said(self._claim, without("a|an|the", tokens))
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
    ) -> Conclusion | None:
        """No element has the subject's name, but a text may: "Encoding: UTF-8"."""
        caption = said(self._claim, without(ARTICLE, subject)).text
        for entry in self._screen.having(frozenset(_PROSE)):
            if (found := stated_value(entry.node.name, caption)) is not None:
                truth = agrees(found, value, manner, entry.node)
                return Conclusion(
                    truth, f"{mention(entry.node)} gives {quoted(found)}", (named(entry.node),)
                )
        choice = self._finder.one(tokens, _is_choice)
        is_setting = manner is Manner.EQUALS and not any(t.is_literal for t in subject)
        if choice and choice.score >= 0.85 and is_setting and not any(wordings(subject)):
            return states.checked(choice.entry)
        return None

    def _in_other_words(self, scope: Entry, tokens: Tokens) -> Conclusion | None:
        finding = reported(self._census.entries_in(scope), tokens, self._screen)
        return finding if finding and finding.truth else None

    def _holding(
        self, scope: Match, rest: Tokens, value: Tokens, manner: Manner
    ) -> Conclusion | None:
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
            return Conclusion(None, f"{mention(entry.node)} is not the one that is open")
        text = said(self._claim, value)
        is_prose = entry.node.role in _PROSE or value != rest
        if quantity_of(rest):
            finding = (
                self._census.stated(rest, entry)
                if is_prose and entry.node.role is not Role.HEADING
                else self._census.exists(rest, entry)
            )
            if finding or not is_prose:
                return finding and finding.resting_on(scope.facts)
        if is_prose or text.is_quoted or value[0].word[:1].isdigit() or amount(text.text):
            holder = entry if entry.children else entry.parent or entry
            inside = self._census.entries_in(entry)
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
        finding = self._census.exists(rest, entry)
        if not finding or finding.truth is None:
            finding = self._in_other_words(entry, value) or finding
        return finding and finding.resting_on(scope.facts)

    def _cell_of(self, row: Entry, rest: Tokens) -> Conclusion | None:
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

    def empty_cell(self, subject: Tokens) -> Conclusion | None:
        name = without("the|cell", before("cell", subject) or subject)
        place = parse_address(name[0].text) if len(name) == 1 else None
        for sheet in self._sheets() if place else ():
            address = name[0].text.upper()
            if any(cell.name == address for cell in sheet.walk()):
                return None
            if not is_in_view(sheet, address):
                shown = f"; the sheet is showing {sheet.cells}" if sheet.cells else ""
                return Conclusion(None, f"{address} is out of view{shown}")
            fact = Fact(sheet, Property.ABSENT, address, Role.TABLE_CELL)
            return Conclusion(True, f"cell {address} is empty", (fact,))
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
