"""A judge for one step that goes by its lock: it replays, heals, and notes what to record."""

import dataclasses
import hashlib
import itertools
from collections.abc import Sequence

from deskhand.judge import facts
from deskhand.judge.base import (
    SURELY,
    Classification,
    Fact,
    Guess,
    Judge,
    JudgeInput,
    Kind,
    Passage,
    Pick,
    Property,
    Verdict,
)
from deskhand.judge.positional import goes_by_position, goes_by_state, still_answers
from deskhand.settings import Mode
from deskhand.specs.locators import Locators, locked_nodes
from deskhand.specs.lock_entries import (
    EvidenceEntry,
    Locator,
    PlainTargetEntry,
    RecordedFact,
    ScreenEntry,
    TargetEntry,
)
from deskhand.specs.lock_files import Entries, compact, entry_key
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.results import Status, StepResult
from deskhand.steps.step import Step
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.outline import describe
from deskhand.tree.roles import Role
from deskhand.tree.text import checked_word, mention, quoted, role_words

_UNSURE = 0.5
_TEXTUAL = {
    *(Property.VALUE, Property.DIFFERS, Property.CONTAINS, Property.LACKS),
    *(Property.ABSENT, Property.NAMED),
}
_AnyTargetEntry = TargetEntry | PlainTargetEntry


@dataclasses.dataclass(frozen=True)
class _Proposal:
    """The entry to record for a pick, if the step goes on to use that pick and passes."""

    entry: TargetEntry
    replayed: bool = False
    healing: str = ""


