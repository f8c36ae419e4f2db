"""Reads the MCP tool calls in a Codex rollout log.

A line is {timestamp, type, payload}. A call is a `response_item` whose payload is a `function_call`
{call_id, name, namespace?, arguments}, with the arguments as JSON in a string. What the model was
told is the `function_call_output` {call_id, output}: a string, or a list of content items.
"""

import contextlib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from deskhand.errors import BadArgument
from deskhand.trace.lines import (
    DamagedLine,
    JsonObject,
    member,
    parse_object,
    read_lines,
    time_member,
)


@dataclass
class CodexCall:
    """An MCP call in a rollout. Its arguments and output are unmasked: never show them."""

    time: datetime
    server: str
    tool: str
    arguments: dict[str, Any] = field(repr=False)
    output: str = field(default="", repr=False)
    ended: datetime | None = None


@dataclass(frozen=True)
class Rollout:
    """The MCP calls in a rollout, and a message for each damaged line."""

    calls: list[CodexCall]
    problems: list[str]


def read_rollout(file: Path) -> Rollout:
    calls: list[CodexCall] = []
    waiting: dict[str, CodexCall] = {}
    kinds: set[str] = set()

    def take(line: JsonObject) -> None:
        kinds.add(member(line, "type", str))
        item = member(line, "payload", dict) if line["type"] == "response_item" else {}
        if item.get("type") == "function_call":
            if call := _call(item, time_member(line, "timestamp")):
                waiting[member(item, "call_id", str)] = call
                calls.append(call)
        elif item.get("type") == "function_call_output":
            if call := waiting.pop(member(item, "call_id", str), None):
                call.output, call.ended = _text(item.get("output")), time_member(line, "timestamp")

    problems = read_lines(file, take)
    if not kinds & {"session_meta", "response_item"}:
        raise BadArgument(
            f"{file} is not a Codex rollout log. "
            "Codex keeps them as ~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl."
        )
    return Rollout(calls, problems)


def _call(item: JsonObject, time: datetime) -> CodexCall | None:
    """The MCP call in an item. None for one of Codex's own tools, whose names have no server."""
    name, namespace = member(item, "name", str), member(item, "namespace", str, "")
    full = f"{namespace.rstrip('_')}__{name.lstrip('_')}" if namespace else name
    server, _, tool = full.removeprefix("mcp__").rpartition("__")
    arguments = {}
    # A model can write arguments that are not JSON, and Codex then sends nothing.
    with contextlib.suppress(DamagedLine):
        arguments = parse_object(member(item, "arguments", str))
    return CodexCall(time, server, tool, arguments) if server else None


def _text(output: Any) -> str:
    if isinstance(output, list):
        return "\n".join(str(item.get("text", "")) for item in output if isinstance(item, dict))
    return output if isinstance(output, str) else ""
