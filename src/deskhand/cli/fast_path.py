"""The commands that skip the main parser. With a host, nothing heavy is imported."""

import os
import sys

from deskhand.host.shell import ToolCall, run_calls
from deskhand.settings import Request


def run_without_parser(words: list[str]) -> int | None:
    """Run `list-apps`, `snapshot APP` or a session's verb, and return the exit code, or None."""
    call: ToolCall
    match words:
        case ["list-apps"]:
            call = "list_apps", {}
        case ["snapshot", app] if not app.startswith("-"):
            call = "get_app_state", {"app": app}
        case _:
            from deskhand.cli.session import is_verb, run_verb

            return run_verb(words) if is_verb(words) else None
    return print_call(Request(("indexed",), dict(os.environ), os.getcwd()), call)


def print_call(request: Request, call: ToolCall) -> int:
    """Make one call, print its text, and return the exit code."""
    (result,) = run_calls(request, [call])
    text = "".join(part.get("text", "") for part in result["content"])
    print(text, file=sys.stderr if result["isError"] else sys.stdout)
    return int(result["isError"])
