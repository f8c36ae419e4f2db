"""The `deskhand` command. A command's module is imported only when that command runs."""

import gc
import io
import os
import sys
from typing import Any

from deskhand.cli.fast_path import run_without_parser
from deskhand.errors import BadArgument, explained

_COMMANDS = {
    "demo": ("demo:demo", "Drive a real app on a private desktop, with nothing to configure."),
    "mcp": ("mcp:mcp", "Serve the tools to an agent over MCP."),
    "run": ("run:run", "Run YAML specs."),
    "validate": ("run:validate", "Check specs without running them."),
    "merge-reports": ("merge:merge_reports", "Make one report of a suite's shards."),
    "plan": ("sentence:plan", "Show the steps that a sentence would become."),
    "do": ("sentence:do", "Carry out a sentence in a running app."),
    "record": ("record:record", "Write a spec from what a person does in an app."),
    "inspect": ("inspect:inspect", "Look at an app in a page, and try words and steps on it."),
    "install": ("install:install", "Set an agent's client up to use Deskhand."),
    "list-apps": ("tools:list_apps", "List the running apps."),
    "snapshot": ("tools:snapshot", "Print what an app shows."),
    "call": ("tools:call", "Call one tool, or a sequence of them, and print JSON."),
    "host": ("host:host", "Start, ask after or stop the background host."),
    "trace": ("trace:trace", "Render a trace as an HTML report, once or as a live view."),
    "pause": ("pause:pause", "Stop every agent's input on this desktop."),
    "resume": ("pause:resume", "Let agents send input again."),
    "turn-ended": ("pause:turn_ended", "Tell running servers to hide the agent's cursor."),
    "doctor": ("doctor:doctor", "Check each part that Deskhand needs, and say how to mend it."),
    "desktop": ("desktop:desktop", "Run a command on a private desktop."),
    "cursor-lab": ("cursor_lab:cursor_lab", "Tune the motion of the visible cursor in a window."),
}
FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def main() -> None:
    # A read makes thousands of objects that all live until it ends, and so do the imports.
    gc.set_threshold(20_000, 2, 3)
    words = sys.argv[1:]
    if words[:1] in (["help"], ["version"]):
        words = [*words[1:], f"--{words[0]}"]
    # Windows gives a pipe or a file the encoding of an old code page.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        # Importing the parser takes longer than the host takes to answer.
        code = run_without_parser(words)
        sys.exit(_parse_and_run(words) if code is None else code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os._exit(FAILED)
    except Exception as error:
        print(f"deskhand: {explained(error)}", file=sys.stderr)
        sys.exit(WRONG_USAGE if isinstance(error, BadArgument) else FAILED)


def _parse_and_run(words: list[str]) -> Any:
    from importlib.metadata import version

    from cyclopts import App, CycloptsError

    from deskhand.cli.verbs import VERBS

    app = App(
        name="deskhand",
        help="Use real desktop apps through their accessibility trees.",
        version=lambda: version("deskhand"),
        version_flags=["--version", "-v"],
        result_action="return_value",
    )
    for name, (function, summary) in _COMMANDS.items():
        app.command(f"deskhand.cli.{function}", name=name, help=summary)
    # These are run before the parser is reached, and are here only to be listed.
    for name, verb in VERBS.items():
        if name not in _COMMANDS:
            app.command(App(name=name, help=verb.summary, group="In a shell session"))
    if words[:1] == ["run"]:
        # A bare --bail means 1, and must not swallow the path that follows it.
        followers = zip(words, [*words[1:], ""], strict=True)
        words = [f"{w}=1" if w == "--bail" and not n.isdigit() else w for w, n in followers]
    try:
        return app(words, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise BadArgument(str(error)) from None
