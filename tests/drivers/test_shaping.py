"""Arrangements that the conformance suite's app lacks get the shapes of `tree/shapes` too."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import node

from deskhand.drivers.linux.atspi import toolkits
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.normalise import normalise
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.shaping import application, shaped
from deskhand.specs.locators import Locators, locked_nodes
from deskhand.steps.placeholders import Placeholders
from deskhand.tree import shapes
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State, Tree
from deskhand.tree.prune import present


def read(*children, popups=()):
    windows = map(shaped, (node("window", "Pad", *children), *popups))
    return Tree(application("Pad", list(windows), ()))


def named(tree, name):
    (found,) = (n for n in tree.nodes if n.name == name)
    return found


def names(nodes):
    return [n.name for n in nodes if n.name]


def strip(first, second, box):
    tabs = node("tab", "One", states="selected", bounds=first), node("tab", "Two", bounds=second)
    return node("tab_group", "", *tabs, bounds=box)


ACROSS = Rect(0, 100, 40, 20), Rect(40, 100, 40, 20), Rect(0, 100, 80, 20)
DOWN = Rect(0, 0, 40, 20), Rect(0, 20, 40, 20), Rect(0, 0, 40, 40)


@pytest.mark.parametrize(
    ("tabs", "page", "other", "page_comes_first"),
    [
        (ACROSS, Rect(0, 120, 200, 90), Rect(90, 100, 20, 20), False),
        (ACROSS, Rect(0, 0, 200, 100), Rect(90, 100, 20, 20), True),
        (DOWN, Rect(40, 0, 200, 90), Rect(0, 100, 20, 20), False),
    ],
    ids=["below", "above", "beside"],
)
def test_a_page_is_what_faces_the_strip_of_tabs(tabs, page, other, page_comes_first):
    parts = [strip(*tabs), node("group", "", node("button", "Inside"), bounds=page)]
    ordered = parts[::-1] if page_comes_first else parts
    tree = read(node("group", "", *ordered, node("button", "New tab", bounds=other)))
    assert names(shapes.page_of(tree, named(tree, "One"))) == ["Inside"]
    assert shapes.page_of(tree, named(tree, "Two")) == []


def test_a_page_holds_the_page_of_the_tabs_on_it():
    tabs = [
        node("tab", name, states=states, bounds=Rect(x, 130, 40, 20))
        for name, states, x in (("Inner", "selected", 0), ("Other", "", 40))
    ]
    inner = node("tab_group", "", *tabs), node("button", "Deep", bounds=Rect(0, 160, 90, 20))
    tree = read(strip(*ACROSS), node("group", "", *inner, bounds=Rect(0, 120, 200, 90)))
    assert names(shapes.page_of(tree, named(tree, "Inner"))) == ["Deep"]
    assert names(shapes.page_of(tree, named(tree, "One"))) == ["Inner", "Other", "Deep"]


def test_a_list_in_a_window_of_its_own_is_tied_to_the_open_drop_down():
    boxes = node("combo_box", "Font"), node("combo_box", "Size", states="expanded")
    options = node("table", "", node("list_item", "6 pt"), node("list_item", "7 pt"))
    tree = read(*boxes, popups=[node("window", "", options, states="popup")])
    assert shapes.menu_of(tree, named(tree, "Font")) is None
    assert shapes.menu_of(tree, named(tree, "Size")).key == options.key
    assert names(shapes.open_entries(tree)) == ["6 pt", "7 pt"]


def test_a_list_that_is_tied_to_nothing_counts_only_if_it_is_new():
    box, old = node("combo_box", "City"), node("list", "Links", node("list_item", "Home"))
    before = read(box, old)
    after = read(box, old, node("list", "", node("list_item", "Oslo")))
    assert names(shapes.options(after, box, before)) == ["Oslo"]
    assert shapes.options(after, box) == []


def test_a_submenu_that_takes_its_menus_place_has_the_entries():
    gone = node("menu_item", "Recent")
    menu = node("menu", "", node("menu_item", "Monday"), states="popup")
    tree = read(node("button", "More", menu, states="expandable"))
    assert names(shapes.entries_of(tree, gone)) == ["Monday"]


def test_a_modal_panel_is_a_menu_only_if_it_holds_nothing_but_commands():
    buttons = node("button", "Yes"), node("button", "No")
    question = node("static_text", "Delete it?")
    assert shapes.open_menus(read(node("group", "", *buttons, states="modal")))
    assert not shapes.open_menus(read(node("group", "", question, *buttons, states="modal")))


def test_a_menu_bar_that_is_not_drawn_has_no_titles_beside_one_that_is():
    drawn = node("menu_bar", "", node("menu_item", "File"), bounds=Rect(0, 0, 200, 20))
    undrawn = node("menu_bar", "", node("menu_item", "Edit"))
    assert names(shapes.menu_titles(read(drawn, undrawn))) == ["File"]
    assert names(shapes.menu_titles(read(undrawn))) == ["Edit"]
    # The locks of 0.1.0 count its entries.
    assert [bar.key for bar in read(drawn, undrawn).having(State.UNDRAWN)] == [undrawn.key]


def test_only_a_toolbars_check_box_is_drawn_as_a_button():
    bar = node("toolbar", "", node("check_box", "Bold"), node("button", "Cut"))
    tree = read(bar, node("check_box", "Wrap"))
    assert names(tree.having(State.DRAWN_AS_BUTTON)) == ["Bold"]


def element(role, name, *children, **more):
    key = f"{role} {name}"
    made = AtspiElement(Ref("", key), key, role=role, name=name, children=list(children), **more)
    for child in children:
        child.parent = made
    return made


def test_a_pages_submenu_is_a_menu_and_is_locked_by_the_role_that_it_had():
    direct = element("menu", "File", element("menu item", "Open"))
    wrapped = element("menu", "Edit", element("menu item", "Cut"))
    top = element("frame", "Pad", element("menu bar", "", direct, element("section", "", wrapped)))
    menus = shapes.open_menus(Tree(shaped(normalise(top, toolkits.CHROMIUM))))
    assert [(menu.role, menu.locked_role) for menu in menus] == [
        ("menu", "menu_item"),
        ("menu", "menu"),
    ]


def test_a_field_keeps_its_own_text_around_an_object():
    link = element("link", "the docs")
    field = element("entry", "Note", link, text="See \ufffc today", states=frozenset({"editable"}))
    top = normalise(element("frame", "Pad", field), toolkits.GECKO)
    assert top.children[0].value == "See the docs today"


def test_a_closed_menu_of_firefox_is_the_entry_that_opens_it():
    top = element("frame", "Pad", element("menu bar", "", element("menu", "File")))
    assert names(shapes.menu_titles(Tree(shaped(normalise(top, toolkits.GECKO))))) == ["File"]


def test_a_group_box_does_not_stand_in_for_the_label_beside_a_field():
    label = element("label", "Width:", bounds=Rect(0, 0, 50, 20), labelled_by=("panel Window",))
    field = element(
        "spin button", "Window", bounds=Rect(60, 0, 50, 20), labelled_by=("panel Window",)
    )
    top = element("frame", "Pad", element("panel", "Window", label, field))
    assert Tree(shaped(normalise(top, toolkits.QT))).by_key[field.key].name == "Width"


KINDS = st.sampled_from(
    [
        ("menu_item", "File", "expanded"),
        ("menu", "", "popup"),
        ("group", "", "modal"),
        ("button", "More", "expanded"),
        ("tab", "One", "selected"),
    ]
)


def branches(depth):
    def made(kind, children):
        role, name, states = kind
        return node(role, name, *children, states=states)

    inner = st.lists(branches(depth - 1), min_size=1, max_size=3) if depth else st.just([])
    return st.builds(made, KINDS, inner)


@given(branches(2))
def test_shaping_changes_nothing_that_a_lock_goes_by(branch):
    def as_locked(window):
        locators = Locators(tree := Tree(window), Placeholders())
        return [(n.key, locators.identity(n)) for n in locked_nodes(tree)]

    window = node("window", "Pad", branch)
    assert as_locked(shaped(window)) == as_locked(present(window))
