"""Answers how many of something there are."""

import re

from rapidfuzz.distance import OSA

from deskhand.judge.local.evaluation import columns, quantities, scores, states
from deskhand.judge.local.evaluation.absence import absence
from deskhand.judge.local.evaluation.comparing import ORDERS, Shown, compare_under, occurrence
from deskhand.judge.local.evaluation.cuts import why_cut, why_popups_unknown
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, combined, doubted, unproven
from deskhand.judge.local.evaluation.matches import (
    Lenience,
    Match,
    in_front,
    leaders,
    of_the_main_list,
)
from deskhand.judge.local.evaluation.naming import fit
from deskhand.judge.local.evaluation.presence import matches_in, scopes_of
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.searching import region
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT, has_words
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.words import stem
from deskhand.judge.queries import (
    AnyTarget,
    CellTest,
    Count,
    Listing,
    StatedCount,
    Target,
    Test,
    Trait,
    Value,
    Writing,
    parts_of,
)
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, ROWS, WINDOWS, Role
from deskhand.tree.text import mention, quoted

# A person may count a drop-down or a spin button among these, or not.
_ELASTIC = frozenset({"field", "input", "text field", "text box", "option", "toggle", "button"})
_PAGE = re.compile(r"\b(\d+) ?(?:-|–|to) ?(\d+) of (\d[\d,.]*\d|\d)")
_OF_FILES = re.compile(r"(?i)\w\.[a-z]\w{0,4}\b|\b(?:files?|folders?|size|attachments)\b")
_FEW, _RESPELT_FROM = 2, 7
# "Deleted 3 files", "5 of 120 orders" and "5 results per page" do not count what is there.
_BEFORE_COUNT = re.compile(
    r"(?i)(?:^|[^\w\s/]|\s\s|\b(?:showing|found|total|have|has|contains|are|is|and|with))\s*$"
)
_AFTER_COUNT = re.compile(
    r"(?i)\s*(?:$|[^\w\s]|\d|(?<=\s\s)|(?:found|in|total|shown|listed|left|and|match\w*|\w+:)(?!\w))"
)


def count(finder: Finder, claim: Count) -> Finding | None:
    findings = [
        found.times(score)
        for scope, score in _scopes(finder, claim.scope)
        if (found := _count_in(finder, claim, scope))
    ]
    if not findings and isinstance(claim.scope, Listing):
        for _, score in _scopes(finder, claim.scope.target)[:1]:
            return doubted(f"nothing says that the rows are {claim.scope.thing}").times(score)
    return combined(f._replace(fit=max(g.fit for g in findings)) for f in findings)


def stated_count(finder: Finder, claim: StatedCount) -> Finding | None:
    *adjectives, noun = map(re.escape, claim.things.casefold().split())
    thing = " ".join((*adjectives, stem(noun))) + r"\w{0,3}(?:\(s\))?"
    number = r"(\d{1,3}(?:[,.'\s]\d{3})+|\d{1,9})"
    pattern = re.compile(rf"(?i)\b{thing}: *{number}\b|(?<![\w.,:-])(?<!: ){number} {thing}(?!\w)")
    for scope, score in _scopes(finder, claim.scope)[:1]:
        entries = region(finder.screen, scope).entries
        texts = (e for e in entries if e.node.role is not Role.BUTTON)
        nodes = [e.node for e in texts if not e.row or (scope and scope.row)]
        counts = [(node, found) for node in nodes for found in pattern.finditer(node.name)]
        if len({found[1] or found[2] for _, found in counts}) == 1:
            node, found = counts[-1]
            reason = f"{mention(node)} says {quoted(node.name)}"
            said = occurrence(node, node.name, Value(found[0], Writing.LITERAL))
            lead, tail = node.name[: found.start()], node.name[found.end() :]
            if not (
                said and said.truth and _BEFORE_COUNT.search(lead) and _AFTER_COUNT.match(tail)
            ):
                return doubted(reason, node).times(score * scores.INFERRED)
            total = int(re.sub(r"\D", "", found[1] or found[2]))
            truth = _sign(total, claim.number) in ORDERS[claim.test]
            return Finding(truth, reason, (node,), score * scores.INFERRED, shown=(node,))
    return None


def _scopes(finder: Finder, scope: Target | None) -> list[tuple[Entry | None, float]]:
    return [(m.entry, m.score) for m in scopes_of(finder, scope)] if scope else [(None, 1)]


