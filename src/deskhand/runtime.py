"""The runtime folder, in which the processes that share one user's desktop meet.

It may be removed at any time, as by a cleaner of /tmp. So callers ask `desktop_folder` for it each
time that they need it, which makes it again.
"""

import contextlib
import functools
import itertools
import os
import re
import shutil
import stat
import sys
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from deskhand.display_servers import DisplayServer
from deskhand.errors import DeskhandError

if sys.platform == "win32":
    from deskhand.win32 import files, security

TURN_ENDED = "turn-ended"
"""A file in the folder that is touched whenever an agent's turn ends."""
_PAUSED, _RESUMED = "paused", "resumed"
_SERVER = "server"
"""A link in a Linux desktop's folder. Its text names the display server that has claimed it."""
_COMPOSITOR = "compositor"
"""A link in a Wayland desktop's folder, to its socket."""
_LINUX_PARENT, _X_SOCKETS = Path("/tmp"), Path("/tmp/.X11-unix")
_ATTEMPTS = 5
_T = TypeVar("_T")
# What this process remembers, so that removing a folder does not lift its pause.
_seen_paused: set[Path] = set()
_latest_folders: dict[DisplayServer, Path] = {}


class _Identity(NamedTuple):
    """Which desktop an environment leads to."""

    name: str
    """Its name, such as the display's number. The next desktop will have it again."""
    start: str
    """What tells it from the earlier desktops of that name."""
    server: DisplayServer | None = None
    compositor: Path | None = None


class UnsafeFolder(DeskhandError):
    """A runtime folder that cannot be made, or that someone else could read or change."""


class FolderReplaced(UnsafeFolder):
    """A runtime folder that was removed or replaced while it was in use."""


def user_folder(*, create: bool = True) -> Path:
    """The user's folder, which holds one folder for each desktop.

    No variable moves it: an agent that could would escape a pause, the input mutex and the host.
    """
    if sys.platform == "win32":
        # Not AppData, of which each app from the Store, Python included, sees its own copy.
        folder = files.known_folder(files.PROFILE) / ".deskhand"
    elif sys.platform == "darwin":
        import pwd

        # Not a temporary folder, where macOS deletes a file after three days: a pause, or a lock.
        folder = Path(pwd.getpwuid(os.geteuid()).pw_dir, ".deskhand")
    else:
        # Not TMPDIR, and not XDG_RUNTIME_DIR, which some MCP clients strip and others keep.
        folder = _LINUX_PARENT / f"deskhand-{os.geteuid()}"
    _prepare(folder, create)
    return folder


def desktop_folder(desktop: Mapping[str, str], *, create: bool = True) -> Path:
    """The folder of the desktop that an environment leads to, checked to be the user's alone.

    No other desktop has it, not even an earlier or a concurrent one of the same name.
    """
    identity = _identify(desktop)
    if create:
        return _despite_removal(lambda: _make_folder(identity))
    folder = _choose_folder(user_folder(create=False), identity)
    _prepare(folder, create=False)
    return folder


def own_folder(name: str, *, create: bool = True) -> Path:
    """A folder of the user's alone that belongs to no desktop."""
    folder = user_folder(create=create) / name
    _prepare(folder, create)
    return folder


def in_desktop_folder(desktop: Mapping[str, str], use: Callable[[Path], _T]) -> _T:
    """Call `use` with the desktop's folder, and again if the folder is removed under it."""
    return _despite_removal(lambda: use(desktop_folder(desktop)))


def is_paused(folder: Path) -> bool:
    """Whether the person has paused input. A pause that this process saw lasts until `resume`."""
    if os.path.lexists(folder / _PAUSED):
        _seen_paused.add(folder)
    elif folder in _seen_paused and os.path.lexists(folder / _RESUMED):
        _seen_paused.discard(folder)
    return folder in _seen_paused


def set_paused(folder: Path, paused: bool) -> None:
    """Pause or resume. Each leaves a file, so that a resume is not mistaken for a removal."""
    new, old = (_PAUSED, _RESUMED) if paused else (_RESUMED, _PAUSED)

    def write() -> None:
        for path in (folder.parent, folder):
            _prepare(path, create=True)
        (folder / new).touch(0o600)
        (folder / old).unlink(missing_ok=True)

    _despite_removal(write)


def last_turn_end(folder: Path) -> int:
    """When `deskhand turn-ended` last ran, in nanoseconds. 0 if the folder has no record of it."""
    return _modified_ns(folder / TURN_ENDED)


def is_own(path: Path, found: os.stat_result) -> bool:
    """Whether a path, of which `lstat` gave `found`, is the user's and no link of Windows'."""
    if sys.platform == "win32":
        try:
            return not found.st_reparse_tag and files.is_users(path)
        except PermissionError:
            return False
        except FileNotFoundError:
            return True
    return found.st_uid == os.geteuid()


