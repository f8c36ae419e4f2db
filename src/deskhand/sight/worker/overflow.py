"""Finds the views that may go on out of sight, though they draw no scroll bar.

Pixels cannot show that a view does not scroll. A list with room to spare has ended, and so has a
label. But a canvas may have more at any distance, and any part of a window that is drawn as one
piece may be a view.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from deskhand.drivers.base import Subwindow
from deskhand.sight.worker.panes import filled
from deskhand.sight.worker.phrases import SPECK, Phrase, around, lines_of
from deskhand.sight.worker.surfaces import Scene, part
from deskhand.sight.worker.writing import Writing
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

Span = tuple[int, int]

_PADDING = 28
"""The most room that a view which is scrolled to its end is taken to leave after its contents."""
_LOWEST_VIEW, _FEWEST_IN_A_STRIP = 64, 3
_BORDER, _ASKEW = 4, 4
_FEW_LINES = 3
_SELF_CONTAINED = {Role.TABLE, Role.MENU_BAR}
_SENTENCE_ENDS = (".", "!", "?", ":", ".)", '."')


def open_ended(scene: Scene, writing: Writing, views: Sequence[Node]) -> list[Rect]:
    """The boxes of the widgets that may go on, other than the lists and the like in `views`."""
    phrases = [phrase for phrase in writing.phrases if phrase.box.height > SPECK]
    if not scene.subwindows:
        return [scene.box] if _has_a_views_worth(phrases, scene.box) else []
    found = []
    for widget, own in _with_own_phrases(scene, phrases):
        is_a_group = _is_a_title(own, widget)
        is_a_canvas = _has_a_views_worth(own, widget.box) and not (
            is_a_group or _is_a_label(own, widget.box) or _is_one_of(views, own, widget.box)
        )
        if is_a_canvas or _is_cut(widget) or (not is_a_group and _may_have_more(widget, scene)):
            found.append(widget.box)
    return found


def with_own_end(view: Node, phrases: Sequence[Phrase], *, is_wrapped: bool) -> Node:
    """A list or the like in a box, marked unless the box has room for one more row and column.

    What `is_wrapped` shows in another way whether it goes on to its side.
    """
    assert view.bounds
    words = [p.box for p in phrases if p.box.height > SPECK and view.bounds.holds(p.box.centre)]
    is_full = bool(words) and _lacks_room(_down(words), view.bounds.bottom)
    is_wide = len(_across(words)) > 1 and _lacks_room(_across(words), view.bounds.right)
    return view.adding(State.MAY_SCROLL) if is_full or (is_wide and not is_wrapped) else view


def with_outer_end(table: Node, views: Sequence[Rect]) -> Node:
    """A table that has no box around it, marked if it lies in one of those views."""
    assert table.bounds
    ends = [view.bottom for view in views if view.overlap(table.bounds)]
    if not ends:
        return table
    is_at_the_end = min(ends) - table.bounds.bottom < _PADDING
    return filled(table) if is_at_the_end else table.adding(State.MAY_SCROLL)


def _with_own_phrases(
    scene: Scene, phrases: Sequence[Phrase]
) -> list[tuple[Subwindow, list[Phrase]]]:
    """Each widget with the phrases that it draws itself, and not through a smaller one."""
    widgets = sorted(scene.subwindows, key=lambda widget: -widget.box.area)
    owners, own = np.full(scene.numbers.shape, -1, np.int16), defaultdict(list)
    for number, widget in enumerate(widgets):
        part(owners, widget.box)[:] = number
    for phrase in phrases:
        own[int(owners[phrase.box.centre[::-1]])].append(phrase)
    return [(widget, own[number]) for number, widget in enumerate(widgets)]


def _is_a_title(own: Sequence[Phrase], widget: Subwindow) -> bool:
    """Whether some phrases are one line over a widget's parts, as a group's name or tabs are."""
    top = min((box.y for box in widget.parts), default=widget.box.y)
    return len(lines_of(own)) == 1 and own[0].box.centre.y < top


def _has_a_views_worth(own: Sequence[Phrase], box: Rect) -> bool:
    """Whether there is more in a box than one low line of a few phrases, as on a button."""
    is_more = box.height >= _LOWEST_VIEW or len(lines_of(own)) > 1 or len(own) >= _FEWEST_IN_A_STRIP
    return bool(own) and is_more


def _is_a_label(own: Sequence[Phrase], box: Rect) -> bool:
    """Whether a widget has even margins around a few lines, or around one whole paragraph."""
    text, (*lines, last) = around(own), lines_of(own)
    above, below = text.y - box.y, box.bottom - text.bottom
    is_centred = abs(text.x - box.x - (box.right - text.right)) <= _ASKEW
    is_short = len(own) == 1 or (is_centred and len(own) == len(lines) + 1 <= _FEW_LINES)
    is_wrapped = all(around(line).width > text.width * 0.7 for line in lines)
    stops = sum(line[-1].text.endswith(_SENTENCE_ENDS) for line in lines)
    has_ended = last[-1].text.endswith(_SENTENCE_ENDS) and stops * 3 <= len(lines)
    is_even = abs(above - below) <= max(around(last).height // 3, _ASKEW)
    return is_even and (is_short or (is_wrapped and has_ended))


def _is_one_of(views: Sequence[Node], own: Sequence[Phrase], box: Rect) -> bool:
    """Whether a widget is one of some views: that fills it, or is a grid with all its words."""
    for view in views:
        assert view.bounds
        both = view.bounds.overlap(box)
        has_all = all(view.bounds.holds(phrase.box.centre) for phrase in own)
        if both and (both.area > box.area * 0.8 or (has_all and view.role in _SELF_CONTAINED)):
            return True
    return False


def _is_cut(widget: Subwindow) -> bool:
    """Whether a widget cuts one of its parts off."""
    whole = widget.box.grown(_BORDER, _BORDER, _BORDER, _BORDER)
    return not all(_is_in(box, whole) for box in widget.parts)


def _may_have_more(widget: Subwindow, scene: Scene) -> bool:
    """Whether a widget's rows or columns of others repeat, and the next would begin beyond it.

    Tk's canvas makes no window for a widget that is out of view. Those in it may be its siblings.
    """
    box = widget.box
    if box.height < _LOWEST_VIEW or _is_top_level(widget, scene):
        return False
    inside = (other.box for other in scene.subwindows if _is_in(other.box, box))
    parts = [*widget.parts, *(other for other in inside if other != box)]
    rows, columns = _down(parts), _across(parts)
    # Widgets of one kind are as high as each other, but only as wide as their texts.
    heights = [stop - start for start, stop in rows[-3:]]
    stacks = [_down(p for p in parts if start <= p.x < stop) for start, stop in columns[-3:]]
    return (_ends_alike(heights) and _stops_short(rows, box.bottom)) or (
        _ends_alike(stacks) and _stops_short(columns, box.right)
    )


def _ends_alike(things: Sequence[object]) -> bool:
    return bool(things) and things[-1] in things[:-1]


def _is_top_level(widget: Subwindow, scene: Scene) -> bool:
    """Whether it is the window itself, or a frame that the window wraps, which never scroll."""
    wrapper, *inner = scene.subwindows
    return any(widget is other for other in (wrapper, *inner[: len(wrapper.parts)]))


def _stops_short(spans: Sequence[Span], stop: int) -> bool:
    """Whether a widget ends where its next part might begin. Even margins may be chance."""
    return stop - spans[-1][1] <= max(_widest_gap(spans), _PADDING)


def _lacks_room(spans: Sequence[Span], end: int) -> bool:
    """Whether one more row or column, as far from the last as any two are, might not show."""
    return end - spans[-1][1] < _widest_gap(spans) + _PADDING


def _widest_gap(spans: Sequence[Span]) -> int:
    return max((after[0] - before[1] for before, after in itertools.pairwise(spans)), default=0)


def _down(boxes: Iterable[Rect]) -> list[Span]:
    return _merged((box.y, box.bottom) for box in boxes)


def _across(boxes: Iterable[Rect]) -> list[Span]:
    return _merged((box.x, box.right) for box in boxes)


def _merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap as one."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((start, stop))
    return merged


def _is_in(box: Rect, other: Rect) -> bool:
    return other.overlap(box) == box
