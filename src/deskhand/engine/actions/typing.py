"""Types into a field at the field's own pace, and stops the moment that the focus leaves it."""

import re
import time

from deskhand.drivers.base import TextState
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.gestures import Gestures
from deskhand.engine import settling
from deskhand.engine.actions import readback
from deskhand.engine.context import Context
from deskhand.engine.ids import follow
from deskhand.errors import BadArgument, NoEffect, NotReady, Refused, UnknownElement
from deskhand.keys import Chord, Modifier
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import sounds_secret
from deskhand.tree.roles import CELLS, CONTROLS, PRESSABLE, Role
from deskhand.tree.text import mention
from deskhand.waiting import poll_until

_RUN = 256
_RUNS = re.compile(f"\n|[^\n]{{1,{_RUN}}}")
NEW_LINE = Chord("Return", (Modifier.SHIFT,))
# Each of this many keys is seen to arrive before the next is sent. After them, every so many are.
_WATCHED_KEYS, _KEYS_PER_LOOK = 64, 32
_ARRIVAL_SECONDS, _BUSY_SECONDS, _POLL_SECONDS = 0.25, 3.0, 0.002
# A mask turns down the marks that it writes itself, and those may come several in a row.
_MOST_TURNED_DOWN = 3


def check_lines(field: Node, text: str) -> None:
    if field.role is not Role.TEXT_AREA and ("\n" in text or "\r" in text):
        raise BadArgument(
            f"{mention(field)} holds one line, and the value has several. Remove the line break."
        )


async def check_typeable(context: Context, field: Node, text: str) -> None:
    """Raise unless keys can give a field this text. The error names no character of a secret."""
    if "\t" in text:
        raise BadArgument(
            f"{mention(field)} takes text only as keys, and the Tab key would leave it. Use spaces."
        )
    keyboard = await context.lease.keyboard()
    try:
        await keyboard.check_text(text)
    except Refused:
        if context.engine.secrets.mask(text) == text:
            raise
        raise Refused(
            "The active keyboard layout cannot type this secret, so none of it was sent. Ask the "
            "person to switch the layout."
        ) from None


def note_entry(context: Context, focus: Node | None, text: str) -> None:
    """Before a text goes to the focus: refuse a button, and learn the text if it is a secret."""
    if focus and focus.role in PRESSABLE:
        raise NotReady(
            f"Nothing editable has the focus: {mention(focus)} has. Click a field first."
        )
    states = focus.states if focus else frozenset()
    is_elsewhere = State.EDITABLE in states and State.TERMINAL not in states
    if State.SECRET in states or (not is_elsewhere and _asks_for_a_secret(context.latest.tree)):
        context.engine.secrets.add(text)


def _asks_for_a_secret(tree: Tree) -> bool:
    """Whether a terminal in front ends in a prompt such as `Password:`."""
    front = (node for top in tree.root.children[:1] for node in top.walk())
    texts = (node.value or "" for node in front if State.TERMINAL in node.states)
    prompts = (text.rstrip().rpartition("\n")[2] for text in texts)
    return any(prompt.endswith(tuple(":;?>])")) and sounds_secret(prompt) for prompt in prompts)


