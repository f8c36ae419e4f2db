"""The MCP server, on standard input and output."""

import asyncio
import gc
import itertools
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from deskhand.engine import Ask
from deskhand.host.dispatcher import Dispatcher
from deskhand.server.questions import Questions, Reply

_PROGRESS_SECONDS = 2


async def _report_progress(context: Any) -> None:
    """Tell a client that asked for it how long a call has run, lest it give the call up."""
    for seconds in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
        await asyncio.sleep(_PROGRESS_SECONDS)
        await context.session.report_progress(seconds, message=f"working for {seconds} s")


async def serve(dispatcher: Dispatcher) -> None:
    """Answer one client until it closes its end."""

    questions = Questions()

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": dispatcher.listing()})

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> Reply:
        async def call(ask: Ask | None) -> types.CallToolResult:
            result = await dispatcher.call(request.name, request.arguments or {}, ask)
            return types.CallToolResult.model_validate(result)

        reporting = asyncio.create_task(_report_progress(context))
        try:
            return await questions.run(context, request, call)
        finally:
            reporting.cancel()

    async def turn_ended(*_: object) -> None:
        await dispatcher.turn_ended()

    server: Server[Any] = Server(
        "deskhand",
        version=version("deskhand"),
        instructions=dispatcher.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.add_notification_handler(
        "notifications/turn-ended", types.NotificationParams, turn_ended
    )
    # Otherwise the collector walks all that the SDK has imported, in the middle of a call.
    gc.freeze()
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
