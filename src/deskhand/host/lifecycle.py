"""Starts, asks after and stops a desktop's host, each with a receipt or a `LifecycleError`."""

import contextlib
import json
import os
import subprocess
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path

import psutil

from deskhand import runtime
from deskhand.drivers.macos import bundle
from deskhand.errors import DeskhandError
from deskhand.headless.process_group import start_detached
from deskhand.host import wire
from deskhand.host.paths import LOG, MUTEX, HostPaths, system
from deskhand.host.sync_client import SyncClient
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request
from deskhand.waiting import poll_until_sync

# On Windows a virus scanner reads each module that a new process imports.
START_SECONDS = 30 if sys.platform == "win32" else 7
STOP_SECONDS, PROBE_SECONDS = 3, 2
_STALE, _UNMANAGED = "STALE_OR_AMBIGUOUS", "RUNNING_UNMANAGED"


class LifecycleError(DeskhandError):
    """A failure of `deskhand host`, with the receipt to print for it."""

    def __init__(self, code: str, message: str, status: str = "error") -> None:
        super().__init__(message)
        self.receipt = {"success": False, "status": status, "code": code, "error": message}


def start(desktop: Mapping[str, str]) -> Message:
    paths = HostPaths(runtime.desktop_folder(desktop))
    generation = str(uuid.uuid4())
    child: subprocess.Popen[bytes] | None = None

    def start_and_ask() -> Message | None:
        nonlocal child
        if not child and paths.owner() is None:
            _check_nothing_answers(paths, _UNMANAGED)
            home = Path(desktop.get("HOME", "/"))
            child = spawn(paths, desktop, generation, cwd=str(home) if home.is_dir() else "/")
        if host := _ask_status(paths):
            return host
        # One that finds a rival holding the mutex leaves, and that is no failure.
        if child and child.poll() is not None and paths.owner() is None:
            said = (paths.folder / LOG).read_text("utf-8", "replace").strip().rpartition("\n")[2]
            message = f"The host ended at once. It said: {said or 'nothing'}"
            raise LifecycleError("START_FAILED", message)
        return None

    if not (host := poll_until_sync(start_and_ask, START_SECONDS)):
        if child:
            child.kill()
        message = f"No host answered in {START_SECONDS} s. Run deskhand host stop, then start."
        raise LifecycleError("START_TIMEOUT", message)
    if host.get("version") != (ours := wire.installed_version()):
        raise LifecycleError("VERSION_MISMATCH", wire.version_mismatch(host.get("version"), ours))
    if (was_there := host["generation"] != generation) and child:
        # Left to start up, it could take the place of a host that is stopped meanwhile.
        child.kill()
    is_granted = sys.platform != "darwin" or host["captures"]
    details = {"socketPath": str(paths.socket), "pid": host["pid"], "idempotent": was_there}
    details["tcc_permission_state"] = "granted" if is_granted else "denied"
    return _receipt("running", host, **details)


def status(desktop: Mapping[str, str]) -> Message:
    paths = HostPaths(runtime.desktop_folder(desktop, create=False))
    if (owner := paths.owner()) is None:
        _check_nothing_is_left(paths, answering=_UNMANAGED, silent=_STALE)
        return {"success": True, "status": "stopped", "details": "No host runs on this desktop."}
    if host := _ask_status(paths):
        more = {"version": host.get("version"), "data": _desktop_status(paths)}
        return _receipt("running", host, pid=host["pid"], **more)
    owner = paths.owner() or owner
    if owner.get("status") == "running" and not _ask_status(paths):
        message = f"The host (pid {owner['pid']}) does not answer. End it with: deskhand host stop"
        raise LifecycleError(_STALE, message, _STALE)
    return _receipt(owner.get("status", "starting"), owner, pid=owner.get("pid"))