class Typist:
    """Sends keys to one field, which has the focus."""

    def __init__(self, context: Context, gestures: Gestures, field: Node) -> None:
        self._context = context
        self._gestures = gestures
        self._field = field
        self._keys = self._turned_down = 0
        self._seen: TextState | None = None

    async def type(self, text: str, head: str = "", tail: str = "") -> None:
        """Type between `head` and `tail`, in runs: a pause cannot stop keys that are queued."""
        typed, keeps_pace, since_check = head, True, 0

        async def taken() -> None:
            nonlocal keeps_pace, since_check
            if keeps_pace:
                keeps_pace = await readback.wait_for_text(self._context, self._field, typed + tail)
            since_check = 0

        for piece in _RUNS.findall(re.sub(r"\r\n?", "\n", text)):
            if since_check >= _RUN:
                await taken()
            typed, since_check = typed + piece, since_check + len(piece)
            # A bare Return might send what is in the field.
            if piece == "\n":
                await self.press(NEW_LINE)
            else:
                await self._gestures.type(piece, taken, self._before_key)

    async def press(self, chord: Chord) -> None:
        await self._before_key()
        await self._gestures.press(chord)

    async def select_all(self, chord: Chord, gestures: Gestures) -> None:
        """Press the shortcut for that, which is no part of the text and may change nothing."""
        await self._before_key()
        await gestures.press(chord)
        self._keys = 0
        is_all = self._seen and self._seen[1:] == (0, len(self._seen.text))
        if is_all or not self._context.engine.supports(Capability.TEXT_SELECTION):
            self._seen = None

    async def selection(self) -> TextState:
        """The field's text and selection, once the last key has arrived."""
        await self._wait_for_last_key()
        self._seen = None
        return await self._read()

    async def _before_key(self) -> None:
        is_watched = self._keys < _WATCHED_KEYS or State.SECRET in self._field.states
        if is_watched or self._keys % _KEYS_PER_LOOK == 0:
            await self._gestures.flush()
            has_arrived = await self._wait_for_last_key()
            self._seen = await self._read()
            if not await self._has_focus():
                await self._follow_focus(has_arrived)
        self._keys += 1

    async def _wait_for_last_key(self) -> bool:
        if self._seen is None or self._turned_down >= _MOST_TURNED_DOWN:
            return True
        context, began, seen = self._context, time.monotonic(), self._seen
        now = seen

        async def is_over() -> bool:
            nonlocal now
            now = await self._read()
            is_late = time.monotonic() - began > _ARRIVAL_SECONDS
            return now != seen or (is_late and not context.observer.access.is_working())

        await poll_until(is_over, _BUSY_SECONDS, _POLL_SECONDS)
        has_arrived = now != seen
        # A caret that has moved alone may only have caught up with the key before. A secret gives
        # any app the time to pass the focus on.
        is_careful = context.quirks.reports_focus_late or State.SECRET in self._field.states
        if has_arrived and (is_careful or now.text == seen.text):
            await settling.wait_until_quiet(context.observer, _ARRIVAL_SECONDS)
        self._turned_down = 0 if has_arrived else self._turned_down + 1
        return has_arrived

    async def _read(self) -> TextState:
        return await readback.text_state(self._context, self._field) or TextState("", -1, -1)

    async def _has_focus(self) -> bool:
        try:
            return await self._context.controls.has_focus(self._field)
        except UnknownElement:
            return False

    def _is_a_suggestion(self, focus: Node, before: Tree, now: Tree) -> bool:
        """Whether it is no control, nor a row of a list that was there before the first key."""
        is_new = focus.key not in before.by_key or now.within(focus, State.POPUP)
        is_offered = is_new or self._context.quirks.is_browser or focus.role not in CELLS
        return bool(is_offered) and focus.role not in CONTROLS - {Role.MENU_ITEM}

    async def _follow_focus(self, has_arrived: bool) -> None:
        """Raise, unless the field was only rebuilt, or a list of suggestions claims the focus."""
        context, before = self._context, self._context.latest.tree
        now = (await context.settled()).tree
        field, focus = follow(self._field, before, now), now.focus
        if field and State.FOCUSED in field.states:
            self._field = field
            self._seen = await self._read()
            return
        is_offer = not focus or self._is_a_suggestion(focus, before, now)
        if field and self._keys and has_arrived and is_offer:
            if now.root.children[0].key == before.root.children[0].key:
                return
        await self._gestures.check_keyboard()
        where = f" for {mention(focus)}" if focus else ""
        sent = "the rest was not sent" if self._keys else "no text was sent"
        stray = "" if has_arrived else " The last key may have gone there."
        raise NoEffect(
            f"The focus left {mention(self._field)}{where}, so {sent}.{stray} Read the state."
        )
