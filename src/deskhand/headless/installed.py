"""The apps that are installed, as the desktop's menu knows them."""

import configparser
import contextlib
import plistlib
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from deskhand.errors import AppNotFound, did_you_mean
from deskhand.tree.text import quoted

_APPLICATIONS = ("/Applications", "/System/Applications")


class InstalledApp(NamedTuple):
    """An app in the desktop's menu, and the command that starts it."""

    name: str
    entry: str
    """Its desktop file's name, such as org.xfce.mousepad, its bundle's id or its program's stem."""
    argv: list[str]


def find_installed(query: str, env: Mapping[str, str]) -> InstalledApp:
    """The one app with that menu name, entry or program. The query itself is never run."""
    apps, wanted = list(_installed(env)), query.strip().casefold()
    for names in (
        lambda app: {app.name, app.entry},
        lambda app: {app.entry.rpartition(".")[2]},
        lambda app: {Path(app.argv[0]).name} if len(app.argv) == 1 else set(),
        lambda app: {app.name.rpartition(" ")[2], app.entry.rpartition("-")[2]},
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

        return [InstalledApp(name, Path(argv[0]).stem, argv) for name, argv in shortcuts()]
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
                        bundle.stem, str(facts["CFBundleIdentifier"]), [str(program)]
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
                words = [w for w in shlex.split(fields["Exec"]) if not re.search(r"%[a-zA-Z]", w)]
                if words:
                    yield InstalledApp(fields["Name"], entry, words)
