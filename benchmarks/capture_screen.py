"""Starts an app on a private desktop and saves its screen for the judge's benchmark.

python benchmarks/capture_screen.py out.json --keys ctrl+h --picture out.png -- mousepad
"""

import argparse
import asyncio
import getpass
import json
import re
import shlex
import socket
from pathlib import Path
from typing import Any

from deskhand.drivers.base import IN_VIEW, App, Driver
from deskhand.drivers.choice import open_driver
from deskhand.drivers.gestures import Gestures
from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.reader import TreeReader
from deskhand.headless.desktop import PrivateDesktop
from deskhand.keys import parse_chord

_POLL_SECONDS = 1.0
_MOST_POLLS = 30
_FEWEST_ELEMENTS = 12


async def capture(
    desktop: PrivateDesktop, keys: list[str], inputs: list[str], picture: Path | None
) -> dict[str, Any]:
    driver = await open_driver(desktop.env)
    try:
        app, tops = await _settled(driver)
        for key in keys:
            window = next(w for w in await driver.screen.windows() if not w.popup)
            quirks = (await driver.accessibility.access(app)).quirks
            devices = await driver.input.devices(window, quirks, addressed=False)
            await Gestures(devices, _no_guard).press(parse_chord(key))
            app, tops = await _settled(driver)
        for line in inputs:
            desktop.launch(["xdotool", *shlex.split(line)]).wait(_MOST_POLLS)
            app, tops = await _settled(driver)
        titles = {window.handle: window.title for window in await driver.screen.windows(app.pid)}
        if picture:
            (monitor,) = await driver.screen.monitors()
            (await driver.screen.capture_area(monitor.bounds)).image().save(picture)
    finally:
        await driver.close()
    ids = {e.key: n for n, e in enumerate((e for top in tops for e in top.walk()), start=1)}
    root = _record(
        AtspiElement(tops[0].ref, "", role="application", name=app.name, children=tops), ids
    )
    for top, record in zip(tops, root["children"], strict=True):
        record["title"] = titles.get(top.window or 0, "")
    return {"app": app.name, "root": root}


async def _settled(driver: Driver) -> tuple[App, list[AtspiElement]]:
    """The app and its windows, once two reads in a row find as much in them."""
    before = 0
    for _ in range(_MOST_POLLS):
        await asyncio.sleep(_POLL_SECONDS)
        for app in await driver.accessibility.apps():
            if not (windows := await driver.screen.windows(app.pid)):
                continue
            access = await driver.accessibility.access(app)
            if not isinstance(access, AtspiApp):
                continue
            reader = TreeReader(access.connection, Popups())
            root = await reader.read(windows, IN_VIEW)
            found = filter(None, map(reader.element, root.children))
            tops = [list(element.lineage())[-1] for element in found]
            size = sum(1 for top in tops for _ in top.walk())
            if size == before >= _FEWEST_ELEMENTS:
                return app, tops
            before = size
    raise SystemExit("The app showed no steady window.")


async def _no_guard() -> None:
    """Nobody else is at a private desktop, so nothing interrupts a gesture."""


def _record(element: AtspiElement, ids: dict[str, int]) -> dict[str, Any]:
    value = element.chosen or element.text or element.number
    record = {
        "id": ids.get(element.key, 0),
        "role": element.role,
        "name": element.name,
        "description": element.description,
        "value": element.text if value is None else value,
        "placeholder": element.placeholder or None,
        "labelled_by": [ids[key] for key in element.labelled_by if key in ids],
        "states": sorted(element.states),
        "actions": element.actions,
        "bounds": element.bounds,
        "children": [_record(child, ids) for child in element.children],
    }
    cuts = {"marks": sorted(element.marks), "rows": element.rows, "outside": element.outside}
    return record | {name: cut for name, cut in cuts.items() if cut}


def _anonymous(text: str, folder: Path) -> str:
    for private, public in ((folder, "/home/user"), (Path.cwd(), "/srv"), (folder.name, "user")):
        text = text.replace(str(private), public)
    text = text.replace(f"{getpass.getuser()}@", "user@")
    return re.sub(rf"\b{re.escape(socket.gethostname())}\b(?!\":)", "desktop", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--keys", action="append", default=[], help="a chord to press first")
    parser.add_argument("--xdotool", action="append", default=[], help="its arguments, after those")
    parser.add_argument("--picture", type=Path, help="where to save a screenshot")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    with PrivateDesktop() as desktop:
        desktop.launch(arguments.command, env={"HOME": str(desktop.folder)}, cwd=desktop.folder)
        screen = asyncio.run(capture(desktop, arguments.keys, arguments.xdotool, arguments.picture))
        text = json.dumps(screen, ensure_ascii=False, separators=(",", ":"))
        arguments.output.write_text(_anonymous(text, desktop.folder) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
