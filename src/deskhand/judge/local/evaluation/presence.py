"""Answers whether something is on the screen."""

import re

from deskhand.judge.local.evaluation import columns, records, scores, states
from deskhand.judge.local.evaluation.absence import absence
from deskhand.judge.local.evaluation.comparing import differs_in_case
from deskhand.judge.local.evaluation.cuts import POPUPS
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder, plain_readings
from deskhand.judge.local.evaluation.findings import (
    Finding,
    combined,
    doubted,
    of_the_subject,
)
from deskhand.judge.local.evaluation.matches import Lenience, Match, leaders
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.searching import region, search
from deskhand.judge.local.lexicon import DENIAL
from deskhand.judge.local.nouns import MESSAGES, NOUNS, PROBLEMS, THINGS, Sort
from deskhand.judge.local.words import stem
from deskhand.judge.queries import (
    Exists,
    HasState,
    Listing,
    Named,
    ShowsText,
    Target,
    Trait,
    Writing,
    parts_of,
)
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import (
    COLLECTIONS,
    FIELDS,
    PRESSABLE,
    TEXT_ENTRIES,
    TOGGLES,
    Role,
)
from deskhand.tree.text import mention

_MOST_SCOPES = 6
_NOTHING = re.compile(r"(?i)(?:0|no|none|never|false)\b(?![.,]\d)")
_SETTING = re.compile(
    r"(?i)(?!(?:add|new|save|edit|set|start|send|clear|delete|remove|enable|disable|turn|show)\b)"
    r"(?:[\w-]+ ){0,2}(?:mode|theme|\w+(?:ations?|ption|ing)|bluetooth|wi-?fi|[2m]fa|alerts)"
)
_UNFILLED = re.compile(
    r"(?i)\W*(?:[0\W]*|un\w+ed|unknown|unset|no(?:ne|body|t)?\b.*|tb[acd]|null|empty)\W*"
)
_PROBLEM_TITLE = re.compile(r"(?i)(?:error|warning|failure|problem)(s)?:?")


def shows_text(finder: Finder, claim: ShowsText) -> Finding | None:
    where, mark = region(finder.screen, None), finder.screen.decimal_mark
    found = search(where, claim.value, mark)
    if not found.truth or claim.value.writing is Writing.QUOTED or len(found.subjects) > 1:
        return found
    others = [e for e in where.entries if e.node.role not in PRESSABLE or _is_content(e)]
    if (elsewhere := search(where._replace(entries=others), claim.value, mark)).truth:
        return elsewhere
    return _only_a_control(found.subjects[0])


def exists(finder: Finder, claim: Exists) -> Finding | None:
    if not claim.scope:
        return _exists_anywhere(finder, claim)
    scopes = [m for m in scopes_of(finder, claim.scope) if _can_hold(finder, m, claim.target)]
    findings = [
        f.times(m.score) for m in scopes if (f := _exists_in(finder, claim.target, m.entry))
    ]
    # "In the list" is in any of them.
    is_any = all(not match.label for match in scopes)
    found = next((finding for finding in findings if finding.truth and is_any), None)
    return found or combined(f._replace(fit=max(g.fit for g in findings)) for f in findings)


def has_state(finder: Finder, claim: HasState) -> Finding | None:
    matches = finder.find(claim.target)
    if claim.trait is Trait.EMPTY and not leaders(matches):
        matches = finder.only_one_of_its_kind(claim.target)
    if claim.trait is Trait.OPEN:
        # "The file is open" is not about the File menu.
        matches = [
            m for m in matches if m.noun or m.is_literal or Sort.MENU_TITLE not in m.entry.sorts
        ]
    if claim.trait in {Trait.SWITCHED_ON, Trait.CHECKED, Trait.ENABLED}:
        matches = [match for match in matches if _is_its_switch(finder, match)]

    def judge(match: Match) -> Finding | None:
        found = states.check(match.entry, claim.trait)
        if claim.trait is Trait.ENABLED and found and found.truth and _names_a_setting(match):
            return doubted(f"{found.reason}, which does not say that it is on", match.entry.node)
        return found

    found = of_the_subject(matches, judge)
    if found or claim.trait is not Trait.OPEN:
        return found
    nouns = [NOUNS[named.noun] for named in plain_readings(claim.target) if named.noun]
    can_close = any(noun.means & (POPUPS | {Role.TAB}) for noun in nouns)
    missing = _exists_in(finder, claim.target, None) if can_close else None
    return missing if missing and not missing.truth else None


