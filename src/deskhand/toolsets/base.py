"""What every toolset is made of: tools with flat schemas, and results."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from deskhand.toolsets.client import Client
from deskhand.toolsets.parameters import Parameter


@dataclass(frozen=True)
class Result:
    text: str
    image: bytes | None = None
    is_error: bool = False
    went_well: bool = True
    """False for a step that ran and did not pass, which is no error of the call."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Parameter]
    run: Callable[[Client, dict[str, Any]], Awaitable[Result]]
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
