"""Judges what a claim says that its subject is: "... is checked", "... is in the list"."""

from deskhand.judge.base import Fact, Property
from deskhand.judge.local import states
from deskhand.judge.local.contents import Contents
from deskhand.judge.local.finding import (
    IN,
    Finder,
    in_front,
    leaders,
    ordinal_of,
)
from deskhand.judge.local.matching import LIKENESS
from deskhand.judge.local.naming import ARTICLE, wordings
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.positions import Positions
from deskhand.judge.local.presence import Census
from deskhand.judge.local.states import (
    MOST_READINGS,
    THERE,
    Check,
    Conclusion,
    agreed,
    check_for,
    named,
)
from deskhand.judge.local.values import (
    Manner,
    agrees,
    compare,
    has_value,
    said,
)
from deskhand.judge.local.words import Tokens, after, before, spoken, without
from deskhand.tree.nodes import State
from deskhand.tree.roles import ROWS, Role
from deskhand.tree.shapes import open_menus
from deskhand.tree.text import mention

_GONE = "gone|hidden|invisible|absent|missing|closed|dismissed|removed|deleted"
_SET_TO = "set (?:to|at|as)|equal to|filled(?: in)? with|showing|displaying|at|exactly"
_CALLED = "named|called|titled|label+ed"
_ANY_TEXT = "(?:any |some |a )?(?:text|value|content)|something|anything"


