"""Allocates ids that no other engine on the desktop has shown or will show.

A shell command cannot say where an id came from, so the number itself has to.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from deskhand import runtime
from deskhand.host.paths import IDS, HostPaths

FIRST = 100_000
"""The lowest id. Those below are left to processes that never met a host, which count from 0."""
_BLOCK = 1000


class IdAllocator(Iterator[int]):
    """Gives out ids in blocks, each reserved in a file before use, so that a kill loses none."""

    def __init__(self, desktop: Mapping[str, str]) -> None:
        self.desktop = desktop
        self._next = self._end = 0

    def __next__(self) -> int:
        if self._next == self._end:
            self._next = self._reserve(_BLOCK)
            self._end = self._next + _BLOCK
        self._next += 1
        return self._next - 1

    def record_again(self) -> None:
        """Write down how far the ids have got, in case that file was removed."""
        self._reserve(0)

    def _reserve(self, count: int) -> int:
        """Reserve this many ids, and return the first."""

        def advance(folder: Path) -> int:
            with open(HostPaths(folder).open(IDS, os.O_RDWR | os.O_CREAT), "r+b", 0) as file:
                lock_descriptor(file.fileno(), poll_interval=0.001)
                first = max(int.from_bytes(file.read(8)), FIRST, self._end)
                file.seek(0)
                file.write((first + count).to_bytes(8))
                unlock_descriptor(file.fileno())
            return first

        return runtime.in_desktop_folder(self.desktop, advance)
