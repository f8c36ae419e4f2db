"""Writes to a field that was only seen. Pixels say if it has the focus, and what it holds."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.gestures import Gestures
from deskhand.engine import settling
from deskhand.engine.actions import clicks, hit_test, readback
from deskhand.engine.actions.typing import NEW_LINE, check_lines, check_typeable
from deskhand.engine.commands import Click
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NoEffect
from deskhand.keys import Chord, Modifier
from deskhand.sight.layer import BLINK_SECONDS
from deskhand.sight.marks import crop
from deskhand.sight.regions import own
from deskhand.sight.request import BULLET
from deskhand.tree.click_point import click_point
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.lookalikes import may_be, shape
from deskhand.tree.meaning import means_the_same
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import FIELDS, Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_REACTION_SECONDS, _ARRIVAL_SECONDS, _POLL_SECONDS = 0.05, 0.25, 0.004
_WATCHED_KEYS, _KEYS_PER_LOOK = 64, 16
_MOST_TURNED_DOWN = _MOST_LOOKS = 3
_RING = 4


async def fill_actions(context: Context, field: Node, text: str) -> AsyncIterator[Action]:
    """Replace the text of a field, or of a table's cell."""
    is_cell = field.role is Role.TABLE_CELL
    check_lines(field, text)
    await check_typeable(context, field, text)
    before = _text_of(context, field)
    await _enter(context, field)
    context.observer.sight.note_typing(field)
    typist = _Typist(context, await context.lease.keyboard(), field)

    async def retype() -> None:
        # A field that looks empty may hold spaces.
        await typist.select_all(len(before))
        await (typist.type(text) if text else typist.press(Chord("BackSpace")))
        if is_cell:
            await typist.press(Chord("Return"))
        elif text and _goes_on(_text_of(context, await typist.settled()), text):
            # The app has offered a completion.
            await typist.press(Chord("Delete"))

    yield Action(retype, partial(_verify, field, before, text), reads_back=True)


async def type_actions(context: Context, text: str) -> AsyncIterator[Action]:
    """Type at the caret of a window that was seen, wherever that is."""
    gestures, focus = await context.lease.keyboard(), context.latest.tree.focus

    async def verify(check: EffectCheck) -> Conclusion:
        def arrived(now: Snapshot) -> str | None:
            for node in (n for n in now.tree.having(State.SEEN) if n.role in FIELDS):
                old, new = texts.get(node.key, ""), _text_of(context, node)
                if State.SECRET in node.states and new != old:
                    context.engine.secrets.add(text)
                typed = BULLET * len(text) if node.is_hidden else shape(_squeezed(text))
                if typed and shape(_squeezed(new)).count(typed) > shape(_squeezed(old)).count(
                    typed
                ):
                    return _shows(node)
            return None

        if detail := await context.wait_for(arrived):
            return confirmed(detail)
        return unconfirmed("it was sent, but the text could not be read back from the pixels")

    texts = dict(context.observer.sight.texts)
    typist = focus and _Typist(context, gestures, focus)
    yield Action(partial(typist.type if typist else gestures.type, text), verify)


class _Typist:
    """Sends keys to a field, and stops if the caret turns up in another."""

    def __init__(self, context: Context, gestures: Gestures, field: Node) -> None:
        self._context = context
        self._gestures = gestures
        self._field = field
        self._others = [
            node
            for node in context.latest.tree.having(State.SEEN)
            if node.role in FIELDS and node.key != field.key
        ]
        self._seen: list[bytes] = []
        self._keys = self._turned_down = 0

    async def type(self, text: str) -> None:
        for number, line in enumerate(re.split("\r\n?|\n", text)):
            if number:
                await self.press(NEW_LINE)
            await self._gestures.type(line, self._taken, self._before_key)

    async def press(self, chord: Chord) -> None:
        await self._before_key()
        await self._gestures.press(chord)

    async def select_all(self, length: int) -> None:
        """Select by the keys that every toolkit has. In Tk, Ctrl+A goes to the line's start."""
        far = (self._context.quirks.command,) if self._field.role is Role.TEXT_AREA else ()
        await self._gestures.press(Chord("End", far))
        if not length:
            await self._gestures.press(Chord("Home", (*far, Modifier.SHIFT)))
            return
        await self._taken()
        (plain,) = await _pixels(self._context, self._field, [self._field])
        await self._gestures.press(Chord("Home", (*far, Modifier.SHIFT)))

        async def is_selected() -> bool:
            (now,) = await _pixels(self._context, self._field, [self._field])
            return sum(a != b for a, b in zip(plain, now, strict=False)) > 60

        if not await poll_until(is_selected, _ARRIVAL_SECONDS, _POLL_SECONDS):
            # Xaw selects nothing.
            await self._gestures.press(Chord("End", far))
            for _ in range(length):
                await self._gestures.press(Chord("BackSpace"))
            await self._taken()

    async def settled(self) -> Node:
        return (await self._context.settled()).tree.by_key.get(self._field.key, self._field)

    async def _taken(self) -> None:
        await settling.wait_until_quiet(self._context.observer)

    async def _before_key(self) -> None:
        is_watched = self._keys < _WATCHED_KEYS or State.SECRET in self._field.states
        self._keys += 1
        if not (is_watched or self._keys % _KEYS_PER_LOOK == 0):
            return
        context, last = self._context, self._seen

        async def has_arrived() -> bool:
            is_idle = not context.observer.access.is_working()
            self._seen = await _pixels(context, self._field, [self._field, *self._others])
            return self._seen != last and is_idle

        seconds = _ARRIVAL_SECONDS if self._turned_down < _MOST_TURNED_DOWN else 0
        is_taken = await poll_until(has_arrived, seconds, _POLL_SECONDS)
        self._turned_down = 0 if is_taken else self._turned_down + 1
        # An app draws a key's character before it passes the focus on.
        for _ in range(_MOST_LOOKS if last and self._others else 0):
            drawn = self._seen
            await self._taken()
            await has_arrived()
            if self._seen == drawn and not context.observer.access.is_working():
                break
        if last and (self._seen[1:] != last[1:] or not is_taken):
            now = await context.settled()
            if where := _elsewhere(now, self._field):
                raise NoEffect(
                    f"The focus left {mention(self._field)} for {where}, so the rest was not "
                    "sent. Read the state."
                )


