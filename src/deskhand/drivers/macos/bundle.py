"""The staged app bundle, which holds the host's permissions. This imports on every system."""

import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from deskhand.errors import DeskhandError

NAME = "Deskhand Host"
IDENTIFIER = "org.deskhand.host"
TOOLS = Path("/usr/bin")
_TOOL_SECONDS = 30


class Signature(NamedTuple):
    is_valid: bool
    detail: str


def location(env: Mapping[str, str]) -> Path:
    """The bundle's path, where the file chooser of System Settings finds it easily."""
    return Path(env.get("HOME") or Path.home(), "Applications", f"{NAME}.app")


def staged(env: Mapping[str, str]) -> Path | None:
    return location(env) if sys.platform == "darwin" and location(env).is_dir() else None


def launcher(bundle: Path) -> list[str]:
    """The words that, put before a command, run it with the bundle's permissions."""
    relay = Path(__file__).with_name("relay.py")
    return [sys.executable, "-I", "-S", str(relay), "ask", str(TOOLS / "open"), str(bundle)]


def run_tool(name: str, *arguments: str | Path) -> "subprocess.CompletedProcess[str]":
    try:
        return subprocess.run(
            [TOOLS / name, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TOOL_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DeskhandError(f"{name} did not run: {error}") from None


def last_words(process: "subprocess.CompletedProcess[str]") -> str:
    return process.stderr.strip().rpartition("\n")[2] or f"status {process.returncode}"


def signature(bundle: Path) -> Signature:
    if (check := run_tool("codesign", "--verify", bundle)).returncode:
        return Signature(False, f"not validly signed ({last_words(check)})")
    described = run_tool("codesign", "--display", "--verbose=4", bundle).stderr
    # The first authority is the signer, and the others vouch for it.
    facts = dict(reversed(re.findall(r"^(\w+)=(.*)$", described, re.MULTILINE)))
    if signer := facts.get("Authority"):
        return Signature(True, f"signed by {signer}, so its permissions follow that certificate")
    build = facts.get("CDHash", "unknown")[:12]
    return Signature(
        True, f"signed ad hoc ({build}), so its permissions last while it is unchanged"
    )
