"""Chooses between an element's own action and the pointer, which also moves the focus."""

from deskhand.engine.actions import aiming, hit_test, intents
from deskhand.engine.context import Context
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import CONTROLS, Role


async def needs_pointer(context: Context, reach: hit_test.Reach, verb: Verb) -> bool:
    """Whether a click would do more than the element's own action, which moves no focus."""
    node, now = reach.node, context.latest
    window, route = now.window_of(node), context.routes.click()
    if reach.needs_pointer:
        return True
    is_in_menu = intents.is_in_menu(now.tree, node)
    if verb is Verb.FOCUS or is_in_menu or not (window and window.placed and node.bounds):
        return False
    point = aiming.point_of(context, node)
    # The middle of a drop-down may be its entry, and that of a tab its close button.
    inner = (part for child in node.children for part in child.walk() if part.role in CONTROLS)
    if not window.bounds.holds(point) or any(n.bounds and n.bounds.holds(point) for n in inner):
        return False
    if node.bounds.is_too_small_to_aim_at:
        return False
    is_quiet = context.quirks.toggles_quietly and State.CHECKABLE in node.states
    if context.quirks.press_focuses and State.FOCUSABLE in node.states:
        return False
    if is_quiet or context.is_editing_other_than(node):
        return await context.lease.can_use(window, route)
    # A click there has only just done what it does to the focus.
    is_repeat = context.observer.just_clicked == node.key
    if (is_repeat and aiming.seconds_until_apart(context, point)) or context.quirks.press_focuses:
        return False
    is_focusable = State.FOCUSABLE in node.states or node.role is Role.COMBO_BOX
    takes_focus = is_focusable and State.FOCUSED not in node.states
    return takes_focus and await context.lease.can_use(window, route, freely=True)


def what_a_press_lacks(context: Context, node: Node) -> str:
    """What the app misses, if an element's own action must stand in for a click that does more."""
    if intents.is_in_menu(context.latest.tree, node):
        return ""
    if context.quirks.toggles_quietly and State.CHECKABLE in node.states:
        return "the app was not told of a click, which needs the pointer"
    if context.is_editing_other_than(node) and not context.quirks.press_focuses:
        return "the field that was filled was not left, so the app may not have taken its value"
    return ""
