"""The agent's visible cursor on an X server, and the lab in which its motion is tuned."""

import contextlib
import os
from collections.abc import Mapping

import xcffib

from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.overlay.repaint import wait_until_clear
from deskhand.drivers.overlay.client import Overlay
from deskhand.errors import NoDesktop


class X11Overlay(Overlay):
    def __init__(self, env: Mapping[str, str]) -> None:
        # Only `env` says which desktop is meant.
        env = {**os.environ, "DISPLAY": "", "XAUTHORITY": "", **env}
        super().__init__(f"{__name__}.process", env, lambda: _wait_for_repaint(env))


def _wait_for_repaint(env: Mapping[str, str]) -> None:
    with (
        contextlib.suppress(NoDesktop, xcffib.ConnectionException),
        contextlib.closing(Display(env)) as display,
    ):
        wait_until_clear(display)
