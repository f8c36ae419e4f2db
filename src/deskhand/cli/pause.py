"""`deskhand pause`, `resume` and `turn-ended`, which reach every agent on the desktop."""

import os
from typing import Annotated

from cyclopts import Parameter

from deskhand import runtime
from deskhand.drivers.choice import find_desktop


def pause() -> None:
    """Stop every agent's input on this desktop at once, until `deskhand resume`."""
    runtime.set_paused(runtime.desktop_folder(find_desktop(os.environ)), True)
    print("Paused. Agents can read, but send nothing until: deskhand resume")


def resume() -> None:
    """Let agents send input again."""
    runtime.set_paused(runtime.desktop_folder(find_desktop(os.environ)), False)
    print("Resumed.")


def turn_ended(*ignored: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> None:
    """Tell running servers that the agent's turn is over, so that they hide its cursor.

    Args:
        ignored: Whatever the agent's notify hook passes.
    """
    desktop = find_desktop(os.environ)
    runtime.in_desktop_folder(desktop, lambda folder: (folder / runtime.TURN_ENDED).touch(0o600))
    print("turn-ended acknowledged")
