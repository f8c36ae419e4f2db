"""The command line with which a client starts Deskhand."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from deskhand.errors import BadArgument, DeskhandError
from deskhand.toolsets.toolbox import TOOLSETS
from deskhand.tree.text import one_line, quoted

_SCRIPT = re.compile(r"(?:.*[/\\])?deskhand(?:\.exe)?", re.IGNORECASE)
_PYTHON = re.compile(r"(?:.*[/\\])?python[\d.]*(?:\.exe)?", re.IGNORECASE)


def own_launchers() -> list[list[str]]:
    """The absolute commands that start this very Deskhand, the best first."""
    # Links are not followed: ~/.local/bin/deskhand outlasts the folder of one version, and a
    # virtual environment's Python is a link to one that has no Deskhand.
    started = os.path.abspath(sys.argv[0])
    if os.path.realpath(started) != os.path.realpath(sys.argv[0]):
        started = os.path.realpath(sys.argv[0])
    if os.name == "nt" and not started.lower().endswith(".exe"):
        started += ".exe"
    script = [[started]] if _SCRIPT.fullmatch(started) and os.path.isfile(started) else []
    # Without -P, Python would import from whatever folder the client was started in.
    return [*script, [sys.executable, "-P", "-m", "deskhand"]]


def stable_launcher() -> list[str]:
    """The command to write into a client's config. One in a cache would not last."""
    # uv also tags each environment that it makes, so only the folders above one count.
    for folder in Path(sys.prefix).resolve().parents:
        if os.path.exists(folder / "CACHEDIR.TAG"):
            raise DeskhandError(
                f"This Deskhand runs from a cache ({folder}), as under uvx or pipx run, so the "
                "client would lose it when that is cleared. Install it with uv tool install or "
                "pipx install, and run that one."
            )
    return own_launchers()[0]


def split(argv: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The launcher and the flags of a plain `deskhand mcp`. None for any other command."""
    words = list(argv)
    if "mcp" not in words:
        return None
    launcher, flags = words[: words.index("mcp")], words[words.index("mcp") + 1 :]
    match launcher:
        case [script] if _SCRIPT.fullmatch(script):
            return launcher, flags
        case [python, "-m", "deskhand"] | [python, "-P", "-m", "deskhand"]:
            return (launcher, flags) if _PYTHON.fullmatch(python) else None
    return None


def toolsets(written: str) -> list[str]:
    names = list(dict.fromkeys(name.strip().lower() for name in written.split(",")))
    for name in names:
        if name not in TOOLSETS:
            raise BadArgument(f"Unknown toolset {quoted(name)}. Use: {', '.join(TOOLSETS)}.")
    return names


def tools_in(flags: Sequence[str]) -> str:
    for flag, following in zip(flags, [*flags[1:], ""], strict=False):
        if flag.partition("=")[0] == "--tools":
            return flag.partition("=")[2] or following
    return "steps"


def with_tools(flags: Sequence[str], tools: str) -> list[str]:
    for index, flag in enumerate(flags):
        if flag == "--tools":
            return [*flags[: index + 1], tools, *flags[index + 2 :]]
        if flag.startswith("--tools="):
            return [*flags[:index], f"--tools={tools}", *flags[index + 1 :]]
    return [*flags, "--tools", tools]


def without_headless(flags: Sequence[str]) -> list[str]:
    """The flags less those that only a private desktop takes."""
    pairs = zip(["", *flags], flags, strict=False)
    own = {"--headless", "--compositor"}
    return [f for last, f in pairs if f.partition("=")[0] not in own and last != "--compositor"]


def shown(argv: Sequence[str]) -> str:
    return one_line(subprocess.list2cmdline(argv) if os.name == "nt" else shlex.join(argv))
