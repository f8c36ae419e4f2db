"""Fills a date or a time, part by part."""

from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.gestures import Gestures
from deskhand.engine import settling
from deskhand.engine.actions import fields, focus, hit_test, readback, segments
from deskhand.engine.actions.typing import Typist
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed
from deskhand.engine.pipeline import Action
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NoEffect
from deskhand.keys import Chord
from deskhand.tree.meaning import looks_like_a_date, means_the_same
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.shapes import segments_of
from deskhand.tree.text import mention, quoted

# A day that the old month lacks is taken only once the month has been typed.
_ROUNDS = 2
_KEY_SECONDS = 0.25


def is_written_in_one(field: Node) -> bool:
    """Whether it is a spin button whose one text is a date or a time."""
    is_spin = field.role is Role.SPIN_BUTTON and State.EDITABLE in field.states
    return is_spin and looks_like_a_date(field.value or "")


async def part_actions(
    context: Context, reach: hit_test.Reach, value: str
) -> AsyncIterator[Action]:
    """Select each part of such a text, and type over it."""
    field, parts = reach.node, segments.split_like(reach.node, value)
    await focus.enter(context, reach)
    typist = Typist(context, await context.lease.keyboard(), field)

    async def type_each() -> None:
        for number, part in list(enumerate(parts)) * _ROUNDS:
            text = (await typist.selection()).text
            if len(spans := segments.spans(text)) != len(parts):
                return
            if not means_the_same(text[slice(*spans[number])], part, is_numeric=True):
                if not await fields.select_span(context, field, spans[number]):
                    return
                await typist.type(part)

    wanted = field.value or ""
    for (start, end), part in reversed(list(zip(segments.spans(wanted), parts, strict=True))):
        wanted = wanted[:start] + part + wanted[end:]
    yield Action(type_each, partial(readback.verify_text, field, field.value or "", wanted))


async def segment_actions(context: Context, field: Node, value: str) -> AsyncIterator[Action]:
    """Focus each part of a field that has an element for each, and type it."""
    wanted = list(zip(segments_of(field), segments.split(field, value), strict=True))
    for segment, part in wanted:
        if part.isdecimal():
            await readback.check_range(context, segment, float(part))

    async def check_focus(gestures: Gestures) -> None:
        await gestures.flush()
        await settling.wait_until_quiet(context.observer, _KEY_SECONDS)
        for segment, _ in wanted:
            if await context.controls.has_focus(segment):
                return
        raise NoEffect(
            f"The focus left {mention(field)}, so the rest was not sent. Read the state."
        )

    async def type_each() -> None:
        for number, (segment, part) in enumerate(wanted):
            if number:
                # A request for the focus would overtake keys that are still on their way.
                last = partial(has_taken, some=wanted[number - 1 : number])
                await context.wait_for(last, context.quirks.lag_seconds)
            await focus.enter(context, hit_test.Reach(segment))
            gestures = await context.lease.keyboard()
            if part:
                await gestures.type(part, check=partial(check_focus, gestures))
            else:
                await gestures.press(Chord("BackSpace"))
        context.observer.edited = field.key

    def has_taken(now: Snapshot, some: list[tuple[Node, str]] = wanted) -> bool:
        current = [(now.tree.by_key.get(segment.key), part) for segment, part in some]
        return all(segment and segments.shows(segment, part) for segment, part in current)

    async def verify(_: EffectCheck) -> Conclusion:
        taken = await context.wait_for(has_taken, context.quirks.lag_seconds)
        shown = context.latest.tree.by_key.get(field.key, field).value or ""
        if not taken:
            raise NoEffect(
                f"The value did not take: {mention(field)} reads {quoted(shown)}, "
                f"not {quoted(value)}."
            )
        return confirmed(f"{mention(field)} reads {quoted(shown)}")

    yield Action(type_each, verify)