class LockedJudge:
    """Wraps a judge for one step, answering from the lock's entries where the mode allows.

    `step` has its placeholders intact, and `index` is its place in its own file. `spoken` is the
    step as the judge is asked about it.
    """

    def __init__(
        self,
        judge: Judge,
        mode: Mode,
        entries: Entries,
        step: Step,
        index: int,
        placeholders: Placeholders,
        spoken: Step,
    ) -> None:
        self.usage = judge.usage
        self._judge = judge
        self._mode = mode
        self._entries = entries
        self._placeholders = placeholders
        self._step = step
        self._index = index
        self._spoken = spoken
        self._proposals: dict[tuple[str, int], _Proposal] = {}
        self._evidence: dict[str, list[RecordedFact]] = {}
        self._screen = ""

    def conclude(self, result: StepResult, saved: Step | None = None) -> Entries:
        """Mark the result as replayed or healed, and return the entries for a step that passed.

        `saved` is the step as it will be written, if that has words where this one had ids.
        """
        used = [self._proposals.get((words, node.id)) for words, node in result.picks.items()]
        healings = [proposal.healing for proposal in used if proposal and proposal.healing]
        by_lock = [proposal.replayed for proposal in used if proposal]
        if self._spoken.claims:
            by_lock.append(self._mode is Mode.NO_JUDGE)
        result.healed, result.replayed = bool(healings), any(by_lock) and not healings
        if healings or result.replayed:
            result.annotate(f"healed; {'; '.join(healings)}" if healings else "replayed")
        return (
            self._entries_for(result, saved or self._step) if result.status is Status.PASS else {}
        )

    def _entries_for(self, result: StepResult, step: Step) -> Entries:
        entries: Entries = {}
        for said, words in zip(_phrases(self._spoken), _phrases(step), strict=True):
            if not (node := result.picks.get(said)):
                continue
            if proposal := self._proposals.get((said, node.id)):
                entries[self._target_key(words)] = proposal.entry
            elif result.before and node.key in result.before.tree.by_key:
                entries[self._target_key(words)] = self._target_entry(
                    result.before.tree, node, words, 1
                )
        if step.claims:
            evidence = list(self._evidence.values())
            key = self._claims_key(step)
            if evidence and all(evidence):
                entries[key] = EvidenceEntry(tuple(itertools.chain(*evidence)))
            else:
                entries[key] = ScreenEntry(self._screen)
        return entries

    def _target_key(self, words: str) -> str:
        return entry_key(self._index, self._step.kind, f"target:{words}")

    def _claims_key(self, step: Step) -> str:
        claims = [step.claims, step.within] if step.within else step.claims
        return entry_key(self._index, step.kind, f"claims:{compact(claims)}")

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick:
        """The recorded element if it is there, and otherwise the judge's pick if that heals it."""
        locators = Locators(judged.tree, self._placeholders)
        entry = self._recorded_target(target)
        node = _located(locators, entry) if entry else None
        if entry and node and _still_fits(judged.tree, locators, target, kind, entry, node):
            is_marginal = isinstance(entry, TargetEntry) and entry.marginal
            if not is_marginal or self._mode is Mode.NO_JUDGE:
                return self._replay_target(judged.tree, target, entry, node)
            entry = None
        if self._mode is Mode.NO_JUDGE:
            why = "nothing is recorded for it"
            if entry:
                where = "may no longer fit those words" if node else "is not there"
                why = f"the recorded {_described(entry)} {where}"
            return Pick(None, 0, reason=f"{why}, and --mode no-judge asks nobody")
        pick = await self._judge.pick(judged, target, kind, goal)
        if not pick.node:
            return pick
        fresh = self._target_entry(judged.tree, pick.node, target, pick.confidence)
        if not entry or (node and node.key == pick.node.key):
            self._proposals[target, pick.node.id] = _Proposal(fresh)
            return pick
        recorded = f"the recorded {_described(entry)}"
        if reason := _why_not_healed(locators, entry, pick, target):
            return Pick(None, 0, pick.guesses, f"{recorded} is gone, and {reason}")
        healing = f"{recorded} is now {_described(fresh)}"
        self._proposals[target, pick.node.id] = _Proposal(fresh, healing=healing)
        # The recorded element may only be out of view, and an inexact pick makes the asker look.
        return dataclasses.replace(pick, exact=False)

    def _recorded_target(self, target: str) -> _AnyTargetEntry | None:
        if self._mode is Mode.JUDGE:
            return None
        written = _phrases(self._step)[_phrases(self._spoken).index(target)]
        entry = self._entries.get(self._target_key(written))
        return entry if isinstance(entry, _AnyTargetEntry) else None

    def _replay_target(self, tree: Tree, target: str, entry: _AnyTargetEntry, node: Node) -> Pick:
        if isinstance(entry, PlainTargetEntry):
            entry = self._target_entry(tree, node, target, 1)
        self._proposals[target, node.id] = _Proposal(entry, replayed=True)
        return Pick(node, 1, (Guess(node, 1),), "it is the recorded element", exact=True)

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        """Judge the claims afresh, or under no-judge check their evidence. Claims never heal."""
        if self._mode is Mode.NO_JUDGE:
            return [self._replay_claims(judged.tree)] * len(claims)
        verdicts = await self._judge.claims(judged, claims)
        locators = Locators(judged.tree, self._placeholders)
        self._screen = self._tree_hash(judged.tree)
        for claim, verdict in zip(claims, verdicts, strict=True):
            stable = (_stable(fact, judged.tree) for fact in verdict.facts)
            self._evidence[claim] = [
                self._recorded_fact(locators, fact) for fact in dict.fromkeys(stable)
            ]
        return verdicts

    async def read(self, judged: JudgeInput, question: str) -> Passage:
        return await self._judge.read(judged, question)

    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        return await self._judge.classify(judged, regions, intent)

    async def close(self) -> None:
        """Leave the wrapped judge open, since it serves the next step too."""

    def _target_entry(self, tree: Tree, node: Node, words: str, confidence: float) -> TargetEntry:
        locators = Locators(tree, self._placeholders)
        by_position = goes_by_position(words, locators.names(locators.identity(node)))
        peers = (n for n in tree.nodes if n.role is node.role and n.key != node.key)
        others = "" if by_position else " ".join(sorted(set(map(locators.short_hash, peers))))
        element = locators.describe(node, by_position=by_position)
        return TargetEntry(element, others, marginal=confidence < SURELY)

    def _recorded_fact(self, locators: Locators, fact: Fact) -> RecordedFact:
        value = self._placeholders.restore(fact.value) if fact.property in _TEXTUAL else fact.value
        other = locators.describe(fact.other) if fact.other else None
        subject = locators.describe(fact.subject)
        return RecordedFact(subject, fact.property, value, str(fact.role), other)

    def _replay_claims(self, tree: Tree) -> Verdict:
        entry = self._entries.get(self._claims_key(self._step))
        if not isinstance(entry, EvidenceEntry):
            if entry == ScreenEntry(self._tree_hash(tree)):
                return Verdict(1, "the screen is as it was recorded")
            return Verdict(
                _UNSURE, "no evidence is recorded for this screen; run once with a judge"
            )
        locators = Locators(tree, self._placeholders)
        verdicts = [self._check_fact(locators, tree, recorded) for recorded in entry.evidence]
        found = tuple(fact for verdict in verdicts for fact in verdict.facts)
        return dataclasses.replace(min(verdicts, key=lambda verdict: verdict.p), facts=found)

    def _check_fact(self, locators: Locators, tree: Tree, recorded: RecordedFact) -> Verdict:
        if not (subject := locators.find(recorded.element)):
            return _not_found(recorded.element, tree)
        other = None
        if recorded.other and not (other := locators.find(recorded.other)):
            return _not_found(recorded.other, tree)
        value = self._placeholders.resolve(recorded.value)
        fact = Fact(subject, recorded.property, value, recorded.role, other)
        truth = facts.holds(fact, tree)
        wanted = f"{fact.property} {quoted(value) if value else ''}".strip()
        reason = (
            f"{mention(subject)}: {wanted} holds"
            if truth
            else f"recorded: {wanted}; now: {describe(subject, 200)}"
        )
        return Verdict(_UNSURE if truth is None else float(truth), reason, (fact,))

    def _tree_hash(self, tree: Tree) -> str:
        lines = [(n.locked_role, n.name, n.value, checked_word(n)) for n in locked_nodes(tree)]
        return hashlib.sha256(self._placeholders.restore(compact(lines)).encode()).hexdigest()


