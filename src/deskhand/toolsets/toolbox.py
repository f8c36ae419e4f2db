"""The tools of one client, whichever way its calls arrive."""

import asyncio
import base64
import contextlib
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from deskhand.engine import consent
from deskhand.engine.consent import Ask
from deskhand.engine.session import Session
from deskhand.errors import BadArgument, DeskhandError, UnknownTool, did_you_mean
from deskhand.judge.choice import choose_judge
from deskhand.toolsets import indexed, screen, steps
from deskhand.toolsets.base import Result, Tool
from deskhand.toolsets.client import Client
from deskhand.toolsets.leases import Leases
from deskhand.toolsets.parameters import parse_arguments
from deskhand.trace.writer import Trace, mapped_strings
from deskhand.tree.redact import MASK
from deskhand.tree.text import quoted

TOOLSETS = {"steps": steps, "indexed": indexed, "screen": screen}
_NEVER_SECRET = {"app", "pid", "element_index", "target", "click", "check", "uncheck", "menu"}


class Toolbox:
    """It looks for the desktop at the first call, so that a client can list tools without one."""

    def __init__(
        self,
        toolsets: Sequence[str],
        open_session: Callable[[], Awaitable[Session]],
        env: Mapping[str, str],
        folder: Path,
        *,
        judge: str | None = None,
        trace: Trace | None = None,
        leases: Leases | None = None,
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
            judge, env, self._mask, trace.judge_traffic if trace else None
        ).judge
        self._open_session = open_session
        self._env = env
        self._folder = folder
        self._only_screen = set(toolsets) == {"screen"}
        self._trace = trace
        self._leases = leases or Leases()
        self._client: Client | None = None
        self._opening = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        async with self._opening:
            if self._client:
                await self._client.close()

    def listing(self) -> list[dict[str, Any]]:
        return [tool.listing() for tool in self._tools.values()]

    async def call(self, name: str, arguments: Mapping[str, Any], ask: Ask | None = None) -> Result:
        """`ask` puts a question to the person, where the client can."""
        began = time.monotonic()
        consent.ask.set(ask)
        with self._trace.call(name) if self._trace else contextlib.nullcontext():
            try:
                result = await self._call(name, arguments)
            except DeskhandError as error:
                result = self.failure(name, error)
            if self._trace:
                failed = result.is_error or not result.went_well
                asked = mapped_strings(
                    _without_text(arguments) if failed else arguments, self._mask
                )
                self._trace.answer(name, asked, result.text, result.is_error, began)
        return result

    def failure(self, name: str, error: DeskhandError) -> Result:
        text = self._mask(str(error))
        is_coded = self._only_screen or name.startswith("computer_use_")
        return Result(screen.word_error(error, text) if is_coded else text, is_error=True)

    async def turn_ended(self) -> None:
        if self._client:
            await self._client.session.engine.end_turn()

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if not (tool := self._tools.get(name)):
            raise UnknownTool(
                f"unsupportedTool({quoted(name)}).{did_you_mean(name, self._tools)} "
                f"The tools are: {', '.join(self._tools)}."
            )
        given = parse_arguments(tool.parameters, arguments)
        async with self._opening:
            if not self._client:
                session = await self._open_session()
                self._client = Client(
                    session, self._judge, self._env, self._folder, self._trace, leases=self._leases
                )
        return await tool.run(self._client, given)

    def _mask(self, text: str) -> str:
        return self._client.session.engine.secrets.mask(text) if self._client else text


def _without_text(data: Any, key: str = "") -> Any:
    """A write that failed never reached its field, so nobody knows whether its text is a secret."""
    if isinstance(data, Mapping):
        return {name: _without_text(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_without_text(item, key) for item in data]
    return data if key in _NEVER_SECRET else MASK


def as_json(result: Result) -> dict[str, Any]:
    """The result as MCP sends it."""
    content = [{"type": "text", "text": result.text}] if result.text else []
    if result.image:
        kind = "image/png" if result.image.startswith(b"\x89PNG") else "image/jpeg"
        data = base64.b64encode(result.image).decode()
        content.append({"type": "image", "data": data, "mimeType": kind})
    return {"content": content, "isError": result.is_error}
