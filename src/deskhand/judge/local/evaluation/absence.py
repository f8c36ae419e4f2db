"""Answers whether something that was not found is really not there. Absence needs proof."""

from deskhand.judge.local.evaluation import disguises, messages, pixels
from deskhand.judge.local.evaluation.comparing import is_nearly_in
from deskhand.judge.local.evaluation.cuts import POPUPS, why_cut, why_popups_unknown
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder, plain_readings
from deskhand.judge.local.evaluation.findings import (
    Finding,
    absent,
    doubted,
    unproven,
)
from deskhand.judge.local.evaluation.matching import Name
from deskhand.judge.local.evaluation.naming import fit
from deskhand.judge.local.evaluation.searching import Region, region, search
from deskhand.judge.local.nouns import MESSAGES, NOUNS, PROBLEMS, REGIONS, Noun, Sort
from deskhand.judge.queries import (
    AnyTarget,
    Named,
    Selector,
    Target,
    Value,
    Writing,
)
from deskhand.tree.nodes import State
from deskhand.tree.roles import (
    COLLECTIONS,
    ROWS,
    WINDOWS,
    Role,
)
from deskhand.tree.text import mention, quoted

_MOST_WORDS_SHARED = 0.5


def absence(finder: Finder, target: Target, scope: Entry | None) -> Finding | None:
    """What it shows that nothing matched. None unless the words were understood."""
    where = region(finder.screen, scope)
    if scope and scope.node.role is Role.TAB and State.SELECTED not in scope.node.states:
        return unproven(f"{mention(scope.node)} is not the open one", scope.node)
    readings = target.readings if isinstance(target, AnyTarget) else (target,)
    if any(isinstance(reading, Selector) for reading in readings):
        return _proven(where, "nothing matches the selector")
    plain = plain_readings(target)
    if named := next((named for named in plain if named.noun), None):
        return _no_such_kind(finder, named, where)
    return _no_such_name(finder, plain[-1], where, scope) if plain else None


def _proven(where: Region, reason: str, *, of_popups: bool = False) -> Finding:
    why = why_popups_unknown(where.holder) if of_popups else why_cut(where.holder)
    return unproven(f"none is in view, but {why}") if why else absent(reason)


def _no_such_name(
    finder: Finder, named: Named, where: Region, scope: Entry | None
) -> Finding | None:
    screen = finder.screen
    name = Name(named, screen, strict=True)
    # In "the Overdue badge" the last word is a kind. With no article, "Hex bolt" is a record.
    last = named.name.split()[-1]
    is_record = where.is_records or (named.opens and not last.endswith("s") and screen.having(ROWS))
    is_copied = (name.is_literal and not last.islower()) or "." in last
    if not (is_copied or (is_record and not named.name.islower()) or named.name[:1].isdigit()):
        return None
    # The tree has no grid in it, whether or not "Show grid" is on.
    switches = (e for e in name.candidates() if State.CHECKABLE in e.node.states and not e.row)
    if not scope and name.share_in(label.text for e in switches for label in e.labels) == 1:
        return None
    found = search(where, Value(named.name, Writing.LITERAL), screen.decimal_mark)
    return doubted(found.reason, *found.subjects) if found.truth else found


def _no_such_kind(finder: Finder, named: Named, where: Region) -> Finding:
    noun = NOUNS[named.noun]
    name = Name(named, finder.screen, strict=True) if named.name else None
    if why := disguises.why_unlisted(noun, where, is_quoted='"' in named.name):
        return doubted(why)
    if not _would_be_found(finder, name, noun, where):
        return doubted("nothing fits the words, but it may be there under another name")
    what = f"{noun.word} {quoted(named.name.strip(chr(34)))}" if name else noun.word
    is_popup = bool(noun.means & POPUPS) and not (name and Role.MENU in noun.means)
    found = _proven(where, f"there is no {what}", of_popups=is_popup)
    has_label = bool(name and name.is_literal)
    if name and is_popup:
        seen = (entry for entry in where.entries if State.SEEN in entry.node.states)
        has_label &= name.share_in(label.text for entry in seen for label in entry.labels) < 1
    if found.truth is False and (why := pixels.why_missed(noun, where, has_label=has_label)):
        return unproven(f"no {what} was read, but {why}")
    texts = (e.node.name for e in where.entries if fit(e, noun))
    value = Value(named.name.strip('"'), Writing.LITERAL)
    is_narrow = bool(name) and not where.is_records and any(is_nearly_in(t, value) for t in texts)
    return found._replace(is_narrow=is_narrow)


def _would_be_found(finder: Finder, name: Name | None, noun: Noun, where: Region) -> bool:
    """Whether such an element, if it were there, would have matched."""
    entries = [entry for entry in where.entries if entry.node is not where.holder]
    rivals = [entry for entry in entries if fit(entry, noun) == 1]
    if Sort.WARNING in noun.means or noun.word == "alert":
        if any(map(messages.may_be_a_warning, entries)):
            return False
    if noun.means & PROBLEMS:
        suspects = [e for e in entries if messages.may_be_a_problem(e)]
        texts = (label.text for e in entries if e.sorts & MESSAGES for label in e.labels)
        is_worded = name and any(name.share_in([text]) > _MOST_WORDS_SHARED for text in texts)
        return not (suspects or is_worded or (rivals and name and not name.is_literal))
    if not (name and name.is_literal) and disguises.may_have_any(noun, entries):
        return False
    if name and disguises.may_have_one_called(name, noun, entries):
        return False
    if not name:
        if noun.word == "page":
            return False
        is_vague = noun.means & (REGIONS | MESSAGES) and Role.STATUS not in noun.means
        return not (
            is_vague or disguises.may_have_a_plain_one(noun, entries, is_records=where.is_records)
        )
    labels = [label.text for entry in entries for label in entry.labels]
    if noun.means & MESSAGES and where.is_records:
        return False
    if noun.means & MESSAGES:
        texts = (label.text for e in entries if e.sorts & MESSAGES for label in e.labels)
        is_alone = not any(Role.ALERT in e.sorts or e.node.text for e in rivals)
        return not name.share_in(texts) and (name.is_literal or is_alone)
    if noun.means & (REGIONS | COLLECTIONS):
        is_named = all(rival.node.name for rival in rivals)
        return name.is_literal and (
            is_named if Role.TOOLBAR in noun.means else name.share_in(labels) < 1
        )
    # Most toolkits have no headings, and a title may have become the name of what it stands over.
    if noun.word == "page" or Role.HEADING in noun.means:
        return name.is_literal and name.share_in(labels) < 1
    if noun.means & WINDOWS:
        rivals = [rival for rival in rivals if Sort.SECONDARY_WINDOW in rival.sorts or rival.layer]
        if name.words in {("error",), ("warning",)}:
            return not any(map(messages.may_be_a_problem, rivals))
        inner = (t.text for r in rivals for e in finder.screen.inside(r) for t in e.labels)
        is_titled = all(rival.node.name for rival in rivals)
        return not rivals or (name.is_literal and (is_titled or name.share_in(inner) < 1))
    if name.is_literal:
        return True
    if noun.means & ROWS and any(rival.is_data for rival in rivals):
        return False  # A row need not say that it is unread, or unfinished.
    is_related = name.share_in(label.text for e in entries if fit(e, noun) for label in e.labels)
    return not rivals or (len(name.words) <= 2 and not is_related and all(r.labels for r in rivals))
