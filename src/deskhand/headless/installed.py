"""The apps that are installed, as the desktop's menu knows them."""

import configparser
import contextlib
import os
import plistlib
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.parsers.expat import ExpatError

from deskhand.errors import AppNotFound, BadArgument, did_you_mean
from deskhand.tree.text import quoted

_APPLICATIONS = ("/Applications", "/System/Applications")
_SCHEMES = ("http", "https", "about", "mailto")
_PROGRAMS = {".desktop", ".appimage", ".jar", ".exe", ".msi", ".bat", ".cmd", ".lnk", ".app"}


class InstalledApp(NamedTuple):
    """An app in the desktop's menu, and the command that starts it."""

    name: str
    entry: str
    """Its desktop file's name, such as org.xfce.mousepad, its bundle's id or its program's stem."""
    argv: list[str]
    file_at: int | None = None
    """Where in `argv` a file or a URL goes. None if the app says that it opens neither."""

    def command(self, document: str | None) -> list[str]:
        if document is None:
            return self.argv
        if self.file_at is None:
            raise BadArgument(f"{quoted(self.name)} does not open files. Launch it without one.")
        return [*self.argv[: self.file_at], document, *self.argv[self.file_at :]]


def openable(written: str, folder: Path) -> str:
    """A URL, or the absolute path of a document. Raises for what an app would obey or run."""
    if written.lstrip().startswith("-") or re.search(r"[\x00-\x1f]", written):
        raise BadArgument(
            f"file is a path or a URL, and {quoted(written)} could be an option. A name that "
            "begins with a dash is written ./-name."
        )
    scheme, *rest = written.split(":", 1)
    is_url = rest and re.fullmatch(r"[a-zA-Z][a-zA-Z0-9+.-]+", scheme)
    if is_url and scheme.lower() in _SCHEMES:
        return written
    path = Path(os.path.abspath(folder / os.path.expanduser(written)))
    if is_url and scheme.lower() == "file":
        path = Path(url2pathname(urlsplit(written).path))
    elif is_url and not os.path.exists(path):
        raise BadArgument(f"A URL begins with one of {', '.join(_SCHEMES)} or file, not {scheme}.")
    if not os.path.exists(path):
        raise BadArgument(f"There is no file {path}, so nothing was launched.")
    if path.suffix.lower() in _PROGRAMS or _is_program(path):
        raise BadArgument(f"{path} is a program, which an app might run. It is not opened.")
    return written if is_url and scheme.lower() == "file" else str(path)


def _is_program(path: Path) -> bool:
    """Some disks call every file executable, so its first bytes must say so too."""
    if not (path.is_file() and os.access(path, os.X_OK)):
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ"))
    return True


def find_installed(query: str, env: Mapping[str, str]) -> InstalledApp:
    """The one app with that menu name, entry or program. The query itself is never run."""
    apps, wanted = list(_installed(env)), query.strip().casefold()
    for names in (
        lambda app: {app.name, app.entry},
        lambda app: {app.entry.rpartition(".")[2]},
        lambda app: {Path(app.argv[0]).name} if len(app.argv) == 1 else set(),
        lambda app: {app.name.rpartition(" ")[2], app.entry.rpartition("-")[2]},
        lambda app: {app.name.partition(" ")[0], app.entry.partition("-")[0]},
    ):
        found = {tuple(a.argv): a for a in apps if wanted in map(str.casefold, names(a))}
        if len(found) == 1:
            return next(iter(found.values()))
        if found:
            entries = ", ".join(app.entry for app in found.values())
            raise AppNotFound(f"{quoted(query)} names several installed apps: {entries}. Use one.")
    raise AppNotFound(
        f"No installed app is called {quoted(query)}.{did_you_mean(query, (a.name for a in apps))} "
        "Give its name from the desktop's menu; a command line is never run."
    )


def _installed(env: Mapping[str, str]) -> Iterable[InstalledApp]:
    if sys.platform == "win32":
        from deskhand.win32.start_menu import shortcuts

        return [
            InstalledApp(name, Path(argv[0]).stem, argv, len(argv)) for name, argv in shortcuts()
        ]
    if sys.platform == "darwin":
        own = [Path(env["HOME"], "Applications")] if env.get("HOME") else []
        return bundles([*own, *map(Path, _APPLICATIONS)])
    return _desktop_entries(env)


def bundles(folders: Iterable[Path]) -> Iterator[InstalledApp]:
    """macOS's apps in these folders, and in those just below, such as Utilities."""
    for folder in folders:
        for bundle in sorted([*folder.glob("*.app"), *folder.glob("*/*.app")]):
            with contextlib.suppress(OSError, ValueError, ExpatError, KeyError, TypeError):
                facts = dict(plistlib.loads((bundle / "Contents/Info.plist").read_bytes()))
                program = bundle / "Contents/MacOS" / facts["CFBundleExecutable"]
                is_helper = facts.get("LSBackgroundOnly") in (True, "1", "YES")
                if not (is_helper or bundle.stem.casefold().startswith("uninstall")):
                    yield InstalledApp(
                        bundle.stem, str(facts["CFBundleIdentifier"]), [str(program)], 1
                    )


def _desktop_entries(env: Mapping[str, str]) -> Iterator[InstalledApp]:
    own = env.get("XDG_DATA_HOME") or f"{env.get('HOME', '')}/.local/share"
    shared = (env.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    folders = [Path(folder, "applications") for folder in (own, *shared) if folder.startswith("/")]
    files = {file.stem: file for folder in reversed(folders) for file in folder.rglob("*.desktop")}
    for entry, file in sorted(files.items()):
        parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
        with contextlib.suppress(configparser.Error, KeyError, ValueError):
            parser.read(file, encoding="utf-8-sig")
            fields = parser["Desktop Entry"]
            # Those kept off the menu are helpers, such as the ones that log out or run a file.
            if not any(fields.getboolean(key) for key in ("Hidden", "NoDisplay", "Terminal")):
                words, file_at = list[str](), None
                for word in shlex.split(fields["Exec"]):
                    file_at = len(words) if re.fullmatch("%[fFuU]", word) else file_at
                    words += [] if re.search(r"%[a-zA-Z]", word) else [word]
                if words:
                    yield InstalledApp(fields["Name"], entry, words, file_at)
