"""Puts questions about one app to the judge, waiting and looking beyond the view where it helps."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from deskhand.drivers.base import App
from deskhand.engine.session import Session
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, DeskhandError
from deskhand.judge.base import SURELY, SURELY_NOT, Judge, JudgeInput, Kind, Pick, Verdict
from deskhand.judge.wording import words_for
from deskhand.steps.results import StepResult
from deskhand.tree.addresses import parse_address
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import describe
from deskhand.tree.roles import Role
from deskhand.tree.text import OPAQUE, mention, quoted

_ID = re.compile(r"#(\d{1,9})")
_ID_IN_CLAIM = re.compile(r"\"[^\"]*\"|(?:^|(?<=\b(?:of|in) )|(?<=above )|(?<=below ))#(\d{1,9})\b")
_CELL = re.compile(r"(?:the )?(?:cell )?(\w+)(?: cell)?", re.IGNORECASE)
_POLL_SECONDS = 0.05
_MOST_HOSTED_CALLS = 8


class Unclear(DeskhandError):
    """The words pick no one element."""


@dataclass
class Asker:
    session: Session
    judge: Judge
    app: App
    result: StepResult
    """Collects the timings, the targets and the judge's reasons."""
    goal: str = ""

    async def look(self) -> Snapshot:
        with self.result.timing("capture"):
            self.result.after = await self.session.look(self.app)
        self.result.before = self.result.before or self.result.after
        return self.result.after

    def scene(self, tree: Tree, region: Node | None = None) -> JudgeInput:
        root = region and tree.by_id.get(region.id, region)
        return JudgeInput(Tree(root) if root else tree, self.app.name, f"desktop://{self.app.pid}")

    async def changes(self, seconds: float) -> AsyncIterator[Snapshot]:
        """The app as it is, and again whenever it has changed, until the time is up."""
        deadline, calls, seen = time.monotonic() + seconds, self.judge.usage.calls, None
        while True:
            snapshot = await self.look()
            if not seen or snapshot.tree.root != seen.tree.root:
                yield snapshot
            seen = snapshot
            if time.monotonic() >= deadline or self.judge.usage.calls - calls >= _MOST_HOSTED_CALLS:
                return
            with self.result.timing("idle"):
                await asyncio.sleep(_POLL_SECONDS)

    async def find(self, words: str, kind: Kind, seconds: float) -> Pick:
        """The one element that the words mean, or `Unclear` with the best guesses."""
        if match := _ID.fullmatch(words):
            return await self._by_id(int(match[1]))
        async for snapshot in self.changes(seconds):
            if cell := _cell(snapshot.tree, words):
                return Pick(cell, 1, exact=True)
            pick = await self._pick(snapshot.tree, words, kind)
            if not pick.exact and _reaches_beyond_view(snapshot.tree):
                wider = await self._pick(await self._beyond_view(), words, kind)
                pick = wider if wider.exact or (wider.node and not pick.node) else pick
            if pick.node:
                self.result.reasons += [pick.reason] * bool(pick.reason)
                self.result.picks[words] = pick.node
                return pick
        raise Unclear(self._near_misses(pick, words, snapshot))

    async def verdicts(
        self, snapshot: Snapshot, claims: Sequence[str], region: Node | None
    ) -> list[Verdict]:
        claims = [self.without_ids(claim, snapshot.tree) for claim in claims]
        with self.result.timing("jev"):
            verdicts = await self.judge.claims(self.scene(snapshot.tree, region), claims)
        unsure = [n for n, verdict in enumerate(verdicts) if SURELY_NOT < verdict.p < SURELY]
        if unsure and _reaches_beyond_view(snapshot.tree):
            scene = self.scene(await self._beyond_view(), region)
            with self.result.timing("jev"):
                wider = await self.judge.claims(scene, [claims[n] for n in unsure])
            for number, verdict in zip(unsure, wider, strict=True):
                verdicts[number] = verdict
        return verdicts

    def without_ids(self, claim: str, tree: Tree) -> str:
        """An id as a claim's subject or landmark becomes words. "Order #41" stays as it is."""

        def words(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0]
            self.session.engine.ids.check_published(number := int(match[1]))
            if not (node := tree.by_id.get(number)):
                raise self.session.engine.ids.gone(self.app, number, tree)
            if not (found := words_for(tree, node, Kind.REGION)):
                raise BadArgument(f"No words single out #{number}. Use it as `within` instead.")
            return found

        return _ID_IN_CLAIM.sub(words, claim)

    async def _by_id(self, number: int) -> Pick:
        ids = self.session.engine.ids
        ids.check_published(number)
        last_seen = ids.last_seen(self.app, number)
        node = self.result.picks[f"#{number}"] = (await self.look()).tree.by_id.get(
            number, last_seen
        )
        return Pick(node, 1, exact=True)

    async def _pick(self, tree: Tree, words: str, kind: Kind) -> Pick:
        with self.result.timing("jev"):
            return await self.judge.pick(self.scene(tree), words, kind, self.goal)

    async def _beyond_view(self) -> Tree:
        with self.result.timing("capture"):
            return await self.session.look_beyond_view(self.app)

    def _near_misses(self, pick: Pick, words: str, snapshot: Snapshot) -> str:
        tops = snapshot.tree.root.children
        where = quoted(tops[0].name if tops and tops[0].name else self.app.name)
        if any(State.BLOCKED in top.states for top in tops):
            where = f"the dialog {where}, which blocks the window behind it,"
        guesses = " | ".join(f"{describe(n, 100)} #{n.id} (p={p:.2f})" for n, p in pick.guesses)
        why = f" — {pick.reason}" if pick.reason else ""
        why += "".join(f" — {mention(n)}: {OPAQUE}" for n in snapshot.tree.having(State.OPAQUE)[:1])
        return (
            f"no matching element for {quoted(words)} in {where} c={pick.confidence:.2f}{why}"
            f" — {f'top: {guesses}' if guesses else 'no candidates'}"
        )


def _reaches_beyond_view(tree: Tree) -> bool:
    return any((n.rows or n.outside) and State.SHEET not in n.states for n in tree.nodes)


def _cell(tree: Tree, words: str) -> Node | None:
    """A stand-in for a spreadsheet's cell, which is in the tree only while filled and in view."""
    match = _CELL.fullmatch(words)
    if not (match and parse_address(match[1]) and tree.having(State.SHEET)):
        return None
    name = match[1].upper()
    shown = (node for node in tree.having(State.SHEET) if node.name == name)
    return next(shown, Node("", Role.TABLE_CELL, name, states=frozenset({State.SHEET})))
