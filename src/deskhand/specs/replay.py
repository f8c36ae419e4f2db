"""A judge for one step that goes by its lock: it replays, heals, and notes what to record."""

import dataclasses
import hashlib
from collections.abc import Mapping, Sequence

from deskhand.judge import replaying
from deskhand.judge.base import (
    SURELY,
    UNSURE,
    YES,
    Classification,
    Guess,
    Judge,
    JudgeInput,
    Kind,
    Passage,
    Pick,
    Verdict,
)
from deskhand.judge.local import LocalJudge
from deskhand.judge.query_text import read_claim, written
from deskhand.judge.replaying import goes_by_position, is_relative
from deskhand.judge.selecting import has_selector, selector_of
from deskhand.settings import Mode
from deskhand.specs.locators import Locators, locked_nodes
from deskhand.specs.lock_entries import (
    Locator,
    LockEntry,
    PlainTargetEntry,
    QueriesEntry,
    ScreenEntry,
    TargetEntry,
)
from deskhand.specs.lock_keys import claims_slot, compact, target_slot
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.results import Status, StepResult
from deskhand.steps.step import Step
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import Role
from deskhand.tree.text import checked_word, mention, quoted, role_words

_AnyTargetEntry = TargetEntry | PlainTargetEntry
SlotEntries = dict[str, LockEntry]
"""The entries of one step, by slot."""


@dataclasses.dataclass(frozen=True)
class _Proposal:
    """The entry to record for a pick, if the step goes on to use that pick and passes."""

    entry: TargetEntry
    replayed: bool = False
    healing: str = ""


class LockedJudge:
    """Wraps a judge for one step, answering from the lock's entries where the mode allows.

    `step` has its placeholders intact. `spoken` is the step as the judge is asked about it.
    """

    def __init__(
        self,
        judge: Judge,
        mode: Mode,
        entries: Mapping[str, LockEntry],
        step: Step,
        placeholders: Placeholders,
        spoken: Step,
    ) -> None:
        self.usage = judge.usage
        self._judge = judge
        self._mode = mode
        self._entries = entries
        self._placeholders = placeholders
        self._step = step
        self._spoken = spoken
        self._proposals: dict[tuple[str, int], _Proposal] = {}
        self._queries: dict[str, str | None] = {}
        """For each claim that has passed, its query; None where a hosted judge passed it."""
        self._screen = ""

    def conclude(self, result: StepResult, saved: Step | None = None) -> SlotEntries:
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

    def _entries_for(self, result: StepResult, step: Step) -> SlotEntries:
        entries: SlotEntries = {}
        for said, words in zip(self._spoken.phrases, step.phrases, strict=True):
            if not (node := result.picks.get(said)) or selector_of(said):
                continue
            if proposal := self._proposals.get((said, node.id)):
                entries[target_slot(words)] = proposal.entry
            elif result.before and node.key in result.before.tree.by_key:
                entries[target_slot(words)] = self._target_entry(result.before.tree, node, words, 1)
        if step.claims:
            entries[claims_slot(step)] = self._claims_entry(step)
        return entries

    def _claims_entry(self, step: Step) -> QueriesEntry | ScreenEntry:
        if None in self._queries.values():
            return ScreenEntry(self._screen)
        # A placeholder's value may be another next time, and parse in another way.
        return QueriesEntry(tuple(self._queries.get(claim) or "" for claim in step.claims))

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
        written = self._step.phrases[self._spoken.phrases.index(target)]
        entry = self._entries.get(target_slot(written))
        return entry if isinstance(entry, _AnyTargetEntry) else None

    def _replay_target(self, tree: Tree, target: str, entry: _AnyTargetEntry, node: Node) -> Pick:
        if isinstance(entry, PlainTargetEntry):
            entry = self._target_entry(tree, node, target, 1)
        self._proposals[target, node.id] = _Proposal(entry, replayed=True)
        return Pick(node, 1, (Guess(node, 1),), "it is the recorded element", exact=True)

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        """Judge the claims afresh, or under no-judge replay their queries. Claims never heal."""
        if self._mode is Mode.NO_JUDGE:
            local = await LocalJudge().claims(judged, claims)
            return [self._replayed(judged.tree, *pair) for pair in zip(claims, local, strict=True)]
        verdicts = await self._judge.claims(judged, claims)
        for claim, verdict in zip(claims, verdicts, strict=True):
            self._queries.pop(claim, None)
            if verdict.truth and verdict.query:
                is_faithful = (
                    MASK not in claim and replaying.answer(judged.tree, verdict.query).truth
                )
                self._queries[claim] = written(verdict.query) if is_faithful else ""
            elif verdict.truth:
                self._queries[claim], self._screen = None, self._tree_hash(judged.tree)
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

    def _replayed(self, tree: Tree, claim: str, local: Verdict) -> Verdict:
        """The verdict under no-judge. It passes nothing that the local judge would not."""
        entry = self._entries.get(claims_slot(self._step))
        if isinstance(entry, ScreenEntry):
            is_open = local.truth is None and not local.is_final
            if is_open and entry.screen == self._tree_hash(tree):
                return Verdict(YES, "the screen is as it was recorded")
            return local
        if not isinstance(entry, QueriesEntry):
            unrecorded = Verdict(UNSURE, "nothing is recorded for it; run once with a judge")
            return local if has_selector(claim) else unrecorded
        query = dict(zip(self._spoken.claims, entry.queries, strict=False)).get(claim)
        if not (query and local.truth):
            return local
        recorded = replaying.answer(tree, read_claim(query))
        if recorded.truth:
            return local
        return dataclasses.replace(recorded, reason=f"as it was recorded, {recorded.reason}")

    def _tree_hash(self, tree: Tree) -> str:
        lines = [(n.locked_role, n.name, n.value, checked_word(n)) for n in locked_nodes(tree)]
        return hashlib.sha256(self._placeholders.restore(compact(lines)).encode()).hexdigest()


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
    if replaying.is_stretched(tree, node, target):
        return False
    if not is_relative(target, names):
        return True
    if (checked := replaying.still_answers(tree, node, target, kind, names)) is not None:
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
    if all(is_relative(words, names) for names in both):
        return ""
    if locators.short_hash(pick.node) in entry.others.split() and old.of is None:
        return f"{picked} is another control, which was there before"
    if old.role != new.role and old.name != new.name:
        return f"{picked} is another kind of control"
    if old.row != new.row and not pick.exact:
        return f"{picked} is in another row"
    return ""


def _described(entry: _AnyTargetEntry) -> str:
    return _in_words(entry.element) if isinstance(entry, TargetEntry) else entry.locator.identity


def _in_words(locator: Locator) -> str:
    """The locator for a message, such as: button "Save" in "dialog Save As"."""
    words = [role_words(Role(locator.role)) if locator.role in list(Role) else "element"]
    if locator.name:
        words.append(quoted(locator.name))
    words += [f"in {quoted(holder)}" for holder in (locator.row, locator.container) if holder]
    return " ".join(words)
