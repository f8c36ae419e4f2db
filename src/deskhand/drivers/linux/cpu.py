"""Whether an app is using the processor, from the kernel's view of its processes."""

import contextlib
import os
from pathlib import Path

_MOST_PROCESSES = 64


def is_working(pid: int) -> bool:
    """Whether its main thread, or that of a helper running the same program, wants the CPU.

    An app that is building a dialog announces nothing until it is done, and a browser does its
    work in other processes. On a busy machine either can outlast any quiet period.
    """
    with contextlib.suppress(OSError):
        program = os.readlink(f"/proc/{pid}/exe")
        family = [pid]
        for member in family:
            with contextlib.suppress(OSError):
                if len(family) > _MOST_PROCESSES or os.readlink(f"/proc/{member}/exe") != program:
                    continue
                state = Path(f"/proc/{member}/stat").read_bytes().rpartition(b") ")[2][:1]
                if state in b"RD":
                    return True
                family += map(
                    int, Path(f"/proc/{member}/task/{member}/children").read_bytes().split()
                )
    return False
