"""What LaunchServices and Spotlight know of apps.

NSWorkspace's lists change only as a run loop turns, so each process is asked about by its pid.
"""

import asyncio
import contextlib
import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import AppKit
import Foundation

from deskhand.drivers.base import App, AppUse
from deskhand.drivers.macos import bundle
from deskhand.drivers.macos.native import pooled

_RECENT = (
    'kMDItemContentType == "com.apple.application-bundle" '
    "&& kMDItemLastUsedDate >= $time.today(-13)"
)
_SPOTLIGHT_SECONDS = 2


@pooled
def in_the_dock(pids: Iterable[int]) -> list[App]:
    """The processes that a person thinks of as running apps, unlike the system's many agents."""
    return [
        App(pid, str(app.localizedName() or pid), bundle_id=str(app.bundleIdentifier() or ""))
        for pid in pids
        if (app := _running(pid)) is not None
        and app.activationPolicy() == AppKit.NSApplicationActivationPolicyRegular
    ]


@pooled
def bundle_id(pid: int) -> str | None:
    """An app's bundle id. None for a process that is no app, or not yet."""
    app = _running(pid)
    return None if app is None else str(app.bundleIdentifier() or "")


@pooled
def activate(pid: int) -> None:
    """Ask for an app to come to the front. Since macOS 14 the one in front may overrule that."""
    if (app := _running(pid)) is not None:
        app.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)


@pooled
def tree_switch(pid: int) -> str | None:
    """The attribute that makes an app on Chromium build its tree; None for any other app."""
    app = _running(pid)
    if app is None or (url := app.bundleURL()) is None:
        return None
    frameworks = Path(str(url.path()), "Contents/Frameworks")
    if (frameworks / "Electron Framework.framework").is_dir():
        return "AXManualAccessibility"
    # This one also animates every move of a window, so it is kept from apps that do not need it.
    is_chromium = any(frameworks.glob("* Framework.framework/Resources/resources.pak"))
    return "AXEnhancedUserInterface" if is_chromium else None


async def recently_used() -> list[AppUse]:
    """The apps used in the last 14 days. Where Spotlight is off or slow, none."""
    search = await asyncio.create_subprocess_exec(
        *(bundle.TOOLS / "mdfind", "-0", _RECENT),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        found, _ = await asyncio.wait_for(search.communicate(), _SPOTLIGHT_SECONDS)
    except TimeoutError:
        return []
    finally:
        with contextlib.suppress(ProcessLookupError):
            search.kill()
        await search.wait()
    paths = filter(None, found.decode(errors="replace").split("\0"))
    return await asyncio.to_thread(lambda: [use for path in paths if (use := _use_of(path))])


@pooled
def _use_of(path: str) -> AppUse | None:
    item = Foundation.NSMetadataItem.alloc().initWithURL_(Foundation.NSURL.fileURLWithPath_(path))
    if item is None:
        return None
    name, identifier, when, uses = (
        item.valueForAttribute_(f"kMDItem{attribute}")
        for attribute in ("DisplayName", "CFBundleIdentifier", "LastUsedDate", "UseCount")
    )
    if not identifier or when is None:
        return None
    day = datetime.date.fromtimestamp(when.timeIntervalSince1970())
    shown = str(name or Path(path).name).removesuffix(".app")
    return AppUse(shown, str(identifier), day, None if uses is None else int(uses))


def _running(pid: int) -> Any:
    return AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
