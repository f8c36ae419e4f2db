"""Makes one shell command's calls: through the host if one answers, and otherwise alone.

The way through the host imports nothing heavy.
"""

import contextlib
import json
import time
from collections.abc import Sequence
from typing import Any

from deskhand.host.sync_client import SyncClient, open_on_host
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request

ToolCall = tuple[str, dict[str, Any]]


def run_calls(
    request: Request, calls: Sequence[ToolCall], pause: float = 0, *, resumes: bool = False
) -> list[Message]:
    """Make the calls up to the first that fails, and return their results as MCP sends them."""
    if not (client := open_on_host(request, resumes=resumes)):
        return _run_locally(request, calls, pause)
    with contextlib.closing(client):
        return _run_on_host(client, request, calls, pause)


def has_failed(tool: str, result: Message) -> bool:
    """Whether a call was an error, or ran a step that did not pass."""
    if result["isError"] or tool not in {"step", "batch"}:
        return bool(result["isError"])
    return json.loads(result["content"][0]["text"])["status"] not in {"pass", "skipped"}


def _run_on_host(
    client: SyncClient, request: Request, calls: Sequence[ToolCall], pause: float
) -> list[Message]:
    results: list[Message] = []
    for name, arguments in calls:
        time.sleep(pause if results else 0)
        try:
            results.append(client.request("call", {"name": name, "arguments": arguments}))
        except WireError as failure:
            from deskhand.host.lost_calls import lost_call_result
            from deskhand.toolsets.opening import open_toolbox

            return [*results, lost_call_result(open_toolbox(request), name, failure)]
        if has_failed(name, results[-1]):
            break
    try:
        client.request("close", {})
    except WireError as failure:
        # A failed teardown is news. A host that has gone since it answered is not.
        if failure.code == "HOST_ERROR":
            raise
    return results


def _run_locally(request: Request, calls: Sequence[ToolCall], pause: float) -> list[Message]:
    import asyncio

    from deskhand.toolsets.opening import open_toolbox
    from deskhand.toolsets.toolbox import as_json

    async def run() -> list[Message]:
        results: list[Message] = []
        async with open_toolbox(request) as toolbox:
            for name, arguments in calls:
                await asyncio.sleep(pause if results else 0)
                results.append(as_json(await toolbox.call(name, arguments)))
                if has_failed(name, results[-1]):
                    break
        return results

    return asyncio.run(run())
