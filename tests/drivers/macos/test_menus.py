import pytest
import xa11y
from support.elements import ax, named, read, window
from support.macos.desk import Part

from deskhand.drivers.xa11y import messages, worker
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import Role

FRAME, OPEN = (20, 30, 200, 100), (40, 24, 100, 60)


@pytest.fixture
def menu():
    return Part(
        "AXMenu",
        children=(
            Part("AXMenuItem", "Save", (40, 24, 100, 20)),
            Part("AXMenuItem", "", (40, 44, 100, 20)),
            Part("AXMenuItem", "Wrap", (40, 64, 100, 20), mark="✓"),
        ),
    )


@pytest.fixture
def look(module):
    def look(*popups, inside=()):
        windows = [*(window(2, "", box, popup=True) for box in popups), window(1, "Pad", FRAME)]
        menus = module("menus").of_app(10, [w.frame for w in windows])
        return read([ax("AXWindow", "window", "Pad", FRAME, *inside), *menus], *windows)

    return look


def entries(tree):
    return [node.name for node in tree.nodes if node.role is Role.MENU_ITEM]


def test_the_bar_is_in_the_front_window_and_a_menu_shows_once_open(desk, look, menu):
    titles = (
        Part("AXMenuBarItem", "Apple"),
        Part("AXMenuBarItem", "File", (40, 0, 40, 24), (menu,)),
        Part("AXMenuBarItem", "Edit", None),
    )
    desk.programs[10].attributes["AXMenuBar"] = Part("AXMenuBar", children=titles)
    tree = look()
    assert (entries(tree), len(tree.having(State.EXPANDABLE))) == (["File", "Edit"], 2)
    assert [node.role for node in tree.root.children[0].children] == [Role.MENU_BAR]
    menu.box, desk.menu_at[Rect(*OPEN).centre] = OPEN, menu.children[1]
    tree = look(OPEN)
    assert entries(tree) == ["File", "Save", "Wrap", "Edit"]
    assert tree.having(State.EXPANDED) == [named(tree, "File")]
    assert {State.CHECKED, State.POPUP} <= named(tree, "Wrap").states
    assert named(tree, "Save").can == {Verb.PRESS}


def test_a_context_menu_is_listed_once_as_a_popup(desk, look, menu):
    menu.box = OPEN
    desk.menu_at = dict.fromkeys((Rect(*OPEN).centre, Rect(*FRAME).centre), menu.children[1])
    again = ax("AXMenu", "menu", None, OPEN, ax("AXMenuItem", "menu_item", "Save", OPEN))
    tree = look(OPEN, inside=[ax("AXGroup", "group", None, FRAME, again)])
    assert (entries(tree), tree.within(named(tree, "Save"), State.POPUP)) == (
        ["Save", "Wrap"],
        True,
    )


def test_a_press_that_is_not_answered_was_sent_and_is_not_waited_for(desk, module):
    item = Part("AXMenuItem", "Print", answer=-25204)
    with module("elements").not_waiting_for_dialogs():
        module("menus").MenuPart(item).perform_action("press")
        assert (item.presses, desk.timeout) == (1, 0.5)
    assert desk.timeout == 0
    item.answer = -25206
    with pytest.raises(xa11y.ActionNotSupportedError):
        module("menus").MenuPart(item).perform_action("press")


def test_scrolling_an_item_into_view_does_not_press_it(desk, module):
    item = Part("AXMenuItem", "Helvetica")
    worker.write(module("menus").MenuPart(item), messages.Plain.REVEAL)
    assert item.presses == 0
