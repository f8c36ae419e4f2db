"""Sets a slider, or a spin button that takes no text, and has the app hear of it by a key."""

import math
from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import (
    fields,
    focus,
    readback,
)
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action
from deskhand.engine.snapshot import Snapshot
from deskhand.keys import Chord
from deskhand.tree.meaning import means_the_same
from deskhand.tree.nodes import Node, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_MOST_ARROWS = 300
_FOCUS_SECONDS = 1.0
_NOT_HEARD = "but it could not be moved as a person would, so the app may not have taken it up"


async def actions(context: Context, node: Node, number: float) -> AsyncIterator[Action]:
    wanted = f"{number:f}".rstrip("0").rstrip(".")

    def is_wanted(shown: str) -> bool:
        # A slider may keep its number in single precision.
        is_plain = fields.PLAIN_NUMBER.fullmatch(shown)
        is_close = is_plain and math.isclose(float(shown), number, rel_tol=1e-6)
        return bool(is_close) or means_the_same(shown, wanted, is_numeric=True)

    async def verify(check: EffectCheck, *, is_last: bool = True) -> Conclusion | None:
        def current(now: Snapshot) -> Node | None:
            found = follow(node, check.baseline.tree, now.tree)
            return found and now.tree.in_clear(found)

        def has_answered(now: Snapshot) -> bool:
            found = current(now)
            return not found or is_wanted(found.value or "")

        await context.wait_for(has_answered, context.quirks.lag_seconds)
        if not (found := current(context.latest)):
            return unconfirmed(f"it was sent, and {mention(node)} went away")
        if not is_wanted(shown := found.value or ""):
            if not is_last and shown == check.baseline.tree.in_clear(node).value:
                return None
            raise readback.mismatch(context, node, shown, wanted, was=node.value)
        detail = f"{mention(node)} reads {quoted(shown)}"
        return confirmed(detail) if is_heard else unconfirmed(f"{detail}, {_NOT_HEARD}")

    def is_reached(now: Snapshot) -> bool:
        return is_wanted(now.tree.in_clear(now.tree.by_key.get(node.key, node)).value or "")

    low, high = await context.controls.number_range(node) or (number - 1, number + 1)
    share = (number - low) / (high - low) if high > low else 0.5
    old = context.latest.tree.in_clear(node).value or ""
    has_keys = node.role is Role.SLIDER and await _take_focus(context, node, share)
    is_heard = has_keys or node.role is not Role.SLIDER
    if not has_keys:
        await focus.visit(context, node, share)

    set_number = partial(context.write, lambda controls: controls.set_number(node, number))

    async def write() -> bool:
        nonlocal is_heard
        if not await set_number():
            return False
        if has_keys and not is_wanted(old):
            is_lower = float(old) < number if fields.PLAIN_NUMBER.fullmatch(old) else share > 0.5
            # Swing ignores a number that is set, and is then moved by keys alone.
            if is_heard := bool(await context.wait_for(is_reached, context.quirks.lag_seconds)):
                await _nudge(context, node, is_lower=is_lower, is_at_an_end=share in {0, 1})
                # Within a step of an end, the keys do not come back to where they began.
                if not (is_heard := bool(await context.wait_for(is_reached))):
                    await set_number()
        return True

    yield Action(write, partial(verify, is_last=not has_keys))
    if has_keys:
        is_heard = True
        yield Action(partial(_slide_by_keys, context, node, number), verify)
    raise readback.mismatch(context, node, node.value or "", wanted, was=node.value or "")


async def _take_focus(context: Context, slider: Node, share: float) -> bool:
    """Give a slider the focus, so that keys reach it. Says whether that could be done."""
    if not await fields.can_type(context, slider):
        return False
    window, has_focus = (
        context.latest.window_of(slider),
        partial(context.controls.has_focus, slider),
    )
    await context.lease.give_focus(window, "A slider takes keys only in the active window")
    if await has_focus():
        return True
    can_ask = Verb.FOCUS in slider.can
    if not (can_ask and await context.write(lambda controls: controls.focus(slider))):
        await focus.click_across(context, slider, share)
    return bool(await poll_until(has_focus, _FOCUS_SECONDS, context.observer.pause))


async def _nudge(context: Context, slider: Node, *, is_lower: bool, is_at_an_end: bool) -> None:
    """Go a step towards the old value and back. Many apps ignore a value that is only set."""
    there, back = _arrows(slider)[:: 1 if is_lower else -1]
    keyboard, start = await context.lease.keyboard(), await _shown(context, slider)
    await keyboard.press(there)
    if await _shown(context, slider) == start and is_at_an_end:
        # It runs the other way round, and was at that end.
        await keyboard.press(back)
        back = there
    await keyboard.press(back)


async def _slide_by_keys(context: Context, slider: Node, number: float) -> None:
    """Press an arrow key once to learn its step, and then as often as it takes."""

    async def value() -> float:
        shown = await _shown(context, slider)
        return float(shown) if fields.PLAIN_NUMBER.fullmatch(shown) else number

    keyboard, start = await context.lease.keyboard(), await value()
    back, there = _arrows(slider)[:: 1 if number > start else -1]
    await keyboard.press(there)
    now = await value()
    presses = round((number - now) / (now - start)) if now != start else 0
    for _ in range(abs(presses) if abs(presses) <= _MOST_ARROWS else 0):
        await keyboard.press(there if presses > 0 else back)


def _arrows(slider: Node) -> tuple[Chord, ...]:
    """The keys for less and for more. In GTK the other two would move the focus."""
    is_upright = slider.bounds and slider.bounds.height > slider.bounds.width
    return tuple(map(Chord, ("Down", "Up") if is_upright else ("Left", "Right")))


async def _shown(context: Context, slider: Node) -> str:
    tree = (await context.settled()).tree
    return tree.in_clear(tree.by_key.get(slider.key, slider)).value or ""
