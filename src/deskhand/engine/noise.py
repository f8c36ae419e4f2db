"""Tells what an action changed from what was changing anyway."""

import re
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.engine.relevance import WORD, takes_up, words_of
from deskhand.tree.diff import Change, changes, is_plain_text
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CONTROLS, FIELDS, WINDOWS, Role

CLOCK_SECONDS = 1.1
"""How long a readout or a list must keep still to show that it is no clock, and no live log."""
CAROUSEL_SECONDS = 3.2
"""How long a text must keep still to show that it does not take turns with others."""
_RESTLESS_SECONDS = 70.0
_RESTLESS = 2
_SLACK = 1.1
_ANSWERS = CONTROLS | WINDOWS | {Role.MENU}
_MOST_PLACES = 5000
_TIME_OF_DAY = re.compile(r"\b\d\d?:(\d\d)(?!\d)")
_AGE = re.compile(r"\bago\b|\bjust now\b", re.IGNORECASE)
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class Evidence(NamedTuple):
    """The changes that an action may be credited with."""

    solid: list[Change]
    doubtful: list[Change]
    """Those whose places have not yet been seen to keep still for long enough."""


class NoiseFilter:
    """What one app changes by itself, learnt from the snapshots between actions."""

    def __init__(self) -> None:
        self.is_acting = False
        """Whether input has been sent, so that what changes now may be its effect."""
        self.is_watching = False
        """Whether a doubtful change is being watched, to see if it comes again."""
        self._began = time.monotonic()
        self.known_until = self._began
        """The time until which the app is known to have been as its latest snapshot shows."""
        self._sources: dict[str, _Source] = {}
        self._first_seen: dict[str, float] = {}

    def note(self, before: Tree, after: Tree) -> None:
        """Learn from two trees that were read one after the other."""
        now = time.monotonic()
        if len(self._sources) > _MOST_PLACES:
            self._sources, self._began = {}, now
        # Counted once a snapshot, so that a page of new rows is one change and a log is many.
        found = changes(before, after)
        named = {_source(change, before, after): change for change in found}
        for name, change in named.items():
            if name not in self._sources:
                self._sources[name] = _Source(self._watched_since(change, before, after, now))
        self._first_seen = {
            key: self._seen_at(key) if key in before.by_key else now for key in after.by_key
        }
        ticking = {name: _ticks(change) for name, change in named.items()}
        for _, old, new in found:
            # A text that has taken another's place may be a line of a log that is full.
            if old and new and old.key != new.key:
                ticking.setdefault(_source(Change("", None, new), before, after), False)
        for name, ticks in ticking.items():
            source = self._sources.setdefault(name, _Source(self._began))
            source.stillness = self._stillness(source)
            words = _letters(named[name].after) if name in named else ""
            if not self.is_acting and (ticks or self.is_watching):
                source.note_unprompted(_RESTLESS, now)
            # A message that an action brought up may go again by itself.
            elif not (self.is_acting or (source.was_prompted and words in {"", source.resting})):
                source.note_unprompted(1, now)
            source.note_words(words)
            source.period = now - source.unchanged_at
            source.changed_at, source.unchanged_at = now, self.known_until
            source.was_credited &= source.was_prompted and not (self.is_acting or self.is_watching)
            source.was_prompted = self.is_acting
        self._follow_shifts(found, before, after, now)

    def seconds_open(self, dialog: Node) -> float:
        """The time since a dialog was first seen."""
        return time.monotonic() - self._seen_at(dialog.key)

    def weigh(
        self, before: Tree, after: Tree, prompt: Container[str] | None = None, subject: str = ""
    ) -> Evidence:
        """The changes between two trees, less those that the app makes by itself.

        `prompt` holds the places that had changed once the app first settled; by default, all. A
        change that comes later had far more time to come by chance. `subject` is what the action
        was about: a text that takes up one of its words, as "Saved" does, did not come by chance.
        """
        evidence, found = Evidence([], []), changes(before, after)
        names = [_source(change, before, after) for change in found]
        changed = frozenset(names)
        for change, name in zip(found, names, strict=True):
            if _tells_the_time(change):
                continue
            source = self._sources.get(name) or _Source(self._began)
            is_prompt = prompt is None or change.place in prompt
            is_as_before = source.was_explained and _letters(change.after) == source.message != ""
            is_likely = is_prompt and (is_as_before or not _is_unrelated_rewording(change, subject))
            if source.restlessness < (_RESTLESS if is_likely else 1):
                is_sure = self._stillness(source) >= _seconds_to_prove(change, source, is_likely)
                is_sure &= change.node.role in _ANSWERS or not self._may_recur(source, changed)
                (evidence.solid if is_sure else evidence.doubtful).append(change)
        return evidence

    def credit(self, found: Iterable[Change], before: Tree, after: Tree) -> None:
        """Note that some changes were an action's effect."""
        named = {_source(change, before, after): change for change in found}
        together = frozenset(named)
        for name, change in named.items():
            if source := self._sources.get(name):
                source.was_credited, source.together = True, together
                source.resting, source.message = _letters(change.before), _letters(change.after)

    def _seen_at(self, key: str) -> float:
        return max(self._first_seen.get(key, 0), self._began)

    def _watched_since(self, change: Change, before: Tree, after: Tree, now: float) -> float:
        """When the place of a change came into the tree: the node itself, or else its list."""
        if change.before and change.after:
            return self._seen_at(change.before.key)
        parent = (after if change.after else before).parent(change.node)
        return self._seen_at(parent.key) if parent and parent.key in before.by_key else now

    def _follow_shifts(self, found: list[Change], before: Tree, after: Tree, now: float) -> None:
        """Where a text came or went, those after it have moved into one another's places.

        Each place is then unproven, and as restless as the text that has come to it.
        """
        texts = [change for change in found if is_plain_text(change.node)]
        shifted = {_source(c, before, after) for c in texts if not (c.before and c.after)}
        left = {
            mark: (source.unprompted, source.unprompted_at)
            for place, old, _ in texts
            if old and (source := self._sources.get(place))
            for mark in (old.key, old.name)
        }
        for place, _, new in texts:
            if new and _source(Change("", None, new), before, after) in shifted:
                own = self._sources.get(place) or _Source(now)
                came = left.get(new.key) or left.get(new.name) or (0, 0)
                count, at = max((own.unprompted, own.unprompted_at), came)
                self._sources[place] = _Source(now, 0, now, unprompted=count, unprompted_at=at)

    def _may_recur(self, source: "_Source", changed: frozenset[str]) -> bool:
        """Whether a place may be changing at intervals, of which one has not yet gone by again.

        While commands follow one another, an app is hardly ever seen with none under way.
        """
        # Of several changes that came with one action, any may have come by chance.
        if source.was_explained and source.together <= changed:
            return False
        is_due = self.known_until - source.changed_at < source.period * _SLACK
        return is_due and self._stillness(source) < CAROUSEL_SECONDS

    def _stillness(self, source: "_Source") -> float:
        """The longest that it was seen to keep still. A slow snapshot makes a tick seem late."""
        return max(source.stillness, self.known_until - source.changed_at)


