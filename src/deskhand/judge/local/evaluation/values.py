"""Answers claims about what an element shows or holds."""

from deskhand.judge.local.evaluation import columns, layout, quantities, records, scores, states
from deskhand.judge.local.evaluation.comparing import ORDERS, Shown, compare, compare_under
from deskhand.judge.local.evaluation.cuts import why_cut
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import (
    Finding,
    combined,
    doubted,
    of_the_subject,
    unproven,
)
from deskhand.judge.local.evaluation.matches import Lenience, Match, in_front, leaders
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.searching import region, search
from deskhand.judge.local.evaluation.texts import bare_name, has_words, text_of
from deskhand.judge.local.nouns import MESSAGES, Sort
from deskhand.judge.queries import (
    Compares,
    HasTitle,
    HasValue,
    IsChosen,
    Listing,
    Named,
    Sorted,
    Target,
    Test,
    Trait,
    Value,
)
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, PRESSABLE, ROWS, TOGGLES, WINDOWS, Role
from deskhand.tree.shapes import is_document
from deskhand.tree.text import mention, quoted

_LOOSE = {Test.CONTAINS, Test.SHOWS}
_TEXTS = {Role.STATIC_TEXT, Role.HEADING}
_PROSE = _TEXTS | {Role.STATUS, Role.ALERT, Role.TOOLTIP}
_CHOICES = {Role.RADIO_BUTTON, Role.TAB}
_OUTPUTS = {"result", "answer", "output"}
_TITLED = WINDOWS | {Role.WEB_AREA}


def has_value(finder: Finder, claim: HasValue) -> Finding | None:
    screen, matches = finder.screen, finder.find(claim.target)
    if not leaders(matches):
        matches = finder.only_one_of_its_kind(claim.target)

    def judge(match: Match) -> Finding | None:
        return _judged(screen, match, claim.test, claim.value)

    matches = sorted(map(_as_a_value, matches), key=lambda match: -match.score)
    # Of several headings, messages or lists, the one that says it is the one that is meant.
    peers = in_front(leaders(matches))
    if len(peers) > 1 and all(not m.label and _is_one_of_many(m) for m in peers):
        findings = [found.times(match.score) for match in peers if (found := judge(match))]
        return next((found for found in findings if found.truth), None) or combined(findings)
    return of_the_subject(matches, judge)


def has_title(finder: Finder, claim: HasTitle) -> Finding | None:
    screen = finder.screen

    def judge(entry: Entry) -> Finding:
        node = entry.node
        # The app's own part of a longer title also counts as the title.
        titles = [node.title or node.name]
        if node.title and node.name in node.title:
            titles.append(node.name)
        shown = (Shown(node, bare_name(title), is_one_value=False) for title in titles)
        found = [compare(each, claim.test, claim.value, screen.decimal_mark) for each in shown]
        return next((each for each in found if each.truth), found[0])._replace(shown=())

    if claim.target:
        able = _TITLED | PRESSABLE | {Role.GROUP}
        return of_the_subject(
            finder.find(claim.target), lambda m: judge(m.entry) if m.entry.sorts & able else None
        )
    windows = [e for e in (screen.root, *screen.root.children) if e.node.role in WINDOWS]
    mains = [e for e in windows if Sort.SECONDARY_WINDOW not in e.sorts] or windows
    return combined(judge(entry)._replace(fit=scores.FOUND) for entry in mains if entry.node.name)


def is_chosen(finder: Finder, claim: IsChosen) -> Finding | None:
    findings = []
    for entry in finder.screen.having(frozenset({*_CHOICES, Role.COMBO_BOX})):
        node = entry.node
        is_box = node.role is Role.COMBO_BOX
        shown = Shown(node, (node.value or "") if is_box else node.name)
        found = compare(shown, Test.IS, claim.value, finder.screen.decimal_mark)
        if found.truth:
            findings.append(found if is_box else states.check(entry, Trait.SELECTED))
    finding = combined(findings)
    return finding and finding.times(scores.LABEL[Source.CHOICE])


