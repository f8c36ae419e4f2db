"""A judge for one step that goes by its lock: it replays, heals, and notes what to record."""

import dataclasses
import hashlib
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from deskhand.judge import facts
from deskhand.judge.base import (
    SURELY,
    Classification,
    Fact,
    Guess,
    Judge,
    Kind,
    Pick,
    Property,
    Reading,
    Scene,
    Verdict,
)
from deskhand.specs.locators import Locating, goes_by_position
from deskhand.specs.lock_files import Entries, compact, entry_key
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.results import Status, StepResult
from deskhand.steps.step import Step
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.outline import describe
from deskhand.tree.roles import Role
from deskhand.tree.text import checked_word, mention, quoted, role_words

_UNSURE = 0.5


class Mode(StrEnum):
    JUDGE = "judge"
    AUTO_HEALING = "auto-healing"
    NO_JUDGE = "no-judge"


@dataclasses.dataclass
class _Proposal:
    entry: dict[str, Any]
    replayed: bool = False
    healing: str = ""


class LockedJudge:
    """`step` has its placeholders intact, and `index` is its place in its own file.

    `spoken` is the step as the judge is asked about it.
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
        self._evidence: dict[str, list[dict[str, Any]]] = {}
        self._screen = ""

    def conclude(self, result: StepResult, saved: Step | None = None) -> Entries:
        """Mark the result as replayed or healed, and give the entries for a step that passed.

        `saved` is the step as it will be written, if that has words where this one had ids.
        """
        used = [self._proposals.get((words, node.id)) for words, node in result.picks.items()]
        healings = [proposal.healing for proposal in used if proposal and proposal.healing]
        by_lock = [proposal.replayed for proposal in used if proposal]
        by_lock += [self._mode is Mode.NO_JUDGE] if self._spoken.claims else []
        result.healed, result.replayed = bool(healings), any(by_lock) and not healings
        if healings or result.replayed:
            result.detail += f" (healed; {'; '.join(healings)})" if healings else " (replayed)"
        return (
            self._entries_for(result, saved or self._step) if result.status is Status.PASS else {}
        )

    def _entries_for(self, result: StepResult, step: Step) -> Entries:
        entries = {}
        for said, words in zip(_phrases(self._spoken), _phrases(step), strict=True):
            if not (node := result.picks.get(said)):
                continue
            if proposal := self._proposals.get((said, node.id)):
                entries[self._target_key(words)] = proposal.entry
            elif result.before and node.key in result.before.tree.by_key:
                entries[self._target_key(words)] = self._entry(result.before.tree, node, words, 1)
        if step.claims:
            evidence = list(self._evidence.values())
            found = [fact for facts in evidence for fact in facts]
            entry = {"evidence": found} if evidence and all(evidence) else {"screen": self._screen}
            entries[self._claims_key(step)] = entry
        return entries

    def _target_key(self, words: str) -> str:
        return entry_key(self._index, self._step.kind, f"target:{words}")

    def _claims_key(self, step: Step) -> str:
        claims = [step.claims, step.within] if step.within else step.claims
        return entry_key(self._index, step.kind, f"claims:{compact(claims)}")

    async def pick(self, scene: Scene, target: str, kind: Kind, goal: str = "") -> Pick:
        locating = Locating(scene.tree, self._placeholders)
        written = _phrases(self._step)[_phrases(self._spoken).index(target)]
        entry = (
            self._entries.get(self._target_key(written)) if self._mode is not Mode.JUDGE else None
        )
        if entry and (node := _located(locating, entry)):
            if not entry.get("marginal") or self._mode is Mode.NO_JUDGE:
                kept = entry if "element" in entry else self._entry(scene.tree, node, target, 1)
                self._proposals[target, node.id] = _Proposal(kept, replayed=True)
                return Pick(node, 1, (Guess(node, 1),), "it is the recorded element", exact=True)
            entry = None
        if self._mode is Mode.NO_JUDGE:
            why = (
                f"the recorded {_words(entry)} is not there"
                if entry
                else "nothing is recorded for it"
            )
            return Pick(None, 0, reason=f"{why}, and --mode no-judge asks nobody")
        pick = await self._judge.pick(scene, target, kind, goal)
        if not pick.node:
            return pick
        proposal = _Proposal(self._entry(scene.tree, pick.node, target, pick.confidence))
        if entry:
            if objection := _objection(locating, entry, pick, target):
                return Pick(
                    None, 0, pick.guesses, f"the recorded {_words(entry)} is gone, and {objection}"
                )
            proposal.healing = f"the recorded {_words(entry)} is now {_words(proposal.entry)}"
        self._proposals[target, pick.node.id] = proposal
        # The recorded element may only be out of view, and an inexact pick makes the asker look.
        return dataclasses.replace(pick, exact=False) if entry else pick

    async def claims(self, scene: Scene, claims: Sequence[str]) -> list[Verdict]:
        """Healing is for targets alone: a claim is judged afresh, or held to its evidence."""
        if self._mode is Mode.NO_JUDGE:
            return [self._replayed(scene.tree)] * len(claims)
        verdicts = await self._judge.claims(scene, claims)
        locating = Locating(scene.tree, self._placeholders)
        self._screen = self._digest(scene.tree)
        for claim, verdict in zip(claims, verdicts, strict=True):
            lasting = (_lasting(fact, scene.tree) for fact in verdict.facts)
            self._evidence[claim] = [
                self._stored(locating, fact) for fact in dict.fromkeys(lasting)
            ]
        return verdicts

    async def read(self, scene: Scene, question: str) -> Reading:
        return await self._judge.read(scene, question)

    async def classify(
        self, scene: Scene, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        return await self._judge.classify(scene, regions, intent)

    async def close(self) -> None:
        """The judge behind it serves the next step too."""

    def _entry(self, tree: Tree, node: Node, words: str, confidence: float) -> dict[str, Any]:
        locating = Locating(tree, self._placeholders)
        by_position = goes_by_position(words, node.name)
        peers = (n for n in tree.nodes if n.role is node.role and n.key != node.key)
        others = "" if by_position else " ".join(sorted(set(map(locating.mark, peers))))
        extras = {"others": others, "marginal": confidence < SURELY}
        element = locating.describe(node, by_position=by_position)
        return {"element": element} | {name: value for name, value in extras.items() if value}

    def _stored(self, locating: Locating, fact: Fact) -> dict[str, Any]:
        extras = {
            "value": self._placeholders.restore(fact.value)
            if fact.property in _TEXTUAL
            else fact.value,
            "role": str(fact.role),
            "other": fact.other and locating.describe(fact.other),
        }
        stored = {"element": locating.describe(fact.subject), "property": str(fact.property)}
        return stored | {name: value for name, value in extras.items() if value}

    def _replayed(self, tree: Tree) -> Verdict:
        entry = self._entries.get(self._claims_key(self._step), {})
        if "evidence" not in entry:
            if entry.get("screen") == self._digest(tree):
                return Verdict(1, "the screen is as it was recorded")
            return Verdict(
                _UNSURE, "no evidence is recorded for this screen; run once with a judge"
            )
        locating = Locating(tree, self._placeholders)
        verdicts = [self._checked(locating, tree, stored) for stored in entry["evidence"]]
        found = tuple(fact for verdict in verdicts for fact in verdict.facts)
        return dataclasses.replace(min(verdicts, key=lambda verdict: verdict.p), facts=found)

    def _checked(self, locating: Locating, tree: Tree, stored: dict[str, Any]) -> Verdict:
        subject = locating.find(stored["element"])
        other = locating.find(stored["other"]) if "other" in stored else None
        if not subject or ("other" in stored and not other):
            missing = stored["other"] if subject else stored["element"]
            is_absent = not facts.is_cut(tree.root) and "of" not in missing
            return Verdict(
                0 if is_absent else _UNSURE,
                f"the recorded {_words({'element': missing})} is not there",
            )
        value = self._placeholders.resolve(stored.get("value", ""))
        fact = Fact(subject, Property(stored["property"]), value, stored.get("role", ""), other)
        truth = facts.holds(fact, tree)
        wanted = f"{fact.property} {quoted(value) if value else ''}".strip()
        reason = (
            f"{mention(subject)}: {wanted} holds"
            if truth
            else f"recorded: {wanted}; now: {describe(subject, 200)}"
        )
        return Verdict(_UNSURE if truth is None else float(truth), reason, (fact,))

    def _digest(self, tree: Tree) -> str:
        lines = [(n.role, n.name, n.value, checked_word(n)) for n in tree.nodes]
        return hashlib.sha256(self._placeholders.restore(compact(lines)).encode()).hexdigest()


_TEXTUAL = {Property.VALUE, Property.DIFFERS, Property.CONTAINS, Property.LACKS}
_TEXTUAL |= {Property.ABSENT, Property.NAMED}


def _phrases(step: Step) -> tuple[str, ...]:
    return (*step.targets, step.within)


def _located(locating: Locating, entry: dict[str, Any]) -> Node | None:
    if "element" in entry:
        return locating.find(entry["element"])
    # Where plain recorded a layout, its hash cannot be checked, and so neither can the position.
    return (
        locating.find_plain(entry["locator"])
        if "locator" in entry and "layout" not in entry["locator"]
        else None
    )


def _objection(locating: Locating, entry: dict[str, Any], pick: Pick, words: str) -> str:
    """Why the judge's pick cannot be the recorded element under a new name or in a new place."""
    assert pick.node
    if "element" not in entry or goes_by_position(words, pick.node.name):
        return "" if pick.exact or "element" in entry else f"{mention(pick.node)} only resembles it"
    old, new = entry["element"], locating.identity(pick.node)
    if locating.mark(pick.node) in entry.get("others", "").split() and "of" not in old:
        return f"{mention(pick.node)} is another control, which was there before"
    if old["role"] != new["role"] and old.get("name") != new.get("name"):
        return f"{mention(pick.node)} is another kind of control"
    return (
        f"{mention(pick.node)} is in another row"
        if old.get("row") != new.get("row") and not pick.exact
        else ""
    )


def _lasting(fact: Fact, tree: Tree) -> Fact:
    """A label is known by its text, so one that holds a clock too would never be found again."""
    if (
        fact.property in {Property.CONTAINS, Property.LACKS}
        and fact.subject.role is Role.STATIC_TEXT
    ):
        parent = tree.parent(fact.subject)
        widened = fact._replace(subject=parent) if parent else fact
        return widened if facts.holds(widened, tree) else fact
    return fact


def _words(entry: dict[str, Any]) -> str:
    if "element" not in entry:
        return str(entry.get("locator", {}).get("identity", "element"))
    locator = entry["element"]
    role = role_words(Role(locator["role"])) if locator["role"] in list(Role) else "element"
    name = f" {quoted(locator['name'])}" if "name" in locator else ""
    return (
        role
        + name
        + "".join(f" in {quoted(locator[key])}" for key in ("row", "in") if key in locator)
    )
