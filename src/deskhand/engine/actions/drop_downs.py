"""Checks a choice in a drop-down by reading back what the drop-down shows."""

from collections.abc import Sequence

from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NoEffect
from deskhand.tree import shapes
from deskhand.tree.diff import changes
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted


def offering(tree: Tree, option: Node) -> Node | None:
    """The open drop-down that this is an option of, if that shows one of its options."""
    opener = next((holder.opener for holder in tree.lineage(option) if holder.opener), "")
    box = tree.by_key.get(opener)
    if not (box and box.role is Role.COMBO_BOX):
        return None
    options = shapes.options(tree, box)
    is_plain = not any(State.EDITABLE in node.states for node in box.walk())
    is_option = any(option.key == other.key for other in options)
    return box if is_plain and is_option and box.value in {n.text for n in options} else None


async def verify_click(box: Node, option: Node, check: EffectCheck) -> Conclusion:
    """Check a click on an option. Some open a dialog or run a command, and are never shown."""
    context, before = check.context, check.baseline

    def has_closed(now: Snapshot) -> bool:
        return option.id not in now.tree.by_id

    await context.wait_for(has_closed, context.quirks.lag_seconds)
    offered = [other.text for other in shapes.options(before.tree, box)]
    try:
        return await confirm(context, box, option.text, offered, before)
    except NoEffect:
        now = context.latest.tree
        own = {n.key for n in (*box.walk(), *(shapes.menu_of(before.tree, box) or box).walk())}
        current = follow(box, before.tree, now) or box
        own.update(part.key for part in current.walk())
        elsewhere = [c for c in changes(before.tree, now) if c.after and c.after.key not in own]
        if current.value == box.value and (conclusion := await check.conclude_from(elsewhere)):
            return conclusion
        raise


async def confirm(
    context: Context, node: Node, name: str, offered: Sequence[str], before: Snapshot
) -> Conclusion:
    """Read back what a drop-down shows. `before` is the app as the choice was made."""

    chosen = f"{quoted(name)} was chosen"

    def shows(now: Snapshot) -> Conclusion | None:
        current = follow(node, before.tree, now.tree) or _stood_for(node, before.tree, now.tree)
        if not current:
            return unconfirmed(f"{chosen}, and {mention(node)} went away before it could be read")
        if State.SECRET in current.states and not now.popups:
            return unconfirmed(f"{chosen}, but {mention(node)} is secret, so it was not read")
        if current.value is None and not now.popups and before.popups:
            return unconfirmed(f"{chosen}, but {mention(node)} does not tell what it shows")
        return confirmed(f"{mention(node)} shows {quoted(name)}") if current.value == name else None

    if conclusion := await context.wait_for(shows):
        return conclusion
    current = follow(node, before.tree, context.latest.tree) or node
    shown = quoted(current.value or "")
    if current.value == node.value:
        raise NoEffect(f"{chosen}, but {mention(node)} did not change. Read the state.")
    if current.value in offered:
        raise NoEffect(f"{chosen}, but {mention(node)} shows {shown}.")
    # A drop-down may show its choice in a shorter form.
    short = (current.value or "").rstrip("….")
    if short and [other for other in offered if short in other] == [name]:
        return confirmed(f"{mention(node)} shows {shown}")
    return unconfirmed(f"{chosen}, but {mention(node)} shows {shown}, which is none of its options")


def _stood_for(stand_in: Node, before: Tree, now: Tree) -> Node | None:
    """The drop-down in a page whose list Firefox has shown in a drop-down of its own."""
    boxes = [
        node
        for node in before.nodes
        if node.role is Role.COMBO_BOX and node.key != stand_in.key and node.value == stand_in.value
    ]
    opened = [n for box in boxes if (n := now.by_key.get(box.key)) and State.FOCUSED in n.states]
    return opened[0] if len(opened) == 1 and not stand_in.name else None
