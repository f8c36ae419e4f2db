import subprocess
import sys
import textwrap

import pytest

from deskhand.errors import NoDesktop
from deskhand.headless.processes import require_linux

# What only Windows can import is imported by `scripts/test-wine`.
IMPORT_ALL = """
    import importlib, pathlib, re, sys
    import deskhand

    sys.modules.update(dict.fromkeys(["xcffib", "dbus_fast", "deskhand.drivers.linux"]))
    root, names = pathlib.Path(deskhand.__file__).parent.parent, []
    for file in root.glob("deskhand/**/*.py"):
        name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if not re.search(r"drivers.(linux|macos|windows)|win32|supervisor|tray|__main__", name):
            names.append(importlib.import_module(name).__name__)
    unix = {"fcntl", "pwd", "grp", "termios", "resource"}
    print(len(names), *(name for name in names if unix & vars(sys.modules[name]).keys()))
"""


def test_nothing_of_linuxs_is_imported_outside_its_own_modules():
    command = [sys.executable, "-c", textwrap.dedent(IMPORT_ALL)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == ""
    count, *need_unix = done.stdout.split()
    assert int(count) > 150
    assert need_unix == ["deskhand.host.unix"]


def test_a_private_desktop_is_refused_off_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(NoDesktop, match=r"needs Linux\. Leave out --headless"):
        require_linux()
