"""The apps that are installed, as the desktop's menu knows them."""

import configparser
import contextlib
import os
import plistlib
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname
from xml.parsers.expat import ExpatError

from deskhand.errors import AppNotFound, BadArgument, did_you_mean
from deskhand.tree.text import quoted

_APPLICATIONS = ("/Applications", "/System/Applications")
_FINDER = Path("/System/Library/CoreServices/Finder.app")
# macOS kills its own apps unless LaunchServices starts them.
_OPEN = ["/usr/bin/open", "-g", "-b"]
PACKAGED = "shell:AppsFolder\\"
"""Before its id, the command for a packaged app on Windows, which has no program to run."""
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
        if not (local := re.fullmatch(r"(?i)file:(?://(?:localhost)?)?(/(?!/)[^?#]*).*", written)):
            raise BadArgument("A file URL is for this computer, and begins with file:///.")
        path = Path(url2pathname(local[1]))
    elif is_url and not os.path.exists(path):
        raise BadArgument(f"A URL begins with one of {', '.join(_SCHEMES)} or file, not {scheme}.")
    if not os.path.exists(path):
        raise BadArgument(f"There is no file {path}, so nothing was launched.")
    if path.suffix.lower() in _PROGRAMS or _is_program(path):
        raise BadArgument(f"{path} is a program, which an app might run. It is not opened.")
    return written if is_url and scheme.lower() == "file" else str(path)


def bundle_of(argv: Sequence[str]) -> str:
    """The id of the Mac's or the packaged app that a command has the system start, if it does."""
    if argv[0].startswith(PACKAGED):
        return argv[0].removeprefix(PACKAGED).partition("_")[0]
    is_open = Path(argv[0]).name == "open" and "-b" in argv[:-1]
    return argv[argv.index("-b") + 1] if is_open else ""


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
        from deskhand.win32 import packaged, start_menu

        apps = {
            name: InstalledApp(name, app_id.partition("_")[0], [PACKAGED + app_id], 1)
            for name, app_id in packaged.apps()
        }
        for name, argv in start_menu.shortcuts():
            apps[name] = InstalledApp(name, Path(argv[0]).stem, argv, len(argv))
        return apps.values()
    if sys.platform == "darwin":
        own = [Path(env["HOME"], "Applications")] if env.get("HOME") else []
        # Those just below a folder are such as Utilities.
        folders, places = [*own, *map(Path, _APPLICATIONS)], ("*.app", "*/*.app")
        found = (bundle for f in folders for place in places for bundle in sorted(f.glob(place)))
        return _bundles([*found, _FINDER])
    return _desktop_entries(env)


def _bundles(bundles: Iterable[Path]) -> Iterator[InstalledApp]:
    for bundle in bundles:
        with contextlib.suppress(OSError, ValueError, ExpatError, KeyError, TypeError):
            facts = dict(plistlib.loads((bundle / "Contents/Info.plist").read_bytes()))
            argv = [*_OPEN, str(facts["CFBundleIdentifier"])]
            is_helper = facts.get("LSBackgroundOnly") in (True, "1", "YES")
            if not (is_helper or bundle.stem.casefold().startswith("uninstall")):
                yield InstalledApp(bundle.stem, argv[-1], argv, len(argv))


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
