"""Runs a step that acts: it finds what the words mean, and performs the command."""

import contextlib
import dataclasses
from pathlib import Path

from deskhand.drivers.base import App, WindowAction
from deskhand.engine import Ask, Effect, WindowChoice, window_called
from deskhand.errors import BadArgument, DeskhandError, Replaced, Unclear
from deskhand.judge.base import Kind, Pick
from deskhand.judge.menus import first_entry
from deskhand.judge.wording import words_for
from deskhand.steps.commands import command_for, wanted_for
from deskhand.steps.points import Aim, aim_of
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import StepResult, Timing
from deskhand.steps.step import Step, StepKind, menu_path
from deskhand.tree.nodes import Node
from deskhand.tree.shapes import is_file_dialog
from deskhand.tree.text import mention

_MOST_PICKS = 3
_DIALOG_SECONDS = 5.0
_MAY_QUIT_THE_APP = {StepKind.CLICK, StepKind.PRESS, StepKind.MENU, StepKind.WINDOW}


async def act(
    resolver: Resolver, step: Step, seconds: float, ask: Ask | None, folder: Path
) -> None:
    """Act, and pick again if what the words meant was relabelled or rebuilt before it was used."""
    has_words = step.targets and not any(words.startswith("#") for words in step.targets)
    for _ in range(_MOST_PICKS - 1 if has_words else 0):
        with contextlib.suppress(Replaced):
            return await _act(resolver, step, seconds, ask, folder)
    return await _act(resolver, step, seconds, ask, folder)


def worded(result: StepResult, words: str, node: Node, kind: Kind) -> str | None:
    """A target as a spec can hold it: an id becomes words, or None if none single it out."""
    if words != f"#{node.id}":
        return words
    if not result.after or node.id not in result.after.tree.by_id:
        return None
    return words_for(result.after.tree, node, kind)


def picked(pick: Pick, said: str = "") -> str:
    """What some words were taken to mean, unless a detail has `said` so, and what was forgiven."""
    assert pick.node
    is_said = mention(pick.node) in said
    lenience = f"(lenient: {pick.lenience})" if pick.lenience else ""
    return lenience if is_said else f"→ {mention(pick.node)} {lenience}".strip()


async def _act(
    resolver: Resolver, step: Step, seconds: float, ask: Ask | None, folder: Path
) -> None:
    result, aims = resolver.result, [aim_of(target) for target in step.targets]
    picks: dict[str, Pick] = {}
    for aim in (aim for aim in aims if aim.words and aim.words not in picks):
        picks[aim.words] = await resolver.find(aim.words, wanted_for(step, aim), seconds)
    nodes = [picks[aim.words].node if aim.words else None for aim in aims]
    result.targets = list(filter(None, nodes))
    if step.kind is StepKind.MENU:
        result.targets = await _wait_for_menu(resolver, step, seconds)
    elif step.kind is StepKind.CHOOSE_FILE:
        await _wait_for_file_dialog(resolver, seconds)
    result.before = result.after or await resolver.snapshot()
    wordings = [_aim_worded(resolver, step, *pair) for pair in zip(aims, nodes, strict=True)]
    if None not in wordings:
        result.worded = dataclasses.replace(step, targets=tuple(filter(None, wordings)))
    if step.kind is StepKind.WINDOW and step.value:
        nodes = [await _the_window(resolver, step, seconds)]
        if not (step.action or step.size or step.point):
            return
    app = resolver.acting
    with result.timing(Timing.ACT):
        command = command_for(step, nodes, folder, resolver.session.home_of(resolver.app))
        outcome = await resolver.session.perform(app, command, ask=ask, enable_seconds=seconds)
    result.take(outcome)
    if outcome.after or app != resolver.app:
        await _follow_dialog(resolver, app)
    elif step.kind not in _MAY_QUIT_THE_APP:
        raise DeskhandError(outcome.detail)
    if result.effect is Effect.UNCONFIRMED:
        result.details = [f"unconfirmed: {outcome.detail}"]
    if said := " ".join(filter(None, (picked(pick, result.detail) for pick in picks.values()))):
        result.details.insert(0, said)


async def _follow_dialog(resolver: Resolver, acted_on: App) -> None:
    """Go on to another process's dialog that the step opened, or back from one that it closed."""
    result = resolver.result
    if result.after and await resolver.session.acting_for(resolver.app) == acted_on:
        return
    assert result.before
    now = await resolver.snapshot()
    is_back = now.app == resolver.app
    tops = (result.before if is_back else now).tree.root.children
    if result.effect is Effect.UNCONFIRMED and tops and now.app != acted_on:
        result.effect = Effect.CONFIRMED
        result.details = [f"{mention(tops[0])} {'went away' if is_back else 'appeared'}"]


def _aim_worded(resolver: Resolver, step: Step, aim: Aim, node: Node | None) -> str | None:
    """A target as a spec can hold it. Its pixels are the window's, and not a screenshot's."""
    if node:
        words = worded(resolver.result, aim.words, node, wanted_for(step, aim))
        return words and str(aim._replace(words=words))
    assert aim.pixel
    assert resolver.result.before
    pixel = resolver.session.pixel_in_window(resolver.result.before, *aim.pixel)
    return str(aim._replace(pixel=pixel))


async def _the_window(resolver: Resolver, step: Step, seconds: float) -> Node:
    """The window of a step's title, once it shows. Named alone or raised, it is then meant."""
    async for snapshot in resolver.changes(seconds):
        with contextlib.suppress(BadArgument):
            window_called(snapshot.tree, step.value)
            break
    window, result = window_called(snapshot.tree, step.value), resolver.result
    if step.value == f"#{window.id}":
        is_alone = sum(top.name == window.name for top in snapshot.tree.root.children) == 1
        result.worded = dataclasses.replace(step, value=window.name) if is_alone else None
    if step.action is WindowAction.RAISE or not (step.action or step.size or step.point):
        resolver.session.choose_window(snapshot.app, WindowChoice.of(window, snapshot.tree))
        await resolver.snapshot()
        result.details = [f"steps now mean {mention(window)}"]
    return window


async def _wait_for_menu(resolver: Resolver, step: Step, seconds: float) -> list[Node]:
    """The entry at which a path begins, once it shows. If none does, the command says why."""
    async for snapshot in resolver.changes(seconds):
        with contextlib.suppress(Unclear):
            return [first_entry(snapshot.tree, menu_path(step.value))]
    return []


async def _wait_for_file_dialog(resolver: Resolver, seconds: float) -> None:
    """A portal takes some seconds to start. If no dialog comes, the command says so."""
    async for snapshot in resolver.changes(max(seconds, min(_DIALOG_SECONDS, resolver.patience))):
        if any(map(is_file_dialog, snapshot.tree.root.children[:1])):
            return
