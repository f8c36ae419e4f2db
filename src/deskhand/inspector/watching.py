"""Follows private desktops that other processes own, such as an agent's or a run's."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from deskhand.engine import Session
from deskhand.errors import DeskhandError
from deskhand.inspector.inspection import Inspection
from deskhand.inspector.site import Site
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE, Choices
from deskhand.waiting import uncancellable

Desktops = Callable[[], Sequence[Mapping[str, str]]]
"""Gives the environments of the desktops that may be watched, the newest last."""
_POLL_SECONDS = 0.4


async def watch(site: Site, desktops: Desktops, choices: Choices, query: str | None) -> None:
    """Show the newest desktop for as long as it lasts, and then the next, until cancelled."""
    while True:
        site.inspection, site.caption = None, "Waiting for a private desktop…"
        for env in (await asyncio.to_thread(desktops))[-1:]:
            with contextlib.suppress(DeskhandError):
                await _show(site, env, choices, query)
        await asyncio.sleep(_POLL_SECONDS)


async def _show(site: Site, env: Mapping[str, str], choices: Choices, query: str | None) -> None:
    session = await Session.open(env, choices)
    try:
        site.inspection = inspection = Inspection(session, Path.cwd())
        site.caption = f"Watching the private desktop {env['DISPLAY']}"
        while Path(env[PRIVATE_DESKTOP_VARIABLE]).is_dir():
            running = {entry.app.pid for entry in await session.running_apps() if entry.windows}
            if not inspection.app or inspection.app.pid not in running:
                with contextlib.suppress(DeskhandError):
                    if app := await (session.find_app(query) if query else session.front_app()):
                        await inspection.attach(app)
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        site.inspection = None
        await uncancellable(session.close())
