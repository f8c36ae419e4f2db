"""`deskhand host`."""

import json
import os
from typing import Annotated

from cyclopts import Parameter

from deskhand.drivers.choice import find_desktop
from deskhand.errors import DeskhandError
from deskhand.host import lifecycle
from deskhand.host.lifecycle import LifecycleError
from deskhand.host.macos_bundle import stage

_COMMANDS = {"start": lifecycle.start, "status": lifecycle.status, "stop": lifecycle.stop}


def host(*command: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> int:
    """Start, ask after or stop this desktop's background host, and print a JSON receipt.

    While it runs, mcp, list-apps, snapshot and call go through it.

    Args:
        command: start, status or stop. On macOS, stage builds the app that holds its permissions.
    """
    if not command or command[0] not in {*_COMMANDS, "stage"}:
        usage = "Use: deskhand host start, status, stop or stage."
        return _fail(LifecycleError("UNKNOWN_COMMAND", usage), 2)
    if command[1:]:
        return _fail(LifecycleError("INVALID_ARGS", f"host {command[0]} takes no arguments."), 2)
    try:
        if command[0] == "stage":
            receipt = stage(os.environ)
        else:
            receipt = _COMMANDS[command[0]](find_desktop(os.environ))
    except LifecycleError as failure:
        return _fail(failure, 1)
    except (DeskhandError, OSError) as error:
        return _fail(LifecycleError("UNHANDLED_ERROR", str(error)), 1)
    print(json.dumps(receipt, indent=2))
    return 0


def _fail(failure: LifecycleError, exit_code: int) -> int:
    print(json.dumps(failure.receipt, indent=2))
    return exit_code
