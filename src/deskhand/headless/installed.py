"""The apps that are installed, as the desktop's menu knows them."""

import configparser
import contextlib
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from deskhand.errors import AppNotFound, did_you_mean
from deskhand.tree.text import quoted


class Installed(NamedTuple):
    name: str
    entry: str
    """Its desktop file's name, such as org.xfce.mousepad."""
    argv: list[str]


def find_installed(query: str, env: Mapping[str, str]) -> Installed:
    """By its menu name, its entry or its program. The query itself is never run."""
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


def _installed(env: Mapping[str, str]) -> Iterator[Installed]:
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
                    yield Installed(fields["Name"], entry, words)
