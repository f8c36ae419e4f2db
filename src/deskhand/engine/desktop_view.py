"""The desktop as a whole: its displays, their pixels, and the app at a point."""

import contextlib

from PIL.Image import Image

from deskhand.drivers.base import App, Monitor, Window
from deskhand.drivers.capabilities import Capability
from deskhand.engine import guards
from deskhand.engine.apps import RunningApp
from deskhand.engine.session import Session
from deskhand.errors import AppNotFound, DeskhandError, Forbidden
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.redact import legible_secrets


async def monitors(session: Session) -> list[Monitor]:
    return await (await session.engine.connect()).screen.monitors()


async def capture(session: Session, monitor: Monitor) -> Image:
    """A display with the guarded apps, and the secrets that other apps show, blacked out."""
    engine, area = session.engine, monitor.bounds
    await engine.request_permission(Capability.CAPTURE)
    secrets: dict[int, list[Rect]] = {}
    for entry in await session.running():
        if any(w.frame.overlap(area) and not w.minimized for w in entry.windows):
            with contextlib.suppress(DeskhandError):
                secrets[entry.app.pid] = legible_secrets((await session.look(entry.app)).tree.root)
    # A window may come or go during the capture, so those of before and after both count.
    before = await _layers(session)
    async with engine.driver.cursor.hidden():
        image = (await engine.driver.screen.capture_area(area)).image()
    if await session.may_show_guarded_menu():
        raise Forbidden(
            "A guarded app has the focus, and its menus could not be blanked. Ask the person to "
            "leave it."
        )
    for layers in (before, await _layers(session)):
        for box in _to_blank(layers, secrets):
            box = box.moved(-area.x, -area.y)
            image.paste("black", (box.x, box.y, box.right, box.bottom))
    return image


async def app_at(session: Session, point: Point) -> tuple[App, Window]:
    """Raises if the app there is guarded."""
    for window, entry, _ in await _layers(session):
        if window.frame.holds(point):
            guards.check(session.settings.guards, entry.names, entry.app.name)
            return entry.app, window
    raise AppNotFound("No window is at that point. Observe again, and choose a point on one.")


async def front_app(session: Session) -> App:
    running = await session.running()
    active = (await session.engine.driver.input.arrangement()).active
    for entry in running:
        if any(window.handle == active for window in entry.windows):
            return entry.app
    raise AppNotFound("No app has the focus. Click one, or name it.")


async def _layers(session: Session) -> list[tuple[Window, RunningApp, bool]]:
    """Every window on the screen from the top down, with its app and whether that is guarded."""
    owners = {entry.app.pid: entry for entry in await session.running(unmanaged=True)}
    windows = await session.engine.driver.screen.everything()
    if not all(window.placed or window.minimized for window in windows):
        # Neither what to blank nor what a point would hit is known.
        session.engine.require(Capability.POSITIONS, "Use the step or indexed tools instead.")
    found = []
    for window in (w for w in windows if not w.minimized):
        entry = owners.get(window.pid) or RunningApp.of(App(window.pid, window.program), (window,))
        found.append((window, entry, bool(guards.objection(session.settings.guards, entry.names))))
    return found


def _to_blank(
    layers: list[tuple[Window, RunningApp, bool]], secrets: dict[int, list[Rect]]
) -> list[Rect]:
    """What another window covers needs no blanking, and would spoil that one's picture."""
    boxes, above = [], list[Rect]()
    for window, _, is_guarded in layers:
        own = (box.overlap(window.bounds) for box in secrets.get(window.pid, ()))
        parts = [window.frame.union(window.surface)] if is_guarded else [box for box in own if box]
        for cover in above:
            parts = [piece for part in parts for piece in part.without(cover)]
        boxes += parts
        # A popup may be shaped or see-through.
        above += [] if window.popup else [window.bounds]
    return boxes
