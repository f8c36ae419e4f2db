"""`deskhand mcp`."""

import asyncio

from deskhand.cli.options import DEFAULTS, Options
from deskhand.server.stdio import serve


def mcp(*, tools: str = "indexed", options: Options = DEFAULTS) -> None:
    """Serve the tools to an agent over MCP, on standard input and output.

    Args:
        tools: The toolsets to offer, with commas between.
    """

    async def run() -> None:
        async with options.toolbox([name.strip().lower() for name in tools.split(",")]) as toolbox:
            await serve(toolbox)

    asyncio.run(run())