def stop(desktop: Mapping[str, str]) -> Message:
    paths = HostPaths(runtime.desktop_folder(desktop, create=False))
    poll_until_sync(lambda: (paths.owner() or {}).get("status") != "starting", START_SECONDS)
    poll_until_sync(lambda: paths.owner() != {}, PROBE_SECONDS)
    if (owner := paths.owner()) is None:
        _check_nothing_is_left(paths, answering="UNMANAGED_HOST", silent="NO_OWNER")
    inode, was_killed = paths.socket_inode(), False
    if owner is not None:
        with contextlib.suppress(psutil.NoSuchProcess):
            was_killed = _terminate(_process_of(owner), paths)
        # A killed process keeps its files until the last of its threads has gone.
        poll_until_sync(lambda: not (was_killed and paths.owner()), PROBE_SECONDS)
    if was_killed and (mutex := paths.take_mutex()) is not None:
        paths.remove_socket(inode)
        os.close(mutex)
    is_clean = not paths.socket_inode()
    residue = {"hostSocketClean": is_clean, "controlSocketClean": is_clean}
    residue["lockFilePreserved"] = (paths.folder / MUTEX).is_file()
    ending = {"native_closed": True, "killEscalated": was_killed, "residueState": residue}
    return _receipt("stopped", owner or {}, idempotent=owner is None, **ending)


def _receipt(state: str, host: Message, **more: object) -> Message:
    pids = dict.fromkeys(("daemonPid", "nativePid"), host.get("pid"))
    return {"success": True, "status": state, "generation": host.get("generation"), **pids, **more}


def spawn(
    paths: HostPaths, desktop: Mapping[str, str], *arguments: str, cwd: str
) -> "subprocess.Popen[bytes]":
    """Start a host's process."""
    argv = [sys.executable, "-P", "-m", "deskhand.host.process", *arguments]
    if app := bundle.staged(desktop):
        argv = [*bundle.launcher(app), *argv]
    with open(paths.open(LOG, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb") as log:
        files = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        return start_detached(argv, env=desktop, cwd=cwd, **files)


def _ask_status(paths: HostPaths) -> Message | None:
    if connection := paths.connect():
        with connection, contextlib.suppress(WireError):
            return SyncClient(connection).request("status", {}, seconds=PROBE_SECONDS)
    return None


def _desktop_status(paths: HostPaths) -> Message | None:
    """What `computer_use_status` tells a client with no guards. None from another version."""
    if connection := paths.connect():
        request = wire.pack_request(Request(("screen",), {}, str(paths.folder)))
        with connection, contextlib.suppress(WireError):
            client = SyncClient(connection)
            client.request("open", {"version": wire.installed_version(), "request": request})
            result = client.request("call", {"name": "computer_use_status", "arguments": {}})
            return dict(json.loads(result["content"][0]["text"]))
    return None


def _check_nothing_answers(paths: HostPaths, code: str) -> None:
    if connection := paths.connect():
        with connection:
            pid = system.own_peer(connection)
        # A host may have started since the caller looked.
        if paths.owner() is None:
            message = f"Process {pid} listens at {paths.socket} without the lock. It is left alone."
            raise LifecycleError(code, message, _UNMANAGED)


def _check_nothing_is_left(paths: HostPaths, *, answering: str, silent: str) -> None:
    _check_nothing_answers(paths, answering)
    if paths.socket_inode() and paths.owner() is None:
        message = "A host was killed and left its socket. Recover with: deskhand host start"
        raise LifecycleError(silent, message, _STALE)


def _process_of(owner: Message) -> psutil.Process:
    """The host's process, checked by its generation, since its pid may have been reused."""
    if isinstance(pid := owner.get("pid"), int):
        process = psutil.Process(pid)
        with contextlib.suppress(psutil.AccessDenied):
            # A process that is on its way out has no command line.
            if not (words := process.cmdline()) or owner.get("generation") in words:
                return process
    raise LifecycleError(
        "STOP_FAILED", "What holds the host's lock is no host. It is left alone.", _STALE
    )


def _terminate(process: psutil.Process, paths: HostPaths) -> bool:
    """End the host's process, and say whether it had to be killed."""

    def has_exited() -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        return True

    if sys.platform == "win32":
        # There is no SIGTERM, but a host ends when no client could find it any more.
        paths.remove_socket(paths.socket_inode())
    elif process.cmdline():
        process.terminate()
    if poll_until_sync(has_exited, STOP_SECONDS):
        return False
    if process.cmdline():
        process.kill()
    if not poll_until_sync(has_exited, STOP_SECONDS):
        raise LifecycleError(
            "STOP_TIMEOUT", f"The host (pid {process.pid}) has outlasted being killed."
        )
    return True
