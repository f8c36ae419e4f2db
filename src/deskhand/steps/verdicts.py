"""Gets the verdicts on some claims, with the tree, what is beyond the view, and the pixels."""

import dataclasses
from collections.abc import Sequence

from deskhand.engine import Hidden, Snapshot
from deskhand.judge import wording
from deskhand.judge.base import UNSURE, Verdict
from deskhand.steps import misreadings, unmasking
from deskhand.steps.resolver import Resolver, reaches_beyond_view
from deskhand.steps.results import Timing
from deskhand.steps.witnessing import Marks, amended, marks
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.text import mention

_MOST_LOOKS = 8


async def verdicts_on(
    resolver: Resolver, snapshot: Snapshot, claims: Sequence[str], region: Node | None
) -> list[Verdict]:
    claims = [await resolver.without_ids(claim, snapshot.tree) for claim in claims]
    hearing = _Hearing(resolver, snapshot, region)
    first = await hearing.judged(claims, {}, frozenset())
    if any(verdict.rests_on_absence for verdict in first):
        if (closer := await resolver.snapshot(closely=True)).tree.root != snapshot.tree.root:
            hearing = _Hearing(resolver, closer, region)
            first = await hearing.judged(claims, {}, frozenset())
    return [await hearing.witnessed(*pair) for pair in zip(claims, first, strict=True)]


class _Hearing:
    """The claims of one step, on one snapshot."""

    def __init__(self, resolver: Resolver, snapshot: Snapshot, region: Node | None) -> None:
        self._resolver = resolver
        self._snapshot = snapshot
        self._region = region
        self._wider: Tree | None = None
        self._survey: Marks | None = None
        self._found_signs: Marks | None = None
        self._found_layers: Marks | None = None
        self._tested: set[str] = set()
        self._covered: Marks = frozenset()
        self._untold: list[Node] | None = None

    async def judged(
        self, claims: Sequence[str], hidden: dict[str, Hidden], marked: Marks
    ) -> list[Verdict]:
        """The verdicts by the tree. What the view leaves unsure is judged again beyond it."""
        found = await self._judged_on(self._snapshot.tree, claims, hidden, marked)
        unsure = [number for number, verdict in enumerate(found) if verdict.truth is None]
        if unsure and reaches_beyond_view(self._snapshot.tree):
            self._wider = self._wider or await self._resolver.beyond_view()
            wider = await self._judged_on(self._wider, [claims[n] for n in unsure], hidden, marked)
            for number, verdict in zip(unsure, wider, strict=True):
                found[number] = verdict
        return found

    async def witnessed(self, claim: str, verdict: Verdict) -> Verdict:
        """The verdict, judged again for as long as the pixels gainsay what it rests on."""
        hidden: dict[str, Hidden] = {}
        notes: list[str] = []
        marked: Marks = frozenset()
        topics, by_the_tree = wording.topics_of(claim), verdict.truth
        for _ in range(_MOST_LOOKS):
            if verdict.truth is None:
                break
            shown = [self._as_masked(node) for node in verdict.shown]
            with self._resolver.result.timing(Timing.CAPTURE):
                more = await self._resolver.session.hidden(self._snapshot, shown) if shown else {}
                surveyed = await self._marks_for(topics, verdict)
            if not more and surveyed <= marked:
                break
            hidden, marked = hidden | more, marked | surveyed
            notes += [f"{mention(n)} {more[n.key].reason}" for n in shown if n.key in more]
            (verdict,) = await self.judged([claim], hidden, marked)
        else:
            verdict = Verdict(UNSURE, "too much of what the tree lists cannot be seen")
        if verdict.truth or not notes:
            return verdict
        is_overturned = by_the_tree and verdict.truth is False
        if is_overturned and not any(why.is_sure for why in hidden.values()):
            return Verdict(UNSURE, notes[0])
        return dataclasses.replace(verdict, reason=notes[0])

    async def _marks_for(self, topics: wording.Topics, verdict: Verdict) -> Marks:
        """What the other witnesses add to the tree, as far as it could change a verdict."""
        session, now = self._resolver.session, self._snapshot
        subjects = [now.tree.by_key[n.key] for n in verdict.subjects if n.key in now.tree.by_key]
        found: Marks = frozenset()
        if verdict.rests_on_absence:
            found |= await self._surveyed()
            found |= marks(await session.drawn_on(now, subjects), State.OPAQUE)
            if topics.problems:
                found |= await self._signs()
            if topics.popups:
                found |= await self._layers()
        if topics.use and (untested := [n for n in subjects if n.key not in self._tested]):
            self._tested |= {node.key for node in untested}
            self._covered |= marks(await session.out_of_reach(now, untested), State.COVERED)
        return found | self._covered if topics.use else found

    async def _signs(self) -> Marks:
        if self._found_signs is None:
            self._found_signs = frozenset(await self._resolver.session.signs(self._snapshot))
        return self._found_signs

    async def _layers(self) -> Marks:
        if self._found_layers is None:
            keys = await self._resolver.session.under_a_layer(self._snapshot)
            self._found_layers = marks(keys, State.LAYERED)
        return self._found_layers

    async def _surveyed(self) -> Marks:
        session, now = self._resolver.session, self._snapshot
        if self._survey is None:
            in_red, answers = await session.in_red(now), await session.answers(now)
            self._survey = marks(in_red, State.IN_RED) | marks(answers, State.ANSWER)
        return self._survey

    async def _overlooked(self) -> list[Node]:
        if self._untold is None:
            self._untold = await self._resolver.session.overlooked(self._snapshot)
        return self._untold

    def _as_masked(self, node: Node) -> Node:
        """The node as the trees have it. A verdict that saw the secrets has it with those."""
        trees = filter(None, (self._snapshot.tree, self._wider))
        bare = node._replace(name="", value=None, children=())
        return next((tree.by_key[node.key] for tree in trees if node.key in tree.by_key), bare)

    async def _judged_on(
        self, tree: Tree, clear: Sequence[str], hidden: dict[str, Hidden], marked: Marks
    ) -> list[Verdict]:
        resolver, region = self._resolver, self._region
        # A container that is kept only for its id is in no other tree.
        tree = await resolver.tree_for(tree, *clear, with_ids=bool(region and region.id < 0))
        tree = amended(tree, hidden, marked)
        masked = (
            resolver.judge_input(tree, region),
            [resolver.session.secrets.mask(c) for c in clear],
        )
        with resolver.result.timing(Timing.JUDGE):
            found = await resolver.judge.claims(*masked)
            seeing = resolver.judge_input(tree.unmasked or tree, region)
            if tree.unmasked or masked[1] != list(clear):
                found = await unmasking.corrected(found, masked, (seeing, clear))
            is_seen = tree.having(State.SEEN)
            whole = await resolver.session.whole_areas(self._snapshot) if is_seen else ()
            pairs = zip(found, clear, strict=True)
            return [
                await misreadings.checked(*pair, seeing, whole, self._overlooked) for pair in pairs
            ]
