"""The tools from a shell: `list-apps`, `snapshot` and `call`."""

import json
import math
from pathlib import Path
from typing import Any

from deskhand.cli.fast_path import print_call
from deskhand.cli.options import DEFAULTS, Options, Switch
from deskhand.cli.pictures import with_pictures_in_files
from deskhand.errors import BadArgument
from deskhand.files import read_text
from deskhand.host.shell import ToolCall, has_failed, run_calls

_LARGEST_FILE = 10_000_000
_TOOLSETS = ("steps", "indexed", "screen")


def list_apps(*, options: Options = DEFAULTS) -> int:
    """List the running apps."""
    return print_call(options.request(["indexed"]), ("list_apps", {}))


def snapshot(
    app: str,
    /,
    *,
    text_limit: str | None = None,
    max_tree_nodes: int | None = None,
    max_tree_depth: int | None = None,
    options: Options = DEFAULTS,
) -> int:
    """Print what an app shows.

    With no APP it prints the shell session's app, and takes --within, --all, --max-chars and --ids.

    Args:
        app: Its name or pid.
        text_limit: Characters kept of each text, or "max".
        max_tree_nodes: Most elements listed.
        max_tree_depth: Most levels listed.
    """
    limits = {"max_tree_nodes": max_tree_nodes, "max_tree_depth": max_tree_depth}
    arguments = {"app": app, "text_limit": text_limit, **limits}
    return print_call(options.request(["indexed"]), ("get_app_state", arguments))


def call(
    tool: str | None = None,
    /,
    *,
    args: str | None = None,
    args_file: Path | None = None,
    calls: str | None = None,
    calls_file: Path | None = None,
    sleep: float = 0,
    base64: Switch = False,
    options: Options = DEFAULTS,
) -> int:
    """Call one tool, or a sequence of them, and print JSON.

    Without a host, element numbers last for one command, so a sequence begins with get_app_state.

    Args:
        tool: The tool's name.
        args: Its arguments, as a JSON object.
        args_file: A file with those arguments.
        calls: A JSON array of {"tool": ..., "args": ...}. It stops at the first error, or
            step that does not pass.
        calls_file: A file with that array.
        sleep: Seconds to pause between calls. None is needed: each waits for the app.
        base64: Print a picture's data. Without it, the picture is a file and its path is printed.
    """
    arguments, sequence = _load("args", args, args_file), _load("calls", calls, calls_file)
    if (tool is None) == (sequence is None) or (tool is None and arguments is not None):
        raise BadArgument("Give either a tool with its --args, or --calls.")
    if not 0 <= sleep < math.inf:
        raise BadArgument("--sleep must be 0 or more seconds.")
    if tool is None and not isinstance(sequence, list):
        raise BadArgument('--calls must be a JSON array of {"tool": ..., "args": ...}.')
    entries = sequence if tool is None else [{"tool": tool, "args": arguments}]
    wanted = [_as_call(entry, number) for number, entry in enumerate(entries, start=1)]
    results = run_calls(options.request(_TOOLSETS), wanted, sleep, resumes=True)
    results = results if base64 else list(map(with_pictures_in_files, results))
    output = [{"tool": c[0], "result": r} for c, r in zip(wanted, results, strict=False)]
    print(json.dumps(output if tool is None else output[0]["result"], indent=2, ensure_ascii=False))
    return int(any(has_failed(c[0], r) for c, r in zip(wanted, results, strict=False)))


def _load(flag: str, text: str | None, file: Path | None) -> Any:
    if text is not None and file:
        raise BadArgument(f"Give --{flag} or --{flag}-file, not both.")
    try:
        text = read_text(file, _LARGEST_FILE) if file else text
        return None if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadArgument(f"{file or f'--{flag}'} is not valid JSON: {error}.") from None


def _as_call(entry: Any, number: int) -> ToolCall:
    known = {"tool", "name", "args", "arguments"}
    name = entry.get("tool", entry.get("name")) if isinstance(entry, dict) else None
    if not isinstance(name, str) or entry.keys() - known:
        raise BadArgument(f'Call {number} must look like {{"tool": "list_apps", "args": {{}}}}.')
    arguments = entry.get("args", entry.get("arguments"))
    if not isinstance(arguments, dict | None):
        raise BadArgument(f'The arguments of "{name}" must be a JSON object.')
    return name, arguments or {}
