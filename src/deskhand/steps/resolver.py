"""Puts questions about one app to the judge, waiting and looking beyond the view where it helps."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from deskhand.drivers.base import App
from deskhand.engine import Session, Snapshot
from deskhand.errors import AppGone, BadArgument, NotResponding, Unclear
from deskhand.judge import selecting
from deskhand.judge.base import Judge, JudgeInput, Kind, Pick
from deskhand.judge.queries import Selector
from deskhand.judge.wording import words_for
from deskhand.steps import misreadings
from deskhand.steps.results import StepResult, Timing
from deskhand.tree.addresses import parse_address
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import describe
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, missing_parts, quoted

_ID = re.compile(r"#(\d{1,9})")
_ID_IN_CLAIM = re.compile(r"\"[^\"]*\"|(?:^|(?<=\b(?:of|in) )|(?<=above )|(?<=below ))#(\d{1,9})\b")
_CELL = re.compile(r"(?:the )?(?:cell )?(\w+)(?: cell)?", re.IGNORECASE)
_POLL_SECONDS = 0.05
_MOST_HOSTED_CALLS = 8
PATIENCE_SECONDS = 15.0
_REGION_SECONDS = 2.0
_LEAST_GUESS = 0.16
_LOOK_FIRST = "nothing is like it; take a snapshot, or open the menu or tab that holds it"
_UNSEARCHED = {
    State.MINIMIZED: "is minimized; restore it with a window step",
    State.LOADING: "is still loading",
    State.SET_ASIDE: "was not searched; choose it with a window step",
}
_FAR_ROW = re.compile(r"(?i)\b(?:last|bottom|final)\b|(?<![\d.])\d{1,3}(?:,?\d{3})+(?!\d)")


@dataclass
class Resolver:
    """Turns a step's words into elements and verdicts."""

    session: Session
    judge: Judge
    app: App
    result: StepResult
    """Collects the timings, the targets and the judge's reasons."""
    goal: str = ""
    patience: float = PATIENCE_SECONDS
    """How long a page that is loading, or an app that is busy, is waited for."""
    _began: float = field(default_factory=lambda: time.monotonic())

    @property
    def acting(self) -> App:
        """The app of the latest snapshot: another process's dialog may be in front of `app`."""
        return self.result.after.app if self.result.after else self.app

    async def snapshot(self, *, closely: bool = False) -> Snapshot:
        with self.result.timing(Timing.CAPTURE):
            self.result.after = await self._once_it_answers(closely)
        self.result.before = self.result.before or self.result.after
        return self.result.after

    async def _once_it_answers(self, closely: bool) -> Snapshot:
        while True:
            app = await self.session.acting_for(self.app)
            try:
                return await self.session.snapshot(app, closely=closely)
            except (NotResponding, AppGone) as error:
                is_gone = isinstance(error, AppGone) and app == self.app
                if is_gone or not self._has_patience:
                    raise
            await asyncio.sleep(_POLL_SECONDS)

    @property
    def _has_patience(self) -> bool:
        return time.monotonic() - self._began < self.patience

    def judge_input(self, tree: Tree, region: Node | None = None) -> JudgeInput:
        if region:
            tree = Tree(tree.by_key.get(region.key, region))
        return JudgeInput(tree, self.app.name, f"desktop://{self.app.pid}")

    async def changes(self, seconds: float) -> AsyncIterator[Snapshot]:
        """The app as it is, and again whenever it has changed, until the time is up.

        If the first snapshot does not serve, the pixels between its elements are searched too.
        """
        deadline, calls, seen = time.monotonic() + seconds, self.judge.usage.calls, None
        while True:
            snapshot = await self.snapshot(closely=bool(seen))
            if not seen or snapshot.tree.root != seen.tree.root:
                yield snapshot
            is_first, seen = not seen, snapshot
            if is_first:
                continue
            is_loading = snapshot.tree.having(State.LOADING) and self._has_patience
            is_late = time.monotonic() >= deadline and not is_loading
            if is_late or self.judge.usage.calls - calls >= _MOST_HOSTED_CALLS:
                return
            with self.result.timing(Timing.IDLE):
                await asyncio.sleep(_POLL_SECONDS)

    async def find(self, words: str, kind: Kind, seconds: float) -> Pick:
        """The one element that the words mean, or `Unclear` with the best guesses."""
        if match := _ID.fullmatch(words):
            return await self._by_id(int(match[1]), kind)
        if selector := selecting.selector_of(words):
            return await self._by_selector(words, selector, kind, seconds)
        async for snapshot in self.changes(seconds):
            if cell := _cell(snapshot.tree, words):
                if kind is Kind.REGION and cell.key not in snapshot.tree.by_key:
                    cell = _as_empty(snapshot.tree, cell)
                return Pick(cell, 1, exact=True)
            pick = await self._pick(searched := snapshot.tree, words, kind)
            if not pick.exact and reaches_beyond_view(snapshot.tree):
                wider = await self._pick(searched := await self.beyond_view(words), words, kind)
                pick = wider if wider.exact or (wider.node and not pick.node) else pick
            if pick.node:
                if pick.reason:
                    self.result.reasons.append(pick.reason)
                self.result.picks[words] = _usable(pick.node, kind)
                return pick
        raise self._near_misses(pick, words, searched, await self.session.blindness_note(snapshot))

    async def tree_for(self, tree: Tree, *words: str, with_ids: bool = False) -> Tree:
        """The tree, with its toolkit's ids if those are wanted, or some of the words name one."""
        if not (with_ids or any(map(selecting.needs_toolkit_ids, words))):
            return tree
        with self.result.timing(Timing.CAPTURE):
            return await self.session.with_toolkit_ids(self.acting, tree)

    async def beyond_view(self, words: str = "") -> Tree:
        """Of a list that is too long to read, it has the rows around one that `words` count."""
        far = _FAR_ROW.search(words)
        row = 0 if not far else -1 if far[0].isalpha() else int(far[0].replace(",", "")[:9])
        with self.result.timing(Timing.CAPTURE):
            return await self.session.tree_beyond_view(self.acting, row)

    async def widest(self, tree: Tree) -> Tree:
        """The tree, with what is scrolled out of view if anything is."""
        return await self.beyond_view() if reaches_beyond_view(tree) else tree

    async def region(self, within: str | None) -> Node | None:
        """The part of the app that a query is about, if it names one."""
        return (await self.find(within, Kind.REGION, _REGION_SECONDS)).node if within else None

    async def without_ids(self, claim: str, tree: Tree) -> str:
        """A claim with words for an id that is its subject or landmark. "Order #41" stays."""
        words = {}
        for digits in filter(None, _ID_IN_CLAIM.findall(claim)):
            node = await self.session.element(self.acting, int(digits), tree)
            if not (found := words_for(tree, node, Kind.REGION)):
                raise BadArgument(f"No words single out #{node.id}. Use it as `within` instead.")
            words[digits] = found
        return _ID_IN_CLAIM.sub(lambda match: words.get(match[1], match[0]), claim)

    async def _by_id(self, number: int, kind: Kind) -> Pick:
        tree = (await self.snapshot()).tree
        node = tree.by_id.get(number, await self.session.element(self.acting, number))
        # An action looks for its element itself. What is only read must be there now.
        if kind is Kind.REGION and number not in tree.by_id:
            node = await self.session.element(self.acting, number, await self.widest(tree))
        self.result.picks[f"#{number}"] = node
        return Pick(node, 1, exact=True)

    async def _by_selector(
        self, words: str, selector: Selector, kind: Kind, seconds: float
    ) -> Pick:
        async for snapshot in self.changes(seconds):
            tree = await self.tree_for(await self.widest(snapshot.tree), words)
            if len(found := selecting.matches_of(tree, selector)) == 1:
                node = self.result.picks[words] = _usable(found[0], kind)
                return Pick(node, 1, exact=True, query=selector)
        raise selecting.not_one(tree, words, selector)

    async def _pick(self, tree: Tree, words: str, kind: Kind) -> Pick:
        judged = self.judge_input(await self.tree_for(tree, words))
        with self.result.timing(Timing.JUDGE):
            pick = await self.judge.pick(judged, words, kind, self.goal)
            if (
                pick.node
                or kind is not Kind.CLICK
                or not (recast := misreadings.as_targets(judged.tree, words))
            ):
                return pick
            other = await self.judge.pick(self.judge_input(recast), words, kind, self.goal)
        return other if other.node else pick

    def _near_misses(self, pick: Pick, words: str, tree: Tree, blindness: str) -> Unclear:
        """Why nothing was picked, what came close, and what to try."""
        tops = tree.root.children
        where = quoted(tops[0].name if tops and tops[0].name else self.app.name)
        if self.acting != self.app or any(State.BLOCKED in top.states for top in tops):
            where = f"the dialog {where}, which blocks the window behind it"
        # Of many that fit equally well, each is unlikely and all are worth a mention.
        least = min(_LEAST_GUESS, pick.confidence) if pick.reason else _LEAST_GUESS
        guesses = [f"{describe(n, 100)} #{n.id}" for n, p in pick.guesses if p >= least]
        notes = [pick.reason] if pick.reason else []
        notes += [f"closest: {' | '.join(guesses)}"] if guesses else []
        is_blind = tree.having(State.OPAQUE) or any(top.is_unread for top in tops[:1])
        notes += [*_why_not_found(tree), *[blindness] * bool(is_blind and blindness)] or (
            [] if guesses else [_LOOK_FIRST]
        )
        return Unclear(f"no matching element for {quoted(words)} in {where}", *notes)


