"""Chooses an option of a drop-down or a list by its text."""

from collections.abc import Sequence

from deskhand.engine import clicking, readiness
from deskhand.engine.action import Action
from deskhand.engine.effects import Effect, Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, DeskhandError, NoEffect, did_you_mean
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import ROWS, Role
from deskhand.tree.text import mention, quoted

_MOST_NAMED = 20
_OPTIONS = ROWS | {Role.MENU_ITEM, Role.TAB}


async def choose(action: Action, node: Node, value: str) -> Outcome:
    if node.role is not Role.COMBO_BOX and State.EXPANDABLE not in node.states and node.children:
        option = await _option(action, node, value)
        outcome = await clicking.click(action, option)
        if outcome.effect is Effect.UNCONFIRMED:
            raise NoEffect(f"{mention(option)} was clicked, but is not selected. Read the state.")
        return outcome
    node = (await action.look()).tree.by_id.get(node.id, node)
    if node.value == value:
        return action.confirmed(f"{mention(node)} shows {quoted(value)} already")
    if Verb.CHOOSE in node.can and any(names := await action.controls.options(node)):
        index = _match(node, names, value)
        if await action.sent(action.controls.choose(node, index)):
            return await _confirm(action, node, names[index], names)
    if State.EXPANDED not in node.states:
        await clicking.click(action, node)
    try:
        option = await _option(action, node, value)
    except DeskhandError:
        await readiness.close_popups(action)
        raise
    action.baseline = action.now
    names = [other.text for other in _options(action.now.tree, node, action.first.tree)]
    outcome = await clicking.click(action, option)
    is_combo = node.role is Role.COMBO_BOX
    return await _confirm(action, node, option.text, names) if is_combo else outcome


async def _option(action: Action, node: Node, value: str) -> Node:
    options = _options(action.now.tree, node, action.first.tree)
    if not any(option.text == value for option in options):
        options = _options(await action.observer.look_beyond_view(), node, action.first.tree)
    chosen = options[_match(node, [option.text for option in options], value)]
    return await readiness.ready(action, chosen.id)


def _options(tree: Tree, node: Node, before: Tree) -> list[Node]:
    """Those inside the node, or else in whatever popup or list it has opened."""
    opened = (
        n for n in tree.nodes if n.role in {Role.MENU, Role.LIST} and n.id not in before.by_id
    )
    for holders in ([tree.by_id.get(node.id, node)], tree.having(State.POPUP), list(opened)):
        inner = (n for holder in holders for child in holder.children for n in child.walk())
        if options := [n for n in inner if n.role in _OPTIONS]:
            # A tab's page may hold lists of its own.
            tabs = [option for option in options if option.role is Role.TAB]
            return list({option.id: option for option in tabs or options}.values())
    return []


def _match(node: Node, names: Sequence[str], value: str) -> int:
    for fold in (str, lambda text: text.strip().casefold()):
        found = [index for index, name in enumerate(names) if fold(name) == fold(value)]
        if len(found) == 1:
            return found[0]
        if found:
            raise BadArgument(
                f"{mention(node)} has {len(found)} options {quoted(value)}. Click one."
            )
    listing = ", ".join([*map(quoted, names[:_MOST_NAMED]), *["…"] * (len(names) > _MOST_NAMED)])
    raise BadArgument(
        f"{mention(node)} has no option {quoted(value)}.{did_you_mean(value, names)} "
        f"It offers: {listing or 'none that the app reveals; open it and use the arrow keys'}."
    )


async def _confirm(action: Action, node: Node, name: str, offered: Sequence[str]) -> Outcome:
    async def shows(now: Snapshot) -> str | None:
        current = now.tree.by_id.get(node.id)
        if not current:
            return f"{quoted(name)} was chosen, and {mention(node)} went away"
        if current.value is None and not now.popups and action.baseline.popups:
            return f"{quoted(name)} was chosen; {mention(node)} does not tell what it shows"
        return f"{mention(node)} shows {quoted(name)}" if current.value == name else None

    if detail := await shows(action.now) or await action.wait_for(shows):
        return action.confirmed(detail)
    current = action.now.tree.by_id[node.id]
    if current.value != node.value and current.value in offered:
        shown = quoted(current.value or "")
        raise NoEffect(f"{quoted(name)} was chosen, but {mention(node)} shows {shown}.")
    # A drop-down may show its choice in a shorter form.
    if current.value != node.value:
        return action.confirmed(f"{mention(node)} shows {quoted(current.value or '')}")
    raise NoEffect(
        f"{quoted(name)} was chosen, but {mention(node)} did not change. Read the state."
    )
