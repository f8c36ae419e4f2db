"""Answers a claim from a screen, with one function for each type of claim."""

from dataclasses import fields, replace
from typing import Any, assert_never

from deskhand.judge import queries
from deskhand.judge.base import NO, UNSURE, YES, Verdict
from deskhand.judge.local.evaluation import (
    counting,
    exclusion,
    inferences,
    positions,
    presence,
    scores,
    values,
    viewport,
)
from deskhand.judge.local.evaluation.finder import Finder, plain_readings
from deskhand.judge.local.evaluation.findings import Finding, combined
from deskhand.judge.local.evaluation.matches import leaders
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.queries import And, AnyTarget, Claim, Not, Target
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_MOST_READINGS = 4
_SIDEBAR = queries.Named(noun="sidebar")


def verdict(screen: Screen, claim: Claim) -> Verdict:
    if screen.root.node.role is Role.APPLICATION and not screen.root.children:
        return Verdict(UNSURE, "the app shows no window", is_final=True)
    finder = Finder(screen, strict=True)
    found = evaluate(claim, finder)
    if not found:
        reason = "the claim's words were not matched to anything on the screen"
        return Verdict(UNSURE, reason, is_final=queries.has_selector(claim))
    return Verdict(
        {True: YES, None: UNSURE, False: NO}[found.truth],
        found.reason,
        found.subjects,
        found.shown,
        rests_on_absence=found.is_by_absence,
        is_final=found.is_unproven,
        query=_narrowed(found.query, finder) if found.truth and found.query else None,
    )


def evaluate(claim: Claim, finder: Finder) -> Finding | None:
    """What the screen says to a claim. None where the claim makes no sense of it."""
    match claim:
        case queries.AnyClaim():
            return combined(evaluate(reading, finder) for reading in claim.readings)
        case queries.UnlikelyClaim():
            found = evaluate(claim.claim, finder)
            return found and found.times(scores.UNLIKELY_CLAIM)
        case queries.Not():
            found = evaluate(claim.claim, finder)
            return found and found.negated()._replace(query=found.query and Not(found.query))
        case queries.And():
            return _all_of([evaluate(part, finder) for part in claim.claims])
        case queries.Only():
            found = evaluate(claim.claim, finder)
            return found and exclusion.of_no_others(finder, found)
        case queries.InView():
            found = evaluate(claim.claim, viewport.finder_for(claim, finder))
            return found and viewport.of_the_view(found, finder.screen)
    found = _simple(claim, finder)
    if found and found.truth is False and (aside := _of_the_sidebar(claim, finder)):
        reason = f"{found.reason}, but the list at the side may be meant, where {aside.reason}"
        found = found._replace(truth=None, reason=reason)
    if found and found.truth is False and (loose := _in_a_list_of_boxes(claim, finder)):
        reason = f"{found.reason}, but {mention(loose)} may be in a list made of boxes"
        found = found._replace(truth=None, reason=reason)
    return found and found._replace(query=claim)


def _simple(claim: queries.SimpleClaim, finder: Finder) -> Finding | None:
    match claim:
        case queries.Exists():
            return presence.exists(finder, claim)
        case queries.ShowsText():
            return presence.shows_text(finder, claim)
        case queries.HasState():
            return presence.has_state(finder, claim)
        case queries.HasValue():
            return values.has_value(finder, claim)
        case queries.HasTitle():
            return values.has_title(finder, claim)
        case queries.IsChosen():
            return values.is_chosen(finder, claim)
        case queries.Compares():
            return values.compares(finder, claim)
        case queries.Sorted():
            return values.is_sorted(finder, claim)
        case queries.Count():
            return counting.count(finder, claim)
        case queries.StatedCount():
            return counting.stated_count(finder, claim)
        case queries.Position():
            return positions.position(finder, claim)
        case queries.Same():
            return positions.same(finder, claim)
        case queries.SettingOn():
            return inferences.setting_on(finder, claim)
        case queries.Possible():
            return inferences.possible(finder, claim)
        case queries.Reported():
            return inferences.reported(finder, claim)
    assert_never(claim)


def _of_the_sidebar(claim: queries.SimpleClaim, finder: Finder) -> Finding | None:
    """The finding that a list at the side has what a claim seeks in "the list", if it has."""
    other: queries.SimpleClaim
    match claim:
        case queries.Exists(scope=place) | queries.Count(scope=place) if place:
            other = replace(claim, scope=_SIDEBAR)
        case queries.HasValue(target=place):
            other = replace(claim, target=_SIDEBAR)
        case _:
            return None
    found = _simple(other, finder) if _is_just_the_list(place) else None
    return found if found and found.truth else None


def _in_a_list_of_boxes(claim: queries.SimpleClaim, finder: Finder) -> Node | None:
    """The element of a page, in no list, that is just what a claim seeks in "the list"."""
    match claim:
        case queries.Exists(scope=place, target=sought) if place:
            words = queries.wordings_of(sought)
        case queries.HasValue(target=place, value=value):
            words = [value.text]
        case _:
            return None
    if not _is_just_the_list(place):
        return None
    alike = (entry for entry in finder.screen.entries if entry.node.name in words)
    return next((entry.node for entry in alike if entry.is_in_page and not entry.row), None)


def _is_just_the_list(place: queries.Target) -> bool:
    return any(named.noun == "list" and not named.name for named in plain_readings(place))


def _all_of(findings: list[Finding | None]) -> Finding | None:
    known = [finding for finding in findings if finding]
    if not known:
        return None
    fit = sum(finding.fit for finding in known) / len(findings)
    whole = Finding(
        True,
        "; ".join(finding.reason for finding in known),
        tuple(node for finding in known for node in finding.subjects),
        fit,
        shown=tuple(node for finding in known for node in finding.shown),
        is_by_absence=any(finding.is_by_absence for finding in known),
        query=And(tuple(finding.query for finding in known if finding.query)),
    )
    # A part that is not understood may be no part at all, and its neighbour half of a name.
    if len(known) < len(findings):
        return whole._replace(truth=None, reason="a part of the claim was not understood")
    for truth in (False, None):
        if failed := next((finding for finding in known if finding.truth is truth), None):
            return failed._replace(fit=fit, query=whole.query)
    return whole


def _narrowed(claim: Claim, finder: Finder) -> Claim:
    """The claim with each target cut down to the readings that found something."""
    if isinstance(claim, Not | queries.Only):
        return replace(claim, claim=_narrowed(claim.claim, finder))
    if isinstance(claim, queries.InView):
        return replace(claim, claim=_narrowed(claim.claim, viewport.finder_for(claim, finder)))
    if isinstance(claim, And):
        return And(tuple(_narrowed(part, finder) for part in claim.claims))
    parts = {field.name: getattr(claim, field.name) for field in fields(claim)}
    changes: dict[str, Any] = {
        name: _readings_that_fit(part, finder)
        for name, part in parts.items()
        if isinstance(part, Target)
    }
    return replace(claim, **changes)


def _readings_that_fit(target: Target, finder: Finder) -> Target:
    matches = finder.find(target)
    found = [m.query for m in leaders(matches) + finder.containers(target) if m.query]
    selectors = [
        part for part in getattr(target, "readings", [target]) if isinstance(part, queries.Selector)
    ]
    plain = sorted(plain_readings(target), key=lambda named: not named.noun)[:1]
    readings = tuple(dict.fromkeys(found or selectors or plain))[:_MOST_READINGS]
    return readings[0] if len(readings) == 1 else AnyTarget(readings)