def compares(finder: Finder, claim: Compares) -> Finding | None:
    screen = finder.screen
    first, second = (_only_value(finder, target) for target in (claim.target, claim.other))
    if not (first and second) or first[1].node is second[1].node:
        return None
    (score, one), (other_score, other) = first, second
    nodes = one.node, other.node
    reason = " and ".join(f"{mention(s.node)} shows {quoted(s.text)}" for s in (one, other))
    steps = {way[0] for way in columns.ways_to_order([other.text, one.text], screen.decimal_mark)}
    truths = {step in ORDERS[claim.test] for step in steps}
    if not steps and claim.test is Test.IS:
        truths = {one.text == other.text}
    is_known = len(truths) == 1 and not any(State.SECRET in node.states for node in nodes)
    found = Finding(truths.pop(), reason, nodes) if is_known else doubted(reason, *nodes)
    return found.times(min(score, other_score))


def is_sorted(finder: Finder, claim: Sorted) -> Finding | None:
    matches = finder.find(claim.target)
    matches = matches if leaders(matches) else finder.only_one_of_its_kind(claim.target)
    # "The rows are sorted" is about their list.
    if lists := {m.entry.parent for m in leaders(matches) if m.entry.is_data and not m.label}:
        matches = [matches[0]._replace(entry=holder) for holder in lists if holder]
    return of_the_subject(matches, lambda m: _sorted(finder.screen, m.entry, claim.is_ascending))


def shown_by(screen: Screen, match: Match) -> Shown | None:
    """The one text that is the element's value, as the target has called the element."""
    entry, node, label = match.entry, match.entry.node, match.label
    source = label.source if label else None
    if label and label.value is not None:
        return None if layout.runs_into_a_figure(entry, screen) else Shown(node, label.value)
    if is_document(node):
        return Shown(node, "\n".join(part.value or "" for part in node.children), False)
    if node.role in FIELDS or node.value is not None:
        return Shown(node, node.value or "", node.role is not Role.TEXT_AREA)
    if Sort.HEADER in entry.sorts:
        return Shown(node, node.name) if match.is_placed or match.is_selector else None
    is_described = not label or match.is_placed or source in {Source.TOOLTIP, Source.COLUMN}
    if node.role is Role.TABLE_CELL or (node.role in ROWS and not entry.children):
        return Shown(node, columns.text_in(entry)) if is_described else _other_cell(entry)
    if node.role in _TEXTS and not is_described and Lenience.PART not in match.lenience:
        beside = layout.value_beside(entry, screen)
        is_captioned = beside and any(
            other.value and other.source is Source.CAPTION for other in beside.labels
        )
        return Shown(beside.node, beside.node.name) if beside and not is_captioned else None
    if node.role in _PROSE or (match.is_selector and node.role is Role.GROUP):
        texts = [inner.name for inner in node.walk() if inner.role in _PROSE and inner.name]
        return Shown(node, "\n".join(dict.fromkeys(texts)), is_one_value=False)
    if chosen := _chosen_in(screen, entry):
        return Shown(chosen, chosen.text)
    is_part = Lenience.PART in match.lenience and not match.lenience & Lenience.OTHER_ROLE
    is_read = node.role in PRESSABLE - TOGGLES and (
        match.is_placed or bool(match.noun and (is_described or is_part))
    )
    is_read = is_read or (node.role in TOGGLES and match.is_placed)
    return Shown(node, bare_name(node.name), False) if is_read or match.is_selector else None


def _as_a_value(match: Match) -> Match:
    """The match, less likely if the element has no value and no contents."""
    entry = match.entry
    has_own = entry.node.value is not None or entry.header or entry.children or entry.sorts & FIELDS
    is_stated = match.label and match.label.value
    return match if has_own or is_stated else match.times(scores.NO_VALUE_OF_ITS_OWN)


