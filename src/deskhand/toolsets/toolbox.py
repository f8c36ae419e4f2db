"""The tools of one client, whichever way its calls arrive."""

import asyncio
import base64
import contextlib
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from deskhand.engine import Ask, Session
from deskhand.errors import BadArgument, DeskhandError, UnknownTool, did_you_mean, explained
from deskhand.judge.choice import choose_judge
from deskhand.toolsets.base import JsonAnswer, Result, Tool
from deskhand.toolsets.call import Call
from deskhand.toolsets.indexed import tools as indexed
from deskhand.toolsets.parameters import parse_arguments
from deskhand.toolsets.screen import tools as screen
from deskhand.toolsets.screen.captures import Captures
from deskhand.toolsets.steps import tools as steps
from deskhand.toolsets.steps.attachment import StepsState
from deskhand.trace.writer import Trace
from deskhand.tree.redact import MASK, Secrets
from deskhand.tree.text import quoted

TOOLSETS = {"steps": steps, "indexed": indexed, "screen": screen}
_NEVER_SECRET = {"app", "pid", "element_index", "target", "click", "check", "uncheck", "menu"}


class Toolbox:
    """One client's tools. The desktop is looked for at the first call, so listing needs none."""

    def __init__(
        self,
        toolsets: Sequence[str],
        open_session: Callable[[], Awaitable[Session]],
        env: Mapping[str, str],
        folder: Path,
        *,
        judge: str | None = None,
        trace: Trace | None = None,
        captures: Captures | None = None,
    ) -> None:
        for name in toolsets:
            if name not in TOOLSETS:
                raise BadArgument(f"Unknown toolset {quoted(name)}. Use: {', '.join(TOOLSETS)}.")
        self._tools: dict[str, Tool] = {
            t.name: t for name in toolsets for t in TOOLSETS[name].TOOLS
        }
        if env.get("PLAIN_READ") == "0":
            self._tools.pop("read", None)
        self.instructions = "\n\n".join(TOOLSETS[name].INSTRUCTIONS for name in toolsets)
        self._judge = choose_judge(
            judge,
            env,
            lambda text: self._secrets.mask(text),
            trace.judge_traffic if trace else None,
        ).judge
        self._open_session = open_session
        self._env = env
        self._folder = folder
        self._only_screen = set(toolsets) == {"screen"}
        self._trace = trace
        self._captures = captures or Captures()
        self._steps = StepsState()
        self._session: Session | None = None
        self._secrets = Secrets()
        self._opening = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        async with self._opening, contextlib.AsyncExitStack() as stack:
            if self._session:
                stack.push_async_callback(self._session.close)
                stack.push_async_callback(self._judge.close)
                await self._steps.detach()

    def listing(self) -> list[dict[str, Any]]:
        return [tool.listing() for tool in self._tools.values()]

    async def call(self, name: str, arguments: Mapping[str, Any], ask: Ask | None = None) -> Result:
        """Run a tool. Whatever goes wrong is in the result, and no known secret is.

        `ask` puts a question to the person, where the client can.
        """
        began = time.monotonic()
        with self._trace.call(name) if self._trace else contextlib.nullcontext():
            try:
                result = self._written_out(await self._run(name, arguments, ask))
            except Exception as error:
                result = self.failure(name, explained(error))
            if self._trace:
                failed = result.is_error or not result.went_well
                asked = _without_text(arguments, self._secrets) if failed else arguments
                asked = self._secrets.mask_data(asked)
                self._trace.answer(name, asked, result.text, result.is_error, began, result.image)
        return result

    def failure(self, name: str, error: DeskhandError) -> Result:
        """An error as the result of a tool."""
        text = self._secrets.mask(str(error))
        is_coded = self._only_screen or name.startswith("computer_use_")
        return Result(screen.coded_error(error, text) if is_coded else text, is_error=True)

    async def turn_ended(self) -> None:
        if self._session:
            await self._session.end_turn()

    async def _run(
        self, name: str, arguments: Mapping[str, Any], ask: Ask | None
    ) -> Result | JsonAnswer:
        if not (tool := self._tools.get(name)):
            raise UnknownTool(
                f"unsupportedTool({quoted(name)}).{did_you_mean(name, self._tools)} "
                f"The tools are: {', '.join(self._tools)}."
            )
        given = parse_arguments(tool.parameters, arguments)
        async with self._opening:
            self._session = session = self._session or await self._open_session()
            self._secrets = session.secrets
            await session.renew_desktop()
        state = self._steps, self._captures
        call = Call(session, self._judge, self._env, self._folder, self._trace, ask, *state)
        return await tool.run(call, given)

    def _written_out(self, answer: Result | JsonAnswer) -> Result:
        if isinstance(answer, Result):
            return answer
        data = self._secrets.mask_data(answer.data)
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return Result(text, answer.image, went_well=answer.went_well)


def _without_text(data: Any, secrets: Secrets, key: str = "") -> Any:
    """A failed call's arguments less any text, since no field has told whether that is secret."""
    if isinstance(data, Mapping):
        return {
            secrets.mask(name): _without_text(value, secrets, name) for name, value in data.items()
        }
    if isinstance(data, list):
        return [_without_text(item, secrets, key) for item in data]
    return data if key in _NEVER_SECRET else MASK


def as_json(result: Result) -> dict[str, Any]:
    """The result as MCP sends it."""
    content = [{"type": "text", "text": result.text}] if result.text else []
    if result.image:
        kind = "image/png" if result.image.startswith(b"\x89PNG") else "image/jpeg"
        data = base64.b64encode(result.image).decode()
        content.append({"type": "image", "data": data, "mimeType": kind})
    return {"content": content, "isError": result.is_error}