def scopes_of(finder: Finder, scope: Target) -> list[Match]:
    scopes = finder.containers(scope)
    return scopes if len(scopes) <= _MOST_SCOPES else []


def matches_in(finder: Finder, target: Target, scope: Entry | None) -> list[Match]:
    inside = set(region(finder.screen, scope).entries) - {finder.screen.root}
    if scope and not scope.row:
        inside.discard(scope)
    return [match for match in finder.find(target) if match.entry in inside]


def _names_a_setting(match: Match) -> bool:
    """Whether a link or a button, which was not called one, bears the name of a setting."""
    node = match.entry.node
    is_plain = node.role in {Role.LINK, Role.BUTTON} and State.CHECKABLE not in node.states
    return (
        is_plain and not (match.noun or match.is_selector) and bool(_SETTING.fullmatch(node.name))
    )


def _is_its_switch(finder: Finder, match: Match) -> bool:
    """Whether a toggle that a few words of its label name can speak for what those mean."""
    is_part = Lenience.PART in match.lenience and match.entry.node.role in TOGGLES
    if match.noun or not (is_part and match.label and isinstance(match.query, Named)):
        return True
    return Name(match.query, finder.screen, strict=True).is_switched_by(match.label.text)


def _can_hold(finder: Finder, scope: Match, target: Target) -> bool:
    """Whether a scope is something that a target can be in: no field, button or stray text."""
    entry = scope.entry
    if any(match.entry.holds(entry) for match in leaders(finder.find(target)) if not entry.row):
        return False
    if any(records.may_be_any_figure(scope, named.name) for named in plain_readings(target)):
        return False
    if (
        entry.children
        or entry.row
        or entry.sorts & (COLLECTIONS | {Role.STATUS, Role.TAB, Sort.HEADER})
    ):
        return entry.node.role not in FIELDS
    return Lenience.PART not in scope.lenience and len(region(finder.screen, entry).entries) > 1


def _exists_anywhere(finder: Finder, claim: Exists) -> Finding | None:
    """The link Dashboard does not show the dashboard, nor the check box Toolbar the toolbar."""
    found = _exists_in(finder, claim.target, None)
    if found and found.truth is None and any(node.role in TOGGLES for node in found.subjects):
        return found._replace(fit=scores.ONLY_A_CONTROL)
    if not (found and found.truth):
        return found
    sure = list(filter(_is_sure, leaders(matches_in(finder, claim.target, None))))
    openers = PRESSABLE if claim.may_be_a_view else PRESSABLE - {Role.BUTTON, Role.MENU_ITEM}

    def only_leads_there(match: Match) -> bool:
        names = (part.name for part in parts_of(match.query) if isinstance(part, Named))
        is_called = match.noun or match.is_selector or any('"' in name for name in names)
        return not is_called and match.entry.node.role in openers and not _is_content(match.entry)

    if all(State.SECRET in m.entry.node.states and not (m.noun or m.is_selector) for m in sure):
        return doubted(f"{found.reason}, but whether its text can be read is not known")
    return _only_a_control(sure[0].entry.node) if all(map(only_leads_there, sure)) else found


def _is_content(control: Entry) -> bool:
    """Whether a control's label tells what is shown: it is a record's, or the open tab's."""
    is_open = control.node.role is Role.TAB and State.SELECTED in control.node.states
    return is_open or bool(control.row and control.row.node.role is Role.TABLE_ROW)


def _only_a_control(node: Node) -> Finding:
    reason = f"only {mention(node)} has those words; if that is meant, say what it is or quote them"
    return Finding(None, reason, (node,), scores.ONLY_A_CONTROL)


