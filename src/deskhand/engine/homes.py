"""A fresh home folder for the apps that a session launches on a private desktop."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

_FOLDERS = {"CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state", "CACHE": ".cache"}


class FreshHome:
    """`is_shared` says that other sessions use the desktop, and so its folders for settings."""

    def __init__(self, desktop: Mapping[str, str], *, is_shared: bool) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="home-", dir=desktop[PRIVATE_DESKTOP_VARIABLE]))
        # Java does not look at HOME.
        java = f'{desktop.get("JAVA_TOOL_OPTIONS", "")} "-Duser.home={self.path}"'
        self.env = {"HOME": str(self.path), "JAVA_TOOL_OPTIONS": java.strip()}
        for kind, name in _FOLDERS.items() if is_shared else ():
            (self.path / name).mkdir(parents=True)
            self.env[f"XDG_{kind}_HOME"] = str(self.path / name)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