async def _enter(context: Context, field: Node) -> None:
    """Click a field, and wait for a caret or a ring there. A cell's editor is opened with F2."""
    assert field.bounds
    middle, offset = click_point(field) or field.bounds.centre, Point(0, 0)
    if field.role is Role.COMBO_BOX:
        offset = Point(field.bounds.x + field.bounds.width // 3 - middle.x, 0)
    send = await clicks.aim(context, Click(field.id), hit_test.Reach(field, offset))
    before = await _pixels(context, field, [field], _RING)
    await send()
    if field.role is Role.TABLE_CELL:
        await context.settled()
        before = await _pixels(context, field, [field], _RING)
        await (await context.lease.keyboard()).press(Chord("F2"))

    async def has_answered() -> bool:
        now = await context.current()
        context.observer.is_current = False
        has_caret = (
            State.FOCUSED
            in now.tree.by_key.get(field.key, field._replace(states=frozenset())).states
        )
        return has_caret or await _pixels(context, field, [field], _RING) != before

    await asyncio.sleep(_REACTION_SECONDS)
    is_in = await poll_until(has_answered, BLINK_SECONDS, _POLL_SECONDS)
    where = _elsewhere(context.latest, field)
    if where or not is_in:
        why = f", which is on {where}" if where else ", or shows no caret"
        raise NoEffect(f"{mention(field)} would not take the focus{why}, so no text was sent.")


def _elsewhere(now: Snapshot, field: Node) -> str:
    """What has the keys, if that is seen to be something other than a field."""
    tree, focus = now.tree, now.tree.focus
    front = tree.root.children[0] if tree.root.children else None
    if (
        front
        and field.key not in {node.key for node in front.walk()}
        and field.role is not Role.TABLE_CELL
    ):
        return mention(front)
    is_other = focus and State.SEEN in focus.states and focus.key != field.key
    is_over = focus and focus.bounds and field.bounds and focus.bounds.holds(field.bounds.centre)
    return mention(focus) if focus and is_other and not is_over else ""


async def _pixels(context: Context, field: Node, nodes: list[Node], margin: int = 0) -> list[bytes]:
    """What is drawn now at some nodes of a field's window."""
    window = context.latest.window_of(field)
    if not (window and (picture := await context.observer.picture(window))):
        return [b""] * len(nodes)
    image, boxes = picture.image(), (own(n.bounds or Rect(0, 0, 1, 1), window) for n in nodes)
    return [crop(image, box.grown(*[margin] * 4)).convert("L").tobytes() for box in boxes]


def _text_of(context: Context, node: Node) -> str:
    if node.role is Role.TABLE_CELL:
        return context.latest.tree.in_clear(node).name
    return context.observer.sight.texts.get(node.key, "")


def _shows(field: Node) -> str:
    return f"{mention(field)} shows {'as many characters' if field.is_hidden else 'the text'}"


def _squeezed(text: str) -> str:
    """A text without its spaces, of which pixels cannot tell how many there are."""
    return "".join(text.split())


def _goes_on(shown: str, text: str) -> bool:
    return len(_squeezed(shown)) > len(_squeezed(text)) and shape(shown).startswith(shape(text))


async def _verify(field: Node, before: str, wanted: str, check: EffectCheck) -> Conclusion:
    context, name = check.context, mention(field)

    def holds(now: Snapshot) -> bool:
        node = now.tree.by_key.get(field.key)
        shown = _text_of(context, node) if node else None
        if shown is None or (node and node.is_hidden):
            return shown is not None and len(shown) == len(wanted)
        is_numeric = field.role is Role.SPIN_BUTTON
        return shown.split() == wanted.split() or means_the_same(
            shown, wanted, is_numeric=is_numeric
        )

    is_held = await context.wait_for(holds)
    if not (node := context.latest.tree.by_key.get(field.key)):
        return unconfirmed(f"it was sent, and {name} went away before it could be read")
    context.observer.edited, shown = node.key, _text_of(context, node)
    if State.SECRET in node.states:
        context.engine.secrets.add(wanted)
    is_secret = State.SECRET in node.states or context.engine.secrets.mask(wanted) != wanted
    reads = "" if is_secret else f"; it seems to read {quoted(shown)}"
    if State.CLIPPED in node.states and not is_held:
        return unconfirmed(f"it was sent, but {name} is too small to show all of it{reads}")
    is_near = (
        shown != before
        and may_be(shown, wanted)
        and len(_squeezed(shown)) == len(_squeezed(wanted))
    )
    if (node.doubts and not node.is_hidden) or (is_near and not is_held):
        return unconfirmed(f"it was sent, but {name} could not be read surely{reads}")
    if is_held and node.is_hidden and shown == before and wanted:
        return unconfirmed(f"it was sent, but {name} showed as many characters before")
    if is_held:
        context.observer.sight.note_whole(node)
        if is_secret or shown.split() == wanted.split():
            return confirmed(_shows(node))
        return confirmed(f"the app reformatted it: {name} reads {quoted(shown)}")
    if is_secret:
        raise NoEffect(f"{name} shows {len(shown)} characters, and was given {len(wanted)}.")
    raise readback.mismatch(context, node, shown, wanted, was=before)