def _judged(screen: Screen, match: Match, test: Test, value: Value) -> Finding | None:
    entry, node, mark = match.entry, match.entry.node, screen.decimal_mark
    if match.label and match.label.source is Source.VALUE and not match.is_placed:
        return None
    is_vague = not match.noun and Lenience.PART in match.lenience
    if is_vague and node.role in _TEXTS | WINDOWS and not match.is_literal:
        return None  # "The note" is not the title "Home - Notes".
    if entry.is_data and not (match.label or match.is_placed or match.is_selector):
        if isinstance(match.query, Named | Listing):
            return None  # "The folder" is not some row or other.
    is_title = node.role in _TEXTS and match.noun and Role.GROUP in match.noun.means
    is_holder = is_title or (entry.children and node.role not in FIELDS | {Role.TABLE_CELL})
    is_holder = is_holder or node.role in COLLECTIONS | {Role.TAB} or Sort.HEADER in entry.sorts
    shown = shown_by(screen, match)
    is_record = entry.row and entry.row.is_data and entry.node.role not in PRESSABLE - {Role.LINK}
    is_by_title = match.label and match.label.source is Source.COLUMN
    if entry.row and is_record and test is Test.IS and not is_by_title:
        header = columns.header_called(entry.row.parent or entry.row, value.text)
        if header and (flag := states.flag_of(entry.row, header)):
            return flag
    if is_record and (not shown or (entry.is_data and entry.children)):
        return _in_row(screen, match, test, value)
    if test in _LOOSE and is_holder and not (match.label and match.label.value):
        if node.role is Role.TAB and State.SELECTED not in node.states:
            named = compare(Shown(node, node.name, False), test, value, mark)
            return named if named.truth else unproven(f"{mention(node)} is not the open one", node)
        inner = search(region(screen, entry), value, mark)
        # "The extras" may be those that are ticked, where "the Extras group" is all its boxes.
        kinds = {Role.RADIO_BUTTON} if test is Test.SHOWS else set()
        kinds |= set() if match.noun or node.role in WINDOWS else TOGGLES
        options = (part for part in inner.subjects if part.role in kinds)
        if any(State.CHECKED not in part.states for part in options):
            return doubted(f"{inner.reason}, but is not chosen", node)._replace(fit=inner.fit)
        return inner
    titles = [entry.header.node.name] if entry.header else []
    titles += [match.label.raw] if match.label else []
    if node.role in FIELDS:
        # Its unit may stand after it.
        following = [e.node for e in screen.entries[entry.stop : entry.stop + 1]]
        titles += [
            node.name,
            *(n.name for n in following if n.role in _TEXTS and " " not in n.name),
        ]
    found = shown and compare_under(titles, shown, test, value, mark)
    is_guessed = Sort.MAIN_TEXT in entry.sorts and match.noun and match.noun.word in _OUTPUTS
    if found and found.truth is False and is_guessed and not match.label:
        texts = (e.node.description or e.node.name for e in screen.entries if e is not entry)
        if any(len(value.text) > 1 and has_words(text, value.text) for text in texts):
            return doubted(f"{found.reason}, and something else has {quoted(value.text)}", node)
    if found and not found.truth and match.label and match.label.value:
        # In "VAT 19%", with an amount beside it, the figure may be a part of the caption.
        beside = layout.value_beside(entry, screen)
        if beside and compare(Shown(beside.node, beside.node.name), test, value, mark).truth:
            return doubted(f"{found.reason}, and {mention(beside.node)} is beside it", node)
    for other in _fields_under_the_same_label(entry) if found and found.truth is False else ():
        if compare(Shown(other, other.value or ""), test, value, mark).truth:
            return doubted(f"{mention(other)}, beside {mention(node)}, may be meant", node)
    if node.role in _PROSE and not (found and found.truth):
        # The value may be written with its caption, or be one line of several.
        parts = [n for n in node.walk() if n.role in _PROSE and n.name]
        own = [compare(Shown(n, n.name, False), test, value, mark) for n in parts]
        has_caption = match.label and set(match.label.text.words) <= set(text_of(value.text).words)
        if has_caption or not match.label or (match.noun and not found):
            return next((part for part in own if part.truth), None) or found or combined(own)
    if found and entry.header and found.fit == scores.NOT_UNDERSTOOD:
        # A plain word is a value if the column has it.
        column = region(screen, entry.header)
        return (
            found._replace(truth=False, fit=scores.DIFFERS)
            if search(column, value, mark).truth
            else found
        )
    if (
        found
        and found.truth is False
        and entry.header
        and _is_in_another_cell(screen, entry, value)
    ):
        return doubted(
            f"{found.reason}, and another cell of its row has {quoted(value.text)}", node
        )
    return found


def _in_row(screen: Screen, match: Match, test: Test, value: Value) -> Finding | None:
    """What a row says, where no column is named: "notes.txt is 30 bytes"."""
    row = match.entry.row
    if not row or test not in _LOOSE | {Test.IS}:
        return None
    where, mark = region(screen, row), screen.decimal_mark
    where = where._replace(entries=screen.inside(row), is_records=test is Test.IS)
    found = search(where, value, mark)
    if found.truth and records.may_be_any_figure(match, value.text):
        return doubted(f"{found.reason}, but the claim names no column", *found.subjects)
    if found.truth is not False or test is not Test.IS or not match.label or match.is_placed:
        return found
    table = region(screen, columns.table_of(row))
    is_a_value = quantities.is_a_figure(value.text) or search(table, value, mark).truth
    return found if is_a_value else found._replace(truth=None, fit=scores.NOT_UNDERSTOOD)