def _identify(desktop: Mapping[str, str]) -> _Identity:
    if sys.platform == "win32":
        session, logon = security.logon()
        return _Identity(f"session-{session}", logon)
    if sys.platform == "darwin":
        import ctypes

        boot, size = ctypes.create_string_buffer(64), ctypes.c_size_t(64)
        asked = b"kern.bootsessionuuid", boot, ctypes.byref(size), None, ctypes.c_size_t(0)
        ctypes.CDLL(None).sysctlbyname(*asked)
        return _Identity("aqua", boot.value.decode()[:8] or "0")
    compositor = None
    if wayland := desktop.get("WAYLAND_DISPLAY"):
        socket = compositor = Path(desktop.get("XDG_RUNTIME_DIR", "/"), wayland).resolve()
        name = f"wayland-{zlib.crc32(bytes(socket)):x}"
    else:
        name = re.sub(r"[^\w.-]", "", desktop.get("DISPLAY", "").removesuffix(".0"))[-32:]
        socket = _X_SOCKETS / f"X{name}"
    started = _modified_ns(socket)
    server = _find_server(socket, started) if started else DisplayServer.listening_at(socket)
    return _Identity(name, f"{started:x}", server, compositor)


@functools.lru_cache(maxsize=64)
def _find_server(socket: Path, _modified: int) -> DisplayServer | None:
    """The server at a socket file. A new server makes a new file, so the answer can be kept."""
    return DisplayServer.listening_at(socket)


def _modified_ns(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def _choose_folder(parent: Path, identity: _Identity) -> Path:
    """The folder that the desktop's server has claimed, or else one that it can claim.

    The usual name comes from the socket's file alone, because that is all that an agent in a
    sandbox with no network can see.
    """
    usual, server = parent / f"{identity.name}@{identity.start}", identity.server
    if not server:
        return usual
    for folder in itertools.chain([usual], parent.glob(f"{identity.name}@*")):
        if (claimant := _claimant(folder)) and claimant.inode == server.inode:
            return folder
    is_taken = os.path.lexists(usual / _SERVER)
    return usual.with_name(f"{usual.name}-{server.inode}") if is_taken else usual


def _make_folder(identity: _Identity) -> Path:
    folder = _choose_folder(user_folder(), identity)
    is_new = _prepare(folder, create=True)
    if server := identity.server:
        is_new |= _claim(folder, server)
        if (previous := _latest_folders.get(server, folder)) != folder and is_paused(previous):
            _seen_paused.add(folder)
        _latest_folders[server] = folder
    # In this order, a resume that is under way always shows one of its two files.
    if folder in _seen_paused and not any(os.path.lexists(folder / f) for f in (_PAUSED, _RESUMED)):
        (folder / _PAUSED).touch(0o600)
    if is_new:
        if identity.compositor:
            with contextlib.suppress(FileExistsError):
                (folder / _COMPOSITOR).symlink_to(identity.compositor)
        _sweep(folder, identity.name)
    return folder


def _claim(folder: Path, server: DisplayServer) -> bool:
    """Mark a folder as the server's, and say whether that is news. A rival's claim raises."""
    if (claimant := _claimant(folder)) and claimant.inode == server.inode:
        return False
    (folder / _SERVER).symlink_to(" ".join(server))
    return True


def _claimant(folder: Path) -> DisplayServer | None:
    with contextlib.suppress(OSError, TypeError):
        return DisplayServer(*os.readlink(folder / _SERVER).split())
    return None


def _sweep(own: Path, name: str) -> None:
    """Delete the folders of desktops that have ended."""
    for folder in set(own.parent.glob("*@*")) - {own}:
        if _is_abandoned(folder, name):
            shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path, name: str) -> bool:
    """Whether a folder's desktop has ended. With no claim, a new desktop of its name shows that."""
    if claimant := _claimant(folder):
        return claimant.has_ended()
    link = folder / _COMPOSITOR
    has_lost_its_socket = os.path.islink(link) and not os.path.exists(link)
    if not (folder.name.startswith(f"{name}@") or has_lost_its_socket):
        return False
    if sys.platform == "linux":
        # A desktop that has only just made the folder either claims it first, or takes another.
        with contextlib.suppress(OSError):
            (folder / _SERVER).symlink_to("nobody")
    return not _claimant(folder)


def _despite_removal(attempt: Callable[[], _T]) -> _T:
    """Try again while a folder is removed, or claimed by another desktop, in mid-attempt."""
    for _ in range(_ATTEMPTS):
        with contextlib.suppress(FileNotFoundError, FileExistsError, FolderReplaced):
            return attempt()
    raise FolderReplaced(f"Something keeps removing {user_folder(create=False)}. Try again.")


def _prepare(path: Path, create: bool) -> bool:
    """Check that a folder is the user's alone, making it if asked to. True if it is new."""
    if is_new := create and not os.path.lexists(path):
        try:
            if sys.platform == "win32":
                files.make_private_folder(path)
            else:
                path.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            kind = FolderReplaced if isinstance(error, FileNotFoundError) else UnsafeFolder
            raise kind(f"Cannot make {path}: {error.strerror}.") from None
    try:
        found = path.lstat()
    except FileNotFoundError:
        if create:
            raise FolderReplaced(f"{path} was removed as it was made. Try again.") from None
        return False
    if not (stat.S_ISDIR(found.st_mode) and is_own(path, found)):
        raise UnsafeFolder(f"{path} is a link, a file or someone else's folder. Remove it.")
    if sys.platform != "win32" and found.st_mode & 0o077:
        if not create:
            raise UnsafeFolder(f"{path} is open to other users. Run: chmod 700 {path}")
        path.chmod(0o700)
    return is_new
