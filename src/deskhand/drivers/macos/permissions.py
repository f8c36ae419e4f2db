"""Which permissions a process has, and whose they are. Nothing here prompts or changes one."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import ApplicationServices
import psutil
import Quartz

from deskhand.drivers.capabilities import Finding
from deskhand.drivers.macos import bundle, native
from deskhand.errors import DeskhandError

ACCESSIBILITY, SCREEN_RECORDING = "Accessibility", "Screen Recording"
_PANES = {ACCESSIBILITY: "Privacy_Accessibility", SCREEN_RECORDING: "Privacy_ScreenCapture"}
_ASK_SECONDS = 30


class Grants(NamedTuple):
    """Which permissions a process has, and whose they are."""

    holder: str
    """The app, or failing that the program, that macOS holds responsible. Empty if unknown."""
    granted: dict[str, bool]


def may_control() -> bool:
    return bool(ApplicationServices.AXIsProcessTrusted())


def may_capture() -> bool:
    return bool(Quartz.CGPreflightScreenCaptureAccess())


def own_grants() -> Grants:
    return Grants(holder(), {ACCESSIBILITY: may_control(), SCREEN_RECORDING: may_capture()})


def host_grants(app: Path, env: Mapping[str, str]) -> Grants:
    """The host's permissions. A process can ask only about itself, so one is started like it."""
    command = [*bundle.launcher(app), sys.executable, "-P", "-m", __name__]
    try:
        asked = subprocess.run(
            command, env=env, cwd="/", capture_output=True, text=True, timeout=_ASK_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise DeskhandError(f"{app} did not answer in {_ASK_SECONDS} s.") from None
    if asked.returncode:
        raise DeskhandError(bundle.last_words(asked))
    return Grants(*json.loads(asked.stdout))


def holder() -> str:
    with contextlib.suppress(psutil.Error):
        if pid := native.responsible_pid(os.getpid()):
            return outermost_app(psutil.Process(pid).exe())
    return ""


def outermost_app(program: str) -> str:
    """The outermost bundle of a program: an editor's terminal runs under a helper inside it."""
    apps = [folder for folder in PurePosixPath(program).parents if folder.suffix == ".app"]
    return str(apps[-1]) if apps else program


def advice(permission: str, whose: str) -> str:
    return (
        f"{_name(whose)} lacks the {permission} permission. In System Settings > Privacy & "
        f"Security > {permission}, turn it on{f' or add {whose} with +' if whose else ''}, and "
        "then restart it. To get there, run: "
        f'open "x-apple.systempreferences:com.apple.preference.security?{_PANES[permission]}"'
    )


def findings(env: Mapping[str, str]) -> Iterator[Finding]:
    own = own_grants()
    for permission, is_granted in own.granted.items():
        yield _finding(permission, permission, is_granted, own.holder)
    if app := bundle.staged(env):
        try:
            yield from _host_findings(app, env)
        except DeskhandError as error:
            yield Finding("host bundle", False, str(error))
    else:
        tip = f"To grant Deskhand alone, and not {_name(own.holder)}, run: deskhand host stage"
        yield Finding("host bundle", None, f"none is staged. {tip}")


def _host_findings(app: Path, env: Mapping[str, str]) -> Iterator[Finding]:
    is_valid, signed = bundle.signature(app)
    if not is_valid:
        raise DeskhandError(f"{app} is {signed}. Run: deskhand host stage")
    yield Finding("host bundle", True, f"{app} is {signed}")
    host = host_grants(app, env)
    if host.holder and Path(host.holder).resolve() != app.resolve():
        raise DeskhandError(f"macOS holds {host.holder} responsible for the host, not {app}.")
    for permission, is_granted in host.granted.items():
        yield _finding(f"host {permission}", permission, is_granted, str(app))


def _finding(part: str, permission: str, is_granted: bool, whose: str) -> Finding:
    detail = f"granted to {_name(whose)}" if is_granted else advice(permission, whose)
    return Finding(part, is_granted, detail)


def _name(whose: str) -> str:
    name = PurePosixPath(whose).name.removesuffix(".app")
    return name or "the terminal or editor that started Deskhand"


if __name__ == "__main__":
    print(json.dumps(own_grants()))
