"""Gestures on a form, straight through a driver."""

import asyncio

from deskhand.drivers.base import Button, Quirks
from deskhand.drivers.choice import open_driver
from deskhand.drivers.gestures import Gestures
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point
from deskhand.tree.roles import TEXT_ENTRIES
from deskhand.waiting import poll_until


async def retype_by_shift_click(desktop, form, *, addressed=False):
    """Type "old" as the name, Shift-click before it, and type "new"."""
    driver = await open_driver(desktop.env)

    async def name_field():
        for app in await driver.accessibility.apps():
            if app.pid == form.pid and (windows := await driver.screen.windows(form.pid)):
                root = await (await driver.accessibility.access(app)).read(windows)
                fields = (node for node in root.walk() if node.role in TEXT_ENTRIES)
                return next(((windows[0], node.bounds) for node in fields if node.bounds), None)
        return None

    try:
        window, _ = await poll_until(name_field, 30)
        await driver.input.activate(window)
        devices = await driver.input.devices(window, Quirks(), addressed=addressed)
        use = Gestures(devices, lambda: asyncio.sleep(0))
        await use.type("old")
        # Qt answers a ping with keys still on their way to the field, and a click overtakes them.
        assert await poll_until(lambda: form["name"] == "old", 30)
        # On sway a new window may still be moving into place when it is first read.
        _, box = await poll_until(name_field, 30)
        async with use.holding([Modifier.SHIFT]):
            await use.click(Point(box.x + 3, box.centre.y), Button.LEFT, 1)
        await use.type("new")
        await poll_until(lambda: "new" in form["name"], 30)
    finally:
        await driver.close()
