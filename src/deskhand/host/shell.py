"""Makes one shell command's calls: through the host if one answers, and otherwise alone.

The way through the host imports nothing heavy.
"""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

from deskhand.host.sync_client import Line, join
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request

Call = tuple[str, dict[str, Any]]


def run_calls(
    request: Request, calls: Sequence[Call], pause: float = 0, *, resumes: bool = False
) -> list[Message]:
    """The results as MCP sends them, up to the first error."""
    if not (line := join(request, resumes=resumes)):
        return _alone(request, calls, pause)
    with contextlib.closing(line):
        return _through(line, request, calls, pause)


def _through(line: Line, request: Request, calls: Sequence[Call], pause: float) -> list[Message]:
    results: list[Message] = []
    for name, arguments in calls:
        time.sleep(pause if results else 0)
        try:
            results.append(line.request("call", {"name": name, "arguments": arguments}))
        except WireError as trouble:
            from deskhand.host.lost_calls import unanswered
            from deskhand.toolsets.opening import open_toolbox

            return [*results, unanswered(open_toolbox(request), name, trouble)]
        if results[-1]["isError"]:
            break
    try:
        line.request("close", {})
    except WireError as trouble:
        # A failed teardown is news. A host that has gone since it answered is not.
        if trouble.code == "HOST_ERROR":
            raise
    return results


def _alone(request: Request, calls: Sequence[Call], pause: float) -> list[Message]:
    import asyncio

    from deskhand.toolsets.opening import open_toolbox
    from deskhand.toolsets.toolbox import as_json

    async def run() -> list[Message]:
        results: list[Message] = []
        async with open_toolbox(request) as toolbox:
            for name, arguments in calls:
                await asyncio.sleep(pause if results else 0)
                results.append(as_json(await toolbox.call(name, arguments)))
                if results[-1]["isError"]:
                    break
        return results

    return asyncio.run(run())
