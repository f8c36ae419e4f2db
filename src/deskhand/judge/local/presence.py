"""Whether something is on the screen, and how many of it."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from deskhand.judge.base import ACCEPTED, Fact, Property
from deskhand.judge.facts import count, holds, is_cut
from deskhand.judge.local.finding import IN, Finder, in_front, leaders
from deskhand.judge.local.layout import region_of
from deskhand.judge.local.matching import Match, Query
from deskhand.judge.local.naming import ARTICLE, Wording, fit, wordings
from deskhand.judge.local.nouns import REGIONS, Noun, Sort, noun_of
from deskhand.judge.local.screen import Entry
from deskhand.judge.local.states import STATE, Check, Conclusion, check_for, named
from deskhand.judge.local.values import COMPARISONS, said, search
from deskhand.judge.local.words import Tokens, after, number_of, splits, spoken, stem, without
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, CONTROLS, ROWS, WINDOWS, Role
from deskhand.tree.text import mention, quoted

_SOME = f"{ARTICLE}|any|some"
_ROLES = frozenset(Role)
_ROLE_OF: dict[str, Role] = {
    Sort.SECONDARY_WINDOW: Role.DIALOG,
    Sort.HEADER: Role.TABLE_CELL,
    Sort.MENU_TITLE: Role.MENU_ITEM,
    Sort.PROBLEM: Role.ALERT,
    Sort.WARNING: Role.ALERT,
}
_MESSAGES = frozenset({Sort.PROBLEM, Sort.WARNING, Role.ALERT, Role.STATIC_TEXT, Role.STATUS})
# Nobody takes what these words tolerate for the thing itself, when no name says so.
_DISTINCT = frozenset({"tab", "link", "status bar", "table", "column", "menu", "image"})
_ELASTIC = frozenset({"field", "input", "text field", "text box", "option", "toggle", "item"})
_SURE = 0.6


class Quantity(NamedTuple):
    number: int
    test: Callable[[float, float], bool]
    things: Tokens


def quantity_of(tokens: Tokens) -> Quantity | None:
    tokens = without("exactly|only|just|a total of", tokens)
    if rest := after("a single", tokens):
        return Quantity(1, operator.eq, rest)
    if rest := after("multiple|several", tokens):
        return Quantity(1, operator.gt, rest)
    for pattern, test in {**COMPARISONS, "": operator.eq}.items():
        rest = after(pattern, tokens) if pattern else tokens
        if rest and len(rest) > 1 and (number := number_of(rest[0])) is not None:
            return Quantity(number, test, rest[1:])
    return None


class Census:
    """Answers for one claim, whose text the tokens point into."""

    def __init__(self, finder: Finder, claim: str) -> None:
        self._finder = finder
        self._screen = finder.screen
        self._claim = claim

    def exists(self, tokens: Tokens, scope: Entry | None = None) -> Conclusion | None:
        if quantity := quantity_of(tokens):
            is_name = any(m.exact for m in self._within(tokens, scope)[:1])
            if not is_name:
                return self.counted(quantity, scope) or self.stated(tokens, scope)
        matches = self._within(tokens, scope) or self._within(without(_SOME, tokens), scope)
        tokens = without(_SOME, tokens)
        if (name := after(r"\w+ (?:named|called)", tokens)) and not noun_of(tokens[:1]):
            return self.exists(name, scope)
        value = said(self._claim, tokens)
        is_text = value.is_quoted or (value.is_literal and not any(wordings(tokens)))
        best = [match for match in leaders(matches) if not match.barred]
        if best and best[0].score >= (0.85 if is_text else _SURE):
            if self._is_as_numbered(best[0], tokens):
                node = best[0].entry.node
                facts = (Fact(node, Property.PRESENT), *best[0].facts, *_naming(best[0].entry))
                return Conclusion(True, f"{mention(node)} is there", facts)
        if not scope and not value.is_quoted and (finding := self._in_a_named_place(tokens)):
            return finding
        text = search(self.entries_in(scope), self._holder(scope), value)
        if text.truth and (is_text or len(tokens) > 1) and not self._names_a_control(tokens):
            return text
        if value.is_quoted:
            return text
        if matches and matches[0].score >= ACCEPTED and not is_text:
            return Conclusion(None, f"{mention(matches[0].entry.node)} may be what is meant")
        if is_text and best:
            return Conclusion(None, f"{mention(best[0].entry.node)} is close to it")
        return self._missing(tokens, scope, text)

    def counted(
        self, quantity: Quantity, scope: Entry | None = None, check: Check | None = None
    ) -> Conclusion | None:
        things = quantity.things
        if not scope:
            for head, _, tail in splits(IN, things):
                if head and len(places := self._finder.containers(tail)) == 1:
                    return self.counted(quantity._replace(things=head), places[0].entry, check)
        if (rest := after(STATE, things)) and not things[0].is_literal:
            state = check_for(spoken(things[: -len(rest)]).strip())
            return self.counted(quantity._replace(things=rest), scope, state)
        members = self.members(things, scope)
        if not members:
            return None
        holder = _common_holder(members, scope)
        roles = {entry.node.role for entry in members}
        totals = {role: count(holder.node, role) for role in sorted(roles)}
        facts = [Fact(holder.node, Property.COUNT, str(n), role) for role, n in totals.items()]
        inside = [e for e in self._screen.inside(holder)[1:] if e.node.role in roles]
        is_all = not check and len(members) == sum(Sort.HEADER_ROW not in e.sorts for e in inside)
        total = sum(n or 0 for n in totals.values()) if is_all else len(members)
        is_whole = not is_cut(holder.node if scope or roles <= ROWS else members[0].window.node)
        if None in totals.values() or not (is_whole or (is_all and roles <= ROWS | WINDOWS)):
            return Conclusion(None, f"part of {mention(holder.node)} is out of view")
        if check:
            findings = [finding for finding in map(check, members) if finding]
            if not findings:
                return None
            total = sum(bool(finding.truth) for finding in findings)
            facts += [fact for finding in findings for fact in finding.facts]
        elif not is_all:
            facts += [Fact(entry.node, Property.PRESENT) for entry in members]
        if total and self._may_count_otherwise(quantity, members, scope):
            return Conclusion(None, f"there are {total}, but it depends on what is counted")
        return Conclusion(quantity.test(total, quantity.number), f"there are {total}", tuple(facts))

    def _may_count_otherwise(
        self, quantity: Quantity, members: list[Entry], scope: Entry | None
    ) -> bool:
        """A list does not tell its files from its folders, and a drop-down may pass for a field."""
        noun = noun_of(quantity.things)
        if noun and noun.word in {"file", "folder", "directory"}:
            dotted = ["." in entry.node.text for entry in members]
            return len(set(dotted)) > 1 and quantity.number in {
                len(dotted),
                dotted.count(noun.word == "file"),
            }
        if not noun or quantity.number <= len(members):
            return False
        kin = [e for e in self.entries_in(scope) if fit(e, noun) and e.layer == members[0].layer]
        return len(members) < quantity.number <= len(kin) and noun.word in _ELASTIC

    def stated(self, tokens: Tokens, scope: Entry | None) -> Conclusion | None:
        """ "5 lines", where the app has done the counting: "5 lines" or "Lines: 5"."""
        entries, value = self.entries_in(scope), said(self._claim, tokens)
        if (written := search(entries, self._holder(scope), value)).truth:
            return written
        quantity = quantity_of(tokens)
        if not quantity or len(quantity.things) > 1 or not quantity.things[0].word:
            return None
        thing = re.escape(stem(quantity.things[0].word)) + r"\w{0,3}"
        pattern = re.compile(
            rf"(?i)\b{thing}: *(\d{{1,9}})\b|(?<![\w.,:])(?<!: )(\d{{1,9}}) {thing}\b"
        )
        counts = [(e.node, found) for e in entries for found in pattern.finditer(e.node.name)]
        if len({found[1] or found[2] for _, found in counts}) != 1:
            return None
        node, found = counts[-1]
        truth = quantity.test(int(found[1] or found[2]), quantity.number)
        return Conclusion(truth, f"{mention(node)} says {quoted(found[0])}", (named(node),))

    def members(self, things: Tokens, scope: Entry | None) -> list[Entry]:
        """All that a plural names. In a list, any word for what it lists means its rows."""
        matches = leaders(self._within(things, scope))
        noun = noun_of(things)
        if scope and len(things) == 1 and not (noun and matches) and not things[0].is_literal:
            is_rows = not noun or not noun.means & (CONTROLS | {Sort.HEADER})
            rows = [e for e in self.entries_in(scope) if e.sorts & ROWS]
            return rows if is_rows and scope.node.role in COLLECTIONS else []
        if not scope and not noun and len(things) == 1 and things[0].word.endswith("s"):
            lists = leaders([m for m in self._finder.find(things) if m.entry.sorts & COLLECTIONS])
            return self.members(things, lists[0].entry) if len(lists) == 1 else []
        if not any(wordings(things)) or (matches and matches[0].score < 0.7):
            return []
        entries = [match.entry for match in (matches if scope else in_front(matches))]
        if rows := [entry for entry in entries if entry.node.role in ROWS]:
            central = [r for r in rows if not any(Sort.SIDEBAR in e.sorts for e in r.lineage())]
            entries = central or rows
        return entries

    def entries_in(self, scope: Entry | None) -> list[Entry]:
        if not scope:
            return self._screen.entries
        is_in = region_of(scope, self._screen)
        return [entry for entry in self._screen.entries if entry is scope or is_in(entry)]

    def _within(self, tokens: Tokens, scope: Entry | None) -> list[Match]:
        matches = self._finder.find(tokens)
        is_in = region_of(scope, self._screen) if scope else None
        return [
            match
            for match in matches
            if (not is_in or is_in(match.entry)) and match.entry.node.role is not Role.APPLICATION
        ]

    def _holder(self, scope: Entry | None) -> Node:
        if not scope:
            return self._screen.root.node
        return _common_holder(self.entries_in(scope), scope).node

    def _is_as_numbered(self, match: Match, tokens: Tokens) -> bool:
        """ "Page 1 of 3" and "3 of 1" have the same words."""
        numbers = [token.word for token in tokens if token.word[:1].isdigit()]
        shown = [word for label in match.entry.labels for word in label.text.words]
        return len(numbers) < 2 or [w for w in shown if w in numbers][: len(numbers)] == numbers

    def _names_a_control(self, tokens: Tokens) -> bool:
        kinds = CONTROLS | WINDOWS | {Sort.HEADER, Sort.MENU_TITLE}
        is_noun = not tokens[-1].is_literal
        return is_noun and any(w.noun and w.noun.means & kinds for w in wordings(tokens))

    def _in_a_named_place(self, tokens: Tokens) -> Conclusion | None:
        for head, link, tail in splits(IN, tokens):
            places = self._finder.containers(tail) if head else []
            if len(places) == 1 and (link != "for" or places[0].entry.row):
                return self.exists(head, places[0].entry)
        return None

    def _missing(self, tokens: Tokens, scope: Entry | None, text: Conclusion) -> Conclusion | None:
        """Not finding a thing shows it to be absent only where the words were understood."""
        wording = next(wordings(tokens), None)
        if (
            not wording
            or not wording.noun
            or (tokens[-1].is_literal and not wording.is_purpose and wording.name[:1] == tokens[:1])
        ):
            value = said(self._claim, tokens)
            is_name = value.is_literal or all(token.text[:1].isupper() for token in tokens)
            if not is_name or any(t.text.islower() and noun_of((t,)) for t in tokens[1:]):
                return None
            return search(
                self.entries_in(scope), self._holder(scope), value._replace(is_literal=True)
            )
        noun, entries = wording.noun, self.entries_in(scope)
        if not self._would_be_found(wording, noun, entries):
            return Conclusion(
                None, "nothing fits the words, but it may be there under another name"
            )
        holder = self._holder(scope)
        roles = sorted({_ROLE_OF.get(sort, sort) for sort in noun.means} & _ROLES)
        if not roles or any(
            is_cut(holder, role) for role in roles if role in WINDOWS or not WINDOWS & noun.means
        ):
            return Conclusion(None, "it is not in view, but part of the tree is cut")
        name = said(self._claim, wording.name).text if wording.name else ""
        facts = [Fact(holder, Property.ABSENT, name, role) for role in roles]
        if Sort.PROBLEM in noun.means or Sort.WARNING in noun.means:
            if is_cut(holder) and not self._is_about_dialogs(wording):
                return Conclusion(None, "none is in view, but part of the tree is cut")
            facts.append(Fact(holder, Property.LACKS, noun.word.split()[0]))
        kept = [fact for fact in facts if holds(fact, self._screen.tree)]
        # Where the words hold more than a name, what is there instead is the evidence.
        others = [named(e.node) for e in entries if fit(e, noun) == 1 or e.node.role in roles]
        what = f"{noun.word} {quoted(name)}" if name else noun.word
        return (
            Conclusion(False, f"there is no {what}", tuple(kept or others))
            if kept or others
            else None
        )

    def _is_about_dialogs(self, wording: Wording) -> bool:
        return bool(wording.noun and wording.noun.means & WINDOWS - {Role.ALERT})

    def _would_be_found(self, wording: Wording, noun: Noun, entries: list[Entry]) -> bool:
        peers = [entry for entry in entries if fit(entry, noun)]
        if not wording.name:
            if Sort.PROBLEM in noun.means:
                return not any(Role.ALERT in e.sorts and e.layer for e in entries[1:])
            is_vague = noun.means & (
                REGIONS - {Role.STATUS} | _MESSAGES - {Role.STATUS, Sort.WARNING}
            )
            alone = self._screen.root.children[:1] if len(self._screen.root.children) == 1 else []
            lookalikes = [p for p in peers if Role.MENU_ITEM not in p.sorts and p not in alone]
            return not is_vague and not (lookalikes and noun.word not in _DISTINCT)
        query = Query(wording.name, self._screen)
        is_name = query.is_literal or said(self._claim, wording.name).is_literal
        if noun.means & _MESSAGES:
            texts = (label.text for e in entries if e.sorts & _MESSAGES for label in e.labels)
            is_alone = not any(
                noun.means & (e.sorts - {Role.STATIC_TEXT, Role.STATUS}) for e in entries
            )
            return query.share_in(texts) < (1 if is_name else 0.5) and (is_name or is_alone)
        if noun.means == {Role.TOOLBAR} and is_name:
            return all(peer.node.name for peer in peers)
        if noun.means & REGIONS:
            return is_name and query.share_in(t.text for e in entries for t in e.labels) < 1
        rivals = [peer for peer in peers if fit(peer, noun) == 1]
        if noun.means & WINDOWS:
            if spoken(wording.name).strip() in {"error", "warning"}:
                return not any(Role.ALERT in r.sorts or _is_a_message(r) for r in rivals)
            inner = (t.text for r in rivals for e in self._screen.inside(r) for t in e.labels)
            return (
                not rivals
                or (is_name and all(r.node.name for r in rivals))
                or (is_name and query.share_in(inner) < 1)
            )
        if is_name:
            return True
        is_short = len(wording.name) <= 2 and not wording.is_purpose
        is_related = query.share_in(label.text for peer in peers for label in peer.labels) > 0
        return not rivals or (is_short and not is_related and all(r.labels for r in rivals))


def _naming(entry: Entry) -> tuple[Fact, ...]:
    """A row keeps its place when its contents change, so the claim rests on those too."""
    if entry.node.role in ROWS and not entry.node.name:
        return tuple(named(node) for node in entry.node.walk() if node.name)[:1]
    is_content = entry.node.role not in CONTROLS and State.SHEET not in entry.node.states
    return (named(entry.node),) if is_content and entry.node.name else ()


def _is_a_message(dialog: Entry) -> bool:
    """It has text and buttons only, so it may report an error in words that are not known."""
    kinds = {Role.STATIC_TEXT, Role.BUTTON, Role.IMAGE, Role.HEADING}
    is_question = any(child.name.endswith("?") for child in dialog.node.children)
    return all(child.role in kinds for child in dialog.node.children) and not is_question


def _common_holder(entries: list[Entry], scope: Entry | None) -> Entry:
    start = scope or entries[0].parent or entries[0]
    return next(h for h in start.lineage() if h.holds(entries[0]) and h.holds(entries[-1]))
