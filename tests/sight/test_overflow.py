"""Which views may go on with no scroll bar. The phrases are given, so no model is needed."""

from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.base import Subwindow
from deskhand.sight.request import Request, Subject
from deskhand.sight.worker.overflow import open_ended, with_own_end
from deskhand.sight.worker.phrases import Phrase
from deskhand.sight.worker.surfaces import Scene
from deskhand.sight.worker.writing import Writing
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

WINDOW, VIEW = Rect(0, 0, 320, 300), Rect(10, 10, 300, 200)
LINE = 12


def is_open_ended(texts, *widgets, is_top_level=False):
    """The widgets lie in a top-level frame, or the first is that frame."""
    tops = widgets[:1] if is_top_level else [Subwindow(WINDOW, tuple(w.box for w in widgets[:1]))]
    inner = (*tops, *widgets[is_top_level:])
    subwindows = (Subwindow(WINDOW, (inner[0].box,)), *inner) if widgets else ()
    request = Request(Subject.WINDOW, WINDOW[2:], b"\xff" * WINDOW.area * 3, subwindows=subwindows)
    scene = Scene(request)
    phrases = [Phrase(box, scene.surfaces[0], text=text) for box, text in texts]
    return bool(open_ended(scene, Writing(phrases, []), ()))


def rows(top, step, count=99, height=LINE):
    boxes = (Rect(20, VIEW.y + top + number * step, 90, height) for number in range(count))
    return [box for box in boxes if box.y < VIEW.bottom]


def is_list_open_ended(boxes):
    phrases = [Phrase(box, None, text="Parcel") for box in boxes]
    view = with_own_end(Node("", Role.LIST, bounds=VIEW), phrases, is_wrapped=False)
    return State.MAY_SCROLL in view.states


@given(st.integers(0, 20), st.integers(LINE + 2, 80))
def test_a_list_that_goes_on_past_its_box_is_never_taken_to_end(top, step):
    assert is_list_open_ended([box for box in rows(top, step) if box.bottom <= VIEW.bottom])


@given(st.integers(0, 20), st.integers(LINE + 2, 40), st.integers(1, 3))
def test_room_after_some_lines_ends_a_list_and_no_canvas_or_whole_window(top, step, count):
    texts = [(box, "Parcel") for box in rows(top, step, count)]
    assert not is_list_open_ended(rows(top, step, count))
    assert is_open_ended(texts, Subwindow(VIEW))
    assert is_open_ended(texts)


@given(st.integers(0, 9), st.integers(20, 28))
def test_a_long_run_of_widgets_is_never_taken_to_end(top, step):
    parts = rows(top, step, height=20)
    texts = [(box._replace(height=1 + LINE), "Parcel") for box in parts]
    assert is_open_ended(texts, Subwindow(VIEW, tuple(parts)), *map(Subwindow, parts))


def test_even_margins_end_only_a_top_level_frame_and_one_that_cuts_a_frame_goes_on():
    parts = rows(15, 50, height=20)
    texts, leaves = [(box, "Parcel") for box in parts], list(map(Subwindow, parts))
    assert not is_open_ended(texts, Subwindow(VIEW, tuple(parts)), *leaves, is_top_level=True)
    assert is_open_ended(texts, Subwindow(VIEW, tuple(parts)), *leaves)
    inner = Subwindow(VIEW._replace(height=900), tuple(parts))
    assert is_open_ended(texts, Subwindow(VIEW, (inner.box,)), inner, *leaves)


def test_columns_of_widgets_may_go_on_whatever_their_widths():
    parts = [Rect(20, 20, 80, 20), Rect(170, 20, 95, 20)]
    texts = [(box, "Parcel") for box in parts]
    assert is_open_ended(texts, Subwindow(VIEW, tuple(parts)), *map(Subwindow, parts))


def test_a_label_ends_with_its_paragraph():
    *lines, last = [(box, "and so it goes") for box in rows(2, 23)]
    assert not is_open_ended([*lines, (last[0], "to its end.")], Subwindow(VIEW))
    assert is_open_ended([*lines, last], Subwindow(VIEW))
