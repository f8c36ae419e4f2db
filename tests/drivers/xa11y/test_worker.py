"""xa11y's limits, on real apps."""

import asyncio
import contextlib

import psutil
import pytest
from support.waiting import eventually

from deskhand.drivers.base import App
from deskhand.drivers.choice import open_driver
from deskhand.drivers.xa11y import walk, worker_client
from deskhand.errors import BadArgument, NoDesktop
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Tree

pytestmark = pytest.mark.parametrize("toolkit", ["qt"])


def drive(desktop, form, xserver, use):
    async def run():
        driver = await open_driver(desktop.env | {"DESKHAND_DRIVER": " XA11Y"})
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(driver.close)
            xserver.window(form.pid)
            app = await driver.accessibility.access(App(form.pid, "form"))

            async def read():
                return Tree(await app.read(await driver.screen.windows(form.pid)))

            await use(app, read)

    asyncio.run(run())


def workers():
    children = psutil.Process().children()
    return [p for p in children if p.status() != "zombie" and "worker" in p.cmdline()[-1]]


def test_the_worker_is_replaced_when_it_is_full_and_elements_outlive_it(
    desktop, form, xserver, monkeypatch
):
    async def use(app, read):
        save = next(node for node in (await read()).nodes if node.name == "Save")
        (first,) = workers()
        monkeypatch.setattr(worker_client, "_MOST_ELEMENTS", 0)
        await read()
        (second,) = workers()
        assert second != first
        second.kill()
        with pytest.raises(NoDesktop, match="xa11y has crashed"):
            await app.catch_up()
        assert await app.controls.set_text(await field(read), "after")
        assert save.key in (await read()).by_key

    async def field(read):
        return next(node for node in (await read()).nodes if node.name == "Email")

    drive(desktop, form, xserver, use)
    assert (form["email"], workers()) == ("after", [])


def test_a_press_that_is_cancelled_while_it_waits_its_turn_is_never_sent(desktop, form, xserver):
    async def use(app, read):
        save = next(node for node in (await read()).nodes if node.name == "Save")
        (worker,) = workers()
        worker.suspend()
        ahead = asyncio.create_task(app.catch_up())
        press = asyncio.create_task(app.controls.press(save))
        # Long enough for a thread to have taken each of them up.
        await asyncio.wait([press], timeout=0.2)
        press.cancel()
        await asyncio.wait([press])
        worker.resume()
        await ahead
        assert await app.controls.press((await read()).by_key[save.key])
        eventually(lambda: form["events"])
        await read()

    drive(desktop, form, xserver, use)
    assert form["events"] == ["Save"]


def test_an_unknown_driver_is_named(desktop, toolkit):
    with pytest.raises(BadArgument, match=r'is "ally"\. Use one of: auto, xa11y'):
        asyncio.run(open_driver(desktop.env | {"DESKHAND_DRIVER": "ally"}))


class Endless:
    """An element whose children have no end, as in an app whose tree has a loop."""

    role, name, value, description, actions, raw, checked, expanded = (
        *("group", "", "", ""),
        *((), {}, None, None),
    )
    numeric_value = min_value = max_value = stable_id = None
    bounds = Rect(0, 0, 9, 9)

    def __init__(self, width):
        self.width = width

    def __getattr__(self, flag):
        return True

    def children(self):
        return [self] * self.width


@pytest.mark.parametrize("width", [1, 3, 100_000])
def test_a_walk_ends_and_marks_where(toolkit, width):
    reading = walk.Walk([Endless.bounds], lambda role, box: None, offscreen=False)
    (top,) = reading.run([Endless(width)], lambda: None)
    found = list(top.walk())
    assert len(found) == (walk.DEEPEST + 1 if width == 1 else walk.MOST_ELEMENTS)
    assert all(facts.is_cut or len(facts.children) == width for facts in found)
