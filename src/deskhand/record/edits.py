"""A run of typing or adjusting: which field it went to, and what that held at its end."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.drivers.input_listener import EventPosition, KeyPress
from deskhand.keys import Chord
from deskhand.record.text_simulation import SimulatedText, writes
from deskhand.record.timeline import TimedSnapshot, Timeline
from deskhand.tree.geometry import Point
from deskhand.tree.lookalikes import may_be
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role
from deskhand.tree.shapes import open_entries

ADJUSTED = frozenset({Role.SLIDER, Role.SPIN_BUTTON, Role.COMBO_BOX})
_POINTER = Chord("pointer")
_ALIKE_PERCENT = 75


def is_field(node: Node) -> bool:
    """Whether the node holds a value that the person can type or adjust."""
    return node.role in ADJUSTED or (node.role in TEXT_ENTRIES and State.EDITABLE in node.states)


def touch(at: float, *, changes_value: bool) -> KeyPress:
    """A stand-in key for a use of the pointer in a field.

    It leaves the caret unknown, or with `changes_value` the whole value.
    """
    return KeyPress(EventPosition(at, Point(0, 0)), _POINTER, None if changes_value else "")


def is_touch(key: KeyPress) -> bool:
    return key.chord == _POINTER


@dataclass
class EditRun:
    """An unbroken run of keys and pointer uses that edit one field."""

    since: float
    """When the gesture before it ended."""
    keys: list[KeyPress] = field(default_factory=list)
    clicked: Node | None = None
    stays: bool = False
    """Whether that gesture was a key that does not move the focus as a rule."""
    selected_at: float | None = None
    """When the pointer last selected text."""

    @property
    def start(self) -> float:
        return self.keys[0].position.at

    @property
    def end(self) -> float:
        return self.keys[-1].position.at

    def is_seen_before(self, timeline: Timeline) -> bool:
        """Whether the last snapshot before the run shows how things stood."""
        return timeline.shows(timeline.before(self.start), self.since)

    @property
    def typed(self) -> str:
        return "".join(key.text or "" for key in self.keys)


class Edit(NamedTuple):
    """The field that a run went to, and the value that it left there."""

    field: Node
    """The field as it was first seen."""
    snapshot: TimedSnapshot
    value: str | None
    """Its value afterwards, or None if that cannot be told."""
    before: str = ""
    is_sure: bool = True
    """Whether the keys are known to have gone there, and so to be no password."""


class EditReader:
    """Works out the `Edit` of a run that ended at `until`.

    With `submits`, the gesture that ended the run may have changed the text.
    """

    def __init__(
        self,
        timeline: Timeline,
        run: EditRun,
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
        self._has_more = any(isinstance(key, KeyPress) and writes(key) for key in following)
        """Whether the later snapshots also show typing that came after the run."""

    def edit(self) -> Edit | None:
        """The run's field and value, or None if its keys went to no field."""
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
        snapshots = (self._base, *self._during[::-1], *self._later, *self._timeline.snapshots)
        snapshot = next((snapshot for snapshot in snapshots if snapshot.find(found)), self._base)
        first = snapshot.find(found) or found
        if snapshot is not self._base:
            first = first._replace(value=None)
        # Pixels show that a field is secret only once it holds something.
        if any(State.SECRET in n.states for s in snapshots if (n := s.find(found))):
            first = first.adding(State.SECRET)
        value = self._value(first, may_guess=bool(sure))
        if value and first.states & {State.SEEN, State.SECRET} == {State.SEEN}:
            typed = self._guess(first)
            value = typed if typed and may_be(value, typed, is_doubted=True) else value
        return Edit(first, snapshot, value, _text(self._base, first) or "", bool(sure))

    def focus(self) -> Node | None:
        """The node that had the keyboard, if that was seen. An open menu always has it."""
        found = None
        for snapshot in (*self._during[::-1], self._base):
            if self._timeline.shows(snapshot, self._run.since) and self._has_the_window(snapshot):
                entries = open_entries(snapshot.tree)
                if entries and entries[0].role is Role.MENU_ITEM:
                    return found or entries[0]
                found = snapshot.tree.focus
                # A list of completions may take the focus, and pass the keys on.
                if found and not snapshot.tree.within(found, State.POPUP):
                    break
        return found or self._steady_focus()

    def _steady_focus(self) -> Node | None:
        """The node that had the focus before and after, if no gesture can have moved it."""
        run, focus = self._run, self._base.tree.focus
        others = [snapshot.tree.focus for snapshot in (*self._during, *self._later)]
        is_here = self._has_the_window(self._base)
        is_steady = focus and others and all(other and other.key == focus.key for other in others)
        has_secrets = any(s.tree.having(State.SECRET) for s in (self._base, *self._later))
        return focus if is_steady and is_here and run.stays and not has_secrets else None

    def _has_the_window(self, snapshot: TimedSnapshot) -> bool:
        """Whether the snapshot has the window of every key.

        The keys may have gone to one that has opened since, to ask for a password.
        """
        keys = (key for key in self._run.keys if not (is_touch(key) or key.has_popup))
        return all(snapshot.window(key.position.window) for key in keys)

    def _changed(self) -> list[Node]:
        """The fields that hold something new, which no earlier run accounts for."""
        found: dict[str, Node] = {}
        for snapshot in (*self._during[::-1], *self._later):
            for node in filter(is_field, snapshot.tree.nodes):
                old = self._base.find(node)
                is_new = (old.value or "") != (node.value or "") if old else _is_in_use(node)
                is_told = self._filled.get(node.key, "\0") == node.value
                if is_new and not is_told and not any(map(is_field, node.children)):
                    found[node.key] = node
        return list(found.values())

    def _value(self, node: Node, *, may_guess: bool) -> str | None:
        """The field's value at the end of the run, or None if it cannot be told."""
        run = self._run
        end = next((key.position.at for key in reversed(run.keys) if writes(key)), run.end)
        last = next((snapshot for snapshot in self._during if snapshot.find(node)), self._base)
        seen = _text(last, node) if last.started >= end else None
        is_seen = seen is not None and self._timeline.shows(last, end)
        if State.SECRET in node.states:
            typed = SimulatedText("").after(run.keys).text
            shown = [
                _text(snapshot, node) for snapshot in ([last] if is_seen else self._later[-1:])
            ]
            erased = run.keys[-1].chord.key in {"BackSpace", "Delete"} and not self._submits
            is_empty = (typed == "" or erased) and not any(shown or [node.value])
            return "" if is_empty or (is_seen and seen == "") else typed or None
        if is_seen:
            return seen
        guess = self._guess(node) if may_guess else None
        after = next((snapshot for snapshot in self._later[::-1] if snapshot.find(node)), None)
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

    def _vouched_for(self, node: Node, *texts: str | None) -> str | None:
        """Of texts that may have been read too early or too late, one that the keys account for."""
        keys = self._run.keys
        if any(
            key.text is None or (not key.text and key.chord.modifiers)
            for key in filter(writes, keys)
        ):
            return next((text for text in texts if text and text != node.value), None)
        typed = SimulatedText("").after(keys).text
        fitting = (typed, f"{node.value or ''}{typed}") if typed else ()
        return next((text for text in texts if text in fitting), None)

    def _guess(self, node: Node) -> str | None:
        """The text as it was last read, with the keys that came too late for that read."""
        if State.SEGMENTED in node.states:
            return None
        if any(State.SECRET in s.tree.focus.states for s in self._during if s.tree.focus):
            return None
        if not any(s.find(node) and self._has_the_window(s) for s in (self._base, *self._during)):
            return None
        keys, start = self._run.keys, _shown_text(self._base, node)
        may_hold_text = start.text or node.key in self._filled
        if may_hold_text and not self._timeline.shows(self._base, self._run.since):
            start = SimulatedText(None)
        simulations = list(itertools.accumulate(keys, lambda d, key: d.after([key]), initial=start))
        read = [(s, _shown_text(s, node)) for s in self._during if s.find(node)]
        if simulations[-1].text is not None and all(
            any(simulated.text == shown.text for simulated in simulations) for _, shown in read[:1]
        ):
            return simulations[-1].text
        for snapshot, shown in read:
            if (count := self._keys_in(snapshot, shown, simulations)) is not None:
                return shown.after(keys[count:]).text
        return None

    def _keys_in(
        self, snapshot: TimedSnapshot, shown: SimulatedText, simulations: list[SimulatedText]
    ) -> int | None:
        """How many of the run's keys a snapshot shows the effect of."""
        keys = self._run.keys
        most = sum(key.position.at <= snapshot.ended for key in keys)
        least = sum(self._timeline.shows(snapshot, key.position.at) for key in keys)
        head = (shown.text or "")[: shown.selection[0]] if shown.selection else ""
        for count in range(most, least, -1):
            tail = list(itertools.takewhile(lambda key: key.text, keys[least:count][::-1]))
            if tail and head.endswith("".join(key.text or "" for key in reversed(tail))):
                return count
        if least == most:
            return least
        # An app may put one character for another, as a calculator does for *.
        lengths = [None if d.text is None else len(d.text) for d in simulations[least : most + 1]]
        is_clear = shown.text is not None and lengths.count(len(shown.text)) == 1
        return least + lengths.index(len(shown.text or "")) if is_clear else None


def _is_in_use(node: Node) -> bool:
    return bool(node.value) and State.FOCUSED in node.states


def _shown_text(snapshot: TimedSnapshot, node: Node) -> SimulatedText:
    focus = snapshot.tree.focus
    if snapshot.text and focus and focus.key == node.key:
        return SimulatedText(snapshot.text.text, (snapshot.text.start, snapshot.text.end))
    current = snapshot.find(node)
    return SimulatedText(current.value or "" if current and not current.excerpt else None)


def _text(snapshot: TimedSnapshot, node: Node) -> str | None:
    return _shown_text(snapshot, node).text
