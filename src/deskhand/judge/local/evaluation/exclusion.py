"""Answers whether what holds of some elements holds of them only."""

from deskhand.judge.local.evaluation import columns, states
from deskhand.judge.local.evaluation.cuts import why_cut
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, unproven
from deskhand.judge.local.evaluation.matches import leaders
from deskhand.judge.queries import And, Exists, HasState, HasValue, IsChosen, Only, Test
from deskhand.tree.text import mention


def of_no_others(finder: Finder, found: Finding) -> Finding:
    """The finding on "only …", given the one on the same words without it."""
    if not (found.truth and found.query):
        return found
    parts = found.query.claims if isinstance(found.query, And) else (found.query,)
    keys = {node.key for node in found.subjects}
    named = [entry for entry in finder.screen.entries if entry.node.key in keys]
    found = found._replace(query=Only(found.query), is_by_absence=True)
    if all(isinstance(part, IsChosen) or _is_whole_value(part) for part in parts) and named:
        if not any(entry.row for entry in named):
            return found
    elif named and all(isinstance(part, Exists | HasValue) for part in parts):
        targets = (part.target for part in parts if isinstance(part, Exists))
        named += [match.entry for target in targets for match in leaders(finder.find(target))]
        if named[0].row:
            texts = {(entry.node.text, entry.header) for entry in named if entry.header}
            named += [e for e in finder.screen.entries if (e.node.text, e.header) in texts]
            holder = columns.table_of(named[0].row)
            rows = (e for e in finder.screen.inside(holder) if e.is_data)
            rows = (row for row in rows if not (row.is_total or row.is_filler))
            meant = {entry.row for entry in named}
            return _unless(found, holder, [row for row in rows if row not in meant])
    elif named and isinstance(first := parts[0], HasState):
        holder = columns.table_of(named[0]) if named[0].row else named[0].window
        peers = (e for e in finder.screen.inside(holder) if e.node.role is named[0].node.role)
        checks = ((e, states.check(e, first.trait)) for e in peers if e not in named)
        others = [e for e, f in checks if f and f.truth and f.subjects[0].key not in keys]
        if not others or named[0].row or any(e.parent is named[0].parent for e in others):
            return _unless(found, holder, others)
    return found._replace(truth=None, reason=f"{found.reason}, but others may be too")


def _is_whole_value(part: object) -> bool:
    return isinstance(part, HasValue) and part.test in {Test.IS, Test.EXACTLY}


def _unless(found: Finding, holder: Entry, others: list[Entry]) -> Finding:
    if others:
        other = mention(others[0].node._replace(name=others[0].node.text))
        return found._replace(truth=False, reason=f"{found.reason}, and so is {other}")
    why = why_cut(holder.node)
    return unproven(f"no other is in view, but {why}")._replace(fit=found.fit) if why else found