@dataclass
class _Source:
    """What is known of a place that changes."""

    changed_at: float
    stillness: float = 0
    unchanged_at: float = 0
    """When it was last seen without its latest change."""
    period: float = 0
    """The longest that it can have been since the change before that."""
    was_explained: bool = True
    """Whether an action accounts for that earlier change, if there was one."""
    was_prompted: bool = False
    was_credited: bool = True
    together: frozenset[str] = frozenset()
    """The places that changed when an action was last credited with this one."""
    resting: str = ""
    """Its words before that action."""
    message: str = ""
    """Its words after that action."""
    words: str = ""
    unprompted: int = 0
    unprompted_at: float = 0

    @property
    def restlessness(self) -> int:
        """How often it has lately changed by itself. A tick counts double."""
        return self.unprompted if time.monotonic() - self.unprompted_at < _RESTLESS_SECONDS else 0

    def note_words(self, words: str) -> None:
        """Note what it reads now. A message that has gone by itself leaves no third text."""
        has_strayed = not self.was_prompted and self.words not in {"", self.resting}
        self.was_explained = self.was_credited and (not has_strayed or words == self.message)
        self.words = words

    def note_unprompted(self, weight: int, now: float) -> None:
        self.unprompted, self.unprompted_at = self.restlessness + weight, now


def _seconds_to_prove(change: Change, source: _Source, is_likely: bool) -> float:
    """How long the place of a change must keep still for an action to be credited with it."""
    _, old, new = change
    node, came_or_went = change.node, not (old and new)
    if came_or_went and (node.role in WINDOWS | {Role.MENU} or State.POPUP in node.states):
        return 0
    if source.restlessness or (_is_readout(change) and not is_likely):
        return CAROUSEL_SECONDS
    return CLOCK_SECONDS if _ticks(change) or (_is_readout(change) and came_or_went) else 0


def _is_readout(change: Change) -> bool:
    _, old, new = change
    return change.node.role not in CONTROLS and not (old and new and old.states != new.states)


def _is_unrelated_rewording(change: Change, subject: str) -> bool:
    """Whether one text has given way to another, as in a carousel, with no word of the subject."""
    _, old, new = change
    if not (old and new and _is_readout(change)) or new.role in WINDOWS or _ticks(change):
        return False
    was, now = (set(WORD.findall(words_of(node).casefold())) for node in (old, new))
    return bool(was) and not takes_up(" ".join(now - was), subject)


def _source(change: Change, before: Tree, after: Tree) -> str:
    """What is to blame if this happens unprompted: the node, or the list that grows or shrinks."""
    node = change.node
    if node.role in WINDOWS or (change.before and change.after):
        return change.place
    parent = (after if change.after else before).parent(node)
    return f"{parent.key if parent else ''} {node.role} children"


def _ticks(change: Change) -> bool:
    """Whether only the figures of a readout moved, as they do in a clock or a progress bar."""
    _, old, new = change
    if not (old and new) or (old.states != new.states and words_of(old) == words_of(new)):
        return False
    is_readout = new.role not in FIELDS or new.role is Role.SLIDER
    return is_readout and _letters(old) == _letters(new)


def _tells_the_time(change: Change) -> bool:
    """Whether a readout moved as the minutes go by, however long it had kept still.

    That is a clock that has gone on by one minute to the present one, or an age that has grown.
    """
    _, old, new = change
    if not (old and new and _is_readout(change)) or new.role in FIELDS:
        return False
    was, now = words_of(old), words_of(new)
    if _AGE.search(was) and _AGE.search(now):
        numbers = [[*map(int, re.findall(r"\d{1,9}", text)), 0][0] for text in (was, now)]
        return numbers[1] == numbers[0] + 1
    minutes = [int(found[1]) for text in (was, now) if (found := _TIME_OF_DAY.search(text))]
    # A clock that is updated once a minute may be most of a minute behind.
    present = time.localtime().tm_min
    shows_now = len(minutes) == 2 and (present - minutes[1]) % 60 <= 1
    return _ticks(change) and shows_now and (minutes[1] - minutes[0]) % 60 == 1


def _letters(node: Node | None) -> str:
    return _NOT_LETTERS.sub("", words_of(node)) if node else ""