def _count_in(finder: Finder, claim: Count, scope: Entry | None) -> Finding | None:
    members = _members(finder, claim, scope)
    if not members:
        is_holder = not scope or (scope.sorts & COLLECTIONS) or (scope.children and not scope.row)
        missing = (
            absence(finder, claim.target, scope) if is_holder and not claim.condition else None
        )
        if not missing or missing.truth is None:
            return missing and missing._replace(fit=scores.NOT_UNDERSTOOD)
        # That there are none at all of many that are claimed more likely means other things.
        is_many = claim.number > _FEW and not (scope and scope.sorts & COLLECTIONS)
        if is_many or (claim.number and leaders(matches_in(finder, claim.target, scope))):
            return doubted(missing.reason)._replace(fit=scores.NOT_UNDERSTOOD)
        return missing._replace(truth=_sign(0, claim.number) in ORDERS[claim.test])
    entries, score = [match.entry for match in members], members[0].score
    if members[0].label and members[0].label.source is Source.COLUMN and not claim.condition:
        # "Two seats" are not two cells under Seats, nor "two customers" two orders of one.
        texts = [columns.text_in(entry) for entry in entries]
        if len(set(texts)) < len(texts) or any(map(quantities.amounts, texts)):
            return doubted("the column's cells may not be what is counted").times(
                scores.ABSENT * score
            )
    if len({_list_of(entry) for entry in entries if entry.is_data}) > 1 and not (
        claim.condition or scope
    ):
        return doubted("there are several lists").times(score)
    if members[0].noun and members[0].noun.word == "file" and not _may_be_files(entries):
        return doubted("nothing says that the rows are files").times(score)
    counted = entries
    if claim.condition:
        findings = _meeting(finder, entries, claim.condition)
        if not any(findings.values()):
            return None
        if doubt := next((f for f in findings.values() if f and f.truth is None), None):
            return doubt.times(score)
        counted = [entry for entry, f in findings.items() if f and f.truth == claim.wanted]
    total, why = _total(claim, members, len(counted), scope)
    why = why or _why_paged(finder, claim, members[0])
    sign, passing = _sign(total, claim.number), ORDERS[claim.test]
    # More may be out of view, which cannot undo having more already.
    if why and not (sign > 0 or (sign == 0 and passing >= {0, 1})):
        return unproven(f"{total} are in view, but {why}").times(score)
    # A tree's branch may or may not count beside its leaves.
    is_nested = not scope and any(
        e.is_data and State.EXPANDED in part.states for e in counted for part in e.node.walk()
    )
    if (is_nested and claim.number) or (
        not claim.condition and _may_count_otherwise(finder, claim, members, scope)
    ):
        return doubted(f"there are {total}, but it depends on what is counted").times(score)
    # Whether a click would reach them is asked of those that were not counted too.
    nodes = tuple(e.node for e in (entries if claim.condition is Trait.ENABLED else counted))
    found = Finding(sign in passing, f"there are {total}", nodes, score, is_by_absence=sign <= 0)
    # A page lists what is transparent too.
    in_page = (e.node for e in counted if e.node.text and e.is_in_page)
    return found._replace(shown=tuple(n for n in in_page if State.OFFSCREEN not in n.states))


def _may_be_files(rows: list[Entry]) -> bool:
    """Whether a row has a file's name, or their list or its titles speak of files."""
    holder = _list_of(rows[0]) or rows[0]
    return any(_OF_FILES.search(part.name) for part in holder.node.walk())


def _meeting(
    finder: Finder, entries: list[Entry], condition: Trait | CellTest
) -> dict[Entry, Finding | None]:
    """Whether each of some elements meets a condition. Empty if that makes no sense of them."""
    if isinstance(condition, Trait):
        return {entry: states.check(entry, condition) for entry in entries}
    test, value, screen = condition.test, condition.value, finder.screen
    title = condition.column and finder.one(condition.column, lambda e: Sort.HEADER in e.sorts)
    if not all(entry.is_data for entry in entries) or (
        not title and (condition.column or test is not Test.IS)
    ):
        return {}

    holders = set() if title else {row.parent or row for row in entries}
    headers = {holder: columns.header_called(holder, value.text) for holder in holders}

    def passes(row: Entry, value: Value) -> Finding | None:
        if (header := headers.get(row.parent or row)) and (flag := states.flag_of(row, header)):
            return flag
        cells = [c for c in row.children or [row] if not title or c.header is title.entry]
        shown = [Shown(cell.node, columns.text_in(cell)) for cell in cells]
        titles = [title.entry.node.name] if title else []
        found = [compare_under(titles, each, test, value, screen.decimal_mark) for each in shown]
        best = next((finding for finding in found if finding.truth), next(iter(found), None))
        near = (each for each in shown if test is Test.IS and _is_nearly(each, value))
        if best and not best.truth and (cell := next(near, None)):
            return doubted(f"{mention(cell.node)} may or may not count as {quoted(value.text)}")
        if best and best.truth is None and quantities.amounts(value.text) and title:
            return best
        return best and best._replace(truth=bool(best.truth) if test is Test.IS else best.truth)

    findings = {row: passes(row, value) for row in entries if not row.is_total}
    if title and not any(f and f.truth for f in findings.values()):
        if _is_for_another_column(entries, title.entry, value):
            return {}
    # A word that no row has may be a description, as in "no order is late".
    is_known = value.writing is not Writing.WORDS and (
        title or value.writing is Writing.QUOTED or value.text[:1].isupper()
    )
    return findings if is_known or any(f and f.truth for f in findings.values()) else {}