def _why_not_found(tree: Tree) -> list[str]:
    """The parts of an app that a search could not take in, each with the way to them."""
    cut = (
        n
        for n in tree.nodes
        if State.OPAQUE in n.states or ({State.SEEN, State.CLIPPED} <= n.states and n.children)
    )
    notes = [f"{mention(node)}: {missing_parts(node)[-1]}" for node in list(cut)[:1]]
    notes += [f"{mention(top)} has no tree" for top in tree.root.children[1:] if top.is_unread]
    for state, note in _UNSEARCHED.items():
        notes += [f"{mention(node)} {note}" for node in tree.having(state)[:1]]
    cut = (n for n in tree.nodes if n.rows and State.SHEET not in n.states)
    if (long := next(cut, None)) and (rows := long.rows):
        notes.append(
            f"only rows {rows.start + 1}-{rows.stop} of {rows.total} in {mention(long)} were "
            'searched; find its number with text, and say "row N"'
        )
    return notes


def _usable(node: Node, kind: Kind) -> Node:
    if node.id < 0 and kind is not Kind.REGION:
        raise BadArgument(f"{describe(node, 100)} only holds other elements. Name one of those.")
    return node


def reaches_beyond_view(tree: Tree) -> bool:
    return any((n.rows or n.outside) and State.SHEET not in n.states for n in tree.nodes)


def _cell(tree: Tree, words: str) -> Node | None:
    """A stand-in for a spreadsheet's cell, which is in the tree only while filled and in view."""
    match = _CELL.fullmatch(words)
    if not (match and parse_address(match[1]) and tree.having(State.SHEET)):
        return None
    name = match[1].upper()
    shown = (node for node in tree.having(State.SHEET) if node.name == name)
    stand_in = Node(f"cell {name}", Role.TABLE_CELL, name, states=frozenset({State.SHEET}))
    return next(shown, stand_in)


def _as_empty(tree: Tree, cell: Node) -> Node:
    """A cell that the tree lacks. It is known to be empty only while it is in view."""
    place = parse_address(cell.name)
    if not any(place and n.cells and n.cells.holds(*place) for n in tree.having(State.SHEET)):
        raise Unclear(f"the cell {cell.name} is out of view; click it first")
    return cell._replace(value="")
