"""Decides whether an action had an effect, by comparing the app with its baseline."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

from deskhand.engine import pixel_effect, relevance, saving, settling
from deskhand.engine.context import Context
from deskhand.engine.descriptions import describe
from deskhand.engine.noise import CAROUSEL_SECONDS, Evidence
from deskhand.engine.outcome import Conclusion, Effect, by_chance, confirmed, unconfirmed
from deskhand.engine.pixel_noise import is_misreading
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.diff import Change, changes
from deskhand.tree.geometry import Point
from deskhand.tree.meaning import means_the_same
from deskhand.tree.nodes import State, Tree
from deskhand.tree.roles import Role

Expectation = Callable[[Snapshot], str | None]
"""Says in a few words that a state has come about, or gives None while it has not."""


@dataclass(frozen=True)
class EffectCheck:
    context: Context
    baseline: Snapshot
    """The app just before the action was sent, with all that prepared for it."""
    is_exact: bool
    """If not, the baseline may be old, and only a window that came or went is evidence."""
    subject: str
    """Words that the app's answer may take up: the control's name, and what was last entered."""
    is_double_click: bool = False
    """If so, to have selected something is no effect: a single click does as much."""
    _began: float = field(default_factory=lambda: time.monotonic())
    _began_at: float = field(default_factory=lambda: time.time())
    _prompt: list[set[str]] = field(default_factory=list)
    """Once the app has first settled, one entry: the places that had changed by then."""

    @classmethod
    async def begin(cls, context: Context, *, exact: bool, subject: str) -> Self:
        """Take the baseline. Nothing else does."""
        baseline = await context.current() if exact else context.latest
        if edited := baseline.tree.by_key.get(context.observer.edited):
            subject += f"\n{edited.value or ''}"
        return cls(context, baseline, context.observer.is_current, subject)

    async def conclude(
        self,
        intended: Expectation | None = None,
        *,
        delay: float = 0,
        lesser: Expectation = lambda _: None,
        path: Sequence[Point] = (),
    ) -> Conclusion:
        """Wait for the intended state or, failing that, for any change that the action caused.

        `delay` is how long the app takes to begin, and `lesser` sees effects that are no change.
        `path` is where the pointer pressed, or dragged along.
        """
        context, not_before = self.context, time.monotonic() + delay

        def has_answered(now: Snapshot) -> bool:
            if not self._prompt and time.monotonic() >= not_before:
                self._prompt.append({c.place for c in changes(self.baseline.tree, now.tree)})
            if intended and intended(now):
                return True
            # The app may answer with a dialog instead of the intended state.
            if time.monotonic() < not_before or (intended and self.has_same_windows(now)):
                return False
            return any(self._evidence(now)) or bool(lesser(now))

        await context.wait_for(has_answered, delay + context.quirks.lag_seconds / 2)
        if intended and (detail := intended(context.latest)):
            return confirmed(detail)
        if not self.is_exact and self.has_same_windows(context.latest):
            return unconfirmed()
        evidence = self._evidence(context.latest)
        if not evidence.solid and (detail := lesser(context.latest)):
            return confirmed(detail)
        solid = (await self._proven(self._evidence)).solid
        others = [] if solid else self._possible(context.latest)
        context.observer.noise.credit(solid, self.baseline.tree, context.latest.tree)
        if solid:
            return confirmed(describe(solid, self.subject))
        if saved := saving.written_since(context.latest, self._began_at):
            return confirmed(saved)
        in_pixels = await self.in_pixels(path)
        if others and not (in_pixels and in_pixels.effect is Effect.CONFIRMED):
            return by_chance(describe(others, self.subject))
        return in_pixels or unconfirmed()

    async def in_pixels(self, path: Sequence[Point] = ()) -> Conclusion | None:
        """Where the action has changed a blind region, if it has."""
        click = self.context.engine.last_click
        path = path or ([click.point] if click.at > self._began else [])
        return await pixel_effect.conclude(self.context, self.baseline, path, self._began)

    async def conclude_from(self, some: list[Change]) -> Conclusion | None:
        """The conclusion from some of the changes since the baseline, if any may be an effect."""
        places = {change.place for change in some}

        def among(now: Snapshot) -> Evidence:
            return Evidence(
                *([c for c in kind if c.place in places] for kind in self._evidence(now))
            )

        if solid := (await self._proven(among)).solid:
            return confirmed(describe(solid, self.subject))
        others = [c for c in self._possible(self.context.latest) if c.place in places]
        return by_chance(describe(others, self.subject)) if others else None

    def _evidence(self, now: Snapshot) -> Evidence:
        """The changes that are tied to the action, and that the app is not known to make itself."""
        trees = self.baseline.tree, now.tree

        def tied(some: list[Change]) -> list[Change]:
            if self.is_double_click:
                some = [c for c in some if not relevance.follows_selection(c, *trees)]
            return relevance.related(some, *trees, self.subject)

        return Evidence(*map(tied, self._weighed(now)))

    def _possible(self, now: Snapshot) -> list[Change]:
        """Every change that the app is not known to make by itself."""
        return [change for some in self._weighed(now) for change in some]

    def _weighed(self, now: Snapshot) -> Evidence:
        prompt = next(iter(self._prompt), None)
        evidence = weigh(self.context, self.baseline.tree, now.tree, prompt, self.subject)
        kept = ([c for c in some if not is_misreading(c, self.baseline, now)] for some in evidence)
        return Evidence(*kept)

    def has_same_windows(self, now: Snapshot) -> bool:
        return len(now.windows) == len(self.baseline.windows)

    async def _proven(self, evidence_in: Callable[[Snapshot], Evidence]) -> Evidence:
        """Tell a counter from a clock, and a message from a carousel, which would change again."""
        context, observer = self.context, self.context.observer

        def is_settled(now: Snapshot) -> bool:
            evidence = evidence_in(now)
            return bool(evidence.solid) or not evidence.doubtful

        if is_settled(context.latest):
            return evidence_in(context.latest)
        await observer.access.next_event(context.quirks.lag_seconds / 3)
        await settling.settled_snapshot(observer)
        observer.noise.is_acting, observer.noise.is_watching = False, True
        try:
            if not await context.wait_for(is_settled, CAROUSEL_SECONDS):
                # A slow snapshot may have begun too early to tell.
                await observer.snapshot()
        finally:
            observer.noise.is_watching = False
        return evidence_in(context.latest)


def weigh(
    context: Context, before: Tree, after: Tree, prompt: set[str] | None = None, subject: str = ""
) -> Evidence:
    """The changes that may be an action's effect."""
    evidence = context.observer.noise.weigh(before, after, prompt, subject)

    def counts(change: Change) -> bool:
        is_browsers_own = context.quirks.is_browser and _is_browsers_own(change, after)
        return not (is_browsers_own or _is_tidied_on_leaving(change, before, after))

    return Evidence(*(list(filter(counts, some)) for some in evidence))


def _is_tidied_on_leaving(change: Change, before: Tree, after: Tree) -> bool:
    """Whether a field has lost the focus and only respelt its value, as `7.00` for `7`."""
    _, old, new = change
    if not (old and new) or State.FOCUSED not in old.states - new.states or old.name != new.name:
        return False
    was, now = before.in_clear(old).value or "", after.in_clear(new).value or ""
    return was != now and means_the_same(now, was, is_numeric=new.role is Role.SPIN_BUTTON)


def _is_browsers_own(change: Change, after: Tree) -> bool:
    """Whether a browser has renamed its own tab or window, as it does to say "Memory usage"."""
    _, old, new = change
    if not (old and new) or old.states - {State.ACTIVE} != new.states - {State.ACTIVE}:
        return False
    is_in_page = any(holder.role is Role.WEB_AREA for holder in after.lineage(new))
    return new.role in {Role.TAB, Role.WINDOW} and not is_in_page
