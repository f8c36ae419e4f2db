"""The tools of one client, whichever way its calls arrive."""

import base64
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Self

from deskhand.engine.session import Session
from deskhand.errors import BadArgument, DeskhandError, did_you_mean
from deskhand.toolsets import indexed
from deskhand.toolsets.base import Result, Tool
from deskhand.toolsets.parameters import parse_arguments
from deskhand.tree.text import quoted

TOOLSETS = {"indexed": indexed}


class Toolbox:
    """It looks for the desktop at the first call, so that a client can list tools without one."""

    def __init__(
        self, toolsets: Sequence[str], open_session: Callable[[], Awaitable[Session]]
    ) -> None:
        for name in toolsets:
            if name not in TOOLSETS:
                raise BadArgument(f"Unknown toolset {quoted(name)}. Use: {', '.join(TOOLSETS)}.")
        self._tools: dict[str, Tool[Session]] = {
            tool.name: tool for name in toolsets for tool in TOOLSETS[name].TOOLS
        }
        self.instructions = "\n\n".join(TOOLSETS[name].INSTRUCTIONS for name in toolsets)
        self._open_session = open_session
        self._session: Session | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._session:
            await self._session.close()

    def listing(self) -> list[dict[str, Any]]:
        return [tool.listing() for tool in self._tools.values()]

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        try:
            if not (tool := self._tools.get(name)):
                raise BadArgument(
                    f"unsupportedTool({quoted(name)}).{did_you_mean(name, self._tools)} "
                    f"The tools are: {', '.join(self._tools)}."
                )
            given = parse_arguments(tool.parameters, arguments)
            self._session = self._session or await self._open_session()
            return await tool.run(self._session, given)
        except DeskhandError as error:
            text = self._session.engine.secrets.mask(str(error)) if self._session else str(error)
            return Result(text, is_error=True)

    async def turn_ended(self) -> None:
        if self._session:
            await self._session.engine.give_back()


def as_json(result: Result) -> dict[str, Any]:
    """The result as MCP sends it."""
    content = [{"type": "text", "text": result.text}]
    if result.image:
        data = base64.b64encode(result.image).decode()
        content.append({"type": "image", "data": data, "mimeType": result.image_type})
    return {"content": content, "isError": result.is_error}