def _phrases(step: Step) -> tuple[str, ...]:
    return (*step.targets, step.within)


def _located(locators: Locators, entry: _AnyTargetEntry) -> Node | None:
    if isinstance(entry, TargetEntry):
        return locators.find(entry.element)
    return locators.find_plain(entry.locator)


def _still_fits(
    tree: Tree, locators: Locators, target: str, kind: Kind, entry: _AnyTargetEntry, node: Node
) -> bool:
    """Whether the recorded node still answers to the target, if that goes by position or state.

    A recorded `place` does not prove it: the last row keeps its place when another is added. It
    decides only where the position cannot be checked, and 0.1.0 did not record it for all words.
    """
    names = locators.names(locators.identity(node))
    by_position = goes_by_position(target, names)
    if not (by_position or goes_by_state(target, names)):
        return True
    if (checked := still_answers(tree, node, target, kind, names)) is not None:
        return checked
    return not by_position or (isinstance(entry, TargetEntry) and entry.element.place is not None)


def _why_not_healed(locators: Locators, entry: _AnyTargetEntry, pick: Pick, words: str) -> str:
    """Why the judge's pick cannot be the recorded element under a new name or in a new place."""
    assert pick.node
    picked = mention(pick.node)
    if isinstance(entry, PlainTargetEntry):
        return "" if pick.exact else f"{picked} only resembles it"
    old, new = entry.element, locators.identity(pick.node)
    both = [locators.names(old), locators.names(new)]
    if all(goes_by_position(words, names) or goes_by_state(words, names) for names in both):
        return ""
    if locators.short_hash(pick.node) in entry.others.split() and old.of is None:
        return f"{picked} is another control, which was there before"
    if old.role != new.role and old.name != new.name:
        return f"{picked} is another kind of control"
    if old.row != new.row and not pick.exact:
        return f"{picked} is in another row"
    return ""


def _not_found(locator: Locator, tree: Tree) -> Verdict:
    """The verdict on a fact whose element is missing: false only if it cannot be elsewhere."""
    is_absent = not facts.is_cut(tree.root) and locator.of is None
    return Verdict(0 if is_absent else _UNSURE, f"the recorded {_in_words(locator)} is not there")


def _stable(fact: Fact, tree: Tree) -> Fact:
    """The fact about a label's parent instead of the label, where that holds too.

    A label is known by its text, so one that also shows a clock would never be found again.
    """
    if (
        fact.property in {Property.CONTAINS, Property.LACKS}
        and fact.subject.role is Role.STATIC_TEXT
    ):
        parent = tree.parent(fact.subject)
        widened = fact._replace(subject=parent) if parent else fact
        return widened if facts.holds(widened, tree) else fact
    return fact


def _described(entry: _AnyTargetEntry) -> str:
    return _in_words(entry.element) if isinstance(entry, TargetEntry) else entry.locator.identity


def _in_words(locator: Locator) -> str:
    """The locator for a message, such as: button "Save" in "dialog Save As"."""
    words = [role_words(Role(locator.role)) if locator.role in list(Role) else "element"]
    if locator.name:
        words.append(quoted(locator.name))
    words += [f"in {quoted(holder)}" for holder in (locator.row, locator.container) if holder]
    return " ".join(words)