class Predicates:
    """Each method gives None where the words do not make that kind of sense."""

    def __init__(self, finder: Finder, claim: str) -> None:
        self._finder = finder
        self._screen = finder.screen
        self._claim = claim
        self._contents = Contents(finder, claim)
        self._positions = Positions(finder)
        self.census = Census(finder, claim)

    def being(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        rules = (
            self.in_state,
            self._in_state_there,
            self._present,
            self._positions.judged,
            self._inside,
            self._same,
        )
        for rule in rules:
            if finding := rule(subject, rest):
                return finding
        return self._valued(subject, rest)

    def having(self, subject: Tokens, verb: str, rest: Tokens) -> Conclusion | None:
        if before("(?:the )?(?:keyboard |input )?focus", rest) == ():
            return self._checked_for(subject, states.focused)
        if before(_ANY_TEXT, rest) == () and (finding := self._checked_for(subject, states.empty)):
            return finding.negated()
        return self._contents.having(subject, verb, rest)

    def in_state(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        rest = without("the", before("one|tab|option|state", rest) or rest)
        words = spoken(rest).strip()
        if not (check := check_for(words)):
            return None
        if words in {"empty", "blank"} and (finding := self._contents.empty_cell(subject)):
            return finding
        if words == "empty" and not self._finder.one(subject):
            lists = self._finder.containers(subject)
            return check(lists[0].entry) if len(lists) == 1 else self._checked_for(subject, check)
        if words in {"enabled", "disabled"}:
            return self._enabled(subject, check, is_on=words == "enabled")
        return self._checked_for(subject, check) or self._chosen_option(subject, words)

    def _in_state_there(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        """ "Down is selected in the Direction list"."""
        place = after(f"(?:{states.STATE})(?= (?:in|on|under|for) )", rest)
        if not place or len(place) < 2:
            return None
        state = rest[: -len(place)]
        if state[0].word in {"selected", "chosen"} and self._contents.subject(place[1:], has_value):
            return self._contents.showing(
                place[1:], without(ARTICLE, subject), Manner.EQUALS, sure=True
            )
        return self.in_state(subject + place, state)

    def _checked_for(self, subject: Tokens, check: Check) -> Conclusion | None:
        matches = self._finder.find(subject)
        able = [match for match in matches[:40] if check(match.entry)]
        if not able or able[0].score < matches[0].score - 0.25:
            return None
        best = in_front(leaders(able))
        findings = [(f := check(m.entry)) and f.resting_on(m.facts) for m in best if not m.barred]
        if len(findings) > 1 and not all(match.exact for match in best):
            return Conclusion(None, f"{len(best)} elements fit the words equally well")
        return agreed(findings)

    def _enabled(self, subject: Tokens, check: Check, *, is_on: bool) -> Conclusion | None:
        """ "Word wrap is enabled" means that it is on. "The Wrap box is enabled" does not."""
        finding = self._checked_for(subject, check)
        match = self._contents.subject(subject)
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
        return agreed([finding, switched]) if is_name else switched

    def _chosen_option(self, subject: Tokens, words: str) -> Conclusion | None:
        """ "Portugal is selected", of a closed drop-down."""
        match = (
            self._contents.subject(subject, has_value) if words in {"selected", "chosen"} else None
        )
        if not match or match.entry.node.role is not Role.COMBO_BOX:
            return None
        finding = compare(match.entry, said(self._claim, without(ARTICLE, subject)), Manner.EQUALS)
        return finding if finding.truth else None

    def _present(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        place = after(f"{THERE}|{_GONE}", rest)
        if place is None:
            return None
        is_gone = after(_GONE, rest) is not None
        if rest[0].word in {"open", "opened", "closed"} and not place:
            if before("(?:a |any |the )?(?:sub)?menus?", subject) == ():
                return self._open_menu().negated(is_gone)
            match = self._contents.subject(subject)
            if match and (finding := states.expanded(match.entry)):
                return finding.negated(is_gone)
            if match and match.entry.node.role in {Role.BUTTON, Role.MENU_ITEM, Role.LINK, *ROWS}:
                return None
        if spoken(rest).strip() in {"open", "opened", "showing"} and subject[0].word == "the":
            tab = self._contents.subject(subject)
            finding = states.selected(tab.entry) if tab and Role.TAB in tab.entry.sorts else None
            if tab and finding and not finding.truth and "." not in tab.entry.node.name:
                # A document is open in any tab. A dialog's page is open only while it is selected.
                is_page = tab.entry.window.node.role is Role.DIALOG
                return finding if is_page else finding._replace(truth=None)
        if rest[0].word == "available" and (finding := self._checked_for(subject, states.disabled)):
            return finding.negated()
        if place:
            finding = self._inside(subject, place)
            return finding and finding.negated(is_gone)
        match = self._contents.subject(subject)
        is_setting = match and states.is_toggle(match.entry) and not match.exact
        if is_setting and not any(
            w.noun and w.noun.means & match.entry.sorts for w in wordings(subject) if match
        ):
            return None  # "Line numbers are shown" is not about the check box being there.
        finding = self.census.exists(subject)
        is_switched = any(
            m.score >= LIKENESS and states.is_toggle(m.entry) for m in self._finder.find(subject)
        )
        if finding and not finding.truth and is_switched and not any(t.is_literal for t in subject):
            return None  # The tree has no grid in it, whether or not "Show grid" is on.
        return finding and finding.negated(is_gone)

    def _open_menu(self) -> Conclusion:
        """Whether a menu is open. That none is rests on every title's being collapsed."""
        if node := next((m for m in open_menus(self._screen.tree) if m.role is Role.MENU), None):
            return Conclusion(True, f"{mention(node)} is open", (Fact(node, Property.PRESENT),))
        titles = self._screen.having(frozenset({Sort.MENU_TITLE}))
        findings = [finding for finding in map(states.expanded, titles) if finding]
        facts = [fact for finding in findings for fact in finding.facts]
        facts = facts or [Fact(self._screen.root.node, Property.ABSENT, "", Role.MENU)]
        return next(
            (f for f in findings if f.truth), Conclusion(False, "no menu is open", tuple(facts))
        )

    def _inside(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        place = after(f"{IN}|among", rest) if rest[0].word not in {"at", "for", "of"} else None
        scopes = self._finder.containers(place) if place else []
        if not scopes or (not scopes[0].entry.children and has_value(scopes[0].entry)):
            return (
                self._contents.showing(place, subject, Manner.CONTAINS)
                if scopes and place
                else None
            )
        if len(scopes) > MOST_READINGS:
            return None
        return agreed([self.census.exists(subject, scope.entry) for scope in scopes])

    def _same(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        """ "Billing is the last tab"."""
        is_ranked = ordinal_of(rest) or after(f"the (?:{states.STATE}|\\w+most)", rest)
        one = is_ranked and self._contents.subject(rest)
        others = leaders(self._finder.find(subject))
        if not (one and others):
            return None
        is_same = any(one.entry.holds(o.entry) or o.entry.holds(one.entry) for o in others)
        facts = (*one.facts, *(named(n) for n in one.entry.node.walk() if n.name))[:3]
        return Conclusion(is_same, f"that is {mention(one.entry.node)}", facts) if facts else None

    def _valued(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        if name := after(_CALLED, rest):
            match = self._contents.subject(subject)
            if not (match and match.entry.node.name):
                return None
            node, value = match.entry.node, said(self._claim, name)._replace(is_literal=True)
            truth = agrees(node.name, value, Manner.EQUALS, node)
            return Conclusion(truth, f"it is {mention(node)}", (*match.facts, named(node)))
        setting = after(_SET_TO, rest)
        is_shown = rest[0].word in {"showing", "displaying"}
        if is_shown and setting:
            return self.having(subject, "shows", setting)
        return self._contents.showing(
            subject,
            without("the", setting) if setting and not setting[0].is_literal else setting or rest,
            Manner.EQUALS,
            sure=rest[0].word == "set",
        )