def _is_in_another_cell(screen: Screen, cell: Entry, value: Value) -> bool:
    """Whether a word that is held against a code or a number is in another cell of its row."""
    if (
        not cell.row
        or quantities.is_a_figure(value.text)
        or not any(map(str.isdigit, cell.node.text))
    ):
        return False
    where = region(screen, cell.row)._replace(entries=screen.inside(cell.row), is_records=True)
    return bool(search(where, value, screen.decimal_mark).truth)


def _fields_under_the_same_label(entry: Entry) -> list[Node]:
    """The unnamed fields that go on from one: on its line, as an amount follows its currency.

    In pixels they may go on below it too, since a column of cards looks like one of fields.
    """
    box, siblings = entry.node.bounds, entry.parent.children if entry.parent else []
    if not (box and entry.node.role in FIELDS):
        return []
    later = [(e.node, e.node.bounds) for e in siblings if e.index > entry.index and e.node.bounds]
    near = [node for node, other in later[:1] if other.level_with(box)]
    near += (node for node, other in later if State.SEEN in node.states and other.x == box.x)
    return [node for node in near if node.role in FIELDS and not node.name]


def _is_one_of_many(match: Match) -> bool:
    is_kind = match.entry.sorts & (MESSAGES | _TEXTS | COLLECTIONS)
    return bool(is_kind) and not match.is_selector


def _other_cell(cell: Entry) -> Shown | None:
    """The value in a row of a caption and one value, such as a table's total."""
    row = cell.parent
    others = [c for c in row.children if c is not cell and columns.text_in(c)] if row else []
    if not row or len(others) != 1 or row.node.role is not Role.TABLE_ROW:
        return None
    return Shown(others[0].node, columns.text_in(others[0]))


def _chosen_in(screen: Screen, entry: Entry) -> Node | None:
    """The one radio button, tab or item that is chosen in a group or a list."""
    if entry.node.role not in _TEXTS | {Role.GROUP, Role.TAB_GROUP, Role.LIST}:
        return None
    roles = {Role.LIST_ITEM} if entry.node.role is Role.LIST else _CHOICES
    options = [e.node for e in region(screen, entry).entries if e.node.role in roles]
    chosen = [node for node in options if node.states & {State.CHECKED, State.SELECTED}]
    return chosen[0] if len(chosen) == 1 else None


def _only_value(finder: Finder, target: Target) -> tuple[float, Shown] | None:
    matches = finder.find(target)
    shown = {m.entry: s for m in matches[:20] if (s := shown_by(finder.screen, m))}
    best = in_front(leaders([match for match in matches if match.entry in shown]))
    is_clear = len(best) == 1 and best[0].score >= matches[0].score - scores.SUBJECT_MARGIN
    return (best[0].score, shown[best[0].entry]) if is_clear and not best[0].is_barred else None


def _sorted(screen: Screen, entry: Entry, is_ascending: bool | None) -> Finding | None:
    if Sort.HEADER in entry.sorts:
        cells = columns.cells_under(screen, entry)
    elif entry.node.role in COLLECTIONS and not any(
        Sort.HEADER_ROW in c.sorts for c in entry.children
    ):
        cells = [child for child in entry.children if child.is_data]
    else:
        return None
    node, texts = entry.node, [columns.text_in(cell) for cell in cells]
    reason = f"{mention(node)} has {quoted(', '.join(texts), 200)}"
    as_values = columns.ways_to_order(texts, screen.decimal_mark)
    is_mixed = not as_values and any(map(quantities.is_a_figure, texts))
    ways = as_values or ([] if is_mixed else columns.ways_to_alphabetise(texts))
    wrong = {True: [-1], False: [1], None: [-1, 1]}[is_ascending]
    truths = {any(step not in way for step in wrong) for way in ways}
    if len(texts) < 2 or not truths or (as_values and len(truths) > 1):
        return doubted(reason, node)
    if True in truths and (why := why_cut(columns.table_of(entry).node)):
        return unproven(f"those in view are in order, but {why}", node)
    # A file manager lists the folders first.
    is_files = any(c.row and "." in c.row.node.text[-5:-1] and not as_values for c in cells)
    if True not in truths and is_files and not all("." in text for text in texts):
        return doubted(reason, node)
    return Finding(True in truths, reason, (node,))
