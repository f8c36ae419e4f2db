"""The pure functions, over generated trees and texts."""

import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.errors import BadArgument
from deskhand.keys import NAMED_KEYS, Chord, Modifier, parse_chord
from deskhand.tree.addresses import address, parse_address
from deskhand.tree.diff import changes, has_scrolled
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.indexed import Limits, render
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.prune import present
from deskhand.tree.redact import MASK, Secrets
from deskhand.tree.roles import FIELDS, TOGGLES, Role

rects = st.builds(Rect, *[st.integers(0, 300)] * 2, *[st.integers(1, 100)] * 2)
texts = st.text(max_size=12)


def nodes(children):
    return st.builds(
        Node,
        key=st.just(""),
        role=st.sampled_from([role for role in Role if role is not Role.APPLICATION]),
        name=texts,
        value=st.none() | texts,
        description=texts,
        placeholder=texts,
        states=st.frozensets(st.sampled_from(State), max_size=2),
        bounds=st.none() | rects,
        children=children,
        # Hypothesis makes up every field that is not named. These are the drivers' to set.
        **dict.fromkeys(("icon", "opener", "page_of", "stands_for"), st.just("")),
        **dict.fromkeys(("former_role", "cells"), st.none()),
    )


def windows():
    leaves = nodes(st.just(()))
    branch = st.recursive(
        leaves, lambda inner: nodes(st.lists(inner, max_size=4).map(tuple)), max_leaves=12
    )
    return st.lists(branch, max_size=3).map(numbered_window)


def numbered_window(children):
    numbers = itertools.count()
    window = Node("", Role.WINDOW, children=tuple(children))
    return window.mapped(lambda node: node._replace(key=str(n := next(numbers)), id=n))


def as_tree(window):
    return Tree(Node("app", Role.APPLICATION, children=(window,)))


@given(windows())
def test_pruning_keeps_every_field_and_box_and_repeats_nothing(window):
    def reachable(node):
        is_opaque = node.role in {Role.SEPARATOR, Role.SCROLL_BAR} or State.SECRET in node.states
        yield from [node.key] * (node.role in FIELDS | TOGGLES)
        for child in () if is_opaque else node.children:
            yield from reachable(child)

    keys = [node.key for node in present(window).walk()]
    assert len(keys) == len(set(keys))
    assert set(reachable(window)) <= set(keys)


@given(windows())
def test_no_secret_fields_text_survives(window):
    marked = window.mapped(lambda n: n._replace(value="hunter2") if State.SECRET in n.states else n)
    assert "hunter2" not in repr(present(marked))


@given(windows(), st.integers(1, 20), st.integers(1, 5))
def test_each_rendered_line_is_one_element_and_each_cut_is_marked(window, most, depth):
    text = render(as_tree(window), Limits(5, most, depth))
    listed = text.split("\n\n")[0].splitlines()
    numbered = [line for line in listed if re.match(r"\t*\d+ ", line)]
    assert len(numbered) <= most
    assert len(listed) - len(numbered) == ("raise max_tree_nodes" in text)
    if not any(node.role is Role.TABLE_ROW for node in window.walk()):
        assert (len(numbered) < len(list(window.walk()))) == ("raise max_tree_" in text)


@given(windows(), st.integers(-50, 50))
def test_a_window_that_has_only_moved_has_neither_changed_nor_scrolled(window, dx):
    window = window._replace(bounds=Rect(0, 0, 400, 400))
    moved = window.mapped(lambda n: n._replace(bounds=n.bounds and n.bounds.moved(dx, dx)))
    assert changes(as_tree(window), as_tree(moved)) == []
    assert not has_scrolled(as_tree(window), as_tree(moved))


@given(st.text("abc.*(\\", min_size=4), texts, texts)
def test_a_remembered_secret_is_masked_wherever_it_stands(secret, before, after):
    secrets = Secrets()
    secrets.add(secret)
    masked = secrets.mask(before + secret + after)
    assert secret not in masked.replace(MASK, " ")
    assert secrets.mask(masked) == masked


@given(rects, rects, st.builds(Point, st.integers(0, 400), st.integers(0, 400)))
def test_an_overlap_holds_just_the_points_of_both(one, other, point):
    overlap = one.overlap(other)
    assert bool(overlap and overlap.holds(point)) == (one.holds(point) and other.holds(point))
    assert one.union(other).overlap(one) == one
    pieces = sum(piece.holds(point) for piece in one.without(other))
    assert pieces == (one.holds(point) and not other.holds(point))


@given(st.integers(0, 2**20), st.integers(0, 16383))
def test_an_address_reads_back(row, column):
    assert parse_address(address(row, column).lower()) == (row, column)


@given(
    st.sampled_from([*NAMED_KEYS, *"az09+-/é"]), st.lists(st.sampled_from(Modifier), unique=True)
)
def test_a_chord_reads_back_in_any_case_and_spacing(key, modifiers):
    chord = Chord(key, tuple(modifiers))
    assert parse_chord(str(chord)) == chord
    if modifiers:
        assert parse_chord(" + ".join((*modifiers, key)).upper()) == chord


@given(st.text(max_size=20))
def test_any_text_is_a_chord_or_a_clear_error(text):
    try:
        key = parse_chord(text).key
    except BadArgument as error:
        key = str(error)
    assert key


def label(name, x, y):
    return Node(name, Role.STATIC_TEXT, name, bounds=Rect(x, y, 60, 20))


def field(key, x, y, role=Role.TEXT_FIELD):
    return Node(key, role, value="typed", bounds=Rect(x, y, 100, 20))


@pytest.mark.parametrize(
    ("children", "names"),
    [
        ([label("City:", 0, 0), field("a", 70, 0)], ["City"]),
        ([label("City", 0, 0), field("a", 0, 24)], ["City"]),
        ([field("a", 0, 0, Role.CHECK_BOX), label("Wrap", 104, 0)], ["Wrap"]),
        ([label("City", 0, 0), field("a", 70, 0), field("b", 180, 0)], ["City", ""]),
        ([label("Far", 0, 0), field("a", 0, 200)], ["Far", ""]),
    ],
)
def test_a_field_takes_the_label_beside_or_above_it(children, names):
    window = present(Node("w", Role.WINDOW, children=tuple(children)))
    assert [node.name for node in window.children] == names


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [("New password", True), ("PIN", True), ("Kennwort", True), ("Spin", False), ("Pass", False)],
)
def test_a_field_is_secret_by_its_label(text, is_secret):
    window = present(Node("w", Role.WINDOW, children=(label(text, 0, 0), field("a", 70, 0))))
    assert (window.children[0].value == MASK) == is_secret


def test_a_secret_is_masked_in_json_and_a_plain_label_is_spared():
    secrets = Secrets()
    for text in ('pä"ss', "password"):
        secrets.add(text)
    assert secrets.mask(json.dumps(['pä"ss', "password"])) == json.dumps([MASK, MASK])
    assert secrets.mask("the password field") == "the password field"
    assert secrets.mask("password") == MASK
