"""`deskhand host`."""

import json
import os
from typing import Annotated

from cyclopts import Parameter

from deskhand.drivers.choice import find_desktop
from deskhand.errors import DeskhandError
from deskhand.host import lifecycle
from deskhand.host.lifecycle import Failure

_COMMANDS = {"start": lifecycle.start, "status": lifecycle.status, "stop": lifecycle.stop}


def host(*command: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> int:
    """Start, ask after or stop this desktop's background host, and print a JSON receipt.

    While it runs, mcp, list-apps, snapshot and call go through it.

    Args:
        command: start, status or stop.
    """
    if not command or command[0] not in _COMMANDS:
        return _fail(Failure("UNKNOWN_COMMAND", "Use: deskhand host start, status or stop."), 2)
    if command[1:]:
        return _fail(Failure("INVALID_ARGS", f"host {command[0]} takes no arguments."), 2)
    try:
        receipt = _COMMANDS[command[0]](find_desktop(os.environ))
    except Failure as failure:
        return _fail(failure, 1)
    except (DeskhandError, OSError) as error:
        return _fail(Failure("UNHANDLED_ERROR", str(error)), 1)
    print(json.dumps(receipt, indent=2))
    return 0


def _fail(failure: Failure, exit_code: int) -> int:
    print(json.dumps(failure.receipt, indent=2))
    return exit_code
