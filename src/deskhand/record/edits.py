"""A run of typing or adjusting: which field it went to, and what that held at its end."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.drivers.witness import Key, Spot
from deskhand.keys import Chord
from deskhand.record.drafts import Draft, writes
from deskhand.record.sights import Sight, Timeline
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role
from deskhand.tree.shapes import open_entries

ADJUSTED = frozenset({Role.SLIDER, Role.SPIN_BUTTON, Role.COMBO_BOX})
_POINTER = Chord("pointer")
_ALIKE_PERCENT = 75


def is_field(node: Node) -> bool:
    return node.role in ADJUSTED or (node.role in TEXT_ENTRIES and State.EDITABLE in node.states)


def touch(at: float, *, changes_value: bool) -> Key:
    """The pointer's part in a run. It leaves the caret, or the whole value, unknown."""
    return Key(Spot(at, Point(0, 0)), _POINTER, None if changes_value else "")


def is_touch(key: Key) -> bool:
    return key.chord == _POINTER


@dataclass
class Run:
    since: float
    """When the gesture before it ended."""
    keys: list[Key] = field(default_factory=list)
    clicked: Node | None = None
    stays: bool = False
    """Whether that gesture was a key that does not move the focus as a rule."""
    selected_at: float | None = None
    """When the pointer last selected text."""

    @property
    def start(self) -> float:
        return self.keys[0].spot.at

    @property
    def end(self) -> float:
        return self.keys[-1].spot.at

    def is_seen_before(self, timeline: Timeline) -> bool:
        """Whether the last reading before it shows how things stood."""
        return timeline.shows(timeline.before(self.start), self.since)

    @property
    def typed(self) -> str:
        return "".join(key.text or "" for key in self.keys)


class Edit(NamedTuple):
    field: Node
    """As it was first seen."""
    sight: Sight
    value: str | None
    """None if it cannot be told."""
    before: str = ""
    is_sure: bool = True
    """Whether the keys are known to have gone there, and so to be no password."""


