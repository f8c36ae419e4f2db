"""`list-apps` and `snapshot` with no argument parser. With a host, nothing heavy is imported."""

import os
import sys

from deskhand.host.shell import ToolCall, run_calls
from deskhand.settings import Request


def run_without_parser(words: list[str]) -> int | None:
    """Run `list-apps` or `snapshot APP` and return the exit code. None for any other words."""
    call: ToolCall
    match words:
        case ["list-apps"]:
            call = "list_apps", {}
        case ["snapshot", app] if not app.startswith("-"):
            call = "get_app_state", {"app": app}
        case _:
            return None
    return print_call(Request(("indexed",), dict(os.environ), os.getcwd()), call)


def print_call(request: Request, call: ToolCall) -> int:
    """Make one call, print its text, and return the exit code."""
    (result,) = run_calls(request, [call])
    text = "".join(part.get("text", "") for part in result["content"])
    print(text, file=sys.stderr if result["isError"] else sys.stdout)
    return int(result["isError"])
