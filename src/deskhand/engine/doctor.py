"""What `doctor` says of a desktop: it tries each part, and says how to mend the ones that fail."""

from collections.abc import AsyncIterator, Awaitable, Mapping

from PIL import Image, ImageDraw

from deskhand.drivers.capabilities import Capability, Finding, NeedsPermission
from deskhand.engine import settling
from deskhand.engine.engine import Engine
from deskhand.engine.session import Session
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import DeskhandError, NoDesktop, explained
from deskhand.headless.processes import has_private_desktops
from deskhand.settings import Choices, Settings
from deskhand.sight.reader import Reader
from deskhand.sight.request import Request, Subject
from deskhand.tree.text import quoted


async def check_desktop(env: Mapping[str, str], choices: Choices) -> AsyncIterator[Finding]:
    """The findings. The caller's desktop is only read, and input is tried on a private one."""
    Settings.choose(env, choices, private=False)
    try:
        engine = await Engine.open(env)
        try:
            settings = Settings.choose(env, choices, private=engine.is_private)
            async for finding in _check_engine(engine, settings):
                yield finding
        finally:
            await engine.close()
    except NoDesktop as error:
        yield Finding("desktop", False, str(error))
    if has_private_desktops():
        yield await _attempt("private desktop", _try_private_desktop(env))


async def _check_engine(engine: Engine, settings: Settings) -> AsyncIterator[Finding]:
    await engine.connect()
    driver = engine.driver
    windows = len(await driver.screen.windows())
    yield Finding("desktop", True, f"{driver.name}, {windows} windows, --input {settings.input}")
    for finding in await driver.findings():
        yield finding
    for capability, reason in driver.unsupported.items():
        yield Finding("limit", None, f"cannot {capability}: {reason}")
    async for finding in _check_reading(engine, Session(engine, settings)):
        yield finding
    yield await _attempt("input", driver.input.self_test(send=False))
    if missing := engine.reader.missing:
        yield Finding("sight", None, f"to read the apps that have no tree, {missing}")
    else:
        yield await _attempt("sight", _try_sight(engine.reader))


async def _try_sight(reader: Reader) -> str:
    image = Image.new("RGB", (120, 40), "white")
    ImageDraw.Draw(image).text((12, 8), "Deskhand", fill="black", font_size=18)
    (read,) = (await reader.read(Request(Subject.CAPTION, image.size, image.tobytes()))).children
    if read.name != "Deskhand":
        raise DeskhandError(f'"Deskhand" was read as {quoted(read.name)}; install it again')
    return "it reads words from pixels"


async def _attempt(part: str, trial: Awaitable[str]) -> Finding:
    try:
        return Finding(part, True, await trial)
    except Exception as error:
        return Finding(part, False, str(explained(error)))


async def _check_reading(engine: Engine, session: Session) -> AsyncIterator[Finding]:
    try:
        running = await session.running_apps(ping=True)
    except DeskhandError as error:
        yield Finding("accessibility", False, str(error))
        return
    yield Finding("accessibility", True, f"it answers, {len(running)} apps")
    snapshots, spares_pixels = list[Snapshot](), False
    for entry in running:
        if entry.windows:
            try:
                observer = await engine.observer(entry.app, session.settings.guards)
                spares_pixels |= observer.access.quirks.pixels_on_request
                snapshots.append(await settling.wait_for_windows(observer))
            except DeskhandError as error:
                yield Finding(f"app {quoted(entry.app.name)}", None, str(error))
    if not snapshots:
        yield Finding("trees", None, "no app has a window; open one to try reading and screenshots")
        return
    bare = [quoted(snapshot.app.name) for snapshot in snapshots if snapshot.has_no_tree]
    read = len(snapshots) - len(bare)
    advice = f"; none in {', '.join(bare)}. {engine.driver.no_tree_advice}" if bare else ""
    yield Finding("trees", bool(read), f"read {read} of {len(snapshots)} apps{advice}")
    if spares_pixels:
        yield Finding("screenshots", None, "not tried, since the system may ask the person first")
    elif shots := [shot for snapshot in snapshots if (shot := await session.screenshot(snapshot))]:
        yield Finding("screenshots", True, f"captured {len(shots)} windows")
    elif isinstance(engine.driver, NeedsPermission) and engine.supports(Capability.CAPTURE):
        yield Finding("screenshots", None, "the desktop asks the person when one is first wanted")
    elif engine.supports(Capability.CAPTURE):
        yield Finding("screenshots", False, "no window has pixels; restore one")


async def _try_private_desktop(env: Mapping[str, str]) -> str:
    engine = await Engine.open(env, headless=True)
    try:
        await engine.connect()
        await engine.apps()
        return f"it starts; {await engine.driver.input.self_test(send=True)}"
    finally:
        await engine.close()