def _is_for_another_column(rows: list[Entry], header: Entry, value: Value) -> bool:
    """Whether "no pet is Cancelled" or "no pet is over $50" is not about the column Pet."""
    cells = [cell for row in rows for cell in row.children]
    if quantities.is_a_figure(value.text):
        own = [columns.text_in(cell) for cell in cells if cell.header is header]
        return any(own) and not any(map(quantities.is_a_figure, own))
    others = [cell for cell in cells if cell.header is not header]
    texts = [*map(columns.text_in, others), *(c.header.node.name for c in others if c.header)]
    return any(has_words(text.lower(), value.text.lower()) for text in set(texts))


def _is_nearly(cell: Shown, value: Value) -> bool:
    """Whether a cell has a value among other words, as "Dr. Okafor" has, or spelt otherwise."""
    if value.writing is Writing.QUOTED or quantities.is_a_figure(value.text):
        return False
    found = occurrence(cell.node, cell.text, value)
    is_respelt = len(value.text) >= _RESPELT_FROM and value.text.isalpha()
    is_respelt = is_respelt and OSA.distance(cell.text.casefold(), value.text.casefold()) == 1
    return bool(found and found.truth is not False) or is_respelt


def _members(finder: Finder, claim: Count, scope: Entry | None) -> list[Match]:
    matches = [m for m in matches_in(finder, claim.target, scope) if _is_of_its_kind(m)]
    matches = [m for m in leaders(matches) if not (m.is_barred or (scope and m.entry.holds(scope)))]
    if not matches or (Lenience.PART in matches[0].lenience and not claim.condition):
        return []
    is_windows = all(match.entry.node.role in WINDOWS for match in matches)
    matches = of_the_main_list(matches if scope or is_windows else in_front(matches))
    return [match for match in matches if not match.entry.is_filler]


def _is_of_its_kind(match: Match) -> bool:
    return match.is_selector or bool(match.noun and fit(match.entry, match.noun) == 1)


def _list_of(row: Entry) -> Entry | None:
    return next((holder for holder in row.lineage() if holder.node.role not in ROWS), None)


def _total(claim: Count, members: list[Match], seen: int, scope: Entry | None) -> tuple[int, str]:
    """How many there are, and why there may be more."""
    first = members[0].entry
    if first.node.role in WINDOWS:
        return seen, why_popups_unknown(list(first.lineage())[-1].node)
    holder: Node = (
        (_list_of(first) or first).node if first.is_data else (scope or first.window).node
    )
    rows = None if holder.states & {State.SHEET, State.ROUGH_COUNT} else holder.rows
    if rows and not claim.condition and not members[0].label and seen == rows.stop - rows.start:
        return rows.total, ""
    is_listed = first.is_data or first.node.role is Role.MENU_ITEM
    if not is_listed and any(part.states & {State.SEEN, State.READ} for part in holder.walk()):
        return seen, "pixels do not show what kind each thing is"
    return seen, why_cut(holder)


def _why_paged(finder: Finder, claim: Count, member: Match) -> str:
    """Why there may be more orders, say, than the list has rows. "The table" means those rows."""
    is_by_column = member.label and member.label.source is Source.COLUMN and not claim.scope
    lists = parts_of(claim.scope) if isinstance(claim.scope, AnyTarget) else ()
    if not (is_by_column or any(isinstance(part, Listing) for part in lists)):
        return ""
    for node in (e.node for e in finder.screen.entries if not e.row):
        if (page := _PAGE.search(node.name[:LONGEST_TEXT])) and (
            page[1] != "1" or page[2] != page[3]
        ):
            return f"{mention(node)} tells of more"
    return ""


def _may_count_otherwise(
    finder: Finder, claim: Count, members: list[Match], scope: Entry | None
) -> bool:
    """Whether a person could fairly come to the claim's number by counting other elements."""
    noun, entries = members[0].noun, [match.entry for match in members]
    if entries[-1].is_total:
        return claim.number in {len(entries), len(entries) - 1}
    if not noun or members[0].label:
        return False
    if noun.word == "file":
        dotted = ["." in entry.node.text for entry in entries]
        return len(set(dotted)) > 1 and claim.number in {len(dotted), sum(dotted)}
    inside = region(finder.screen, scope).entries
    kin = [e for e in inside if fit(e, noun) and e.layer == entries[0].layer]
    return noun.word in _ELASTIC and len(entries) < claim.number <= len(kin)


def _sign(total: int, number: int) -> int:
    return (total > number) - (total < number)