class Reader:
    """Reads a run that ended at `until`. With `submits`, its end may have changed the text."""

    def __init__(
        self,
        timeline: Timeline,
        run: Run,
        until: float,
        filled: Mapping[str, str | None],
        *,
        submits: bool,
    ) -> None:
        self._timeline = timeline
        self._run = run
        self._filled = filled
        """What earlier runs left in each field, the latest last."""
        self._submits = submits
        self._base = timeline.before(run.start)
        self._during = [s for s in timeline.back_from(until) if s.ended > run.start]
        self._later = [s for s in timeline.since(run.end) if s.ended > until]
        following = timeline.done(until, self._later[-1].ended) if self._later else []
        self._has_more = any(isinstance(key, Key) and writes(key) for key in following)
        """Whether the later readings also show typing that came after the run."""

    def edit(self) -> Edit | None:
        run, changed, focus = self._run, self._changed(), self.focus()
        sure = run.clicked or (focus if focus and is_field(focus) else None)
        holding = [node for node in changed if run.typed and run.typed in (node.value or "")]
        holding = holding or [node for node in changed if State.SECRET in node.states]
        holding.sort(key=lambda node: not (run.stays and [node.key] == [*self._filled][-1:]))
        if sure and (self._has_more or not holding or any(n.key == sure.key for n in changed)):
            found = sure
        elif changed and any(map(writes, run.keys)) and (holding or not focus or run.typed.strip()):
            found, sure = (holding or changed)[0], None
        else:
            return None
        sights = (self._base, *self._during[::-1], *self._later, *self._timeline.sights)
        sight = next((sight for sight in sights if sight.find(found)), self._base)
        first = sight.find(found) or found
        if sight is not self._base:
            first = first._replace(value=None)
        value = self._value(first, may_guess=bool(sure))
        return Edit(first, sight, value, _text(self._base, first) or "", bool(sure))

    def focus(self) -> Node | None:
        """What had the keyboard, if that was seen. An open menu has it, whatever the tree says."""
        found = None
        for sight in (*self._during[::-1], self._base):
            if self._timeline.shows(sight, self._run.since) and self._has_the_window(sight):
                entries = open_entries(sight.tree)
                if entries and entries[0].role is Role.MENU_ITEM:
                    return found or entries[0]
                found = sight.tree.focus
                # A list of completions may take the focus, and pass the keys on.
                if found and not sight.tree.within(found, State.POPUP):
                    break
        return found or self._steady_focus()

    def _steady_focus(self) -> Node | None:
        """What had it before and after, if nothing that was done can have taken it away."""
        run, focus = self._run, self._base.tree.focus
        others = [sight.tree.focus for sight in (*self._during, *self._later)]
        is_here = self._has_the_window(self._base)
        is_steady = focus and others and all(other and other.key == focus.key for other in others)
        has_secrets = any(s.tree.having(State.SECRET) for s in (self._base, *self._later))
        return focus if is_steady and is_here and run.stays and not has_secrets else None

    def _has_the_window(self, sight: Sight) -> bool:
        """The keys may have gone to one that has opened since, to ask for a password."""
        keys = (key for key in self._run.keys if not (is_touch(key) or key.has_popup))
        return all(sight.window(key.spot.window) for key in keys)

    def _changed(self) -> list[Node]:
        """The fields that hold something new, which no earlier run accounts for."""
        found: dict[str, Node] = {}
        for sight in (*self._during[::-1], *self._later):
            for node in filter(is_field, sight.tree.nodes):
                old = self._base.find(node)
                is_new = (old.value or "") != (node.value or "") if old else _is_in_use(node)
                is_told = self._filled.get(node.key, "\0") == node.value
                if is_new and not is_told and not any(map(is_field, node.children)):
                    found[node.key] = node
        return list(found.values())

    def _value(self, node: Node, *, may_guess: bool) -> str | None:
        run = self._run
        end = next((key.spot.at for key in reversed(run.keys) if writes(key)), run.end)
        last = next((sight for sight in self._during if sight.find(node)), self._base)
        seen = _text(last, node) if last.started >= end else None
        is_seen = seen is not None and self._timeline.shows(last, end)
        if State.SECRET in node.states:
            typed = Draft("").after(run.keys).text
            shown = [_text(sight, node) for sight in ([last] if is_seen else self._later[-1:])]
            erased = run.keys[-1].chord.key in {"BackSpace", "Delete"} and not self._submits
            is_empty = (typed == "" or erased) and not any(shown or [node.value])
            return "" if is_empty or (is_seen and seen == "") else typed or None
        if is_seen:
            return seen
        guess = self._guess(node) if may_guess else None
        after = next((sight for sight in self._later[::-1] if sight.find(node)), None)
        later = _text(after, node) if after else None
        if after is None or later is None:
            return guess if guess is not None else self._vouched_for(node, seen)
        focus = after.tree.focus
        if self._submits or (self._has_more and focus and focus.key == node.key):
            return guess if guess is not None else self._vouched_for(node, seen, later)
        if guess is None:
            is_doubtful = run.typed and (self._has_more or not later)
            return self._vouched_for(node, later) if is_doubtful else later
        # The app may have cut, completed or reformatted what was typed.
        if self._has_more and len(later) > len(guess):
            return guess
        is_alike = fuzz.ratio(later, guess) >= _ALIKE_PERCENT or later.startswith(guess or "\0")
        return later if is_alike else guess

    def _vouched_for(self, node: Node, *readings: str | None) -> str | None:
        """Of readings that may be too early or too late, one that the keys account for."""
        keys = self._run.keys
        if any(
            key.text is None or (not key.text and key.chord.modifiers)
            for key in filter(writes, keys)
        ):
            return next((text for text in readings if text and text != node.value), None)
        typed = Draft("").after(keys).text
        fitting = (typed, f"{node.value or ''}{typed}") if typed else ()
        return next((text for text in readings if text in fitting), None)

    def _guess(self, node: Node) -> str | None:
        """The text as it was last read, with the keys that came too late for that reading."""
        if any(State.SECRET in s.tree.focus.states for s in self._during if s.tree.focus):
            return None
        if not any(s.find(node) and self._has_the_window(s) for s in (self._base, *self._during)):
            return None
        keys, start = self._run.keys, _draft(self._base, node)
        may_hold_text = start.text or node.key in self._filled
        if may_hold_text and not self._timeline.shows(self._base, self._run.since):
            start = Draft(None)
        drafts = list(itertools.accumulate(keys, lambda d, key: d.after([key]), initial=start))
        read = [(s, _draft(s, node)) for s in self._during if s.find(node)]
        if drafts[-1].text is not None and all(
            any(draft.text == shown.text for draft in drafts) for _, shown in read[:1]
        ):
            return drafts[-1].text
        for sight, shown in read:
            if (count := self._keys_in(sight, shown, drafts)) is not None:
                return shown.after(keys[count:]).text
        return None

    def _keys_in(self, sight: Sight, shown: Draft, drafts: list[Draft]) -> int | None:
        """How many of the keys a reading has the effect of."""
        keys = self._run.keys
        most = sum(key.spot.at <= sight.ended for key in keys)
        least = sum(self._timeline.shows(sight, key.spot.at) for key in keys)
        head = (shown.text or "")[: shown.selection[0]] if shown.selection else ""
        for count in range(most, least, -1):
            tail = list(itertools.takewhile(lambda key: key.text, keys[least:count][::-1]))
            if tail and head.endswith("".join(key.text or "" for key in reversed(tail))):
                return count
        if least == most:
            return least
        # An app may put one character for another, as a calculator does for *.
        lengths = [None if d.text is None else len(d.text) for d in drafts[least : most + 1]]
        is_clear = shown.text is not None and lengths.count(len(shown.text)) == 1
        return least + lengths.index(len(shown.text or "")) if is_clear else None


def _is_in_use(node: Node) -> bool:
    return bool(node.value) and State.FOCUSED in node.states


def _draft(sight: Sight, node: Node) -> Draft:
    focus = sight.tree.focus
    if sight.text and focus and focus.key == node.key:
        return Draft(sight.text.text, (sight.text.start, sight.text.end))
    current = sight.find(node)
    return Draft(current.value or "" if current and not current.excerpt else None)


def _text(sight: Sight, node: Node) -> str | None:
    return _draft(sight, node).text
