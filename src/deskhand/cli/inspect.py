"""`deskhand inspect`."""

import asyncio
import contextlib
import functools
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.cli.options import DEFAULTS, Compositor, Options, Switch, choose_compositor
from deskhand.drivers.choice import private_desktops
from deskhand.engine import Session
from deskhand.errors import BadArgument
from deskhand.headless.installed import find_installed
from deskhand.inspector.inspection import Inspection
from deskhand.inspector.site import Site
from deskhand.inspector.watching import watch as follow
from deskhand.signals import on_stop
from deskhand.tree.text import quoted
from deskhand.waiting import uncancellable

_LAUNCH_SECONDS = 60


def inspect(
    *app: str,
    launch: Switch = False,
    headless: Switch = False,
    watch: Switch = False,
    display: str | None = None,
    port: int = 0,
    compositor: Compositor = None,
    options: Options = DEFAULTS,
) -> None:
    """Serve a page with an app's live picture and tree, on which to try targets, claims and steps.

    Args:
        app: A running app's name or pid. With --launch, an app's name or, after "--", a command.
        launch: Start the app, which ends when the inspector does.
        headless: Start it on a private desktop, with a fresh home folder.
        watch: Look at the newest private desktop, such as an agent's or a run's.
        display: With --watch, only the private desktop that has this display, such as :1.
        port: The port on 127.0.0.1. By default, any that is free.
    """
    launch |= headless
    _check(app, launch=launch, watch=watch, display=display)
    choose_compositor(compositor, headless=headless)
    config, site = options.load(), Site()
    choices = config.completed(options.choices)

    async def serve(stack: contextlib.AsyncExitStack) -> None:
        await stack.enter_async_context(site.serving(port))
        if not watch:
            session = await Session.open(config.env, choices, headless=headless)
            stack.push_async_callback(lambda: uncancellable(session.close()))
            site.inspection = await _opened(session, app, launch=launch)
            site.caption = "On a private desktop" if headless else ""
        print(f"The inspector is at {site.url}\nPress Ctrl-C to end it.", flush=True)
        stack.enter_context(site.in_browser(os.environ))
        if watch:
            desktops = functools.partial(_watchable, config.env, display)
            await follow(site, desktops, choices, next(iter(app), None))
        await asyncio.Event().wait()

    async def until_stopped() -> None:
        async with contextlib.AsyncExitStack() as stack:
            on_stop((serving := asyncio.create_task(serve(stack))).cancel)
            with contextlib.suppress(asyncio.CancelledError):
                await serving

    asyncio.run(until_stopped())


def _check(app: Sequence[str], *, launch: bool, watch: bool, display: str | None) -> None:
    if launch and watch:
        raise BadArgument(
            "--watch looks at a desktop that runs. Leave out --launch and --headless."
        )
    if launch and not app:
        raise BadArgument("Name the app to start, as in: deskhand inspect --headless mousepad")
    if len(app) > 1 and not launch:
        raise BadArgument("Name one running app, in quotes if it has spaces, or add --launch.")
    if display and not watch:
        raise BadArgument("--display chooses the desktop for --watch. Add that.")
    if display and not _watchable({}, display):
        running = ", ".join(env["DISPLAY"] for env in private_desktops({})) or "none"
        raise BadArgument(
            f"No private desktop has the display {quoted(display)}. Running: {running}."
        )


def _watchable(env: Mapping[str, str], display: str | None) -> list[dict[str, str]]:
    wanted = display and f":{display.strip().removeprefix(':')}"
    return [found for found in private_desktops(env) if wanted in {None, found["DISPLAY"]}]


async def _opened(session: Session, words: Sequence[str], *, launch: bool) -> Inspection:
    inspection = Inspection(session, Path.cwd())
    if launch:
        is_command = len(words) > 1 or shutil.which(words[0])
        command = words if is_command else find_installed(words[0], session.desktop).command(None)
        await inspection.attach(await session.launch(command, _LAUNCH_SECONDS, in_fresh_home=True))
    elif words:
        await inspection.attach(await session.find_app(words[0]))
    else:
        await session.running_apps()
    return inspection
