"""Builds the app bundle that the host runs under on macOS, so that the permissions are its own.

macOS gives a permission only to a bundle whose program is Mach-O code, and an AppleScript applet
is such a bundle that any Mac can make. An ad hoc signature is a hash of the contents, and the
permissions go with it. So the bundle holds nothing of this Python or of this version of Deskhand.
"""

import contextlib
import hashlib
import plistlib
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from deskhand.drivers.macos import bundle
from deskhand.errors import DeskhandError
from deskhand.host.lifecycle import LifecycleError
from deskhand.host.wire import Message

# `drivers/macos/relay.py` sets the variable. Without `try`, a failure would open a dialog.
_SCRIPT = r"""try
    do shell script "eval \"$DESKHAND_RELAY\""
end try"""
_PROPERTIES = {
    "CFBundleIdentifier": bundle.IDENTIFIER,
    "CFBundleName": bundle.NAME,
    "LSUIElement": True,
}
_RECIPE_KEY = "DeskhandRecipe"


def stage(env: Mapping[str, str]) -> Message:
    """Build the bundle, and return a receipt. One that is up to date is left untouched."""
    if sys.platform != "darwin":
        raise LifecycleError(
            "UNSUPPORTED_PLATFORM",
            "Only macOS needs an app bundle. Here, just run: deskhand host start",
        )
    app = bundle.location(env)
    found = _properties(app)
    if app.exists() and found.get("CFBundleIdentifier") != bundle.IDENTIFIER:
        raise LifecycleError(
            "STAGE_FAILED", f"{app} is not Deskhand's, and is left alone. Move it away."
        )
    is_current = found.get(_RECIPE_KEY) == _recipe() and bundle.signature(app).is_valid
    if not is_current:
        _replace(app)
    return {
        "success": True,
        "status": "staged",
        "idempotent": is_current,
        "bundlePath": str(app),
        "bundleId": bundle.IDENTIFIER,
        "signature": bundle.signature(app).detail,
        "details": _next_steps(is_current=is_current, was_there=bool(found)),
    }


def _next_steps(*, is_current: bool, was_there: bool) -> str:
    if is_current:
        return "It was already staged, and keeps its permissions."
    change = "remove its old entries and add it again" if was_there else "add it"
    return (
        f"In System Settings > Privacy & Security, {change} under Accessibility and under Screen "
        "Recording. Then stop any running host, and run: deskhand host start"
    )


def _replace(app: Path) -> None:
    app.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".deskhand-", dir=app.parent) as folder:
        _build(fresh := Path(folder, app.name))
        with contextlib.suppress(FileNotFoundError):
            app.rename(Path(folder, "old"))
        fresh.rename(app)


def _build(app: Path) -> None:
    lines = (word for line in _SCRIPT.splitlines() for word in ("-e", line))
    _run("osacompile", "-o", app, *lines)
    properties = _properties(app) | _PROPERTIES | {_RECIPE_KEY: _recipe()}
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(properties))
    # codesign refuses a bundle with Finder's attributes, which osacompile leaves.
    _run("xattr", "-c", "-r", app)
    # An applet saves its state into its script when it ends, which would break the signature.
    (app / "Contents/Resources/Scripts/main.scpt").chmod(0o444)
    _run("codesign", "--force", "--sign", "-", "--identifier", bundle.IDENTIFIER, app)


def _run(tool: str, *arguments: str | Path) -> None:
    try:
        finished = bundle.run_tool(tool, *arguments)
    except DeskhandError as error:
        raise LifecycleError("STAGE_FAILED", str(error)) from None
    if finished.returncode:
        raise LifecycleError("STAGE_FAILED", f"{tool} failed: {bundle.last_words(finished)}")


def _properties(app: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError, TypeError, ExpatError):
        return dict(plistlib.loads((app / "Contents/Info.plist").read_bytes()))
    return {}


def _recipe() -> str:
    return hashlib.sha256(repr((_SCRIPT, _PROPERTIES)).encode()).hexdigest()
