"""Tries each part that Deskhand needs, and says how to mend the ones that fail."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping

from deskhand.drivers.capabilities import Capability, Finding, NeedsPermission
from deskhand.engine.session import Session
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import DeskhandError, NoDesktop
from deskhand.settings import Choices
from deskhand.tree.text import NO_TREE, quoted


async def check_up(env: Mapping[str, str], choices: Choices) -> AsyncIterator[Finding]:
    """It only reads the caller's desktop. Input is tried on a private one."""
    try:
        session = await Session.open(env, choices)
        windows = await (await session.engine.connect()).screen.windows()
    except NoDesktop as error:
        yield Finding("desktop", False, str(error))
    else:
        driver = session.engine.driver
        yield Finding(
            "desktop",
            True,
            f"{driver.name}, {len(windows)} windows, --input {session.settings.input}",
        )
        try:
            for finding in await driver.findings():
                yield finding
            for capability, reason in driver.unsupported.items():
                yield Finding("limit", None, f"cannot {capability}: {reason}")
            async for finding in _check_reading(session):
                yield finding
            yield await _attempt("input", lambda: driver.input.self_test(send=False))
        finally:
            await session.close()
    if sys.platform == "linux":
        yield await _attempt("private desktop", lambda: _try_private_desktop(env))


async def _attempt(part: str, trial: Callable[[], Awaitable[str]]) -> Finding:
    try:
        return Finding(part, True, await trial())
    except DeskhandError as error:
        return Finding(part, False, str(error))


async def _check_reading(session: Session) -> AsyncIterator[Finding]:
    try:
        running = await session.running(ping=True)
    except DeskhandError as error:
        yield Finding("accessibility", False, str(error))
        return
    yield Finding("accessibility", True, f"it answers, {len(running)} apps")
    readings: list[Snapshot] = []
    for entry in running:
        if entry.windows:
            try:
                readings.append(await session.look(entry.app))
            except DeskhandError as error:
                yield Finding(f"app {quoted(entry.app.name)}", None, str(error))
    bare = [quoted(reading.app.name) for reading in readings if reading.has_no_tree]
    if not readings:
        yield Finding("trees", None, "no app has a window; open one to try reading and screenshots")
        return
    read = len(readings) - len(bare)
    advice = f"; none in {', '.join(bare)}. {NO_TREE}" if bare else ""
    yield Finding("trees", bool(read), f"read {read} of {len(readings)} apps{advice}")
    shots = [shot for reading in readings if (shot := await session.screenshot(reading))]
    driver = session.engine.driver
    if shots:
        yield Finding("screenshots", True, f"captured {len(shots)} windows")
    elif isinstance(driver, NeedsPermission):
        yield Finding("screenshots", None, "the desktop asks for consent when one is first wanted")
    elif Capability.CAPTURE not in driver.unsupported:
        yield Finding("screenshots", False, "no window has pixels; restore one")


async def _try_private_desktop(env: Mapping[str, str]) -> str:
    session = await Session.open(env, headless=True)
    try:
        await session.running()
        return f"it starts; {await session.engine.driver.input.self_test(send=True)}"
    finally:
        await session.close()
