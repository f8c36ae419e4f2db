"""What a screen says to one reading of a claim, and the one rule for choosing among readings."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from deskhand.judge.local.evaluation import scores
from deskhand.judge.local.evaluation.matches import Lenience, Match, in_front, leaders
from deskhand.judge.queries import Claim
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_MOST_SUBJECTS = 60
_MOST_NAMED = 5
_COMMANDS = {Role.BUTTON, Role.LINK, Role.MENU_ITEM}


class Finding(NamedTuple):
    truth: bool | None
    reason: str
    subjects: tuple[Node, ...] = ()
    """The elements that it is about."""
    fit: float = scores.FOUND
    """How well the reading makes sense of the screen."""
    is_narrow: bool = False
    """Whether it is false only by a hair, as by letter case. Its opposite is then unsure."""
    shown: tuple[Node, ...] = ()
    """The elements that it takes a person to be able to see."""
    is_unproven: bool = False
    """Whether it is unsure only because the screen cannot prove it, whoever reads the words."""
    is_by_absence: bool = False
    query: Claim | None = None
    """The reading that gave it."""

    def negated(self, is_negated: bool = True) -> "Finding":
        if self.truth is None or not is_negated:
            return self
        if self.is_narrow:
            return self._replace(truth=None, is_unproven=True)
        return self._replace(truth=not self.truth)

    def times(self, score: float) -> "Finding":
        return self._replace(fit=self.fit * score)


def unproven(reason: str, *subjects: Node) -> Finding:
    return Finding(None, reason, subjects, scores.DOUBTED, is_unproven=True)


def doubted(reason: str, *subjects: Node) -> Finding:
    return Finding(None, reason, subjects, scores.DOUBTED)


def absent(reason: str, *subjects: Node, is_narrow: bool = False) -> Finding:
    return Finding(False, reason, subjects, scores.ABSENT, is_narrow, is_by_absence=True)


def combined(findings: Iterable[Finding | None]) -> Finding | None:
    """The finding that fits best, if all that fit about as well give the same answer."""
    known = sorted(filter(None, findings), key=lambda finding: -finding.fit)
    if not known:
        return None
    best = [finding for finding in known if finding.fit > known[0].fit - scores.MARGIN]
    if doubt := next((finding for finding in best if finding.truth is None), None):
        return doubt._replace(fit=best[0].fit)
    if other := next((finding for finding in best if finding.truth != best[0].truth), None):
        reason = f"the words can be taken in two ways: {best[0].reason}; {other.reason}"
        return Finding(None, reason, best[0].subjects + other.subjects, best[0].fit)
    return best[0]._replace(
        is_narrow=any(finding.is_narrow for finding in best),
        is_by_absence=any(finding.is_by_absence for finding in best),
    )


def of_the_subject(
    matches: list[Match], judge: Callable[[Match], Finding | None]
) -> Finding | None:
    """What the best of some matches say, among those that are of a kind to say anything."""
    usable = [match for match in matches[:_MOST_SUBJECTS] if match.score >= scores.WEAK]
    floor = usable[0].score - scores.SUBJECT_MARGIN if usable else 0
    findings = {m.entry: f for m in usable if m.score >= floor and (f := judge(m))}
    best = in_front(leaders([match for match in usable if match.entry in findings]))
    if not best or all(match.is_barred for match in best):
        return None
    is_uncounted = (
        len(usable) == _MOST_SUBJECTS and usable[-1].score > best[0].score - scores.MARGIN
    )
    if len(best) > 1 and (is_uncounted or any(m.lenience or m.is_selector for m in best)):
        names = ", ".join(mention(match.entry.node) for match in best[:_MOST_NAMED])
        doubt = doubted(f"{len(best)} elements fit equally well: {names}")
        fit = max(findings[match.entry].fit for match in best)
        return doubt._replace(fit=min(fit, doubt.fit), is_unproven=best[0].is_selector).times(
            best[0].score
        )
    fit = max(findings[match.entry].fit for match in best)
    found = combined(findings[match.entry]._replace(fit=fit) for match in best)
    if found and _may_be_another_command(best[0], found):
        node = best[0].entry.node
        found = doubted(
            f"{mention(node)} is only like what the claim names; give its whole name", node
        )
    return found and found.times(best[0].score)


def _may_be_another_command(match: Match, found: Finding) -> bool:
    """Whether a name fits a command only loosely: Approve, to Approved or Approve all."""
    is_loose = match.is_literal and match.lenience & (Lenience.OTHER_WORDS | Lenience.PART)
    # The button "Enable sync" is there while sync is off.
    is_object = not match.noun and Lenience.PART in match.lenience
    # What the rest of its label reads may be the very thing that is claimed.
    return bool(is_loose or is_object) and match.entry.node.role in _COMMANDS and not found.shown