def _exists_in(finder: Finder, target: Target, scope: Entry | None) -> Finding | None:
    matches = matches_in(finder, target, scope)
    if sure := next(filter(_is_sure, leaders(matches)), None):
        node, said = sure.entry.node, "\n".join(part.text for part in sure.entry.node.walk())
        names = (n.name for n in parts_of(target) if isinstance(n, Named) and not n.opens)
        if any(differs_in_case(said, name) for name in names):
            return doubted(f"{mention(node)} is there, but in other letter case", node)
        return Finding(True, f"{mention(node)} is there", (node,), sure.score, shown=(node,))
    near = [m for m in matches if m.score >= scores.WEAK and not _is_another_record(m)]
    if rival := next((match for match in near if Lenience.TYPO not in match.lenience), None):
        return doubted(f"{mention(rival.entry.node)} may be what is meant", rival.entry.node)
    missing = absence(finder, target, scope)
    return missing._replace(is_narrow=True) if missing and near else missing


def _is_sure(match: Match) -> bool:
    """Whether a match shows that the thing is there. A name that was copied must be as copied."""
    node, label = match.entry.node, match.label
    if match.is_barred or match.lenience & (Lenience.TYPO | Lenience.OTHER_ROLE):
        return False
    if label and label.value and _NOTHING.match(label.value):
        return False
    is_empty_field = node.role in TEXT_ENTRIES and not node.value
    # An empty field for a postcode is no postcode, nor "Completed (0)" a completed one.
    if not match.noun and is_empty_field and not (match.is_literal or match.is_selector):
        return False
    if _is_a_command_about_it(match) or _is_a_title_over_problems(match):
        return False
    if isinstance(match.query, Listing) and node.text.endswith("(0)"):
        return False
    if label and label.source is Source.COLUMN:
        if columns.is_blank(match.entry) or _UNFILLED.fullmatch(columns.text_in(match.entry)):
            return False
    is_title = node.role in {Role.STATIC_TEXT, Role.HEADING, Role.GROUP} and not (
        match.noun or match.is_literal
    )
    if is_title and label and (last := label.text.words[-1]).endswith("s"):
        # The title "Open orders" does not show that there are any, nor does a pane of that name.
        if stem(last) in THINGS or node.role is Role.GROUP:
            return False
    if not (label and match.lenience):
        return Lenience.INDIRECT not in match.lenience or match.score > scores.BY_SURROUNDINGS
    if records.is_record(match.entry, label):
        return True
    if node.role in MESSAGES and not match.entry.sorts & PROBLEMS and DENIAL.search(label.raw):
        return False
    if match.entry.sorts & PROBLEMS and not (match.noun and match.noun.means & PROBLEMS):
        return False
    if not match.is_literal:
        return bool(match.noun) or Lenience.PART not in match.lenience
    is_part = Lenience.PART in match.lenience
    is_exact_part = match.noun and node.role not in PRESSABLE - {Role.TAB, Role.CHECK_BOX}
    return Lenience.OTHER_WORDS not in match.lenience and (not is_part or bool(is_exact_part))


def _is_a_command_about_it(match: Match) -> bool:
    """Whether a control only shares words with a thing, as Stop does with "has stopped"."""
    entry, label = match.entry, match.label
    if match.noun or not (label and isinstance(match.query, Named)) or _is_content(entry):
        return False
    said, shown = (re.findall(r"\w+", text.casefold()) for text in (match.query.name, label.raw))
    return entry.node.role in PRESSABLE and not match.is_literal and said != shown


def _is_a_title_over_problems(match: Match) -> bool:
    """Whether it is a title such as Errors, which is there whether or not there are any."""
    if match.noun and not match.noun.means & PROBLEMS:
        return False
    found = _PROBLEM_TITLE.fullmatch(match.entry.node.name)
    is_title = found and (found[1] or Sort.HEADER in match.entry.sorts)
    return bool(is_title and (match.noun or not match.is_literal))


def _is_another_record(match: Match) -> bool:
    """Whether it is a row that only resembles the words. A person may go by a part of a name."""
    if not (match.is_barred and match.label and records.is_record(match.entry, match.label)):
        return False
    is_part = match.lenience & ~Lenience.INDIRECT == Lenience.PART
    return match.is_literal and not (is_part and records.is_a_persons_name(match.label.raw))
