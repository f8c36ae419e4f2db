"""Tells what an agent has put on the clipboard from what the person has."""

import time
from collections import deque
from typing import NamedTuple

from deskhand.drivers.base import Copy

# A page writes to the clipboard a moment after it has answered.
_LATE_SECONDS = 0.5
_MOST_COMMANDS = 1000


class _Span(NamedTuple):
    pid: int
    began: float
    ended: float


class Copies:
    """When commands were under way, and in which apps, while the person touched no device."""

    def __init__(self) -> None:
        self._spans: deque[_Span] = deque(maxlen=_MOST_COMMANDS)

    def note_command(self, pid: int, began: float) -> None:
        self._spans.append(_Span(pid, began, time.monotonic()))

    def app_behind(self, copy: Copy | None, idle_seconds: float) -> int | None:
        """The pid of the app in which a command made this copy. None if no command did."""
        for pid, began, ended in reversed(self._spans) if copy else ():
            assert copy
            is_alone = time.monotonic() - idle_seconds < ended
            if copy.pid in {None, pid} and began <= copy.at <= ended + (
                _LATE_SECONDS if is_alone else 0
            ):
                return pid
        return None
