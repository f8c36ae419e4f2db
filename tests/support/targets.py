"""The desktops and drivers that the conformance suite runs on.

A target NAME that is not here is `TARGET` in `support/target_NAME.py`.
"""

import importlib
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deskhand.drivers.capabilities import Capability
from deskhand.headless.process_group import Child
from support.apps import MORE_TOOLKITS, TOOLKITS

DEFAULT = ("x11", "sway", "xa11y") if sys.platform == "linux" else ("native",)


@dataclass(frozen=True)
class Target:
    desktop: Callable
    """Gives a context manager for something with `env`, `folder` and `launch`."""
    seat: Callable | None = None
    """Given that, makes a witness of the desktop's own state, as `XServer` is."""
    lacks: frozenset | None = None
    """What its driver is expected to declare. None where that depends on the machine."""
    toolkits: tuple[str, ...] = TOOLKITS
    polite: tuple[str, ...] = ()
    """The toolkits that are also driven from behind a person's window. It needs a seat."""
    variables: tuple[tuple[str, str], ...] = ()
    """For Deskhand alone."""
    consent: Callable = lambda desktop, seat, agent: None
    """Has the person allow a new agent, where the desktop asks them."""


class NativeDesktop:
    """The desktop that the tests were started on, such as a CI runner's."""

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder, self.env = Path(self._folder.name), dict(os.environ)
        return self

    def __exit__(self, *_):
        self._folder.cleanup()

    def launch(self, argv, *, env, files):
        streams = dict(zip(("stdin", "stdout", "stderr"), files, strict=True))
        packages = {} if sys.platform == "linux" else {"PYTHONPATH": sysconfig.get_path("platlib")}

        def with_streams(argv, **options):
            return subprocess.Popen(argv, **options | streams)

        return Child(argv, self.env | packages | env, None, with_streams)


def _private():
    from deskhand.headless.desktop import PrivateDesktop

    return PrivateDesktop()


def _xserver(desktop):
    from support.xserver import XServer

    return XServer(desktop)


_XA11Y_LACKS = "WINDOW_INPUT CURSOR IDENTITY SECRET_LENGTH TEXT_SELECTION WINDOW_CONTROL CLIPBOARD"
_KNOWN = {
    "x11": Target(
        _private,
        _xserver,
        frozenset(),
        toolkits=(*TOOLKITS, *MORE_TOOLKITS),
        polite=(*TOOLKITS, *MORE_TOOLKITS),
    ),
    "xa11y": Target(
        _private,
        _xserver,
        frozenset(Capability[name] for name in _XA11Y_LACKS.split()),
        toolkits=("gtk3", "qt"),
        polite=("qt",),
        variables=(("DESKHAND_DRIVER", "xa11y"),),
    ),
    "native": Target(NativeDesktop, toolkits=("qt",)),
}


def find(name):
    return _KNOWN.get(name) or importlib.import_module(f"support.target_{name}").TARGET
