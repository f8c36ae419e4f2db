"""What every toolset is made of: tools with flat schemas, and results."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from deskhand.errors import DeskhandError
from deskhand.toolsets.parameters import Parameter

if TYPE_CHECKING:
    from deskhand.toolsets.call import Call

Arguments = dict[str, Any]
"""A call's arguments, converted, with the defaults filled in."""


@dataclass(frozen=True)
class Result:
    """A tool's answer: text, an image or both."""

    text: str
    image: bytes | None = None
    is_error: bool = False
    went_well: bool = True
    """False for a step that ran and did not pass, which is no error of the call."""


@dataclass(frozen=True)
class JsonAnswer:
    """An answer as data that echoes the caller's words. The toolbox masks it, and writes it out."""

    data: Any
    went_well: bool = True
    image: bytes | None = None


class CodedError(DeskhandError):
    """An error that has a code of its own in the screen tools."""

    def __init__(self, code: str, message: str, **details: str) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


@dataclass(frozen=True)
class Tool:
    """A tool's schema, and the function that runs it."""

    name: str
    description: str
    parameters: Mapping[str, Parameter]
    run: Callable[["Call", Arguments], Awaitable[Result | JsonAnswer]]
    read_only: bool = False

    def listing(self) -> dict[str, Any]:
        """The tool as MCP lists it."""
        properties = {name: parameter.schema() for name, parameter in self.parameters.items()}
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        if required := [name for name, parameter in self.parameters.items() if parameter.required]:
            schema["required"] = required
        # An action can press Delete or Send, in an app that talks to the world.
        hints = {"readOnlyHint": self.read_only, "destructiveHint": not self.read_only}
        hints |= {"idempotentHint": self.read_only, "openWorldHint": not self.read_only}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema,
            "annotations": hints,
        }
