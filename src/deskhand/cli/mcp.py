"""`deskhand mcp`."""

import asyncio
import os

from deskhand.cli.options import DEFAULTS, Compositor, Options, Switch, choose_compositor
from deskhand.host.dispatcher import Dispatcher
from deskhand.server.stdio import serve
from deskhand.signals import on_stop


def mcp(
    *,
    tools: str = "steps",
    headless: Switch = False,
    compositor: Compositor = None,
    options: Options = DEFAULTS,
) -> None:
    """Serve the tools to an agent over MCP, on standard input and output.

    Args:
        tools: The toolsets to offer, with commas between: steps, indexed, screen.
        headless: Give the agent a private desktop.
    """
    choose_compositor(compositor, headless=headless)
    names = [name.strip().lower() for name in tools.split(",")]

    async def run() -> None:
        stop = asyncio.Event()
        on_stop(stop.set)
        async with Dispatcher(options.request(names, headless=headless)) as dispatcher:
            serving, stopping = (
                asyncio.create_task(serve(dispatcher)),
                asyncio.create_task(stop.wait()),
            )
            await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
            serving.cancel()
        if stop.is_set():
            # The SDK reads standard input on a thread that nothing can interrupt.
            os._exit(0)
        await serving

    asyncio.run(run())
