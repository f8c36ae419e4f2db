"""Open menus, drop-downs and tab pages have the shapes of `tree/shapes`, in every toolkit."""

import asyncio

import pytest
from support.agent import Stepping
from support.apps import Fixture, editor_command
from support.waiting import eventually

from deskhand.drivers.choice import open_driver
from deskhand.tree import shapes
from deskhand.tree.nodes import State, Tree
from deskhand.tree.roles import Role


@pytest.fixture
def editor(stage, toolkit):
    with Fixture(stage.desktop, editor_command(toolkit)) as fixture:
        fixture.tell("state")
        if stage.seat:
            stage.seat.window(fixture.pid)
        yield fixture


@pytest.fixture
def app(agents, editor):
    stepping = Stepping(agents("steps"))
    stepping.open(editor.pid, "Ready")
    return stepping


@pytest.fixture
def tree_with(stage, editor, app):
    """Gives the driver's own tree, once it has a node of some name. No tool shows its links."""

    async def read():
        (app,) = (app for app in await driver.accessibility.apps() if app.pid == editor.pid)
        access = await driver.accessibility.access(app)
        return Tree(await access.read(await driver.screen.windows(editor.pid)))

    def holding(name):
        tree = runner.run(read())
        return tree if any(node.name == name for node in tree.nodes) else None

    with asyncio.Runner() as runner:
        driver = runner.run(open_driver(stage.env))
        # Qt's context menus are known only by the event with which they open.
        runner.run(read())
        yield lambda name: eventually(lambda: holding(name))
        runner.run(driver.close())


def named(tree, name):
    (node,) = (n for n in tree.nodes if n.name == name and n.role not in {Role.MENU, Role.GROUP})
    return node


def names(nodes):
    return [node.text for node in nodes]


def test_a_menu_and_its_submenu_are_each_tied_to_their_opener(app, editor, tree_with):
    closed = tree_with("File")
    assert names(shapes.menu_titles(closed)) == ["File", "Help"]
    assert shapes.open_menus(closed) == []
    app.step(click='"File"')
    app.step(click='"Recent"')
    tree = tree_with("Monday")
    openers = named(tree, "File"), named(tree, "Recent")
    menus = [shapes.menu_of(tree, opener) for opener in openers]
    assert shapes.open_menus(tree) == menus
    assert [menu.role for menu in menus] == [Role.MENU] * 2
    assert [names(shapes.entries_of(tree, opener)) for opener in openers] == [
        ["Export", "Recent"],
        ["Monday", "Tuesday"],
    ]
    assert [shapes.is_open(tree, node) for node in (*openers, named(tree, "Help"))] == [
        *(True, True, False)
    ]
    app.step(expect="A menu is open")
    app.step(click='"Tuesday"')
    app.step(menu="File > Recent > Monday")
    assert editor["events"] == ["Tuesday", "Monday"]


@pytest.mark.parametrize(
    ("step", "opener", "entries"),
    [("click", "More", ["Rename", "Archive"]), ("rightclick", "Clip", ["Cut", "Paste"])],
)
def test_a_buttons_menu_and_a_context_menu_are_menus(
    app, editor, tree_with, target, toolkit, step, opener, entries
):
    if (target, toolkit) == ("xa11y", "qt"):
        pytest.skip("on Linux, Qt tells of these menus only by an event, which xa11y does not give")
    app.step(**{step: f'"{opener}"'})
    tree = tree_with(entries[0])
    assert [menu.role for menu in shapes.open_menus(tree)] == [Role.MENU]
    assert names(shapes.open_entries(tree)) == entries
    assert names(shapes.entries_of(tree, named(tree, opener))) == entries
    app.step(menu=entries[1])
    assert editor["events"] == entries[1:]


def test_a_page_is_tied_to_its_tab_and_a_list_to_its_drop_down(app, editor, tree_with):
    def page(tree, tab):
        (node,) = (n for n in tree.nodes if (n.role, n.name) == (Role.TAB, tab))
        return [n.name for n in shapes.page_of(tree, node) if n.role is not Role.GROUP]

    tree = tree_with("Bold")
    assert (page(tree, "General"), page(tree, "Advanced")) == (["Bold", "Apply"], [])
    app.step(click="the Advanced tab")
    tree = tree_with("Verbose")
    assert (page(tree, "General"), page(tree, "Advanced")) == ([], ["Verbose", "Apply"])
    app.step(click="the Apply button in the Advanced tab")
    assert editor["events"] == ["Apply Advanced"]
    assert app.attempt(expect="The Clip button is in the Advanced tab")["status"] != "pass"

    app.step(click="the Size dropdown")
    tree = tree_with("Large")
    box = named(tree, "Size")
    assert (box.role, shapes.is_open(tree, box)) == (Role.COMBO_BOX, True)
    assert shapes.open_menus(tree) == [shapes.menu_of(tree, box)]
    assert State.POPUP in shapes.menu_of(tree, box).states
    assert names(shapes.options(tree, box)) == ["Small", "Medium", "Large"]
    assert shapes.open_entries(tree) == shapes.options(tree, box)
    app.step(click='"Large"')
    assert editor["size"] == "Large"
