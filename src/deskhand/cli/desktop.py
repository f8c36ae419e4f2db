"""`deskhand desktop`."""

import signal
import sys
from typing import Annotated

from cyclopts import Parameter

from deskhand.errors import BadArgument
from deskhand.headless.desktop import DEFAULT_SIZE, PrivateDesktop
from deskhand.parsing import to_screen_size


def desktop(
    *command: Annotated[str, Parameter(allow_leading_hyphen=True)],
    size: str = "{}x{}".format(*DEFAULT_SIZE),
    compositor: str | None = None,
) -> int:
    """Run a command on a private desktop, which ends when the command does.

    Args:
        command: The program and its arguments, after "--".
        size: The screen's width and height in pixels.
        compositor: x11, or sway for a Wayland desktop. The default is DESKHAND_COMPOSITOR, or x11.
    """
    if not command:
        raise BadArgument("Name the command to run, as in: deskhand desktop -- mousepad")
    with PrivateDesktop(to_screen_size(size, "--size"), compositor=compositor) as private:
        process = private.attach(command)
        # The terminal sends Ctrl-C to the command too, and it is the command's to answer.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform == "linux":
            for number in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, lambda received, _: process.signal(received))
        code = process.wait() or 0
    return code if code >= 0 else 128 - code
