"""The desktop as a whole: its pixels, its clipboard, and the app at a point or in front."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from PIL.Image import Image
from PIL.Image import new as new_image

from deskhand.drivers.base import App, Monitor, Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.pictures import black_out
from deskhand.engine import guards, looking, settling
from deskhand.engine.apps import RunningApp
from deskhand.engine.engine import Engine
from deskhand.errors import AppNotFound, DeskhandError, Forbidden
from deskhand.settings import Guards
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import State
from deskhand.tree.redact import Secrets


class DisplayCapture(NamedTuple):
    """A display's pixels, with guarded apps and legible secrets blacked out."""

    image: Image
    unreadable: tuple[App, ...]
    """The apps that are blacked out whole, since they did not say where their secrets are."""


class _Layer(NamedTuple):
    """A window on the screen, with its app."""

    window: Window
    owner: RunningApp
    is_guarded: bool


class _Secrets(NamedTuple):
    """The boxes and windows in which an app may be showing secrets."""

    boxes: list[Rect]
    unread_windows: set[int | None]
    """The handles of the windows behind a modal dialog, whose contents are not read."""


async def capture(engine: Engine, limits: Guards, monitor: Monitor) -> DisplayCapture:
    area = monitor.bounds
    await engine.request_permission(Capability.CAPTURE)
    shown = [
        entry.app
        for entry in await engine.apps()
        if any(w.frame.overlap(area) and not w.minimized for w in entry.windows)
        and not guards.objection(limits, entry.names)
    ]
    secrets = {app.pid: await _legible_secrets(engine, limits, app) for app in shown}
    # A window may come or go during the capture, so those of before and after both count.
    before = await _layers(engine, limits)
    async with engine.driver.cursor.hidden():
        image = (await engine.driver.screen.capture_area(area)).image()
    if await may_show_guarded_menu(engine, limits):
        raise Forbidden(
            "A guarded app has the focus, and its menus could not be blanked. Ask the person to "
            "leave it."
        )
    for layers in (before, await _layers(engine, limits)):
        black_out(image, _to_black_out(layers, secrets, engine.secrets), area.origin)
    return DisplayCapture(image, tuple(app for app in shown if secrets[app.pid] is None))


async def may_show_guarded_menu(engine: Engine, limits: Guards) -> bool:
    """Whether a guarded app's menu could show in pixels that are cut from the whole screen."""
    if engine.supports(Capability.COVERED_CAPTURE):
        return False
    return bool((front := await _front(engine)) and guards.objection(limits, front.names))


async def app_at(engine: Engine, limits: Guards, point: Point) -> tuple[App, Window]:
    """The app and the window at a point. Raises if the app is guarded."""
    for window, owner, _ in await _layers(engine, limits):
        if window.frame.holds(point):
            guards.check(limits, owner.names, owner.app.name)
            return owner.app, window
    raise AppNotFound("No window is at that point. Observe again, and choose a point on one.")


async def front_app(engine: Engine) -> App | None:
    """The app that has the focus."""
    front = await _front(engine)
    return front.app if front else None


async def _front(engine: Engine) -> RunningApp | None:
    running = await engine.apps()
    active = (await engine.driver.input.arrangement()).active
    return next((e for e in running if any(w.handle == active for w in e.windows)), None)


async def _legible_secrets(engine: Engine, limits: Guards, app: App) -> _Secrets | None:
    """Where an app shows secrets; None if it cannot be read, and so may show one anywhere."""
    try:
        observer = await engine.observer(app, limits)
        async with observer.mutex:
            observer.prefetch_screenshot = False
            observer.choose(None)
            closer = await looking.snapshot(observer, closely=True) if engine.secrets else None
            snapshot = closer or await settling.wait_for_windows(observer)
    except DeskhandError:
        return None
    blocked = {top.window for top in snapshot.tree.having(State.BLOCKED)}
    return _Secrets(snapshot.legible_secrets, blocked)


async def _layers(engine: Engine, limits: Guards) -> list[_Layer]:
    """Every window on the screen, from the top down."""
    owners = {entry.app.pid: entry for entry in await engine.apps(unmanaged=True)}
    windows = await engine.driver.screen.everything()
    if not all(window.placed or window.minimized for window in windows):
        # Neither what to black out nor what a point would hit is known.
        engine.require(Capability.POSITIONS, "Use the step or indexed tools instead.")
    layers = []
    for window in (w for w in windows if not w.minimized):
        owner = owners.get(window.pid) or RunningApp.of(App(window.pid, window.program), (window,))
        layers.append(_Layer(window, owner, bool(guards.objection(limits, owner.names))))
    return layers


def _to_black_out(
    layers: list[_Layer], secrets: Mapping[int, _Secrets | None], known: Secrets
) -> list[Rect]:
    """The guarded windows and the secrets, less what another window covers."""
    boxes: list[Rect] = []
    covers: list[Rect] = []
    for window, _, is_guarded in layers:
        own = secrets.get(window.pid, _Secrets([], set()))
        if is_guarded or own is None:
            parts = [window.frame.union(window.surface)]
        elif window.handle in own.unread_windows:
            parts = [window.bounds]
        else:
            parts = [part for box in own.boxes if (part := box.overlap(window.bounds))]
        if known.mask(window.title) != window.title:
            parts += window.frame.without(window.bounds)
        for cover in covers:
            parts = [piece for part in parts for piece in part.without(cover)]
        boxes += parts
        # A popup may be shaped or see-through.
        if not window.popup:
            covers.append(window.bounds)
    return boxes


async def clipboard_text(engine: Engine, limits: Guards) -> str | None:
    """The clipboard's text. On a person's desktop, only if a command put it there."""
    engine.require(Capability.CLIPBOARD, "Paste it into a field, and read that.")
    clipboard = engine.driver.clipboard
    assert clipboard
    copy = await clipboard.last_copy()
    idle = await engine.driver.activity.idle_seconds() if engine.supports(Capability.IDLE) else 0
    pid = engine.copies.app_behind(copy, idle)
    if not (pid or engine.is_private):
        raise Forbidden(
            "The clipboard holds what the person put there, so it is not read. Copy something "
            "with a step first."
        )
    for entry in await engine.apps():
        if entry.app.pid in {pid, copy and copy.pid}:
            guards.check(limits, entry.names, entry.app.name)
    text = await clipboard.text()
    if await clipboard.last_copy() != copy:
        raise Forbidden("Something else was copied just then, so the clipboard is not read.")
    return text


async def whole_desktop(engine: Engine, limits: Guards) -> tuple[Image, Rect]:
    """All the displays as one picture, and the area that it shows."""
    first, *rest = monitors = await engine.driver.screen.monitors()
    area = first.bounds.union(*(monitor.bounds for monitor in rest))
    image = new_image("RGB", (area.width, area.height))
    for monitor in monitors:
        place = monitor.bounds.moved(-area.x, -area.y)
        part = (await capture(engine, limits, monitor)).image
        image.paste(part.resize((place.width, place.height)), place.origin)
    return image, area


async def covers_of(engine: Engine, window: Window) -> tuple[Rect, ...]:
    """The frames of the other apps' windows that lie above one."""
    stack = await engine.driver.screen.everything()
    above = itertools.takewhile(lambda other: other.handle != window.handle, stack)
    return tuple(w.frame for w in above if w.pid != window.pid and not w.minimized)
