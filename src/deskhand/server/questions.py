"""Puts a call's questions to the person, by whichever kind of elicitation the client has."""

import asyncio
import contextlib
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types

from deskhand.engine import Ask

ANSWER_SECONDS = 300
_SCHEMA: dict[str, Any] = {
    "type": "object",
    # A client may accept a form with nothing in it, and show it to nobody.
    "properties": {"allow": {"type": "boolean", "title": "Allow it", "default": False}},
    "required": ["allow"],
}
_KEY = "approval"
Reply = types.CallToolResult | types.InputRequiredResult
ToolCall = Callable[[Ask | None], Awaitable[types.CallToolResult]]


class _Waiting:
    """A call that goes on running between the requests that carry its questions and answers."""

    def __init__(self, call: ToolCall) -> None:
        self.questions: asyncio.Queue[str] = asyncio.Queue()
        self.answer: asyncio.Future[bool] | None = None
        self.task = asyncio.ensure_future(call(self._ask))

    async def _ask(self, question: str) -> bool:
        self.answer = asyncio.get_running_loop().create_future()
        self.questions.put_nowait(question)
        with contextlib.suppress(TimeoutError):
            return await asyncio.wait_for(self.answer, ANSWER_SECONDS)
        return False


class Questions:
    """Runs tool calls, and carries their questions to the client."""

    def __init__(self) -> None:
        self._waiting: dict[str, _Waiting] = {}

    async def run(
        self, context: Any, request: types.CallToolRequestParams, call: ToolCall
    ) -> Reply:
        session = context.session
        if request.request_state is not None:
            return await self._resume(request)
        if not _shows_forms(session.client_capabilities):
            return await call(None)
        if not session.can_send_request:
            return await self._next_reply(_Waiting(call))

        async def ask(question: str) -> bool:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    answer = await session.elicit_form(question, _SCHEMA, context.request_id)
            except Exception:  # However the client fails to ask, the person has not said yes.
                return False
            return _is_yes(answer)

        return await call(ask)

    async def _resume(self, request: types.CallToolRequestParams) -> Reply:
        """Go on with the call that asked. Running it afresh would repeat a batch's steps."""
        if not (waiting := self._waiting.pop(request.request_state or "", None)):
            text = types.TextContent(type="text", text="That question has lapsed. Read the state.")
            return types.CallToolResult(content=[text], is_error=True)
        answer = (request.input_responses or {}).get(_KEY)
        if waiting.answer and not waiting.answer.done():
            waiting.answer.set_result(_is_yes(answer))
        return await self._next_reply(waiting)

    async def _next_reply(self, waiting: _Waiting) -> Reply:
        asking = asyncio.ensure_future(waiting.questions.get())
        try:
            await asyncio.wait([waiting.task, asking], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            waiting.task.cancel()
            raise
        finally:
            asking.cancel()
        if waiting.task.done():
            return waiting.task.result()
        self._waiting[state := secrets.token_urlsafe()] = waiting
        waiting.task.add_done_callback(lambda _: self._waiting.pop(state, None))
        form = types.ElicitRequestFormParams(message=asking.result(), requested_schema=_SCHEMA)
        request = types.ElicitRequest(params=form)
        return types.InputRequiredResult(input_requests={_KEY: request}, request_state=state)


def _shows_forms(capabilities: types.ClientCapabilities | None) -> bool:
    """Whether the client has form mode. One that names no mode is from before there were two."""
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def _is_yes(answer: object) -> bool:
    if not (isinstance(answer, types.ElicitResult) and answer.action == "accept"):
        return False
    return (answer.content or {}).get("allow") is True
